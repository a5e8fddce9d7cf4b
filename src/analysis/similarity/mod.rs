//! How alike networks, substructures and runs are. No measure looks at ids or positions.
//!
//! A measure of one's own implements [`Measure`]:
//!
//! ```
//! use nidaviz::analysis::similarity::{Measure, Subject, between_networks};
//! use nidaviz::analysis::{Refusal, Survey};
//!
//! struct FireCount;
//!
//! impl Measure for FireCount {
//!     type Features = f64;
//!
//!     fn features(&self, subject: Subject) -> Result<f64, Refusal> {
//!         Ok(subject.trial.log.len() as f64)
//!     }
//!
//!     fn similarity(&self, a: &f64, b: &f64) -> f64 {
//!         (1.0 + a.min(*b)) / (1.0 + a.max(*b))
//!     }
//! }
//!
//! let run = (nidaviz::examples::EXAMPLES[0].run)()?;
//! let matrix = between_networks(&FireCount, &[Survey::of_trials(&run), Survey::of_trials(&run)], 1)?;
//! assert_eq!(matrix.values[0][1], 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod flow;
mod spikes;
mod structure;

use rayon::prelude::*;

pub use self::flow::{Flow, PathSet};
pub use self::spikes::{Outputs, victor_purpura};
pub use self::structure::Structure;
use super::{Refusal, Survey};
use crate::network::Network;
use crate::sim::Trial;

const MAX_ROWS: usize = 300;

/// One run of one of the networks that are compared.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub network: &'a Network,
    pub trial: &'a Trial,
    /// The network's place among them.
    pub place: usize,
}

pub trait Measure: Sync {
    type Features: Send + Sync;

    fn features(&self, subject: Subject) -> Result<Self::Features, Refusal>;

    /// From 0 to 1, which is identical. The order must not matter.
    fn similarity(&self, a: &Self::Features, b: &Self::Features) -> f64;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub names: Vec<String>,
    pub values: Vec<Vec<f64>>,
}

/// The measures that are built in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// The outputs' spike trains on the same inputs
    #[default]
    Output,
    /// The graph alone
    Structure,
    /// The graph with its weights, delays, thresholds and refractory periods
    Parameters,
    /// The timing of events along associated paths
    Flow,
}

/// A built-in measure with its settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub kind: Kind,
    /// The shift in ticks that costs as much as a missing fire.
    pub tolerance: f64,
    pub paths: Vec<PathSet>,
    /// The most runs of each network, or of each class.
    pub runs: usize,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { kind: Kind::default(), tolerance: 10.0, paths: Vec::new(), runs: 30 }
    }
}

impl Comparison {
    /// Several networks with each other, or the classes of a single one.
    pub fn matrix(&self, surveys: &[Survey]) -> Result<Matrix, Refusal> {
        fn by(measure: &impl Measure, surveys: &[Survey], runs: usize) -> Result<Matrix, Refusal> {
            if let [only] = surveys {
                between_classes(measure, only, runs)
            } else {
                between_networks(measure, surveys, runs)
            }
        }
        let Self { tolerance, runs, .. } = *self;
        match self.kind {
            Kind::Structure | Kind::Parameters if surveys.len() == 1 => {
                Err(Refusal::new("a network's structure is the same for every class; name two networks or more"))
            }
            Kind::Structure | Kind::Parameters => {
                by(&Structure { parameters: self.kind == Kind::Parameters }, surveys, 1)
            }
            Kind::Output => by(&Outputs { tolerance }, surveys, runs),
            Kind::Flow => by(&Flow { tolerance, paths: &self.paths }, surveys, runs),
        }
    }

    pub fn title(&self) -> &'static str {
        [
            "Similarity of output fires",
            "Similarity of structure",
            "Similarity of structure and parameters",
            "Similarity of information flow",
        ][self.kind as usize]
    }
}

/// Each run of a network is compared with the run of the same number in another, for up to `runs` spread
/// evenly over those that all have.
pub fn between_networks<M: Measure>(measure: &M, surveys: &[Survey], runs: usize) -> Result<Matrix, Refusal> {
    let common = surveys.iter().map(Survey::len).min().unwrap_or(0);
    let numbers = spread((0..common).collect(), runs);
    let rows =
        surveys.iter().enumerate().map(|(place, survey)| (survey.network().name(), survey, place, numbers.clone()));
    matrix(measure, rows.collect(), |a, b, _| a.iter().zip(b).map(|(a, b)| measure.similarity(a, b)).collect())
}

/// Up to `runs` of each class are compared with each of another, and within a class with each other.
pub fn between_classes<M: Measure>(measure: &M, survey: &Survey, runs: usize) -> Result<Matrix, Refusal> {
    if survey.classes().is_empty() {
        return Err(Refusal::new("one network can be compared only across classes, and these runs have no labels"));
    }
    let members =
        |class| spread((0..survey.len()).filter(|&number| survey.class_of(number) == Some(class)).collect(), runs);
    let rows = survey.classes().iter().enumerate().map(|(class, name)| (name.as_str(), survey, 0, members(class)));
    matrix(measure, rows.collect(), |a, b, is_one_class| {
        let partners = |nth: usize| if is_one_class && a.len() > 1 { &b[..nth] } else { b };
        a.iter().enumerate().flat_map(|(nth, a)| partners(nth).iter().map(move |b| measure.similarity(a, b))).collect()
    })
}

fn spread(numbers: Vec<usize>, most: usize) -> Vec<usize> {
    let count = numbers.len().min(most);
    // Data often cycles through its classes, which an even stride could fall in step with.
    let pick = |nth: usize| {
        let (start, end) = (nth * numbers.len() / count, (nth + 1) * numbers.len() / count);
        numbers[start + nth % (end - start)]
    };
    (0..count).map(pick).collect()
}

/// Each row is a name, a survey, its network's place, and the numbers of its runs.
fn matrix<M: Measure>(
    measure: &M,
    rows: Vec<(&str, &Survey, usize, Vec<usize>)>,
    pairs: impl Fn(&[M::Features], &[M::Features], bool) -> Vec<f64> + Sync,
) -> Result<Matrix, Refusal> {
    if rows.len() > MAX_ROWS {
        return Err(Refusal(format!("{} rows are beyond a matrix's limit of {MAX_ROWS}", rows.len())));
    } else if rows.is_empty() || rows.iter().any(|row| row.3.is_empty()) {
        return Err(Refusal::new("there are no runs to compare"));
    }
    let describe = |(_, survey, place, numbers): &(&str, &Survey, usize, Vec<usize>)| {
        let features = |&number: &usize| {
            measure.features(Subject { network: survey.network(), trial: &*survey.trial(number)?, place: *place })
        };
        numbers.par_iter().map(features).collect::<Result<Vec<_>, _>>()
    };
    let features = rows.par_iter().map(describe).collect::<Result<Vec<_>, _>>()?;
    let mean = |row: usize, column: usize| {
        rows[row].1.check_cancelled()?;
        let values = pairs(&features[row], &features[column], row == column);
        Ok(values.iter().sum::<f64>() / values.len() as f64)
    };
    let lower = (0..rows.len()).into_par_iter().map(|row| (0..=row).map(|column| mean(row, column)).collect());
    let lower: Vec<Vec<f64>> = lower.collect::<Result<_, Refusal>>()?;
    let whole_row = |row: usize| (0..rows.len()).map(|column| lower[row.max(column)][row.min(column)]).collect();
    Ok(Matrix {
        names: rows.iter().map(|row| row.0.to_owned()).collect(),
        values: (0..rows.len()).map(whole_row).collect(),
    })
}
