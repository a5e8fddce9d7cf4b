//! The export dialog's fields.

use std::path::PathBuf;

use egui::{Button, DragValue, Ui};
use glam::UVec2;

use crate::app::style::{choice, heading};
use crate::formats::output::folder_of;
use crate::scene::{SPEEDS, Scene};
use crate::text::counted;
use crate::video::{Output, Plan};

const SIZES: [(UVec2, &str); 3] =
    [(UVec2::new(1280, 720), "720p"), (UVec2::new(1920, 1080), "1080p"), (UVec2::new(3840, 2160), "4K")];
const FRAME_RATES: [(u32, &str); 4] = [(30, "30 fps"), (60, "60 fps"), (120, "120 fps"), (240, "240 fps")];

pub(super) struct Request {
    pub plan: Plan,
    pub output: Output,
    pub path: PathBuf,
}

pub(super) struct Form {
    path: String,
    size: UVec2,
    fps: u32,
    from: f64,
    to: f64,
    speed: f64,
    orbit: f64,
}

impl Default for Form {
    fn default() -> Self {
        Self { path: String::new(), size: SIZES[1].0, fps: 60, from: 0.0, to: 0.0, speed: 1.0, orbit: 0.0 }
    }
}

impl Form {
    /// Takes the span and speed from the scene, and keeps the user's other choices.
    pub fn follow(&mut self, scene: &Scene) {
        if self.path.is_empty() {
            let words = scene.network().name().split(|letter: char| !letter.is_alphanumeric());
            let stem = words.filter(|word| !word.is_empty()).take(8).collect::<Vec<_>>().join("-").to_lowercase();
            self.path = format!("{}.mp4", if stem.is_empty() { "nidaviz" } else { &stem });
        }
        (self.from, self.to, self.speed) = (scene.video_span().start, scene.video_span().end, scene.playback().speed);
    }

    /// Gives a request once the user confirms a valid one.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Request> {
        ui.set_width(380.0);
        heading(ui, "Export a video or a still");
        let file = ui.horizontal(|ui| {
            let name = ui.weak("File");
            ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).labelled_by(name.id)
        });
        ui.weak("NAME.mp4, NAME.png for a still, or FOLDER/ for frames");
        self.size = choice(ui, self.size, &SIZES).unwrap_or(self.size);
        let is_still = Output::of(self.path.trim().as_ref()) == Some(Output::PngStill);
        ui.add_enabled_ui(!is_still, |ui| self.show_timing(ui, scene));

        let request = self.request(scene);
        match &request {
            Ok(_) if is_still => ui.weak(format!("Tick {:.1}", scene.playback().reading())),
            Ok(Request { plan, .. }) => ui.weak(format!(
                "{}, {:.1} seconds",
                counted(plan.frames.into(), "frame"),
                f64::from(plan.frames) / plan.fps
            )),
            Err(problem) => ui.colored_label(ui.visuals().warn_fg_color, problem),
        };
        let replaces = request
            .as_ref()
            .is_ok_and(|Request { plan, output, path }| path.is_file() || output.side_effect(path, plan).is_some());
        let entered = !replaces && file.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let confirmed = ui.horizontal(|ui| {
            let confirm = ui
                .add_enabled(request.is_ok(), Button::new(if replaces { "Replace" } else { "Export" }).selected(true));
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            confirm.clicked()
        });
        request.ok().filter(|_| entered || confirmed.inner)
    }

    fn show_timing(&mut self, ui: &mut Ui, scene: &Scene) {
        self.fps = choice(ui, self.fps, &FRAME_RATES).unwrap_or(self.fps);
        let ticks = 0.0..=scene.playback().end.max(scene.video_span().end);
        let rows = [
            [
                ("From tick", DragValue::new(&mut self.from).range(ticks.clone())),
                ("To tick", DragValue::new(&mut self.to).range(ticks)),
            ],
            [
                ("Ticks per second", DragValue::new(&mut self.speed).range(SPEEDS).speed(0.1)),
                ("Orbit, °/s", DragValue::new(&mut self.orbit).range(-360.0..=360.0)),
            ],
        ];
        egui::Grid::new("span").spacing([12.0, 6.0]).show(ui, |ui| {
            for row in rows {
                for (name, field) in row {
                    let name = ui.weak(name);
                    ui.add_sized([70.0, 22.0], field.max_decimals(2)).labelled_by(name.id);
                }
                ui.end_row();
            }
        });
    }

    fn request(&self, scene: &Scene) -> Result<Request, String> {
        let path = PathBuf::from(self.path.trim());
        let output =
            Output::of(&path).filter(|&output| output != Output::Raw).ok_or("End the name in .mp4, .png or /.")?;
        if output != Output::PngFolder && !folder_of(&path).is_dir() {
            return Err(format!("There is no folder {}.", folder_of(&path).display()));
        }
        let plan = match output {
            Output::PngStill => Plan::still(self.size, self.speed, 0.0, 0.0, scene.playback().time()),
            _ => Plan::new(self.size, self.fps.into(), self.speed, self.orbit, self.from..self.to)
                .map_err(|error| error.to_string())?,
        };
        Ok(Request { plan, output, path })
    }
}
