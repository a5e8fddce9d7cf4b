//! A NIDA network's line of first parents, as one network that grows and rewires in a space that holds still.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::geometry::normalised;
use super::{Camera, Command, CommandError, Scene, Stage, View};
use crate::history::{Kind, Study, morph};
use crate::learn::NeuronGene;
use crate::network::NeuronId;
use crate::sim::Run;

/// The ancestors whose neurons the camera makes room for.
const FRAMED_ANCESTORS: usize = 4;
const LONGEST_SECONDS: f64 = 30.0;
const SLOWEST_SPEED: f64 = 2.0;
/// The last network stays on show for this long.
const HOLD_SECONDS: f64 = 1.5;

#[derive(Clone)]
pub struct Ancestry {
    study: Study,
    line: Arc<[u64]>,
    room: Stage,
    /// Ancestors per second.
    speed: f64,
    /// Degrees per second.
    orbit: f64,
}

impl Scene {
    /// The individual on show in a NIDA history, running the chosen sample.
    pub fn of_study(study: &Study) -> Result<Self, CommandError> {
        let name = format!("{}: individual {}", study.subject().recipe().name, study.shown());
        let run = study.subject().run(&study.genome(), &name, Some(study.focus().sample));
        let mut scene = Self::new(run.map_err(CommandError::refused)?);
        scene.samples.data = study.subject().samples().to_data().ok().map(Arc::new);
        Ok(scene)
    }

    /// Where the origin of the network's space is in the geometry, and how long one of its units is there.
    fn placement(&self) -> (Vec3, f32) {
        let own: Vec<_> = self.network().neurons().iter().map(|neuron| neuron.position).collect();
        let reach = own.iter().map(|position| position.length()).fold(1e-6, f64::max);
        let placed = normalised(&[DVec3::ZERO, reach * DVec3::X], &own);
        (placed[0], placed[0].distance(placed[1]) / reach as f32)
    }

    /// Another network of the same space, seen from the same place and with glyphs of the same size.
    pub fn succeeded_by(&self, run: Run) -> Self {
        let mut next = Self::new(run);
        let ((origin, unit), (next_origin, next_unit), camera) = (self.placement(), next.placement(), self.view.camera);
        let ratio = next_unit / unit;
        next.frame = self.frame;
        next.set_view(View {
            camera: Camera {
                target: next_origin + ratio * (camera.target - origin),
                distance: ratio * camera.distance,
                ..camera
            },
            is_fitted: false,
            scale: ratio * self.neuron_radius() / next.geometry.neuron_radius,
            charge_points: false,
            ..self.view.clone()
        });
        next
    }
}

impl Ancestry {
    /// A scene with neurons wherever the outcome's ancestors have them, to aim the camera at.
    pub fn room(study: &Study) -> Result<Scene, CommandError> {
        let (history, subject) = (study.history(), study.subject());
        let (line, mut all) = (history.line(study.outcome()), history.genome(study.outcome()));
        let earlier =
            line.iter().step_by(line.len().div_ceil(FRAMED_ANCESTORS)).flat_map(|&id| history.genome(id).neurons);
        for (neuron, id) in earlier.filter(|neuron| subject.kind(neuron.id) == Kind::Hidden).zip((0..=u32::MAX).rev()) {
            if all.neurons.iter().all(|other| other.position != neuron.position) {
                all.set_neuron(NeuronGene { id: NeuronId(id), ..neuron });
            }
        }
        subject.run(&all, "", None).map(Scene::new).map_err(CommandError::refused)
    }

    /// `room` is a [`Self::room`] with the view to keep. Without a speed, the whole line plays within half a minute.
    pub fn new(study: Study, room: Stage, speed: Option<f64>, orbit: f64) -> Self {
        let line: Arc<[u64]> = study.history().line(study.outcome()).into();
        let speed = speed.unwrap_or((line.len() as f64 / LONGEST_SECONDS).max(SLOWEST_SPEED));
        Self { study, line, room, speed, orbit }
    }

    pub fn seconds(&self) -> f64 {
        (self.line.len() - 1) as f64 / self.speed + HOLD_SECONDS
    }

    pub fn at(&self, second: f64) -> Result<Stage, CommandError> {
        let (place, last) = (second.max(0.0) * self.speed, self.line.len() - 1);
        let [from, to] = [place as usize, place.ceil() as usize].map(|nth| self.line[nth.min(last)]);
        let mut stage = Self::between(&self.study, self.room.scene(), [from, to], place.fract())?;
        stage.apply(Command::Orbit { yaw: (self.orbit * second % 360.0) as f32, pitch: 0.0, roll: 0.0 })?;
        Ok(stage)
    }

    /// One individual a fraction of the way to another, seen as `before` was.
    pub fn between(study: &Study, before: &Scene, [from, to]: [u64; 2], fraction: f64) -> Result<Stage, CommandError> {
        let (history, named) = (study.history(), if fraction > 0.0 { to } else { from });
        let name = format!(
            "{}  ·  {}  ·  fitness {:.3}  ·  {}",
            study.subject().recipe().name,
            study.time_words(history.birth_step(named)),
            history.individual(named).score,
            history.operators(named).join(", ")
        );
        let genome = morph(&history.genome(from), &history.genome(to), fraction);
        Ok(before.succeeded_by(study.subject().run(&genome, &name, None).map_err(CommandError::refused)?).into())
    }
}
