use std::path::PathBuf;

use serde_json::json;

use super::source::{SourceArgs, open};
use super::{tell, write_report};
use crate::formats::events::{self, EventFormat};
use crate::formats::output::write_whole;
use crate::formats::{fires, recording};
use crate::sim::Ending;
use crate::task::answer_of;
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Write the fires as CSV (- for standard output)
    #[arg(long, value_name = "OUT.csv")]
    fires: Option<PathBuf>,
    /// Write every pulse, charge event and fire: JSON Lines if the name ends in .jsonl, else CSV
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write a recording, which holds the network, the stimulus and the log
    #[arg(long, value_name = "RECORDING")]
    out: Option<PathBuf>,
    /// Write counts and timings as JSON
    #[arg(long, value_name = "FILE.json")]
    report: Option<PathBuf>,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let outputs = [&args.fires, &args.events, &args.out, &args.report].map(Option::as_deref);
    let opened = open(&args.source.request(), &outputs)?;
    let run = &opened.run;
    if let Some(path) = &args.fires {
        write_whole(path, |out| fires::write_run(out, run))?;
    }
    if let Some(path) = &args.events {
        write_whole(path, |out| events::write(out, run, EventFormat::of(path)))?;
    }
    if let Some(path) = &args.out {
        write_whole(path, |out| recording::write(out, run))?;
    }
    let (fires, charge_events) = (run.fire_count() as u64, run.charge_event_count());
    let ticks: u64 = run.trials.iter().map(|trial| u64::from(trial.ticks)).sum();
    let report = json!({
        "fires": fires,
        "charge_events": charge_events,
        "ticks": ticks,
        "trials": run.trials.len(),
        "load_seconds": opened.load_time.as_secs_f64(),
        "simulate_seconds": opened.simulate_time.as_secs_f64(),
    });
    write_report(args.report.as_deref(), &report)?;
    tell(format_args!(
        "{} and {} in {}",
        counted(fires, "fire"),
        counted(charge_events, "charge event"),
        counted(ticks, "tick")
    ));
    if let ([trial], Some(protocol)) = (run.trials.as_slice(), run.network.protocol())
        && let Some(sample) = trial.stimulus.sample()
    {
        let label = sample.label.as_ref().map(|label| format!("; the label is {label}")).unwrap_or_default();
        tell(format_args!("The answer is {}{label}", protocol.verdict(answer_of(&run.network, trial))));
    }
    anyhow::ensure!(run.trials.iter().all(|trial| trial.ending != Ending::LogFull), "the run was cut short");
    Ok(())
}
