//! The window. Panels read the stage and answer with commands; only [`Viewer`] applies them.
//! `tabs.rs` is where a new panel plugs in.

mod array;
mod charts;
mod details;
mod director;
mod errand;
mod explain;
mod export;
mod files;
mod job;
mod keys;
mod menu;
mod session;
mod side;
mod style;
mod tabs;
mod transport;
mod viewport;
mod window;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use egui::epaint::mutex::RwLock;
use egui::{CentralPanel, Context, Panel, Ui};

pub use self::array::ArrayState;
use self::charts::Timeline;
use self::director::Director;
use self::export::Exporter;
use self::files::{Files, Leaving};
use self::session::Session;
use self::tabs::{Desk, Request, Tab, open_tab};
use self::viewport::Viewport;
pub use self::window::{has_display, show, show_with};
pub use self::workspace::Workspace;
use crate::formats::caveat;
use crate::render::Gpu;
use crate::scene::{Command, Scene, Stage};

/// A stall must not make the clock leap.
const LONGEST_FRAME_SECONDS: f32 = 0.5;
const SIDE_WIDTH: f32 = 340.0;

pub struct Viewer {
    context: Context,
    session: Session,
    viewport: Viewport,
    central_views: Vec<Box<dyn Tab>>,
    side_tabs: Vec<Box<dyn Tab>>,
    timeline: Timeline,
    director: Director,
    array: ArrayState,
    workspace: Workspace,
    exporter: Exporter,
    errands: errand::Errands,
    files: Files,
    shows_help: bool,
    title: String,
    /// A message, or the text of a failure.
    notice: Option<Result<String, String>>,
    /// The user's own run, to come back to from an example.
    own: Option<Stage>,
}

