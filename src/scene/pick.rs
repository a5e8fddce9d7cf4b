//! Which element lies under the pointer.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Cluster, Curve, Emphasis, Projection, Scene, Visibility};
use crate::network::{Network, NeuronIndex, SynapseIndex, Tick};

/// How far from an element the pointer may be.
const REACH_PX: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Element {
    Neuron(NeuronIndex),
    Synapse(SynapseIndex),
}

impl Element {
    pub(super) fn is_in(self, network: &Network) -> bool {
        match self {
            Self::Neuron(neuron) => neuron.get() < network.neurons().len(),
            Self::Synapse(synapse) => synapse.get() < network.synapses().len(),
        }
    }
}

/// Of two elements in reach, the one that stands out more wins, and then the lower score.
struct Candidate {
    element: Element,
    prominence: Emphasis,
    score: f32,
}

impl Scene {
    /// The visible element at a pixel. Neurons go before synapses.
    pub fn pick(&self, projection: &Projection, pointer: Vec2) -> Option<Element> {
        let best = |candidates: &mut dyn Iterator<Item = Candidate>| {
            candidates
                .min_by(|a, b| b.prominence.cmp(&a.prominence).then(a.score.total_cmp(&b.score)))
                .map(|c| c.element)
        };
        let neurons = self.neurons_near(projection, pointer, 0.0);
        best(&mut neurons.filter_map(|neuron| self.neuron_candidate(projection, pointer, neuron))).or_else(|| {
            let synapses =
                self.neurons_near(projection, pointer, 1.0).flat_map(|neuron| self.network().outgoing_range(neuron));
            best(
                &mut synapses
                    .filter_map(|index| self.synapse_candidate(projection, pointer, SynapseIndex(index as u32))),
            )
        })
    }

    /// How much a neuron stands out at this moment, or `None` if it cannot be seen.
    pub fn neuron_prominence(&self, neuron: NeuronIndex) -> Option<Emphasis> {
        let on_path = self.trace().map(|trace| trace.neurons[neuron.get()]);
        let reached = self.has_revealed(self.activity.first_arrival[neuron.get()]);
        self.prominence(on_path, neuron).or((reached && on_path.is_none()).then_some(Emphasis::OffPath))
    }

    fn prominence(&self, on_path: Option<Emphasis>, revealed_by: NeuronIndex) -> Option<Emphasis> {
        let visibility = self.view.visibility;
        let emphasis = on_path.unwrap_or_else(|| {
            let is_full =
                visibility == Visibility::Full || self.has_revealed(self.activity.first_fire[revealed_by.get()]);
            if is_full { Emphasis::Bold } else { Emphasis::OffPath }
        });
        (emphasis > Emphasis::OffPath || visibility != Visibility::Invisible).then_some(emphasis)
    }

    fn has_revealed(&self, tick: Tick) -> bool {
        self.view.visible_upon_activity && f64::from(tick) <= self.playback.time()
    }

    /// The neurons of the clusters that the pointer's ray passes, each grown by a share of its synapses' reach.
    fn neurons_near(&self, projection: &Projection, pointer: Vec2, reach: f32) -> impl Iterator<Item = NeuronIndex> {
        let ray = projection.view(projection.world_at(pointer, 1.0)).normalize();
        let passed = self.geometry.clusters.iter().filter(move |cluster| {
            let centre = projection.view(cluster.centre);
            let radius = cluster.radius + reach * cluster.reach + self.geometry.overhang * self.neuron_radius();
            centre.reject_from_normalized(ray).length() <= radius + REACH_PX * (centre.z + radius) / projection.focal_px
        });
        passed.flat_map(Cluster::neurons)
    }

    fn neuron_candidate(&self, projection: &Projection, pointer: Vec2, neuron: NeuronIndex) -> Option<Candidate> {
        let centre = projection.view(self.geometry.position(neuron));
        let radius_px = projection.size_at(self.neuron_radius(), centre.z);
        let distance = projection.pixel(centre)?.distance(pointer);
        // A direct hit, nearest first, goes before a near miss.
        let score = if distance <= radius_px { -1.0 / centre.z } else { distance };
        let in_reach = distance <= radius_px.max(REACH_PX);
        in_reach.then_some(Candidate {
            element: Element::Neuron(neuron),
            prominence: self.neuron_prominence(neuron)?,
            score,
        })
    }

    fn synapse_candidate(&self, projection: &Projection, pointer: Vec2, index: SynapseIndex) -> Option<Candidate> {
        let pieces = if self.geometry.bends[index.get()] == 0.0 { 1 } else { 16 };
        let points = Curve::of(self, projection, index).points(pieces);
        let distances =
            points.clone().zip(points.skip(1)).filter_map(|(a, b)| distance_to_piece(projection, pointer, a, b));
        let score = distances.reduce(f32::min).filter(|&distance| distance <= REACH_PX)?;
        let on_path = self.trace().map(|trace| trace.synapses[index.get()]);
        let prominence = self.prominence(on_path, self.network().synapse(index).source)?;
        Some(Candidate { element: Element::Synapse(index), prominence, score })
    }
}

fn distance_to_piece(projection: &Projection, pointer: Vec2, a: Vec3, b: Vec3) -> Option<f32> {
    let (near, far) = if a.z < b.z { (a, b) } else { (b, a) };
    let end = projection.pixel(far)?;
    let on_near_plane = || near.lerp(far, (projection.near - near.z) / (far.z - near.z)).with_z(projection.near);
    let start = projection.pixel(near).or_else(|| projection.pixel(on_near_plane()))?;
    let along = (pointer - start).dot(end - start) / start.distance_squared(end).max(1e-6);
    Some(start.lerp(end, along.clamp(0.0, 1.0)).distance(pointer))
}
