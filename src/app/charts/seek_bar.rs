//! The run from start to end: its fires, and the excitation and inhibition that they send.

use egui::{Rect, Ui, vec2};

use super::{Axis, paint_name};
use crate::app::job::{Derived, Events};
use crate::figure::colour;
use crate::network::Tick;
use crate::scene::Scene;

#[derive(Default)]
pub(super) struct SeekBar {
    /// For each tick with fires, all the excitation and all the inhibition sent up to and including it.
    sent: Derived<Events, Vec<(Tick, [f64; 2])>>,
}

fn sent_so_far(Events(scene): &Events) -> Vec<(Tick, [f64; 2])> {
    let network = scene.network();
    let mut per_fire = vec![[0.0; 2]; network.neurons().len()];
    for synapse in network.synapses() {
        per_fire[synapse.source.get()][usize::from(synapse.weight < 0.0)] += synapse.weight.abs();
    }
    let totals = scene.trial().log.ticks().scan([0.0; 2], |total, (tick, fired)| {
        fired.iter().for_each(|neuron| *total = [0, 1].map(|sign| total[sign] + per_fire[neuron.get()][sign]));
        Some((tick, *total))
    });
    totals.collect()
}

impl SeekBar {
    /// Histograms in bins of whole ticks.
    pub fn paint(&mut self, ui: &Ui, area: Rect, axis: Axis, scene: &Scene) {
        let (painter, palette) = (ui.painter_at(area), scene.view().palette.colours());
        let (fires, charge) = area.shrink2(vec2(0.0, 2.0)).split_top_bottom_at_fraction(0.48);
        paint_name(ui, area.left(), fires.center().y, "all fires", false);
        paint_name(ui, area.left(), charge.center().y, "charge sent", false);
        let (bin, lag) = (axis.ticks_in(2.0), scene.network().rules().report_lag());
        let decided = |first: Tick| first.saturating_sub(lag)..(first + bin).saturating_sub(lag);
        let bars = |values: &[f64], tallest: f64, base: f32, height: f32, ink| {
            for (first, &value) in axis.bins(bin).zip(values).filter(|(_, value)| **value > 0.0) {
                let span = axis.x(f64::from(first) - 0.5)..=axis.x(f64::from(first + bin) - 0.5);
                let tip = base + (height.abs() * (value / tallest) as f32).max(1.0).copysign(height);
                painter.rect_filled(
                    Rect::from_x_y_ranges(span, base.min(tip)..=base.max(tip)),
                    0.0,
                    colour(ink).gamma_multiply(0.8),
                );
            }
        };
        let most = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
        let counts: Vec<_> = axis.bins(bin).map(|first| scene.trial().log.count_in(decided(first)) as f64).collect();
        bars(&counts, most(&counts), fires.bottom() - 1.0, 1.0 - fires.height(), palette.hidden);

        let Some(sent) = self.sent.get(ui.ctx(), &Events(scene.clone()), sent_so_far) else { return };
        let before =
            |tick, sign: usize| sent[..sent.partition_point(|row| row.0 < tick)].last().map_or(0.0, |row| row.1[sign]);
        let [up, down]: [Vec<_>; 2] = [0, 1].map(|sign| {
            axis.bins(bin).map(decided).map(|ticks| before(ticks.end, sign) - before(ticks.start, sign)).collect()
        });
        let (tallest, half) = (most(&up).max(most(&down)), charge.height() / 2.0);
        bars(&up, tallest, charge.center().y, -half, palette.excitatory);
        bars(&down, tallest, charge.center().y, half, palette.inhibitory);
    }
}
