//! One NIDA network on many stimuli at once, each in a SIMD lane, with the event engine's results.
//!
//! A neuron's fires in all lanes are a [`Train`] of bit rows. Neurons are worked out one at a time, in
//! the order of the flow, so that a neuron's charge stays in registers for the whole run. The neurons
//! of a loop take turns, each turn as long as the loop's shortest delay.
//!
//! A [`Batch`] can remember the trains of some networks. A network that differs from those by a
//! mutation then costs only the neurons downstream of the change.

mod batch;
mod cell;
mod kernel;
mod train;

use std::ops::Range;
use std::sync::Arc;

use petgraph::algo::TarjanScc;
use petgraph::graph::DiGraph;

pub use self::batch::Batch;
use self::cell::{Cell, Origin, Wire};
use self::train::Train;
use crate::network::{Groups, Network, NeuronIndex, SynapseIndex, Tick};

/// A network prepared for batches. It runs by NIDA's rules.
pub struct Lanes<'a> {
    network: &'a Network,
    incoming: Groups<SynapseIndex>,
    /// For each neuron, its place among the inputs.
    input_places: Vec<Option<usize>>,
    /// The loops and lone neurons that can reach an output, each after all that feed it.
    components: Vec<Vec<NeuronIndex>>,
}

impl<'a> Lanes<'a> {
    pub fn new(network: &'a Network) -> Self {
        let mut graph = DiGraph::<(), ()>::with_capacity(network.neurons().len(), network.synapses().len());
        network.neurons().iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(network.synapses().iter().map(|synapse| (synapse.source.0, synapse.target.0)));
        let mut matters: Vec<bool> = network.neuron_indices().map(|neuron| network.role(neuron).output).collect();
        let mut components = Vec::new();
        // Tarjan's order has every component before those that feed it.
        TarjanScc::new().run(&graph, |nodes| {
            if nodes.iter().any(|&node| matters[node.index()] || graph.neighbors(node).any(|to| matters[to.index()])) {
                nodes.iter().for_each(|node| matters[node.index()] = true);
                let mut members: Vec<_> = nodes.iter().map(|node| NeuronIndex(node.index() as u32)).collect();
                members.sort_unstable_by_key(|&neuron| network.neuron(neuron).id);
                components.push(members);
            }
        });
        components.reverse();
        let mut input_places = vec![None; network.neurons().len()];
        network.inputs().iter().enumerate().for_each(|(place, input)| input_places[input.get()] = Some(place));
        Self { network, incoming: network.incoming(), input_places, components }
    }

    /// For each output, how often it fires within `window` on each of the batch's stimuli.
    pub fn output_fires(&self, batch: &Batch, window: Range<Tick>) -> Vec<Vec<u32>> {
        let trains = self.run(batch, true, |_, _| {});
        let counts =
            |output: &NeuronIndex| trains[output.get()].as_ref().map(|train| train.counts(&window, batch.len()));
        self.network.outputs().iter().filter_map(counts).collect()
    }

    /// For each output and stimulus, the charge by which the output is above its threshold at its highest in
    /// `window`, had it not fired there. This is above 0 exactly if it fires there, and says by how much.
    pub fn output_margins(&self, batch: &Batch, window: Range<Tick>) -> Vec<Vec<f32>> {
        let trains = self.run(batch, false, |_, _| {});
        let margins = |&output| self.cell(output, &[], &trains, batch).margins(batch, window.clone());
        self.network.outputs().iter().map(margins).collect()
    }

    /// Works out the neurons that send, or `all` of them. `keep` hears of each component with its trains.
    fn run(
        &self,
        batch: &Batch,
        all: bool,
        mut keep: impl FnMut(Vec<Cell>, Vec<Arc<Train>>),
    ) -> Vec<Option<Arc<Train>>> {
        let mut trains: Vec<Option<Arc<Train>>> = vec![None; self.network.neurons().len()];
        for members in self.components.iter().filter(|members| all || !self.network.outgoing(members[0]).is_empty()) {
            let cells: Vec<_> = members.iter().map(|&neuron| self.cell(neuron, members, &trains, batch)).collect();
            let fired = batch.recall(&cells).unwrap_or_else(|| cell::run(&cells, batch));
            members.iter().zip(&fired).for_each(|(neuron, train)| trains[neuron.get()] = Some(train.clone()));
            keep(cells, fired);
        }
        trains
    }

    fn cell(&self, neuron: NeuronIndex, members: &[NeuronIndex], trains: &[Option<Arc<Train>>], batch: &Batch) -> Cell {
        let id = |neuron: &NeuronIndex| self.network.neuron(*neuron).id;
        let synapses = self.incoming.of(neuron.get()).iter().map(|&index| {
            let synapse = self.network.synapse(index);
            let origin = match &trains[synapse.source.get()] {
                Some(train) => Origin::Known(train.clone()),
                None => Origin::Member(members.partition_point(|member| id(member) < id(&synapse.source))),
            };
            Wire::new(origin, synapse.delay, synapse.weight)
        });
        let pulses = self.input_places[neuron.get()].and_then(|place| batch.pulses(place));
        let pulses = pulses.map(|train| Wire::new(Origin::Known(train), 0, 1.0));
        Cell::new(self.network.neuron(neuron), synapses.chain(pulses).collect())
    }
}
