//! What a search tells of each generation, from which every network that it tried can be rebuilt.

use serde::{Deserialize, Serialize};

use super::{Genome, NeuronGene, SynapseGene};
use crate::network::NeuronId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    RandomStart,
    Crossover,
    AddNeuron,
    RemoveNeuron,
    MoveNeuron,
    AddSynapse,
    RemoveSynapse,
    ChangeWeight,
    ChangeThreshold,
    ChangeRefractory,
    Implant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generation {
    /// From 0.
    pub generation: u32,
    pub born: Vec<Birth>,
    /// The individuals that live on, best first, with their fitness in this generation.
    pub survivors: Vec<(u64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Birth {
    /// Individuals are numbered in order of birth, from 0.
    pub id: u64,
    /// None at the start, two after a crossover.
    pub parents: Vec<u64>,
    pub operators: Vec<Operator>,
    pub fitness: f64,
    /// From the first parent, or from nothing.
    pub changes: Changes,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    /// New or changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub neurons: Vec<NeuronGene>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub synapses: Vec<SynapseGene>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed_neurons: Vec<NeuronId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed_synapses: Vec<(NeuronId, NeuronId)>,
}

impl Changes {
    pub fn between(old: &Genome, new: &Genome) -> Self {
        Self {
            neurons: new.neurons.iter().filter(|&gene| old.neuron(gene.id) != Some(gene)).copied().collect(),
            synapses: new.synapses.iter().filter(|&gene| old.synapse(gene.ends()) != Some(gene)).copied().collect(),
            removed_neurons: old.neurons.iter().map(|gene| gene.id).filter(|&id| new.neuron(id).is_none()).collect(),
            removed_synapses: old
                .synapses
                .iter()
                .map(SynapseGene::ends)
                .filter(|&ends| new.synapse(ends).is_none())
                .collect(),
        }
    }

    pub fn apply(&self, genome: &mut Genome) {
        genome.neurons.retain(|gene| !self.removed_neurons.contains(&gene.id));
        genome.synapses.retain(|gene| !self.removed_synapses.contains(&gene.ends()));
        self.neurons.iter().for_each(|&gene| genome.set_neuron(gene));
        self.synapses.iter().for_each(|&gene| genome.set_synapse(gene));
    }
}
