//! The window. Panels read the scene and answer with commands; only [`Viewer`] applies them.

mod causality;
mod details;
mod export;
mod job;
mod keys;
mod settings;
mod style;
mod timeline;
mod tracer;
mod transport;
mod viewport;
mod window;

use std::sync::Arc;

use egui::epaint::mutex::RwLock;
use egui::{CentralPanel, Panel, Ui};

use self::details::SelectionFacts;
use self::export::Exporter;
use self::timeline::Timeline;
use self::tracer::Tracer;
use self::viewport::Viewport;
pub use self::window::{has_display, show};
use crate::examples::EXAMPLES;
use crate::formats::caveat;
use crate::render::Gpu;
use crate::scene::{Command, Scene};

/// A stall must not make the clock leap.
const LONGEST_FRAME_SECONDS: f32 = 0.5;

pub struct Viewer {
    scene: Scene,
    viewport: Viewport,
    timeline: Timeline,
    selection: Option<SelectionFacts>,
    tracer: Tracer,
    exporter: Exporter,
    /// A message, or the text of a failure.
    notice: Option<Result<String, String>>,
    /// The run that the window opened with, to come back to from an example.
    first: Scene,
}

impl Viewer {
    /// `textures` is the renderer that will paint the window.
    pub fn new(gpu: &Gpu, textures: Arc<RwLock<egui_wgpu::Renderer>>, scene: Scene) -> Self {
        Self {
            viewport: Viewport::new(gpu, textures),
            timeline: Timeline::default(),
            selection: None,
            tracer: Tracer::default(),
            exporter: Exporter::default(),
            notice: caveat(scene.run()).map(Ok),
            first: scene.clone(),
            scene,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Whether a trace or an export is under way in the background.
    pub fn is_busy(&self) -> bool {
        self.tracer.is_wanted() || self.exporter.is_running()
    }

    /// Replaces the run, and forgets everything that belonged to the old one.
    pub fn open(&mut self, scene: Scene) {
        let palette = self.scene.view().palette;
        (self.timeline, self.selection) = (Timeline::default(), None);
        self.tracer.want(None);
        self.notice = caveat(scene.run()).map(Ok);
        self.scene = scene;
        self.viewport.refit();
        self.apply(Command::Palette(palette));
        self.apply(Command::Play);
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.collect_background_work(&context);
        self.apply(Command::Advance { seconds: ui.input(|input| input.stable_dt.min(LONGEST_FRAME_SECONDS)).into() });
        style::follow_palette(&context, self.scene.view().palette);
        self.selection = SelectionFacts::update(self.selection.take(), &self.scene);

        let mut commands = Vec::new();
        if !self.exporter.is_asking() {
            keys::read(ui, &self.scene, self.viewport.aspect(), &mut commands);
        }
        Panel::top("menu").frame(style::bar(ui)).show(ui, |ui| self.menu(ui));
        Panel::bottom("time").resizable(false).frame(style::panel(ui)).show(ui, |ui| {
            transport::show(ui, &self.scene, &mut commands);
            self.timeline.show(ui, &self.scene, self.selection.as_ref(), &mut commands);
        });
        Panel::right("side").exact_size(272.0).resizable(false).frame(style::panel(ui)).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side_panel(ui, &mut commands));
        });
        self.send(&context, commands);

        CentralPanel::no_frame().show(ui, |ui| {
            let (response, commands) = self.viewport.read_input(ui, &self.scene);
            self.send(&context, commands);
            if let Err(error) = self.viewport.paint(ui, &response, &self.scene) {
                ui.put(response.rect.shrink(40.0), egui::Label::new(format!("Cannot draw this network: {error}.")));
            }
        });
        self.exporter.show_dialog(&context, &self.scene, self.viewport.is_fitted());
        if self.scene.playback().playing {
            context.request_repaint();
        }
    }

    fn menu(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            ui.menu_button("Examples", |ui| {
                let own = self.first.network().name();
                if EXAMPLES.iter().all(|example| example.name != own) && ui.button(format!("Back to {own}")).clicked() {
                    self.open(self.first.clone());
                }
                for example in EXAMPLES.iter().filter(|example| ui.button(example.name).clicked()) {
                    match (example.run)() {
                        Ok(run) => self.open(Scene::new(run)),
                        Err(error) => self.notice = Some(Err(error.to_string())),
                    }
                }
            });
            self.exporter.show_button(ui, &self.scene);
            ui.menu_button("Controls", keys::show_help);
            ui.add_space(12.0);
            self.exporter.show_progress(ui);
            if let Some(notice) = self.notice.clone() {
                if ui.small_button("Dismiss").clicked() {
                    self.notice = None;
                }
                let ink = if notice.is_ok() { ui.visuals().strong_text_color() } else { ui.visuals().error_fg_color };
                let (Ok(text) | Err(text)) = notice;
                ui.add(egui::Label::new(egui::RichText::new(text).color(ink)).truncate());
            }
        });
    }

    fn side_panel(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        settings::show(ui, &self.scene, self.viewport.aspect(), commands);
        style::divide(ui);
        causality::show(ui, &self.scene, self.tracer.is_wanted(), commands);
        style::divide(ui);
        details::show(ui, &self.scene, self.selection.as_ref(), commands);
    }

    fn send(&mut self, context: &egui::Context, commands: Vec<Command>) {
        for command in commands {
            context.request_repaint();
            self.viewport.note(&command);
            match command {
                Command::Trace(request) => self.tracer.want(Some(request)),
                Command::ClearTrace | Command::Trial(_) => {
                    self.tracer.want(None);
                    self.apply(command);
                }
                _ => self.apply(command),
            }
        }
    }

    fn apply(&mut self, command: Command) {
        if let Err(error) = self.scene.apply(command) {
            self.notice = Some(Err(error.to_string()));
        }
    }

    fn collect_background_work(&mut self, context: &egui::Context) {
        match self.tracer.poll(context, &self.scene) {
            Some(Ok(trace)) => self.scene.show_trace(trace),
            Some(Err(error)) => self.notice = Some(Err(error.to_string())),
            None => {}
        }
        if let Some(outcome) = self.exporter.take_outcome() {
            self.notice = Some(outcome);
        }
    }
}
