//! What is on show: a run, a moment of it and a view. Nothing here needs a graphics adapter.
//!
//! A frame is a pure function of a [`Scene`], and a scene changes only through [`Scene::apply`].

mod activity;
mod camera;
mod command;
mod curve;
mod geometry;
mod palette;
mod pick;
mod playback;
mod trace;
mod view;

use std::sync::Arc;

pub use activity::{Activity, NEVER};
pub use camera::{Camera, Projection};
pub use command::{Command, CommandError};
pub use curve::Curve;
pub use geometry::{CLUSTER_NEURONS, Cluster, Geometry};
pub use palette::{Colour, Palette, PaletteName};
pub use pick::Element;
pub use playback::{Playback, SPEEDS};
pub use trace::{Emphasis, Trace, TraceLayer, TraceRequest};
pub use view::{GHOST_OPACITY, SCALES, View, Visibility};

use crate::network::Network;
use crate::sim::{Run, Trial};

/// Cheap to clone: the large parts are shared.
#[derive(Clone)]
pub struct Scene {
    run: Arc<Run>,
    geometry: Arc<Geometry>,
    trial_number: usize,
    activity: Arc<Activity>,
    trace: Option<Arc<Trace>>,
    view: View,
    playback: Playback,
    chosen_speed: Option<f64>,
    selection: Option<Element>,
}

impl Scene {
    /// Paused at tick 0 of the first trial, fitted to a 16:9 frame.
    pub fn new(run: Run) -> Self {
        let geometry = Geometry::new(&run.network);
        let activity = Activity::new(&run.network, &run.trials[0], &geometry);
        // With nothing to reveal them, ghosts would stay ghosts.
        let visibility = if run.fire_count() == 0 { Visibility::Full } else { Visibility::Ghost };
        let mut scene = Self {
            view: View::new(Camera::facing(&geometry), visibility),
            playback: Playback::new(run.trials[0].ticks, activity.natural_speed),
            run: Arc::new(run),
            geometry: Arc::new(geometry),
            trial_number: 0,
            activity: Arc::new(activity),
            trace: None,
            chosen_speed: None,
            selection: None,
        };
        scene.fit(16.0 / 9.0, false);
        scene
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn network(&self) -> &Network {
        &self.run.network
    }

    pub fn trial_number(&self) -> usize {
        self.trial_number
    }

    pub fn trial(&self) -> &Trial {
        &self.run.trials[self.trial_number]
    }

    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_deref()
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn selection(&self) -> Option<Element> {
        self.selection
    }

    /// The radius of a neuron at rest, in the geometry's units.
    pub fn neuron_radius(&self) -> f32 {
        self.geometry.neuron_radius * self.view.scale
    }

    /// Whether two scenes show the same trial of the same run, with the same trace.
    pub fn shows_same_events(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.activity, &other.activity)
            && self.trace.as_ref().map(Arc::as_ptr) == other.trace.as_ref().map(Arc::as_ptr)
    }

    /// Whether two scenes give the same picture.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.shows_same_events(other) && self.view == other.view && self.playback.time() == other.playback.time()
    }

    /// The ticks that a video covers unless told otherwise: the trial, or a traced path and its last glow.
    pub fn video_span(&self) -> std::ops::Range<f64> {
        let last_glow = if self.trace.is_some() { f64::from(self.activity.afterglow).ceil() } else { 0.0 };
        *self.playback.span.start()..self.playback.span.end() + last_glow
    }

    fn fit(&mut self, aspect: f32, for_orbit: bool) {
        let margin = self.geometry.overhang * self.neuron_radius();
        self.view.camera.fit(&self.geometry.positions, margin, aspect, for_orbit);
    }
}
