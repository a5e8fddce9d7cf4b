use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::network::NetworkError;

/// What is wrong with some content, and where in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Problem(String);

impl Problem {
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self(format!("{place}: {cause}"))
    }

    pub fn at_line(line: usize, cause: impl Display) -> Self {
        Self::at(format_args!("line {line}"), cause)
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), problem: self }
    }
}

impl From<NetworkError> for Problem {
    fn from(error: NetworkError) -> Self {
        Self::new(error)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub problem: Problem,
}

impl FileError {
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Problem::new(cause).in_file(path)
    }
}

/// A user's text in quotes, cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The number of the line that holds a byte, whichever way the text ends its lines.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    let breaks = |mark: u8| text.as_bytes()[..offset].iter().filter(|&&byte| byte == mark).count();
    1 + breaks(b'\n').max(breaks(b'\r'))
}
