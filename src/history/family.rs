//! Who descends from whom, and what each took from its parents.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Genes, History, Parameter};
use crate::learn::{Genome, Operator, SynapseGene};
use crate::network::NeuronId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    First,
    Second,
    /// Both parents have it alike.
    Both,
    /// No parent has it.
    New,
}

/// A parameter of an individual. Mutation took it from `inherited` to `value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gene {
    pub parameter: Parameter,
    pub source: Source,
    pub inherited: f64,
    pub value: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inheritance {
    pub genes: Vec<Gene>,
    /// What bred it, in words.
    pub operators: Vec<&'static str>,
    /// What it has otherwise than any parent, in words.
    pub mutations: Vec<String>,
}

fn operator_name(operator: &Operator) -> &'static str {
    match operator {
        Operator::RandomStart => "random start",
        Operator::Crossover => "crossover",
        Operator::Implant => "implant",
        Operator::AddNeuron => "add neuron",
        Operator::RemoveNeuron => "remove neuron",
        Operator::MoveNeuron => "move neuron",
        Operator::AddSynapse => "add synapse",
        Operator::RemoveSynapse => "remove synapse",
        Operator::ChangeWeight => "change weight",
        Operator::ChangeThreshold => "change threshold",
        Operator::ChangeRefractory => "change refractory period",
    }
}

/// The value, if the genome has this very synapse or neuron.
fn held(parameter: Parameter, genome: &Genome) -> Option<f64> {
    match parameter {
        Parameter::Weight(from, to) => genome.synapse((from, to)).map(|synapse| synapse.weight),
        Parameter::Bias(_) => parameter.of(genome),
    }
}

impl History {
    /// An individual's first parent, that one's, and so on: from the first generation to itself.
    pub fn line(&self, id: u64) -> Vec<u64> {
        let mut line: Vec<_> =
            std::iter::successors(Some(id), |&id| self.individual(id).parents.first().copied()).collect();
        line.reverse();
        line
    }

