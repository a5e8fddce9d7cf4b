//! The fast lane for busy ticks: a ring with one row of sums for each tick to come.
//!
//! A charge event is one addition to its target's sum, and a tick is one SIMD pass over its row. That
//! pass costs the same however few arrivals there are, so quiet ticks use the queue instead.
//!
//! A sum holds twice the charge, with its lowest bit set once anything has arrived: an arrival of
//! weight zero still makes a neuron test its threshold.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::cells::{BLOCK, Cells, Charge, units_per_charge};
use super::engine::FastLane;
use super::queue::Arrival;
use crate::network::{Groups, Network, NeuronIndex, Tick};

const MOST_ROWS: usize = 1024;
const BASE_SUMS: usize = 1 << 24;
const SUMS_PER_SYNAPSE: usize = 6;
/// A queued event costs about as much as this many neurons of a SIMD pass.
const NEURONS_PER_EVENT: usize = 48;

#[derive(Clone, Copy, Default)]
struct Wire {
    /// From the start of the sender's row to the sum that receives the charge.
    offset: u32,
    doubled_weight: i32,
}

/// The synapses as the ring needs them.
pub(super) struct Wiring {
    wires: Groups<Wire>,
    rows: usize,
    row_length: usize,
    /// The fires that make a tick busy.
    busy_fires: usize,
}

impl Wiring {
    /// Leaves out synapses whose delays would make the ring too large, and is `None` if that is all of
    /// them. The weights must fit 31 bits.
    pub fn new(network: &Network) -> Option<Self> {
        let (neurons, synapses) = (network.neurons().len(), network.synapses().len());
        let row_length = neurons.next_multiple_of(BLOCK);
        let most_sums = (BASE_SUMS + SUMS_PER_SYNAPSE * synapses).min(i32::MAX as usize);
        let most_rows = most_sums.checked_div(row_length)?.min(MOST_ROWS);
        let carried = network.synapses().iter().filter(|synapse| (synapse.delay as usize) < most_rows);
        let rows = carried.clone().map(|synapse| synapse.delay as usize + 1).max()?;
        let units = units_per_charge(network.rules());
        let wires = carried.map(|synapse| {
            let offset = synapse.delay * row_length as u32 + synapse.target.0;
            (synapse.source.get(), Wire { offset, doubled_weight: 2 * i32::from_units(synapse.weight * units) })
        });
        let busy_fires = (neurons * neurons / (NEURONS_PER_EVENT * synapses)).max(1);
        Some(Self { wires: Groups::collect(neurons, wires), rows, row_length, busy_fires })
    }

    fn row_start(&self, tick: Tick) -> usize {
        tick as usize % self.rows * self.row_length
    }
}

pub(super) struct Ring<'a> {
    wiring: &'a Wiring,
    sums: Vec<i32>,
    /// Rows for this tick and later ones are empty.
    empty_from: Tick,
    level: Level,
}

impl<'a> Ring<'a> {
    pub fn new(wiring: &'a Wiring) -> Self {
        Self { wiring, sums: vec![0; wiring.rows * wiring.row_length], empty_from: 0, level: Level::new() }
    }
}

impl FastLane<i32> for Ring<'_> {
    fn holds(&self, tick: Tick) -> bool {
        tick < self.empty_from
    }

    fn send(&mut self, tick: Tick, fired: &[NeuronIndex]) -> Tick {
        if fired.len() < self.wiring.busy_fires {
            return 0;
        }
        let (start, sums) = (self.wiring.row_start(tick), self.sums.as_mut_slice());
        for neuron in fired {
            for wire in self.wiring.wires.of(neuron.get()) {
                let ahead = start + wire.offset as usize;
                let sum = &mut sums[ahead.min(ahead.wrapping_sub(sums.len()))];
                *sum = (*sum + wire.doubled_weight) | 1;
            }
        }
        self.empty_from = tick + self.wiring.rows as Tick;
        self.wiring.rows as Tick - 1
    }

    fn settle(&mut self, tick: Tick, due: &[Arrival<i32>], cells: &mut Cells<i32>, fired: &mut Vec<NeuronIndex>) {
        let row = &mut self.sums[self.wiring.row_start(tick)..][..self.wiring.row_length];
        for &(neuron, weight) in due {
            row[neuron.get()] = (row[neuron.get()] + 2 * weight) | 1;
        }
        dispatch!(self.level, simd => settle_row(simd, tick, row, cells, fired));
    }
}

#[inline(always)]
fn settle_row<S: Simd>(simd: S, tick: Tick, row: &mut [i32], cells: &mut Cells<i32>, fired: &mut Vec<NeuronIndex>) {
    let clamp = cells.clamp;
    let charges = cells.charge.as_chunks_mut::<BLOCK>().0;
    let limits = cells.limit.as_chunks::<BLOCK>().0;
    let ready_at = cells.ready_at.as_chunks::<BLOCK>().0;
    let keeps = cells.keeps_charge.as_chunks::<BLOCK>().0;
    for (block, sums) in row.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let (arrived, held) = (std::mem::replace(sums, [0; BLOCK]), charges[block]);
        let (limit, ready_at, keeps) = (&limits[block], &ready_at[block], &keeps[block]);
        let (mut fires, mut left) = ([0u8; BLOCK], [0; BLOCK]);
        for lane in 0..BLOCK {
            let may_fire = (arrived[lane] != 0) & (tick >= ready_at[lane]);
            let decision = clamp.decide(held[lane] + (arrived[lane] >> 1), limit[lane], may_fire, keeps[lane]);
            (fires[lane], left[lane]) = (u8::from(decision.0), decision.1);
        }
        charges[block] = left;
        let mut lanes = u8x64::from_slice(simd, &fires).simd_gt(0).to_bitmask();
        fired.extend((0..lanes.count_ones()).map(|_| {
            let lane = lanes.trailing_zeros();
            lanes &= lanes - 1;
            NeuronIndex((block * BLOCK) as u32 + lane)
        }));
    }
}
