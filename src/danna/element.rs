use std::collections::BTreeSet;

use super::Port;
use crate::network::{MAX_TICKS, Rules, Tick};

/// A chain through every cell of the largest array still has a delay that the simulator takes.
pub const MAX_DELAY: Tick = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Neuron { threshold: f64 },
    Synapse { weight: f64, delay: Tick, refractory: Tick },
    Passthru,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Neuron { .. } => "neuron",
            Self::Synapse { .. } => "synapse",
            Self::Passthru => "passthru",
        }
    }

    /// The ticks for which the element holds an event.
    pub fn delay(self) -> Tick {
        if let Self::Synapse { delay, .. } = self { delay } else { 0 }
    }

    /// With its numbers as the simulator reads them.
    pub(super) fn checked(self) -> Result<Self, String> {
        let read =
            |name: &str, value| Rules::default().read_value(value).map_err(|error| format!("the {name} {error}"));
        match self {
            Self::Neuron { threshold } => Ok(Self::Neuron { threshold: read("threshold", threshold)? }),
            Self::Synapse { delay, .. } if !(1..=MAX_DELAY).contains(&delay) => {
                Err(format!("the delay is {delay}, and must be from 1 to {MAX_DELAY} ticks"))
            }
            Self::Synapse { refractory, .. } if refractory > MAX_TICKS => {
                Err(format!("the refractory period {refractory} is beyond the limit of {MAX_TICKS} ticks"))
            }
            Self::Synapse { weight, delay, refractory } => {
                Ok(Self::Synapse { weight: read("weight", weight)?, delay, refractory })
            }
            Self::Passthru => Ok(self),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Takes pulses from outside the array.
    Input,
    #[default]
    Hidden,
    /// Passes its events out of the array.
    Output,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Hidden => "hidden",
            Self::Output => "output",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub kind: Kind,
    pub role: Role,
    pub name: Option<Box<str>>,
    /// The ports that are enabled as inputs. A port may be an output as well.
    pub inputs: BTreeSet<Port>,
    pub outputs: BTreeSet<Port>,
}

impl Element {
    /// Hidden, and with no port enabled.
    pub fn new(kind: Kind) -> Self {
        Self { kind, role: Role::Hidden, name: None, inputs: BTreeSet::new(), outputs: BTreeSet::new() }
    }

    /// Whether it becomes a neuron of the network, and not a stretch of a synapse.
    pub fn is_node(&self) -> bool {
        match self.kind {
            Kind::Neuron { .. } => true,
            Kind::Synapse { refractory, .. } => refractory > 0 || self.role == Role::Output,
            Kind::Passthru => self.role == Role::Input,
        }
    }

    /// The furthest ring in which a port is enabled.
    pub fn reach(&self) -> u32 {
        self.inputs.last().max(self.outputs.last()).map_or(0, |port| port.ring)
    }
}
