//! The path on show, laid out by tick under the seek bar.

use egui::{Align2, Rect, Stroke, Ui, vec2};

use super::{trace_event, with_path};
use crate::analysis::{Arrival, Event, EventName};
use crate::app::charts::{Axis, NAMES_WIDTH, canvas, paint_remark, scrub};
use crate::app::job::{Derived, Events};
use crate::app::style::tooltip;
use crate::app::tabs::{Chart, Desk, Named};
use crate::figure::drawing::{Drawing, Ink};
use crate::figure::explain::Timeline;
use crate::figure::write;
use crate::network::Element;
use crate::scene::{Command, Scene};

pub(super) const NAME: &str = "Path";
const REACH: f32 = 6.0;

#[derive(Default)]
pub(in crate::app) struct PathChart {
    timeline: Derived<Events, Option<Timeline>>,
}

impl Named for PathChart {
    fn name(&self) -> &'static str {
        NAME
    }
}

impl Chart for PathChart {
    fn height(&self, _: &Scene) -> f32 {
        220.0
    }

    fn show(&mut self, ui: &mut Ui, area: Rect, axis: Axis, desk: &mut Desk) {
        let (scene, network, palette) = (desk.scene, desk.scene.network(), desk.scene.view().palette.colours());
        let response = canvas(ui, area, "Events of the path");
        if scene.trace().is_none() {
            return paint_remark(ui, area, "Trace a path to see its events by tick.");
        }
        let Some(Some(timeline)) =
            self.timeline.get(ui.ctx(), &Events(scene.clone()), |Events(scene)| with_path(scene, Timeline::new))
        else {
            return paint_remark(ui, area, "Laying the path out…");
        };
        let (rows, painter) = (area.shrink2(vec2(0.0, 4.0)), ui.painter_at(area));
        // The shading of the path's span would dull its lines.
        painter.rect_filled(area, 4.0, ui.visuals().extreme_bg_color.gamma_multiply(0.75));
        let selected = scene.selected_neurons().iter().filter_map(|&neuron| timeline.y(rows, neuron));
        selected.for_each(|y| {
            _ = painter.hline(area.x_range(), y, Stroke::new(6.0, ui.visuals().selection.bg_fill.gamma_multiply(0.6)))
        });
        let mut drawing = Drawing::new(area.with_min_x(area.left() - NAMES_WIDTH), Ink::NONE);
        timeline.draw_names(&mut drawing, (network, &palette), rows);
        drawing.clipped(area, |drawing| timeline.draw(drawing, (network, &palette), rows, |tick| axis.x(tick)));
        drawing.paint(ui.painter());
        if let Some(omission) = timeline.omission() {
            write(
                &painter,
                area.left_top() + vec2(8.0, 3.0),
                Align2::LEFT_TOP,
                &omission,
                (12.0, area.width()),
                ui.visuals().warn_fg_color,
            );
        }

        let pointed = response.hover_pos().filter(|_| !response.dragged()).and_then(|pointer| {
            let near =
                timeline.marks(network, rows, |tick| axis.x(tick)).filter(|(_, at)| at.distance(pointer) <= REACH);
            near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)))
        });
        let Some((event, at)) = pointed else { return scrub(ui, &response, axis, desk) };
        painter.circle_stroke(at, 6.0, Stroke::new(1.5, ui.visuals().strong_text_color()));
        tooltip(&response, |ui| {
            let value =
                event.arrival().map(|arrival| format!(", worth {}", arrival.value(network))).unwrap_or_default();
            ui.label(format!("{}{value}", EventName::of(event, network).describe(network)));
            ui.weak("Click to go there, double-click to trace it, Shift-click to add it");
        });
        if response.double_clicked() || (response.clicked() && ui.input(|input| input.modifiers.shift)) {
            trace_event(ui, desk, event);
        } else if response.clicked() {
            let (neuron, tick) = event.place(network);
            let element = if let Event::Arrival(Arrival::Charge { synapse, .. }) = event {
                Element::Synapse(synapse)
            } else {
                Element::Neuron(neuron)
            };
            desk.send([scene.select(Some(element)), Command::Pause, Command::Seek { tick: tick.into() }]);
        }
    }
}
