use std::path::PathBuf;

use serde_json::json;

use super::AnswerArgs;
use crate::analysis::{Difference, Removal, first_difference, what_if};
use crate::cli::source::{SourceArgs, open};
use crate::formats::findings::Findings;
use crate::formats::output::write_whole;
use crate::formats::recording;
use crate::network::Element;
use crate::sim::Run;
use crate::task::answer_of;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// A neuron or subnetwork to silence, a synapse to cut (3>7) or a pulse to drop (pulse:3@12); may be repeated
    #[arg(long, value_name = "WHAT", required = true, num_args = 1)]
    without: Vec<Removal>,
    /// The trial to compare
    #[arg(long, value_name = "N", default_value_t = 0)]
    trial: usize,
    /// Write the second run as a recording
    #[arg(long, value_name = "RECORDING")]
    out: Option<PathBuf>,
    #[command(flatten)]
    answer: AnswerArgs,
}

pub fn execute(args: &Args) -> anyhow::Result<()> {
    let first = open(&args.source.request(), &args.answer.outputs(&[&args.out]))?.run;
    let second = what_if(&first, &args.without)?;
    let trials = [(&*first.network, first.trial(args.trial)?), (&*second.network, second.trial(args.trial)?)];
    if let Some(file) = &args.out {
        write_whole(file, |out| recording::write(out, &second))?;
    }
    let [event, fire] = [false, true].map(|only_fires| first_difference(trials, only_fires));
    let say = |noun: &str, found: &Option<Difference>| {
        found
            .as_ref()
            .map_or(format!("No {noun} differs."), |found| format!("The first {noun} that differs is {found}."))
    };
    let answers = first
        .network
        .protocol()
        .map(|protocol| trials.map(|(network, trial)| protocol.verdict(answer_of(network, trial))));
    let verdict = answers.as_ref().map(|[was, now]| {
        if was == now { format!("The answer stays {was}.") } else { format!("The answer changes from {was} to {now}.") }
    });
    let sentences: Vec<_> = [say("event", &event), say("fire", &fire)].into_iter().chain(verdict).collect();
    let name = |found: Option<Difference>| found.map(|found| found.event.to_string());
    let report = json!({ "first_event": name(event), "first_fire": name(fire), "fires": trials.map(|(_, trial)| trial.log.len()), "answers": answers });
    args.answer.give(&sentences, &changed_neurons([&first, &second], args.trial), None, &report)
}

/// The neurons whose numbers of fires differ.
fn changed_neurons(runs: [&Run; 2], trial: usize) -> Findings {
    let network = &runs[0].network;
    let mut counts = vec![[0; 2]; network.neurons().len()];
    (0..2).for_each(|side| runs[side].trials[trial].log.fires().for_each(|fire| counts[fire.neuron.get()][side] += 1));
    let row = |element| {
        let Element::Neuron(neuron) = element else { return None };
        let [first, second]: [usize; 2] = counts[neuron.get()];
        (first != second).then(|| vec![network.neuron(neuron).id.to_string(), first.to_string(), second.to_string()])
    };
    Findings::new(["neuron", "fires", "fires_without"], Element::all(network).filter_map(row))
}
