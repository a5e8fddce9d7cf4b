//! Opening, saving and reloading files, and the question before unsaved work is lost.

mod browser;
mod recent;
mod watch;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, Ui, ViewportCommand};

use self::browser::Browser;
pub(super) use self::browser::Purpose;
use self::recent::Recent;
use self::watch::Watch;
use super::array::ArrayPurpose;
use super::session::Session;
use super::{Viewer, style};
use crate::formats::FileError;
use crate::formats::danna::Parts;
use crate::formats::output::{check_outputs, folder_of};
use crate::scene::script::{self, Kind};
use crate::scene::{Command, ElementName, Origin, Panels, Scene, Stage};

/// Something that loses work unless it has been saved.
pub(super) enum Leaving {
    For(Command),
    BackTo(Stage),
    ForScript(PathBuf),
    Quit,
}

pub(super) struct Files {
    browser: Option<Browser>,
    /// Where the last file was chosen.
    folder: Option<PathBuf>,
    recent: Recent,
    watch: Watch,
    leaving: Option<Leaving>,
    may_quit: bool,
    saved_notes: Arc<BTreeMap<ElementName, String>>,
}

impl Files {
    pub fn new(settings: Option<PathBuf>, stage: &Stage) -> Self {
        let mut recent = Recent::load(settings);
        recent.add(stage.scene().origin());
        let saved_notes = stage.scene().view().notes.clone();
        Self {
            browser: None,
            folder: None,
            recent,
            watch: Watch::default(),
            leaving: None,
            may_quit: false,
            saved_notes,
        }
    }

    pub fn is_asking(&self) -> bool {
        self.browser.is_some() || self.leaving.is_some()
    }

    pub fn recent(&self) -> &[Origin] {
        self.recent.list()
    }

    /// The files as they are now count as read, after the window itself has written one.
    pub fn accept_changes(&mut self) {
        self.watch = Watch::default();
    }

    pub fn choose(&mut self, purpose: Purpose, scene: &Scene) {
        let is_array = purpose == Purpose::SaveNetwork && scene.translation().is_some();
        let purpose = if is_array { Purpose::Array(ArrayPurpose::Save(Parts::Both)) } else { purpose };
        let folder = self.folder.as_deref().or(scene.origin().source.as_deref().map(folder_of));
        self.browser = Some(Browser::new(purpose, folder.unwrap_or(Path::new(".")), scene));
    }

    /// Takes a command that has just opened something.
    pub fn remember(&mut self, command: &Command, stage: &Stage) {
        if let Command::OpenView(path) = command {
            self.saved_notes = stage.scene().view().notes.clone();
            self.recent.add(&Origin::file(path));
        } else {
            self.recent.add(stage.scene().origin());
        }
    }
}

/// A file name from a network's name.
pub(super) fn file_stem(scene: &Scene) -> String {
    let words = scene.network().name().split(|letter: char| !letter.is_alphanumeric());
    let stem = words.filter(|word| !word.is_empty()).take(8).collect::<Vec<_>>().join("-").to_lowercase();
    if stem.is_empty() { "nidaviz".to_owned() } else { stem }
}

/// Whether a file starts as a stimulus or an image does, and not as anything that `view` opens.
fn is_input(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read =
        path.is_file() && std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok();
    let text = encoding_rs::UTF_8.decode(&start).0;
    is_read && !text.trim_start().starts_with('{') && !text.contains("NIDAVIZ") && Kind::of(path).is_none()
}

impl Viewer {
    /// Opens a network, a recording, a saved view, a script or an input, whichever the file is.
    pub(super) fn open(&mut self, origin: Origin) {
        match origin.source.clone().map(|path| (Kind::of(&path), path)) {
            Some((Some(Kind::View), path)) => self.send(Command::OpenView(path)),
            Some((Some(Kind::Script), path)) => self.leave(Leaving::ForScript(path)),
            Some((None, path)) if is_input(&path) => self.send(Command::Input(path)),
            _ => self.send(Command::Open(origin)),
        }
    }

