use std::io::Write;
use std::path::Path;

use super::ffmpeg::Mp4;
use super::png::{PngFolder, PngStill};
use super::{Plan, VideoError};
use crate::formats::output::{STANDARD_OUTPUT, cannot_write};
use crate::text::counted;

/// Takes frames in order. One that is dropped before it has finished leaves no file behind.
pub(super) trait Sink: Send {
    fn write(&mut self, rgba: &[u8]) -> Result<(), VideoError>;
    fn finish(self: Box<Self>) -> Result<(), VideoError>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Mp4,
    PngStill,
    PngFolder,
    /// RGBA bytes on standard output.
    Raw,
}

impl Output {
    /// What a path asks for, if it says.
    pub fn of(path: &Path) -> Option<Self> {
        let has_extension = |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if path == STANDARD_OUTPUT {
            Some(Self::Raw)
        } else if path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir() {
            Some(Self::PngFolder)
        } else if has_extension("mp4") {
            Some(Self::Mp4)
        } else {
            has_extension("png").then_some(Self::PngStill)
        }
    }

    /// What users should hear before an export that changes its size or replaces earlier frames.
    pub fn side_effect(self, path: &Path, plan: &Plan) -> Option<String> {
        let (size, even) = (plan.size, super::ffmpeg::even_size(plan.size));
        match self {
            Self::Mp4 if even != size => {
                Some(format!("H.264 needs even sides, so {}x{} is padded to {}x{}.", size.x, size.y, even.x, even.y))
            }
            Self::PngFolder => {
                let earlier = super::png::frames_in(path).ok().filter(|frames| !frames.is_empty())?;
                Some(format!(
                    "This export replaces the {} in {}.",
                    counted(earlier.len() as u64, "frame"),
                    path.display()
                ))
            }
            _ => None,
        }
    }

    pub(super) fn open(self, path: &Path, plan: &Plan) -> Result<Box<dyn Sink>, VideoError> {
        Ok(match self {
            Self::Mp4 => Box::new(Mp4::start(path, plan)?),
            Self::PngStill => Box::new(PngStill::new(path, plan)),
            Self::PngFolder => Box::new(PngFolder::create(path, plan)?),
            Self::Raw => {
                widen_pipe(&std::io::stdout());
                Box::new(Raw)
            }
        })
    }
}

/// A frame takes over a hundred turns to pass through a pipe of the default size, and each turn has to
/// wake the reader. If this is no pipe, or the system refuses, it stays as it is.
#[cfg(target_os = "linux")]
pub(super) fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub(super) fn widen_pipe<T>(_: &T) {}

struct Raw;

impl Sink for Raw {
    fn write(&mut self, rgba: &[u8]) -> Result<(), VideoError> {
        let mut out = std::io::stdout().lock();
        Ok(out
            .write_all(rgba)
            .and_then(|()| out.flush())
            .map_err(|error| cannot_write("standard output".as_ref(), &error))?)
    }

    fn finish(self: Box<Self>) -> Result<(), VideoError> {
        Ok(())
    }
}
