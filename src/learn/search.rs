//! The generations of one network's evolution.
//!
//! Children are bred in order on one thread, from random numbers that depend only on the seed and the
//! generation, and then judged in parallel. So neither threads nor interruptions change the outcome.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::crossover::cross;
use super::mutation::Mutator;
use super::{Birth, Changes, Generation, Genome, LearnError, Operator, Settings};
use crate::network::{Network, NetworkError, Protocol};
use crate::task::Task;

/// The generations that are judged on the same cases.
const STRETCH: u32 = 20;
/// The share of children that have two parents.
const CROSSOVERS: f64 = 0.15;
/// The chance of one more mutation, once a child differs from its parents.
const FURTHER_MUTATIONS: f64 = 0.15;

/// A search between two generations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    generation: u32,
    is_solved: bool,
    /// The size of the best network at the end of the last stretch, if that was flawless.
    flawless_synapses: Option<usize>,
    next_neuron: u32,
    /// Best first.
    survivors: Vec<Individual>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Individual {
    id: u64,
    fitness: f64,
    genome: Genome,
}

struct Child {
    genome: Genome,
    /// Places among the survivors.
    parents: Vec<usize>,
    operators: Vec<Operator>,
}

/// How a caller follows a search and stops it.
#[derive(Clone, Default)]
pub struct Watch {
    /// Once set, the search pauses after the generation that it is in.
    pub pause: Arc<AtomicBool>,
    /// Whether to tell of each generation.
    pub records: bool,
}

impl Watch {
    pub(super) fn recording_if(&self, is_wanted: bool) -> Self {
        Self { records: self.records && is_wanted, ..self.clone() }
    }
}

/// Runs a search to its end, and gives its best network.
pub fn evolve(task: &impl Task, settings: &Settings) -> Result<Network, LearnError> {
    let mut search = Search::default();
    while !search.is_done(settings) {
        search.advance(task, settings, &Watch::default())?;
    }
    search.network("evolved", task.protocol(), settings)
}

/// A seed of its own for each part of some work.
pub(super) fn part_seed(seed: u64, part: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>() ^ part).random()
}

