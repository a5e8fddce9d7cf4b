//! A causality path, prepared for showing.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::analysis::{Causes, Direction, EventGraph, FireName, Path, TraceError};
use crate::network::{Network, SynapseIndex, Tick};
use crate::sim::{Fire, Log, Pulse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceRequest {
    pub fire: FireName,
    pub direction: Direction,
    /// The causes that are shown bold.
    pub causes: Causes,
    /// Whether all other causes are shown faint behind them.
    pub faint_causes: bool,
}

impl TraceRequest {
    /// In a busy network all causes reach most of the run, so the trigger path leads.
    pub fn new(fire: FireName) -> Self {
        Self { fire, direction: Direction::Backward, causes: Causes::Trigger, faint_causes: true }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Emphasis {
    #[default]
    OffPath,
    Faint,
    Bold,
}

/// The events of one path, each list in order of time.
pub struct TraceLayer {
    pub emphasis: Emphasis,
    pub pulses: Vec<Pulse>,
    pub fires: Log,
    /// Charge events, by the tick at which they were sent.
    pub sent: Vec<(Tick, SynapseIndex)>,
}

pub struct Trace {
    pub request: TraceRequest,
    pub fire: Fire,
    pub bold: TraceLayer,
    pub faint: Option<TraceLayer>,
    pub neurons: Vec<Emphasis>,
    pub synapses: Vec<Emphasis>,
    /// From the bold path's first event to its last, as users see them.
    pub span: RangeInclusive<Tick>,
}

impl TraceLayer {
    fn new(path: &Path, emphasis: Emphasis) -> Self {
        Self {
            emphasis,
            pulses: path.pulses().into_iter().map(|(pulse, _)| pulse).collect(),
            fires: path.fires(),
            sent: path.links().map(|link| (link.cause.tick, link.synapse)).collect(),
        }
    }
}

impl Trace {
    /// Takes as long as the run is large, so a window calls it in the background and then
    /// [`Scene::show_trace`].
    pub fn new(scene: &Scene, request: TraceRequest) -> Result<Self, TraceError> {
        let network = scene.network();
        let fire = request.fire.find(network, &scene.trial().log)?;
        let graph = EventGraph::new(network, scene.trial());
        let layer =
            |causes, emphasis| TraceLayer::new(&Path::trace(&graph, &[fire], request.direction, causes), emphasis);
        let bold = layer(request.causes, Emphasis::Bold);
        let faint =
            (request.faint_causes && request.causes != Causes::All).then(|| layer(Causes::All, Emphasis::Faint));

        let mut neurons = vec![Emphasis::OffPath; network.neurons().len()];
        let mut synapses = vec![Emphasis::OffPath; network.synapses().len()];
        for layer in faint.iter().chain([&bold]) {
            layer.fires.fires().for_each(|fire| neurons[fire.neuron.get()] = layer.emphasis);
            layer.sent.iter().for_each(|(_, synapse)| synapses[synapse.get()] = layer.emphasis);
        }
        Ok(Self { request, fire, span: span(&bold, network), bold, faint, neurons, synapses })
    }

    /// The faint layer first.
    pub fn layers(&self) -> impl Iterator<Item = &TraceLayer> {
        self.faint.iter().chain([&self.bold])
    }
}

fn span(layer: &TraceLayer, network: &Network) -> RangeInclusive<Tick> {
    let first =
        layer.fires.fires().next().map(|fire| fire.tick).into_iter().chain(layer.pulses.first().map(|p| p.tick));
    let last = layer.fires.fires().next_back().map(|fire| FireName::of(fire, network).tick);
    first.min().unwrap_or(0)..=last.unwrap_or(0)
}
