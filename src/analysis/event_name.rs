//! Events as users name them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Arrival, Event, FireName, TraceError};
use crate::network::{Element, ElementName, Network, NeuronId, Tick};
use crate::sim::{Fire, Trial};

const FORMS: &str = "expected a fire such as 7@120, a charge event such as 3>7@125, a pulse such as pulse:3@12, \
                     or first-output, last-output, all-outputs, first-in-window, last-in-window or all-in-window";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventName {
    /// `7@120`
    Fire(FireName),
    /// `3>7@125`, by the tick at which it arrives.
    Charge { synapse: ElementName, tick: Tick },
    /// `pulse:3@12`
    Pulse { neuron: NeuronId, tick: Tick },
    /// Such as `last-output`, or `first output fire in the decision window`.
    Outputs { which: Which, in_window: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    First,
    Last,
    All,
}

/// One or more names, written with commas between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct EventNames(pub Vec<EventName>);

impl EventName {
    pub fn of(event: Event, network: &Network) -> Self {
        let (neuron, tick) = event.place(network);
        match event {
            Event::Fire(fire) => Self::Fire(FireName::of(fire, network)),
            Event::Arrival(Arrival::Pulse(_)) => Self::Pulse { neuron: network.neuron(neuron).id, tick },
            Event::Arrival(Arrival::Charge { synapse, .. }) => {
                Self::Charge { synapse: Element::Synapse(synapse).name(network), tick }
            }
        }
    }

    /// What a network's answer rests on: its output fires, in the decision window if it has one.
    pub fn deciding(network: &Network) -> Self {
        Self::Outputs { which: Which::All, in_window: network.protocol().is_some() }
    }

    /// At least one event. If there is none, the error names the nearest.
    pub fn find(&self, network: &Network, trial: &Trial) -> Result<Vec<Event>, TraceError> {
        let (candidates, wanted): (Vec<_>, _) = match *self {
            Self::Fire(name) => return Ok(vec![Event::Fire(name.find(network, &trial.log)?)]),
            Self::Charge { synapse: ref name, tick } => {
                let Some(Element::Synapse(synapse)) = name.find(network) else {
                    return Err(TraceError::NoSuchEvent(format!("the network has no synapse {name}")));
                };
                let sent = trial.log.fires().filter(|fire| fire.neuron == network.synapse(synapse).source);
                let charges = sent.map(|fire| Arrival::Charge { synapse, sent: fire.tick });
                (
                    charges.filter(|charge| charge.tick(network) < trial.ticks).map(Event::Arrival).collect(),
                    tick..tick.saturating_add(1),
                )
            }
            Self::Pulse { neuron: id, tick } => {
                let neuron = network.find(id).ok_or(TraceError::UnknownNeuron(id))?;
                let own = trial.pulses().iter().filter(|pulse| pulse.neuron == neuron);
                (own.map(|&pulse| Event::Arrival(Arrival::Pulse(pulse))).collect(), tick..tick.saturating_add(1))
            }
            Self::Outputs { in_window, .. } => {
                let no_window = || TraceError::NoSuchEvent("the network has no task, and so no decision window".into());
                let ticks =
                    if in_window { network.protocol().ok_or_else(no_window)?.window.clone() } else { 0..Tick::MAX };
                let is_output = |fire: &Fire| network.role(fire.neuron).output;
                (trial.log.fires().filter(is_output).map(Event::Fire).collect(), ticks)
            }
        };
        let from = |tick| candidates.partition_point(|event| event.place(network).1 < tick);
        let (start, end) = (from(wanted.start), from(wanted.end));
        if start == end {
            let nearest = &candidates[start.saturating_sub(1)..candidates.len().min(start + 1)];
            return Err(self.absence(nearest.iter().map(|&event| Self::of(event, network).to_string()).collect()));
        }
        // Outputs that fire together are all the first, or all the last.
        let tick_of = |at: usize| candidates[at].place(network).1;
        Ok(match self {
            Self::Outputs { which: Which::First, .. } => candidates[start..from(tick_of(start) + 1)].to_vec(),
            Self::Outputs { which: Which::Last, .. } => candidates[from(tick_of(end - 1))..end].to_vec(),
            _ => candidates[start..end].to_vec(),
        })
    }

    fn absence(&self, nearest: Vec<String>) -> TraceError {
        let (missing, never) = match self {
            Self::Charge { synapse, tick } => {
                (format!("no charge arrives through {synapse} at tick {tick}"), ", nor at any other")
            }
            Self::Pulse { neuron, tick } => {
                (format!("neuron {neuron} gets no pulse at tick {tick}"), ", nor at any other")
            }
            Self::Outputs { in_window: true, .. } => {
                ("no output fires in the decision window".into(), ", nor outside it")
            }
            _ => ("no output fires".into(), " in this run"),
        };
        TraceError::NoSuchEvent(if nearest.is_empty() {
            missing + never
        } else {
            format!("{missing}; nearest: {}", nearest.join(" and "))
        })
    }

    /// In words, to follow "the path to".
    pub fn describe(&self, network: &Network) -> String {
        let called = |id: NeuronId| network.find(id).map(|neuron| network.neuron(neuron).mention()).unwrap_or_default();
        match self {
            Self::Fire(FireName { neuron, tick }) => format!("the fire of {} at tick {tick}", called(*neuron)),
            Self::Charge { synapse, tick } => format!("the charge through {synapse} at tick {tick}"),
            Self::Pulse { neuron, tick } => format!("the pulse to {} at tick {tick}", called(*neuron)),
            Self::Outputs { which, in_window } => {
                let fires = ["the first output fire", "the last output fire", "the output fires"][*which as usize];
                format!("{fires}{}", if *in_window { " in the decision window" } else { "" })
            }
        }
    }

    fn from_words(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let is_filler = |word: &&str| matches!(*word, "" | "the" | "in" | "fire" | "fires" | "decision");
        let words: Vec<_> = text.split([' ', '-', '_']).filter(|word| !is_filler(word)).collect();
        let (which, rest) = match words.split_first()? {
            (&"first", rest) => (Which::First, rest),
            (&"last", rest) => (Which::Last, rest),
            (&"all", rest) => (Which::All, rest),
            _ => return None,
        };
        match rest {
            ["output" | "outputs"] => Some(Self::Outputs { which, in_window: false }),
            ["window"] | ["output" | "outputs", "window"] => Some(Self::Outputs { which, in_window: true }),
            _ => None,
        }
    }
}

impl fmt::Display for EventName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fire(name) => name.fmt(f),
            Self::Charge { synapse, tick } => write!(f, "{synapse}@{tick}"),
            Self::Pulse { neuron, tick } => write!(f, "pulse:{neuron}@{tick}"),
            Self::Outputs { which: Which::All, in_window: false } => f.write_str("all-outputs"),
            Self::Outputs { which, in_window } => {
                write!(
                    f,
                    "{}-{}",
                    ["first", "last", "all"][*which as usize],
                    if *in_window { "in-window" } else { "output" }
                )
            }
        }
    }
}

