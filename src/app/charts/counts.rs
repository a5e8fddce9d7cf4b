//! How often each neuron fires: in the whole trial, and brighter up to the playhead.

use std::sync::Arc;

use egui::{Rangef, Rect, Ui, vec2};

use super::fires::all_shown;
use super::rows::Order;
use super::{Axis, canvas, paint_name, paint_remark};
use crate::app::details::neuron_name;
use crate::app::job::{Derived, Events};
use crate::app::style::tooltip;
use crate::app::tabs::{Chart, Desk, Named};
use crate::figure::{colour, line_of};
use crate::network::NeuronIndex;
use crate::scene::Element;
use crate::text::{counted, grouped};

const WIDEST_BAR: f32 = 60.0;

#[derive(Default)]
pub(in crate::app) struct Counts {
    /// All neurons in order, and the one that each bar stands for: the busiest of those that share it.
    bars: Derived<(Events, usize), (Arc<Order>, Vec<NeuronIndex>)>,
}

impl Named for Counts {
    fn name(&self) -> &'static str {
        "Counts"
    }
}

impl Chart for Counts {
    fn is_timed(&self) -> bool {
        false
    }

    fn show(&mut self, ui: &mut Ui, area: Rect, _: Axis, desk: &mut Desk) {
        let (scene, plot) = (desk.scene, area.shrink2(vec2(8.0, 8.0)).with_max_y(area.bottom() - 18.0));
        let key = (Events(scene.clone()), (plot.width() / 2.0).max(1.0) as usize);
        let bars = self.bars.get(ui.ctx(), &key, |(events, most)| {
            let (order, counts) = (all_shown(events), &events.0.activity().fire_counts);
            let shares = order.neurons.chunks(order.neurons.len().div_ceil(*most).max(1));
            let busiest =
                shares.filter_map(|share| share.iter().copied().max_by_key(|neuron| counts[neuron.get()])).collect();
            (order, busiest)
        });
        let Some((order, bars)) = bars else { return };
        let count = |neuron: NeuronIndex| scene.activity().fire_counts[neuron.get()];
        let Some(most) = bars.iter().map(|&neuron| count(neuron)).max().filter(|&most| most > 0) else {
            return paint_remark(ui, area, "Nothing fires.");
        };
        paint_name(ui, area.left(), plot.top(), &counted(most.into(), "fire"), false);
        paint_name(ui, area.left(), plot.bottom(), "0", false);

        let (response, painter) = (canvas(ui, area, "Fire counts"), ui.painter_at(area));
        let (pitch, share) = ((plot.width() / bars.len() as f32).min(WIDEST_BAR), order.neurons.len().div_ceil(key.1));
        let column = |bar: usize| Rangef::new(plot.left() + bar as f32 * pitch, plot.left() + (bar + 1) as f32 * pitch);
        let hovered =
            response.hover_pos().map(|at| ((at.x - plot.left()) / pitch) as usize).filter(|&bar| bar < bars.len());
        let selected =
            scene.selected_neurons().iter().take(1000).filter_map(|&neuron| Some(order.row(neuron)? / share));
        for bar in selected.chain(hovered) {
            let ink = ui.visuals().strong_text_color().gamma_multiply(0.14);
            painter.rect_filled(Rect::from_x_y_ranges(column(bar), area.y_range()), 0.0, ink);
        }
        let (lag, mut free_from) = (scene.network().rules().report_lag(), area.left());
        let so_far =
            |neuron| scene.fire_ticks(neuron).partition_point(|&tick| f64::from(tick + lag) <= scene.playback().time());
        for (bar, &neuron) in bars.iter().enumerate() {
            let ink = colour(scene.view().palette.colours().neuron(scene.network().role(neuron)));
            for (fires, strength) in [(count(neuron) as f32, 0.35), (so_far(neuron) as f32, 1.0)] {
                let height = plot.bottom() - plot.height() * fires / most as f32..=plot.bottom();
                painter.rect_filled(
                    Rect::from_x_y_ranges(column(bar).shrink(0.12 * pitch), height),
                    0.0,
                    ink.gamma_multiply(strength),
                );
            }
            if column(bar).center() - 10.0 >= free_from {
                let id = line_of(&painter, &scene.network().neuron(neuron).id.to_string(), 11.0, 90.0);
                let left = column(bar).center() - id.size().x / 2.0;
                if left >= free_from && left + id.size().x <= area.right() {
                    free_from = left + id.size().x + if pitch < 14.0 { 24.0 } else { 3.0 };
                    painter.galley(egui::pos2(left, plot.bottom() + 3.0), id, ui.visuals().weak_text_color());
                }
            }
        }
        if let Some(neuron) = hovered.map(|bar| bars[bar]) {
            desk.send(response.clicked().then(|| scene.select(Some(Element::Neuron(neuron)))));
            tooltip(&response, |ui| {
                ui.label(format!("Neuron {}", neuron_name(scene.network(), neuron)));
                ui.weak(format!(
                    "{}, {} so far",
                    counted(count(neuron).into(), "fire"),
                    grouped(so_far(neuron) as u64)
                ));
                if share > 1 {
                    ui.weak(format!("The busiest of the {share} that share this bar"));
                }
            });
        }
    }
}
