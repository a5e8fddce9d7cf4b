//! Where subnetworks go: in place at a size that suits their own spacing, folded into a cube, or alone in view.

use glam::{DVec3, Vec3};

use super::geometry::{RADIUS_PER_SPACING, bounds, normalised, radius_for, typical_spacing};
use super::{Folding, subnetwork_names};
use crate::network::{Network, NeuronIndex, Synapse};

/// A subnetwork of less than this radius cannot be read without zooming, and starts folded.
const SMALLEST_READABLE: f32 = 0.14;
/// A cube's radius, in neuron radii, and in the geometry's units.
const LEAST_CUBE: f32 = 1.9;
const LARGEST_CUBE: f32 = 0.16;
/// How far out the neighbours of an entered subnetwork are drawn.
const NEIGHBOUR_DISTANCE: f32 = 1.6;
const NO_CUBE: u32 = u32::MAX;

/// Where a subnetwork is.
#[derive(Clone, Debug)]
pub struct Site {
    pub name: String,
    /// Counts the kinds in the order in which the network first uses them.
    pub kind: usize,
    pub centre: Vec3,
    /// Half the sides of the box that holds its neurons.
    pub half_box: Vec3,
    /// If it is folded, the size of its cube in neuron radii.
    pub cube: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Member,
    Neighbour,
    Stranger,
}

#[derive(Default)]
pub struct Subnetworks {
    pub sites: Vec<Site>,
    pub entered: Option<usize>,
    /// For each neuron, the subnetwork whose cube holds it. Empty if there are no cubes.
    cubes: Vec<u32>,
    /// For each neuron, if a subnetwork is entered.
    relations: Vec<Relation>,
}

/// The neurons' places and sizes, once the subnetworks have had their say.
pub(super) struct Arrangement {
    pub positions: Vec<Vec3>,
    pub neuron_radius: f32,
    /// In neuron radii. Empty if all are 1.
    pub sizes: Vec<f32>,
    pub subnetworks: Subnetworks,
}

impl Subnetworks {
    pub fn cube_of(&self, neuron: NeuronIndex) -> Option<usize> {
        self.cubes.get(neuron.get()).filter(|&&cube| cube != NO_CUBE).map(|&cube| cube as usize)
    }

    /// The folded subnetworks, each with its cube's size.
    pub fn cubes(&self) -> impl Iterator<Item = (usize, &Site, f32)> {
        self.sites.iter().enumerate().filter_map(|(index, site)| Some((index, site, site.cube?)))
    }

    /// Whether the speed of play should suit a synapse: not one inside a cube, or outside an entered subnetwork.
    pub(super) fn sets_pace(&self, synapse: &Synapse) -> bool {
        let ends = [synapse.source, synapse.target];
        !self.is_folded_away(synapse) && ends.iter().all(|&end| self.is_member(end))
    }

    pub(super) fn is_folded_away(&self, synapse: &Synapse) -> bool {
        self.cube_of(synapse.source).is_some_and(|cube| self.cube_of(synapse.target) == Some(cube))
    }

    fn is_member(&self, neuron: NeuronIndex) -> bool {
        self.relations.get(neuron.get()).is_none_or(|&relation| relation == Relation::Member)
    }

    pub(super) fn is_in_sight(&self, neuron: NeuronIndex) -> bool {
        self.relations.get(neuron.get()) != Some(&Relation::Stranger)
    }

    pub(super) fn is_synapse_in_sight(&self, synapse: &Synapse) -> bool {
        self.is_member(synapse.source) || self.is_member(synapse.target)
    }
}

impl Arrangement {
    pub fn new(network: &Network, places: &[DVec3], folding: &Folding) -> Self {
        let names = subnetwork_names(network);
        let entered = names.iter().position(|name| Some(name) == folding.entered.as_ref());
        let (positions, relations) = match entered {
            Some(index) => around(network, places, &network.subnetworks()[index].neurons),
            None => (normalised(places, places), Vec::new()),
        };
        let mut kinds: Vec<&str> = Vec::new();
        let sites = network.subnetworks().iter().zip(names).map(|(subnetwork, name)| {
            let (low, high) = bounds(subnetwork.neurons.iter().map(|neuron| positions[neuron.get()].as_dvec3()));
            let kind = kinds.iter().position(|&kind| kind == subnetwork.kind).unwrap_or(kinds.len());
            kinds.extend((kind == kinds.len()).then_some(subnetwork.kind.as_str()));
            Site {
                name,
                kind,
                centre: low.midpoint(high).as_vec3(),
                half_box: ((high - low) / 2.0).as_vec3(),
                cube: None,
            }
        });
        let subnetworks = Subnetworks { sites: sites.collect(), entered, cubes: Vec::new(), relations };
        let mut arrangement = Self { positions, neuron_radius: 0.0, sizes: Vec::new(), subnetworks };
        match entered {
            Some(index) => {
                arrangement.neuron_radius = radius_for(&arrangement.of(&network.subnetworks()[index].neurons))
            }
            None => arrangement.size_and_fold(network, folding),
        }
        arrangement
    }

