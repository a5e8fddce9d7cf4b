//! The selected neuron's charge against its threshold, with what pushed it up and what held it down.

use egui::{Rect, Shape, Stroke, Ui, pos2, vec2};

use super::{Axis, canvas, paint_name, paint_remark, scrub};
use crate::app::details::neuron_name;
use crate::app::job::{Derived, Events};
use crate::app::style::{facts, tooltip};
use crate::app::tabs::{Chart, Desk, Named};
use crate::figure::{colour, write};
use crate::network::NeuronIndex;
use crate::scene::{Element, Scene};
use crate::sim::{ChargeStep, Levels};

#[derive(Default)]
pub(in crate::app) struct Charge {
    history: Derived<(Events, NeuronIndex), Vec<ChargeStep>>,
}

pub(in crate::app) fn history_of((Events(scene), neuron): &(Events, NeuronIndex)) -> Vec<ChargeStep> {
    Levels::history(scene.network(), &scene.run().silenced, scene.trial(), *neuron)
}

impl Named for Charge {
    fn name(&self) -> &'static str {
        "Charge"
    }
}

/// The selected neuron, the target of the selected synapse, or else the first output.
fn subject(scene: &Scene) -> Option<NeuronIndex> {
    match scene.selection() {
        Some(Element::Neuron(neuron)) => Some(neuron),
        Some(Element::Synapse(index)) => Some(scene.network().synapse(index).target),
        _ => scene.network().outputs().first().copied(),
    }
}

impl Chart for Charge {
    fn show(&mut self, ui: &mut Ui, area: Rect, axis: Axis, desk: &mut Desk) {
        let scene = desk.scene;
        let Some(neuron) = subject(scene) else { return paint_remark(ui, area, "Select a neuron to see its charge.") };
        let name = neuron_name(scene.network(), neuron);
        let response = canvas(ui, area, &format!("Charge of neuron {name}"));
        scrub(ui, &response, axis, desk);
        let Some(steps) = self.history.get(ui.ctx(), &(Events(scene.clone()), neuron), history_of) else { return };
        let before = |x: f32| steps.partition_point(|step| f64::from(step.tick) < axis.tick_at(x));
        let (earlier, in_view) = steps[..before(area.right())].split_at(before(area.left()));
        let held = earlier.last().map_or(0.0, |step| step.left);

        let threshold = scene.network().neuron(neuron).threshold;
        let values =
            in_view.iter().flat_map(|step| [step.tested, step.tested - step.inhibition]).chain([held, threshold]);
        let (low, high) = values.fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)));
        let plot = area.shrink2(vec2(0.0, 8.0)).with_min_y(area.top() + 20.0);
        let y = |charge: f64| egui::lerp(plot.bottom_up_range(), ((charge - low) / (high - low).max(1e-6)) as f32);
        let (painter, palette, weak) =
            (ui.painter_at(area), scene.view().palette.colours(), ui.visuals().weak_text_color());
        painter.hline(area.x_range(), y(0.0), Stroke::new(1.0, weak.gamma_multiply(0.35)));
        let line = [pos2(area.left(), y(threshold)), pos2(area.right(), y(threshold))];
        painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, ui.visuals().text_color()), 5.0, 4.0));
        let mut named = Vec::new();
        for value in [threshold, 0.0, high, low] {
            if named.iter().all(|&other: &f32| (other - y(value)).abs() > 12.0) {
                paint_name(
                    ui,
                    area.left(),
                    y(value),
                    &((value * 1000.0).round() / 1000.0).to_string(),
                    named.is_empty(),
                );
                named.push(y(value));
            }
        }

        let (own, x) =
            (colour(palette.neuron(scene.network().role(neuron))), |step: &ChargeStep| axis.x(step.tick.into()));
        let (mut from, mut level) = (area.left().max(axis.x(0.0)), held);
        let hold = |from: f32, to: f32, level: f64| {
            let ink = colour(palette.synapse(level)).gamma_multiply(0.16);
            painter.rect_filled(Rect::from_two_pos(pos2(from, y(0.0)), pos2(to, y(level))), 0.0, ink);
            painter.hline(from..=to, y(level), Stroke::new(1.2, weak));
        };
        for column in in_view.chunk_by(|a, b| x(a) as i32 == x(b) as i32) {
            let at = x(&column[0]);
            hold(from, at, level);
            // Excitation raises the charge to a peak, and inhibition takes it down from there.
            let peak = column.iter().map(|step| step.tested - step.inhibition).fold(level, f64::max);
            let trough = column.iter().filter(|step| step.inhibition < 0.0).map(|step| step.tested).reduce(f64::min);
            let offset = if trough.is_some() && peak > level { 0.8 } else { 0.0 };
            painter.vline(at - offset, y(peak)..=y(level), Stroke::new(1.6, colour(palette.excitatory)));
            painter.extend(
                trough.map(|low| Shape::vline(at + offset, y(peak)..=y(low), (1.6, colour(palette.inhibitory)))),
            );
            painter.extend(
                column
                    .iter()
                    .find(|step| step.fired)
                    .map(|step| Shape::circle_filled(pos2(at, y(step.tested)), 3.2, own)),
            );
            (from, level) = (at, column[column.len() - 1].left);
        }
        hold(from, axis.x(scene.trial().ticks.into()), level);
        write(
            &painter,
            area.left_top() + vec2(8.0, 3.0),
            egui::Align2::LEFT_TOP,
            &format!("Neuron {name}, with its threshold dashed"),
            (12.0, 400.0),
            weak,
        );

        let near = response.hover_pos().and_then(|pointer| {
            let near = steps[before(pointer.x - 5.0)..before(pointer.x + 5.0)].iter();
            near.min_by(|a, b| (x(a) - pointer.x).abs().total_cmp(&(x(b) - pointer.x).abs()))
        });
        if let Some(step) = near.filter(|_| !response.dragged()) {
            tooltip(&response, |ui| {
                ui.strong(format!("Tick {}{}", step.tick, if step.fired { ": it fires" } else { "" }));
                let rows = [
                    ("Excitation", step.excitation),
                    ("Inhibition", step.inhibition),
                    ("Charge", step.tested),
                    ("Left with", step.left),
                ];
                facts(ui, "step", &rows.map(|(name, value)| (name, (value as f32).to_string())));
            });
        }
    }
}
