//! How a network came to be: every individual of a training, whichever learner made it.
//!
//! A perceptron's weights are turned into a [`Genome`] too, with each bias in the place of a threshold. So a view
//! is written once, over genomes and what the [`Subject`] measures of them.

mod family;
mod focus;
mod memo;
mod morph;
mod nida;
mod parameter;
mod perceptron;
mod projection;
mod recipe;
mod subject;
mod surface;

use std::sync::Arc;

pub use self::family::{Gene, Inheritance, Source};
pub use self::focus::{Focus, Study, Target};
pub use self::morph::morph;
pub use self::parameter::Parameter;
pub use self::projection::Plane;
pub use self::recipe::{Learner, Recipe, Record};
pub use self::subject::{Kind, Response, Subject};
pub use self::surface::Surface;
use crate::learn::{Changes, Genome, Operator};

/// A survivor's whole genome is kept once in so many ancestors, so that any is quick to rebuild.
const WHOLE_GENOME_EVERY: u32 = 16;

/// Cheap to clone: the generations are shared.
#[derive(Clone)]
pub struct History {
    subject: Arc<Subject>,
    steps: Vec<Arc<Step>>,
}

/// A recorded generation or epoch.
pub struct Step {
    pub generation: u32,
    pub born: Vec<Individual>,
    /// Best first, with their scores in this generation.
    pub survivors: Vec<(u64, f64)>,
    /// The least, the quartiles and the greatest of the scores of those born.
    pub spread: [f64; 5],
}

pub struct Individual {
    pub id: u64,
    pub parents: Vec<u64>,
    /// Fitness for NIDA, and error for a perceptron.
    pub score: f64,
    genes: Genes,
}

enum Genes {
    Nida { changes: Changes, operators: Vec<Operator>, depth: u32, whole: Option<Box<Genome>> },
    Perceptron { weights: Vec<f32>, sources: String },
}

impl Step {
    pub fn champion(&self) -> u64 {
        self.survivors[0].0
    }

    pub fn best(&self) -> f64 {
        self.survivors[0].1
    }
}

impl History {
    /// With no generation yet.
    pub fn new(recipe: Recipe) -> Result<Self, String> {
        Ok(Self { subject: Arc::new(Subject::new(recipe)?), steps: Vec::new() })
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    pub fn steps(&self) -> &[Arc<Step>] {
        &self.steps
    }

    pub fn last_step(&self) -> usize {
        self.steps.len().saturating_sub(1)
    }

    /// Whether both were read from the same header, however far.
    pub fn is_same_run(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.subject, &other.subject)
    }

    /// The last step that is not after a generation.
    pub fn step_at(&self, generation: f64) -> usize {
        self.steps.partition_point(|step| f64::from(step.generation) <= generation).saturating_sub(1)
    }

    pub fn individuals(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.born[0].id + step.born.len() as u64)
    }

    /// Takes an id below [`Self::individuals`], as all that follow do.
    pub fn birth_step(&self, id: u64) -> usize {
        self.steps.partition_point(|step| step.born[0].id <= id) - 1
    }

    pub fn individual(&self, id: u64) -> &Individual {
        let born = &self.steps[self.birth_step(id)].born;
        &born[(id - born[0].id) as usize]
    }

    pub fn genome(&self, id: u64) -> Genome {
        self.genome_of(self.individual(id))
    }

    fn genome_of(&self, individual: &Individual) -> Genome {
        let (mut pending, mut next) = (Vec::new(), Some(individual));
        let mut genome = loop {
            match next.map(|one| &one.genes) {
                None => break Genome::default(),
                Some(Genes::Perceptron { weights, .. }) => break self.subject.genome_of_weights(weights),
                Some(Genes::Nida { whole: Some(whole), .. }) => break Genome::clone(whole),
                Some(Genes::Nida { changes, .. }) => pending.push(changes),
            }
            next = next.and_then(|one| one.parents.first()).map(|&parent| self.individual(parent));
        };
        pending.into_iter().rev().for_each(|changes| changes.apply(&mut genome));
        genome
    }

    /// Adds the next generation, or says why it cannot follow these.
    pub fn push(&mut self, record: Record) -> Result<(), String> {
        let Step { generation, mut born, survivors, .. } = self.unpack(record)?;
        let (first, end) = (self.individuals(), self.individuals() + born.len() as u64);
        if self.steps.last().is_some_and(|last| last.generation >= generation) {
            return Err(format!("generation {generation} is out of order"));
        }
        if born.is_empty() || !born.iter().map(|one| one.id).eq(first..end) {
            return Err(format!("those born must be numbered from {first} on; a line may be missing"));
        }
        if born.iter().any(|one| one.parents.len() > 2 || one.parents.iter().any(|&parent| parent >= first)) {
            return Err("an individual has at most two parents, of earlier generations".into());
        }
        if survivors.is_empty() || survivors.iter().any(|survivor| survivor.0 >= end) {
            return Err("there must be a survivor, and each must have been born".into());
        }
        for one in &mut born {
            let below = match one.parents.first().map(|&parent| &self.individual(parent).genes) {
                Some(Genes::Nida { depth, .. }) => depth + 1,
                _ => 1,
            };
            let is_kept = below >= WHOLE_GENOME_EVERY && survivors.iter().any(|survivor| survivor.0 == one.id);
            let genome = is_kept.then(|| Box::new(self.genome_of(one)));
            if let Genes::Nida { depth, whole, .. } = &mut one.genes {
                (*depth, *whole) = (if is_kept { 0 } else { below }, genome);
            }
        }
        let mut scores: Vec<_> = born.iter().map(|one| one.score).collect();
        scores.sort_by(f64::total_cmp);
        let quartile =
            |nth: usize| scores[nth * (scores.len() - 1) / 4].midpoint(scores[(nth * (scores.len() - 1)).div_ceil(4)]);
        self.steps.push(Arc::new(Step { generation, spread: std::array::from_fn(quartile), born, survivors }));
        Ok(())
    }

    /// Leaves the spread to be worked out.
    fn unpack(&self, record: Record) -> Result<Step, String> {
        match (record, &self.subject.recipe().learner) {
            (Record::Nida(record), Learner::Nida { .. }) => {
                let born = record.born.into_iter().map(|one| Individual {
                    id: one.id,
                    parents: one.parents,
                    score: one.fitness,
                    genes: Genes::Nida { changes: one.changes, operators: one.operators, depth: 0, whole: None },
                });
                Ok(Step {
                    generation: record.generation,
                    born: born.collect(),
                    survivors: record.survivors,
                    spread: [0.0; 5],
                })
            }
            (Record::Perceptron(record), Learner::Perceptron(training)) => {
                let count = training.perceptron.weights();
                if record
                    .born
                    .iter()
                    .any(|one| one.weights.len() != count || !one.weights.iter().all(|weight| weight.is_finite()))
                {
                    return Err(format!("each individual needs {count} finite weights"));
                }
                let born = record.born.into_iter().map(|one| Individual {
                    id: one.id,
                    parents: one.parents,
                    score: one.error,
                    genes: Genes::Perceptron { weights: one.weights, sources: one.sources },
                });
                Ok(Step {
                    generation: record.generation,
                    born: born.collect(),
                    survivors: record.survivors,
                    spread: [0.0; 5],
                })
            }
            _ => Err("the generation is of another learner".into()),
        }
    }
}
