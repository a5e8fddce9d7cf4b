//! Why a neuron stayed silent for some ticks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Arrival, EventGraph, FireName, Refusal};
use crate::network::{Draft, Network, NeuronIndex, Tick};
use crate::sim::{ChargeStep, Fire, Levels, Pulse, Run, RunOptions, Simulator, Stimulus, Trial};
use crate::text::counted;

/// Removing the latest inhibitory arrivals is tried one more at a time up to this many, and then by doubling.
const MOST_TRIED_SINGLY: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Silenced,
    /// It was never tested.
    NothingArrived,
    /// It had the charge, but too soon after this fire.
    Refractory(Fire),
    /// It would have fired without this many of the latest inhibitory arrivals, all else being equal.
    Inhibited(usize),
    /// Taking away the latest inhibition, or all of it, gives no fire in these ticks.
    TooLittleExcitation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WhyNot {
    pub neuron: NeuronIndex,
    pub ticks: RangeInclusive<Tick>,
    pub reason: Reason,
    /// Its highest test in those ticks, and whether it was refractory then.
    pub closest: Option<(ChargeStep, bool)>,
    /// Its last fire before them, which emptied it.
    pub last_fire: Option<Fire>,
    /// The inhibitory arrivals since then, latest first: up to the closest approach if those decide it, and
    /// otherwise up to the last of the ticks.
    pub inhibitors: Vec<Arrival>,
    /// Every change to its charge in the run.
    pub history: Vec<ChargeStep>,
}

impl WhyNot {
    /// The first output, and the decision window or else the whole trial.
    pub fn usual_subject(network: &Network, trial: &Trial) -> (Option<NeuronIndex>, RangeInclusive<Tick>) {
        let ticks = network.protocol().map_or(0..trial.ticks, |protocol| protocol.window.clone());
        (network.outputs().first().copied(), ticks.start..=ticks.end.saturating_sub(1))
    }

    /// `ticks` are as users see them.
    pub fn new(run: &Run, trial: &Trial, neuron: NeuronIndex, ticks: RangeInclusive<Tick>) -> Result<Self, Refusal> {
        let (network, lag) = (&*run.network, run.network.rules().report_lag());
        if ticks.is_empty() || *ticks.start() >= trial.ticks {
            let (from, to, length) = (ticks.start(), ticks.end(), counted(trial.ticks.into(), "tick"));
            return Err(Refusal(format!("ticks {from} to {to} are no part of this run of {length}")));
        }
        let ticks = *ticks.start()..=(*ticks.end()).min(trial.ticks - 1);
        let deciding = ticks.start().saturating_sub(lag)..(ticks.end() + 1).saturating_sub(lag);
        let graph = EventGraph::new(network, trial);
        let (earlier, later) =
            graph.fire_ticks(neuron).split_at(graph.fire_ticks(neuron).partition_point(|&tick| tick < deciding.start));
        if let Some(&tick) = later.first().filter(|&tick| deciding.contains(tick)) {
            let name = FireName::of(Fire { tick, neuron }, network);
            return Err(Refusal(format!("neuron {} does fire in those ticks; trace {name} to see why", name.neuron)));
        }
        let last_fire = earlier.last().map(|&tick| Fire { tick, neuron });
        let is_refractory =
            |tick: Tick| last_fire.is_some_and(|fire| tick - fire.tick <= network.neuron(neuron).refractory);
        let history = Levels::history(network, &run.silenced, trial, neuron);
        let tests = history.iter().filter(|step| deciding.contains(&step.tick));
        // A test that could have ended in a fire says more than a higher one that could not.
        let threshold = network.neuron(neuron).threshold;
        let rank = |step: &ChargeStep| (step.tested > threshold || !is_refractory(step.tick), step.tested);
        let closest =
            tests.rev().max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal)).copied();

        let inhibitors_in = |ticks: RangeInclusive<Tick>| -> Vec<Arrival> {
            let from =
                if network.neuron(neuron).leaky { *ticks.start() } else { last_fire.map_or(0, |fire| fire.tick + 1) };
            let gathered = graph.arrivals(neuron, from..=*ticks.end());
            gathered.into_iter().rev().filter(|arrival| arrival.value(network) < 0.0).collect()
        };
        let mut inhibitors = closest.map(|step| inhibitors_in(step.tick..=step.tick)).unwrap_or_default();
        let reason = match (closest, last_fire) {
            _ if run.silenced.contains(&neuron) => Reason::Silenced,
            (None, _) => Reason::NothingArrived,
            (Some(step), Some(fire)) if is_refractory(step.tick) => Reason::Refractory(fire),
            _ => {
                let mut decisive = least_decisive(&graph, neuron, &deciding, &inhibitors)?;
                if decisive.is_none() {
                    let all = inhibitors_in(deciding.start..=deciding.end - 1);
                    if all.len() > inhibitors.len() {
                        decisive = least_decisive(&graph, neuron, &deciding, &all)?;
                        inhibitors = all;
                    }
                }
                decisive.map_or(Reason::TooLittleExcitation, Reason::Inhibited)
            }
        };
        let closest = closest.map(|step| (step, is_refractory(step.tick)));
        Ok(Self { neuron, ticks, reason, closest, last_fire, inhibitors, history })
    }

    /// The inhibitors without which it would have fired, or else all of them.
    pub fn culprits(&self) -> &[Arrival] {
        if let Reason::Inhibited(count) = self.reason { &self.inhibitors[..count] } else { &self.inhibitors }
    }

    pub fn question(&self, network: &Network) -> String {
        format!(
            "Why {} does not fire from tick {} to {}",
            network.neuron(self.neuron).mention(),
            self.ticks.start(),
            self.ticks.end()
        )
    }

    pub fn sentences(&self, network: &Network) -> Vec<String> {
        let (neuron, shown) = (network.neuron(self.neuron), |fire: Fire| fire.shown_tick(network));
        let tidy = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        let approach = self.closest.map(|(step, is_refractory)| {
            let state = if is_refractory { "refractory" } else { "not refractory" };
            let (tick, charge, threshold) = (step.tick, tidy(step.tested), neuron.threshold);
            format!("It came closest at tick {tick}, with a charge of {charge} against a threshold of {threshold}, and was {state}.")
        });
        let sum = |arrivals: &[Arrival]| tidy(arrivals.iter().map(|arrival| arrival.value(network)).sum());
        let since = self.last_fire.map_or("the start".into(), |fire| format!("its fire at tick {}", shown(fire)));
        let inhibition = self.inhibitors.first().map(|latest| {
            let (arrivals, by) = (counted(self.inhibitors.len() as u64, "inhibitory arrival"), latest.tick(network));
            format!("From {since} to tick {by}, {arrivals} brought {}.", sum(&self.inhibitors))
        });
        let verdict = match self.reason {
            Reason::Silenced => "It is silenced.".into(),
            Reason::NothingArrived => "Nothing reached it in those ticks, so it was never tested.".into(),
            Reason::Refractory(fire) => {
                format!(
                    "Its fire at tick {} left it refractory through tick {}.",
                    shown(fire),
                    fire.tick.saturating_add(neuron.refractory)
                )
            }
            Reason::Inhibited(count) => {
                format!(
                    "Inhibition held it down: without the last {count} of those, worth {}, it would have fired.",
                    sum(self.culprits())
                )
            }
            Reason::TooLittleExcitation if self.inhibitors.is_empty() => {
                "It had too little excitation, and no inhibition.".into()
            }
            Reason::TooLittleExcitation => {
                "It had too little excitation: taking that inhibition away gives no fire in those ticks.".into()
            }
        };
        approach.into_iter().chain(inhibition).chain([verdict]).collect()
    }
}

