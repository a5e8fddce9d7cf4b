use crate::network::{Network, NeuronIndex, SynapseIndex, Tick};
use crate::sim::{Fire, Pulse};

/// Anything that a path can start from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Fire(Fire),
    Arrival(Arrival),
}

/// Charge that reaches a neuron.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Pulse(Pulse),
    Charge { synapse: SynapseIndex, sent: Tick },
}

impl Event {
    pub fn fire(self) -> Option<Fire> {
        if let Self::Fire(fire) = self { Some(fire) } else { None }
    }

    pub fn arrival(self) -> Option<Arrival> {
        if let Self::Arrival(arrival) = self { Some(arrival) } else { None }
    }

    /// Where and when users see it.
    pub fn place(self, network: &Network) -> (NeuronIndex, Tick) {
        match self {
            Self::Fire(fire) => (fire.neuron, fire.shown_tick(network)),
            Self::Arrival(arrival) => (arrival.neuron(network), arrival.tick(network)),
        }
    }
}

impl Arrival {
    pub fn tick(self, network: &Network) -> Tick {
        match self {
            Self::Pulse(pulse) => pulse.tick,
            Self::Charge { synapse, sent } => sent + network.synapse(synapse).delay,
        }
    }

    /// The neuron that receives it.
    pub fn neuron(self, network: &Network) -> NeuronIndex {
        match self {
            Self::Pulse(pulse) => pulse.neuron,
            Self::Charge { synapse, .. } => network.synapse(synapse).target,
        }
    }

    pub fn value(self, network: &Network) -> f64 {
        match self {
            Self::Pulse(pulse) => pulse.value,
            Self::Charge { synapse, .. } => network.synapse(synapse).weight,
        }
    }

    pub fn sender(self, network: &Network) -> Option<Fire> {
        let Self::Charge { synapse, sent } = self else { return None };
        Some(Fire { tick: sent, neuron: network.synapse(synapse).source })
    }

    pub fn pulse(self) -> Option<Pulse> {
        if let Self::Pulse(pulse) = self { Some(pulse) } else { None }
    }
}
