//! The grid, and the pointer over it.

use std::collections::BTreeSet;

use egui::emath::GuiRounding;
use egui::{Button, PointerButton, Popup, PopupCloseBehavior, Response, Role, Sense, Ui, WidgetInfo};

use super::link::brushed;
use crate::app::tabs::{Desk, Named, Tab};
use crate::danna::{Cell, Edit, Translation};
use crate::figure::grid::{Grid, Layout, Marks};
use crate::scene::{ARRAY_CHART, ARRAY_VIEW, Command, Scene};
use crate::sim::Fire;

const ZOOM_PER_POINT: f32 = 0.004;

#[derive(Default)]
pub(in crate::app) struct GridView;

impl Named for GridView {
    fn name(&self) -> &'static str {
        ARRAY_VIEW
    }

    fn applies(&self, scene: &Scene) -> bool {
        scene.translation().is_some()
    }
}

impl Tab for GridView {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scene = desk.scene;
        let Some(translation) = scene.translation() else { return };
        let page = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(page, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Grid view"));

        let room = Grid::room(page);
        let navigation = desk.array.navigation(translation);
        navigation.suit(translation.array().configuration(), room.size());
        let layout = navigation.shown().layout(room);
        let is_brush = brush(ui, &response, desk, translation, &layout);
        navigate(ui, &response, desk, translation, (&layout, is_brush));
        click(ui, &response, desk, translation, &layout);
        let pointed = response.hover_pos().filter(|_| !response.dragged()).and_then(|at| layout.cell_at(at));
        let hovered = context_menu(&response, desk, translation, &layout).or(pointed);

        let state = &mut *desk.array;
        state.next_hovered = hovered.or(state.next_hovered);
        // Hovering in another view arrives a pass late.
        let hovered = hovered.or(state.hovered.filter(|_| !response.contains_pointer()));
        let marks = Marks::of(scene, translation).hovering(translation.array(), hovered, state.reach);
        let (frame, marks) = (state.navigation(translation).shown(), marks.selecting(state.selected.clone()));
        state.grid(scene, translation, frame, &marks).draw(page, 1.0).paint(ui.painter());
        if let Some(area) = brushed(ui, &response).filter(|_| is_brush) {
            super::link::paint_brush(ui, area.intersect(room));
        }
    }
}

/// Selects the elements under a dragged rectangle. Gives whether the drag is one.
fn brush(ui: &Ui, response: &Response, desk: &mut Desk, translation: Translation, layout: &Layout) -> bool {
    let is_wanted = desk.array.is_brushing || ui.input(|input| input.modifiers.shift);
    let Some(area) = brushed(ui, response).filter(|_| is_wanted) else { return false };
    let [first, last] = [area.min, area.max].map(|corner| layout.nearest_cell(corner));
    let cells =
        (first.row..=last.row).flat_map(|row| (first.column..=last.column).map(move |column| Cell::new(row, column)));
    let command = desk.array.select(translation, cells.collect());
    desk.send([command]);
    true
}

fn navigate(
    ui: &Ui,
    response: &Response,
    desk: &mut Desk,
    translation: Translation,
    (layout, is_brush): (&Layout, bool),
) {
    let navigation = desk.array.navigation(translation);
    if response.dragged() && !response.dragged_by(PointerButton::Secondary) && !is_brush {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        return navigation.drag(-response.drag_delta() / layout.cell);
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp());
    if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
        navigation.zoom(factor, layout.in_cells(pointer));
    }
    if navigation.glide(ui.input(|input| input.stable_dt)) {
        ui.ctx().request_repaint();
    }
}

fn click(ui: &Ui, response: &Response, desk: &mut Desk, translation: Translation, layout: &Layout) {
    let (state, cell) = (&mut *desk.array, response.interact_pointer_pos().and_then(|at| layout.cell_at(at)));
    let cells = match cell {
        Some(cell) if response.double_clicked() => return state.navigation(translation).go_to(cell),
        Some(cell) if response.clicked() && ui.input(|input| input.modifiers.command || input.modifiers.shift) => {
            &state.selected ^ &BTreeSet::from([cell])
        }
        _ if response.clicked() => cell.into_iter().collect(),
        _ if response.secondary_clicked() => {
            desk.commands.extend(state.menu.finish().map(Command::EditArray));
            state.menu.cell = cell;
            match cell.filter(|cell| !state.selected.contains(cell)) {
                Some(cell) => BTreeSet::from([cell]),
                None => return,
            }
        }
        _ => return,
    };
    desk.commands.push(state.select(translation, cells));
}

/// Gives its cell while it is open.
fn context_menu(response: &Response, desk: &mut Desk, translation: Translation, layout: &Layout) -> Option<Cell> {
    let cell = desk.array.menu.cell?;
    let mut edits = Vec::new();
    let popup = Popup::context_menu(response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    // Beside the cell, so that each change can be seen.
    let beside = layout.rect(cell).expand(4.0).intersect(response.rect);
    let popup = popup.anchor(beside).align(egui::RectAlign::RIGHT_START);
    // A menu's own style would hide which of its buttons are off.
    let shown = popup.style(egui::style::StyleModifier::default()).show(|ui| {
        desk.array.menu.show(ui, translation.array(), cell, &mut edits);
        ui.separator();
        actions(ui, desk, translation, cell, &mut edits);
    });
    if shown.is_none() {
        edits.extend(desk.array.menu.finish());
    }
    desk.send(edits.into_iter().map(Command::EditArray));
    shown.map(|_| cell)
}

fn actions(ui: &mut Ui, desk: &mut Desk, translation: Translation, cell: Cell, edits: &mut Vec<Edit>) {
    let (scene, array) = (desk.scene, translation.array());
    let filled: BTreeSet<Cell> =
        desk.array.selected.iter().copied().filter(|&cell| array.get(cell).is_some()).collect();
    let mut entry = |name: &str, count: usize| {
        let name = if count > 1 { format!("{name} ({count} elements)") } else { name.to_owned() };
        let is_clicked = ui.add_enabled(count > 0, Button::new(name).frame_when_inactive(false)).clicked();
        is_clicked.then(|| ui.close()).is_some()
    };
    if entry("Show activity", filled.len().max(scene.run().cell_activity.iter().count())) {
        desk.set_panels(|panels| panels.chart = ARRAY_CHART.to_owned());
    }
    let fire = nearest_fire(scene, translation, cell);
    if entry("Trace the nearest fire", fire.iter().count()) {
        desk.send(fire.map(|fire| Command::Trace(scene.request_for(fire))));
    }
    if entry("Remove", filled.len()) {
        edits.push(Edit::Remove(filled.into_iter().collect()));
    }
}

/// The fire closest to this moment of the cell's neuron, or of the one that drives the cell.
fn nearest_fire(scene: &Scene, translation: Translation, cell: Cell) -> Option<Fire> {
    let neuron = translation.neuron_at(translation.stage_at(cell).map_or(cell, |stage| stage.origin))?;
    let tick = scene.fire_ticks(neuron).iter().min_by_key(|tick| tick.abs_diff(scene.playback().time() as u32))?;
    Some(Fire { tick: *tick, neuron })
}
