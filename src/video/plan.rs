use std::ops::Range;

use glam::UVec2;

use crate::scene::{Command, CommandError, Playback, Scene};

/// Over eleven hours at 240 fps.
const MAX_FRAMES: u32 = 10_000_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlanError {
    #[error("from tick {from} to tick {to} there is no frame to draw")]
    Empty { from: f64, to: f64 },
    #[error("{0:.0} frames are beyond the limit of {MAX_FRAMES}; raise the speed or shorten the span")]
    TooLong(f64),
}

/// Which moments a video shows, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub size: UVec2,
    pub fps: f64,
    /// Ticks per second of video.
    pub speed: f64,
    /// Degrees per second of video.
    pub orbit: f64,
    /// The tick at which the orbit starts.
    pub from: f64,
    /// The tick of the first frame: `from`, unless this is a still.
    first: f64,
    pub frames: u32,
}

impl Plan {
    pub fn new(size: UVec2, fps: f64, speed: f64, orbit: f64, ticks: Range<f64>) -> Result<Self, PlanError> {
        let (from, to) = (ticks.start, ticks.end);
        match ((to - from) / speed * fps).round() {
            frames if frames > f64::from(MAX_FRAMES) => Err(PlanError::TooLong(frames)),
            frames if frames >= 1.0 => Ok(Self { size, fps, speed, orbit, from, first: from, frames: frames as u32 }),
            _ => Err(PlanError::Empty { from, to }),
        }
    }

    /// The frame that a video with these settings has at the tick `at`.
    pub fn still(size: UVec2, speed: f64, orbit: f64, from: f64, at: f64) -> Self {
        Self { size, fps: 1.0, speed, orbit, from, first: at, frames: 1 }
    }

    /// The command that keeps the whole network within these frames.
    pub fn fit(&self) -> Command {
        Command::Fit { aspect: self.size.x as f32 / self.size.y as f32, for_orbit: self.orbit != 0.0 }
    }

    /// Computed from the frame's number alone, so that no error builds up.
    pub fn scene_at(&self, scene: &Scene, frame: u32) -> Result<Scene, CommandError> {
        let tick = Playback::quantised(self.first + f64::from(frame) * self.speed / self.fps);
        let yaw = (self.orbit * (tick - self.from) / self.speed % 360.0) as f32;
        let mut scene = scene.clone();
        scene.apply(Command::Seek { tick })?;
        if yaw != 0.0 {
            scene.apply(Command::Orbit { yaw, pitch: 0.0, roll: 0.0 })?;
        }
        Ok(scene)
    }
}
