//! Whether implants speed evolution up. `docs/explaining.md` gives the method and the results.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use nidaviz::analysis::{Causes, EventName, Group, Participation, Scope, Statistics, Survey};
use nidaviz::formats::Source;
use nidaviz::formats::data::{self, Labels};
use nidaviz::learn::{Choices, Genome, Preset, Search, Settings, Watch};
use nidaviz::network::Network;
use nidaviz::network::surgery::Part;
use nidaviz::task::{Classification, DIGITS, DataSet, Score, answers};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const KINDS: [&str; 3] = ["causality", "activity", "random"];

#[derive(Parser)]
struct Args {
    /// Training images
    images: PathBuf,
    labels: PathBuf,
    #[arg(long, default_value_t = 40)]
    seeds: u64,
    /// The share of a donor's synapses in an implant
    #[arg(long, value_delimiter = ',', default_value = "0.05,0.25")]
    shares: Vec<f64>,
    /// The balanced accuracy to reach
    #[arg(long, default_value_t = 0.9)]
    goal: f64,
    #[arg(long, default_value_t = 1000)]
    generations: u32,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let data = data::read(&args.images, Some(&args.labels), Labels::in_column(None))?;
    let donor = |digit: u32| {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("networks/digits/{digit}.json"));
        Donor::new(Source::read(&file)?.network().clone(), &digit.to_string(), &data)
    };
    let donors = (0..10u32).map(donor).collect::<Result<Vec<_>>>()?;
    let trials = |implant: &(dyn Fn(u64) -> Option<Network> + Sync)| {
        (0..args.seeds)
            .into_par_iter()
            .map(|seed| args.generations_needed(seed, implant(seed), &data))
            .collect::<Result<Vec<_>>>()
    };
    let without = trials(&|_| None)?;
    println!("| donor | share | implant | generations | speed-up | 95% interval |\n|---|---|---|---|---|---|");
    println!("| | | none | {:.0} | | |", mean(without.iter().map(|count| count.ln())).exp());
    for (relation, shift) in [("same digit", 0), ("other digit", 3)] {
        for (&share, (kind, name)) in
            args.shares.iter().flat_map(|share| KINDS.iter().enumerate().map(move |kind| (share, kind)))
        {
            let with = trials(&|seed| donors[(seed as usize + shift) % 10].part(kind, share, seed))?;
            let gains = without.iter().zip(&with).map(|(without, with)| (without / with).ln());
            let (gain, count) = (mean(gains.clone()), with.len() as f64);
            // Two standard errors are close to Student's 95% for 20 to 60 seeds.
            let reach = 2.0 * (mean(gains.map(|one| (one - gain).powi(2))) / (count - 1.0)).sqrt();
            let (typical, [low, middle, high]) =
                (mean(with.iter().map(|count| count.ln())).exp(), [gain - reach, gain, gain + reach].map(f64::exp));
            println!(
                "| {relation} | {:.0}% | {name} | {typical:.0} | {middle:.2}x | {low:.2} to {high:.2} |",
                100.0 * share
            );
        }
    }
    Ok(())
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

struct Donor {
    network: Arc<Network>,
    digit: String,
    causes: Participation,
    activity: Statistics,
}

impl Donor {
    fn new(network: Arc<Network>, digit: &str, data: &DataSet) -> Result<Self> {
        let (survey, scope) =
            (Survey::of_samples(&network, data, Vec::new())?, Scope { causes: Causes::Trigger, ..Scope::default() });
        let causes =
            Participation::new(&survey, &Group::labelled(digit, true), &EventName::deciding(&network).into(), scope)?;
        Ok(Self { causes, activity: Statistics::new(&survey, 1)?, digit: digit.to_owned(), network })
    }

    fn part(&self, kind: usize, share: f64, seed: u64) -> Option<Network> {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let lots: Vec<f64> = self.network.synapses().iter().map(|_| rng.random_range(1.0..2.0)).collect();
        let part = match KINDS[kind] {
            "causality" => self.causes.top(&self.network, share),
            "activity" => self.activity.hotspot(&self.network, Some(&self.digit), share).ok()?.part,
            _ => Part::of_top_synapses(&self.network, share, |synapse| lots[synapse.get()]),
        };
        part.extract_from(&self.network).build().ok()
    }
}

impl Args {
    /// For a detector of the seed's last digit. A search that does not get there counts as all its generations.
    fn generations_needed(&self, seed: u64, implant: Option<Network>, data: &DataSet) -> Result<f64> {
        let digit = seed as usize % 10;
        let Preset { protocol, settings } =
            Preset::for_data(Some(DIGITS), data, &Choices { class: Some(digit.to_string()), ..Choices::default() })?;
        let implants = implant.iter().map(|part| Genome::of_implant(part, &protocol)).collect::<Result<_, _>>()?;
        let settings = Settings { seed: 1000 + seed, generations: self.generations, implants, ..settings };
        let (task, mut search) = (Classification::new(&protocol, data, settings.batch)?, Search::default());
        while !search.is_done(&settings) {
            search.advance(&task, &settings, &Watch::default())?;
            let score =
                Score::new(data, &protocol.classes, &answers(&search.network("", &protocol, &settings)?, data)?)?;
            let others = (0..10).filter(|&other| other != digit);
            let rejected = others.clone().map(|other| score.right_of(other)).sum::<usize>() as f64
                / others.map(|other| score.samples_of(other)).sum::<usize>() as f64;
            if rejected.midpoint(score.right_of(digit) as f64 / score.samples_of(digit) as f64) >= self.goal {
                break;
            }
        }
        Ok(search.generation().into())
    }
}
