//! Video export from the window: the same plan and the same frames as `nidaviz render`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use egui::{Button, Context, DragValue, Ui};
use glam::UVec2;

use super::job::Job;
use super::style::{choice, heading};
use crate::render::Gpu;
use crate::scene::{Command, SPEEDS, Scene};
use crate::text::counted;
use crate::video::{self, Output, Plan};

const SIZES: [(UVec2, &str); 3] =
    [(UVec2::new(1280, 720), "720p"), (UVec2::new(1920, 1080), "1080p"), (UVec2::new(3840, 2160), "4K")];
const FRAME_RATES: [(u32, &str); 4] = [(30, "30 fps"), (60, "60 fps"), (120, "120 fps"), (240, "240 fps")];

#[derive(Clone)]
struct Form {
    path: String,
    size: UVec2,
    fps: u32,
    from: f64,
    to: f64,
    speed: f64,
    orbit: f64,
}

#[derive(Default)]
struct Progress {
    frames: u32,
    drawn: AtomicU32,
    cancelled: AtomicBool,
}

pub(super) struct Exporter {
    gpu: Gpu,
    form: Option<Form>,
    /// Gives the message to show.
    job: Option<Job<String>>,
    progress: Arc<Progress>,
}

impl Exporter {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), form: None, job: None, progress: Arc::default() }
    }

    pub fn is_asking(&self) -> bool {
        self.form.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn take_outcome(&mut self) -> Option<String> {
        Job::take_finished(&mut self.job)
    }

    pub fn show_button(&mut self, ui: &mut Ui, scene: &Scene) {
        if ui.add_enabled(!self.is_running(), Button::new("Export video…")).clicked() {
            self.form = Some(Form::new(scene));
        }
    }

    pub fn show_progress(&self, ui: &mut Ui) {
        if self.is_running() {
            let (drawn, frames) = (self.progress.drawn.load(Ordering::Relaxed), self.progress.frames);
            ui.add(egui::ProgressBar::new(drawn as f32 / frames as f32).desired_width(180.0).desired_height(8.0));
            ui.weak(format!("frame {drawn} of {frames}"));
            if ui.button("Stop export").clicked() {
                self.progress.cancelled.store(true, Ordering::Relaxed);
            }
            ui.ctx().request_repaint_after_secs(0.3);
        }
    }

    /// With `refit`, the network is fitted to the video's shape; otherwise the camera stays as it is.
    pub fn show_dialog(&mut self, context: &Context, scene: &Scene, refit: bool) {
        let Some(mut form) = self.form.take() else { return };
        let dialog = egui::Modal::new(egui::Id::unique("export"))
            .frame(egui::Frame::window(&context.global_style()))
            .show(context, |ui| {
                ui.set_width(360.0);
                form.show(ui, scene);
                let request = form.request();
                match &request {
                    Ok((plan, ..)) => ui.weak(format!(
                        "{}, {:.1} seconds",
                        counted(plan.frames.into(), "frame"),
                        f64::from(plan.frames) / plan.fps
                    )),
                    Err(problem) => ui.colored_label(ui.visuals().warn_fg_color, problem),
                };
                let verb = if request.as_ref().is_ok_and(|(.., path)| path.exists()) { "Replace" } else { "Export" };
                let buttons = ui.horizontal(|ui| {
                    let go = ui.add_enabled(request.is_ok(), Button::new(verb).selected(true)).clicked();
                    if go | ui.button("Cancel").clicked() {
                        ui.close();
                    }
                    go
                });
                request.ok().filter(|_| buttons.inner)
            });
        if !dialog.should_close() {
            self.form = Some(form);
        }
        if let Some((plan, output, path)) = dialog.inner {
            self.start(context, scene.clone(), refit, plan, (output, path));
        }
    }

    fn start(
        &mut self,
        context: &Context,
        mut scene: Scene,
        refit: bool,
        plan: Plan,
        (output, path): (Output, PathBuf),
    ) {
        self.progress = Arc::new(Progress { frames: plan.frames, ..Progress::default() });
        let (gpu, progress) = (self.gpu.clone(), self.progress.clone());
        let mut export = move || -> Result<String, video::VideoError> {
            if refit {
                scene.apply(Command::Fit {
                    aspect: plan.size.x as f32 / plan.size.y as f32,
                    for_orbit: plan.orbit != 0.0,
                })?;
            }
            video::export(&gpu, &scene, &plan, (output, &path), |drawn| {
                progress.drawn.store(drawn, Ordering::Relaxed);
                if progress.cancelled.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            Ok(format!(
                "Wrote {} to {}",
                counted(plan.frames.into(), "frame"),
                std::path::absolute(&path).as_ref().unwrap_or(&path).display()
            ))
        };
        self.job = Some(Job::start(context, move || export().unwrap_or_else(|error| format!("Export: {error}"))));
    }
}

/// Closing the window stops an export and waits for it to remove its partial file.
impl Drop for Exporter {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
        self.job.take().into_iter().for_each(Job::wait);
    }
}

impl Form {
    fn new(scene: &Scene) -> Self {
        let words =
            scene.network().name().split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = Some(words.take(8).collect::<Vec<_>>().join("-").to_lowercase()).filter(|stem| !stem.is_empty());
        let (path, span) = (format!("{}.mp4", stem.as_deref().unwrap_or("nidaviz")), scene.video_span());
        Self {
            path,
            size: SIZES[1].0,
            fps: 60,
            from: span.start,
            to: span.end,
            speed: scene.playback().speed,
            orbit: 0.0,
        }
    }

    fn show(&mut self, ui: &mut Ui, scene: &Scene) {
        heading(ui, "Export video");
        ui.horizontal(|ui| {
            let name = ui.weak("File");
            ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).labelled_by(name.id);
        });
        self.size = choice(ui, self.size, &SIZES).unwrap_or(self.size);
        self.fps = choice(ui, self.fps, &FRAME_RATES).unwrap_or(self.fps);
        let ticks = 0.0..=scene.playback().end.max(scene.video_span().end);
        let fields = [
            ("From tick", DragValue::new(&mut self.from).range(ticks.clone())),
            ("To tick", DragValue::new(&mut self.to).range(ticks)),
            ("Ticks per second", DragValue::new(&mut self.speed).range(SPEEDS).speed(0.1)),
            ("Orbit, °/s", DragValue::new(&mut self.orbit).range(-360.0..=360.0)),
        ];
        egui::Grid::new("span").spacing([12.0, 6.0]).show(ui, |ui| {
            for (nth, (name, field)) in fields.into_iter().enumerate() {
                let name = ui.weak(name);
                ui.add_sized([70.0, 22.0], field.max_decimals(2)).labelled_by(name.id);
                if nth % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }

    fn request(&self) -> Result<(Plan, Output, PathBuf), String> {
        let path = PathBuf::from(self.path.trim());
        let output = Output::of(&path).filter(|output| matches!(output, Output::Mp4 | Output::PngFolder));
        let output = output.ok_or("End the name in .mp4, or in / for a folder of PNG frames.")?;
        let plan = Plan::new(self.size, self.fps.into(), self.speed, self.orbit, self.from..self.to);
        Ok((plan.map_err(|error| error.to_string())?, output, path))
    }
}
