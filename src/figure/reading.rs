//! The panels beside the network: what goes in, and what comes out.

use egui::{Align2, Color32, Painter, Rangef, Rect, Stroke, pos2, vec2};

use super::{colour, text_colour, write};
use crate::network::{NeuronIndex, Tick};
use crate::scene::Scene;
use crate::text::{counted, grouped};

const HEADING_HEIGHT: f32 = 26.0;
const FOOT_HEIGHT: f32 = 30.0;
const TICKS_WIDTH: f32 = 36.0;

pub(super) fn paint_input(painter: &Painter, area: Rect, scene: &Scene) {
    let Some(area) = headed(painter, area, scene, "Input pulses") else { return };
    let strip = Strip::new(painter, area, scene, scene.network().inputs());
    let places = &scene.activity().input_places;
    let pulses = scene.trial().pulses().iter().map(|pulse| (pulse.tick, places[pulse.neuron.get()]));
    let count = strip.paint_marks(pulses, colour(scene.view().palette.colours().input));
    strip.paint_foot(&counted(count as u64, "pulse"), text_colour(scene, 0.68));
}

pub(super) fn paint_output(painter: &Painter, area: Rect, scene: &Scene) {
    let Some(area) = headed(painter, area, scene, "Output fires") else { return };
    let (network, activity) = (scene.network(), scene.activity());
    let strip = Strip::new(painter, area, scene, network.outputs());
    let fires =
        activity.output_fires.iter().map(|fire| (fire.shown_tick(network), activity.output_places[fire.neuron.get()]));
    let count = strip.paint_marks(fires, colour(scene.view().palette.colours().output));
    strip.paint_foot(&counted(count as u64, "fire"), text_colour(scene, 0.68));
}

/// Gives what is left under the heading, if that is of any use.
fn headed(painter: &Painter, area: Rect, scene: &Scene, heading: &str) -> Option<Rect> {
    (area.width() > 60.0 && area.height() > HEADING_HEIGHT + FOOT_HEIGHT + 20.0).then(|| {
        write(painter, area.left_top(), Align2::LEFT_TOP, heading, (15.0, area.width()), text_colour(scene, 0.68));
        area.with_min_y(area.top() + HEADING_HEIGHT)
    })
}

/// Time runs down it, and each of some neurons has a column.
struct Strip<'a> {
    painter: &'a Painter,
    scene: &'a Scene,
    track: Rect,
    columns: usize,
}

impl<'a> Strip<'a> {
    fn new(painter: &'a Painter, area: Rect, scene: &'a Scene, neurons: &[NeuronIndex]) -> Self {
        let track = Rect::from_min_max(area.min, area.max - vec2(TICKS_WIDTH, FOOT_HEIGHT));
        let strip = Self { painter, scene, track, columns: neurons.len().max(1) };
        painter.rect_filled(track, 4.0, text_colour(scene, 0.05));
        let ticks = scene.trial().ticks;
        let step = super::round_step((f64::from(ticks) * f64::from(48.0 / track.height())).ceil() as Tick);
        for tick in (0..=ticks).step_by(step as usize) {
            let at = pos2(track.right() + 6.0, strip.y(tick.into()));
            write(
                painter,
                at,
                Align2::LEFT_CENTER,
                &grouped(tick.into()),
                (12.0, TICKS_WIDTH + 10.0),
                text_colour(scene, 0.55),
            );
        }
        strip
    }

    fn y(&self, tick: f64) -> f32 {
        let share = (tick / f64::from(self.scene.trial().ticks.max(1))).min(1.0) as f32;
        egui::lerp(self.track.y_range().shrink(4.0), share)
    }

    /// Takes ticks in order, each with its column. Paints those that have passed, and counts them.
    fn paint_marks(&self, marks: impl Iterator<Item = (Tick, u32)>, ink: Color32) -> usize {
        let (time, palette) = (self.scene.playback().time(), self.scene.view().palette.colours());
        let across = self.track.x_range().shrink(10.0);
        // Marks that would fall on one another are painted once.
        let cells = self.columns.min((across.span() / 2.0) as usize).max(1);
        let (pitch, mut painted_at, mut count) = (across.span() / cells as f32, vec![f32::MIN; cells], 0);
        for (tick, column) in marks.take_while(|&(tick, _)| f64::from(tick) <= time) {
            let (cell, y) = (column as usize * cells / self.columns, self.y(tick.into()));
            count += 1;
            if y - painted_at[cell] >= 1.0 {
                painted_at[cell] = y;
                let fresh = (1.0 - (time - f64::from(tick)) as f32 / (3.0 * self.scene.activity().afterglow)).max(0.0);
                let x = Rangef::point(across.min + (cell as f32 + 0.5) * pitch).expand((0.42 * pitch).max(1.0));
                let mark = Rect::from_x_y_ranges(x, Rangef::point(y).expand(1.0 + fresh));
                self.painter.rect_filled(mark, 0.0, ink.lerp_to_gamma(colour(palette.active), fresh));
            }
        }
        self.painter.hline(self.track.x_range(), self.y(time), Stroke::new(1.0, text_colour(self.scene, 0.8)));
        count
    }

    fn paint_foot(&self, text: &str, ink: Color32) {
        let room = (17.0, self.track.width() + TICKS_WIDTH);
        write(self.painter, self.track.left_bottom() + vec2(0.0, 9.0), Align2::LEFT_TOP, text, room, ink);
    }
}