    /// Goes ahead at once if nothing would be lost, and otherwise asks.
    pub(super) fn leave(&mut self, leaving: Leaving) {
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
    fn unsaved(&self, leaving: &Leaving) -> Vec<(&'static str, Purpose)> {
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

    pub(super) fn handle_files(&mut self, ui: &Ui) {
        if ui.input(|input| input.viewport().close_requested())
            && !self.files.may_quit
            && !self.unsaved(&Leaving::Quit).is_empty()
        {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.files.leaving = Some(Leaving::Quit);
        }
        self.take_dropped(ui);
        let changed = self.files.watch.changed_runs(&self.context, &self.session.stage);
        self.reload(changed);
        if let Some(browser) = &mut self.files.browser {
            let purpose = browser.purpose;
            let dialog = style::dialog(&self.context, "files", |ui| browser.show(ui));
            if dialog.should_close() || dialog.inner.is_some() {
                self.files.browser = None;
            }
            dialog.inner.into_iter().for_each(|path| self.use_file(purpose, path));
        } else if let Some(leaving) = self.files.leaving.take() {
            self.ask(leaving);
        }
    }

    fn reload(&mut self, runs: Vec<usize>) {
        let current = self.stage().current();
        for run in runs {
            let edits = self.stage().scenes()[run].edits();
            if edits.are_unsaved || edits.has_changed_network() {
                self.notice =
                    Some(Ok("The file has changed. Reload reads it again, in place of your edits.".to_owned()));
                continue;
            }
            [Command::Run(run + 1), Command::Reload, Command::Run(current + 1)]
                .into_iter()
                .for_each(|command| self.dispatch(command));
        }
    }

    fn take_dropped(&mut self, ui: &Ui) {
        let (is_hovering, dropped): (_, Vec<_>) = ui.input(|input| {
            (
                !input.raw.hovered_files.is_empty(),
                input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect(),
            )
        });
        if is_hovering {
            let painter =
                self.context.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("drop")));
            let (whole, font) = (self.context.content_rect(), egui::FontId::proportional(26.0));
            painter.rect_filled(whole, 0.0, ui.visuals().panel_fill.gamma_multiply(0.85));
            painter.text(
                whole.center(),
                egui::Align2::CENTER_CENTER,
                "Drop to open",
                font,
                ui.visuals().strong_text_color(),
            );
        }
        let (mut inputs, sources): (Vec<_>, Vec<_>) = dropped.into_iter().partition(|path| is_input(path));
        for source in sources {
            let input = inputs.pop_if(|_| Kind::of(&source).is_none());
            self.open(Origin { input, ..Origin::file(source) });
        }
        inputs.pop().into_iter().for_each(|input| self.send(Command::Input(input)));
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        self.files.folder = Some(folder_of(&path).to_owned());
        match purpose {
            Purpose::Open => self.open(Origin::file(path)),
            Purpose::Array(purpose) => self.use_array_file(purpose, &path),
            Purpose::Errand(..) => self.errands.run(&self.context, &self.session.stage, path),
            Purpose::Input => self.send(Command::Input(path)),
            Purpose::OpenBeside => self.send(Command::OpenBeside(Origin::file(path))),
            Purpose::Labels => self
                .scene()
                .origin()
                .input
                .clone()
                .into_iter()
                .for_each(|file| self.send(Command::Data { file, labels: path.clone() })),
            Purpose::SaveNetwork | Purpose::SaveView | Purpose::SaveScript => {
                let saved = self.save(purpose, &path).map(|()| format!("Saved {}", path.display()));
                self.notice = Some(saved.map_err(|error| error.to_string()));
            }
        }
    }

    fn save(&mut self, purpose: Purpose, path: &Path) -> Result<(), FileError> {
        let in_use: Vec<_> = self.stage().scenes().iter().flat_map(|scene| scene.origin().files()).collect();
        let (scene, is_network) = (self.scene(), purpose == Purpose::SaveNetwork);
        // A network may replace its own file, but not the ensemble that it is only a view of.
        let own = scene.origin().source.as_ref().filter(|_| scene.samples().ensemble.is_none());
        let over_source = is_network && own.is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false));
        check_outputs(if over_source { &[] } else { &in_use }, &[path])?;
        if is_network {
            scene.save_network(path)?;
            self.dispatch(Command::Saved { over_source });
            return Ok(());
        }
        if purpose == Purpose::SaveScript {
            return self.director.save(path);
        }
        script::save_view(self.stage(), path)?;
        self.files.remember(&Command::OpenView(path.to_owned()), &self.session.stage);
        Ok(())
    }

    fn ask(&mut self, leaving: Leaving) {
        let losses = self.unsaved(&leaving);
        let Some(&(_, purpose)) = losses.first() else { return self.go_ahead(leaving) };
        let dialog = style::dialog(&self.context, "unsaved", |ui| {
            style::heading(ui, "Save first?");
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
