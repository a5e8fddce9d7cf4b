//! What the network is given.

use egui::Ui;

use crate::app::files::Purpose;
use crate::app::style::{facts, heading_with};
use crate::app::tabs::{Desk, Named, Request, Tab};
use crate::scene::{Command, Scene};
use crate::text::grouped;

#[derive(Default)]
pub(in crate::app) struct Input {}

impl Named for Input {
    fn name(&self) -> &'static str {
        "Input"
    }
}

/// The command for the sample or the trial that is some places on, if there is one.
pub(in crate::app) fn neighbouring_input(scene: &Scene, by: isize) -> Option<Command> {
    scene.trial_number().checked_add_signed(by).filter(|&trial| trial < scene.run().trials.len()).map(Command::Trial)
}

impl Tab for Input {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        heading_with(ui, "Stimulus", |ui| {
            desk.requests.extend(ui.button("Choose a file…").clicked().then_some(Request::ChooseFile(Purpose::Input)));
        });
        let file = desk
            .scene
            .origin()
            .input
            .as_deref()
            .and_then(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
        let mut rows = Vec::from_iter(file.map(|name| ("File", name)));
        rows.push(("Pulses", grouped(desk.scene.trial().pulses().len() as u64)));
        facts(ui, "input", &rows);
    }
}
