//! What is being trained, and what can be measured of any of its individuals.

use std::sync::{Arc, OnceLock};

use super::memo::Memo;
use super::nida::Nida;
use super::perceptron::Layered;
use super::surface::Slice;
use super::{Learner, Parameter, Plane, Recipe, Surface};
use crate::learn::{Genome, Inputs, Samples};
use crate::network::{Encoder, NeuronId};
use crate::sim::Run;
use crate::task::Misfit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Input,
    Hidden,
    Output,
}

/// What a network does with one sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    /// For each of the genome's units, its activation or its fires. An output's fires are those in the decision window.
    pub activity: Vec<f64>,
    /// The class that it names, or the quantity.
    pub answer: String,
}

enum Model {
    Nida(Nida),
    Perceptron(Layered),
}

pub struct Subject {
    recipe: Recipe,
    model: Model,
    inputs: usize,
    outputs: usize,
    input_plane: OnceLock<Plane>,
    pub(super) sensitive: Memo<u64, Vec<Parameter>>,
    pub(super) surfaces: Memo<Slice, Surface>,
}

impl Subject {
    pub(super) fn new(recipe: Recipe) -> Result<Self, String> {
        let samples = &recipe.samples;
        samples.check()?;
        let (model, inputs, outputs) = match &recipe.learner {
            Learner::Nida { task, settings } => {
                (Model::Nida(Nida::new(task, settings, samples)?), task.encoder.inputs(), task.classes.len())
            }
            Learner::Perceptron(training) => (
                Model::Perceptron(Layered::new(training, samples)?),
                samples.width(),
                training.perceptron.output_count(),
            ),
        };
        let (input_plane, sensitive, surfaces) = Default::default();
        Ok(Self { recipe, model, inputs, outputs, input_plane, sensitive, surfaces })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn samples(&self) -> &Samples {
        &self.recipe.samples
    }

    pub fn input_plane(&self) -> &Plane {
        let (samples, rows) = (self.samples(), Vec::from_iter(self.samples().rows()));
        self.input_plane.get_or_init(|| match samples.inputs {
            Inputs::Columns(_) if samples.width() > 2 => Plane::of_standardised(&rows, &samples.targets),
            _ => Plane::of(&rows, &samples.targets),
        })
    }

    /// The inputs have the first ids, and the outputs the next.
    pub fn kind(&self, unit: NeuronId) -> Kind {
        match unit.0 as usize {
            id if id < self.inputs => Kind::Input,
            id if id < self.inputs + self.outputs => Kind::Output,
            _ => Kind::Hidden,
        }
    }

    /// The places in a genome of the units of one kind.
    pub fn places(&self, genome: &Genome, kind: Kind) -> Vec<usize> {
        (0..genome.neurons.len()).filter(|&place| self.kind(genome.neurons[place].id) == kind).collect()
    }

    /// The hidden units that span hidden space: a perceptron's last hidden layer, or all of a NIDA network's.
    pub fn hidden_space(&self, genome: &Genome) -> Vec<usize> {
        let mut hidden = self.places(genome, Kind::Hidden);
        match &self.model {
            Model::Nida(_) => hidden,
            Model::Perceptron(model) => hidden.split_off(hidden.len() - model.last_hidden_layer()),
        }
    }

    pub fn unit_name(&self, unit: NeuronId) -> String {
        let id = unit.0 as usize;
        match (self.kind(unit), &self.model) {
            (Kind::Input, Model::Nida(model)) => model.task.encoder.input_name(id),
            (Kind::Input, Model::Perceptron(_)) => self.samples().input_name(id),
            (Kind::Output, _) if self.outputs == 1 => "out".into(),
            (Kind::Output, Model::Nida(model)) => format!("says {}", model.task.classes[id - self.inputs]),
            (Kind::Output, Model::Perceptron(_)) => format!("says {}", self.samples().classes()[id - self.inputs]),
            (Kind::Hidden, Model::Nida(_)) => format!("n{id}"),
            (Kind::Hidden, Model::Perceptron(_)) => format!("h{}", id + 1 - self.inputs - self.outputs),
        }
    }

    pub fn bias_name(&self) -> &'static str {
        if self.recipe.is_nida() { "threshold" } else { "bias" }
    }

