//! A causality path, prepared for showing.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::analysis::{Causes, Direction, EventGraph, FireName, Path, TraceError};
use crate::network::{Network, Tick};
use crate::sim::{Fire, Log, Pulse};

/// Scripts and saved views store this, as `trace fire=7@120 direction=both`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraceRequest {
    #[serde(with = "as_text")]
    pub fire: FireName,
    #[serde(default)]
    pub direction: Direction,
    /// The causes that are shown bold.
    #[serde(default = "trigger")]
    pub causes: Causes,
    /// Whether all other causes are shown faint behind them.
    #[serde(default = "yes")]
    pub faint_causes: bool,
}

fn trigger() -> Causes {
    Causes::Trigger
}

fn yes() -> bool {
    true
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::FireName;

    pub fn serialize<S: Serializer>(fire: &FireName, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(fire)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FireName, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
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
    /// Charge events: the tick at which they were sent, and a range of one neuron's synapses.
    pub sent: Vec<(Tick, Range<u32>)>,
}

pub struct Trace {
    pub request: TraceRequest,
    pub fire: Fire,
    pub bold: TraceLayer,
    pub faint: Option<TraceLayer>,
    pub neurons: Vec<Emphasis>,
    pub synapses: Vec<Emphasis>,
    /// From the bold path's first pulse, or else the faint one's, to its last fire.
    pub span: RangeInclusive<Tick>,
}

impl TraceLayer {
    fn new(path: &Path, emphasis: Emphasis) -> Self {
        let (mut sent, mut sender): (Vec<(Tick, Range<u32>)>, _) = (Vec::new(), None);
        path.links().for_each(|link| match (sender.replace(link.cause) == Some(link.cause), sent.last_mut()) {
            (true, Some((_, synapses))) if synapses.end == link.synapse.0 => synapses.end += 1,
            _ => sent.push((link.cause.tick, link.synapse.0..link.synapse.0 + 1)),
        });
        Self {
            emphasis,
            pulses: path.pulses().into_iter().map(|(pulse, _)| pulse).collect(),
            fires: path.fires(),
            sent,
        }
    }
}

impl Scene {
    /// A request for another fire, with the settings of the path on show.
    pub fn request_for(&self, fire: Fire) -> TraceRequest {
        let fire = FireName::of(fire, self.network());
        self.trace().map_or(TraceRequest::new(fire), |trace| TraceRequest { fire, ..trace.request })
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
            layer
                .sent
                .iter()
                .for_each(|(_, sent)| synapses[sent.start as usize..sent.end as usize].fill(layer.emphasis));
        }
        Ok(Self { request, fire, span: span(&bold, faint.as_ref(), network), bold, faint, neurons, synapses })
    }

    /// The faint layer first.
    pub fn layers(&self) -> impl Iterator<Item = &TraceLayer> {
        self.faint.iter().chain([&self.bold])
    }
}

fn span(bold: &TraceLayer, faint: Option<&TraceLayer>, network: &Network) -> RangeInclusive<Tick> {
    let pulse = bold.pulses.first().or(faint.and_then(|faint| faint.pulses.first())).map(|pulse| pulse.tick);
    let first = bold.fires.fires().next().map(|fire| fire.tick).into_iter().chain(pulse).min();
    let last = bold.fires.fires().next_back().map(|fire| fire.shown_tick(network));
    first.unwrap_or(0)..=last.unwrap_or(0)
}