    fn of(&self, neurons: &[NeuronIndex]) -> Vec<Vec3> {
        neurons.iter().map(|neuron| self.positions[neuron.get()]).collect()
    }

    fn size_and_fold(&mut self, network: &Network, folding: &Folding) {
        let is_small = |site: &Site| site.half_box.length() < SMALLEST_READABLE;
        // A small subnetwork counts as one neuron, or its fine grain would shrink the whole network's glyphs.
        let mut is_coarse = vec![true; self.positions.len()];
        let small = network.subnetworks().iter().zip(&self.subnetworks.sites).filter(|(_, site)| is_small(site));
        let mut coarse: Vec<_> = small.clone().map(|(_, site)| site.centre).collect();
        small.flat_map(|(small, _)| &small.neurons).for_each(|neuron| is_coarse[neuron.get()] = false);
        coarse.extend(self.positions.iter().zip(is_coarse).filter_map(|(&position, is)| is.then_some(position)));
        self.neuron_radius = radius_for(&coarse);

        let count = self.positions.len();
        for (index, subnetwork) in network.subnetworks().iter().enumerate() {
            let site = &self.subnetworks.sites[index];
            let by_size = is_small(site) && subnetwork.neurons.len() > 1;
            let is_folded = folding.exceptions.get(&site.name).copied().or(folding.all).unwrap_or(by_size);
            if subnetwork.neurons.is_empty() || !(is_folded || by_size) {
                continue;
            }
            self.sizes.resize(count, 1.0);
            let (centre, side) = (site.centre, site.half_box.max_element().min(LARGEST_CUBE));
            let size = if is_folded {
                (1.25 * side / self.neuron_radius).max(LEAST_CUBE)
            } else {
                let spacing = typical_spacing(&self.of(&subnetwork.neurons));
                ((RADIUS_PER_SPACING * spacing).min(0.09 * side.max(spacing)) / self.neuron_radius).min(1.0)
            };
            if is_folded {
                self.subnetworks.cubes.resize(count, NO_CUBE);
                self.subnetworks.sites[index].cube = Some(size);
            }
            for &neuron in &subnetwork.neurons {
                if self.subnetworks.cube_of(neuron).is_none() {
                    self.sizes[neuron.get()] = size;
                    if is_folded {
                        (self.subnetworks.cubes[neuron.get()], self.positions[neuron.get()]) = (index as u32, centre);
                    }
                }
            }
        }
    }
}

/// Puts some neurons in the unit sphere, and the neurons joined to them just outside, each in its own direction.
fn around(network: &Network, places: &[DVec3], members: &[NeuronIndex]) -> (Vec<Vec3>, Vec<Relation>) {
    let mut relations = vec![Relation::Stranger; places.len()];
    members.iter().for_each(|member| relations[member.get()] = Relation::Member);
    for synapse in network.synapses() {
        for (one, other) in [(synapse.source, synapse.target), (synapse.target, synapse.source)] {
            if (relations[one.get()], relations[other.get()]) == (Relation::Member, Relation::Stranger) {
                relations[other.get()] = Relation::Neighbour;
            }
        }
    }
    let own: Vec<_> = members.iter().map(|member| places[member.get()]).collect();
    let positions = normalised(places, &own).into_iter().zip(&relations).map(|(position, relation)| match relation {
        Relation::Member => position / NEIGHBOUR_DISTANCE,
        Relation::Neighbour => position.clamp_length_max(NEIGHBOUR_DISTANCE) / NEIGHBOUR_DISTANCE,
        Relation::Stranger => Vec3::ZERO,
    });
    (positions.collect(), relations)
}
