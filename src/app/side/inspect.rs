//! Finding an element, and everything that can be asked of it or done to it.

use egui::{Button, Context, DragValue, TextEdit, Ui};

use crate::app::charts::history_of;
use crate::app::details::{describe, network_facts, title};
use crate::app::job::{Derived, Events};
use crate::app::style::{divide, facts, heading, heading_with, switch};
use crate::app::tabs::{Desk, Named, Tab};
use crate::network::{NeuronIndex, Rules};
use crate::scene::{Command, Edit, Element, Emphasis, Scene, Showing, Toggle, search};
use crate::sim::{ChargeStep, Fire};

const NAME: &str = "Inspect";
const MOST_FOUND: usize = 8;

#[derive(Default)]
pub(in crate::app) struct Inspect {
    query: String,
    found: Derived<(Events, String), Vec<Element>>,
    history: Derived<(Events, NeuronIndex), Vec<ChargeStep>>,
    incoming: Derived<(Events, NeuronIndex), usize>,
    with_neighbours: bool,
    /// The value under a drag, once it has changed.
    dragged: Option<f64>,
}

impl Named for Inspect {
    fn name(&self) -> &'static str {
        NAME
    }
}

/// Brings this tab to the front, unless one is open that the user works with while clicking about.
pub(in crate::app) fn inspect(desk: &mut Desk) {
    if ["View", "Filter", "Input"].contains(&desk.stage.panels().side.as_str()) {
        desk.set_panels(|panels| panels.side = NAME.to_owned());
    }
}

fn search_box() -> egui::Id {
    egui::Id::unique("search")
}

pub(in crate::app) fn start_search(context: &Context, desk: &mut Desk) {
    desk.set_panels(|panels| panels.side = NAME.to_owned());
    context.memory_mut(|memory| memory.request_focus(search_box()));
}

/// Hides an element that is fully visible, and shows any other in full.
pub(in crate::app) fn toggle_of(scene: &Scene, element: Element, neighbours: bool) -> Command {
    let visible = scene.showing(element) != Showing::Forced && scene.prominence(element) != Some(Emphasis::Bold);
    Command::Toggle(Toggle { element: element.name(scene.network()), visible, neighbours })
}

impl Tab for Inspect {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.search(ui, desk);
        if let Some(element) = desk.scene.selection() {
            self.selection(ui, desk, element);
            divide(ui);
        }
        crate::app::explain::path_settings(ui, desk);
        divide(ui);
        heading(ui, "Network");
        facts(ui, "network", &network_facts(desk.scene));
    }
}

