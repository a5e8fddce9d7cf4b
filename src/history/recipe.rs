use serde::{Deserialize, Serialize};

use crate::learn::perceptron::{BuiltIn, Epoch, Method, Strategy, Trainer, Training};
use crate::learn::{Choices, Generation, LearnError, Preset, Samples, Search, Settings, Watch};
use crate::network::Protocol;
use crate::task::{CartPole, Classification, Task, cart_pole, puzzles};

/// What was learnt, how, and from which samples. With it a history needs no other file.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub name: String,
    pub learner: Learner,
    pub samples: Samples,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Learner {
    Nida { task: Protocol, settings: Settings },
    Perceptron(Training),
}

/// What a learner tells of one generation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Record {
    Nida(Generation),
    Perceptron(Epoch),
}

impl Recipe {
    /// By back-propagation, unless there is a strategy.
    pub fn perceptron(task: BuiltIn, strategy: Option<Strategy>) -> Self {
        let samples = task.samples();
        let training = strategy.into_iter().fold(task.training(&samples), Training::with_strategy);
        Self { name: task.name().into(), learner: Learner::Perceptron(training), samples }
    }

    /// For a puzzle, or else for cart-pole.
    pub fn nida(task: &str) -> Result<Self, LearnError> {
        let (Preset { protocol, settings }, samples) = match puzzles::named(task) {
            Some(data) => (Preset::for_data(Some(task), &data, &Choices::default())?, Samples::of(&data)),
            None => (Preset::for_cart_pole(&Choices::default())?, Samples::of_cart_pole()),
        };
        Ok(Self { name: task.into(), learner: Learner::Nida { task: protocol, settings }, samples })
    }

    pub fn seed(&self) -> u64 {
        match &self.learner {
            Learner::Nida { settings, .. } => settings.seed,
            Learner::Perceptron(training) => training.seed,
        }
    }

    pub fn with_seed(mut self, seed: u64) -> Self {
        match &mut self.learner {
            Learner::Nida { settings, .. } => settings.seed = seed,
            Learner::Perceptron(training) => training.seed = seed,
        }
        self
    }

    pub fn is_nida(&self) -> bool {
        matches!(self.learner, Learner::Nida { .. })
    }

    /// Whether its individuals have parents.
    pub fn is_evolution(&self) -> bool {
        !matches!(self.learner, Learner::Perceptron(Training { method: Method::BackPropagation { .. }, .. }))
    }

    pub fn time_name(&self) -> &'static str {
        if self.is_evolution() { "generation" } else { "epoch" }
    }

    pub fn score_name(&self) -> &'static str {
        if self.is_nida() { "fitness" } else { "error" }
    }

    /// The task, the learner and the seed.
    pub fn title(&self) -> String {
        let learner = match &self.learner {
            Learner::Nida { .. } => "NIDA".to_owned(),
            Learner::Perceptron(Training { perceptron, method, decay, .. }) => {
                let layers = Vec::from_iter(perceptron.layers.iter().map(usize::to_string)).join("-");
                let method =
                    if let Method::Strategy(strategy) = method { format!(" {strategy}") } else { String::new() };
                let decay = if *decay > 0.0 { format!(", decay {decay}") } else { String::new() };
                format!("{layers}{method}{decay}")
            }
        };
        format!("{}, {learner}, seed {}", self.name, self.seed())
    }

    /// Learns from the recipe's own samples, for as long as `tell` gives true.
    pub fn learn(&self, mut tell: impl FnMut(Record) -> bool) -> Result<(), LearnError> {
        match &self.learner {
            Learner::Perceptron(training) => {
                for epoch in Trainer::new(training, &self.samples)? {
                    if !tell(Record::Perceptron(epoch?)) {
                        break;
                    }
                }
                Ok(())
            }
            Learner::Nida { task, settings } if is_cart_pole(task) => search(&CartPole::new(task)?, settings, tell),
            Learner::Nida { task, settings } => {
                search(&Classification::new(task, &self.samples.to_data()?, settings.batch)?, settings, tell)
            }
        }
    }
}

pub(super) fn is_cart_pole(task: &Protocol) -> bool {
    task.name.as_deref() == Some(cart_pole::NAME)
}

fn search(task: &impl Task, settings: &Settings, mut tell: impl FnMut(Record) -> bool) -> Result<(), LearnError> {
    let (mut search, watch) = (Search::default(), Watch { records: true, ..Watch::default() });
    while !search.is_done(settings)
        && search.advance(task, settings, &watch)?.into_iter().map(Record::Nida).all(&mut tell)
    {}
    Ok(())
}
