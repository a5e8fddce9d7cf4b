use std::collections::BTreeMap;

use super::{Measure, Refusal, Subject};
use crate::network::Tick;

/// Spike trains, each under a key that matches it with one of another run.
pub type Trains<K> = BTreeMap<K, Vec<Tick>>;

/// Input/output similarity: the outputs' fires, matched by each output's place in its network's list.
pub struct Outputs {
    pub tolerance: f64,
}

impl Measure for Outputs {
    type Features = Trains<usize>;

    fn features(&self, Subject { network, trial, .. }: Subject) -> Result<Self::Features, Refusal> {
        let places: BTreeMap<_, _> = network.outputs().iter().zip(0..).collect();
        let mut trains = Trains::new();
        for fire in trial.log.fires().filter(|fire| network.role(fire.neuron).output) {
            trains.entry(places[&fire.neuron]).or_default().push(fire.shown_tick(network));
        }
        Ok(trains)
    }

    fn similarity(&self, a: &Self::Features, b: &Self::Features) -> f64 {
        of_trains(a, b, self.tolerance)
    }
}

/// One less the distance over its greatest possible value, which is the number of spikes.
pub(super) fn of_trains<K: Ord>(a: &Trains<K>, b: &Trains<K>, tolerance: f64) -> f64 {
    let spikes: usize = a.values().chain(b.values()).map(Vec::len).sum();
    let saved = |(key, own): (&K, &Vec<Tick>)| {
        let other = b.get(key)?;
        Some((own.len() + other.len()) as f64 - victor_purpura(own, other, tolerance))
    };
    if spikes == 0 { 1.0 } else { a.iter().filter_map(saved).sum::<f64>() / spikes as f64 + 0.0 }
}

/// Victor and Purpura's distance: the least cost of turning one ascending train into the other, at 1 for
/// adding or removing a spike, and 1 for moving one by `tolerance` ticks.
pub fn victor_purpura(a: &[Tick], b: &[Tick], tolerance: f64) -> f64 {
    // For each start of `b`, the most that matching spikes has saved. Only spikes under twice the tolerance
    // apart can save anything, so each row of the usual table changes in a narrow band.
    let (mut saved, mut band) = (vec![0.0f64; b.len() + 1], 0..0);
    for &spike in a {
        let gain = |other: Tick| 2.0 - f64::from(spike.abs_diff(other)) / tolerance;
        while band.end < b.len() && (b[band.end] <= spike || gain(b[band.end]) > 0.0) {
            band.end += 1;
            saved[band.end] = saved[band.end - 1];
        }
        while band.start < band.end && b[band.start] < spike && gain(b[band.start]) <= 0.0 {
            band.start += 1;
        }
        let mut diagonal = saved[band.start];
        for at in band.clone() {
            let best = (diagonal + gain(b[at])).max(saved[at]).max(saved[at + 1]);
            diagonal = std::mem::replace(&mut saved[at + 1], best);
        }
    }
    (a.len() + b.len()) as f64 - saved[band.end]
}
