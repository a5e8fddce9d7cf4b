//! The event loop. It jumps from one tick with arrivals to the next.

use super::cells::{Cells, Charge, units_per_charge};
use super::queue::{Arrival, Queue};
use super::{Log, Pulse};
use crate::network::{Network, NeuronIndex, Tick};

/// A quicker way than the queue to carry the charge of some ticks.
pub(super) trait FastLane<C> {
    /// Whether it may hold charge that arrives at `tick`.
    fn holds(&self, tick: Tick) -> bool;
    /// Takes on the charge that these fires send down synapses of up to some delay, and gives that delay.
    fn send(&mut self, tick: Tick, fired: &[NeuronIndex]) -> Tick;
    /// Delivers its own arrivals and `due`, and lists the neurons that fire in ascending order.
    fn settle(&mut self, tick: Tick, due: &[Arrival<C>], cells: &mut Cells<C>, fired: &mut Vec<NeuronIndex>);
}

pub(super) struct Engine<'a, C> {
    network: &'a Network,
    units: f64,
    cells: Cells<C>,
    /// Clear between ticks.
    reached: Vec<bool>,
}

impl<'a, C: Charge> Engine<'a, C> {
    pub fn new(network: &'a Network, silenced: &[NeuronIndex]) -> Self {
        let (units, reached) = (units_per_charge(network.rules()), vec![false; network.neurons().len()]);
        Self { network, units, cells: Cells::new(network, silenced), reached }
    }

    /// Runs one trial up to `end`. If the log would pass `most_fires`, also gives the tick it stopped at.
    pub fn run(
        &mut self,
        mut pulses: &[Pulse],
        end: Tick,
        most_fires: usize,
        mut fast_lane: Option<&mut dyn FastLane<C>>,
    ) -> (Log, Option<Tick>) {
        self.cells.reset();
        let mut queue = Queue::new(self.network.max_delay());
        let (mut log, mut due, mut fired) = (Log::default(), Vec::new(), Vec::new());
        let (mut tick, watch) = (0, super::Watch::current());
        loop {
            let busy_lane = fast_lane.as_deref_mut().filter(|lane| lane.holds(tick));
            if busy_lane.is_none() {
                tick = pulses.first().map(|pulse| pulse.tick).into_iter().chain(queue.next_tick()).min().unwrap_or(end);
            }
            if tick >= end {
                return (log, None);
            }
            if watch.as_ref().is_some_and(|watch| watch.stops_at(tick, end)) {
                return (log, Some(tick));
            }
            due.clear();
            while let Some((pulse, rest)) = pulses.split_first().filter(|(pulse, _)| pulse.tick == tick) {
                due.push((pulse.neuron, C::from_units(pulse.value * self.units)));
                pulses = rest;
            }
            queue.take(tick, &mut due);

            fired.clear();
            match busy_lane {
                Some(lane) => lane.settle(tick, &due, &mut self.cells, &mut fired),
                None => self.settle(tick, &due, &mut fired),
            }
            if log.len() + fired.len() > most_fires {
                return (log, Some(tick));
            }
            log.push(tick, &fired);
            self.cells.rest(&fired, tick);
            let carried = fast_lane.as_deref_mut().map_or(0, |lane| lane.send(tick, &fired));
            if carried < self.network.max_delay() {
                self.send(tick, &mut fired, carried, &mut queue);
            }
            tick += 1;
        }
    }

    fn settle(&mut self, tick: Tick, due: &[Arrival<C>], fired: &mut Vec<NeuronIndex>) {
        for &(neuron, weight) in due {
            self.cells.charge[neuron.get()] = self.cells.charge[neuron.get()] + weight;
            if !std::mem::replace(&mut self.reached[neuron.get()], true) {
                fired.push(neuron);
            }
        }
        fired.retain(|&neuron| {
            self.reached[neuron.get()] = false;
            self.cells.settle(neuron, tick)
        });
        fired.sort_unstable();
    }

    fn send(&self, tick: Tick, fired: &mut [NeuronIndex], carried: Tick, queue: &mut Queue<C>) {
        if C::ROUNDS && self.network.has_positions() {
            // Indices follow positions, which must not decide the order of a float sum.
            fired.sort_by_cached_key(|&neuron| self.network.neuron(neuron).id);
        }
        for &neuron in fired.iter() {
            let outgoing = self.network.outgoing(neuron);
            let left = outgoing.iter().rev().take_while(|synapse| synapse.delay > carried).count();
            for synapse in &outgoing[outgoing.len() - left..] {
                queue.push(tick, synapse.delay, (synapse.target, C::from_units(synapse.weight * self.units)));
            }
        }
    }
}
