use egui::{Slider, Ui};

use super::style::{choice, heading, switch};
use crate::scene::{Command, PaletteName, SCALES, Scene, Visibility};

pub(super) fn show(ui: &mut Ui, scene: &Scene, aspect: f32, commands: &mut Vec<Command>) {
    let view = scene.view();
    ui.horizontal(|ui| {
        heading(ui, "View");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let fit = Command::Fit { aspect, for_orbit: false };
            commands.extend(ui.button("Fit to view").on_hover_text("F").clicked().then_some(fit));
            if ui.button("Reset angle").clicked() {
                commands.extend([Command::ResetAngle, fit]);
            }
        });
    });
    let states = [(Visibility::Invisible, "Invisible"), (Visibility::Ghost, "Ghost"), (Visibility::Full, "Full")];
    commands.extend(choice(ui, view.visibility, &states).map(Command::Visibility));
    // A traced path decides what is visible.
    let reveal = ui
        .add_enabled_ui(scene.trace().is_none(), |ui| switch(ui, view.visible_upon_activity, "Visible upon activity"));
    commands.extend(reveal.inner.map(Command::VisibleUponActivity));
    ui.horizontal(|ui| {
        commands.extend(switch(ui, view.charge_points, "Charges").map(Command::ChargePoints));
        commands.extend(switch(ui, view.labels, "Labels").map(Command::Labels));
        commands.extend(switch(ui, view.legend, "Legend").map(Command::Legend));
    });
    ui.horizontal(|ui| {
        let mut scale = view.scale;
        let name = ui.label("Scale").on_hover_text("The size of neurons and synapses against the network's space");
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        let slider = ui.add(Slider::new(&mut scale, SCALES).logarithmic(true).fixed_decimals(2)).labelled_by(name.id);
        commands.extend(slider.changed().then_some(Command::Scale(scale)));
    });
    let palettes =
        [(PaletteName::Dark, "Dark"), (PaletteName::Print, "Print"), (PaletteName::ColourBlind, "Colour-blind")];
    commands.extend(choice(ui, view.palette, &palettes).map(Command::Palette));
}
