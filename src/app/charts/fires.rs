//! The fires of the outputs, and of every neuron.

use std::sync::Arc;

use egui::{Rect, Ui, vec2};

use super::rows::{Order, Pointed, Rows, Zoom};
use super::{Axis, paint_remark, scrub};
use crate::app::job::{Derived, Events};
use crate::app::side::inspect;
use crate::app::tabs::{Chart, Desk, Named};
use crate::network::NeuronIndex;
use crate::scene::{Command, Element, Scene, Showing};

const LANE_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub(in crate::app) struct Outputs {
    order: Derived<Events, Arc<Order>>,
    rows: Rows,
    selected_order: Derived<(Events, NeuronIndex), Arc<Order>>,
    selected_row: Rows,
}

impl Named for Outputs {
    fn name(&self) -> &'static str {
        "Outputs"
    }
}

impl Chart for Outputs {
    fn height(&self, scene: &Scene) -> f32 {
        (LANE_HEIGHT * (scene.network().outputs().len() + 1) as f32 + 4.0).clamp(40.0, 200.0)
    }

    fn show(&mut self, ui: &mut Ui, area: Rect, axis: Axis, desk: &mut Desk) {
        let (scene, mut area) = (desk.scene, area.shrink2(vec2(0.0, 2.0)));
        let top = area.top() - 1.0;
        // The window's name takes the room that a selection's lane would.
        let has_window = scene.network().protocol().is_some() && scene.sample().is_some();
        let lane = area.with_max_y(area.top() + LANE_HEIGHT);
        if has_window {
            area.min.y = lane.bottom();
        }
        let mut show = |rows: &mut Rows, name, area, order: &Arc<Order>, zoom: Option<Zoom>| {
            let Pointed { response, fire, .. } =
                rows.show(ui, (name, "Click to see why"), (area, axis), order, zoom, desk);
            match fire {
                Some(fire) if response.clicked() => {
                    desk.send([Command::Trace(scene.request_for(fire))]);
                    inspect(desk);
                }
                Some(_) => {}
                None => scrub(ui, &response, axis, desk),
            }
        };
        if let &[neuron] = scene.selected_neurons()
            && !scene.network().role(neuron).output
        {
            let key = (Events(scene.clone()), neuron);
            area.min.y = lane.bottom();
            let order =
                self.selected_order.get(ui.ctx(), &key, |(events, neuron)| Order::new(&events.0, vec![*neuron]));
            order
                .into_iter()
                .for_each(|order| show(&mut self.selected_row, "Fires of the selection", lane, order, None));
        }
        let outputs = |Events(scene): &Events| Order::new(scene, scene.network().outputs().to_vec());
        if let Some(order) = self.order.get(ui.ctx(), &Events(scene.clone()), outputs) {
            show(&mut self.rows, "Output fires", area, order, Some(|panels| &mut panels.output_rows));
        }
        if let Some(task) = scene.network().protocol().filter(|_| scene.sample().is_some()) {
            let [from, to] = [task.window.start, task.window.end].map(|tick| axis.x(tick.into()));
            let (at, ink) = (egui::pos2(from.midpoint(to), top), ui.visuals().weak_text_color());
            crate::figure::write(
                &ui.painter_at(area.with_min_y(top)),
                at,
                egui::Align2::CENTER_TOP,
                "decision window",
                (11.0, to - from),
                ink,
            );
        }
        if scene.network().outputs().is_empty() {
            paint_remark(ui, area, "This network has no outputs.");
        }
    }
}

/// The inputs, the hidden neurons by id, and the outputs, without those that the filters hide.
pub(super) fn all_shown(Events(scene): &Events) -> Arc<Order> {
    let network = scene.network();
    let mut hidden: Vec<_> =
        network.neuron_indices().filter(|&neuron| network.role(neuron) == Default::default()).collect();
    hidden.sort_unstable_by_key(|&neuron| network.neuron(neuron).id);
    let inputs = network.inputs().iter().filter(|&&neuron| !network.role(neuron).output);
    let all = inputs.chain(&hidden).chain(network.outputs()).copied();
    Order::new(scene, all.filter(|&neuron| scene.shown().of(Element::Neuron(neuron)) != Showing::Hidden).collect())
}

#[derive(Default)]
pub(in crate::app) struct Raster {
    order: Derived<Events, Arc<Order>>,
    rows: Rows,
}

impl Named for Raster {
    fn name(&self) -> &'static str {
        "Raster"
    }
}

impl Chart for Raster {
    fn height(&self, _: &Scene) -> f32 {
        220.0
    }

    fn show(&mut self, ui: &mut Ui, area: Rect, axis: Axis, desk: &mut Desk) {
        let scene = desk.scene;
        let Some(order) = self.order.get(ui.ctx(), &Events(scene.clone()), all_shown) else { return };
        let words = ("Spike raster", "Click to select, double-click to see why");
        let Pointed { response, neuron, fire } = self.rows.show(
            ui,
            words,
            (area.shrink2(vec2(0.0, 3.0)), axis),
            order,
            Some(|panels| &mut panels.raster_rows),
            desk,
        );
        if let Some(fire) = fire.filter(|_| response.double_clicked()) {
            desk.send([Command::Trace(scene.request_for(fire))]);
        } else if response.clicked() {
            desk.send([scene.select(neuron.map(Element::Neuron))]);
            let tick = fire.map(|fire| fire.shown_tick(scene.network()).into());
            desk.send(tick.into_iter().flat_map(|tick| [Command::Pause, Command::Seek { tick }]));
            inspect(desk);
        } else if response.dragged() {
            scrub(ui, &response, axis, desk);
        }
    }
}
