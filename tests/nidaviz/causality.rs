use std::collections::BTreeSet;

use nidaviz::analysis::{Causes, Direction, EventGraph, Path};

use crate::plain::{Arrival, Case, PlainFire, by_id};

/// Every counted arrival with the fire that it caused, straight from the definition.
fn all_edges<'a>(
    case: &Case,
    fires: &[PlainFire],
    arrivals: &'a [Arrival],
    causes: Causes,
) -> Vec<(&'a Arrival, PlainFire)> {
    let by_neuron: BTreeSet<_> = fires.iter().map(|&(tick, id)| (id, tick)).collect();
    let edge = |arrival: &'a Arrival| {
        let &(id, tick) =
            by_neuron.range((arrival.neuron, arrival.tick)..).next().filter(|next| next.0 == arrival.neuron)?;
        let in_time = tick == arrival.tick || (causes != Causes::Trigger && !case.neuron(id).leaky);
        (in_time && (causes == Causes::All || arrival.weight > 0.0)).then_some((arrival, (tick, id)))
    };
    arrivals.iter().filter_map(edge).collect()
}

/// Edges are in order of time, so one pass in the right direction reaches everything.
fn reached(chosen: &[PlainFire], edges: impl Iterator<Item = (PlainFire, PlainFire)>) -> BTreeSet<PlainFire> {
    let mut reached = BTreeSet::from_iter(chosen.iter().copied());
    for (from, to) in edges {
        if reached.contains(&from) {
            reached.insert(to);
        }
    }
    reached
}

#[test]
fn paths_match_an_explicit_event_graph() {
    let mut longest = 0;
    for seed in 0..80 {
        let case = Case { ticks: 100, ..Case::random(seed) };
        let (run, (fires, arrivals)) = (case.run_fast(), case.run_plain());
        let (graph, log) = (EventGraph::new(&run.network, &run.trials[0]), &run.trials[0].log);
        let chosen: Vec<_> = log.fires().skip(log.len() / 2).step_by(log.len() / 3 + 1).collect();
        let name = |fire: nidaviz::sim::Fire| (fire.tick, run.network.neuron(fire.neuron).id.0);
        let names: Vec<_> = chosen.iter().copied().map(name).collect();

        for causes in [Causes::All, Causes::Excitatory, Causes::Trigger] {
            let edges = all_edges(&case, &fires, &arrivals, causes);
            let links = edges.iter().filter_map(|(arrival, effect)| Some((arrival.sender?, *effect)));
            let before = reached(&names, links.clone().rev().map(|(cause, effect)| (effect, cause)));
            let (after, none) = (reached(&names, links.clone()), BTreeSet::new());
            let wanted = [
                (Direction::Backward, &before, &none),
                (Direction::Forward, &none, &after),
                (Direction::Both, &before, &after),
            ];
            for (direction, before, after) in wanted {
                let (path, context) = (
                    Path::trace(&graph, &chosen, direction, causes),
                    format!("seed {seed}, {direction:?}, {causes:?}"),
                );
                assert_eq!(by_id(&run, &path.fires()), Vec::from_iter(before.union(after).copied()), "{context}");

                let mut expected: Vec<_> =
                    links.clone().filter(|(cause, effect)| before.contains(effect) || after.contains(cause)).collect();
                let mut found: Vec<_> = path.links().map(|link| (name(link.cause), name(link.effect))).collect();
                expected.sort_unstable();
                found.sort_unstable();
                assert_eq!(found, expected, "{context}");

                let pulses =
                    edges.iter().filter(|(arrival, effect)| arrival.sender.is_none() && before.contains(effect));
                assert_eq!(path.pulses().len(), pulses.count(), "{context}");
                longest = longest.max(found.len());
            }
        }
    }
    assert!(longest > 1000, "the paths are too short to prove much");
}
