//! From files to a finished run, the way every command gets there.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{FileError, Source, read_stimulus};
use crate::network::Rules;
use crate::sim::{Ending, MAX_FIRES, QUIET_LIMIT, Run, RunOptions, Simulator};

#[derive(Clone, Debug, Default)]
pub struct OpenRequest {
    /// A network or a recording.
    pub source: PathBuf,
    pub input: Option<PathBuf>,
    pub options: RunOptions,
    /// Gives a network that cannot be simulated an idle run, in place of an error.
    pub allow_idle: bool,
}

pub struct Opened {
    pub run: Run,
    /// Reading and preparing the network and its stimulus.
    pub load_time: Duration,
    pub simulate_time: Duration,
}

impl OpenRequest {
    pub fn input_files(&self) -> Vec<&Path> {
        [&self.source].into_iter().chain(&self.input).map(PathBuf::as_path).collect()
    }

    /// A recording opens as it is, unless the request changes something. Then it runs again, with its
    /// silenced neurons, and with its own stimulus and length unless the request has a stimulus.
    pub fn open(&self) -> Result<Opened, FileError> {
        let began = Instant::now();
        let unsimulated = |run| Ok(Opened { run, load_time: began.elapsed(), simulate_time: Duration::ZERO });
        let source = Source::read(&self.source)?;
        let network = source.network().clone();
        let mut options = self.options.clone();
        let own_stimulus = match source {
            Source::Recording(run) if self.input.is_none() && options == RunOptions::default() => {
                return unsimulated(run);
            }
            Source::Recording(run) => {
                options.silenced.extend(run.silenced.iter().map(|&neuron| network.neuron(neuron).id));
                Some(run.stimulus())
            }
            Source::Network(_) if self.allow_idle && matches!(network.rules(), Rules::Unsupported { .. }) => {
                return unsimulated(Run::idle(network));
            }
            Source::Network(_) => None,
        };
        let refused = |error| FileError::new(&self.source, error);
        let simulator = Simulator::new(network.clone()).map_err(refused)?;
        let stimulus = self.input.as_deref().map(|input| read_stimulus(input, &network)).transpose()?;
        let stimulus = stimulus.or(own_stimulus).unwrap_or_default();
        let load_time = began.elapsed();
        let run = simulator.run(stimulus, &options).map_err(refused)?;
        Ok(Opened { run, load_time, simulate_time: began.elapsed() - load_time })
    }
}

/// What a user should know about a run that is not the whole story.
pub fn caveat(run: &Run) -> Option<String> {
    if let Rules::Unsupported { feature } = run.network.rules() {
        return Some(format!("The network uses {feature}, so it is shown but not simulated."));
    }
    run.trials.iter().find_map(|trial| match trial.ending {
        Ending::AsStated | Ending::Quiet => None,
        Ending::StillActive => Some(format!(
            "The network was still active {QUIET_LIMIT} ticks after its last pulse, so the run stops at {} ticks. \
             Use --ticks to run for longer.",
            trial.ticks
        )),
        Ending::LogFull => Some(format!(
            "The run reached the limit of {MAX_FIRES} fires and stops at {} ticks. Everything up to there is kept.",
            trial.ticks
        )),
    })
}
