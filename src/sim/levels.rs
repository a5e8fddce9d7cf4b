//! Charge levels, which the log does not store. They are replayed from its fires by the engine's own rule.

use super::cells::{Cells, units_per_charge};
use super::{Fire, Trial};
use crate::network::{Network, NeuronIndex, Rules, Tick};

/// A checkpoint is kept every so many fires, or twice as many as there are neurons.
const FIRES_PER_CHECKPOINT: usize = 2048;

/// A tick in which a neuron receives something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChargeStep {
    pub tick: Tick,
    /// The sum of the arrivals above 0.
    pub excitation: f64,
    /// The sum of those below 0.
    pub inhibition: f64,
    /// The charge that is tested against the threshold.
    pub tested: f64,
    pub fired: bool,
    /// The charge that the neuron is left with.
    pub left: f64,
}

/// Charge for a neuron, in the engine's units.
#[derive(Clone, Copy)]
struct Arrival {
    tick: Tick,
    neuron: NeuronIndex,
    units: f64,
}

/// The charges of all neurons of one trial, at any tick.
pub struct Levels {
    cells: Cells<f64>,
    units: f64,
    /// The first tick whose arrivals are not yet in `cells`.
    next: Tick,
    /// Earlier values of `next` with their charges, ascending. Made on the way, so that going back is quick.
    checkpoints: Vec<(Tick, Vec<f64>)>,
}

impl Levels {
    pub fn new(network: &Network, silenced: &[NeuronIndex]) -> Self {
        let cells = Cells::new(network, silenced);
        Self { checkpoints: vec![(0, cells.charge.clone())], cells, units: units_per_charge(network.rules()), next: 0 }
    }

    /// Each neuron's charge at the end of a tick. Every call must name the same network and trial.
    pub fn after(&mut self, network: &Network, trial: &Trial, tick: Tick) -> impl Iterator<Item = f64> {
        let end = tick.saturating_add(1).min(last_decision(network, trial));
        let (nearest, charges) = &self.checkpoints[self.checkpoints.partition_point(|(next, _)| *next <= end) - 1];
        if self.next > end || self.next < *nearest {
            self.next = *nearest;
            self.cells.charge.copy_from_slice(charges);
        }
        let stride = FIRES_PER_CHECKPOINT.max(2 * network.neurons().len());
        while self.next < end {
            let newest = self.checkpoints.last().map_or(0, |(next, _)| *next);
            let due = trial.log.fires_in(newest..end).nth(stride).map(|fire| fire.tick + 1);
            let stop = due.unwrap_or(end);
            let mut arrivals = arrivals(network, trial, self.next..stop, |_| true);
            arrivals.sort_by_key(|arrival| (arrival.tick, arrival.neuron));
            for together in arrivals.chunk_by(|a, b| (a.tick, a.neuron) == (b.tick, b.neuron)) {
                self.settle(trial, together);
            }
            self.next = stop;
            self.checkpoints.extend(due.map(|next| (next, self.cells.charge.clone())));
        }
        self.cells.charge[..network.neurons().len()].iter().map(|charge| charge / self.units)
    }

    /// Every change to one neuron's charge, in order.
    pub fn history(network: &Network, silenced: &[NeuronIndex], trial: &Trial, neuron: NeuronIndex) -> Vec<ChargeStep> {
        let mut levels = Self::new(network, silenced);
        let mut sends_to_it = vec![false; network.neurons().len()];
        let incoming = network.synapses().iter().filter(|synapse| synapse.target == neuron);
        incoming.for_each(|synapse| sends_to_it[synapse.source.get()] = true);
        let mut arrivals =
            arrivals(network, trial, 0..last_decision(network, trial), |source| sends_to_it[source.get()]);
        arrivals.retain(|arrival| arrival.neuron == neuron);
        arrivals.sort_by_key(|arrival| arrival.tick);
        arrivals.chunk_by(|a, b| a.tick == b.tick).map(|together| levels.settle(trial, together)).collect()
    }

    /// Takes all the arrivals of one tick at one neuron.
    fn settle(&mut self, trial: &Trial, together: &[Arrival]) -> ChargeStep {
        let (Arrival { tick, neuron, .. }, at) = (together[0], together[0].neuron.get());
        let values = together.iter().map(|arrival| arrival.units);
        let tested = values.clone().fold(self.cells.charge[at], |sum, value| sum + value);
        // The log has the last word on fires, so no rounding can make the replay stray from the run.
        let fired = trial.log.contains(Fire { tick, neuron });
        let (_, left) = self.cells.clamp.decide(tested, f64::NEG_INFINITY, fired, self.cells.keeps_charge[at]);
        self.cells.charge[at] = left;
        let sum = |keep: fn(&f64) -> bool| values.clone().filter(keep).fold(0.0, |sum, value| sum + value) / self.units;
        ChargeStep {
            tick,
            excitation: sum(|value| *value > 0.0),
            inhibition: sum(|value| *value < 0.0),
            tested: tested / self.units,
            fired,
            left: left / self.units,
        }
    }
}

/// The engine stops before a fire could be reported after the end.
fn last_decision(network: &Network, trial: &Trial) -> Tick {
    trial.ticks.saturating_sub(network.rules().report_lag())
}

/// The pulses within some ticks, and the charge events that the chosen neurons cause there.
fn arrivals(
    network: &Network,
    trial: &Trial,
    ticks: std::ops::Range<Tick>,
    is_chosen: impl Fn(NeuronIndex) -> bool,
) -> Vec<Arrival> {
    let (scale, is_whole) = (units_per_charge(network.rules()), matches!(network.rules(), Rules::Nida { .. }));
    let arrival = |tick, neuron, value: f64| Arrival {
        tick,
        neuron,
        units: if is_whole { (value * scale).round() } else { value },
    };
    let pulses = &trial.pulses()[trial.pulses().partition_point(|pulse| pulse.tick < ticks.start)..];
    let pulses = pulses.iter().take_while(|pulse| pulse.tick < ticks.end);
    let mut found: Vec<_> = pulses.map(|pulse| arrival(pulse.tick, pulse.neuron, pulse.value)).collect();
    let senders = trial.log.fires_in(ticks.start.saturating_sub(network.max_delay())..ticks.end);
    for fire in senders.filter(|fire| is_chosen(fire.neuron)) {
        let due = network.outgoing(fire.neuron).iter().filter(|synapse| ticks.contains(&(fire.tick + synapse.delay)));
        found.extend(due.map(|synapse| arrival(fire.tick + synapse.delay, synapse.target, synapse.weight)));
    }
    found
}
