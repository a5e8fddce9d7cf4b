//! Designing NIDA networks by evolution, and training a [`perceptron`].
//!
//! ```
//! use nidaviz::learn::{Preset, evolve};
//! use nidaviz::task::{Classification, Task, puzzles};
//!
//! let data = puzzles::named("xor").ok_or("no such puzzle")?;
//! let Preset { protocol, settings } = Preset::for_data(Some("xor"), &data, &Default::default())?;
//! let task = Classification::new(&protocol, &data, settings.batch)?;
//! assert_eq!(task.accuracy(&evolve(&task, &settings)?), 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boosting;
mod crossover;
mod genome;
mod lineage;
mod mutation;
pub mod perceptron;
mod preset;
mod samples;
mod search;
mod settings;
mod space;
mod vote_weights;

pub use boosting::{Boosting, EnsemblePlan, Shard, merge};
pub use genome::{Genome, NeuronGene, SynapseGene};
pub use lineage::{Birth, Changes, Generation, Operator};
pub use preset::{Choices, EncoderKind, Preset};
pub use samples::{Inputs, Samples, Target};
pub use search::{Search, Watch, evolve};
pub use settings::{LearnError, Settings};
pub use space::Space;
