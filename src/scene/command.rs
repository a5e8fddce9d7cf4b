//! Every change to a scene, as a value that panels, keys, the command line and tests all send.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::activity::round_speed;
use super::{Activity, Element, PaletteName, Playback, SCALES, SPEEDS, Scene, Trace, TraceRequest, Visibility};
use crate::analysis::TraceError;
use crate::sim::NoSuchTrial;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Play,
    Pause,
    /// Back to the start of the trial, or of the traced path, and paused.
    Reset,
    Step {
        ticks: i32,
    },
    Seek {
        tick: f64,
    },
    /// Lets wall-clock time pass.
    Advance {
        seconds: f64,
    },
    Speed {
        ticks_per_second: f64,
    },
    Trial(usize),

    /// In degrees.
    Orbit {
        yaw: f32,
        pitch: f32,
        roll: f32,
    },
    /// In frame heights.
    Pan(Vec2),
    Zoom {
        factor: f32,
        about: Vec3,
    },
    Fit {
        aspect: f32,
        for_orbit: bool,
    },
    ResetAngle,

    Visibility(Visibility),
    VisibleUponActivity(bool),
    ChargePoints(bool),
    Scale(f32),
    Palette(PaletteName),
    Labels(bool),
    Legend(bool),

    Select(Option<Element>),
    Trace(TraceRequest),
    ClearTrace,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    NoSuchTrial(#[from] NoSuchTrial),
    #[error("the network has no such element")]
    NoSuchElement,
    #[error("a number in the command is not finite")]
    NotFinite,
    #[error(transparent)]
    Trace(#[from] TraceError),
}

impl Command {
    fn is_finite(&self) -> bool {
        match *self {
            Self::Seek { tick: value } | Self::Advance { seconds: value } | Self::Speed { ticks_per_second: value } => {
                value.is_finite()
            }
            Self::Orbit { yaw, pitch, roll } => (yaw + pitch + roll).is_finite(),
            Self::Pan(by) => by.is_finite(),
            Self::Zoom { factor, about } => factor.is_finite() && about.is_finite(),
            Self::Fit { aspect: value, .. } | Self::Scale(value) => value.is_finite(),
            _ => true,
        }
    }
}

impl Scene {
    /// A command that fails changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        match command {
            _ if !command.is_finite() => return Err(CommandError::NotFinite),
            Command::Play => self.playback.play(),
            Command::Pause => self.playback.playing = false,
            Command::Reset => {
                self.playback.playing = false;
                self.playback.seek(*self.playback.span.start());
            }
            Command::Step { ticks } => self.playback.step(ticks),
            Command::Seek { tick } => self.playback.seek(tick),
            Command::Advance { seconds } => self.playback.advance(seconds),
            Command::Speed { ticks_per_second } => {
                self.chosen_speed = Some(ticks_per_second.clamp(*SPEEDS.start(), *SPEEDS.end()));
                self.suggest_speed();
            }
            Command::Trial(number) => self.enter_trial(number)?,

            Command::Orbit { yaw, pitch, roll } => self.view.camera.orbit(yaw, pitch, roll),
            Command::Pan(by) => self.view.camera.pan(by),
            Command::Zoom { factor, about } => self.view.camera.zoom(factor, about),
            Command::Fit { aspect, for_orbit } => self.fit(aspect, for_orbit),
            Command::ResetAngle => self.view.camera.face(&self.geometry),

            Command::Visibility(visibility) => self.view.visibility = visibility,
            Command::VisibleUponActivity(on) => self.view.visible_upon_activity = on,
            Command::ChargePoints(on) => self.view.charge_points = on,
            Command::Scale(scale) => self.view.scale = scale.clamp(*SCALES.start(), *SCALES.end()),
            Command::Palette(palette) => self.view.palette = palette,
            Command::Labels(on) => self.view.labels = on,
            Command::Legend(on) => self.view.legend = on,

            Command::Select(Some(element)) if !element.is_in(self.network()) => {
                return Err(CommandError::NoSuchElement);
            }
            Command::Select(element) => self.selection = element,
            Command::Trace(request) => self.show_trace(Trace::new(self, request)?),
            Command::ClearTrace => {
                self.trace = None;
                self.playback.span = 0.0..=self.playback.end;
                self.suggest_speed();
            }
        }
        Ok(())
    }

    /// Until the user picks a speed, it suits the trial, and plays a long path in about ten seconds.
    fn suggest_speed(&mut self) {
        let natural = self.activity.natural_speed;
        let path_ticks = self.trace.as_ref().map_or(0, |trace| trace.span.end() - trace.span.start());
        let suited = round_speed((f64::from(path_ticks) / 10.0).clamp(natural, 5.0 * natural));
        self.playback.speed = self.chosen_speed.unwrap_or(suited);
    }

    /// Isolates a path that was traced in this scene's trial, and plays it from just before its first event.
    pub fn show_trace(&mut self, trace: Trace) {
        let start = Playback::quantised((f64::from(*trace.span.start()) - f64::from(self.activity.rise())).max(0.0));
        self.playback.span = start..=f64::from(*trace.span.end());
        self.playback.seek(start);
        self.playback.playing = true;
        self.trace = Some(Arc::new(trace));
        self.suggest_speed();
    }

    fn enter_trial(&mut self, number: usize) -> Result<(), CommandError> {
        let trial = self.run.trial(number)?;
        if number != self.trial_number {
            self.activity = Arc::new(Activity::new(&self.run.network, trial, &self.geometry));
        }
        self.playback = Playback::new(trial.ticks, self.playback.speed);
        self.trial_number = number;
        self.trace = None;
        self.suggest_speed();
        Ok(())
    }
}
