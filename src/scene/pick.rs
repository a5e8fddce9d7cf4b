//! Which element lies under the pointer.

use glam::{Vec2, Vec3};

use super::{Cluster, Curve, Element, Emphasis, Projection, Scene};
use crate::network::{NeuronIndex, SynapseIndex};

/// How far from an element the pointer may be.
const REACH_PX: f32 = 5.0;

/// Of two elements in reach, the one that stands out more wins, and then the lower score.
struct Candidate {
    element: Element,
    prominence: Emphasis,
    score: f32,
}

impl Scene {
    /// The visible element at a pixel. Neurons and placeholders go before synapses.
    pub fn pick(&self, projection: &Projection, pointer: Vec2) -> Option<Element> {
        let best = |candidates: &mut dyn Iterator<Item = Candidate>| {
            candidates
                .min_by(|a, b| b.prominence.cmp(&a.prominence).then(a.score.total_cmp(&b.score)))
                .map(|c| c.element)
        };
        let neurons = self.neurons_near(projection, pointer, 0.0).map(|at| (Element::Neuron(at), self.radius_of(at)));
        let cubes = self.geometry.subnetworks.cubes();
        let glyphs =
            neurons.chain(cubes.map(|(at, _, size)| (Element::Subnetwork(at), 1.1 * size * self.neuron_radius())));
        best(&mut glyphs.filter_map(|(glyph, radius)| self.glyph_candidate(projection, pointer, glyph, radius)))
            .or_else(|| {
                let synapses = self
                    .neurons_near(projection, pointer, 1.0)
                    .flat_map(|neuron| self.network().outgoing_range(neuron));
                best(
                    &mut synapses
                        .filter_map(|index| self.synapse_candidate(projection, pointer, SynapseIndex(index as u32))),
                )
            })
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

    /// Takes a neuron, or a folded subnetwork.
    fn glyph_candidate(
        &self,
        projection: &Projection,
        pointer: Vec2,
        element: Element,
        radius: f32,
    ) -> Option<Candidate> {
        let centre = projection.view(self.place_of(element));
        let radius_px = projection.size_at(radius, centre.z);
        let distance = projection.pixel(centre)?.distance(pointer);
        // A direct hit, nearest first, goes before a near miss.
        let score = if distance <= radius_px { -1.0 / centre.z } else { distance };
        let prominence = (distance <= radius_px.max(REACH_PX)).then(|| self.prominence(element))??;
        Some(Candidate { element, prominence, score })
    }

    fn synapse_candidate(&self, projection: &Projection, pointer: Vec2, index: SynapseIndex) -> Option<Candidate> {
        let pieces = if self.geometry.bends[index.get()] == 0.0 { 1 } else { 16 };
        let points = Curve::of(self, projection, index).points(pieces);
        let nearest =
            points.clone().zip(points.skip(1)).filter_map(|(a, b)| nearest_on_piece(projection, pointer, a, b));
        let slab = || self.view.slab_planes(self.geometry.extent);
        let is_in_slab = |at, depth| slab().is_none_or(|slab| slab.holds(projection.world_at(at, depth)));
        let in_reach = nearest.filter(|&(at, depth)| at.distance(pointer) <= REACH_PX && is_in_slab(at, depth));
        let score = in_reach.map(|(at, _)| at.distance(pointer)).reduce(f32::min)?;
        Some(Candidate {
            element: Element::Synapse(index),
            prominence: self.prominence(Element::Synapse(index))?,
            score,
        })
    }
}

/// Gives a pixel and its depth.
fn nearest_on_piece(projection: &Projection, pointer: Vec2, a: Vec3, b: Vec3) -> Option<(Vec2, f32)> {
    let (near, far) = if a.z < b.z { (a, b) } else { (b, a) };
    let end = projection.pixel(far)?;
    let on_near_plane = || near.lerp(far, (projection.near - near.z) / (far.z - near.z)).with_z(projection.near);
    let start = projection.pixel(near).or_else(|| projection.pixel(on_near_plane()))?;
    let along = ((pointer - start).dot(end - start) / start.distance_squared(end).max(1e-6)).clamp(0.0, 1.0);
    Some((start.lerp(end, along), 1.0 / ((1.0 - along) / near.z.max(projection.near) + along / far.z)))
}
