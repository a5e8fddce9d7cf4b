use std::sync::Arc;

use super::cells::{Charge, units_per_charge};
use super::engine::{Engine, FastLane};
use super::ring::{Ring, Wiring};
use super::{Ending, Log, Pulse, Run, Stimulus, Trial, TrialStimulus};
use crate::network::{MAX_TICKS, Network, NeuronId, NeuronIndex, Rules, Tick};

/// A trial of no stated length stops this many ticks after its last pulse, if it is still active.
pub const QUIET_LIMIT: Tick = 10_000;

/// A run stops before its log passes this many fires.
pub const MAX_FIRES: usize = 500_000_000;

/// The largest magnitude of charge that the ring's doubled 32-bit sums can hold.
const NARROW_UNITS: f64 = ((1 << 30) - 2) as f64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunOptions {
    /// The length of every trial, in place of the stimulus's own.
    pub ticks: Option<Tick>,
    /// Neurons that never fire.
    pub silenced: Vec<NeuronId>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SimulateError {
    #[error("the network uses {0}, which nidaviz can show but does not simulate")]
    Unsupported(String),
    #[error("cannot silence neuron {0}: no neuron has that id")]
    UnknownNeuron(NeuronId),
    #[error("a run of {0} ticks is beyond the limit of {MAX_TICKS}")]
    TooLong(Tick),
}

/// A network prepared for any number of runs.
pub struct Simulator {
    network: Arc<Network>,
    /// The most that the network alone can bring a charge to, in engine units, if those are whole.
    peak_units: Option<f64>,
    wiring: Option<Wiring>,
}

impl Simulator {
    pub fn new(network: Arc<Network>) -> Result<Self, SimulateError> {
        if let Rules::Unsupported { feature } = network.rules() {
            return Err(SimulateError::Unsupported(feature.clone()));
        }
        let peak_units = peak_units(&network);
        let wiring = peak_units.filter(|&peak| peak <= NARROW_UNITS).and_then(|_| Wiring::new(&network));
        Ok(Self { network, peak_units, wiring })
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Runs a stimulus that was made for this network.
    pub fn run(&self, stimulus: Stimulus, options: &RunOptions) -> Result<Run, SimulateError> {
        let stated = stimulus.trials().iter().filter_map(|trial| options.ticks.or(trial.ticks()));
        if let Some(ticks) = stated.max().filter(|&ticks| ticks > MAX_TICKS) {
            return Err(SimulateError::TooLong(ticks));
        }
        let find = |&id| self.network.find(id).ok_or(SimulateError::UnknownNeuron(id));
        let silenced: Vec<_> = options.silenced.iter().map(find).collect::<Result<_, _>>()?;

        // All three number types give the same fires wherever they can hold the sums.
        let trials = if self.fits_narrow_sums(&stimulus) {
            let ring = || self.wiring.as_ref().map(|wiring| Box::new(Ring::new(wiring)) as Box<dyn FastLane<i32>>);
            self.run_trials(stimulus, options.ticks, &silenced, ring)
        } else if matches!(self.network.rules(), Rules::Nida { .. }) {
            self.run_trials::<i64>(stimulus, options.ticks, &silenced, || None)
        } else {
            self.run_trials::<f64>(stimulus, options.ticks, &silenced, || None)
        };
        Ok(Run { network: self.network.clone(), silenced, trials, cell_activity: None })
    }

    fn fits_narrow_sums(&self, stimulus: &Stimulus) -> bool {
        let rules = self.network.rules();
        let Some(room) = self.peak_units.map(|peak| (NARROW_UNITS - peak) / units_per_charge(rules)) else {
            return false;
        };
        let fits = |together: &[Pulse]| {
            together.iter().all(|pulse| is_whole(rules, pulse.value))
                && together.iter().map(|pulse| pulse.value.abs()).sum::<f64>() <= room
        };
        let simultaneous = |a: &Pulse, b: &Pulse| (a.tick, a.neuron) == (b.tick, b.neuron);
        room >= 0.0 && stimulus.trials().iter().all(|trial| trial.pulses().chunk_by(simultaneous).all(fits))
    }

    fn run_trials<'a, C: Charge>(
        &self,
        stimulus: Stimulus,
        ticks: Option<Tick>,
        silenced: &[NeuronIndex],
        new_lane: impl Fn() -> Option<Box<dyn FastLane<C> + 'a>>,
    ) -> Vec<Trial> {
        let mut engine = Engine::<C>::new(&self.network, silenced);
        let mut room = MAX_FIRES;
        let run_trial = |stimulus: TrialStimulus| {
            let stated = ticks.or(stimulus.ticks());
            let after_pulses = stimulus.pulses().last().map_or(0, |pulse| pulse.tick + 1);
            let end = stated.unwrap_or((after_pulses + QUIET_LIMIT).min(MAX_TICKS));
            // A fire that would be reported after the end is not part of the run.
            let last_decision = end.saturating_sub(self.network.rules().report_lag());
            let mut lane = new_lane();
            let lane = lane.as_mut().map(|lane| lane.as_mut() as &mut dyn FastLane<C>);
            let (log, stopped_at) = engine.run(stimulus.pulses(), last_decision, room, lane);
            room -= log.len();
            let (ticks, ending) = match (stopped_at, stated) {
                (Some(tick), _) => (tick + self.network.rules().report_lag(), Ending::LogFull),
                (None, Some(ticks)) => (ticks, Ending::AsStated),
                (None, None) => match self.quiet_from(&log).max(after_pulses) {
                    quiet if quiet <= last_decision => (quiet, Ending::Quiet),
                    _ => (end, Ending::StillActive),
                },
            };
            Trial { stimulus, ticks, ending, log }
        };
        stimulus.into_trials().into_iter().map(run_trial).collect()
    }

    /// The tick after the last fire and the last arrival.
    fn quiet_from(&self, log: &Log) -> Tick {
        let Some(last) = log.fires().next_back() else { return 0 };
        let recent = log.fires_in(last.tick.saturating_sub(self.network.max_delay())..Tick::MAX);
        let arrivals = recent.filter_map(|fire| Some(fire.tick + self.network.outgoing(fire.neuron).last()?.delay));
        arrivals.fold(last.shown_tick(&self.network), Tick::max) + 1
    }
}

fn is_whole(rules: &Rules, value: f64) -> bool {
    matches!(rules, Rules::Nida { .. }) || value == value as i64 as f64
}

fn peak_units(network: &Network) -> Option<f64> {
    let rules = network.rules();
    let held = match rules {
        Rules::Risp(risp) if !is_whole(rules, risp.min_potential) => return None,
        Rules::Risp(risp) => {
            network.neurons().iter().map(|n| risp.firing_charge(n.threshold).abs()).fold(-risp.min_potential, f64::max)
        }
        _ => 1.0,
    };
    let mut inflow = vec![0.0; network.neurons().len()];
    for synapse in network.synapses() {
        is_whole(rules, synapse.weight).then_some(())?;
        inflow[synapse.target.get()] += synapse.weight.abs();
    }
    // The spare unit of charge covers the rounding of these float sums.
    Some((1.0 + held + inflow.into_iter().fold(0.0, f64::max)) * units_per_charge(rules))
}
