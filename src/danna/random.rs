//! Seeded random arrays with no faults, for trying the tool at any size.
//!
//! A tree grows from each input, in the order in which a wave would cross the array, through synapses
//! strong enough to fire each new neuron. Weak synapses then join the trees. Their excitation runs with
//! the wave and their inhibition against it, so the wave passes and leaves quiet behind it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{Array, Cell, Configuration, Element, Kind, Port, Role};
use crate::network::Tick;

/// Inputs stand this many rows apart, and outputs at least as far.
const ROWS_PER_TERMINAL: u32 = 4;
/// Ports further out would leave the neighbourhood of a neuron empty.
const FURTHEST_RING: u32 = 8;

pub fn array(configuration: Configuration, seed: u64) -> Array {
    let mut growth = Growth {
        configuration,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        elements: BTreeMap::new(),
        first_fires: BTreeMap::new(),
    };
    growth.grow_trees();
    growth.add_outputs();
    growth.join_trees();
    Array::load(format!("Random array, seed {seed}"), configuration, growth.elements)
        .expect("growth stays on the grid and within its rings")
}

/// The port taken, and the cell that it leads to.
type Step = (Port, Cell);

struct Growth {
    configuration: Configuration,
    rng: Xoshiro256PlusPlus,
    elements: BTreeMap<Cell, Element>,
    /// When a pulse to every input reaches each neuron along its tree.
    first_fires: BTreeMap<Cell, Tick>,
}

impl Growth {
    fn grow_trees(&mut self) {
        let rows = self.configuration.rows();
        let mut wave = BinaryHeap::new();
        for row in ((rows - 1) % ROWS_PER_TERMINAL / 2..rows).step_by(ROWS_PER_TERMINAL as usize) {
            let (cell, neuron) = (Cell::new(row, 0), self.neuron());
            self.elements.insert(cell, Element { role: Role::Input, ..Element::new(neuron) });
            wave.push(Reverse((0, cell)));
        }
        while let Some(Reverse((tick, cell))) = wave.pop() {
            self.first_fires.insert(cell, tick);
            let is_forked = self.rng.random_bool(0.3);
            let fork = self.free_steps(cell).into_iter().find(|&(_, fork)| is_forked && self.branch(fork).is_some());
            let root = fork.map_or(cell, |step| self.attach(cell, step, Kind::Passthru));
            for _ in 0..if root == cell { 2 } else { 3 } {
                let Some((to_synapse, to_neuron)) = self.branch(root) else { break };
                let (synapse, neuron) = (self.synapse(80..=100), self.neuron());
                let middle = self.attach(root, to_synapse, synapse);
                wave.push(Reverse((tick + synapse.delay(), self.attach(middle, to_neuron, neuron))));
            }
        }
    }

    /// Room for a synapse and a neuron, clear of the last column, which is for outputs. In a large array
    /// neurons do not touch, which leaves room to join them.
    fn branch(&mut self, from: Cell) -> Option<(Step, Step)> {
        let columns = self.configuration.columns();
        let is_inside = |(_, cell): &Step| cell.column + 1 < columns || columns < 4;
        self.free_steps(from).into_iter().filter(is_inside).find_map(|first| {
            let mut onward = self.free_steps(first.1).into_iter().filter(is_inside);
            Some((first, onward.find(|&(_, cell)| cell != from && !self.touches_neuron(cell))?))
        })
    }

    fn touches_neuron(&self, cell: Cell) -> bool {
        let around = Port::ring(1).map(|port| self.configuration.beyond(cell, port));
        let mut neighbours = around.iter().flatten().filter_map(|other| self.elements.get(other));
        neighbours.any(|element| matches!(element.kind, Kind::Neuron { .. }))
    }

    /// For each stretch of rows, the rightmost neuron with room beside it feeds an output.
    fn add_outputs(&mut self) {
        let mut neurons: Vec<Cell> = self.first_fires.keys().copied().collect();
        neurons.sort_by_key(|cell| (cell.row / ROWS_PER_TERMINAL, Reverse(cell.column)));
        for stretch in neurons.chunk_by(|a, b| a.row / ROWS_PER_TERMINAL == b.row / ROWS_PER_TERMINAL) {
            let rightmost =
                |&cell: &Cell| Some((cell, self.free_steps(cell).into_iter().max_by_key(|step| step.1.column)?));
            if let Some((neuron, step)) = stretch.iter().find_map(rightmost) {
                let output = self.attach(neuron, step, Kind::Synapse { weight: 1.0, delay: 1, refractory: 0 });
                self.elements.entry(output).and_modify(|element| element.role = Role::Output);
            }
        }
    }

    fn join_trees(&mut self) {
        for (source, sent) in self.first_fires.clone() {
            let Some(&step) = self.free_steps(source).first() else { continue };
            let mut steps = self.steps(step.1).into_iter().filter(|&(_, target)| target != source);
            let Some((onward, &fires)) = steps.find_map(|onward| Some((onward, self.first_fires.get(&onward.1)?)))
            else {
                continue;
            };
            let synapse = self.synapse(if sent < fires { 5..=20 } else { -30..=-10 });
            let middle = self.attach(source, step, synapse);
            self.connect(middle, onward);
        }
    }

    /// In a random order that favours near cells and those to the right.
    fn steps(&mut self, from: Cell) -> Vec<Step> {
        let ports = self.configuration.ports().take_while(|port| port.ring <= FURTHEST_RING);
        let mut steps: Vec<Step> =
            ports.filter_map(|port| Some((port, self.configuration.beyond(from, port)?))).collect();
        steps.shuffle(&mut self.rng);
        steps
            .sort_by_cached_key(|(port, _)| 2 * port.ring as i32 - port.towards.step().1 + self.rng.random_range(0..4));
        steps
    }

    fn free_steps(&mut self, from: Cell) -> Vec<Step> {
        let mut steps = self.steps(from);
        steps.retain(|(_, cell)| !self.elements.contains_key(cell));
        steps
    }

    fn attach(&mut self, from: Cell, step: Step, kind: Kind) -> Cell {
        self.elements.insert(step.1, Element::new(kind));
        self.connect(from, step);
        step.1
    }

    fn connect(&mut self, from: Cell, (port, to): Step) {
        self.elements.entry(from).and_modify(|sender| sender.outputs.extend([port]));
        self.elements.entry(to).and_modify(|receiver| receiver.inputs.extend([port.facing()]));
    }

    fn neuron(&mut self) -> Kind {
        Kind::Neuron { threshold: f64::from(self.rng.random_range(6..=10)) / 20.0 }
    }

    fn synapse(&mut self, hundredths: std::ops::RangeInclusive<i32>) -> Kind {
        let weight = f64::from(self.rng.random_range(hundredths)) / 100.0;
        let refractory = if self.rng.random_bool(0.05) { self.rng.random_range(2..=8) } else { 0 };
        Kind::Synapse { weight, delay: self.rng.random_range(2..=6), refractory }
    }
}
