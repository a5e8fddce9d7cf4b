use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{LearnError, Space};
use crate::network::{Draft, Network, Neuron, NeuronId, Protocol, Rules, SynapseDraft, Tick};

/// A neuron keeps its id for as long as it is inherited, and no other neuron of the search ever has it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NeuronGene {
    pub id: NeuronId,
    pub position: DVec3,
    pub threshold: f64,
    pub refractory: Tick,
}

/// A synapse is known by its two ends, since no two join the same neurons in the same direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SynapseGene {
    pub from: NeuronId,
    pub to: NeuronId,
    pub weight: f64,
}

/// A network as evolution handles it. The inputs have the first ids, and the outputs the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genome {
    /// By id.
    pub neurons: Vec<NeuronGene>,
    /// By their ends.
    pub synapses: Vec<SynapseGene>,
}

impl SynapseGene {
    pub fn ends(&self) -> (NeuronId, NeuronId) {
        (self.from, self.to)
    }
}

impl Genome {
    /// Only the inputs, on the left face of the box, and the outputs on the right.
    pub(super) fn bare(protocol: &Protocol, space: &Space) -> Self {
        let places = space.face(0, protocol.encoder.inputs()).chain(space.face(space.last().x, protocol.classes.len()));
        let neuron = |(position, id)| NeuronGene { id: NeuronId(id), position, threshold: 0.5, refractory: 0 };
        Self { neurons: places.zip(0..).map(neuron).collect(), synapses: Vec::new() }
    }

    /// A network to implant in those of a task, with its neurons numbered from 0: inputs, outputs, the rest.
    pub fn of_implant(part: &Network, protocol: &Protocol) -> Result<Self, LearnError> {
        let (own, wanted) =
            ([part.inputs().len(), part.outputs().len()], [protocol.encoder.inputs(), protocol.classes.len()]);
        if own != wanted
            || !matches!(part.rules(), Rules::Nida { .. })
            || part.inputs().iter().any(|&input| part.role(input).output)
        {
            let [inputs, outputs] = wanted;
            return Err(LearnError::Settings(format!(
                "an implant must be a NIDA network with the task's {inputs} inputs and {outputs} outputs"
            )));
        }
        let hidden = part.neuron_indices().filter(|&neuron| part.role(neuron) == Default::default());
        let (mut genome, mut ids) = (Self::default(), vec![NeuronId::default(); part.neurons().len()]);
        for (neuron, id) in part.inputs().iter().chain(part.outputs()).copied().chain(hidden).zip((0..).map(NeuronId)) {
            let &Neuron { position, threshold, refractory, .. } = part.neuron(neuron);
            ids[neuron.get()] = id;
            genome.set_neuron(NeuronGene { id, position, threshold, refractory });
        }
        for synapse in part.synapses() {
            genome.set_synapse(SynapseGene {
                from: ids[synapse.source.get()],
                to: ids[synapse.target.get()],
                weight: synapse.weight,
            });
        }
        Ok(genome)
    }

    pub fn neuron(&self, id: NeuronId) -> Option<&NeuronGene> {
        self.neurons.binary_search_by_key(&id, |neuron| neuron.id).ok().map(|at| &self.neurons[at])
    }

    pub fn synapse(&self, ends: (NeuronId, NeuronId)) -> Option<&SynapseGene> {
        self.synapses.binary_search_by_key(&ends, SynapseGene::ends).ok().map(|at| &self.synapses[at])
    }

    /// Replaces the neuron with this id, or adds it.
    pub fn set_neuron(&mut self, neuron: NeuronGene) {
        set(&mut self.neurons, neuron, |neuron| neuron.id);
    }

    pub fn set_synapse(&mut self, synapse: SynapseGene) {
        set(&mut self.synapses, synapse, SynapseGene::ends);
    }

    /// Its synapses go with it.
    pub fn remove_neuron(&mut self, id: NeuronId) {
        self.neurons.retain(|neuron| neuron.id != id);
        self.synapses.retain(|synapse| synapse.from != id && synapse.to != id);
    }

    /// Removes the hidden neurons that receive or send nothing, which have no effect.
    pub(super) fn drop_loose_ends(&mut self, fixed: usize) {
        loop {
            let mut ends = vec![[false; 2]; self.neurons.len()];
            for synapse in self.synapses.iter().filter(|synapse| synapse.from != synapse.to) {
                for (side, id) in [synapse.from, synapse.to].into_iter().enumerate() {
                    ends[self.neurons.partition_point(|neuron| neuron.id < id)][side] = true;
                }
            }
            let Some(loose) = (fixed..ends.len()).find(|&at| ends[at] != [true; 2]) else { return };
            self.remove_neuron(self.neurons[loose].id);
        }
    }

    pub fn to_draft(&self, protocol: &Arc<Protocol>, velocity: f64) -> Draft {
        let neuron = |&NeuronGene { id, position, threshold, refractory }: &NeuronGene| Neuron {
            id,
            position,
            threshold,
            refractory,
            ..Neuron::default()
        };
        let synapse = |&SynapseGene { from, to, weight }: &SynapseGene| SynapseDraft { from, to, weight, delay: None };
        let inputs = protocol.encoder.inputs() as u32;
        Draft {
            rules: Rules::Nida { velocity },
            neurons: self.neurons.iter().map(neuron).collect(),
            synapses: self.synapses.iter().map(synapse).collect(),
            inputs: (0..inputs).map(NeuronId).collect(),
            outputs: (inputs..).take(protocol.classes.len()).map(NeuronId).collect(),
            protocol: Some(protocol.clone()),
            ..Draft::default()
        }
    }

    /// Like [`Self::to_draft`], with a name for the network and for what each input and output stands for.
    pub fn to_named_draft(&self, name: &str, protocol: &Arc<Protocol>, velocity: f64) -> Draft {
        let mut draft = Draft { name: name.to_owned(), ..self.to_draft(protocol, velocity) };
        let inputs = (0..protocol.encoder.inputs()).map(|input| protocol.encoder.input_name(input));
        let outputs = protocol.classes.iter().map(|class| format!("says {class}"));
        draft.neurons.iter_mut().zip(inputs.chain(outputs)).for_each(|(neuron, name)| neuron.name = Some(name.into()));
        draft
    }
}

fn set<T, K: Ord>(sorted: &mut Vec<T>, item: T, key: impl Fn(&T) -> K) {
    match sorted.binary_search_by_key(&key(&item), key) {
        Ok(at) => sorted[at] = item,
        Err(at) => sorted.insert(at, item),
    }
}
