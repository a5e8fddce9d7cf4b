use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lanes;
use super::cell::Cell;
use super::train::{ROW_LANES, Row, Train};
use crate::network::{Network, Tick};

/// Many stimuli of one length, whose pulses have a charge of 1 and come at evenly spaced steps.
pub struct Batch {
    lanes: usize,
    ticks: Tick,
    pulses: Vec<Arc<Train>>,
    remembered: FxHashMap<Vec<Cell>, Vec<Arc<Train>>>,
}

impl Batch {
    /// `fill` is given each lane's number in turn, with a flag for each step of each input (the
    /// flag of step k of input i is at i × `steps` + k), and sets all of them.
    pub fn new(
        lanes: usize,
        (inputs, steps, interval): (usize, usize, Tick),
        ticks: Tick,
        mut fill: impl FnMut(usize, &mut [bool]),
    ) -> Self {
        let chunks = lanes.div_ceil(ROW_LANES);
        let mut rows = vec![vec![Row::default(); chunks * steps]; inputs];
        let (mut flags, mut words) = (vec![false; inputs * steps], vec![0u32; inputs * steps]);
        for first in (0..lanes).step_by(32) {
            for lane in first..lanes.min(first + 32) {
                fill(lane, &mut flags);
                words.iter_mut().zip(&flags).for_each(|(word, &flag)| *word |= u32::from(flag) << (lane - first));
            }
            let slots = rows.iter_mut().flat_map(|input| &mut input[first / ROW_LANES * steps..][..steps]);
            slots.zip(&mut words).for_each(|(row, word)| row[first % ROW_LANES / 32] = std::mem::take(word));
        }
        let train = |rows| {
            let mut train = Train::default();
            train.append((0..steps as Tick).map(|step| step * interval), rows);
            Arc::new(train)
        };
        Self { lanes, ticks, pulses: rows.into_iter().map(train).collect(), remembered: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.lanes
    }

    pub fn is_empty(&self) -> bool {
        self.lanes == 0
    }

    /// Keeps the fires of these networks, in place of any before, so that networks like them run faster.
    pub fn remember(&mut self, networks: &[&Network]) {
        let mut remembered = FxHashMap::default();
        for network in networks {
            let mut found = Vec::new();
            Lanes::new(network).run(self, false, |cells, trains| found.push((cells, trains)));
            self.remembered.extend(found.iter().cloned());
            remembered.extend(found);
        }
        self.remembered = remembered;
    }

    pub(super) fn recall(&self, cells: &[Cell]) -> Option<Vec<Arc<Train>>> {
        self.remembered.get(cells).cloned()
    }

    pub(super) fn pulses(&self, input: usize) -> Option<Arc<Train>> {
        self.pulses.get(input).cloned()
    }

    pub(super) fn chunks(&self) -> usize {
        self.lanes.div_ceil(ROW_LANES)
    }

    pub(super) fn ticks(&self) -> Tick {
        self.ticks
    }
}
