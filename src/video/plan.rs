use std::ops::Range;

use glam::UVec2;

use crate::scene::script::Film;
use crate::scene::{Ancestry, Command, CommandError, Playback, Stage};

/// Over eleven hours at 240 fps.
const MAX_FRAMES: u32 = 10_000_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlanError {
    #[error("from {unit} {from} to {unit} {to} there is no frame to draw")]
    Empty { unit: &'static str, from: f64, to: f64 },
    #[error("{0:.0} frames are beyond the limit of {MAX_FRAMES}; raise the speed or shorten the span")]
    TooLong(f64),
}

/// The frames of a file, whatever they show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub size: UVec2,
    pub fps: f64,
    pub frames: u32,
    /// Leaves out the ground.
    pub transparent: bool,
}

/// What a video shows as its seconds pass.
#[derive(Clone)]
pub enum Footage {
    Steady {
        stage: Stage,
        /// Ticks per second of video.
        speed: f64,
        /// Degrees per second of video.
        orbit: f64,
        /// The tick at which the orbit starts.
        from: f64,
        /// The tick of the first frame: `from`, unless this is a still.
        first: f64,
    },
    /// A network's ancestors, from a second on.
    Ancestry(Ancestry, f64),
    Scripted {
        film: Film,
        /// The second of the first frame.
        first: f64,
    },
}

impl Plan {
    pub fn still(size: UVec2) -> Self {
        Self { size, fps: 1.0, frames: 1, transparent: false }
    }

    /// For some ticks at a speed, or with none for some seconds.
    pub fn video(size: UVec2, fps: f64, span: Range<f64>, speed: Option<f64>) -> Result<Self, PlanError> {
        let (from, to) = (span.start, span.end);
        match ((to - from) / speed.unwrap_or(1.0) * fps).round() {
            frames if frames > f64::from(MAX_FRAMES) => Err(PlanError::TooLong(frames)),
            frames if frames >= 1.0 => Ok(Self { size, fps, frames: frames as u32, transparent: false }),
            _ => Err(PlanError::Empty { unit: if speed.is_some() { "tick" } else { "second" }, from, to }),
        }
    }
}

impl Footage {
    /// Computed from the frame's number alone, so that no error builds up.
    pub fn stage_at(&self, plan: &Plan, frame: u32) -> Result<Stage, CommandError> {
        match self {
            Self::Ancestry(ancestry, first) => ancestry.at(first + f64::from(frame) / plan.fps),
            Self::Scripted { film, first } => film.at(first + f64::from(frame) / plan.fps),
            Self::Steady { stage, speed, orbit, from, first } => {
                let tick = Playback::quantised(first + f64::from(frame) * speed / plan.fps);
                let yaw = (orbit * (tick - from) / speed % 360.0) as f32;
                let mut stage = stage.clone();
                stage.apply(Command::Seek { tick })?;
                if yaw != 0.0 {
                    stage.apply(Command::Orbit { yaw, pitch: 0.0, roll: 0.0 })?;
                }
                Ok(stage)
            }
        }
    }
}
