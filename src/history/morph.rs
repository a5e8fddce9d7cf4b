//! The networks between a parent and its child, for watching one turn into the other.

use glam::DVec3;

use crate::learn::{Genome, NeuronGene, SynapseGene};

/// Where a neuron of `own` is in `other`: in its own place there, or else inside a neighbour that is.
fn place_in(other: &Genome, neuron: &NeuronGene, own: &Genome) -> DVec3 {
    let sources = own.synapses.iter().filter(|synapse| synapse.to == neuron.id).map(|synapse| synapse.from);
    std::iter::once(neuron.id).chain(sources).find_map(|id| other.neuron(id)).unwrap_or(neuron).position
}

/// New neurons grow out of their sources, lost ones sink back into them, and weights fade through 0.
pub fn morph(from: &Genome, to: &Genome, fraction: f64) -> Genome {
    if fraction <= 0.0 {
        return from.clone();
    }
    let (mut between, eased) = (Genome::default(), fraction * fraction * (3.0 - 2.0 * fraction));
    for (own, other, share) in [(from, to, eased), (to, from, 1.0 - eased)] {
        for neuron in &own.neurons {
            between.set_neuron(NeuronGene {
                position: neuron.position.lerp(place_in(other, neuron, own), share),
                ..*neuron
            });
        }
        for synapse in &own.synapses {
            let weight = other.synapse(synapse.ends()).map_or(0.0, |other| other.weight);
            between.set_synapse(SynapseGene { weight: emath::lerp(synapse.weight..=weight, share), ..*synapse });
        }
    }
    between
}
