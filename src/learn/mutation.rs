//! Random changes to a genome.

use glam::{DVec3, IVec3};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Genome, NeuronGene, Operator, Settings, SynapseGene};
use crate::network::{NeuronId, Protocol, Tick};

/// Weights and thresholds are whole numbers of these parts of 1, so that their sums fit 16-bit lanes.
const STEPS_PER_CHARGE: f64 = 500.0;
const SYNAPSES_PER_NEURON: usize = 8;
const MOST_NEURONS_AT_START: u32 = 20;
/// How often a new synapse leaves a hidden neuron, and how often a new neuron feeds one.
const HIDDEN_SOURCES: f64 = 0.08;
const HIDDEN_TARGETS: f64 = 0.15;
/// The share of mutations that are implants, if there are any to make.
const IMPLANTS: f64 = 0.05;

pub(super) struct Mutator<'a> {
    pub rng: &'a mut Xoshiro256PlusPlus,
    pub settings: &'a Settings,
    pub protocol: &'a Protocol,
    pub next_neuron: &'a mut u32,
}

impl Mutator<'_> {
    pub fn random_start(&mut self) -> Genome {
        let mut genome = Genome::bare(self.protocol, &self.settings.space);
        for _ in 0..self.rng.random_range(1..=MOST_NEURONS_AT_START) {
            self.add_neuron(&mut genome);
            self.add_synapse(&mut genome);
        }
        genome
    }

    /// Applies one operator, and says which.
    pub fn mutate(&mut self, genome: &mut Genome) -> Operator {
        type Change<'a> = fn(&mut Mutator<'a>, &mut Genome) -> Option<()>;
        let by_share: [(u32, Operator, Change); 8] = [
            (15, Operator::AddNeuron, Self::add_neuron),
            (2, Operator::RemoveNeuron, Self::remove_neuron),
            (11, Operator::MoveNeuron, Self::move_neuron),
            (33, Operator::AddSynapse, Self::add_synapse),
            (6, Operator::RemoveSynapse, Self::remove_synapse),
            (18, Operator::ChangeWeight, Self::change_weight),
            (11, Operator::ChangeThreshold, Self::change_threshold),
            (4, Operator::ChangeRefractory, Self::change_refractory),
        ];
        if !self.settings.implants.is_empty() && self.rng.random_bool(IMPLANTS) && self.implant(genome).is_some() {
            return Operator::Implant;
        }
        // A change of threshold is always possible, so this ends.
        loop {
            let mut tickets = by_share.iter().flat_map(|choice| std::iter::repeat_n(choice, choice.0 as usize));
            let chosen = tickets.nth(self.rng.random_range(0..100));
            if let Some(&(_, operator, _)) = chosen.filter(|(_, _, change)| change(self, genome).is_some()) {
                return operator;
            }
        }
    }

    /// Through a random neuron, at a random angle.
    pub fn plane(&mut self, genome: &Genome) -> (DVec3, DVec3) {
        let point = genome.neurons[self.rng.random_range(0..genome.neurons.len())].position;
        (point, DVec3::new(self.bell(), self.bell(), self.bell()))
    }

    fn inputs(&self) -> usize {
        self.protocol.encoder.inputs()
    }

    pub fn fixed(&self) -> usize {
        self.inputs() + self.protocol.classes.len()
    }

    /// With a synapse out, and one or more in from neurons that are close together.
    fn add_neuron(&mut self, genome: &mut Genome) -> Option<()> {
        (genome.neurons.len() < self.fixed() + self.settings.hidden).then_some(())?;
        let point = self.settings.space.last().to_array().map(|last| self.rng.random_range(0..=last));
        let position = self.vacant(genome, point.into())?;
        let (mut sources, to) = (vec![self.source(genome)], self.target(genome));
        while self.rng.random_bool(0.3) {
            sources.extend(self.source_near(genome, sources[sources.len() - 1]));
        }
        let id = NeuronId(*self.next_neuron);
        *self.next_neuron = id.0.checked_add(1)?;
        let (threshold, weight) = (on_grid(self.rng.random()), on_grid(self.rng.random_range(0.2..1.0)));
        let refractory = if self.rng.random_bool(0.5) { self.span() } else { 0 };
        genome.set_neuron(NeuronGene { id, position, threshold, refractory });
        sources.into_iter().for_each(|from| genome.set_synapse(SynapseGene { from, to: id, weight }));
        genome.set_synapse(SynapseGene { from: id, to, weight: self.weight() });
        Some(())
    }

    /// The part's inputs and outputs are the genome's own. Its other neurons keep their places and so their delays.
    fn implant(&mut self, genome: &mut Genome) -> Option<()> {
        let (settings, fixed) = (self.settings, self.fixed());
        let part = &settings.implants[self.pick(0..settings.implants.len())?];
        let (terminals, hidden) = part.neurons.split_at_checked(fixed)?;
        (genome.neurons.len() + hidden.len() <= fixed + settings.hidden).then_some(())?;
        let first = *self.next_neuron;
        *self.next_neuron = first.checked_add(hidden.len() as u32)?;
        let renamed = |id: NeuronId| NeuronId(id.0.checked_sub(fixed as u32).map_or(id.0, |nth| first + nth));
        let mut grown = genome.clone();
        for neuron in hidden {
            let point = settings.space.point(neuron.position).clamp(IVec3::ZERO, settings.space.last());
            grown.set_neuron(NeuronGene { id: renamed(neuron.id), position: self.vacant(&grown, point)?, ..*neuron });
        }
        // How an input or output fires is part of what its synapses in the part were evolved for.
        let is_used = |id| part.synapses.iter().any(|synapse| synapse.from == id || synapse.to == id);
        for (own, theirs) in grown.neurons.iter_mut().zip(terminals).filter(|(own, _)| is_used(own.id)) {
            (own.threshold, own.refractory) = (theirs.threshold, theirs.refractory);
        }
        part.synapses.iter().for_each(|synapse| {
            grown.set_synapse(SynapseGene { from: renamed(synapse.from), to: renamed(synapse.to), ..*synapse })
        });
        (std::mem::replace(genome, grown) != *genome).then_some(())
    }

    fn remove_neuron(&mut self, genome: &mut Genome) -> Option<()> {
        let at = self.pick(self.fixed()..genome.neurons.len())?;
        genome.remove_neuron(genome.neurons[at].id);
        Some(())
    }

    fn move_neuron(&mut self, genome: &mut Genome) -> Option<()> {
        let (at, space) = (self.pick(self.fixed()..genome.neurons.len())?, self.settings.space);
        let reach = (f64::from(space.last().max_element()) * 0.15 * self.rng.random::<f64>()).max(1.0);
        let step = (DVec3::new(self.bell(), self.bell(), self.bell()) * reach).round().as_ivec3();
        let point = (space.point(genome.neurons[at].position) + step).clamp(IVec3::ZERO, space.last());
        genome.neurons[at].position = self.vacant(genome, point)?;
        Some(())
    }

    /// Anywhere, or beside a synapse that is there: neighbours in space tend to carry like signals.
    fn add_synapse(&mut self, genome: &mut Genome) -> Option<()> {
        (genome.synapses.len() < SYNAPSES_PER_NEURON * genome.neurons.len()).then_some(())?;
        let synapse = if self.rng.random_bool(0.5) {
            let model = genome.synapses[self.pick(0..genome.synapses.len())?];
            let weight = on_grid(model.weight * self.rng.random_range(0.2..1.0));
            SynapseGene { from: self.source_near(genome, model.from)?, to: model.to, weight }
        } else {
            let to = genome.neurons[self.pick(self.inputs()..genome.neurons.len())?].id;
            SynapseGene { from: self.source(genome), to, weight: self.weight() }
        };
        genome.synapse(synapse.ends()).is_none().then(|| genome.set_synapse(synapse))
    }

    fn remove_synapse(&mut self, genome: &mut Genome) -> Option<()> {
        genome.synapses.remove(self.pick(0..genome.synapses.len())?);
        Some(())
    }

    fn change_weight(&mut self, genome: &mut Genome) -> Option<()> {
        let at = self.pick(0..genome.synapses.len())?;
        let weight = &mut genome.synapses[at].weight;
        let changed = on_grid(*weight + self.bell() * (0.3 * weight.abs() + 0.2 * self.settings.weight_scale));
        (std::mem::replace(weight, changed) != changed).then_some(())
    }

    fn change_threshold(&mut self, genome: &mut Genome) -> Option<()> {
        let at = self.pick(self.inputs()..genome.neurons.len())?;
        let at = if self.rng.random_bool(0.2) { self.pick(self.inputs()..self.fixed())? } else { at };
        let threshold = &mut genome.neurons[at].threshold;
        let changed = on_grid(*threshold + self.bell() * 0.3 * self.rng.random::<f64>());
        (std::mem::replace(threshold, changed) != changed).then_some(())
    }

    fn change_refractory(&mut self, genome: &mut Genome) -> Option<()> {
        let at = self.pick(0..genome.neurons.len())?;
        let changed = if self.rng.random_bool(0.25) { 0 } else { self.span() };
        (std::mem::replace(&mut genome.neurons[at].refractory, changed) != changed).then_some(())
    }

    /// Mostly an input, and never an output: a loop through one makes every child several times as slow to try.
    fn source(&mut self, genome: &Genome) -> NeuronId {
        let hidden = self.pick(self.fixed()..genome.neurons.len()).filter(|_| self.rng.random_bool(HIDDEN_SOURCES));
        genome.neurons[hidden.unwrap_or_else(|| self.rng.random_range(0..self.inputs()))].id
    }

    /// Mostly an output, and never an input.
    fn target(&mut self, genome: &Genome) -> NeuronId {
        let hidden = self.pick(self.fixed()..genome.neurons.len()).filter(|_| self.rng.random_bool(HIDDEN_TARGETS));
        genome.neurons[hidden.unwrap_or_else(|| self.rng.random_range(self.inputs()..self.fixed()))].id
    }

    /// One of the three sources closest to `id`.
    fn source_near(&mut self, genome: &Genome, id: NeuronId) -> Option<NeuronId> {
        let centre = genome.neuron(id)?.position;
        let others = genome.neurons[..self.inputs()]
            .iter()
            .chain(&genome.neurons[self.fixed()..])
            .filter(|other| other.id != id);
        let mut others: Vec<_> = others.map(|other| (other.position.distance_squared(centre), other.id)).collect();
        let rank = self.pick(0..others.len().min(3))?;
        Some(others.select_nth_unstable_by(rank, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).1.1)
    }

    fn vacant(&self, genome: &Genome, point: IVec3) -> Option<DVec3> {
        let position = self.settings.space.position(point);
        genome.neurons.iter().all(|neuron| neuron.position != position).then_some(position)
    }

    fn pick(&mut self, among: std::ops::Range<usize>) -> Option<usize> {
        (!among.is_empty()).then(|| self.rng.random_range(among))
    }

    fn weight(&mut self) -> f64 {
        on_grid(self.bell() * self.settings.weight_scale)
    }

    /// Up to a whole run, and mostly far less.
    fn span(&mut self) -> Tick {
        let share: f64 = self.rng.random();
        (share * share * f64::from(self.protocol.ticks)) as Tick
    }

    /// Nearly normal, with a deviation of 1. Sums alone give the same bits on every platform.
    fn bell(&mut self) -> f64 {
        (0..3).map(|_| self.rng.random_range(-1.0..1.0)).sum()
    }
}

fn on_grid(value: f64) -> f64 {
    (value.clamp(-1.0, 1.0) * STEPS_PER_CHARGE).round() / STEPS_PER_CHARGE + 0.0
}
