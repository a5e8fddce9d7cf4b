//! What a network says about a sample.

use rayon::prelude::*;

use super::{DataSet, Encoded, Misfit};
use crate::network::Network;
use crate::sim::{Batch, Lanes, Trial};

/// Samples run this many at a time, so that their trains stay in the cache.
const BLOCK: usize = 1024;

/// For each sample, the place of the output that answered.
pub type Answers = Vec<Option<u32>>;

/// The output that fires most in the decision window. There is no answer if none fires or two tie.
pub fn answer(fires: impl Iterator<Item = u32>) -> Option<u32> {
    let (mut most, mut leader) = (0, None);
    for (count, output) in fires.zip(0..) {
        if count >= most {
            (leader, most) = ((count > most).then_some(output), count);
        }
    }
    leader
}

/// The answer in a finished trial of a network with a task.
pub fn answer_of(network: &Network, trial: &Trial) -> Option<u32> {
    let decisive = trial.log.ticks_in(network.protocol()?.window.clone());
    let fires = |output| decisive.clone().filter(|(_, fired)| fired.binary_search(output).is_ok()).count() as u32;
    answer(network.outputs().iter().map(fires))
}

/// The answers to all the samples, on all threads.
pub fn answers(network: &Network, data: &DataSet) -> Result<Answers, Misfit> {
    Ok(Encoded::for_network(network, data)?.answers(&[network]).swap_remove(0))
}

pub(super) fn answers_in<'a>(fires: &'a [Vec<u32>], batch: &Batch) -> impl Iterator<Item = Option<u32>> + use<'a> {
    (0..batch.len()).map(|lane| answer(fires.iter().map(|counts| counts[lane])))
}

impl Encoded<'_> {
    /// The answers of each of some networks that have this encoder, length and window.
    pub fn answers(&self, networks: &[&Network]) -> Vec<Answers> {
        let prepared: Vec<_> = networks.iter().map(|network| Lanes::new(network)).collect();
        let samples: Vec<usize> = (0..self.data().len()).collect();
        let of_block = |samples: &[usize]| -> Vec<Answers> {
            let batch = self.batch(samples);
            let fires = prepared.iter().map(|lanes| lanes.output_fires(&batch, self.protocol().window.clone()));
            fires.map(|fires| answers_in(&fires, &batch).collect()).collect()
        };
        let blocks: Vec<_> = samples.par_chunks(BLOCK).map(of_block).collect();
        (0..networks.len()).map(|network| blocks.iter().flat_map(|block| &block[network]).copied().collect()).collect()
    }
}
