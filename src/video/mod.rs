//! Frames to files, with no display. Drawing, readback and encoding overlap, in constant memory.

mod ffmpeg;
mod overlay;
mod plan;
mod png;
mod readback;
mod sink;
mod studio;
mod view_movie;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

pub use plan::{Footage, Plan, PlanError};
pub use sink::Output;
pub use studio::Studio;
pub use view_movie::ViewMovie;

use self::readback::Readback;
use crate::formats::FileError;
use crate::render::{Gpu, RenderError};
use crate::scene::{CommandError, Stage};

/// One frame being drawn, one being encoded, and one between them.
const FRAMES_IN_FLIGHT: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum VideoError {
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(
        "video export needs ffmpeg, which could not be started ({0}). On Debian and Ubuntu: sudo apt install ffmpeg. \
         Or name a folder, as in --out frames/, to write PNG frames, which need no encoder"
    )]
    NoEncoder(std::io::Error),
    #[error("ffmpeg failed ({status}). Its last words:\n{last_words}")]
    Encoder { status: String, last_words: String },
    #[error("cancelled; nothing was written")]
    Cancelled,
}

/// Writes the frames of a plan, unless `cancelled` is set first. `progress` hears how many have been drawn.
pub fn export(
    gpu: &Gpu,
    plan: &Plan,
    stage_at: impl Fn(u32) -> Result<Stage, CommandError>,
    (output, path): (Output, &Path),
    cancelled: &AtomicBool,
    mut progress: impl FnMut(u32),
) -> Result<(), VideoError> {
    let mut studio = Studio::new(gpu, plan.size)?;
    let mut sink = output.open(path, plan)?;
    let (to_writer, drawn) = mpsc::channel::<Readback>();
    let (to_drawer, free) = mpsc::channel();
    for _ in 0..FRAMES_IN_FLIGHT.min(plan.frames as usize) {
        let _ = to_drawer.send(Readback::new(gpu, plan.size)?);
    }
    let outcome = std::thread::scope(|scope| {
        let sink = &mut sink;
        let writer = scope.spawn(move || -> Result<(), VideoError> {
            for mut readback in drawn {
                readback.read(|pixels| sink.write(pixels))??;
                let _ = to_drawer.send(readback);
            }
            Ok(())
        });
        // The supply of free buffers ends early if the writer fails, and its error is the one to report.
        let mut wanted = (0..plan.frames).zip(free).take_while(|_| !cancelled.load(Ordering::Relaxed));
        let drawing = wanted.try_for_each(|(frame, mut readback)| {
            let stage = stage_at(frame)?;
            studio.shoot(&if plan.transparent { stage.with_clear_ground() } else { stage }, &mut readback)?;
            let _ = to_writer.send(readback);
            progress(frame + 1);
            Ok(())
        });
        drop(to_writer);
        drawing.and(writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    // Ctrl-C reaches the encoder too, and its death is then not the news.
    if cancelled.load(Ordering::Relaxed) {
        return Err(VideoError::Cancelled);
    }
    outcome?;
    sink.finish()
}
