//! The question before unsaved work is lost.

use std::path::PathBuf;

use egui::{Button, ViewportCommand};

use super::Purpose;
use crate::app::session::Session;
use crate::app::{Viewer, style};
use crate::scene::{Command, Panels, Stage};

/// Something that loses work unless it has been saved.
pub(in crate::app) enum Leaving {
    For(Command),
    BackTo(Stage),
    ForScript(PathBuf),
    Quit,
}

impl Viewer {
    /// Goes ahead at once if nothing would be lost, and otherwise asks.
    pub(in crate::app) fn leave(&mut self, leaving: Leaving) {
        if !self.unsaved(&leaving).is_empty() {
            self.files.leaving = Some(leaving);
        } else {
            self.go_ahead(leaving);
        }
    }

    /// A run whose unsaved edits would be lost.
    fn endangered_run(&self, leaving: &Leaving) -> Option<usize> {
        let is_lost = |run: usize| match leaving {
            Leaving::ForScript(_) => false,
            Leaving::For(Command::OpenView(_)) | Leaving::BackTo(_) | Leaving::Quit => true,
            Leaving::For(_) => run == self.stage().current(),
        };
        (0..self.stage().scenes().len()).find(|&run| is_lost(run) && self.stage().scenes()[run].edits().are_unsaved)
    }

    /// What would be lost, and how to save each.
    pub(super) fn unsaved(&self, leaving: &Leaving) -> Vec<(&'static str, Purpose)> {
        let (notes, is_alone) = (&self.scene().view().notes, self.stage().scenes().len() == 1);
        let loses_view = match leaving {
            Leaving::For(Command::Open(_)) => is_alone,
            Leaving::For(command) => matches!(command, Command::OpenView(_)),
            Leaving::ForScript(_) => false,
            Leaving::BackTo(_) | Leaving::Quit => true,
        };
        let loses_script = matches!(leaving, Leaving::ForScript(_) | Leaving::Quit);
        let losses = [
            (self.endangered_run(leaving).is_some(), "The network has edits that are not saved.", Purpose::SaveNetwork),
            (
                loses_view && !notes.is_empty() && *notes != self.files.saved_notes,
                "Your notes are in no saved view.",
                Purpose::SaveView,
            ),
            (
                loses_script && self.director.is_unsaved(),
                "The script has changes that are not saved.",
                Purpose::SaveScript,
            ),
        ];
        losses.into_iter().filter(|loss| loss.0).map(|(_, problem, purpose)| (problem, purpose)).collect()
    }

    fn go_ahead(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::For(command) => self.dispatch(command),
            Leaving::BackTo(stage) => {
                self.session = Session::new(stage);
                self.forget_old_run();
            }
            Leaving::ForScript(path) => {
                self.notice = self.director.open(&path).err().map(|error| Err(error.to_string()));
                self.send(Command::Panels(Panels { side: "Script".to_owned(), ..self.stage().panels().clone() }));
            }
            Leaving::Quit => {
                self.files.may_quit = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn ask(&mut self, leaving: Leaving) {
        let losses = self.unsaved(&leaving);
        let Some(&(_, purpose)) = losses.first() else { return self.go_ahead(leaving) };
        let dialog = style::dialog(&self.context, "unsaved", |ui| {
            style::heading(ui, "Unsaved work");
            for (problem, _) in losses {
                ui.label(problem);
            }
            ui.add_space(6.0);
            let row = ui.horizontal(|ui| {
                let (save, discard) = (ui.add(Button::new("Save first…").selected(true)), ui.button("Discard"));
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
                (save.clicked(), discard.clicked())
            });
            row.inner
        });
        match dialog.inner {
            (_, true) => self.go_ahead(leaving),
            _ if dialog.should_close() => {}
            (save, _) => {
                let run = self.endangered_run(&leaving).filter(|_| save);
                run.into_iter().for_each(|run| self.dispatch(Command::Run(run + 1)));
                self.files.leaving = Some(leaving);
                if save {
                    self.files.choose(purpose, self.session.stage.scene());
                }
            }
        }
    }
}