impl Search {
    /// The generations that are complete.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub fn is_done(&self, settings: &Settings) -> bool {
        self.is_solved || self.generation >= settings.generations
    }

    pub fn best_fitness(&self) -> Option<f64> {
        self.survivors.first().map(|best| best.fitness)
    }

    pub fn best(&self) -> Option<&Genome> {
        self.survivors.first().map(|best| &best.genome)
    }

    /// The best network so far.
    pub fn network(&self, name: &str, protocol: &Protocol, settings: &Settings) -> Result<Network, LearnError> {
        let best = self.best().ok_or_else(|| LearnError::Settings("the search has not begun".into()))?;
        Ok(best.to_named_draft(name, &Arc::new(protocol.clone()), settings.space.velocity).build()?)
    }

    /// Runs to the end of a stretch of generations.
    pub fn advance<T: Task>(
        &mut self,
        task: &T,
        settings: &Settings,
        watch: &Watch,
    ) -> Result<Vec<Generation>, LearnError> {
        settings.check(task.protocol())?;
        let protocol = Arc::new(task.protocol().clone());
        let build = |genome: &Genome| genome.to_draft(&protocol, settings.space.velocity).build();
        let first = self.generation - self.generation % STRETCH;
        let end = first.saturating_add(STRETCH).min(settings.generations);
        let progress = f64::from(first) / f64::from(settings.generations);
        let mut cases = task.cases(part_seed(settings.seed, 1 << 32 | u64::from(first)), progress);

        let mut networks = self.survivors.iter().map(|one| build(&one.genome)).collect::<Result<Vec<_>, _>>()?;
        task.expect_children(&mut cases, &networks.iter().collect::<Vec<_>>());
        self.survivors.iter_mut().zip(&networks).for_each(|(one, network)| one.fitness = task.fitness(network, &cases));
        let mut records = Vec::new();
        while self.generation < end && !watch.pause.load(Ordering::Relaxed) {
            let children = self.breed(&protocol, settings);
            let judge = |child: &Child| build(&child.genome).map(|network| (task.fitness(&network, &cases), network));
            let judged = children.par_iter().map(judge).collect::<Result<Vec<_>, NetworkError>>()?;
            let ids = u64::from(self.generation) * settings.population as u64..;
            let born = ids
                .clone()
                .zip(&children)
                .zip(&judged)
                .map(|((id, child), &(fitness, _))| self.birth(id, child, fitness));
            let born: Vec<_> = if watch.records { born.collect() } else { Vec::new() };

            let young = ids
                .zip(children)
                .zip(judged)
                .map(|((id, Child { genome, .. }), (fitness, network))| (Individual { id, fitness, genome }, network));
            let everyone = std::mem::take(&mut self.survivors).into_iter().zip(networks).chain(young).collect();
            (self.survivors, networks) = select(everyone, settings).into_iter().unzip();
            task.expect_children(&mut cases, &networks.iter().collect::<Vec<_>>());
            let survivors = self.survivors.iter().map(|one| (one.id, one.fitness)).collect();
            records.extend(watch.records.then_some(Generation { generation: self.generation, born, survivors }));
            self.generation += 1;
        }
        if self.generation == end {
            let flawless =
                self.survivors.first().filter(|best| best.fitness >= 1.0 && task.accuracy(&networks[0]) >= 1.0);
            let before =
                std::mem::replace(&mut self.flawless_synapses, flawless.map(|best| best.genome.synapses.len()));
            // While a flawless network still shrinks, it gets easier to understand.
            self.is_solved = before.zip(self.flawless_synapses).is_some_and(|(before, now)| now >= before);
        }
        Ok(records)
    }

    fn breed(&mut self, protocol: &Protocol, settings: &Settings) -> Vec<Child> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(part_seed(settings.seed, self.generation.into()));
        let (inputs, survivors) = (protocol.encoder.inputs(), &self.survivors);
        self.next_neuron = self.next_neuron.max((inputs + protocol.classes.len()) as u32);
        let mut mutator = Mutator { rng, settings, protocol, next_neuron: &mut self.next_neuron };
        let child = |_| {
            if survivors.is_empty() {
                return Child {
                    genome: mutator.random_start(),
                    parents: vec![],
                    operators: vec![Operator::RandomStart],
                };
            }
            let [a, b, mate] = [(); 3].map(|()| mutator.rng.random_range(0..survivors.len()));
            let (parent, genome) = (a.min(b), &survivors[a.min(b)].genome);
            let mut child = if mate != parent && mutator.rng.random_bool(CROSSOVERS) {
                let genome = cross(genome, &survivors[mate].genome, mutator.plane(genome), inputs);
                Child { genome, parents: vec![parent, mate], operators: vec![Operator::Crossover] }
            } else {
                Child { genome: genome.clone(), parents: vec![parent], operators: vec![] }
            };
            while child.parents.iter().any(|&at| survivors[at].genome == child.genome)
                || mutator.rng.random_bool(FURTHER_MUTATIONS)
            {
                child.operators.push(mutator.mutate(&mut child.genome));
            }
            child.genome.drop_loose_ends(mutator.fixed());
            child
        };
        (0..settings.population).map(child).collect()
    }

    fn birth(&self, id: u64, child: &Child, fitness: f64) -> Birth {
        let nothing = Genome::default();
        let first_parent = child.parents.first().map_or(&nothing, |&at| &self.survivors[at].genome);
        Birth {
            id,
            parents: child.parents.iter().map(|&at| self.survivors[at].id).collect(),
            operators: child.operators.clone(),
            fitness,
            changes: Changes::between(first_parent, &child.genome),
        }
    }
}

/// The fittest for their size. Of equals the younger lives, which lets a search drift across a plateau.
fn select(mut everyone: Vec<(Individual, Network)>, settings: &Settings) -> Vec<(Individual, Network)> {
    let merit = |one: &Individual| one.fitness - settings.synapse_cost * one.genome.synapses.len() as f64;
    everyone.sort_by(|(a, _), (b, _)| merit(b).total_cmp(&merit(a)).then(b.id.cmp(&a.id)));
    everyone.truncate(settings.parents);
    everyone
}