    /// Through both parents.
    pub fn ancestors(&self, id: u64) -> BTreeSet<u64> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(next) = pending.pop() {
            pending.extend(self.individual(next).parents.iter().filter(|&&parent| found.insert(parent)));
        }
        found
    }

    /// In ascending order.
    pub fn descendants(&self, id: u64) -> Vec<u64> {
        let mut is_kin = vec![false; (self.individuals() - id) as usize];
        is_kin[0] = true;
        for one in self.born_in(self.birth_step(id) + 1..self.steps.len()) {
            is_kin[(one.id - id) as usize] =
                one.parents.iter().any(|&parent| parent >= id && is_kin[(parent - id) as usize]);
        }
        (id..).zip(is_kin).skip(1).filter_map(|(id, is_kin)| is_kin.then_some(id)).collect()
    }

    pub fn born_in(&self, steps: Range<usize>) -> impl Iterator<Item = &super::Individual> + Clone {
        self.steps[steps].iter().flat_map(|step| &step.born)
    }

    pub fn operators(&self, id: u64) -> Vec<&'static str> {
        let one = self.individual(id);
        match &one.genes {
            Genes::Nida { operators, .. } => operators.iter().map(operator_name).collect(),
            Genes::Perceptron { .. } => {
                [&["random start"][..], &["mutation"], &["crossover", "mutation"]][one.parents.len()].into()
            }
        }
    }

    pub fn inheritance(&self, id: u64) -> Inheritance {
        let (one, genome, subject) = (self.individual(id), self.genome(id), self.subject());
        let parents: Vec<_> = one.parents.iter().map(|&parent| self.genome(parent)).collect();
        let (genes, mut mutations): (Vec<_>, _) = match &one.genes {
            Genes::Nida { .. } => {
                let genes = Parameter::all(&genome).map(|parameter| nida_gene(parameter, &genome, &parents));
                (genes.collect(), self.changes_of_shape(&genome, &parents))
            }
            Genes::Perceptron { sources, .. } => {
                let gene = |(at, &parameter): (usize, &Parameter)| {
                    let nth = usize::from(sources.as_bytes().get(at) == Some(&b'1'));
                    let inherited = parents.get(nth).and_then(|parent| parameter.of(parent));
                    let source = inherited.map_or(Source::New, |_| [Source::First, Source::Second][nth]);
                    Gene {
                        parameter,
                        source,
                        inherited: inherited.unwrap_or(0.0),
                        value: parameter.of(&genome).unwrap_or(0.0),
                    }
                };
                (subject.weight_order().iter().enumerate().map(gene).collect(), Vec::new())
            }
        };
        let mut mutated: Vec<_> =
            genes.iter().filter(|gene| gene.inherited != gene.value && !parents.is_empty()).collect();
        mutated.sort_by(|a, b| (b.value - b.inherited).abs().total_cmp(&(a.value - a.inherited).abs()));
        mutations.extend(mutated.into_iter().map(|&Gene { parameter, source, inherited, value }| {
            let name = subject.parameter_name(parameter);
            if source == Source::New {
                format!("{name}: new, {value:.3}")
            } else {
                format!("{name}: {inherited:.3} to {value:.3}")
            }
        }));
        Inheritance { genes, operators: self.operators(id), mutations }
    }

    /// What a NIDA network has lost, moved or retimed.
    fn changes_of_shape(&self, genome: &Genome, parents: &[Genome]) -> Vec<String> {
        let name = |unit: NeuronId| self.subject.unit_name(unit);
        let mut changes = Vec::new();
        for neuron in &genome.neurons {
            let before: Vec<_> = parents.iter().filter_map(|parent| parent.neuron(neuron.id)).collect();
            let Some(first) = before.first() else { continue };
            if before.iter().all(|old| old.position != neuron.position) {
                changes.push(format!("{}: moved by {:.1}", name(neuron.id), first.position.distance(neuron.position)));
            }
            if before.iter().all(|old| old.refractory != neuron.refractory) {
                changes.push(format!(
                    "{} refractory period: {} to {}",
                    name(neuron.id),
                    first.refractory,
                    neuron.refractory
                ));
            }
        }
        let is_lost = |&gene: &Parameter| {
            held(gene, genome).is_none() && parents.iter().all(|parent| held(gene, parent).is_some())
        };
        changes.extend(parents.iter().take(1).flat_map(Parameter::all).filter(is_lost).map(|lost| match lost {
            Parameter::Bias(unit) => format!("{}: lost", name(unit)),
            Parameter::Weight(..) => format!("{}: lost", self.subject.parameter_name(lost)),
        }));
        changes
    }
}

fn nida_gene(parameter: Parameter, genome: &Genome, parents: &[Genome]) -> Gene {
    let value = held(parameter, genome).unwrap_or(0.0);
    // A crossover joins a synapse whose target the child lacks to another neuron.
    let was_rejoined = |parent: &Genome| {
        let Parameter::Weight(source, _) = parameter else { return false };
        let is_it = |&SynapseGene { from, to, weight }: &SynapseGene| {
            (from, weight) == (source, value) && genome.neuron(to).is_none()
        };
        parents.len() == 2 && parent.synapses.iter().any(is_it)
    };
    let has_it = |nth: usize| {
        parents.get(nth).is_some_and(|parent| held(parameter, parent) == Some(value) || was_rejoined(parent))
    };
    let (source, inherited) = match (has_it(0), has_it(1)) {
        (true, true) => (Source::Both, value),
        (true, false) => (Source::First, value),
        (false, true) => (Source::Second, value),
        (false, false) => {
            let mut earlier = [Source::First, Source::Second].into_iter().zip(parents);
            earlier.find_map(|(source, parent)| Some((source, held(parameter, parent)?))).unwrap_or((Source::New, 0.0))
        }
    };
    Gene { parameter, source, inherited, value }
}
