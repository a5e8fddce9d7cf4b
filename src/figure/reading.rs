//! The panels beside the network: what goes in, and what comes out.

use egui::{Align2, Color32, Painter, Rangef, Rect, Stroke, pos2, vec2};

use super::{colour, text_colour, write};
use crate::network::{NeuronIndex, Tick};
use crate::scene::Scene;
use crate::text::{counted, grouped};

const HEADING_HEIGHT: f32 = 26.0;
const FOOT_HEIGHT: f32 = 30.0;
const WINDOW_NAME_HEIGHT: f32 = 12.0;
const TICKS_WIDTH: f32 = 36.0;

pub(super) fn paint_input(painter: &Painter, area: Rect, scene: &Scene) {
    if let Some(size) = scene.image_size() {
        return paint_image(painter, area, scene, size);
    }
    let Some(area) = headed(painter, area, scene, "Input pulses") else { return };
    let strip = Strip::new(painter, area, scene, scene.network().inputs(), 0.0);
    let places = &scene.activity().input_places;
    let pulses = scene.trial().pulses().iter().map(|pulse| (pulse.tick, places[pulse.neuron.get()]));
    let count = strip.paint_marks(pulses, colour(scene.view().palette.colours().input));
    strip.paint_foot(&counted(count as u64, "pulse"), text_colour(scene, 0.68));
}

fn paint_image(painter: &Painter, area: Rect, scene: &Scene, [width, height]: [u32; 2]) {
    let (shape, words) = (vec2(width as f32, height as f32), vec2(0.0, HEADING_HEIGHT + FOOT_HEIGHT));
    let size = shape * ((area.size() - words) / shape).min_elem();
    let block = Align2::LEFT_CENTER.align_size_within_rect(size + words, area);
    let Some(below) = headed(painter, block, scene, "Input image") else { return };
    let image = Rect::from_min_size(below.min, size);
    super::image::paint_scan(painter, image, scene);
    let brief = scene.sample().and_then(|sample| sample.label.as_ref()).filter(|_| area.width() < 160.0);
    let foot = brief
        .map(|label| format!("Labelled {label}"))
        .or(scene.sample().map(super::caption::describe_sample))
        .unwrap_or_default();
    write(
        painter,
        image.left_bottom() + vec2(0.0, 9.0),
        Align2::LEFT_TOP,
        &foot,
        (15.0, area.width()),
        text_colour(scene, 0.68),
    );
}

pub(super) fn paint_output(painter: &Painter, area: Rect, scene: &Scene) {
    let Some(area) = headed(painter, area, scene, "Output fires") else { return };
    let (network, activity) = (scene.network(), scene.activity());
    let window = network.protocol().filter(|_| scene.sample().is_some()).map(|protocol| protocol.window.clone());
    let strip =
        Strip::new(painter, area, scene, network.outputs(), if window.is_some() { WINDOW_NAME_HEIGHT } else { 0.0 });
    let fires =
        activity.output_fires.iter().map(|fire| (fire.shown_tick(network), activity.output_places[fire.neuron.get()]));
    let count = strip.paint_marks(fires, colour(scene.view().palette.colours().output));
    window.iter().for_each(|window| strip.paint_window(window));
    // One output has answered as soon as it fires in the window. Of several, any may still overtake the others.
    let is_decided = window.is_some_and(|window| {
        let first = activity
            .output_fires
            .iter()
            .find(|fire| window.contains(&fire.tick))
            .filter(|_| network.outputs().len() == 1);
        scene.playback().time() >= first.map_or(window.end, |fire| fire.tick).into()
    });
    match scene.verdict().filter(|_| is_decided) {
        Some((answer, is_right)) => {
            let remark = if is_right == Some(false) { " (wrong)" } else { "" };
            strip.paint_foot(&format!("Answer: {answer}{remark}"), text_colour(scene, 1.0));
        }
        None => strip.paint_foot(&counted(count as u64, "fire"), text_colour(scene, 0.68)),
    }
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
    /// The room between the track and the foot.
    gap: f32,
    columns: usize,
}

impl<'a> Strip<'a> {
    fn new(painter: &'a Painter, area: Rect, scene: &'a Scene, neurons: &[NeuronIndex], gap: f32) -> Self {
        let track = Rect::from_min_max(area.min, area.max - vec2(TICKS_WIDTH, FOOT_HEIGHT + gap));
        let strip = Self { painter, scene, track, gap, columns: neurons.len().max(1) };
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

    fn paint_window(&self, window: &std::ops::Range<Tick>) {
        let band = Rect::from_x_y_ranges(self.track.x_range(), self.y(window.start.into())..=self.y(window.end.into()));
        let ink = colour(self.scene.view().palette.colours().output);
        self.painter.rect(
            band,
            0.0,
            ink.gamma_multiply(0.13),
            (1.0, ink.gamma_multiply(0.55)),
            egui::StrokeKind::Inside,
        );
        let name = if band.width() < 100.0 { "window" } else { "decision window" };
        let galley = super::line_of(self.painter, name, 12.0, band.width());
        let at = band.center_bottom() + vec2(-galley.size().x / 2.0, 5.0);
        super::paint_outlined(
            self.painter,
            at,
            galley,
            self.scene,
            ink.lerp_to_gamma(text_colour(self.scene, 1.0), 0.45),
        );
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
                let fresh = (1.0 - (time - f64::from(tick)) as f32 / self.scene.activity().afterglow).max(0.0);
                let x = Rangef::point(across.min + (cell as f32 + 0.5) * pitch).expand((0.42 * pitch).max(1.0));
                let mark = Rect::from_x_y_ranges(x, Rangef::point(y).expand(1.0 + fresh));
                self.painter.rect_filled(mark, 0.0, ink.lerp_to_gamma(colour(palette.active), fresh));
            }
        }
        if time < self.scene.trial().ticks.into() {
            self.painter.hline(self.track.x_range(), self.y(time), Stroke::new(1.0, text_colour(self.scene, 0.8)));
        }
        count
    }

    fn paint_foot(&self, text: &str, ink: Color32) {
        let room = (17.0, self.track.width() + TICKS_WIDTH);
        write(self.painter, self.track.left_bottom() + vec2(0.0, self.gap + 9.0), Align2::LEFT_TOP, text, room, ink);
    }
}
