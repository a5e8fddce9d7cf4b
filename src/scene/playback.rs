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
    pub backward: bool,
    pub speed: f64,
    /// Where play starts over from, and where it stops: the whole trial, or a traced path.
    pub span: RangeInclusive<f64>,
    /// The ticks that play repeats, in place of the span.
    pub looped: Option<[f64; 2]>,
    /// The length of the trial, or of the longest one side by side.
    pub end: f64,
}

impl Playback {
    pub(super) fn new(ticks: Tick, speed: f64) -> Self {
        let end = f64::from(ticks);
        Self { time: 0.0, playing: false, backward: false, speed, span: 0.0..=end, looped: None, end }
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
        self.time = Self::quantised(time.clamp(0.0, f64::from(Tick::MAX - 2)));
    }

    pub(super) fn reset(&mut self) {
        self.playing = false;
        self.seek(self.looped.map_or(*self.span.start(), |[from, _]| from));
    }

    /// Starts over from the other end if there is nothing left to play.
    pub(super) fn play(&mut self, backward: bool) {
        let (first, last) = (*self.span.start(), *self.span.end());
        if backward && (self.time == first || self.time <= 0.0) {
            self.seek(last);
        } else if !backward && (self.time == last || self.time >= self.end) {
            self.seek(first);
        }
        (self.playing, self.backward) = (true, backward);
    }

    /// Takes the moment and the motion of another clock.
    pub(super) fn resume(&mut self, other: &Self) {
        (self.time, self.playing, self.backward, self.looped) =
            (other.time, other.playing, other.backward, other.looped);
    }

    pub(super) fn set_end(&mut self, end: f64, keeps_span: bool) {
        self.end = end;
        if !keeps_span {
            self.span = 0.0..=end;
        }
    }

    /// Pauses on a whole tick.
    pub(super) fn step(&mut self, ticks: i32) {
        let from = if ticks > 0 { self.time.floor() } else { self.time.ceil() };
        self.playing = false;
        self.seek((from + f64::from(ticks)).min(self.end));
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        let ticks = seconds * self.speed;
        match (self.playing, self.looped, self.backward) {
            (false, _, _) => {}
            (true, Some([from, to]), backward) => {
                let start = if (from..=to).contains(&self.time) { self.time - from } else { 0.0 };
                self.seek(from + (start + if backward { -ticks } else { ticks }).rem_euclid(to - from));
            }
            (true, None, true) => {
                let stop = if self.time >= *self.span.start() { *self.span.start() } else { 0.0 };
                self.seek((self.time - ticks).max(stop));
                self.playing = self.time > stop;
            }
            (true, None, false) => {
                let stop = if self.time <= *self.span.end() { *self.span.end() } else { self.end };
                self.seek((self.time + ticks).min(stop));
                self.playing = self.time < stop;
            }
        }
    }
}