    pub fn activity_name(&self) -> &'static str {
        if self.recipe.is_nida() { "fires" } else { "activation" }
    }

    pub fn parameter_name(&self, parameter: Parameter) -> String {
        match parameter {
            Parameter::Weight(from, to) => format!("{} to {}", self.unit_name(from), self.unit_name(to)),
            Parameter::Bias(unit) => format!("{} {}", self.unit_name(unit), self.bias_name()),
        }
    }

    /// A perceptron's inputs have none. A NIDA network's count only if it has no synapse, so that there is a pair.
    pub fn parameters(&self, genome: &Genome) -> Vec<Parameter> {
        let is_idle =
            |parameter: &Parameter| matches!(*parameter, Parameter::Bias(unit) if self.kind(unit) == Kind::Input);
        Parameter::all(genome).filter(|parameter| genome.synapses.is_empty() || !is_idle(parameter)).collect()
    }

    /// The columns and rows in which the input units are laid out.
    pub fn input_layout(&self) -> [usize; 2] {
        let columns = match (&self.model, &self.samples().inputs) {
            (Model::Nida(model), _) => match model.task.encoder {
                Encoder::Bins { bins, .. } => bins as usize,
                Encoder::Scan { by: crate::network::Axis::Columns, .. } => 1,
                _ => self.inputs,
            },
            (Model::Perceptron(_), &Inputs::Image([width, _])) => width as usize,
            (Model::Perceptron(_), _) if self.inputs > 16 => (self.inputs - 1).isqrt() + 1,
            (Model::Perceptron(_), _) => self.inputs,
        };
        [columns, self.inputs.div_ceil(columns)]
    }

    /// The columns and rows of a [receptive field](Self::receptive_fields).
    pub fn field_layout(&self) -> Option<[usize; 2]> {
        let Model::Nida(model) = &self.model else { return None };
        Some(model.task.encoder.image_size().map_or(self.input_layout(), |size| size.map(|side| side as usize)))
    }

    pub(super) fn genome_of_weights(&self, weights: &[f32]) -> Genome {
        if let Model::Perceptron(model) = &self.model { model.genome(weights) } else { Genome::default() }
    }

    /// A perceptron's parameters in the order of its weights.
    pub(super) fn weight_order(&self) -> &[Parameter] {
        if let Model::Perceptron(model) = &self.model { &model.parameters } else { &[] }
    }

    /// Takes rows of values like the samples'.
    pub fn respond(&self, genome: &Genome, rows: &[&[f64]]) -> Result<Vec<Response>, Misfit> {
        match &self.model {
            Model::Nida(model) => model.respond(genome, rows),
            Model::Perceptron(model) => Ok(model.respond(genome, rows, self.samples().classes())),
        }
    }

    pub fn respond_to(&self, genome: &Genome, sample: usize) -> Result<Response, Misfit> {
        Ok(self.respond(genome, &[self.samples().row(sample)])?.swap_remove(0))
    }

    /// For an output, what it should do on a sample less what it does. For a perceptron's hidden unit, its share
    /// of that by back-propagation. For a NIDA one, how many fewer outputs would be wrong if it were silenced.
    pub fn unit_errors(&self, genome: &Genome, sample: usize) -> Result<Vec<f64>, Misfit> {
        match &self.model {
            Model::Nida(model) => model.unit_errors(genome, self.samples(), sample),
            Model::Perceptron(model) => Ok(model.unit_errors(genome, sample)),
        }
    }

    /// Runs `work` with a way to measure the error over the samples, of this genome and of others like it.
    pub(super) fn with_error<T>(
        &self,
        like: &Genome,
        work: impl FnOnce(&(dyn Fn(&Genome) -> f64 + Sync)) -> T,
    ) -> Result<T, Misfit> {
        match &self.model {
            Model::Nida(model) => model.with_error(like, work),
            Model::Perceptron(model) => Ok(work(&|genome| model.error(genome))),
        }
    }

    /// For some NIDA neurons, on what share of the samples each input value is on the path to one of their fires.
    pub fn receptive_fields(&self, genome: &Genome, units: &[NeuronId]) -> Result<Vec<Vec<f64>>, Misfit> {
        let Model::Nida(model) = &self.model else { return Ok(Vec::new()) };
        model.receptive_fields(genome, self.samples(), units)
    }

    /// A NIDA network at rest, or on a sample.
    pub fn run(&self, genome: &Genome, name: &str, sample: Option<usize>) -> Result<Run, Misfit> {
        let Model::Nida(model) = &self.model else { return Err(Misfit("only a NIDA network has a 3D view".into())) };
        let network = Arc::new(model.network(genome, Some(name))?);
        match sample {
            Some(sample) => model.run_sample(network, self.samples(), sample, Vec::new()),
            None => Ok(Run::idle(network)),
        }
    }
}
