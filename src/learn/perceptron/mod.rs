//! A small multi-layer perceptron, and two ways to train it.
//!
//! Its weights are one list: layer by layer and unit by unit, each unit's bias and then its incoming weights.

mod tasks;
mod trainer;
mod training;

use rand::RngExt;
use serde::{Deserialize, Serialize};

pub use self::tasks::{BuiltIn, Prediction, table_samples};
pub use self::trainer::{Candidate, Epoch, Trainer};
pub use self::training::{Examples, Method, Scaling, Strategy, Training};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Outputs {
    Logistic,
    Linear,
}

/// Hidden units are logistic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perceptron {
    /// The units of each layer, from the inputs to the outputs.
    pub layers: Vec<usize>,
    pub outputs: Outputs,
}

/// A unit that is not an input, by places among all the units and in the weights.
#[derive(Clone, Copy)]
pub struct Unit {
    pub place: usize,
    pub first_source: usize,
    pub sources: usize,
    /// Its incoming weights follow this.
    pub bias: usize,
    is_linear: bool,
}

/// A draw from the standard normal distribution, by the method of Box and Muller.
pub fn normal(rng: &mut impl RngExt) -> f64 {
    let (radius, turn): (f64, f64) = (rng.random(), rng.random());
    (-2.0 * libm::log(1.0 - radius)).sqrt() * libm::cos(std::f64::consts::TAU * turn)
}

impl Unit {
    /// Takes the activations of all earlier units.
    pub fn activation(self, weights: &[f64], activations: &[f64]) -> f64 {
        let inflow = weights[self.bias + 1..].iter().zip(&activations[self.first_source..][..self.sources]);
        let sum = inflow.fold(weights[self.bias], |sum, (weight, activation)| sum + weight * activation);
        if self.is_linear { sum } else { 1.0 / (1.0 + libm::exp(-sum)) }
    }

    fn slope(self, activation: f64) -> f64 {
        if self.is_linear { 1.0 } else { activation * (1.0 - activation) }
    }
}

impl Perceptron {
    pub fn weights(&self) -> usize {
        self.layers.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum()
    }

    pub fn output_count(&self) -> usize {
        self.layers[self.layers.len() - 1]
    }

    pub fn units(&self) -> Vec<Unit> {
        let (mut units, mut first_source, mut bias) = (Vec::new(), 0, 0);
        for (layer, pair) in self.layers.windows(2).enumerate() {
            let is_linear = self.outputs == Outputs::Linear && layer + 2 == self.layers.len();
            for nth in 0..pair[1] {
                units.push(Unit {
                    place: first_source + pair[0] + nth,
                    first_source,
                    sources: pair[0],
                    bias,
                    is_linear,
                });
                bias += pair[0] + 1;
            }
            first_source += pair[0];
        }
        units
    }

    /// The mean over the examples of the squared error, summed over the outputs.
    pub fn error(&self, weights: &[f64], examples: &Examples) -> f64 {
        let mut pass = Pass::new(self, weights);
        examples.iter().map(|(inputs, targets)| pass.squared_error(inputs, targets)).sum::<f64>()
            / examples.len() as f64
    }

    /// The error, and its derivative by each weight.
    pub fn gradient(&self, weights: &[f64], examples: &Examples) -> (f64, Vec<f64>) {
        let (mut pass, mut error, mut gradient) = (Pass::new(self, weights), 0.0, vec![0.0; weights.len()]);
        for (inputs, targets) in examples {
            error += pass.squared_error(inputs, targets);
            pass.propagate_back(targets);
            for unit in &pass.units {
                let pull =
                    -2.0 * pass.errors[unit.place] * unit.slope(pass.activations[unit.place]) / examples.len() as f64;
                let sources = std::iter::once(&1.0).chain(&pass.activations[unit.first_source..][..unit.sources]);
                gradient[unit.bias..].iter_mut().zip(sources).for_each(|(sum, source)| *sum += pull * source);
            }
        }
        (error / examples.len() as f64, gradient)
    }
}

/// One sample at a time through a perceptron.
pub struct Pass<'a> {
    units: Vec<Unit>,
    weights: &'a [f64],
    outputs: usize,
    /// Of all units, layer by layer.
    pub activations: Vec<f64>,
    /// For an output, its target less its activation. For the others, their share of that.
    pub errors: Vec<f64>,
}

impl<'a> Pass<'a> {
    pub fn new(perceptron: &Perceptron, weights: &'a [f64]) -> Self {
        let zeros = vec![0.0; perceptron.layers.iter().sum()];
        Self {
            units: perceptron.units(),
            weights,
            outputs: perceptron.output_count(),
            activations: zeros.clone(),
            errors: zeros,
        }
    }

    /// Gives the outputs.
    pub fn run(&mut self, inputs: &[f64]) -> &[f64] {
        self.activations[..inputs.len()].copy_from_slice(inputs);
        for unit in &self.units {
            self.activations[unit.place] = unit.activation(self.weights, &self.activations);
        }
        &self.activations[self.activations.len() - self.outputs..]
    }

    fn squared_error(&mut self, inputs: &[f64], targets: &[f64]) -> f64 {
        self.run(inputs).iter().zip(targets).map(|(output, target)| (target - output).powi(2)).sum()
    }

    pub fn propagate_back(&mut self, targets: &[f64]) {
        let first_output = self.errors.len() - self.outputs;
        self.errors.fill(0.0);
        for (place, target) in (first_output..).zip(targets) {
            self.errors[place] = target - self.activations[place];
        }
        for unit in self.units.iter().rev().take_while(|unit| unit.first_source > 0) {
            let delta = self.errors[unit.place] * unit.slope(self.activations[unit.place]);
            let sources = self.errors[unit.first_source..][..unit.sources].iter_mut();
            sources.zip(&self.weights[unit.bias + 1..]).for_each(|(error, weight)| *error += delta * weight);
        }
    }
}
