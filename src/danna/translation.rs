//! An array as a network, and the way back from the network's parts to cells.
//!
//! Synapses and passthrus have one input, so those that follow a neuron form a tree. Each branch that
//! ends at another neuron becomes one synapse of the network.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use super::{Array, Cell, Element, Fault, Kind, Role};
use crate::network::{Draft, Network, Neuron, NeuronIndex, SynapseDraft, SynapseIndex, Tick};

/// A synapse or passthru that the fires of one neuron pass through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub cell: Cell,
    /// The cell of that neuron.
    pub origin: Cell,
    previous: Cell,
    /// The ticks from the fire until the event enters this cell, and until it moves on.
    pub enters: Tick,
    pub leaves: Tick,
}

#[derive(Debug, PartialEq)]
struct Wiring {
    array: Array,
    faults: Vec<Fault>,
    /// Sorted by origin.
    stages: Vec<Stage>,
    stage_of: HashMap<Cell, usize>,
    /// For each synapse of the network, the cell from which it enters its target.
    last_cells: Vec<Cell>,
}

/// A network together with the array that it was translated from.
#[derive(Clone, Copy, Debug)]
pub struct Translation<'a> {
    network: &'a Network,
    wiring: &'a Wiring,
}

impl Array {
    /// The network that behaves as the array does, and keeps it for [`Translation::of`]. An element with a
    /// fatal fault is left out, so it passes no events.
    pub fn translate(self) -> Network {
        let faults = self.faults();
        let broken: HashSet<Cell> =
            faults.iter().filter(|fault| fault.flaw.is_fatal()).map(|fault| fault.cell).collect();
        let mut draft = Draft { name: self.name.clone(), ..Draft::default() };
        let (mut stages, mut edges) = (Vec::new(), Vec::new());
        for (cell, element) in self.elements().filter(|(cell, element)| element.is_node() && !broken.contains(cell)) {
            draft.neurons.push(neuron(cell, element));
            draft.inputs.extend((element.role == Role::Input).then(|| cell.id()));
            draft.outputs.extend((element.role == Role::Output).then(|| cell.id()));
            follow(&self, &broken, (cell, element), &mut stages, &mut edges);
        }
        draft.synapses = edges.iter().map(|&(synapse, _)| synapse).collect();
        let network = draft.build().expect("an array checks its numbers, and its cells give distinct ids");

        // This is the network's own order.
        edges.sort_by(|(a, _), (b, _)| {
            let key = |edge: &SynapseDraft| (network.find(edge.from), edge.delay, network.find(edge.to));
            key(a).cmp(&key(b)).then(a.weight.total_cmp(&b.weight))
        });
        network.with_blueprint(Wiring {
            stage_of: stages.iter().enumerate().map(|(at, stage)| (stage.cell, at)).collect(),
            last_cells: edges.into_iter().map(|(_, last)| last).collect(),
            array: self,
            faults,
            stages,
        })
    }
}

impl<'a> Translation<'a> {
    /// `None` unless the network came from an array.
    pub fn of(network: &'a Network) -> Option<Self> {
        Some(Self { network, wiring: network.blueprint()? })
    }

    pub fn array(self) -> &'a Array {
        &self.wiring.array
    }

    pub fn network(self) -> &'a Network {
        self.network
    }

    /// The fatal ones first.
    pub fn faults(self) -> &'a [Fault] {
        &self.wiring.faults
    }

    /// The first fault that keeps an element out of the network.
    pub fn fatal_fault(self) -> Option<Fault> {
        self.wiring.faults.first().copied().filter(|fault| fault.flaw.is_fatal())
    }

    pub fn neuron_at(self, cell: Cell) -> Option<NeuronIndex> {
        self.wiring.array.get(cell).and_then(|_| self.network.find(cell.id()))
    }

    pub fn cell_of(self, neuron: NeuronIndex) -> Cell {
        Cell::of(self.network.neuron(neuron).id)
    }

    pub fn stage_at(self, cell: Cell) -> Option<&'a Stage> {
        self.wiring.stage_of.get(&cell).map(|&at| &self.wiring.stages[at])
    }

    /// The synapses and passthrus that a neuron's fires pass through.
    pub fn stages_from(self, origin: Cell) -> &'a [Stage] {
        let from = &self.wiring.stages[self.wiring.stages.partition_point(|stage| stage.origin < origin)..];
        &from[..from.partition_point(|stage| stage.origin == origin)]
    }

    /// The most ticks for which a fire is on its way.
    pub fn longest_stage(self) -> Tick {
        self.wiring.stages.iter().map(|stage| stage.leaves).max().unwrap_or(0)
    }

    /// The cells that make up a synapse of the network, from its target's side back, without its two ends.
    pub fn route(self, synapse: SynapseIndex) -> impl Iterator<Item = Cell> {
        let last = self.stage_at(self.wiring.last_cells[synapse.get()]);
        std::iter::successors(last, move |stage| self.stage_at(stage.previous)).map(|stage| stage.cell)
    }

    /// The synapses of the network that pass through a cell.
    pub fn synapses_through(self, cell: Cell) -> impl Iterator<Item = SynapseIndex> {
        let source = self.stage_at(cell).and_then(|stage| self.neuron_at(stage.origin));
        let leaving = source.into_iter().flat_map(move |source| self.network.outgoing_range(source));
        leaving.map(|index| SynapseIndex(index as u32)).filter(move |&synapse| self.route(synapse).any(|on| on == cell))
    }
}

/// A relay fires for any positive charge.
fn neuron(cell: Cell, element: &Element) -> Neuron {
    let (threshold, refractory) = match element.kind {
        Kind::Neuron { threshold } => (threshold, 0),
        Kind::Synapse { refractory, .. } => (0.0, refractory),
        Kind::Passthru => (0.0, 0),
    };
    let position = DVec3::new(cell.column.into(), 0.0 - f64::from(cell.row), 0.0);
    Neuron { id: cell.id(), position, threshold, refractory, leaky: false, name: element.name.clone() }
}

/// The part of a relay's delay that comes after its fire. Every synapse of a network takes a tick, so a
/// hidden relay fires one early, and its event arrives when a plain synapse's would.
fn delay_after_fire(element: &Element) -> Tick {
    if element.role == Role::Output { 0 } else { element.kind.delay().min(1) }
}

/// Walks the tree that leaves a node. Each edge comes with the last cell before its target.
fn follow(
    array: &Array,
    broken: &HashSet<Cell>,
    (origin, node): (Cell, &Element),
    stages: &mut Vec<Stage>,
    edges: &mut Vec<(SynapseDraft, Cell)>,
) {
    let weight_after = |element: &Element, before: f64| match element.kind {
        Kind::Synapse { weight, .. } => weight,
        _ => before,
    };
    let mut open = vec![(origin, delay_after_fire(node), weight_after(node, 1.0))];
    while let Some((previous, enters, weight)) = open.pop() {
        let reached = array.receivers(previous).filter(|(_, cell)| !broken.contains(cell));
        for (cell, element) in reached.filter_map(|(_, cell)| Some((cell, array.get(cell)?))) {
            let leaves = enters + element.kind.delay();
            if element.is_node() {
                let weight = if matches!(element.kind, Kind::Neuron { .. }) { weight } else { 1.0 };
                let delay = Some((leaves - delay_after_fire(element)).max(1));
                edges.push((SynapseDraft { from: origin.id(), to: cell.id(), weight, delay }, previous));
            } else {
                stages.push(Stage { cell, origin, previous, enters, leaves });
                open.push((cell, leaves, weight_after(element, weight)));
            }
        }
    }
}
