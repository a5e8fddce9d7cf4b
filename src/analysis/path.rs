use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Causes, EventGraph, Link};
use crate::network::{Network, NeuronId, Tick};
use crate::sim::{Fire, Log, Pulse};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// To the pulses that led to the fire
    #[default]
    Backward,
    /// To everything that the fire led to
    Forward,
    /// The union of those two
    Both,
}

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
}

fn list(names: &[FireName]) -> String {
    names.iter().map(FireName::to_string).collect::<Vec<_>>().join(" and ")
}

impl FireName {
    pub fn of(fire: Fire, network: &Network) -> Self {
        Self { neuron: network.neuron(fire.neuron).id, tick: fire.tick + network.rules().report_lag() }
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
        let parse = |(id, tick): (&str, &str)| Some(Self { neuron: NeuronId(id.parse().ok()?), tick: tick.parse().ok()? });
        text.split_once('@').and_then(parse).ok_or("expected a neuron id and a tick, such as 7@120")
    }
}

/// A causality path: the closure of "caused by" from some chosen fires.
#[derive(Clone, Debug)]
pub struct Path {
    causes: Causes,
    chosen: Vec<Fire>,
    earlier: Vec<Fire>,
    later: Vec<Fire>,
}

impl Path {
    pub fn trace(graph: &EventGraph, chosen: &[Fire], direction: Direction, causes: Causes) -> Self {
        let closure = |wanted, forward| if wanted { graph.closure(chosen, causes, forward) } else { Vec::new() };
        Self {
            causes,
            chosen: chosen.to_vec(),
            earlier: closure(direction != Direction::Forward, false),
            later: closure(direction != Direction::Backward, true),
        }
    }

    pub fn chosen(&self) -> &[Fire] {
        &self.chosen
    }

    /// The fires on the path, the chosen ones included.
    pub fn fires(&self) -> Log {
        Log::from_fires([&self.earlier[..], &self.later].concat())
    }

    /// The charge events that join the path's fires, in the order in which they were sent.
    pub fn links(&self, graph: &EventGraph) -> Vec<Link> {
        let backward = self.earlier.iter().flat_map(|&fire| graph.links_into(fire, self.causes));
        let forward = self.later.iter().flat_map(|&fire| graph.links_from(fire, self.causes));
        let mut links: Vec<_> = backward.chain(forward).collect();
        links.sort_unstable();
        links.dedup();
        links
    }

    /// The pulses that the path leads back to, each with the fire that it helped to cause, by tick.
    pub fn pulses(&self, graph: &EventGraph) -> Vec<(Pulse, Fire)> {
        let into = |&fire| graph.pulses_into(fire, self.causes).map(move |pulse| (pulse, fire));
        let mut pulses: Vec<_> = self.earlier.iter().flat_map(into).collect();
        pulses.sort_by_key(|(pulse, _)| (pulse.tick, pulse.neuron));
        pulses
    }
}
