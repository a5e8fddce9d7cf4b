use egui::{Key, Modifiers, Ui};

use crate::scene::{Command, Scene};

const HELP: [(&str, &str); 14] = [
    ("Drag", "Orbit"),
    ("Ctrl + drag", "Roll"),
    ("Right drag, Shift + drag", "Pan"),
    ("Wheel", "Zoom to the pointer"),
    ("Click", "Select a neuron or synapse"),
    ("Drag on the timeline", "Scrub"),
    ("Wheel on the timeline", "Zoom in time"),
    ("Space", "Play or pause"),
    ("Left, Right", "Step one tick"),
    ("Down, Up", "Slower, faster"),
    ("Home", "Reset"),
    ("F", "Fit to view"),
    ("C", "Charge points on or off"),
    ("Esc", "Clear the path, then the selection"),
];

pub(super) fn read(ui: &mut Ui, scene: &Scene, aspect: f32, commands: &mut Vec<Command>) {
    if ui.ctx().egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    let playback = scene.playback();
    let bindings = [
        (Key::Space, if playback.playing { Command::Pause } else { Command::Play }),
        (Key::ArrowLeft, Command::Step { ticks: -1 }),
        (Key::ArrowRight, Command::Step { ticks: 1 }),
        (Key::ArrowDown, Command::Speed { ticks_per_second: playback.speed / 2.0 }),
        (Key::ArrowUp, Command::Speed { ticks_per_second: playback.speed * 2.0 }),
        (Key::Home, Command::Reset),
        (Key::F, Command::Fit { aspect, for_orbit: false }),
        (Key::C, Command::ChargePoints(!scene.view().charge_points)),
        (Key::Escape, if scene.trace().is_some() { Command::ClearTrace } else { Command::Select(None) }),
    ];
    for (key, command) in bindings {
        let presses = ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        commands.extend(std::iter::repeat_n(command, presses));
    }
}

pub(super) fn show_help(ui: &mut Ui) {
    egui::Grid::new("controls").spacing([18.0, 0.0]).show(ui, |ui| {
        for (input, effect) in HELP {
            ui.weak(input);
            ui.label(effect);
            ui.end_row();
        }
    });
}