impl Inspect {
    fn search(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scene = desk.scene;
        let field = ui.horizontal(|ui| {
            let name = ui.weak("Search");
            let field = TextEdit::singleline(&mut self.query).id(search_box()).hint_text("id, name, or 3>7");
            ui.add(field.desired_width(f32::INFINITY)).labelled_by(name.id)
        });
        if self.query.trim().is_empty() {
            return;
        }
        let key = (Events(scene.clone()), self.query.clone());
        let Some(found) =
            self.found.get(ui.ctx(), &key, |(events, query)| search(events.0.network(), query, MOST_FOUND))
        else {
            return;
        };
        let entered = field.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen = found.first().copied().filter(|_| entered);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for &element in found {
                let entry = Button::selectable(false, title(scene, element)).truncate();
                chosen = ui.add(entry).clicked().then_some(element).or(chosen);
            }
        });
        if found.is_empty() {
            ui.weak("Nothing has that id or name.");
        }
        if chosen.is_some() {
            desk.send([scene.select(chosen)]);
            self.query.clear();
        }
        divide(ui);
    }

    fn selection(&mut self, ui: &mut Ui, desk: &mut Desk, element: Element) {
        let (scene, name) = (desk.scene, element.name(desk.scene.network()));
        heading_with(ui, &title(scene, element), |ui| {
            desk.button(ui, "Look at", "Centre the camera on it", Command::LookAt(name.clone()));
        });
        let mut rows = describe(scene, element);
        if let Element::Neuron(neuron) = element {
            rows.extend(self.neuron_facts(ui.ctx(), scene, neuron));
        }
        if let Some(value) = scene.editable_value(element) {
            rows.retain(|row| !["Threshold", "Weight"].contains(&row.0));
            self.editor(ui, desk, element, value);
        }
        facts(ui, "selection", &rows);
        let has_buttons = !matches!(element, Element::Neuron(neuron) if scene.fire_ticks(neuron).is_empty());
        let buttons = |ui: &mut Ui| match element {
            Element::Neuron(neuron) => trace_buttons(ui, desk, neuron),
            Element::Synapse(index) => {
                let synapse = scene.network().synapse(index);
                desk.button(
                    ui,
                    "Select source",
                    "The neuron that sends",
                    scene.select(Some(Element::Neuron(synapse.source))),
                );
                desk.button(
                    ui,
                    "Select target",
                    "The neuron that receives",
                    scene.select(Some(Element::Neuron(synapse.target))),
                );
            }
            Element::Subnetwork(index) => {
                let site = &scene.geometry().subnetworks.sites[index];
                desk.button(ui, "Open", "In a view of its own (Enter)", Command::Enter(Some(site.name.clone())));
                match site.cube {
                    Some(_) => {
                        desk.button(ui, "Unfold", "Show its neurons in place", Command::Unfold(site.name.clone()))
                    }
                    None => desk.button(ui, "Fold", "Show it as a cube", Command::Fold(site.name.clone())),
                }
            }
        };
        if has_buttons {
            ui.horizontal_wrapped(buttons);
        }
        ui.horizontal(|ui| {
            for (label, visible) in [("Show", true), ("Hide", false)] {
                let toggle = Toggle { element: name.clone(), visible, neighbours: self.with_neighbours };
                desk.button(ui, label, "Whatever the rule and the filters say (H)", Command::Toggle(toggle));
            }
            self.with_neighbours = switch(ui, self.with_neighbours, "with neighbours").unwrap_or(self.with_neighbours);
        });
        ui.horizontal(|ui| {
            let (label, mut text) = (ui.weak("Note"), scene.view().notes.get(&name).cloned().unwrap_or_default());
            let field = TextEdit::singleline(&mut text).hint_text("shown in the picture").desired_width(f32::INFINITY);
            let changed = ui.add(field.id_salt(name.to_string())).labelled_by(label.id).changed();
            desk.send(changed.then_some(Command::Note { element: name, text }));
        });
    }

    fn editor(&mut self, ui: &mut Ui, desk: &mut Desk, element: Element, value: f64) {
        let (scene, name) = (desk.scene, if matches!(element, Element::Neuron(_)) { "Threshold" } else { "Weight" });
        let is_whole = matches!(scene.network().rules(), Rules::Risp(risp) if risp.discrete);
        ui.horizontal(|ui| {
            // The run may lag behind a drag, and the field must not spring back meanwhile.
            let (label, mut value) = (ui.weak(name), self.dragged.unwrap_or(value));
            let field =
                DragValue::new(&mut value).speed(if is_whole { 0.05 } else { 0.005 }).update_while_editing(false);
            let field =
                if is_whole { field.fixed_decimals(0) } else { field.custom_formatter(|value, _| value.to_string()) };
            let field = ui
                .add_sized([84.0, 22.0], field)
                .labelled_by(label.id)
                .on_hover_text("Drag or type, and it runs again");
            let value = if is_whole { value.round() } else { value };
            let edit = || Edit { element: element.name(scene.network()), value, amends: self.dragged.is_some() };
            desk.send(field.changed().then(edit).map(Command::Edit));
            self.dragged = (field.dragged() && (field.changed() || self.dragged.is_some())).then_some(value);
            for (name, is_possible, command) in
                [("Undo", scene.edits().can_undo(), Command::Undo), ("Redo", scene.edits().can_redo(), Command::Redo)]
            {
                desk.send(ui.add_enabled(is_possible, Button::new(name)).clicked().then_some(command));
            }
        });
    }

    fn neuron_facts(&mut self, context: &Context, scene: &Scene, neuron: NeuronIndex) -> [(&'static str, String); 2] {
        let key = (Events(scene.clone()), neuron);
        let incoming = self.incoming.get(context, &key, |(events, neuron)| {
            events.0.network().synapses().iter().filter(|synapse| synapse.target == *neuron).count()
        });
        let synapses = incoming.map(|count| format!("{count} in, {} out", scene.network().outgoing(neuron).len()));
        let charge = self.history.get(context, &key, history_of).map(|steps| {
            let past = &steps[..steps.partition_point(|step| f64::from(step.tick) <= scene.playback().time())];
            (past.last().map_or(0.0, |step| step.left) as f32).to_string()
        });
        [("Synapses", synapses.unwrap_or_default()), ("Charge now", charge.unwrap_or_default())]
    }
}

/// For the neuron's latest fire and its next.
fn trace_buttons(ui: &mut Ui, desk: &mut Desk, neuron: NeuronIndex) {
    let (scene, ticks) = (desk.scene, desk.scene.fire_ticks(neuron));
    let shown = |tick| Fire { tick, neuron }.shown_tick(scene.network());
    let next = ticks.partition_point(|&tick| f64::from(shown(tick)) <= scene.playback().time());
    for &tick in ticks.iter().skip(next.saturating_sub(1)).take(2) {
        let button = ui.button(format!("Trace fire at {}", shown(tick)));
        desk.send(button.clicked().then(|| Command::Trace(scene.request_for(Fire { tick, neuron }))));
    }
}
