use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::network::{Network, NeuronId, Tick};
use crate::sim::{Fire, Log};

/// A fire as users name it, `ID@TICK`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FireName {
    pub neuron: NeuronId,
    pub tick: Tick,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    #[error("no neuron has the id {0}")]
    UnknownNeuron(NeuronId),
    #[error("neuron {0} never fires in this run")]
    NeverFires(NeuronId),
    #[error("neuron {} does not fire at tick {}; nearest: {}", .asked.neuron, .asked.tick, list(.nearest))]
    NoSuchFire { asked: FireName, nearest: Vec<FireName> },
    #[error("{0}")]
    NoSuchEvent(String),
}

fn list(names: &[FireName]) -> String {
    names.iter().map(FireName::to_string).collect::<Vec<_>>().join(" and ")
}

impl FireName {
    pub fn of(fire: Fire, network: &Network) -> Self {
        Self { neuron: network.neuron(fire.neuron).id, tick: fire.shown_tick(network) }
    }

    pub fn find(self, network: &Network, log: &Log) -> Result<Fire, TraceError> {
        let neuron = network.find(self.neuron).ok_or(TraceError::UnknownNeuron(self.neuron))?;
        let decided = self.tick.checked_sub(network.rules().report_lag());
        if let Some(fire) = decided.map(|tick| Fire { tick, neuron }).filter(|&fire| log.contains(fire)) {
            return Ok(fire);
        }
        let (split, own) = (decided.unwrap_or(0), |fire: &Fire| fire.neuron == neuron);
        let around = [log.fires_in(0..split).rfind(own), log.fires_in(split..Tick::MAX).find(own)];
        let nearest: Vec<_> = around.into_iter().flatten().map(|fire| Self::of(fire, network)).collect();
        Err(if nearest.is_empty() {
            TraceError::NeverFires(self.neuron)
        } else {
            TraceError::NoSuchFire { asked: self, nearest }
        })
    }
}

impl fmt::Display for FireName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.neuron, self.tick)
    }
}

impl FromStr for FireName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(id, tick): (&str, &str)| Some(Self { neuron: NeuronId(id.parse().ok()?), tick: tick.parse().ok()? });
        text.split_once('@').and_then(parse).ok_or("expected a neuron id and a tick, such as 7@120")
    }
}