/// How many of `inhibitors` must go for the neuron to fire within `ticks`. It runs alone, on its arrivals as pulses.
fn least_decisive(
    graph: &EventGraph,
    neuron: NeuronIndex,
    ticks: &std::ops::Range<Tick>,
    inhibitors: &[Arrival],
) -> Result<Option<usize>, Refusal> {
    let network = graph.network();
    let own = network.neuron(neuron).clone();
    let alone = Draft { rules: network.rules().clone(), inputs: vec![own.id], neurons: vec![own], ..Draft::default() };
    let simulator = Simulator::new(Arc::new(alone.build().map_err(Refusal::new)?)).map_err(Refusal::new)?;
    let options = RunOptions { ticks: Some(ticks.end + network.rules().report_lag()), ..RunOptions::default() };
    let (arrivals, last) =
        (graph.arrivals(neuron, 0..=ticks.end - 1), inhibitors.first().map(|latest| latest.tick(network)));
    let more = |&count: &usize| {
        (count < inhibitors.len())
            .then(|| if count < MOST_TRIED_SINGLY { count + 1 } else { inhibitors.len().min(2 * count) })
    };
    for count in std::iter::successors(Some(0), more).skip(1) {
        let mut left = count;
        let is_kept = |arrival: &&Arrival| {
            let goes = left > 0 && arrival.value(network) < 0.0 && Some(arrival.tick(network)) <= last;
            left -= usize::from(goes);
            !goes
        };
        let pulse = |arrival: &Arrival| Pulse {
            tick: arrival.tick(network),
            neuron: NeuronIndex(0),
            value: arrival.value(network),
        };
        let run =
            simulator.run(Stimulus::from_pulses(arrivals.iter().rev().filter(is_kept).map(pulse).collect()), &options);
        if run.map_err(Refusal::new)?.trials[0].log.count_in(ticks.clone()) > 0 {
            return Ok(Some(count));
        }
    }
    Ok(None)
}
