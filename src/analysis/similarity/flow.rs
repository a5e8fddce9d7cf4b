use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use super::spikes::{Trains, of_trains};
use super::{Measure, Refusal, Subject};
use crate::analysis::{Arrival, Causes, Direction, EventGraph, Path};
use crate::network::{Network, NeuronId, NeuronIndex, SynapseIndex};
use crate::sim::Fire;

const MAX_TERMINALS: usize = 2000;

/// Information-flow similarity: along each pair of associated paths, the fires that start a chain of
/// causes, and the fires that end one, are compared as spike trains.
pub struct Flow<'a> {
    pub tolerance: f64,
    /// With none, all the excitatory routes from the nth input to the mth output are associated, for every n and m.
    pub paths: &'a [PathSet],
}

/// Associated paths as neuron ids, one for each network or one for all: `3>17>28=3>9>12>28`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathSet(pub Vec<Vec<NeuronId>>);

/// The two numbers of a path, and whether these are the fires at its end.
type Key = (usize, usize, bool);

impl Measure for Flow<'_> {
    type Features = Trains<Key>;

    fn features(&self, Subject { network, trial, place }: Subject) -> Result<Self::Features, Refusal> {
        let graph = EventGraph::new(network, trial);
        if self.paths.is_empty() {
            return between_terminals(&graph);
        }
        let mut trains = Trains::new();
        for (number, set) in self.paths.iter().enumerate() {
            let own = if set.0.len() == 1 { set.0.first() } else { set.0.get(place) };
            let hops = hops(network, own.ok_or_else(|| Refusal::new("name a path for each network, or one for all"))?)?;
            let source = hops[0].0;
            let chains =
                graph.fire_ticks(source).iter().map(|&tick| Fire { tick, neuron: source }).map(|fire| (fire, fire));
            let chains = hops.iter().fold(chains.collect::<BTreeSet<_>>(), |chains, (_, synapses)| {
                let onward = |(start, last): (Fire, Fire)| {
                    let charges = synapses.iter().map(move |&synapse| Arrival::Charge { synapse, sent: last.tick });
                    charges.filter_map(|charge| graph.effect_of(charge, Causes::All)).map(move |next| (start, next))
                };
                chains.into_iter().flat_map(onward).collect()
            });
            for is_end in [false, true] {
                let ticks: BTreeSet<_> =
                    chains.iter().map(|chain| if is_end { chain.1 } else { chain.0 }.shown_tick(network)).collect();
                trains.insert((number, 0, is_end), ticks.into_iter().collect());
            }
        }
        Ok(trains)
    }

    fn similarity(&self, a: &Self::Features, b: &Self::Features) -> f64 {
        of_trains(a, b, self.tolerance)
    }
}

/// Each neuron of a path but the last, with its synapses to the next.
fn hops(network: &Network, ids: &[NeuronId]) -> Result<Vec<(NeuronIndex, Vec<SynapseIndex>)>, Refusal> {
    let hop = |ends: &[NeuronId]| {
        let found = network.find(ends[0]).map(|source| {
            let outgoing = network.outgoing_range(source).map(|index| SynapseIndex(index as u32));
            (
                source,
                outgoing
                    .filter(|&index| network.neuron(network.synapse(index).target).id == ends[1])
                    .collect::<Vec<_>>(),
            )
        });
        found
            .filter(|(_, synapses)| !synapses.is_empty())
            .ok_or_else(|| Refusal(format!("{} has no synapse {}>{}", network.name(), ends[0], ends[1])))
    };
    if ids.len() < 2 { Err(Refusal::new("a path has at least two neurons")) } else { ids.windows(2).map(hop).collect() }
}

fn between_terminals(graph: &EventGraph) -> Result<Trains<Key>, Refusal> {
    let (network, mut trains) = (graph.network(), Trains::new());
    if network.inputs().len() + network.outputs().len() > MAX_TERMINALS {
        return Err(Refusal(format!("over {MAX_TERMINALS} inputs and outputs are too many to pair; name the paths")));
    }
    let sides = [
        (network.inputs(), network.outputs(), Direction::Forward),
        (network.outputs(), network.inputs(), Direction::Backward),
    ];
    for (near, far, direction) in sides {
        let places: BTreeMap<_, _> = far.iter().zip(0..).collect();
        for (own, &neuron) in near.iter().enumerate().filter(|&(_, &neuron)| !graph.fire_ticks(neuron).is_empty()) {
            let fires: Vec<_> = graph.fire_ticks(neuron).iter().map(|&tick| Fire { tick, neuron }).collect();
            for fire in Path::trace(graph, &fires, direction, Causes::Excitatory).fires().fires() {
                let Some(&other) = places.get(&fire.neuron) else { continue };
                let key = if direction == Direction::Forward { (own, other, true) } else { (other, own, false) };
                trains.entry(key).or_default().push(fire.shown_tick(network));
            }
        }
    }
    Ok(trains)
}

impl FromStr for PathSet {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = |ids: &str| {
            ids.split('>')
                .map(|id| id.trim().parse().ok().map(NeuronId))
                .collect::<Option<Vec<_>>>()
                .filter(|ids| ids.len() > 1)
        };
        text.split('=')
            .map(path)
            .collect::<Option<_>>()
            .map(Self)
            .ok_or("expected neuron ids such as 3>17>28, or 3>17>28=3>9>28 for two networks")
    }
}
