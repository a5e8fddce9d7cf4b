//! Each event of one element, with its direct causes and effects.

use super::{Arrival, Causes, Event, EventGraph};
use crate::network::{Element, NeuronIndex, SynapseIndex};
use crate::sim::Fire;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub event: Event,
    pub causes: Vec<Related>,
    pub effects: Vec<Related>,
}

/// One step away from an event, by way of an arrival.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Related {
    pub event: Event,
    /// The arrival's charge.
    pub value: f64,
    /// That over the sizes of all the arrivals that led to the same fire: from -1 to 1. `None` if it led to none.
    pub share: Option<f64>,
}

/// The events of an element in order of time, to be passed to [`Entry::new`]: a neuron's fires and pulses, a
/// synapse's charge events, or the fires of a subnetwork.
pub fn summary(graph: &EventGraph, element: Element) -> Vec<Event> {
    let network = graph.network();
    let fires =
        |neuron: NeuronIndex| graph.fire_ticks(neuron).iter().map(move |&tick| Event::Fire(Fire { tick, neuron }));
    let mut events: Vec<_> = match element {
        Element::Neuron(neuron) => {
            let pulses = graph.trial().pulses().iter().filter(|pulse| pulse.neuron == neuron);
            pulses.map(|&pulse| Event::Arrival(Arrival::Pulse(pulse))).chain(fires(neuron)).collect()
        }
        Element::Synapse(synapse) => {
            let sent =
                graph.fire_ticks(network.synapse(synapse).source).iter().map(|&sent| Arrival::Charge { synapse, sent });
            sent.filter(|charge| charge.tick(network) < graph.trial().ticks).map(Event::Arrival).collect()
        }
        Element::Subnetwork(index) => network.subnetworks()[index].neurons.iter().copied().flat_map(fires).collect(),
    };
    events.sort_by_key(|event| event.place(network).1);
    events
}

impl Entry {
    /// A fire's causes are arrivals, and its effects the charge events that it sent. An arrival's are fires.
    pub fn new(graph: &EventGraph, event: Event) -> Self {
        let network = graph.network();
        let gathered = |arrivals: &[Arrival]| arrivals.iter().map(|arrival| arrival.value(network).abs()).sum::<f64>();
        let related = |arrival: Arrival, whole: Option<f64>| {
            let value = arrival.value(network);
            Related {
                event: Event::Arrival(arrival),
                value,
                share: whole.map(|whole| value / whole.max(f64::MIN_POSITIVE)),
            }
        };
        let onward = |arrival| {
            let effect = graph.effect_of(arrival, Causes::All);
            (related(arrival, effect.map(|fire| gathered(&graph.causes_of(fire, Causes::All)))), effect)
        };
        let (causes, effects) = match event {
            Event::Fire(fire) => {
                let arrivals = graph.causes_of(fire, Causes::All);
                let whole = Some(gathered(&arrivals));
                let charge = |index| Arrival::Charge { synapse: SynapseIndex(index as u32), sent: fire.tick };
                let sent = network
                    .outgoing_range(fire.neuron)
                    .map(charge)
                    .filter(|charge| charge.tick(network) < graph.trial().ticks);
                (
                    arrivals.into_iter().map(|arrival| related(arrival, whole)).collect(),
                    sent.map(|charge| onward(charge).0).collect(),
                )
            }
            Event::Arrival(arrival) => {
                let (own, effect) = onward(arrival);
                let by_way_of_it =
                    |fire: Option<Fire>| Vec::from_iter(fire.map(|fire| Related { event: Event::Fire(fire), ..own }));
                (by_way_of_it(arrival.sender(network)), by_way_of_it(effect))
            }
        };
        Self { event, causes, effects }
    }
}
