use petgraph::visit::VisitMap;
use serde::{Deserialize, Serialize};

use super::event_graph::{FireSet, Node};
use super::{Causes, EventGraph};
use crate::network::SynapseIndex;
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

/// A charge event, with the fire that sent it and the fire that it helped to cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub cause: Fire,
    pub synapse: SynapseIndex,
    pub effect: Fire,
}

/// A causality path: the closure of "caused by" from some chosen fires.
pub struct Path<'a> {
    graph: &'a EventGraph<'a>,
    causes: Causes,
    chosen: Vec<Fire>,
    earlier: FireSet,
    later: FireSet,
}

impl<'a> Path<'a> {
    pub fn trace(graph: &'a EventGraph<'a>, chosen: &[Fire], direction: Direction, causes: Causes) -> Self {
        let closure = |wanted, forward| graph.closure(if wanted { chosen } else { &[] }, causes, forward);
        let earlier = closure(direction != Direction::Forward, false);
        let later = closure(direction != Direction::Backward, true);
        Self { graph, causes, chosen: chosen.to_vec(), earlier, later }
    }

    pub fn chosen(&self) -> &[Fire] {
        &self.chosen
    }

    /// The fires on the path, the chosen ones included.
    pub fn fires(&self) -> Log {
        self.nodes().map(|(fire, _)| fire).collect()
    }

    /// The charge events that join the path's fires, in the order in which they were sent.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.nodes().flat_map(move |(cause, node)| {
            let edges = self.graph.edges_from(node, self.causes);
            let on_path = edges.filter(move |(_, next)| self.later.is_visited(&node) || self.earlier.is_visited(next));
            on_path.map(move |(synapse, next)| Link { cause, synapse, effect: self.graph.fire(next) })
        })
    }

    /// The pulses that the path leads back to, each with the fire that it helped to cause, by tick.
    pub fn pulses(&self) -> Vec<(Pulse, Fire)> {
        let earlier = self.nodes().filter(|(_, node)| self.earlier.is_visited(node));
        let into = |(fire, node)| self.graph.pulses_into(node, self.causes).map(move |pulse| (pulse, fire));
        let mut pulses: Vec<_> = earlier.flat_map(into).collect();
        pulses.sort_by_key(|(pulse, _)| (pulse.tick, pulse.neuron));
        pulses
    }

    fn nodes(&self) -> impl Iterator<Item = (Fire, Node)> {
        self.graph.nodes().filter(|(_, node)| self.earlier.is_visited(node) || self.later.is_visited(node))
    }
}
