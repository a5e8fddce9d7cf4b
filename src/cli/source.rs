use std::path::{Path, PathBuf};

use super::tell;
use crate::formats::output::check_outputs;
use crate::formats::{OpenRequest, Opened, caveat};
use crate::network::{MAX_TICKS, NeuronId, Tick};
use crate::sim::RunOptions;

/// The arguments that say which run a command works on.
#[derive(clap::Args)]
pub struct SourceArgs {
    /// A NIDA network, a TENNLab network, a DANNA array, an ensemble or a recording; for view and render, also a training history
    source: PathBuf,
    /// The stimulus: CSV of tick,neuron,value, or a processor_tool script. For an evolved network, also IDX images, a table of samples or a PNG
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The labels of IDX images
    #[arg(long, value_name = "IDX", requires = "input")]
    labels: Option<PathBuf>,
    /// The sample of --input, or without that of the task's built-in data [default: 0]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The network of an ensemble [default: 0]
    #[arg(long, value_name = "N")]
    member: Option<usize>,
    /// The DANNA configuration to load SOURCE onto [default: its own]
    #[arg(long, value_name = "FILE")]
    configuration: Option<PathBuf>,
    /// The length of the run [default: as the script or task says, else until quiet, at most 10000 ticks past the last pulse]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_TICKS)))]
    ticks: Option<Tick>,
    /// A neuron that never fires; may be repeated
    #[arg(long, value_name = "ID")]
    silence: Vec<u32>,
}

impl SourceArgs {
    pub fn request(&self) -> OpenRequest {
        let options = RunOptions { ticks: self.ticks, silenced: self.silence.iter().copied().map(NeuronId).collect() };
        OpenRequest {
            source: self.source.clone(),
            input: self.input.clone(),
            labels: self.labels.clone(),
            sample: self.sample,
            member: self.member,
            configuration: self.configuration.clone(),
            options,
            allow_idle: false,
            only_shows: false,
        }
    }
}

/// Opens a run, once it is clear that the outputs can be written.
pub fn open(request: &OpenRequest, outputs: &[Option<&Path>]) -> anyhow::Result<Opened> {
    check_outputs(&request.input_files(), &outputs.iter().copied().flatten().collect::<Vec<_>>())?;
    let opened = request.open()?;
    caveat(&opened.run).into_iter().for_each(tell);
    Ok(opened)
}
