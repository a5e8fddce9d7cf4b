use glam::DVec3;

use super::{Genome, NeuronGene, SynapseGene};

/// The part of `first` in front of a plane, joined to the part of `second` behind it.
///
/// A synapse comes with the neuron that it leaves. If the child lacks its target, it ends at the neuron
/// nearest to where that was. `inputs` neurons come first, and take no synapse that way.
pub(super) fn cross(first: &Genome, second: &Genome, (point, normal): (DVec3, DVec3), inputs: usize) -> Genome {
    let is_in_front = |neuron: &&NeuronGene| (neuron.position - point).dot(normal) >= 0.0;
    let front = Genome { neurons: first.neurons.iter().filter(is_in_front).copied().collect(), synapses: Vec::new() };
    let mut child = front.clone();
    let behind = second.neurons.iter().filter(|neuron| !is_in_front(neuron) && front.neuron(neuron.id).is_none());
    behind.for_each(|&neuron| child.set_neuron(neuron));

    let from_first = first.synapses.iter().filter(|synapse| front.neuron(synapse.from).is_some());
    let from_second = second.synapses.iter().filter(|synapse| front.neuron(synapse.from).is_none());
    let inherited = from_first.map(|synapse| (synapse, first)).chain(from_second.map(|synapse| (synapse, second)));
    let rejoined = inherited.filter_map(|(synapse, parent)| {
        child.neuron(synapse.from)?;
        let target =
            child.neuron(synapse.to).or_else(|| nearest(&child.neurons[inputs..], parent.neuron(synapse.to)?))?;
        Some((target.id != synapse.to, SynapseGene { to: target.id, ..*synapse }))
    });
    let mut synapses: Vec<_> = rejoined.collect();
    // Where two now have the same ends, the one that always had them stays.
    synapses.sort_by_key(|(is_moved, synapse)| (synapse.ends(), *is_moved));
    synapses.dedup_by_key(|(_, synapse)| synapse.ends());
    child.synapses = synapses.into_iter().map(|(_, synapse)| synapse).collect();
    child
}

fn nearest<'a>(neurons: &'a [NeuronGene], to: &NeuronGene) -> Option<&'a NeuronGene> {
    let distance = |neuron: &NeuronGene| neuron.position.distance_squared(to.position);
    neurons.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
