//! How active each element is, by class and by stretch of time.

use std::ops::Range;

use super::survey::find_class;
use super::{Group, Refusal, Survey};
use crate::network::surgery::Part;
use crate::network::{Element, Network, SynapseIndex, Tick};
use crate::sim::Trial;

const MAX_COUNTS: usize = 50_000_000;
/// A substructure must be this many times as active for a class as for the others to say anything about it.
const TELLING_RATIO: f64 = 1.5;

/// A neuron's activity is its fires, and a synapse's the charge events that arrive through it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statistics {
    /// One, called "all", if the runs have no labels.
    pub classes: Vec<String>,
    /// For each class.
    pub runs: Vec<u64>,
    ticks: Tick,
    stretch: Tick,
    neurons: usize,
    /// By element, then class, then stretch.
    counts: Vec<u64>,
}

/// The most active substructure, and whether that is particular to a class.
#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub part: Part,
    /// `None` if it is that of all classes together.
    pub class: Option<String>,
    /// The charge events through it in a run of the class.
    pub events: f64,
    /// The same in a run of any other class, and how many of its synapses are among their most active too.
    pub elsewhere: Option<(f64, usize)>,
}

impl Statistics {
    /// The run is divided into at most `stretches` of equal length.
    pub fn new(survey: &Survey, stretches: u32) -> Result<Self, Refusal> {
        let (network, ticks) = (survey.network(), survey.ticks().max(1));
        let classes = if survey.classes().is_empty() { vec!["all".to_owned()] } else { survey.classes().to_vec() };
        let (neurons, stretch) = (network.neurons().len(), ticks.div_ceil(stretches.max(1)));
        let size = (neurons + network.synapses().len())
            .saturating_mul(classes.len())
            .saturating_mul(ticks.div_ceil(stretch) as usize);
        if size > MAX_COUNTS {
            return Err(Refusal(format!(
                "the elements times the classes times the stretches are beyond the limit of {MAX_COUNTS}"
            )));
        }
        let zero = || Self {
            runs: vec![0; classes.len()],
            classes: classes.clone(),
            ticks,
            stretch,
            neurons,
            counts: Vec::new(),
        };
        let add = |sum: &mut Self, number, trial: &Trial| {
            sum.counts.resize(size, 0);
            sum.add(network, survey.class_of(number).unwrap_or(0), trial);
        };
        let mut sum = survey.sum(&Group::default(), zero, add, Self::joined)?;
        sum.counts.resize(size, 0);
        Ok(sum)
    }

    pub fn stretches(&self) -> impl ExactSizeIterator<Item = Range<Tick>> + Clone + use<> {
        let (stretch, ticks) = (self.stretch, self.ticks);
        (0..ticks.div_ceil(stretch)).map(move |nth| nth * stretch..ticks.min((nth + 1) * stretch))
    }

    /// A neuron's or synapse's events in a run, over the classes that `is_counted` picks, in one stretch or all.
    pub fn mean(&self, element: Element, is_counted: impl Fn(usize) -> bool, stretch: Option<usize>) -> f64 {
        let classes = (0..self.classes.len()).filter(|&class| is_counted(class));
        let stretches = stretch.map_or(0..self.stretches().len(), |nth| nth..nth + 1);
        let events: u64 =
            classes.clone().flat_map(|class| &self.counts[self.place(element, class)..][stretches.clone()]).sum();
        events as f64 / classes.map(|class| self.runs[class]).sum::<u64>().max(1) as f64
    }

    /// The class that a network with one output detects, if it is among these.
    pub fn detected_class<'a>(&self, network: &'a Network) -> Option<&'a str> {
        let [only] = &network.protocol()?.classes[..] else { return None };
        self.classes.contains(only).then_some(only)
    }

    /// The most active synapses of one class or of all, as a share of the network's, with their neurons.
    pub fn hotspot(&self, network: &Network, class: Option<&str>, share: f64) -> Result<Hotspot, Refusal> {
        let own = class.map(|name| find_class(&self.classes, name)).transpose()?;
        let activity = |inside: bool, synapse| {
            self.mean(Element::Synapse(synapse), |at| own.is_none_or(|own| (at == own) == inside), None)
        };
        let top = |inside| Part::of_top_synapses(network, share, |synapse| activity(inside, synapse));
        let part = top(true);
        let events = |inside| part.synapse_list().map(|synapse| activity(inside, synapse)).sum::<f64>() + 0.0;
        let elsewhere = own.filter(|_| self.classes.len() > 1).map(|_| {
            let theirs = top(false);
            (events(false), part.synapse_list().filter(|synapse| theirs.synapses[synapse.get()]).count())
        });
        Ok(Hotspot { events: events(true), elsewhere, class: class.map(str::to_owned), part })
    }

    fn place(&self, element: Element, class: usize) -> usize {
        let row = match element {
            Element::Synapse(synapse) => self.neurons + synapse.get(),
            Element::Neuron(neuron) => neuron.get(),
            Element::Subnetwork(_) => 0,
        };
        (row * self.classes.len() + class) * self.stretches().len()
    }

    fn add(&mut self, network: &Network, class: usize, trial: &Trial) {
        self.runs[class] += 1;
        let mut count = |element, tick: Tick| {
            let place = self.place(element, class) + (tick.min(self.ticks - 1) / self.stretch) as usize;
            self.counts[place] += 1;
        };
        for fire in trial.log.fires() {
            count(Element::Neuron(fire.neuron), fire.shown_tick(network));
            for synapse in network.outgoing_range(fire.neuron).map(|index| SynapseIndex(index as u32)) {
                let arrival = fire.tick + network.synapse(synapse).delay;
                (arrival < trial.ticks).then(|| count(Element::Synapse(synapse), arrival));
            }
        }
    }

    fn joined(mut self, other: Self) -> Self {
        self.counts.resize(self.counts.len().max(other.counts.len()), 0);
        for (own, more) in [(&mut self.runs, other.runs), (&mut self.counts, other.counts)] {
            own.iter_mut().zip(more).for_each(|(own, more)| *own += more);
        }
        self
    }
}

impl Hotspot {
    /// Whether it is about as active for the other classes, and so is no explanation of its own.
    pub fn is_unspecific(&self) -> bool {
        self.elsewhere.is_some_and(|(others, _)| self.events < TELLING_RATIO * others)
    }

    /// What it carries, and what follows from that.
    pub fn sentences(&self) -> Vec<String> {
        let (count, events) = (self.part.synapse_list().count(), self.events);
        let size = crate::text::counted(count as u64, "synapse");
        let Some((class, (others, shared))) = self.class.as_ref().zip(self.elsewhere) else {
            return vec![format!("The most active substructure has {size}, with {events:.1} charge events a run.")];
        };
        let verdict = if self.is_unspecific() {
            format!("It is just about as active for the other classes, so it does not explain {class}.")
        } else {
            format!("It is clearly more active for {class} than for the other classes.")
        };
        vec![
            format!("The most active substructure for {class} has {size}, with {events:.1} charge events a run."),
            format!(
                "For the other classes it has {others:.1}, and {shared} of its {count} are among their most active too."
            ),
            verdict,
        ]
    }
}
