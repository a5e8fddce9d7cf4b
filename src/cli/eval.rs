use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use serde_json::{Value, json};

use super::data::{DataArgs, ThreadArgs};
use super::{tell, write_report};
use crate::analysis::without;
use crate::formats::Source;
use crate::formats::findings::Findings;
use crate::formats::output::{STANDARD_OUTPUT, check_outputs, write_whole};
use crate::network::Network;
use crate::task::{CartPole, DataSet, Misfit, Score, Task, answers, cart_pole};
use crate::text::{counted, grouped};

#[derive(clap::Args)]
pub struct Args {
    /// A network with a task, or an ensemble
    source: PathBuf,
    #[command(flatten)]
    data: DataArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Write the accuracy, the confusion matrix and the time taken as JSON
    #[arg(long, value_name = "FILE.json")]
    report: Option<PathBuf>,
}

pub fn execute(args: &Args) -> anyhow::Result<()> {
    check_outputs(&[&[args.source.as_path()], &*args.data.files()].concat(), args.report.as_deref().as_slice())?;
    args.threads.apply()?;
    let source = match Source::read(&args.source)? {
        Source::Recording(run) => Source::Network(without(&run.network, &run.silenced_ids(), None)?.into()),
        other => other,
    };
    let named = || args.source.display().to_string();
    let protocol = source.network().protocol().ok_or_else(Misfit::no_task).with_context(named)?;
    let mut text = Vec::new();
    let report = if protocol.name.as_deref() == Some(cart_pole::NAME) && args.data.files().is_empty() {
        balance(&mut text, CartPole::new(protocol).with_context(named)?, source.network())?
    } else {
        let data = args.data.read(protocol)?;
        classify(&mut text, &source, &data).with_context(named)?
    };
    if args.report.as_ref().is_none_or(|report| report != STANDARD_OUTPUT) {
        write_whole(STANDARD_OUTPUT.as_ref(), |out| out.write_all(&text))?;
    }
    write_report(args.report.as_deref(), &report)
}

fn balance(out: &mut dyn Write, task: CartPole, network: &Network) -> io::Result<Value> {
    let (accuracy, episodes) = (task.accuracy(network), task.scored_episodes());
    let steps = cart_pole::EPISODE_STEPS;
    writeln!(out, "accuracy {:.2}%: the share of {episodes} episodes that last all {steps} steps", 100.0 * accuracy)?;
    Ok(json!({ "accuracy": accuracy, "networks": 1, "samples": episodes }))
}

fn classify(out: &mut dyn Write, source: &Source, data: &DataSet) -> anyhow::Result<Value> {
    let began = Instant::now();
    let (score, plain, networks) = match source {
        Source::Ensemble(ensemble) => {
            let ballots = ensemble.ballots(data)?;
            let score = |weighted| Score::new(data, ensemble.classes(), &ensemble.answers(&ballots, weighted));
            (score(true)?, ensemble.is_weighted().then(|| score(false)).transpose()?, ensemble.members().len())
        }
        _ => {
            let classes = &source.network().protocol().ok_or_else(Misfit::no_task)?.classes;
            (Score::new(data, classes, &answers(source.network(), data)?)?, None, 1)
        }
    };
    let seconds = began.elapsed().as_secs_f64();
    for class in score.answers.iter().filter(|class| data.find_class(class).is_none()) {
        tell(format_args!("No sample has the label {class:?}, so that answer is never right."));
    }
    let (samples, size) = (counted(data.len() as u64, "sample"), counted(networks as u64, "network"));
    writeln!(out, "accuracy {:.2}% on {samples}, with {size}", 100.0 * score.accuracy())?;
    plain.iter().try_for_each(|plain| writeln!(out, "accuracy {:.2}% by plain votes", 100.0 * plain.accuracy()))?;
    print_tables(out, &score)?;
    Ok(json!({
        "accuracy": score.accuracy(),
        "plain_accuracy": plain.as_ref().unwrap_or(&score).accuracy(),
        "networks": networks,
        "samples": data.len(),
        "labels": score.labels,
        "answers": score.answers,
        "confusion": score.confusion,
        "evaluate_seconds": seconds,
    }))
}

fn print_tables(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let number = |count: usize| grouped(count as u64);
    let by_class = score.labels.iter().enumerate().map(|(at, label)| {
        let (all, right) = (score.samples_of(at), score.right_of(at));
        vec![label.clone(), number(all), number(right), format!("{:.2}%", 100.0 * right as f64 / all as f64)]
    });
    writeln!(out)?;
    Findings::new(["label", "samples", "right", "accuracy"], by_class).write_aligned(out, usize::MAX)?;

    writeln!(out, "\nconfusion: a row for each label, a column for each answer")?;
    let nothing = if let [only] = &score.answers[..] { format!("not {only}") } else { "none".into() };
    let header = [String::new()].into_iter().chain(score.answers.iter().cloned()).chain([nothing]);
    let rows = score.labels.iter().zip(&score.confusion);
    let rows = rows.map(|(label, row)| [label.clone()].into_iter().chain(row.iter().copied().map(number)).collect());
    Findings::new(header, rows).write_aligned(out, usize::MAX)
}
