use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::source::{SourceArgs, open};
use super::{tell, write_report};
use crate::analysis::{Causes, Direction, EventGraph, FireName, Path};
use crate::formats::output::{STANDARD_OUTPUT, write_whole};
use crate::formats::{dot, fires};
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// The fire to trace; repeat it for the union of several paths
    #[arg(long, value_name = "ID@TICK", required = true, num_args = 1)]
    fire: Vec<FireName>,
    /// The trial that holds the fire
    #[arg(long, value_name = "N", default_value_t = 0)]
    trial: usize,
    /// Which way to follow the causes
    #[arg(long, value_enum, default_value_t)]
    direction: Direction,
    /// Which arrivals count as causes
    #[arg(long, value_enum, default_value_t)]
    causes: Causes,
    /// Write the fires on the path as CSV [default: standard output, if nothing else is written]
    #[arg(long, value_name = "OUT.csv")]
    fires: Option<PathBuf>,
    /// Write the path as a Graphviz graph
    #[arg(long, value_name = "OUT.dot")]
    graph: Option<PathBuf>,
    /// Write counts and timings as JSON
    #[arg(long, value_name = "FILE.json")]
    report: Option<PathBuf>,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let outputs = [&args.fires, &args.graph, &args.report].map(Option::as_deref);
    let run = open(&args.source.request(), &outputs)?.run;
    let trial = run.trial(args.trial)?;
    let chosen: Vec<_> = args.fire.iter().map(|name| name.find(&run.network, &trial.log)).collect::<Result<_, _>>()?;

    let began = Instant::now();
    let graph = EventGraph::new(&run.network, trial);
    let path = Path::trace(&graph, &chosen, args.direction, args.causes);
    let on_path = path.fires();
    let trace_seconds = began.elapsed().as_secs_f64();

    let default_output = outputs.iter().all(Option::is_none).then_some(STANDARD_OUTPUT.as_ref());
    if let Some(file) = args.fires.as_deref().or(default_output) {
        write_whole(file, |out| fires::write(out, &run, [(args.trial, &on_path)]))?;
    }
    if let Some(file) = &args.graph {
        write_whole(file, |out| dot::write(out, &run.network, &path))?;
    }
    write_report(args.report.as_deref(), &json!({ "fires": on_path.len(), "trace_seconds": trace_seconds }))?;
    tell(format_args!("{} on the path", counted(on_path.len() as u64, "fire")));
    Ok(())
}
