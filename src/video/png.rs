use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;
use tempfile::TempDir;

use super::sink::Sink;
use super::{Plan, VideoError};
use crate::formats::output::{cannot_write, folder_of, staging_names, write_whole};

fn encode(out: impl Write, size: UVec2, rgba: &[u8], compression: png::Compression) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(compression);
    let mut image = encoder.write_header()?;
    image.write_image_data(rgba)?;
    Ok(image.finish()?)
}

pub(super) struct PngStill {
    path: PathBuf,
    size: UVec2,
    rgba: Vec<u8>,
}

impl PngStill {
    pub fn new(path: &Path, plan: &Plan) -> Self {
        Self { path: path.to_owned(), size: plan.size, rgba: Vec::new() }
    }
}

impl Sink for PngStill {
    fn write(&mut self, rgba: &[u8]) -> Result<(), VideoError> {
        rgba.clone_into(&mut self.rgba);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), VideoError> {
        Ok(write_whole(&self.path, |out| encode(out, self.size, &self.rgba, png::Compression::Balanced))?)
    }
}

/// Frames gather in a hidden folder, and move to their place once all are there.
pub(super) struct PngFolder {
    path: PathBuf,
    staged: TempDir,
    size: UVec2,
    digits: usize,
    written: u32,
}

impl PngFolder {
    pub fn create(path: &Path, plan: &Plan) -> Result<Self, VideoError> {
        let path = path.components().as_path();
        let stage = || {
            if path.exists() && !path.is_dir() {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            let parent = if path.is_dir() { path } else { folder_of(path) };
            fs::create_dir_all(parent).and_then(|()| staging_names().tempdir_in(parent))
        };
        let staged = stage().map_err(|error| cannot_write(path, &error))?;
        let digits = (plan.frames - 1).to_string().len().max(6);
        Ok(Self { path: path.to_owned(), staged, size: plan.size, digits, written: 0 })
    }

    fn name(&self, frame: u32) -> String {
        format!("frame-{frame:0digits$}.png", digits = self.digits)
    }

    /// The frames of an earlier, longer export would otherwise pass for the end of this one.
    fn is_stale(&self, name: &str) -> bool {
        let number = name.strip_prefix("frame-").and_then(|rest| rest.strip_suffix(".png")).filter(|n| n.len() >= 6);
        number.and_then(|n| n.parse().ok()).is_some_and(|frame| frame >= self.written || self.name(frame) != name)
    }

    fn commit(&mut self) -> io::Result<()> {
        if !self.path.is_dir() {
            return fs::rename(self.staged.path(), &self.path);
        }
        for name in (0..self.written).map(|frame| self.name(frame)) {
            fs::rename(self.staged.path().join(&name), self.path.join(&name))?;
        }
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if self.is_stale(&entry.file_name().to_string_lossy()) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Sink for PngFolder {
    fn write(&mut self, rgba: &[u8]) -> Result<(), VideoError> {
        let file = File::create(self.staged.path().join(self.name(self.written)));
        let written = file.and_then(|file| encode(BufWriter::new(file), self.size, rgba, png::Compression::Fast));
        self.written += 1;
        Ok(written.map_err(|error| cannot_write(&self.path, &error))?)
    }

    fn finish(mut self: Box<Self>) -> Result<(), VideoError> {
        Ok(self.commit().map_err(|error| cannot_write(&self.path, &error))?)
    }
}
