//! The command line. Each subcommand parses, calls the library and prints.

mod danna;
mod data;
mod eval;
mod evolve;
mod explain;
mod interrupt;
#[cfg(feature = "viewer")]
mod look;
mod merge;
mod plot;
#[cfg(feature = "viewer")]
mod render;
mod run;
mod source;
mod surgery;
mod trace;
mod train;
#[cfg(feature = "viewer")]
mod view;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::formats::output::write_whole;

const EXAMPLES: &str = "\
Examples:
  nidaviz                                                  open the viewer on an example
  nidaviz view   net.json --input pulses.csv               explore a run
  nidaviz run    net.json --input pulses.csv --fires fires.csv
  nidaviz trace  net.json --input pulses.csv --fire 7@120 --graph why.dot
  nidaviz render net.json --input pulses.csv --fps 120 --out run.mp4
  nidaviz evolve xor --out xor.json
  nidaviz train  xor --history xor.jsonl
  nidaviz plot   xor.jsonl --view scatter --out xor.png
  nidaviz eval   ensemble.json --images t10k-images-idx3-ubyte.gz --labels t10k-labels-idx1-ubyte.gz";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Explore a run or a training history in a window
    #[cfg(feature = "viewer")]
    View(view::Args),
    /// Simulate a network and save its fires, its events or a recording
    Run(run::Args),
    /// Find what caused an event, or what it caused
    Trace(trace::Args),
    /// Ask why a network did or did not do something
    #[command(subcommand)]
    Explain(explain::Question),
    /// Measure how alike networks, parts or runs are
    Compare(explain::compare::Args),
    /// Save a part of a network, cut it out, or implant it in another
    #[command(subcommand)]
    Surgery(surgery::Operation),
    /// Draw a run as a video or a still, with no display
    #[cfg(feature = "viewer")]
    Render(render::Args),
    /// Design a NIDA network, or an ensemble of them, by evolution
    Evolve(Box<evolve::Args>),
    /// Join the shards of an evolved ensemble
    Merge(merge::Args),
    /// Score a network or an ensemble on labelled samples
    Eval(eval::Args),
    /// Fit a small perceptron, and record how it learns
    Train(Box<train::Args>),
    /// Draw a view of a training history, with no display
    Plot(Box<plot::Args>),
    /// Make DANNA arrays, and export their networks and pictures
    #[command(subcommand)]
    Danna(danna::Args),
}

/// Arguments that are wrong together, which clap cannot see from any one of them.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Some(Command::Run(args)) => run::execute(args),
        Some(Command::Trace(args)) => trace::execute(args),
        Some(Command::Explain(question)) => explain::execute(&question),
        Some(Command::Compare(args)) => explain::compare::execute(&args),
        Some(Command::Surgery(operation)) => surgery::execute(&operation),
        Some(Command::Evolve(args)) => evolve::execute(&args),
        Some(Command::Danna(args)) => danna::execute(args),
        Some(Command::Train(args)) => train::execute(&args),
        Some(Command::Plot(args)) => plot::execute(&args),
        Some(Command::Merge(args)) => merge::execute(&args),
        Some(Command::Eval(args)) => eval::execute(&args),
        #[cfg(feature = "viewer")]
        Some(Command::View(args)) => view::execute(args),
        #[cfg(feature = "viewer")]
        Some(Command::Render(args)) => render::execute(args),
        #[cfg(feature = "viewer")]
        None => view::example(),
        #[cfg(not(feature = "viewer"))]
        None => Err(Usage("this build has no viewer; --help lists its commands".into()).into()),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    tell(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// Like `eprintln!`, but a closed standard error is no reason to panic.
fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn write_report(path: Option<&Path>, report: &serde_json::Value) -> anyhow::Result<()> {
    Ok(path.map_or(Ok(()), |path| write_whole(path, |out| writeln!(out, "{report:#}")))?)
}

#[cfg(feature = "viewer")]
fn open_gpu() -> anyhow::Result<crate::render::Gpu> {
    let gpu = crate::render::Gpu::new()?;
    if gpu.is_software() {
        tell(format_args!("Drawing in software, on {}; a GPU would be much faster.", gpu.name()));
    }
    Ok(gpu)
}
