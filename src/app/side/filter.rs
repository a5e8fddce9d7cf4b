//! What is shown, and when.

use egui::Ui;

use crate::app::style::{choice, divide, field, heading, heading_with, number, slider, switch};
use crate::app::tabs::{Desk, Named, Tab};
use crate::network::{MAX_TICKS, Tick};
use crate::scene::{Busy, Command, GHOST_OPACITIES, Rule, SLAB_THICKNESSES, Signs, Slab, SlabAxis, Visibility};
use crate::text::grouped;

/// Holds the numbers of the filters that are off, for when they come on again.
#[derive(Default)]
pub(in crate::app) struct Filter {
    busy: Option<Busy>,
    recent: Option<Tick>,
    slab: Slab,
}

impl Named for Filter {
    fn name(&self) -> &'static str {
        "Filter"
    }
}

impl Tab for Filter {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.spacing_mut().item_spacing.y = 4.0;
        visibility(ui, desk);
        divide(ui);
        self.filters(ui, desk);
        divide(ui);
        self.slab(ui, desk);
    }
}

fn visibility(ui: &mut Ui, desk: &mut Desk) {
    let view = desk.scene.view();
    heading(ui, "Starting state");
    let states = [(Visibility::Invisible, "Invisible"), (Visibility::Ghost, "Ghost"), (Visibility::Full, "Full")];
    desk.send(choice(ui, view.visibility, &states).map(Command::Visibility));
    desk.send(slider(ui, "Ghost opacity", view.ghost_opacity, GHOST_OPACITIES, false).map(Command::GhostOpacity));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut rule = |ui: &mut Ui, rule, name| {
            desk.send(ui.radio(view.rule == rule, name).clicked().then_some(Command::Rule(rule)));
        };
        rule(ui, Rule::Keep, "Keep it");
        rule(ui, Rule::HideIdle, "Hide what is never active");
        rule(ui, Rule::Reveal, "Visible upon activity");
        let ticks = ui.horizontal(|ui| {
            rule(ui, Rule::Fade, "Fade after");
            (field(ui, "Idle ticks", view.fade_after, 0..=MAX_TICKS), ui.label("idle ticks")).0
        });
        desk.send(ticks.inner.into_iter().flat_map(|ticks| [Command::FadeAfter(ticks), Command::Rule(Rule::Fade)]));
    });
}

impl Filter {
    fn filters(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (scene, view) = (desk.scene, desk.scene.view());
        heading_with(ui, "Show only", |ui| {
            if !view.filters.toggles.is_empty() {
                desk.button(ui, "Clear toggles", "Forget what was hidden or shown by hand", Command::ClearToggles);
            }
        });
        (self.busy, self.recent) = (view.filters.busy.or(self.busy), view.recent.or(self.recent));
        let busy = self.busy.unwrap_or(Busy { more_than: 1, from: 0, to: scene.trial().ticks });
        ui.horizontal(|ui| {
            let on = switch(ui, view.filters.busy.is_some(), "Fires more than").map(|on| on.then_some(busy));
            let count = field(ui, "Fire count", busy.more_than, 0..=u32::MAX);
            ui.label("times");
            desk.send(on.or(count.map(|more_than| Some(Busy { more_than, ..busy }))).map(Command::OnlyBusy));
        });
        if view.filters.busy.is_some() {
            ui.horizontal(|ui| {
                ui.add_space(19.0);
                let from = number(ui, "from tick", busy.from, 0..=busy.to).map(|from| Busy { from, ..busy });
                let to = number(ui, "to tick", busy.to, busy.from..=MAX_TICKS).map(|to| Busy { to, ..busy });
                desk.send(from.or(to).map(|busy| Command::OnlyBusy(Some(busy))));
            });
        }
        let ticks = self.recent.unwrap_or(20);
        ui.horizontal(|ui| {
            let on = switch(ui, view.recent.is_some(), "Fired in the last").map(|on| on.then_some(ticks));
            desk.send(on.or(field(ui, "Recent ticks", ticks, 0..=MAX_TICKS).map(Some)).map(Command::OnlyRecent));
            ui.label("ticks");
        });
        let signs = [(Signs::Both, "Both signs"), (Signs::Excitatory, "Excitatory"), (Signs::Inhibitory, "Inhibitory")];
        desk.send(choice(ui, view.filters.signs, &signs).map(Command::Synapses));
        let hidden = [scene.shown().hidden_neurons, scene.shown().hidden_synapses].map(|count| grouped(count as u64));
        if !scene.shown().is_all_usual() {
            ui.weak(format!("Hidden: {} of the neurons, {} of the synapses", hidden[0], hidden[1]));
        }
    }

    fn slab(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let current = desk.scene.view().slab;
        self.slab = current.unwrap_or(self.slab);
        let slab = self.slab;
        desk.send(switch(ui, current.is_some(), "Clipping slab").map(|on| Command::Slab(on.then_some(slab))));
        if current.is_some() {
            let axes = [(SlabAxis::Depth, "Depth"), (SlabAxis::X, "X"), (SlabAxis::Y, "Y"), (SlabAxis::Z, "Z")];
            let changes = [
                choice(ui, slab.axis, &axes).map(|axis| Slab { axis, ..slab }),
                slider(ui, "Position", slab.at, 0.0..=1.0, false).map(|at| Slab { at, ..slab }),
                slider(ui, "Thickness", slab.thickness, SLAB_THICKNESSES, true)
                    .map(|thickness| Slab { thickness, ..slab }),
            ];
            desk.send(changes.into_iter().flatten().map(|slab| Command::Slab(Some(slab))));
        }
    }
}
