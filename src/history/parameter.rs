use crate::learn::{Genome, NeuronGene, SynapseGene};
use crate::network::NeuronId;

/// A number that learning changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parameter {
    /// From one unit to another.
    Weight(NeuronId, NeuronId),
    /// A perceptron unit's bias, or a NIDA neuron's threshold.
    Bias(NeuronId),
}

impl Parameter {
    pub fn all(genome: &Genome) -> impl Iterator<Item = Self> {
        let weights = genome.synapses.iter().map(|synapse| Self::Weight(synapse.from, synapse.to));
        weights.chain(genome.neurons.iter().map(|neuron| Self::Bias(neuron.id)))
    }

    /// `None` if the genome lacks a unit that it belongs to. Between two units with no synapse, the weight is 0.
    pub fn of(self, genome: &Genome) -> Option<f64> {
        match self {
            Self::Bias(unit) => genome.neuron(unit).map(|neuron| neuron.threshold),
            Self::Weight(from, to) => {
                genome.neuron(from).and(genome.neuron(to))?;
                Some(genome.synapse((from, to)).map_or(0.0, |synapse| synapse.weight))
            }
        }
    }

    /// Takes a genome in which it has a value.
    pub fn set(self, genome: &mut Genome, value: f64) {
        match self {
            Self::Weight(from, to) => genome.set_synapse(SynapseGene { from, to, weight: value }),
            Self::Bias(unit) => {
                let neuron = genome.neuron(unit).map(|&neuron| NeuronGene { threshold: value, ..neuron });
                neuron.into_iter().for_each(|neuron| genome.set_neuron(neuron));
            }
        }
    }
}
