use super::job::Job;
use crate::analysis::TraceError;
use crate::scene::{Scene, Trace, TraceRequest};

/// Traces in the background, one path at a time, so that quick clicks on a large run do not pile up.
#[derive(Default)]
pub(super) struct Tracer {
    running: Option<Job<Result<Trace, TraceError>>>,
    /// Whether anyone still wants the result of the running job.
    is_current: bool,
    waiting: Option<TraceRequest>,
}

impl Tracer {
    /// Replaces every earlier wish.
    pub fn want(&mut self, request: Option<TraceRequest>) {
        (self.waiting, self.is_current) = (request, false);
    }

    pub fn is_wanted(&self) -> bool {
        self.waiting.is_some() || (self.is_current && self.running.is_some())
    }

    pub fn poll(&mut self, context: &egui::Context, scene: &Scene) -> Option<Result<Trace, TraceError>> {
        let finished = Job::take_finished(&mut self.running).filter(|_| self.is_current);
        if let Some(request) = self.waiting.take_if(|_| self.running.is_none()) {
            let scene = scene.clone();
            (self.running, self.is_current) = (Some(Job::start(context, move || Trace::new(&scene, request))), true);
        }
        finished
    }
}
