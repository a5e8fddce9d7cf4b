//! The second clock, which counts the steps of a history.

use egui::{Button, Context, DragValue, Key, Slider, Ui};

use crate::history::Study;

/// Unless a speed is chosen, a whole history plays in this time.
const USUAL_SECONDS: f64 = 15.0;
const SPEED_SLIDER_ROOM: f32 = 230.0;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.5..=5000.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Motion {
    Paused,
    Forward,
    Backward,
    /// On the last step, as the history grows.
    #[default]
    Following,
}

#[derive(Default)]
pub(super) struct Clock {
    time: f64,
    motion: Motion,
    /// Steps per second.
    speed: Option<f64>,
    /// The step at which play pauses, if it is not to go on to the last.
    goal: Option<usize>,
}

impl Clock {
    pub fn following(speed: Option<f64>) -> Self {
        Self { speed, ..Self::default() }
    }

    /// The part of the way to the next step.
    pub fn fraction(&self) -> f64 {
        self.time.fract()
    }

    pub fn speed(&self, last: usize) -> f64 {
        self.speed.unwrap_or((self.goal.unwrap_or(last) as f64 / USUAL_SECONDS).round().clamp(2.0, *SPEEDS.end()))
    }

    pub fn stop_at(&mut self, step: usize) {
        (self.time, self.motion, self.goal) = (step as f64, Motion::Paused, None);
    }

    pub fn play_up_to(&mut self, step: usize) {
        (self.time, self.motion, self.goal) = (0.0, Motion::Forward, Some(step));
    }

    /// Pauses if it already moves that way, and starts over from the other end if there is nothing left to play.
    fn toggle(&mut self, motion: Motion, last: usize) {
        match motion {
            _ if self.motion == motion => return self.stop_at(self.time as usize),
            Motion::Forward if self.time >= last as f64 => self.time = 0.0,
            Motion::Backward if self.time <= 0.0 => self.time = last as f64,
            _ => {}
        }
        (self.motion, self.goal) = (motion, None);
    }

    fn step(&mut self, by: isize, last: usize) {
        self.stop_at((self.time as usize).saturating_add_signed(by).min(last));
    }

    /// Gives the step to show.
    pub fn advance(&mut self, context: &Context, seconds: f64, last: usize) -> usize {
        let (steps, end) = (seconds * self.speed(last), last as f64);
        (self.time, self.motion) = match self.motion {
            Motion::Forward if self.time + steps < end => (self.time + steps, self.motion),
            Motion::Backward if self.time - steps > 0.0 => (self.time - steps, self.motion),
            Motion::Forward | Motion::Following => (end, Motion::Following),
            Motion::Backward => (0.0, Motion::Paused),
            Motion::Paused => (self.time.min(end), Motion::Paused),
        };
        if let Some(goal) = self.goal.filter(|&goal| self.time >= goal as f64) {
            self.stop_at(goal);
        }
        if matches!(self.motion, Motion::Forward | Motion::Backward) {
            context.request_repaint();
        }
        self.time as usize
    }

    pub fn read_keys(&mut self, presses: impl Fn(Key) -> usize, last: usize) {
        for (key, motion) in [(Key::Space, Motion::Forward), (Key::B, Motion::Backward), (Key::End, Motion::Following)]
        {
            (0..presses(key)).for_each(|_| self.toggle(motion, last));
        }
        for (key, by) in [(Key::ArrowLeft, -1), (Key::ArrowRight, 1), (Key::Home, isize::MIN)] {
            (0..presses(key)).for_each(|_| self.step(by, last));
        }
        for (key, factor) in [(Key::ArrowDown, 0.5), (Key::ArrowUp, 2.0)] {
            (0..presses(key))
                .for_each(|_| self.speed = Some((factor * self.speed(last)).clamp(*SPEEDS.start(), *SPEEDS.end())));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, study: &Study) {
        let (history, last, before) = (study.history(), study.history().last_step(), (self.time, self.motion));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let play = if self.motion == Motion::Forward { "Pause" } else { "Play" };
            let motions = [
                (play, "Space", Motion::Forward),
                ("Reverse", "Play backward (B)", Motion::Backward),
                ("Follow", "Stay on the newest generation as the history grows (End)", Motion::Following),
            ];
            for (name, hint, motion) in motions {
                let button = Button::new(name).selected(self.motion == motion).min_size([56.0, 22.0].into());
                if ui.add(button).on_hover_text(hint).clicked() {
                    self.toggle(motion, last);
                }
            }
            ui.add_space(10.0);
            for (name, hint, by) in [("Reset", "Home", isize::MIN), ("Back", "Left", -1), ("Step", "Right", 1)] {
                if ui.button(name).on_hover_text(hint).clicked() {
                    self.step(by, last);
                }
            }
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.add_space(14.0);
            let name = ui.weak(if study.subject().recipe().is_evolution() { "Generation" } else { "Epoch" });
            let mut generation = study.generation();
            let field =
                DragValue::new(&mut generation).range(0..=history.steps()[last].generation).update_while_editing(false);
            if ui.add_sized([60.0, 22.0], field).labelled_by(name.id).changed() {
                self.stop_at(history.step_at(generation.into()));
            }
            ui.add_space(8.0);
            let mut speed = self.speed(last);
            let field = if ui.available_width() > SPEED_SLIDER_ROOM {
                let name = ui.weak("Speed");
                ui.add(Slider::new(&mut speed, SPEEDS).logarithmic(true).max_decimals(1).suffix("/s"))
                    .labelled_by(name.id)
            } else {
                ui.add(DragValue::new(&mut speed).range(SPEEDS).max_decimals(1).suffix("/s")).on_hover_text("Speed")
            };
            if field.changed() {
                self.speed = Some(speed);
            }
        });
        if before != (self.time, self.motion) {
            ui.ctx().request_repaint();
        }
    }
}
