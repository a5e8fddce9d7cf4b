use egui::{Slider, Ui};

use super::style::{choice, heading, switch};
use crate::scene::{Command, PaletteName, SCALES, Scene, Visibility};

pub(super) fn show(ui: &mut Ui, scene: &Scene, aspect: f32, commands: &mut Vec<Command>) {
    let view = scene.view();
    ui.horizontal(|ui| {
        heading(ui, "View");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            commands.extend(
                ui.button("Fit to view")
                    .on_hover_text("F")
                    .clicked()
                    .then_some(Command::Fit { aspect, for_orbit: false }),
            );
        });
    });
    let states = [(Visibility::Invisible, "Invisible"), (Visibility::Ghost, "Ghost"), (Visibility::Full, "Full")];
    commands.extend(choice(ui, view.visibility, &states).map(Command::Visibility));
    commands.extend(switch(ui, view.visible_upon_activity, "Visible upon activity").map(Command::VisibleUponActivity));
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
    let palettes = [(PaletteName::Dark, "Dark"), (PaletteName::Print, "Print"), (PaletteName::ColourBlind, "CB-safe")];
    commands.extend(choice(ui, view.palette, &palettes).map(Command::Palette));
}
