//! The `nida-history` file: JSON Lines, with a header and then a line for each generation.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::json::{Format, parse_with_place};
use super::output::cannot_write;
use super::source::{decode, read_bytes};
use super::{FileError, Problem};
use crate::learn::{Generation, Settings};
use crate::network::Protocol;

const FORMAT: Format = Format { name: "nida-history", version: 1 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    format: String,
    version: u32,
    pub task: Protocol,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub header: Header,
    pub generations: Vec<Generation>,
}

/// Appends in place, so that a search can be followed while it runs.
pub struct Writer {
    file: File,
    path: PathBuf,
}

impl History {
    /// A last line that a crash cut short is left out.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = read_bytes(path)?;
        let whole = &bytes[..bytes.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)];
        decode(whole).and_then(|text| Self::parse(&text)).map_err(|problem| problem.in_file(path))
    }

    fn parse(text: &str) -> Result<Self, Problem> {
        let mut lines = text.lines();
        let header = FORMAT.parse(lines.next().ok_or_else(|| Problem::new("the file has no whole line"))?)?;
        let generation = |(line, number)| parse_with_place(line).map_err(|problem| Problem::at_line(number, problem));
        Ok(Self { header, generations: lines.zip(2..).map(generation).collect::<Result<_, _>>()? })
    }
}

impl Writer {
    pub fn create(path: &Path, task: Protocol, settings: Settings) -> Result<Self, FileError> {
        let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
        let mut writer = Self { file, path: path.to_owned() };
        writer.append(&[Header { format: FORMAT.name.into(), version: FORMAT.version, task, settings }])?;
        Ok(writer)
    }

    /// Goes on from the first `bytes` of a history. The rest is what a resumed search will write again.
    pub fn resume(path: &Path, bytes: u64) -> Result<Self, FileError> {
        let reopen = || {
            let mut file = File::options().read(true).write(true).open(path)?;
            let mut first = String::new();
            io::BufRead::read_line(&mut io::BufReader::new(&file), &mut first)?;
            if file.metadata()?.len() < bytes || FORMAT.parse::<Header>(&first).is_err() {
                return Err(io::Error::other("it is not the history that the checkpoint was written with"));
            }
            file.set_len(bytes)?;
            file.seek(io::SeekFrom::End(0)).map(|_| file)
        };
        Ok(Self { file: reopen().map_err(|error| cannot_write(path, &error))?, path: path.to_owned() })
    }

    pub fn append(&mut self, lines: &[impl Serialize]) -> Result<(), FileError> {
        let mut text = Vec::new();
        let written =
            lines.iter().try_for_each(|line| serde_json::to_writer(&mut text, line).map(|()| text.push(b'\n')));
        written
            .map_err(io::Error::from)
            .and_then(|()| self.file.write_all(&text))
            .map_err(|error| cannot_write(&self.path, &error))
    }

    /// Makes sure that what is written is on the disk, and gives its length.
    pub fn secure(&mut self) -> Result<u64, FileError> {
        self.file
            .sync_data()
            .and_then(|()| self.file.stream_position())
            .map_err(|error| cannot_write(&self.path, &error))
    }
}
