use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Examples, Method, Strategy, Training, normal};
use crate::learn::{LearnError, Samples};

/// For a unit with one source.
const FIRST_WEIGHT_SIZE: f64 = 0.5;
const FIRST_MUTATION_SIZE: f64 = 0.5;
/// Where the error is flat, mutation sizes would drift without bound.
const MUTATION_SIZES: [f64; 2] = [1e-6, 2.0];

/// What a training tells of an epoch, or of a generation of a strategy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Epoch {
    /// From 0, which is the random start.
    pub generation: u32,
    pub born: Vec<Candidate>,
    /// The individuals that live on, best first, with their errors.
    pub survivors: Vec<(u64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Candidate {
    /// Individuals are numbered in order of birth, from 0.
    pub id: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<u64>,
    /// With two parents, a 0 or a 1 for each weight: the parent that it came from before it was mutated.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sources: String,
    pub error: f64,
    pub weights: Vec<f32>,
}

#[derive(Clone, Default)]
struct Member {
    id: u64,
    weights: Vec<f64>,
    /// For each weight, its last change under back-propagation, or the size of its mutations.
    steps: Vec<f64>,
    error: f64,
}

/// Gives an [`Epoch`] at a time. Random numbers are drawn on one thread, so threads do not change the outcome.
pub struct Trainer {
    training: Training,
    examples: Examples,
    /// The decay of each weight.
    decays: Vec<f64>,
    rng: Xoshiro256PlusPlus,
    /// The last one that was told of.
    generation: Option<u32>,
    next_id: u64,
    /// Best first.
    survivors: Vec<Member>,
}

impl Member {
    fn told(&self, parents: Vec<u64>, sources: String) -> Candidate {
        let weights = self.weights.iter().map(|&weight| weight as f32).collect();
        Candidate { id: self.id, parents, sources, error: self.error, weights }
    }
}

impl Trainer {
    pub fn new(training: &Training, samples: &Samples) -> Result<Self, LearnError> {
        samples.check().and_then(|()| training.check(samples)).map_err(LearnError::Settings)?;
        let mut decays = vec![training.decay; training.perceptron.weights()];
        training.perceptron.units().iter().for_each(|unit| decays[unit.bias] = 0.0);
        Ok(Self {
            examples: training.examples(samples),
            decays,
            rng: Xoshiro256PlusPlus::seed_from_u64(training.seed),
            generation: None,
            next_id: 0,
            survivors: Vec::new(),
            training: training.clone(),
        })
    }

    /// The weights of the best so far.
    pub fn best(&self) -> Option<&[f64]> {
        self.survivors.first().map(|best| best.weights.as_slice())
    }

    fn random_start(&mut self, step: f64) -> Member {
        let mut weights = Vec::new();
        for unit in self.training.perceptron.units() {
            let size = FIRST_WEIGHT_SIZE / (unit.sources as f64).sqrt();
            weights.extend((0..=unit.sources).map(|_| size * normal(&mut self.rng)));
        }
        Member { steps: vec![step; weights.len()], weights, ..Member::default() }
    }

    fn descend(&mut self, epochs: u32, rate: f64, momentum: f64) -> Vec<Candidate> {
        let mut one = self.survivors.pop().unwrap_or_else(|| self.random_start(0.0));
        for _ in 0..epochs {
            let gradient = self.training.perceptron.gradient(&one.weights, &self.examples).1;
            for (at, slope) in gradient.into_iter().enumerate() {
                one.steps[at] = momentum * one.steps[at] - rate * (slope + self.decays[at] * one.weights[at]);
                one.weights[at] += one.steps[at];
            }
        }
        (one.id, one.error) = (self.next_id, self.training.perceptron.error(&one.weights, &self.examples));
        let told = one.told(Vec::new(), String::new());
        self.survivors = vec![one];
        vec![told]
    }

    /// Each weight comes from either parent, with the mean of their mutation sizes. Those mutate first, by
    /// Schwefel's log-normal rule.
    fn child(&mut self) -> (Member, Vec<u64>, String) {
        if self.survivors.is_empty() {
            return (self.random_start(FIRST_MUTATION_SIZE), Vec::new(), String::new());
        }
        let rng = &mut self.rng;
        let pair = [(); 2].map(|()| &self.survivors[rng.random_range(0..self.survivors.len())]);
        let count = pair[0].weights.len();
        let (shared, own) = (normal(rng) / (2.0 * count as f64).sqrt(), 1.0 / (2.0 * (count as f64).sqrt()).sqrt());
        let (mut child, mut sources) = (Member::default(), String::new());
        for at in 0..count {
            let source = rng.random_range(0..2u8);
            let size = pair[0].steps[at].midpoint(pair[1].steps[at]) * libm::exp(shared + own * normal(rng));
            let size = size.clamp(MUTATION_SIZES[0], MUTATION_SIZES[1]);
            child.weights.push(pair[usize::from(source)].weights[at] + size * normal(rng));
            child.steps.push(size);
            sources.push((b'0' + source).into());
        }
        match pair.map(|parent| parent.id) {
            [first, second] if first == second => (child, vec![first], String::new()),
            parents => (child, parents.into(), sources),
        }
    }

    fn breed(&mut self, Strategy { parents, children, plus }: Strategy) -> Vec<Candidate> {
        let mut young: Vec<_> = (0..children).map(|_| self.child()).collect();
        young.par_iter_mut().enumerate().for_each(|(nth, (child, ..))| {
            (child.id, child.error) =
                (self.next_id + nth as u64, self.training.perceptron.error(&child.weights, &self.examples));
        });
        self.survivors.retain(|_| plus);
        let mut born = Vec::new();
        for (child, parents, sources) in young {
            born.push(child.told(parents, sources));
            self.survivors.push(child);
        }
        let cost = |one: &Member| {
            one.error
                + one.weights.iter().zip(&self.decays).map(|(weight, decay)| decay * weight * weight / 2.0).sum::<f64>()
        };
        self.survivors.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.survivors.truncate(parents);
        born
    }
}

impl Iterator for Trainer {
    type Item = Result<Epoch, LearnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let left =
            self.generation.map_or(Some(0), |last| Some(self.training.epochs - last).filter(|&left| left > 0))?;
        let (born, passed) = match self.training.method {
            Method::BackPropagation { rate, momentum, every } => {
                (self.descend(left.min(every), rate, momentum), left.min(every))
            }
            Method::Strategy(strategy) => (self.breed(strategy), left.min(1)),
        };
        let generation = *self.generation.insert(self.generation.unwrap_or(0) + passed);
        self.next_id += born.len() as u64;
        let survivors = self.survivors.iter().map(|one| (one.id, one.error)).collect();
        Some(if born.iter().all(|one| one.error < 1e30 && one.weights.iter().all(|weight| weight.is_finite())) {
            Ok(Epoch { generation, born, survivors })
        } else {
            Err(LearnError::Settings(format!("the error grew without bound by epoch {generation}; lower the rate")))
        })
    }
}
