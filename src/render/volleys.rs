//! The events that can show during one tick: those still glowing, in flight, or about to glow.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::records::{UNTRACED, glyph_of};
use crate::network::Tick;
use crate::scene::Scene;
use crate::sim::{Log, Pulse};

pub(super) const NOTHING: u32 = u32::MAX;
/// Longer volleys are split, to share them among threads.
const MOST_SYNAPSES: usize = 32;

/// Charge sent at one tick down neighbouring synapses of one neuron, or the glow of a fire or pulse.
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
        let sending = glowing.start.saturating_sub(activity.longest_flight)..glowing.end;
        let mut volleys = Self { tick, list: Vec::new() };
        let mut show = |pulses: &[Pulse],
                        fires: &Log,
                        sent: &mut dyn Iterator<Item = (Tick, Range<usize>)>,
                        emphasis| {
            let glow = |tick, slot| Volley::new(tick, slot, 0..0, emphasis);
            let pulses = within(pulses, |pulse| pulse.tick, &glowing).iter();
            volleys.list.extend(pulses.map(|pulse| glow(pulse.tick, 2 * pulse.neuron.0 + 1)));
            volleys
                .list
                .extend(fires.fires_in(glowing.clone()).map(|fire| glow(fire.tick, 2 * glyph_of(scene, fire.neuron))));
            for (tick, synapses) in sent {
                let live =
                    network.synapses()[synapses.clone()].iter().rev().take_while(|s| tick + s.delay >= glowing.start);
                let firsts = (synapses.end - live.count()..synapses.end).step_by(MOST_SYNAPSES);
                let volley =
                    |first| Volley::new(tick, NOTHING, first..synapses.end.min(first + MOST_SYNAPSES), emphasis);
                volleys.list.extend(firsts.map(volley));
            }
        };
        if let Some(trace) = scene.trace() {
            for layer in trace.layers() {
                let sent = within(&layer.sent, |sent| sent.0, &sending).iter();
                let mut sent = sent.map(|(tick, synapses)| (*tick, synapses.start as usize..synapses.end as usize));
                show(&layer.pulses, &layer.fires, &mut sent, layer.emphasis as u32);
            }
        } else {
            let log = &scene.trial().log;
            let mut sent = log.fires_in(sending).map(|fire| (fire.tick, network.outgoing_range(fire.neuron)));
            show(scene.trial().pulses(), log, &mut sent, UNTRACED);
        }
        volleys
    }
}

fn within<'a, T>(by_tick: &'a [T], tick_of: impl Fn(&T) -> Tick, span: &Range<Tick>) -> &'a [T] {
    &by_tick[by_tick.partition_point(|item| tick_of(item) < span.start)
        ..by_tick.partition_point(|item| tick_of(item) < span.end)]
}
