//! The window without a display, driven by the labels of its controls.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use nidaviz::app::Viewer;
use nidaviz::scene::script::line;
use nidaviz::scene::{Element, Scene, Stage, View};

use crate::scene::pixel_of;
use crate::support::gpu;

pub struct Window(pub Harness<'static, Viewer>, pub Uploads);

/// The last whole texture that the window has made.
#[derive(Clone, Default)]
pub struct Uploads(pub Rc<RefCell<Option<Arc<egui::ColorImage>>>>);

impl egui_kittest::TestRenderer for Uploads {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        let changes =
            delta.set.drain().filter(|(id, _)| *id != egui::TextureId::default()).flat_map(|(_, changes)| changes);
        changes.map(|change| change.image).for_each(|egui::ImageData::Color(image)| drop(self.0.replace(Some(image))));
        delta.free.clear();
    }
}

impl Window {
    pub fn open(scene: Scene) -> Self {
        Self::with(scene.into(), None, 1.0)
    }

    pub fn with(stage: Stage, settings: Option<PathBuf>, pixels_per_point: f32) -> Self {
        let textures =
            egui_wgpu::Renderer::new(&gpu().device, nidaviz::render::Target::ENCODED_FORMAT, Default::default());
        let viewer = Viewer::new(gpu(), Arc::new(egui::epaint::mutex::RwLock::new(textures)), stage, settings);
        let uploads = Uploads::default();
        let builder =
            Harness::builder().with_size([1000.0, 860.0]).with_step_dt(0.05).with_pixels_per_point(pixels_per_point);
        let mut window = Self(
            builder.renderer(uploads.clone()).build_ui_state(|ui, viewer: &mut Viewer| viewer.ui(ui), viewer),
            uploads,
        );
        window.settle();
        window
    }

    pub fn stage(&self) -> &Stage {
        self.0.state().stage()
    }

    pub fn view(&self) -> &View {
        self.scene().view()
    }

    pub fn time(&self) -> f64 {
        self.scene().playback().time()
    }

    pub fn send(&mut self, command: &str) {
        self.0.state_mut().send(line::parse(command).unwrap());
        self.settle();
    }

    pub fn click_all(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub fn rect(&self, label: &str) -> egui::Rect {
        self.0.get_by_label(label).rect()
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of a field.
    pub fn write(&mut self, role: Role, label: &str, text: &str) {
        self.0.get_all_by_role_and_label(role, label).last().unwrap().focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.settle();
    }

    /// Types into a field that takes a number.
    pub fn set(&mut self, label: &str, value: f64) {
        self.write(Role::SpinButton, label, &value.to_string());
        self.press(Key::Enter);
    }

    pub fn slide(&mut self, label: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.settle();
    }

    /// Names a file in the dialog that is open, and confirms it with a button.
    pub fn choose(&mut self, file: &Path, button: &str) {
        self.write(Role::TextInput, "File name", &file.to_string_lossy());
        self.click(button);
    }

    /// Lets the window run until something that another thread or the system brings about.
    pub fn until(&mut self, what: &str, has_happened: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !has_happened(self) {
            assert!(began.elapsed() < Duration::from_secs(120), "{what} never happens");
            std::thread::sleep(Duration::from_millis(20));
            self.settle();
        }
    }

    pub fn scene(&self) -> &Scene {
        self.0.state().scene()
    }

    pub fn settle(&mut self) {
        let began = Instant::now();
        // One job can start another, so the window must be at rest for some frames in a row.
        let mut quiet_frames = 0;
        while quiet_frames < 3 {
            assert!(began.elapsed() < Duration::from_secs(120), "the background work does not end");
            self.0.step();
            quiet_frames = if self.0.state().is_busy() { 0 } else { quiet_frames + 1 };
            std::thread::sleep(Duration::from_millis(if quiet_frames == 0 { 10 } else { 0 }));
        }
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from.lerp(to, 0.5));
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.settle();
    }

    pub fn place_of(&self, element: Element) -> Pos2 {
        let picture = self.0.get_by_label("3D view").rect();
        let projection = nidaviz::figure::projection(self.scene(), picture);
        nidaviz::figure::position(picture, pixel_of(self.scene(), &projection, element))
    }

    /// `height` runs from 0 at the ruler to 1 under the last lane.
    pub fn on_timeline(&self, tick: f32, height: f32) -> Pos2 {
        let track = self.0.get_by_label("Timeline").rect().shrink2(vec2(8.0, 0.0));
        track.lerp_inside(vec2(tick / self.scene().trial().ticks as f32, height))
    }
}
