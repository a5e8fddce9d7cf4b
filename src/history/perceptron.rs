//! A perceptron as a genome.

use glam::dvec3;

use super::{Parameter, Response};
use crate::learn::perceptron::{Examples, Pass, Training};
use crate::learn::{Genome, NeuronGene, Samples, SynapseGene};
use crate::network::NeuronId;

pub(super) struct Layered {
    training: Training,
    examples: Examples,
    /// In the order of the weights.
    pub parameters: Vec<Parameter>,
    /// For each unit by id, its place layer by layer.
    places: Vec<usize>,
    /// With every weight at 0, and the units in columns from left to right.
    blank: Genome,
}

impl Layered {
    pub fn new(training: &Training, samples: &Samples) -> Result<Self, String> {
        training.check(samples)?;
        let layers = &training.perceptron.layers;
        let (inputs, all) = (layers[0], layers.iter().sum::<usize>());
        let first_output = all - training.perceptron.output_count();
        let places: Vec<_> = (0..inputs).chain(first_output..all).chain(inputs..first_output).collect();
        let mut ids = vec![NeuronId(0); all];
        places.iter().zip(0..).for_each(|(&place, id)| ids[place] = NeuronId(id));

        let (mut blank, mut parameters) = (Genome::default(), Vec::new());
        let columns = layers.iter().enumerate().flat_map(|(layer, &units)| {
            (0..units).map(move |nth| dvec3(layer as f64, 1.0 - (nth as f64 + 0.5) / units as f64, 0.0))
        });
        blank.neurons = columns
            .zip(&ids)
            .map(|(position, &id)| NeuronGene { id, position, threshold: 0.0, refractory: 0 })
            .collect();
        for unit in training.perceptron.units() {
            let (to, sources) = (ids[unit.place], &ids[unit.first_source..][..unit.sources]);
            parameters.push(Parameter::Bias(to));
            parameters.extend(sources.iter().map(|&from| Parameter::Weight(from, to)));
            blank.synapses.extend(sources.iter().map(|&from| SynapseGene { from, to, weight: 0.0 }));
        }
        blank.neurons.sort_by_key(|neuron| neuron.id);
        blank.synapses.sort_by_key(SynapseGene::ends);
        Ok(Self { examples: training.examples(samples), training: training.clone(), parameters, places, blank })
    }

    pub fn last_hidden_layer(&self) -> usize {
        let layers = &self.training.perceptron.layers;
        layers[layers.len() - 2]
    }

    pub fn genome(&self, weights: &[f32]) -> Genome {
        let mut genome = self.blank.clone();
        self.parameters.iter().zip(weights).for_each(|(parameter, &weight)| parameter.set(&mut genome, weight.into()));
        genome
    }

    fn weights(&self, genome: &Genome) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.of(genome).unwrap_or(0.0)).collect()
    }

    fn by_id(&self, by_layer: &[f64]) -> Vec<f64> {
        self.places.iter().map(|&place| by_layer[place]).collect()
    }

    pub fn error(&self, genome: &Genome) -> f64 {
        self.training.perceptron.error(&self.weights(genome), &self.examples)
    }

    pub fn respond(&self, genome: &Genome, rows: &[&[f64]], classes: &[String]) -> Vec<Response> {
        let weights = self.weights(genome);
        let mut pass = Pass::new(&self.training.perceptron, &weights);
        let respond = |row: &&[f64]| {
            let outputs = pass.run(&self.training.scaled(row));
            let class = classes.get(Training::class_of(outputs)).cloned();
            let answer = class.unwrap_or_else(|| format!("{:.3}", self.training.target.undo(outputs[0])));
            Response { activity: self.by_id(&pass.activations), answer }
        };
        rows.iter().map(respond).collect()
    }

    pub fn unit_errors(&self, genome: &Genome, sample: usize) -> Vec<f64> {
        let (weights, (inputs, targets)) = (self.weights(genome), &self.examples[sample]);
        let mut pass = Pass::new(&self.training.perceptron, &weights);
        pass.run(inputs);
        pass.propagate_back(targets);
        self.by_id(&pass.errors)
    }
}
