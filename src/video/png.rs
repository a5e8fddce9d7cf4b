use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;
use tempfile::TempDir;

use super::sink::Sink;
use super::{Plan, VideoError};
use crate::formats::output::{cannot_write, folder_of, staging_names, write_whole};

/// Frame numbers have at least this many.
const DIGITS: usize = 6;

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
        let digits = (plan.frames - 1).to_string().len().max(DIGITS);
        Ok(Self { path: path.to_owned(), staged, size: plan.size, digits, written: 0 })
    }

    fn name(&self, frame: u32) -> String {
        format!("frame-{frame:0digits$}.png", digits = self.digits)
    }

    fn commit(&mut self) -> io::Result<()> {
        if !self.path.is_dir() {
            return fs::rename(self.staged.path(), &self.path);
        }
        // The frames of an earlier, longer export would otherwise pass for the end of this one.
        frames_in(&self.path)?.into_iter().try_for_each(fs::remove_file)?;
        let mut names = (0..self.written).map(|frame| self.name(frame));
        names.try_for_each(|name| fs::rename(self.staged.path().join(&name), self.path.join(&name)))
    }
}

/// The files in a folder that are named as exported frames are.
pub(super) fn frames_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_frame = |path: &PathBuf| {
        let number = path.file_name().and_then(|name| name.to_str()?.strip_prefix("frame-")?.strip_suffix(".png"));
        number.is_some_and(|number| number.len() >= DIGITS && number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    Ok(paths.into_iter().filter(is_frame).collect())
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
