use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::{Measure, Refusal, Subject};
use crate::network::{Neuron, NeuronIndex, Synapse};

/// How many synapses away a neuron's surroundings reach.
const ROUNDS: usize = 3;

/// Structural similarity by Weisfeiler-Lehman refinement: the share of neurons whose surroundings, one, two
/// and three synapses deep, have a like in the other network, and of synapses that do.
pub struct Structure {
    /// Whether weights and thresholds (to a tenth) and delays and refractory periods (to about a fifth of
    /// their length) must agree too.
    pub parameters: bool,
}

fn colour(of: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(of)
}

impl Structure {
    fn coarse(&self, charge: f64, ticks: u32) -> Option<(i64, i64)> {
        self.parameters
            .then(|| ((charge * 10.0).round() as i64, (4.0 * (f64::from(ticks) + 1.0).log2()).round() as i64))
    }
}

impl Measure for Structure {
    /// How often each colour occurs, over all rounds.
    type Features = HashMap<u64, u32>;

    fn features(&self, Subject { network, .. }: Subject) -> Result<Self::Features, Refusal> {
        let first = |(index, neuron): (NeuronIndex, &Neuron)| {
            colour((network.role(index).name(), self.coarse(neuron.threshold, neuron.refractory)))
        };
        let mut colours: Vec<_> = network.neuron_indices().zip(network.neurons()).map(first).collect();
        let mut counts = HashMap::new();
        let edge = |synapse: &Synapse, colours: &[u64]| {
            let ends = (colours[synapse.source.get()], colours[synapse.target.get()], synapse.source == synapse.target);
            colour((ends, self.coarse(synapse.weight, synapse.delay)))
        };
        network.synapses().iter().for_each(|synapse| *counts.entry(edge(synapse, &colours)).or_default() += 1);
        for _ in 0..ROUNDS {
            // Sums of colours do not depend on the order of the synapses.
            let mut around = vec![[0u64; 2]; colours.len()];
            for synapse in network.synapses() {
                for (side, end) in [synapse.source, synapse.target].into_iter().enumerate() {
                    around[end.get()][side] = around[end.get()][side].wrapping_add(edge(synapse, &colours));
                }
            }
            colours = colours.iter().zip(around).map(colour).collect();
            colours.iter().for_each(|&colour| *counts.entry(colour).or_default() += 1);
        }
        Ok(counts)
    }

    fn similarity(&self, a: &Self::Features, b: &Self::Features) -> f64 {
        let shared: u32 = a.iter().filter_map(|(colour, &count)| Some(count.min(*b.get(colour)?))).sum();
        let all: u32 = a.values().chain(b.values()).sum();
        if all == 0 { 1.0 } else { 2.0 * f64::from(shared) / f64::from(all) }
    }
}
