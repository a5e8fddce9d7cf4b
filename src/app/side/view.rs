//! How the picture looks, and what shares it.

use egui::{Button, Ui};

use crate::app::style::{choice, divide, heading, heading_with, slider, switch};
use crate::app::tabs::{Desk, Named, Tab};
use crate::scene::{Command, Layout, MOST_RUNS, PaletteName, SCALES};

/// A longer list is left to the search.
const MOST_LISTED: usize = 40;

pub(in crate::app) struct Look;

impl Named for Look {
    fn name(&self) -> &'static str {
        "View"
    }
}

impl Tab for Look {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let view = desk.scene.view();
        heading_with(ui, "Picture", |ui| {
            desk.button(ui, "Fit to view", "F", Command::Fit);
            if ui.button("Reset angle").clicked() {
                desk.send([Command::ResetAngle, Command::Fit]);
            }
        });
        let palettes =
            [(PaletteName::Dark, "Dark"), (PaletteName::Print, "Print"), (PaletteName::ColourBlind, "Colour-blind")];
        desk.send(choice(ui, view.palette, &palettes).map(Command::Palette));
        desk.send(slider(ui, "Scale", view.scale, SCALES, true).map(Command::Scale));
        egui::Grid::new("switches").min_col_width(130.0).spacing([6.0, 2.0]).show(ui, |ui| {
            desk.send(switch(ui, view.charge_points, "Charge points").map(Command::ChargePoints));
            desk.send(switch(ui, view.charge_levels, "Charge levels").map(Command::ChargeLevels));
            ui.end_row();
            desk.send(switch(ui, view.labels, "Labels").map(Command::Labels));
            desk.send(switch(ui, view.legend, "Legend").map(Command::Legend));
        });
        divide(ui);
        layout(ui, desk);
        if !desk.scene.network().subnetworks().is_empty() {
            divide(ui);
            subnetworks(ui, desk);
        }
    }
}

fn layout(ui: &mut Ui, desk: &mut Desk) {
    let runs = desk.stage.scenes().len();
    heading(ui, "Layout");
    let layouts = [(Layout::Network, "Network alone"), (Layout::Reading, "Input and output")];
    desk.send(choice(ui, desk.stage.layout(), &layouts).map(Command::Layout));
    if desk.scene.translation().is_some() {
        let layouts = [(Layout::Grid, "Grid alone"), (Layout::GridAndNetwork, "Grid and network")];
        desk.send(choice(ui, desk.stage.layout(), &layouts).map(Command::Layout));
    }
    ui.horizontal(|ui| {
        let add = ui.add_enabled(runs < MOST_RUNS, Button::new("Add a run beside"));
        desk.send(add.on_hover_text("A copy, to give another input or to edit").clicked().then_some(Command::AddRun));
        desk.send(ui.add_enabled(runs > 1, Button::new("Close this run")).clicked().then_some(Command::CloseRun));
    });
    if runs > 1 {
        let names = [(1, "Run 1"), (2, "Run 2"), (3, "Run 3"), (4, "Run 4")];
        desk.send(choice(ui, desk.stage.current() + 1, &names[..runs]).map(Command::Run));
    }
}

fn subnetworks(ui: &mut Ui, desk: &mut Desk) {
    let (scene, subnetworks) = (desk.scene, &desk.scene.geometry().subnetworks);
    heading(ui, "Subnetworks");
    let ways = [(None, "By size"), (Some(true), "Cubes"), (Some(false), "In place")];
    desk.send(choice(ui, scene.view().folding.all, &ways).map(Command::FoldAll));
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, site) in subnetworks.sites.iter().enumerate().take(MOST_LISTED) {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size([11.0, 11.0].into(), egui::Sense::hover());
            ui.painter().rect_filled(
                swatch,
                1.0,
                crate::figure::colour(scene.view().palette.colours().kind(site.kind)),
            );
            let element = crate::scene::Element::Subnetwork(index);
            if ui.add(Button::selectable(scene.selection() == Some(element), &site.name).truncate()).clicked() {
                desk.send([scene.select(Some(element))]);
                super::inspect(desk);
            }
        });
    }
}
