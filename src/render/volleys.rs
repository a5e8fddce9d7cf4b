//! The events that can show during one tick: those still glowing, in flight, or about to glow.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::records::UNTRACED;
use crate::network::{NeuronIndex, Tick};
use crate::scene::Scene;
use crate::sim::Pulse;

pub(super) const NOTHING: u32 = u32::MAX;
/// Longer volleys are split, to share them among threads.
const MOST_SYNAPSES: usize = 32;

/// Charge sent at one tick down neighbouring synapses of one neuron, and the glow of that fire or pulse.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Volley {
    pub tick: Tick,
    glow_slot: u32,
    first_synapse: u32,
    count_and_emphasis: u32,
}

impl Volley {
    fn new(tick: Tick, glow_slot: u32, synapses: Range<usize>, emphasis: u32) -> Self {
        let count_and_emphasis = (synapses.len() as u32) << 2 | emphasis;
        Self { tick, glow_slot, first_synapse: synapses.start as u32, count_and_emphasis }
    }

    pub fn synapses(&self) -> Range<usize> {
        self.first_synapse as usize..(self.first_synapse + (self.count_and_emphasis >> 2)) as usize
    }

    pub fn emphasis(&self) -> u32 {
        self.count_and_emphasis & 3
    }
}

pub(super) struct Volleys {
    pub tick: Tick,
    pub list: Vec<Volley>,
}

impl Volleys {
    pub fn around(scene: &Scene, tick: Tick) -> Self {
        let (network, activity) = (scene.network(), scene.activity());
        let glowing = tick.saturating_sub(activity.afterglow.ceil() as Tick + network.rules().report_lag())
            ..tick.saturating_add(activity.rise().ceil() as Tick + 2);
        let sending = glowing.start.saturating_sub(network.max_delay())..glowing.end;
        let fire_slot = |neuron: NeuronIndex| 2 * neuron.0;
        let mut list = Vec::new();

        let Some(trace) = scene.trace() else {
            list.extend(pulse_volleys(scene.trial().pulses(), &glowing, UNTRACED));
            scene.trial().log.fires_in(sending).for_each(|fire| {
                let spent =
                    network.outgoing(fire.neuron).partition_point(|synapse| fire.tick + synapse.delay < glowing.start);
                let Range { start, end } = network.outgoing_range(fire.neuron);
                let (mut first, mut slot) =
                    (start + spent, if glowing.contains(&fire.tick) { fire_slot(fire.neuron) } else { NOTHING });
                while first < end || slot != NOTHING {
                    let synapses = first..end.min(first + MOST_SYNAPSES);
                    first = synapses.end;
                    list.push(Volley::new(fire.tick, std::mem::replace(&mut slot, NOTHING), synapses, UNTRACED));
                }
            });
            return Self { tick, list };
        };
        for layer in trace.layers() {
            let emphasis = layer.emphasis as u32;
            list.extend(pulse_volleys(&layer.pulses, &glowing, emphasis));
            list.extend(
                layer
                    .fires
                    .fires_in(glowing.clone())
                    .map(|fire| Volley::new(fire.tick, fire_slot(fire.neuron), 0..0, emphasis)),
            );
            let live = within(&layer.sent, |sent| sent.0, &sending).iter();
            let live = live.filter(|(sent, synapse)| sent + network.synapse(*synapse).delay >= glowing.start);
            list.extend(
                live.map(|&(sent, synapse)| Volley::new(sent, NOTHING, synapse.get()..synapse.get() + 1, emphasis)),
            );
        }
        Self { tick, list }
    }
}

fn within<'a, T>(by_tick: &'a [T], tick_of: impl Fn(&T) -> Tick, span: &Range<Tick>) -> &'a [T] {
    &by_tick[by_tick.partition_point(|item| tick_of(item) < span.start)
        ..by_tick.partition_point(|item| tick_of(item) < span.end)]
}

fn pulse_volleys<'a>(pulses: &'a [Pulse], span: &Range<Tick>, emphasis: u32) -> impl Iterator<Item = Volley> + use<'a> {
    within(pulses, |pulse| pulse.tick, span)
        .iter()
        .map(move |pulse| Volley::new(pulse.tick, 2 * pulse.neuron.0 + 1, 0..0, emphasis))
}
