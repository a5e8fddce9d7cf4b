use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Method, Scaling, Training, normal};
use crate::learn::{Inputs, Samples, Target};
use crate::task::{DataSet, Misfit, Values, puzzles};

/// Whole numbers with more values than this are a quantity, unless the user says otherwise.
const MOST_NUMBERED_CLASSES: usize = 30;
const MAX_CLASSES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum BuiltIn {
    Xor,
    Symmetry,
    Lines,
    Clusters,
    FuzzyXor,
    Ridge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Prediction {
    /// Classification
    Class,
    /// Regression
    Value,
}

impl BuiltIn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Xor => puzzles::XOR,
            Self::Symmetry => puzzles::SYMMETRY,
            Self::Lines => puzzles::LINES,
            Self::Clusters => "clusters",
            Self::FuzzyXor => "fuzzy-xor",
            Self::Ridge => "ridge",
        }
    }

    /// The same whatever the seed of the training.
    pub fn samples(self) -> Samples {
        let classes = |names: [&str; 2]| Target::Classes(names.map(String::from).into());
        match puzzles::named(self.name()) {
            Some(data) => Samples::of(&data),
            None if self == Self::Clusters => points(classes(["A", "B"]), 80, |nth, rng| {
                let centre = [-0.8, 0.8][nth % 2];
                ([centre + normal(rng), centre + normal(rng)], (nth % 2) as f64)
            }),
            None if self == Self::FuzzyXor => points(classes(["0", "1"]), 160, |nth, rng| {
                let bits = [nth & 1, nth >> 1 & 1];
                (bits.map(|bit| bit as f64 + 0.17 * normal(rng)), (bits[0] ^ bits[1]) as f64)
            }),
            None => points(Target::Value("height".into()), 100, |_, rng| {
                let [x, y] = [(); 2].map(|()| rng.random_range(-2.0..2.0f64));
                ([x, y], libm::exp(-(x + 0.5 * y).powi(2)))
            }),
        }
    }

    pub fn training(self, samples: &Samples) -> Training {
        let ([hidden, outputs], rate, momentum, epochs) = match self {
            Self::Xor | Self::FuzzyXor => ([2, 1], 1.0, 0.9, 1000),
            Self::Symmetry => ([2, 1], 12.0, 0.5, 3000),
            Self::Lines => ([4, 2], 1.0, 0.9, 500),
            Self::Clusters => ([2, 2], 4.0, 0.9, 5000),
            Self::Ridge => ([2, 1], 0.05, 0.9, 1000),
        };
        let mut training = Training::for_samples(samples);
        training.perceptron.layers = vec![samples.width(), hidden, outputs];
        if matches!(samples.inputs, Inputs::Columns(_)) {
            training.inputs.fill(Scaling::NONE);
        }
        Training { method: Method::BackPropagation { rate, momentum, every: 1 }, epochs, ..training }
    }
}

fn points(target: Target, total: usize, point: impl Fn(usize, &mut Xoshiro256PlusPlus) -> ([f64; 2], f64)) -> Samples {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let (rows, targets): (Vec<_>, Vec<_>) = (0..total).map(|nth| point(nth, rng)).unzip();
    Samples { inputs: Inputs::Columns(vec!["x".into(), "y".into()]), target, total, values: rows.concat(), targets }
}

/// A labelled table's samples. Unless told, its labels are a quantity if they are fractions or many numbers.
pub fn table_samples(data: &DataSet, prediction: Option<Prediction>) -> Result<Samples, Misfit> {
    let (mut samples, classes) = (Samples::of(data), data.classes());
    let number =
        |class: &String| class.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| class.clone());
    let numbers: Result<Vec<f64>, String> = classes.iter().map(number).collect();
    let is_many = classes.len() > MOST_NUMBERED_CLASSES;
    let is_fraction = |class: &String| number(class).is_ok_and(|number| number.fract() != 0.0);
    let is_mostly_numbers = 2 * classes.iter().filter(|class| number(class).is_ok()).count() > classes.len();
    let is_quantity = is_mostly_numbers && classes.len() > 2 && (is_many || classes.iter().any(is_fraction));
    if classes.len() < 2 {
        return Err(Misfit("the samples need at least two different labels".into()));
    }
    if prediction.map_or(is_quantity, |prediction| prediction == Prediction::Value) {
        let numbers =
            numbers.map_err(|label| Misfit(format!("the label {label:?} is not a number, as a quantity must be")))?;
        let column = if let Values::Table { label_column, .. } = data.values() { label_column.clone() } else { None };
        samples.target = Target::Value(column.unwrap_or_default());
        samples.targets.iter_mut().for_each(|target| *target = numbers[*target as usize]);
    } else if classes.len() > MAX_CLASSES {
        return Err(Misfit(format!("{} classes are beyond the limit of {MAX_CLASSES}", classes.len())));
    }
    Ok(samples)
}
