//! What networks are for: data sets, their encoding as pulses, and the reading of answers.

mod answer;
pub mod cart_pole;
mod classification;
mod data;
mod encode;
mod ensemble;
pub mod picture;
pub mod puzzles;
mod ranking;
mod score;

pub use answer::{Answers, answer, answer_of, answers};
pub use cart_pole::CartPole;
pub use classification::Classification;
pub use data::{DataSet, Values, class_name};
pub use encode::{Encoded, Misfit, stimulus};
pub use ensemble::{Ballots, Ensemble, Member};
pub use score::Score;

use crate::network::{Network, Protocol};

/// The name of the task of handwritten digits.
pub const DIGITS: &str = "digits";

/// Something to evolve a network for. Every method must give the same result for the same arguments.
pub trait Task: Sync {
    /// What networks are tried on for a stretch of generations.
    type Cases: Sync;

    /// Sets the network's inputs and outputs, and is stored with it.
    fn protocol(&self) -> &Protocol;

    /// `progress` runs from 0 to 1 over the search.
    fn cases(&self, seed: u64, progress: f64) -> Self::Cases;

    /// From 0 to 1, which is flawless.
    fn fitness(&self, network: &Network, cases: &Self::Cases) -> f64;

    /// The share of the whole task that the network gets right.
    fn accuracy(&self, network: &Network) -> f64;

    /// A chance to keep what makes the children of these networks quicker to try.
    fn expect_children(&self, _cases: &mut Self::Cases, _parents: &[&Network]) {}
}
