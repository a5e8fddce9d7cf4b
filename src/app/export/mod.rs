//! Export from the window: the same plan and the same frames as `nidaviz render`.

mod form;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use egui::{Button, Context, Ui};

use self::form::{Form, Request};
use super::job::Job;
use crate::render::Gpu;
use crate::scene::Scene;
use crate::text::counted;
use crate::video::{self, VideoError};

#[derive(Default)]
struct Progress {
    frames: u32,
    drawn: AtomicU32,
    cancelled: AtomicBool,
}

#[derive(Default)]
pub(super) struct Exporter {
    form: Form,
    is_asking: bool,
    /// Gives the message to show.
    job: Option<Job<Result<String, String>>>,
    progress: Arc<Progress>,
}

impl Exporter {
    pub fn is_asking(&self) -> bool {
        self.is_asking
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn take_outcome(&mut self) -> Option<Result<String, String>> {
        Job::take_finished(&mut self.job)
    }

    pub fn show_button(&mut self, ui: &mut Ui, scene: &Scene) {
        if ui.add_enabled(!self.is_running(), Button::new("Export…")).clicked() {
            self.form.follow(scene);
            self.is_asking = true;
        }
    }

    pub fn show_progress(&self, ui: &mut Ui) {
        if self.is_running() {
            let (drawn, frames) = (self.progress.drawn.load(Ordering::Relaxed), self.progress.frames);
            ui.add(egui::ProgressBar::new(drawn as f32 / frames as f32).desired_width(180.0).desired_height(8.0));
            if ui.button("Stop export").clicked() {
                self.progress.cancelled.store(true, Ordering::Relaxed);
            }
            ui.weak(format!("frame {drawn} of {frames}"));
            ui.ctx().request_repaint_after_secs(0.3);
        }
    }

    /// With `refit`, the network is fitted to the frame's shape; otherwise the camera stays as it is.
    pub fn show_dialog(&mut self, context: &Context, scene: &Scene, refit: bool) {
        if !self.is_asking {
            return;
        }
        let modal = egui::Modal::new(egui::Id::unique("export")).frame(egui::Frame::window(&context.global_style()));
        let dialog = modal.show(context, |ui| self.form.show(ui, scene));
        self.is_asking = !dialog.should_close() && dialog.inner.is_none();
        if let Some(request) = dialog.inner {
            self.progress = Arc::new(Progress { frames: request.plan.frames, ..Progress::default() });
            let (scene, progress) = (scene.clone(), self.progress.clone());
            let work = move || export(scene, refit, &request, &progress).map_err(|error| format!("Export: {error}"));
            self.job = Some(Job::start(context, work));
        }
    }
}

fn export(mut scene: Scene, refit: bool, request: &Request, progress: &Progress) -> Result<String, VideoError> {
    let Request { plan, output, path } = request;
    if refit {
        scene.apply(plan.fit())?;
    }
    // On a device of its own, an export that runs out of memory cannot take the window with it.
    let report = |drawn| progress.drawn.store(drawn, Ordering::Relaxed);
    video::export(&Gpu::new()?, &scene, plan, (*output, path), &progress.cancelled, report)?;
    let place = std::path::absolute(path).unwrap_or_else(|_| path.clone());
    Ok(format!("Wrote {} to {}", counted(plan.frames.into(), "frame"), place.display()))
}

/// Closing the window stops an export and waits for it to remove its partial file.
impl Drop for Exporter {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
        self.job.take().into_iter().for_each(Job::wait);
    }
}
