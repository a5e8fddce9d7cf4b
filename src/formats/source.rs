//! Opens files, and tells their formats apart by content.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::quoted;
use super::json::{Whole, parse_with_place};
use super::nida::{self, NidaFile};
use super::tennlab::TennlabFile;
use super::{FileError, Problem, checkpoint, danna, ensemble, recording, script, stimulus_table};
use crate::network::{Draft, Network};
use crate::sim::{Run, Stimulus};
use crate::task::Ensemble;

const MAX_FILE_BYTES: u64 = 4 << 30;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// What a command can start from.
#[derive(Clone, Debug)]
pub enum Source {
    Network(Arc<Network>),
    Recording(Run),
    Ensemble(Arc<Ensemble>),
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(read_bytes(path)?, &default_name(path)).map_err(|problem| problem.in_file(path))
    }

    /// `default_name` names a network that does not name itself.
    pub fn parse(bytes: Vec<u8>, default_name: &str) -> Result<Self, Problem> {
        if recording::is_recording(&bytes) {
            return recording::parse(&bytes).map(Self::Recording);
        }
        let text = decode(&bytes)?;
        let mut draft = match parse_json(&text)? {
            Json::Network(draft) => *draft,
            Json::Array => {
                let array = danna::ArrayFile::parse(&text, default_name)?.load(None)?;
                return Ok(Self::Network(Arc::new(array.translate())));
            }
            Json::Ensemble => return Ok(Self::Ensemble(Arc::new(ensemble::parse(&text, default_name)?))),
        };
        drop(text);
        drop(bytes);
        if draft.name.is_empty() {
            default_name.clone_into(&mut draft.name);
        }
        Ok(Self::Network(Arc::new(draft.build()?)))
    }

    /// The network of that number in an ensemble. With no number, it is [`Self::network`].
    pub fn member(&self, number: Option<usize>) -> Result<Arc<Network>, Problem> {
        match (self, number) {
            (Self::Ensemble(ensemble), Some(number)) => {
                let last = ensemble.members().len() - 1;
                let member = ensemble.members().get(number).map(|member| member.network.clone());
                member
                    .ok_or_else(|| Problem::new(format_args!("there is no member {number}; they run from 0 to {last}")))
            }
            (_, Some(_)) => Err(Problem::new("it is not an ensemble, so it has no members")),
            (_, None) => Ok(self.network().clone()),
        }
    }

    /// Of an ensemble, the first member.
    pub fn network(&self) -> &Arc<Network> {
        match self {
            Self::Network(network) => network,
            Self::Recording(run) => &run.network,
            Self::Ensemble(ensemble) => &ensemble.members()[0].network,
        }
    }
}

/// What tells that an ordinary file has changed.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().filter(|found| found.is_file()).and_then(|found| Some((found.modified().ok()?, found.len())))
}

pub(super) fn default_name(path: &Path) -> Cow<'_, str> {
    // A folder for each experiment, each with its "network.json", is a common layout.
    let folder = path.parent().and_then(Path::file_name);
    let name = path.file_stem().filter(|stem| *stem != "network" || folder.is_none()).or(folder);
    name.unwrap_or_default().to_string_lossy()
}

/// Reads a stimulus table or a `processor_tool` script.
pub fn read_stimulus(path: &Path, network: &Network) -> Result<Stimulus, FileError> {
    parse_stimulus(&read_bytes(path)?, network).map_err(|problem| problem.in_file(path))
}

pub fn parse_stimulus(bytes: &[u8], network: &Network) -> Result<Stimulus, Problem> {
    let text = decode(bytes)?;
    // A table's title can start like a command, as in "Run 3".
    if script::has_commands(&text) && !stimulus_table::has_plain_header(&text) {
        script::parse(&text, network)
    } else {
        stimulus_table::parse(&text, network)
    }
}

/// The first bytes of an ordinary file, unpacked if it is gzipped.
pub fn start_of(path: &Path) -> Option<Vec<u8>> {
    let read = |file: &mut dyn Read| {
        let mut start = Vec::new();
        file.take(256).read_to_end(&mut start).ok().map(|_| start)
    };
    let open = || path.is_file().then(|| std::fs::File::open(path).ok())?;
    read(&mut flate2::read::GzDecoder::new(open()?)).filter(|start| !start.is_empty()).or_else(|| read(&mut open()?))
}

pub fn read_text(path: &Path) -> Result<String, FileError> {
    decode(&read_bytes(path)?).map(Cow::into_owned).map_err(|problem| problem.in_file(path))
}

/// The content of a file, unpacked if it is gzipped.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let failed = |error| FileError::new(path, format_args!("cannot read it: {error}"));
    let too_large = || FileError::new(path, format_args!("it is beyond the limit of {} GiB", MAX_FILE_BYTES >> 30));
    let file = std::fs::File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe states no size, so the read is bounded too.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = gunzip(&bytes).map_err(|problem| problem.in_file(path))?;
    }
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(super) fn gunzip(packed: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let unpacked = flate2::bufread::MultiGzDecoder::new(packed).take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    unpacked.map(|_| bytes).map_err(|error| Problem::at("the gzip file is cut short or damaged", error))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0);
            Err(Problem::at_line(line + 1, "this is not UTF-8 text; save the file as UTF-8, plain or gzipped"))
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a network object")]
struct Header {
    format: Option<String>,
    version: Option<Whole>,
    neurons: Option<IgnoredAny>,
    #[serde(rename = "Nodes")]
    nodes: Option<IgnoredAny>,
}

enum Json {
    Network(Box<Draft>),
    Array,
    Ensemble,
}

fn parse_json(text: &str) -> Result<Json, Problem> {
    let network = |draft| Json::Network(Box::new(draft));
    // A good file is parsed once: the first attempt stops at a TENNLab file's first key.
    if let Ok(file) = serde_json::from_str::<NidaFile>(text) {
        return file.into_draft().map(network);
    }
    if let Ok(file) = serde_json::from_str::<TennlabFile>(text) {
        return file.into_draft().map(network);
    }
    const NEITHER: &str = "this is not a NIDA network, a TENNLab network, a DANNA array or a recording";
    match text.trim_start().lines().next() {
        None => return Err(Problem::new("the file is empty")),
        Some(first) if !first.starts_with('{') => {
            return Err(Problem::new(format_args!("{NEITHER}: it starts with {}, not with {{", quoted(first))));
        }
        Some(first) if super::history::starts_as_one(first) => {
            return Err(Problem::new("this is a training history, which `view`, `plot` and `render` open"));
        }
        Some(_) => {}
    }
    match parse_with_place::<Header>(text)? {
        Header { nodes: Some(_), .. } => parse_with_place::<TennlabFile>(text)?.into_draft().map(network),
        Header { format: Some(format), .. } if format == danna::FORMAT.name => Ok(Json::Array),
        Header { format: Some(format), .. } if format == ensemble::FORMAT.name => Ok(Json::Ensemble),
        Header { format: Some(format), .. } if format == checkpoint::FORMAT.name => {
            Err(Problem::new("this is a shard or a checkpoint of `evolve`; `merge` or `evolve --resume` finishes it"))
        }
        Header { format: None, neurons: None, .. } => {
            Err(Problem::new(format_args!("{NEITHER}: it has no \"format\" and no \"Nodes\"")))
        }
        Header { format, version, .. } => {
            // A newer version explains its unknown keys, so it is reported first.
            format.zip(version).map(|(format, version)| nida::FORMAT.check(&format, version.0)).transpose()?;
            parse_with_place::<NidaFile>(text)?.into_draft().map(network)
        }
    }
}
