use std::ops::RangeInclusive;

use crate::network::Tick;

/// In ticks per second.
pub const SPEEDS: RangeInclusive<f64> = 0.01..=1e9;

/// Times are multiples of this part of a tick, so that two ways to compute one moment agree exactly.
const STEPS_PER_TICK: f64 = 65536.0;

/// The clock. Time is continuous and counted in ticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    time: f64,
    pub playing: bool,
    pub speed: f64,
    /// Where play starts over from, and where it stops: the whole trial, or a traced path.
    pub span: RangeInclusive<f64>,
    /// The length of the trial.
    pub end: f64,
}

impl Playback {
    pub(super) fn new(ticks: Tick, speed: f64) -> Self {
        let end = f64::from(ticks);
        Self { time: 0.0, playing: false, speed, span: 0.0..=end, end }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// The time rounded down to a tenth, so that a clock never shows a tick before its events.
    pub fn reading(&self) -> f64 {
        (self.time * 10.0 + 1e-3).floor() / 10.0
    }

    pub fn quantised(time: f64) -> f64 {
        (time * STEPS_PER_TICK).round() / STEPS_PER_TICK
    }

    pub(super) fn seek(&mut self, time: f64) {
        self.time = Self::quantised(time.max(0.0));
    }

    pub(super) fn play(&mut self) {
        if self.time == *self.span.end() || self.time >= self.end {
            self.seek(*self.span.start());
        }
        self.playing = true;
    }

    /// Pauses on a whole tick.
    pub(super) fn step(&mut self, ticks: i32) {
        let from = if ticks > 0 { self.time.floor() } else { self.time.ceil() };
        self.playing = false;
        self.seek((from + f64::from(ticks)).min(self.end));
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        if self.playing {
            let stop = if self.time <= *self.span.end() { *self.span.end() } else { self.end };
            self.seek((self.time + seconds * self.speed).min(stop));
            self.playing = self.time < stop;
        }
    }
}
