//! Balancing a pole on a cart, with the constants of Barto, Sutton and Anderson (1983).
//!
//! At each step of 0.02 s the state is put to the network as one trial, and its answer pushes the cart.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;

use super::answer::answers_in;
use super::encode::{batch, flag_pulses};
use super::{Misfit, Task, answer_of, stimulus};
use crate::network::{Encoder, Feature, Network, Protocol};
use crate::sim::{Lanes, RunOptions, Sample, Simulator, Stimulus};

pub const NAME: &str = "cart-pole";
/// Ten seconds.
pub const EPISODE_STEPS: usize = 500;

const TRAINING_EPISODES: usize = 24;
/// Accuracy is measured on the episodes with the first seeds, and training draws its own.
const SCORED_EPISODES: u64 = 250;
const TRACK: f64 = 2.4;
const FALLEN: f64 = 12f64.to_radians();

/// The cart's position and velocity, and the pole's angle and spin, in metres, radians and seconds.
pub type State = [f64; 4];

pub fn features() -> Vec<Feature> {
    let ranges = [("position", 1.6), ("velocity", 1.2), ("angle", 0.1), ("spin", 0.8)];
    ranges.map(|(name, high)| Feature { name: name.into(), low: -high, high }).into()
}

pub fn classes() -> Vec<String> {
    vec!["left".into(), "right".into()]
}

pub fn start(episode: u64) -> State {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(episode);
    [0.8, 0.3, 0.08, 0.3].map(|most| rng.random_range(-most..most))
}

/// The next state, or `None` once the pole has fallen or the cart has left the track.
pub fn step([position, velocity, angle, spin]: State, answer: Option<u32>) -> Option<State> {
    const GRAVITY: f64 = 9.8;
    const POLE_MASS: f64 = 0.1;
    const MASS: f64 = 1.0 + POLE_MASS;
    const HALF_POLE: f64 = 0.5;
    const SECONDS: f64 = 0.02;
    let force = answer.map_or(0.0, |output| if output == 0 { -10.0 } else { 10.0 });
    let (sin, cos) = libm::sincos(angle);
    let push = (force + POLE_MASS * HALF_POLE * spin * spin * sin) / MASS;
    let turning = (GRAVITY * sin - cos * push) / (HALF_POLE * (4.0 / 3.0 - POLE_MASS * cos * cos / MASS));
    let acceleration = push - POLE_MASS * HALF_POLE * turning * cos / MASS;
    let next = [
        position + SECONDS * velocity,
        velocity + SECONDS * acceleration,
        angle + SECONDS * spin,
        spin + SECONDS * turning,
    ];
    (next[0].abs() <= TRACK && next[2].abs() <= FALLEN).then_some(next)
}

/// One episode under a network's control, as a trial for each step.
pub fn episode(simulator: &Simulator, number: u64, options: &RunOptions) -> Result<Stimulus, Misfit> {
    let network = simulator.network();
    CartPole::new(network.protocol().ok_or_else(Misfit::no_task)?)?;
    let (mut trials, mut state) = (Vec::new(), Some(start(number)));
    while let Some(now) = state.filter(|_| trials.len() < EPISODE_STEPS) {
        let trial = stimulus(network, Sample { values: now.into(), ..Sample::default() })?;
        let run =
            simulator.run(Stimulus::new(vec![trial.clone()]), options).map_err(|error| Misfit(error.to_string()))?;
        state = step(now, answer_of(network, &run.trials[0]));
        trials.push(trial);
    }
    Ok(Stimulus::new(trials))
}

pub struct CartPole<'a>(&'a Protocol);

impl<'a> CartPole<'a> {
    pub fn new(protocol: &'a Protocol) -> Result<Self, Misfit> {
        if matches!(protocol.encoder, Encoder::Scan { .. }) || protocol.encoder.features().len() != 4 {
            return Err(Misfit("the encoder does not take the four values of a cart and its pole".into()));
        }
        Ok(Self(protocol))
    }

    pub fn scored_episodes(&self) -> usize {
        SCORED_EPISODES as usize
    }

    /// All episodes go step by step together. Gives the steps survived in all, and the episodes that lasted.
    fn balance(&self, network: &Network, mut states: Vec<State>) -> (usize, usize) {
        let (lanes, encoder, mut survived) = (Lanes::new(network), &self.0.encoder, 0);
        let slots = encoder.inputs() * encoder.steps() as usize;
        // A balanced pole keeps coming back to the same few patterns of pulses.
        let (mut known, mut flags) =
            (FxHashMap::<Box<[bool]>, Option<u32>>::default(), vec![false; slots * states.len()]);
        for _ in 0..EPISODE_STEPS {
            flags.chunks_exact_mut(slots).zip(&states).for_each(|(flags, state)| flag_pulses(encoder, state, flags));
            let patterns = flags.chunks_exact(slots).take(states.len());
            let new: Vec<_> = patterns.clone().filter(|&pattern| !known.contains_key(pattern)).collect();
            if !new.is_empty() {
                let batch = batch(self.0, new.len(), |lane, flags| flags.copy_from_slice(new[lane]));
                let fires = lanes.output_fires(&batch, self.0.window.clone());
                known.extend(new.into_iter().map(Box::from).zip(answers_in(&fires, &batch)));
            }
            states = states.iter().zip(patterns).filter_map(|(&now, pattern)| step(now, known[pattern])).collect();
            survived += states.len();
            if states.is_empty() {
                break;
            }
        }
        (survived, states.len())
    }
}

impl Task for CartPole<'_> {
    type Cases = Vec<State>;

    fn protocol(&self) -> &Protocol {
        self.0
    }

    fn cases(&self, seed: u64, _: f64) -> Vec<State> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        (0..TRAINING_EPISODES).map(|_| start(rng.random_range(SCORED_EPISODES..u64::MAX))).collect()
    }

    fn fitness(&self, network: &Network, starts: &Vec<State>) -> f64 {
        self.balance(network, starts.clone()).0 as f64 / (starts.len() * EPISODE_STEPS) as f64
    }

    fn accuracy(&self, network: &Network) -> f64 {
        self.balance(network, (0..SCORED_EPISODES).map(start).collect()).1 as f64 / SCORED_EPISODES as f64
    }
}
