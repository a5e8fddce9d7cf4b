//! A script made ready to show. Every run is simulated once, here, and any moment then follows from its
//! second alone, so frames can be asked for in any order and at any rate.

use glam::Vec2;

use super::Script;
use crate::formats::Problem;
use crate::scene::{Command, CommandError, Ease, Pose, Stage};

const CAPTION_FADE_SECONDS: f64 = 0.3;

#[derive(Clone)]
pub struct Film {
    /// The stage just after each second that has commands. The first is at 0.
    cuts: Vec<(f64, Stage)>,
    keys: Vec<(f64, Pose)>,
    pub seconds: f64,
}

impl Film {
    /// Play starts at second 0. Without an `end`, the film lasts until its last command and its play are over.
    pub fn new(script: &Script, mut stage: Stage, frame: Vec2) -> Result<Self, Problem> {
        stage.apply(Command::Play).map_err(Problem::new)?;
        stage.has_captions = script.steps.iter().any(|step| matches!(step.command, Command::Caption(Some(_))));
        let mut film = Self { cuts: Vec::new(), keys: Vec::new(), seconds: 0.0 };
        let mut now = 0.0;
        let mut cut = |stage: &mut Stage, now| {
            stage.apply(stage.frame(frame, false)).map(|()| film.cuts.push((now, stage.clone()))).map_err(Problem::new)
        };
        for step in &script.steps {
            if let Command::Camera(pose) = step.command {
                // A keyframe is no cut, so that adding one cannot shift the clock by a rounding.
                step.apply(&mut stage.clone())?;
                film.keys.push((step.second, pose));
                continue;
            }
            if step.second > now {
                cut(&mut stage, now)?;
                stage.apply(Command::Advance { seconds: step.second - now }).map_err(Problem::new)?;
                now = step.second;
            }
            step.apply(&mut stage)?;
        }
        cut(&mut stage, now)?;
        let playback = stage.scene().playback();
        let span = stage.scene().video_span();
        let left = if playback.backward { playback.time() - span.start } else { span.end - playback.time() };
        let played = now + if playback.playing { left.max(0.0) / playback.speed } else { 0.0 };
        film.seconds = script.end.unwrap_or(played.max(script.steps.last().map_or(0.0, |last| last.second)));
        Ok(film)
    }

    pub fn at(&self, second: f64) -> Result<Stage, CommandError> {
        // Two ways to compute one moment must agree exactly.
        let second = (second.max(0.0) * 1e6).round() / 1e6;
        let place = self.cuts.partition_point(|cut| cut.0 <= second) - 1;
        let (began, mut stage) = self.cuts[place].clone();
        if second > began {
            stage.apply(Command::Advance { seconds: second - began })?;
        }
        if let Some(pose) = self.pose_at(second) {
            stage.apply(Command::Camera(pose))?;
        }
        let same = |cut: &&(f64, Stage)| cut.1.caption() == stage.caption();
        let since =
            self.cuts[..=place].iter().rev().take_while(same).last().map(|cut| cut.0).filter(|&since| since > 0.0);
        let until = self.cuts[place..].iter().find(|cut| !same(cut)).map(|cut| cut.0);
        let nearest = since.into_iter().chain(until).map(|change| (second - change).abs()).fold(f64::MAX, f64::min);
        stage.caption_strength = (nearest / CAPTION_FADE_SECONDS).min(1.0) as f32;
        Ok(stage)
    }

    /// A monotone cubic through the keyframes: it eases out of the first and into the last, passes the others
    /// without a jolt, and never overshoots.
    pub fn pose_at(&self, second: f64) -> Option<Pose> {
        let next = self.keys.partition_point(|key| key.0 <= second);
        let (Some(&(from, start)), Some(&(to, end))) = (self.keys[..next].last(), self.keys.get(next)) else {
            return self.keys.get(next.saturating_sub(1)).map(|key| key.1);
        };
        let (span, t) = ((to - from) as f32, ((second - from) / (to - from)) as f32);
        let channel = |channel: usize| {
            let (a, b) = (start.channels()[channel], end.channels()[channel]);
            let (leaving, arriving) = (self.velocity(next - 1, channel) * span, self.velocity(next, channel) * span);
            match end.ease {
                Ease::Cut => a,
                Ease::Linear => a + (b - a) * t,
                Ease::Smooth => {
                    a + (b - a) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
                }
            }
        };
        Some(Pose::from_channels(std::array::from_fn(channel)))
    }

    /// The harmonic mean of the slopes on the two sides of a keyframe, or 0 where the motion turns or ends.
    fn velocity(&self, key: usize, channel: usize) -> f32 {
        let slope = |end: usize| {
            let ((from, start), (to, end)) = (self.keys.get(end.checked_sub(1)?)?, self.keys.get(end)?);
            let rise = end.channels()[channel] - start.channels()[channel];
            (end.ease != Ease::Cut && to > from).then(|| rise / (to - from) as f32)
        };
        let slopes = slope(key).zip(slope(key + 1)).filter(|(before, after)| before * after > 0.0);
        slopes.map_or(0.0, |(before, after)| 2.0 * before * after / (before + after))
    }
}
