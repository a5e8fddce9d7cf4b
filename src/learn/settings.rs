use serde::{Deserialize, Serialize};

use super::{Genome, Space};
use crate::network::{NetworkError, Protocol};
use crate::task::Misfit;

const MAX_POPULATION: usize = 100_000;
const MAX_HIDDEN: usize = 10_000;

/// Everything besides the task that decides the outcome of a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub seed: u64,
    /// A search that finds a flawless network stops sooner.
    pub generations: u32,
    /// The children of each generation.
    pub population: usize,
    /// The fittest of a generation, which live on and breed the next.
    pub parents: usize,
    pub space: Space,
    /// The most neurons that are neither input nor output.
    pub hidden: usize,
    /// The typical size of a new weight.
    pub weight_scale: f64,
    /// The fitness that a synapse has to be worth.
    pub synapse_cost: f64,
    /// The most samples that a generation is judged on.
    pub batch: usize,
    /// Parts of other networks, which a mutation may put in whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub implants: Vec<Genome>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnError {
    #[error("{0}")]
    Settings(String),
    #[error(transparent)]
    Misfit(#[from] Misfit),
    #[error(transparent)]
    Network(#[from] NetworkError),
}

impl Settings {
    pub fn check(&self, protocol: &Protocol) -> Result<(), LearnError> {
        let (inputs, outputs) = (protocol.encoder.inputs(), protocol.classes.len());
        let checked = if self.generations == 0 || self.batch == 0 {
            Err("the generations and the batch must be at least 1".into())
        } else if !(1..=MAX_POPULATION).contains(&self.population) || !(1..=self.population).contains(&self.parents) {
            Err(format!("the population must be from 1 to {MAX_POPULATION}, and the parents from 1 to the population"))
        } else if self.hidden > MAX_HIDDEN {
            Err(format!("{} hidden neurons are beyond the limit of {MAX_HIDDEN}", self.hidden))
        } else if !(self.weight_scale > 0.0 && self.weight_scale <= 1.0 && (0.0..=1.0).contains(&self.synapse_cost)) {
            Err("the weight scale must be above 0, the synapse cost at least 0, and both at most 1".into())
        } else {
            protocol.check(inputs, outputs).and_then(|()| self.space.check(inputs.max(outputs)))
        };
        checked.map_err(LearnError::Settings)
    }
}
