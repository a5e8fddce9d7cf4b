use serde::{Deserialize, Serialize};

use crate::network::{MAX_TICKS, Network, NeuronId, NeuronIndex, Tick, ValueError};

/// Charge delivered to an input neuron from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulse {
    pub tick: Tick,
    pub neuron: NeuronIndex,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PulseError {
    #[error("the tick {0} is not a whole number from 0 to {last}", last = MAX_TICKS - 1)]
    Tick(f64),
    #[error("no neuron has the id {0}")]
    UnknownNeuron(NeuronId),
    #[error("neuron {0} is not an input")]
    NotAnInput(NeuronId),
    #[error("the value {0}")]
    Value(#[from] ValueError),
}

impl Pulse {
    /// Checks a pulse against the network that will receive it.
    pub fn new(network: &Network, tick: f64, id: NeuronId, value: f64) -> Result<Self, PulseError> {
        if !(0.0..f64::from(MAX_TICKS)).contains(&tick) || tick.fract() != 0.0 {
            return Err(PulseError::Tick(tick));
        }
        let neuron = network.find(id).ok_or(PulseError::UnknownNeuron(id))?;
        if !network.role(neuron).input {
            return Err(PulseError::NotAnInput(id));
        }
        Ok(Self { tick: tick as Tick, neuron, value: network.rules().read_value(value)? })
    }
}

/// The data that a trial's pulses encode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    /// Its place in its data set, from 0.
    pub number: Option<usize>,
    pub label: Option<String>,
    /// An image's pixels row by row, from 0 for the ground to 255, or the encoder's features in order.
    pub values: Vec<f64>,
}

/// The pulses of one trial, which starts at tick 0 with no charge and nothing in flight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrialStimulus {
    pulses: Vec<Pulse>,
    ticks: Option<Tick>,
    sample: Option<Sample>,
}

impl TrialStimulus {
    /// Takes pulses in any order. With no `ticks`, the trial lasts until the network falls quiet.
    pub fn new(mut pulses: Vec<Pulse>, ticks: Option<Tick>) -> Self {
        pulses.sort_unstable_by(|a, b| (a.tick, a.neuron).cmp(&(b.tick, b.neuron)).then(a.value.total_cmp(&b.value)));
        Self { pulses, ticks, sample: None }
    }

    pub fn with_sample(self, sample: Option<Sample>) -> Self {
        Self { sample, ..self }
    }

    pub fn sample(&self) -> Option<&Sample> {
        self.sample.as_ref()
    }

    /// Sorted by tick, then neuron.
    pub fn pulses(&self) -> &[Pulse] {
        &self.pulses
    }

    pub fn ticks(&self) -> Option<Tick> {
        self.ticks
    }
}

/// One or more trials.
#[derive(Clone, Debug, PartialEq)]
pub struct Stimulus {
    trials: Vec<TrialStimulus>,
}

impl Stimulus {
    /// No trials at all stand for one trial without pulses.
    pub fn new(mut trials: Vec<TrialStimulus>) -> Self {
        if trials.is_empty() {
            trials.push(TrialStimulus::default());
        }
        Self { trials }
    }

    pub fn from_pulses(pulses: Vec<Pulse>) -> Self {
        Self::new(vec![TrialStimulus::new(pulses, None)])
    }

    pub fn trials(&self) -> &[TrialStimulus] {
        &self.trials
    }

    pub fn into_trials(self) -> Vec<TrialStimulus> {
        self.trials
    }
}

impl Default for Stimulus {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}
