//! Where a run comes from, so that it can be opened again, given another input, or named in a saved view.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::CommandError;
use crate::examples::EXAMPLES;
use crate::formats::OpenRequest;
use crate::network::{NeuronId, Tick};
use crate::sim::{Run, RunOptions};

/// A file or a built-in example, with the options of the command line. A run made by a program has neither.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Origin {
    pub source: Option<PathBuf>,
    pub example: Option<String>,
    pub input: Option<PathBuf>,
    pub labels: Option<PathBuf>,
    pub sample: Option<usize>,
    pub member: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration: Option<PathBuf>,
    pub ticks: Option<Tick>,
    pub silence: Vec<NeuronId>,
}

impl Origin {
    pub fn file(source: impl Into<PathBuf>) -> Self {
        Self { source: Some(source.into()), ..Self::default() }
    }

    pub fn example(name: &str) -> Self {
        Self { example: Some(name.to_owned()), ..Self::default() }
    }

    pub fn of(request: &OpenRequest) -> Self {
        Self {
            input: request.input.clone(),
            labels: request.labels.clone(),
            sample: request.sample,
            member: request.member,
            configuration: request.configuration.clone(),
            ticks: request.options.ticks,
            silence: request.options.silenced.clone(),
            ..Self::file(&request.source)
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.source, &self.input, &self.labels, &self.configuration].into_iter().flatten().map(PathBuf::as_path)
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.source, &mut self.input, &mut self.labels, &mut self.configuration].into_iter().flatten()
    }

    pub(super) fn options(&self) -> RunOptions {
        RunOptions { ticks: self.ticks, silenced: self.silence.clone() }
    }

    pub(super) fn open(&self) -> Result<Run, CommandError> {
        match (&self.source, &self.example) {
            (Some(source), None) => {
                let (source, Self { input, labels, sample, member, configuration, .. }) =
                    (source.clone(), self.clone());
                Ok(OpenRequest {
                    source,
                    input,
                    labels,
                    sample,
                    member,
                    configuration,
                    options: self.options(),
                    allow_idle: true,
                    only_shows: true,
                }
                .open()?
                .run)
            }
            (None, Some(name)) => {
                let example = EXAMPLES.iter().find(|example| example.name == name);
                let example =
                    example.ok_or_else(|| CommandError::refused(format_args!("there is no example {name:?}")))?;
                (example.run)().map_err(CommandError::refused)
            }
            _ => Err(CommandError::refused("`open` needs either a source or an example")),
        }
    }
}