impl Viewer {
    /// `textures` is the renderer that will paint the window. The list of recent files is kept in `settings`.
    pub fn new(gpu: &Gpu, textures: Arc<RwLock<egui_wgpu::Renderer>>, stage: Stage, settings: Option<PathBuf>) -> Self {
        Self {
            context: Context::default(),
            viewport: Viewport::new(gpu, textures),
            central_views: tabs::central_views(),
            side_tabs: tabs::side_tabs(),
            timeline: Timeline::default(),
            director: Director::new(&stage),
            array: ArrayState::default(),
            workspace: Workspace::default(),
            exporter: Exporter::default(),
            errands: Default::default(),
            files: Files::new(settings, &stage),
            shows_help: false,
            title: String::new(),
            notice: caveat(stage.scene().run()).map(Ok),
            own: None,
            session: Session::new(stage),
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.session.stage
    }

    pub fn scene(&self) -> &Scene {
        self.stage().scene()
    }

    pub fn array(&self) -> &ArrayState {
        &self.array
    }

    /// The frame of the script that is being previewed.
    pub fn preview(&self) -> Option<&Stage> {
        self.director.preview()
    }

    /// Whether anything is under way in the background.
    pub fn is_busy(&self) -> bool {
        job::is_any_running(&self.context) || self.session.work().is_some() || self.exporter.is_running()
    }

    /// Applies a command as a panel would: in the background if it is slow, and after a question if it loses edits.
    pub fn send(&mut self, command: Command) {
        self.context.request_repaint();
        let keeps_tab = matches!(&command, Command::Panels(panels) if panels.side == self.stage().panels().side);
        if !keeps_tab && !matches!(command, Command::Frame { .. } | Command::Reload) {
            self.director.close_preview();
        }
        if command.replaces_network() {
            self.leave(Leaving::For(command));
        } else {
            self.dispatch(command);
        }
    }

    fn dispatch(&mut self, command: Command) {
        if let Err(error) = self.session.send(&self.context, command) {
            self.notice = Some(Err(error.to_string()));
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        if self.context != *ui.ctx() {
            self.context = ui.ctx().clone();
            crate::figure::use_installed_fonts(&self.context);
        }
        self.collect_background_work();
        let seconds = ui.input(|input| input.stable_dt.min(LONGEST_FRAME_SECONDS)).into();
        self.director.advance(&self.context, seconds);
        if self.preview().is_none() {
            self.dispatch(Command::Advance { seconds });
        }
        style::follow_palette(&self.context, self.scene().view().palette);

        Panel::top("menu").frame(style::bar(ui)).show(ui, |ui| self.menu(ui));
        keys::show_help(&self.context, &mut self.shows_help, self.workspace.is_open);
        if self.workspace.is_open {
            self.show_workspace(ui, seconds);
            self.handle_files(ui);
            return self.update_title();
        }
        if !(self.exporter.is_asking() || self.files.is_asking()) {
            self.at_desk(|_, desk| keys::read(ui, desk));
        }
        self.at_desk(|panels, desk| {
            panels.timeline.show(ui, desk);
            Panel::right("side").exact_size(SIDE_WIDTH).resizable(false).frame(style::panel(ui)).show(ui, |ui| {
                side::show(ui, panels.side_tabs, desk);
            });
        });
        CentralPanel::no_frame().show(ui, |ui| self.centre(ui));
        self.array.update(&self.context, self.session.stage.scene());

        self.exporter.show_dialog(&self.context, &self.session.stage, &self.director);
        self.handle_files(ui);
        self.update_title();
        if self.scene().playback().playing && self.preview().is_none() {
            self.context.request_repaint();
        }
    }

    fn update_title(&mut self) {
        let mark = if self.scene().edits().are_unsaved { "*" } else { "" };
        let training =
            self.workspace.study().filter(|_| self.workspace.is_open).map(|study| study.subject().recipe().title());
        let title = format!(
            "{mark}{} - nidaviz",
            training.as_deref().unwrap_or(self.scene().network().name()).replace(char::is_control, " ")
        );
        if self.title != title {
            self.context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Lets panels look at what is on show, and then does what they ask.
    fn at_desk<R>(&mut self, show: impl FnOnce(Plugged, &mut Desk) -> R) -> R {
        let stage = self.preview().unwrap_or(self.stage()).clone().with_panels_of(self.stage());
        let mut desk = Desk {
            stage: &stage,
            scene: stage.scene(),
            work: self.session.work().map(|(work, _)| work),
            director: &mut self.director,
            array: &mut self.array,
            commands: Vec::new(),
            requests: Vec::new(),
        };
        let Self { viewport, central_views, side_tabs, timeline, .. } = self;
        let result = show(Plugged { viewport, central_views, side_tabs, timeline }, &mut desk);
        let Desk { commands, requests, .. } = desk;
        commands.into_iter().for_each(|command| self.send(command));
        requests.into_iter().for_each(|request| self.request(request));
        self.collect_background_work();
        result
    }

    fn request(&mut self, request: Request) {
        self.context.request_repaint();
        match request {
            Request::ChooseFile(purpose) => self.files.choose(purpose, self.session.stage.scene()),
            Request::Export { .. } if self.workspace.is_open => self.export_from_workspace(),
            Request::Export { script } => {
                self.exporter.ask(self.session.stage.scene(), script || self.director.preview().is_some());
            }
            Request::Save(errand) => self.files.choose(self.errands.hold(errand), self.session.stage.scene()),
            Request::Help => self.shows_help ^= true,
        }
    }

    fn centre(&mut self, ui: &mut Ui) {
        if let Some(frame) = self.director.preview() {
            return self.viewport.paint_preview(ui, frame);
        }
        let is_covered = self.at_desk(|panels, desk| {
            let (name, beside) = (&desk.stage.panels().centre, desk.stage.panels().beside);
            let view = open_tab(panels.central_views, name, desk.scene).filter(|view| view.name() == name);
            let Some(view) = view else { return false };
            if beside {
                let half = Panel::left("beside").default_size(ui.available_width() / 2.0).resizable(true);
                half.frame(egui::Frame::NONE).show(ui, |ui| view.show(ui, desk));
            } else {
                view.show(ui, desk);
            }
            !beside
        });
        if !is_covered {
            let response = self.at_desk(|panels, desk| panels.viewport.read_input(ui, desk));
            self.at_desk(|panels, desk| panels.viewport.paint(ui, &response, desk));
            self.at_desk(|_, desk| array::link::show(ui, &response, desk));
        }
    }

    fn collect_background_work(&mut self) {
        match self.session.poll(&self.context) {
            Some(Ok(command)) => self.after(&command),
            Some(Err(error)) => self.notice = Some(Err(error.to_string())),
            None => {}
        }
        if let Some(outcome) = self.exporter.take_outcome().or_else(|| self.errands.take_outcome()) {
            self.notice = Some(outcome);
        }
    }

    fn after(&mut self, command: &Command) {
        self.context.request_repaint();
        if matches!(command, Command::Open(_) | Command::OpenView(_)) {
            self.forget_old_run();
        }
        if matches!(command, Command::Reload) && self.stage().scenes().len() == 1 {
            self.director.reload(&self.session.stage);
        }
        if matches!(
            command,
            Command::Open(_) | Command::OpenView(_) | Command::Reload | Command::Input(_) | Command::Data { .. }
        ) {
            self.notice = caveat(self.scene().run()).map(Ok);
            self.files.remember(command, &self.session.stage);
        }
    }

    fn forget_old_run(&mut self) {
        self.workspace.is_open = false;
        if self.stage().scenes().len() == 1 {
            (self.central_views, self.side_tabs) = (tabs::central_views(), tabs::side_tabs());
            (self.timeline, self.array) = Default::default();
            self.director.start_from(&self.session.stage);
        }
    }
}

/// The parts of the window that work at a [`Desk`].
struct Plugged<'a> {
    viewport: &'a mut Viewport,
    central_views: &'a mut [Box<dyn Tab>],
    side_tabs: &'a mut [Box<dyn Tab>],
    timeline: &'a mut Timeline,
}
