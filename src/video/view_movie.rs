//! A view of a history as a movie, from its first generation to its last. It needs no graphics adapter.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::UVec2;

use super::{Output, Plan, VideoError};
use crate::figure::drawing::{Pos2, Rect, Vec2};
use crate::figure::history::{Heading, Options, View};
use crate::history::{Study, Target};
use crate::scene::CommandError;

const FPS: u32 = 25;
const PIXELS_PER_POINT: f32 = 2.0;
/// A short history shows each step for this many frames, and a long one skips steps to end in time.
const FRAMES_PER_STEP: usize = 5;
const MOST_FRAMES: usize = 10 * FPS as usize;

pub struct ViewMovie {
    pub plan: Plan,
    view: View,
    study: Study,
    options: Options,
    page: Rect,
}

impl ViewMovie {
    /// Takes a size in points.
    pub fn new(view: View, study: Study, options: Options, size: Vec2) -> Self {
        let frames = (FRAMES_PER_STEP * study.history().steps().len()).min(MOST_FRAMES) as u32;
        let pixels = size.round() * PIXELS_PER_POINT;
        let plan =
            Plan { size: UVec2::new(pixels.x as u32, pixels.y as u32), fps: FPS.into(), frames, transparent: false };
        Self {
            plan,
            view,
            study,
            options: Options { movie: true, ..options },
            page: Rect::from_min_size(Pos2::ZERO, size.round()),
        }
    }

    pub fn export(
        &self,
        (output, path): (Output, &Path),
        cancelled: &AtomicBool,
        progress: impl Fn(u32),
    ) -> Result<(), VideoError> {
        let (mut sink, mut study) = (output.open(path, &self.plan)?, self.study.clone());
        let (steps, mut rgba) = (study.spread_steps(self.plan.frames as usize, 1), Vec::new());
        for frame in 0..self.plan.frames {
            if cancelled.load(Ordering::Relaxed) {
                return Err(VideoError::Cancelled);
            }
            let step = steps[frame as usize * steps.len() / self.plan.frames as usize];
            if frame == 0 || step != study.focus().step {
                study.pick(Target::Step(step));
                let plate =
                    self.view.draw(&study, &self.options, self.page, Heading::Full).map_err(CommandError::refused)?;
                rgba = plate.drawing.pixels(PIXELS_PER_POINT).map_err(CommandError::refused)?;
            }
            sink.write(&rgba)?;
            progress(frame + 1);
        }
        sink.finish()
    }
}
