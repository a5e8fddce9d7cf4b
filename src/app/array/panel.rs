//! The side tab of an array: the cell under the pointer, the grid's settings, files and faults.

use std::collections::BTreeSet;

use egui::{Button, Color32, RichText, Ui};

use super::{ArrayPurpose, details};
use crate::app::files::Purpose;
use crate::app::style;
use crate::app::tabs::{Desk, Named, Request, Tab};
use crate::danna::{Configuration, Edit, Fault, MAX_SIDE, Translation};
use crate::figure::grid::Reach;
use crate::formats::danna::Parts;
use crate::scene::{ARRAY_TAB, ARRAY_VIEW, Command, Scene};

const FAULT_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub(in crate::app) struct ArrayTab {
    /// Rows, columns and rings, while they are being chosen.
    size: Option<[u32; 3]>,
}

impl Named for ArrayTab {
    fn name(&self) -> &'static str {
        ARRAY_TAB
    }

    fn applies(&self, scene: &Scene) -> bool {
        scene.translation().is_some()
    }
}

impl Tab for ArrayTab {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(translation) = desk.scene.translation() else { return };
        ui.horizontal(|ui| {
            ui.menu_button("Save…", |ui| save_menu(ui, desk));
            self.load_menu(ui, desk, translation);
            let pulse = ui.add_enabled(!desk.scene.network().inputs().is_empty(), Button::new("Pulse inputs"));
            desk.send(
                pulse.on_hover_text("Run with a pulse of 1 to every input").clicked().then_some(Command::PulseInputs),
            );
        });
        settings(ui, desk, translation);
        faults(ui, desk, translation);
        style::divide(ui);
        let only = desk.array.selected.first().copied().filter(|_| desk.array.selected.len() == 1);
        details::show(ui, translation, desk.array.hovered.or(only));
    }
}

impl ArrayTab {
    fn load_menu(&mut self, ui: &mut Ui, desk: &mut Desk, translation: Translation) {
        let stays_open =
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let (_, shown) = egui::containers::menu::MenuButton::new("Configure…").config(stays_open).ui(ui, |ui| {
            for (name, purpose) in [
                ("Load a network onto it…", ArrayPurpose::LoadNetwork),
                ("Load a configuration…", ArrayPurpose::LoadConfiguration),
            ] {
                if ui.button(name).clicked() {
                    desk.requests.push(Request::ChooseFile(Purpose::Array(purpose)));
                    ui.close();
                }
            }
            ui.separator();
            let current = translation.array().configuration();
            let size = self.size.get_or_insert([current.rows(), current.columns(), current.rings()]);
            for (name, count) in ["Rows", "Columns", "Rings"].into_iter().zip(&mut *size) {
                *count = ui.horizontal(|ui| style::number(ui, name, *count, 1..=MAX_SIDE)).inner.unwrap_or(*count);
            }
            let chosen = Configuration::new(size[0], size[1], size[2]).ok().filter(|&chosen| chosen != current);
            if ui.add_enabled(chosen.is_some(), Button::new("Resize")).clicked() {
                desk.send(chosen.map(Edit::Configure).map(Command::EditArray));
                ui.close();
            }
        });
        self.size = self.size.filter(|_| shown.is_some());
    }
}

fn save_menu(ui: &mut Ui, desk: &mut Desk) {
    let entries = [
        ("The array…", ArrayPurpose::Save(Parts::Both)),
        ("Its configuration only…", ArrayPurpose::Save(Parts::Configuration)),
        ("Its network only…", ArrayPurpose::Save(Parts::Network)),
        ("A NIDA file that fires alike…", ArrayPurpose::Export("nida.json")),
        ("A recording…", ArrayPurpose::Export("nvrec")),
        ("The grid as PDF…", ArrayPurpose::SaveGrid("pdf")),
        ("The grid as SVG…", ArrayPurpose::SaveGrid("svg")),
        ("The grid as PNG…", ArrayPurpose::SaveGrid("png")),
    ];
    let chosen = entries.into_iter().filter(|(name, _)| ui.button(*name).clicked());
    desk.requests.extend(chosen.map(|(_, purpose)| Request::ChooseFile(Purpose::Array(purpose))));
}

fn settings(ui: &mut Ui, desk: &mut Desk, translation: Translation) {
    let state = &mut *desk.array;
    match style::choice(ui, 0, &[(1, "Zoom out"), (2, "Zoom in"), (3, "Whole array")]) {
        Some(3) => state.navigation(translation).show_all(),
        Some(step) => state.navigation(translation).zoom_step(step == 2),
        None => {}
    }
    let reaches = [(Reach::None, "No paths"), (Reach::NextNeurons, "To neurons"), (Reach::Everything, "All paths")];
    let reach = ui.scope(|ui| style::choice(ui, state.reach, &reaches));
    reach.response.on_hover_text("How far to light the paths from the cell under the pointer");
    state.reach = reach.inner.unwrap_or(state.reach);
    ui.horizontal(|ui| {
        ui.checkbox(&mut state.options.links, "Links").on_hover_text("A line along each connection");
        let arrows = egui::Checkbox::new(&mut state.options.arrows, "Arrows");
        ui.add_enabled(translation.array().configuration().rings() == 1, arrows)
            .on_hover_text("Each synapse as an arrow from its source's side to its target's")
            .on_disabled_hover_text("Only for an array of 8 ports");
        ui.checkbox(&mut state.is_brushing, "Brush").on_hover_text("Dragging selects, in the grid and in 3D");
    });
}

pub(super) fn fault_ink(ui: &Ui, fault: &Fault) -> Color32 {
    if fault.flaw.is_fatal() { ui.visuals().error_fg_color } else { ui.visuals().warn_fg_color }
}

/// A click on a fault goes to its cell.
fn faults(ui: &mut Ui, desk: &mut Desk, translation: Translation) {
    let faults = translation.faults();
    if faults.is_empty() {
        return;
    }
    style::divide(ui);
    let title = RichText::new(crate::text::counted(faults.len() as u64, "fault")).color(fault_ink(ui, &faults[0]));
    egui::CollapsingHeader::new(title).id_salt("faults").default_open(true).show_unindented(ui, |ui| {
        if translation.fatal_fault().is_some() {
            ui.small("Elements that break a rule (red) pass no events.");
        }
        let list =
            egui::ScrollArea::vertical().id_salt("list").max_height(3.4 * FAULT_HEIGHT).auto_shrink([false, true]);
        list.show_rows(ui, FAULT_HEIGHT, faults.len(), |ui, shown| {
            for fault in &faults[shown] {
                let text = RichText::new(fault.to_string()).small().color(fault_ink(ui, fault));
                let size = egui::vec2(ui.available_width(), FAULT_HEIGHT);
                let row = ui.add(Button::new(text).wrap().frame_when_inactive(false).min_size(size));
                desk.array.next_hovered = row.hovered().then_some(fault.cell).or(desk.array.next_hovered);
                if row.clicked() {
                    desk.array.navigation(translation).go_to(fault.cell);
                    let command = desk.array.select(translation, BTreeSet::from([fault.cell]));
                    desk.send([command]);
                    desk.set_panels(|panels| panels.centre = ARRAY_VIEW.to_owned());
                }
            }
        });
    });
}