impl FromStr for EventName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((subject, tick)) = text.trim().split_once('@') else { return Self::from_words(text).ok_or(FORMS) };
        let (tick, pulsed) = (tick.parse().map_err(|_| FORMS)?, subject.strip_prefix("pulse:"));
        match (pulsed.unwrap_or(subject).parse(), pulsed) {
            (Ok(ElementName::Neuron(neuron)), None) => Ok(Self::Fire(FireName { neuron, tick })),
            (Ok(ElementName::Neuron(neuron)), Some(_)) => Ok(Self::Pulse { neuron, tick }),
            (Ok(synapse @ ElementName::Synapse { .. }), None) => Ok(Self::Charge { synapse, tick }),
            _ => Err(FORMS),
        }
    }
}

impl EventNames {
    /// Each event once.
    pub fn find(&self, network: &Network, trial: &Trial) -> Result<Vec<Event>, TraceError> {
        let mut events = Vec::new();
        for name in &self.0 {
            let mut found = name.find(network, trial)?;
            found.retain(|event| !events.contains(event));
            events.extend(found);
        }
        Ok(events)
    }

    pub fn describe(&self, network: &Network) -> String {
        match &self.0[..] {
            [only] => only.describe(network),
            several => format!("{} chosen events", several.len()),
        }
    }
}

impl From<EventName> for EventNames {
    fn from(name: EventName) -> Self {
        Self(vec![name])
    }
}

impl From<FireName> for EventNames {
    fn from(name: FireName) -> Self {
        EventName::Fire(name).into()
    }
}

impl fmt::Display for EventNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(EventName::to_string).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for EventNames {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for EventNames {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<EventNames> for String {
    fn from(names: EventNames) -> Self {
        names.to_string()
    }
}
