use egui::{Context, Key, Modifiers, Ui};

use super::files::Purpose;
use super::side::toggle_of;
use super::style::heading;
use super::tabs::{Desk, Request};
use crate::scene::{Command, Element};

const POINTER: [(&str, &str); 13] = [
    ("Drag", "Orbit"),
    ("Ctrl + drag", "Roll"),
    ("Right drag, Shift + drag", "Pan"),
    ("Wheel", "Zoom to the pointer"),
    ("Click", "Select"),
    ("Double-click", "Open a subnetwork, or look closer"),
    ("Drag on the timeline", "Scrub"),
    ("Shift + drag there", "Loop a range"),
    ("Wheel there", "Zoom in time"),
    ("Wheel, drag on row names", "Zoom and scroll the rows"),
    ("Click an output fire", "Trace it"),
    ("Double-click in the raster", "Trace that fire"),
    ("Drop a file", "Open it"),
];

const KEYS: [(&str, &str); 20] = [
    ("Space, B", "Play or pause, play backward"),
    ("Left, Right", "Step one tick"),
    ("P, N", "Previous, next fire"),
    ("Down, Up", "Slower, faster"),
    ("Home", "Reset"),
    ("L", "Loop on or off"),
    ("F", "Fit to view"),
    ("C", "Charge points on or off"),
    ("H, Shift + H", "Hide or show, with neighbours"),
    ("Enter, Backspace", "Open a subnetwork, go back"),
    ("Esc", "Clear the path, then the selection"),
    ("Page Up, Page Down", "Previous, next sample or trial"),
    ("Ctrl + F", "Search"),
    ("Ctrl + Z, Ctrl + Shift + Z", "Undo, redo"),
    ("Ctrl + O, Ctrl + Shift + O", "Open, open beside"),
    ("Ctrl + I", "Open an input"),
    ("Ctrl + S, Ctrl + Shift + S", "Save the network, the view"),
    ("Ctrl + E", "Export"),
    ("Ctrl + plus, Ctrl + minus", "Larger, smaller panels"),
    ("F1, F5", "This help, reload"),
];

pub(super) fn read(ui: &mut Ui, desk: &mut Desk) {
    let (plain, shift, ctrl) = (Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND);
    // A binding also matches with Shift held, so those that need Shift come first.
    let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
    let requests = [
        (ctrl | shift, Key::O, Request::ChooseFile(Purpose::OpenBeside)),
        (ctrl, Key::O, Request::ChooseFile(Purpose::Open)),
        (ctrl, Key::I, Request::ChooseFile(Purpose::Input)),
        (ctrl | shift, Key::S, Request::ChooseFile(Purpose::SaveView)),
        (ctrl, Key::S, Request::ChooseFile(Purpose::SaveNetwork)),
        (ctrl, Key::E, Request::Export { script: false }),
        (plain, Key::F1, Request::Help),
    ];
    desk.requests.extend(requests.into_iter().filter(|bound| presses(bound.0, bound.1) > 0).map(|bound| bound.2));
    if presses(ctrl, Key::F) > 0 {
        super::side::start_search(ui.ctx(), desk);
    }
    if ui.ctx().egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    let (scene, playback) = (desk.scene, desk.scene.playback());
    let toggle = |neighbours| scene.selection().map(|element| toggle_of(scene, element, neighbours));
    let enter = scene.selection().and_then(|element| match element {
        Element::Subnetwork(index) => {
            Some(Command::Enter(Some(scene.geometry().subnetworks.sites[index].name.clone())))
        }
        _ => None,
    });
    let bindings = [
        (plain, Key::Space, Some(if playback.playing { Command::Pause } else { Command::Play })),
        (plain, Key::B, Some(Command::PlayBackward)),
        (plain, Key::ArrowLeft, Some(Command::Step { ticks: -1 })),
        (plain, Key::ArrowRight, Some(Command::Step { ticks: 1 })),
        (plain, Key::P, Some(Command::PreviousFire)),
        (plain, Key::N, Some(Command::NextFire)),
        (plain, Key::ArrowDown, Some(Command::Speed { ticks_per_second: playback.speed / 2.0 })),
        (plain, Key::ArrowUp, Some(Command::Speed { ticks_per_second: playback.speed * 2.0 })),
        (plain, Key::Home, Some(Command::Reset)),
        (plain, Key::L, Some(super::transport::toggled_loop(scene))),
        (plain, Key::F, Some(Command::Fit)),
        (plain, Key::C, Some(Command::ChargePoints(!scene.view().charge_points))),
        (shift, Key::H, toggle(true)),
        (plain, Key::H, toggle(false)),
        (plain, Key::Enter, enter),
        (plain, Key::Backspace, Some(Command::Enter(None))),
        (plain, Key::Escape, Some(if scene.trace().is_some() { Command::ClearTrace } else { Command::Select(None) })),
        (plain, Key::PageUp, super::side::neighbouring_input(scene, -1)),
        (plain, Key::PageDown, super::side::neighbouring_input(scene, 1)),
        (ctrl | shift, Key::Z, Some(Command::Redo)),
        (ctrl, Key::Y, Some(Command::Redo)),
        (ctrl, Key::Z, Some(Command::Undo)),
        (plain, Key::F5, Some(Command::Reload)),
    ];
    for (modifiers, key, command) in bindings {
        desk.send(command.into_iter().flat_map(|command| std::iter::repeat_n(command, presses(modifiers, key))));
    }
}

pub(super) fn show_help(context: &Context, is_open: &mut bool, for_workspace: bool) {
    let window = egui::Window::new("Shortcuts").title_bar(false).resizable(false).pivot(egui::Align2::CENTER_CENTER);
    if !*is_open {
        return;
    }
    window.default_pos(context.content_rect().center()).show(context, |ui| {
        ui.horizontal_top(|ui| {
            let rows = if for_workspace { super::workspace::SHORTCUTS } else { [&POINTER[..], &KEYS[..]] };
            for (title, rows) in ["Pointer", "Keys"].into_iter().zip(rows) {
                ui.vertical(|ui| {
                    heading(ui, title);
                    egui::Grid::new(title).spacing([18.0, 0.0]).show(ui, |ui| {
                        for (input, effect) in rows {
                            ui.weak(*input);
                            ui.label(*effect);
                            ui.end_row();
                        }
                    });
                });
                ui.add_space(16.0);
            }
        });
        *is_open =
            !(ui.button("Close").clicked() || ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)));
    });
}
