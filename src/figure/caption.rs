//! The network's name, what is traced, and the clock.

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Align2, FontId, Painter, Rect};

use super::{backing, colour};
use crate::analysis::{Causes, Direction};
use crate::scene::{Scene, Trace};

/// Gives the areas that it covers.
pub(super) fn paint(painter: &Painter, area: Rect, scene: &Scene) -> Vec<Rect> {
    let ink = colour(scene.view().palette.colours().text);
    let (strong, weak) = (ink, ink.gamma_multiply(0.68));
    let format = |font_id, color| TextFormat { font_id, color, valign: Align::Center, ..Default::default() };
    let place = |job: LayoutJob, anchor: Align2, within: Rect| {
        let galley = painter.layout_job(job);
        let rect = anchor.align_size_within_rect(galley.size(), within);
        painter.add(backing(scene, rect.expand(3.0)));
        painter.galley(rect.min, galley, ink);
        rect
    };

    let mut clock = LayoutJob::default();
    if scene.run().trials.len() > 1 {
        clock.append(&format!("trial {}  ·  ", scene.trial_number()), 0.0, format(FontId::proportional(15.0), weak));
    }
    clock.append("tick", 0.0, format(FontId::proportional(15.0), weak));
    let width = scene.trial().ticks.saturating_sub(1).to_string().len() + 2;
    clock.append(&format!("{:width$.1}", scene.playback().reading()), 8.0, format(FontId::monospace(20.0), strong));
    let mut taken = vec![place(clock, Align2::RIGHT_TOP, area)];

    let mut left = area.with_max_x(taken[0].left() - 24.0);
    let title = (scene.network().name().to_owned(), 20.0, strong);
    for (text, size, color) in
        [title].into_iter().chain(scene.trace().map(|trace| (describe(scene, trace), 14.0, weak)))
    {
        let mut job = LayoutJob::single_section(text, format(FontId::proportional(size), color));
        job.wrap = TextWrapping::truncate_at_width(left.width().max(0.0));
        let line = place(job, Align2::LEFT_TOP, left);
        left.min.y = line.bottom() + 4.0;
        taken.push(line);
    }
    taken
}

fn describe(scene: &Scene, trace: &Trace) -> String {
    let causes = match trace.request.causes {
        Causes::All => "Causality path",
        Causes::Excitatory => "Excitatory path",
        Causes::Trigger => "Trigger path",
    };
    let direction = match trace.request.direction {
        Direction::Backward => "to",
        Direction::Forward => "from",
        Direction::Both => "through",
    };
    let neuron = scene.network().neuron(trace.fire.neuron);
    let kind = if neuron.name.is_some() { "" } else { "neuron " };
    format!("{causes} {direction} the fire of {kind}{} at tick {}", neuron.label(), trace.request.fire.tick)
}
