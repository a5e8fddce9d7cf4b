use std::borrow::Cow;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::answer::answers_in;
use super::ranking::Ranking;
use super::{DataSet, Encoded, Misfit, Score, Task};
use crate::network::{Network, Protocol};
use crate::sim::{Batch, Lanes};

/// Early on, good and bad differ so much that this share of a batch tells them apart.
const FIRST_BATCH: f64 = 0.25;
/// The share of fitness that is for right answers. The rest is for ranking the samples rightly, which
/// rewards a useful change even before the output's threshold has followed it.
const ANSWER_SHARE: f64 = 0.1;
/// The same for several outputs, whose fires must also be in proportion to each other.
const CONTEST_SHARE: f64 = 0.5;

/// To name each sample's class, or with one output to accept one class and reject the rest.
pub struct Classification<'a> {
    encoded: Encoded<'a>,
    /// For each of the data's classes, the output that should answer.
    wanted: Vec<Option<u32>>,
    weights: Cow<'a, [f64]>,
    batch: usize,
}

pub struct Questions {
    batch: Batch,
    wanted: Vec<Option<u32>>,
    weights: Vec<f32>,
}

impl<'a> Classification<'a> {
    /// Each answer counts alike, however many samples call for it. A stretch of generations is judged
    /// on a draw of at most about `batch` samples.
    pub fn new(protocol: &'a Protocol, data: &'a DataSet, batch: usize) -> Result<Self, Misfit> {
        let task = Self::weighted(protocol, data, batch, &[])?;
        let group = |&label: &u32| task.wanted[label as usize].map_or(0, |output| output as usize + 1);
        let mut sizes = vec![0.0; protocol.classes.len() + 1];
        data.labels().iter().for_each(|label| sizes[group(label)] += 1.0);
        Ok(Self { weights: data.labels().iter().map(|label| 1.0 / sizes[group(label)]).collect(), ..task })
    }

    /// `weights` says how much each sample counts, above 0.
    pub(crate) fn weighted(
        protocol: &'a Protocol,
        data: &'a DataSet,
        batch: usize,
        weights: &'a [f64],
    ) -> Result<Self, Misfit> {
        if data.classes().len() < 2 {
            return Err(Misfit("the samples need at least two classes".into()));
        }
        if let Some(class) = protocol.classes.iter().find(|class| data.find_class(class).is_none()) {
            return Err(Misfit(format!("no sample has the class {class:?}")));
        }
        let output_for = |class| protocol.classes.iter().position(|own| own == class).map(|place| place as u32);
        let wanted = data.classes().iter().map(output_for).collect();
        Ok(Self { encoded: Encoded::new(protocol, data)?, wanted, weights: weights.into(), batch })
    }

    /// The weight from which a sample is always drawn, if `count` are to be drawn in proportion to weight.
    fn certain_weight(&self, count: f64) -> f64 {
        if self.weights.len() <= self.batch {
            return 0.0;
        }
        let total: f64 = self.weights.iter().sum();
        (0..3).fold(total / count, |cap, _| self.weights.iter().map(|weight| weight.min(cap)).sum::<f64>() / count)
    }
}

impl Task for Classification<'_> {
    type Cases = Questions;

    fn protocol(&self) -> &Protocol {
        self.encoded.protocol()
    }

    fn cases(&self, seed: u64, progress: f64) -> Questions {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let cap = self.certain_weight(self.batch as f64 * (FIRST_BATCH + (1.0 - FIRST_BATCH) * progress));
        let drawn: Vec<_> =
            (0..self.weights.len()).filter(|&at| rng.random::<f64>() * cap < self.weights[at]).collect();
        let labels = self.encoded.data().labels();
        Questions {
            batch: self.encoded.batch(&drawn),
            wanted: drawn.iter().map(|&at| self.wanted[labels[at] as usize]).collect(),
            weights: drawn.iter().map(|&at| self.weights[at].max(cap) as f32).collect(),
        }
    }

    fn fitness(&self, network: &Network, Questions { batch, wanted, weights }: &Questions) -> f64 {
        let (lanes, window) = (Lanes::new(network), &self.protocol().window);
        let rank = |(margins, output): (&Vec<f32>, u32)| {
            Ranking::new(margins, wanted.iter().map(|&own| own == Some(output)), weights)
        };
        let rankings: Vec<_> = lanes.output_margins(batch, window.clone()).iter().zip(0..).map(rank).collect();
        let disorder = rankings.iter().map(Ranking::disorder).sum::<f64>() / rankings.len() as f64;
        let (errors, share) = match &rankings[..] {
            [only] => (only.errors(), ANSWER_SHARE),
            _ => {
                let fires = lanes.output_fires(batch, window.clone());
                let graded = answers_in(&fires, batch).zip(wanted).zip(weights);
                let wrong: f32 = graded.filter(|((given, own), _)| given != *own).map(|(_, weight)| weight).sum();
                (f64::from(wrong / weights.iter().sum::<f32>().max(f32::MIN_POSITIVE)), CONTEST_SHARE)
            }
        };
        // Outputs that always give the right answer need not also rank alike.
        if errors == 0.0 { 1.0 } else { 1.0 - share * errors - (1.0 - share) * disorder }
    }

    fn accuracy(&self, network: &Network) -> f64 {
        let given = &self.encoded.answers(&[network])[0];
        Score::new(self.encoded.data(), &self.protocol().classes, given).map_or(0.0, |score| score.accuracy())
    }

    fn expect_children(&self, cases: &mut Questions, parents: &[&Network]) {
        cases.batch.remember(parents);
    }
}
