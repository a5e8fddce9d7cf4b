//! The SIMD lanes against the event engine.

use std::sync::Arc;

use nidaviz::network::{Draft, Network, Neuron, NeuronId, Rules, SynapseDraft};
use nidaviz::sim::{Batch, Lanes, Pulse, RunOptions, Simulator, Stimulus, TrialStimulus};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

/// Coarse values tie with thresholds and fit 16 bits, fine ones need 32, and fine large ones 64.
fn value(rng: &mut Rng, style: u64) -> f64 {
    match style % 4 {
        0 | 1 => f64::from(rng.random_range(-4..=6)) / 4.0,
        2 => rng.random_range(-0.8..1.2),
        _ if rng.random_bool(0.5) => rng.random_range(-1000.0..1000.0),
        _ => rng.random_range(-0.8..1.2),
    }
}

fn random_draft(rng: &mut Rng, style: u64) -> Draft {
    let count = rng.random_range(3..14);
    let neuron = |id| Neuron {
        id: NeuronId(id),
        position: std::array::from_fn(|_| rng.random_range(0.0..6.0)).into(),
        threshold: value(rng, style % 3),
        refractory: [0, 0, 1, 5, u32::MAX][rng.random_range(0..5)],
        ..Neuron::default()
    };
    let neurons = (0..count).map(neuron).collect();
    let synapse = |_| {
        let mut ends = [(); 2].map(|()| NeuronId(rng.random_range(0..count)));
        if style % 5 < 2 {
            ends.sort();
        }
        let delay = rng.random_bool(0.2).then(|| [1, 2, 30, 2_000_000_000][rng.random_range(0..4)]);
        SynapseDraft { from: ends[0], to: ends[1], weight: value(rng, style), delay }
    };
    Draft {
        rules: Rules::Nida { velocity: 1.0 },
        synapses: (0..count * (2 + style as u32 % 7)).map(synapse).collect(),
        neurons,
        inputs: (0..3).map(NeuronId).collect(),
        outputs: [count - 1, count - 2, 0].map(NeuronId).into(),
        ..Draft::default()
    }
}

const STEPS: usize = 6;
const INTERVAL: u32 = 3;
const TICKS: u32 = 50;

fn assert_same_as_engine(network: &Arc<Network>, batch: &Batch, flags: &[[bool; 3 * STEPS]], seed: u64) {
    let trial = |flags: &[bool; 3 * STEPS]| {
        let pulse = |at: usize| Pulse {
            tick: (at % STEPS) as u32 * INTERVAL,
            neuron: network.inputs()[at / STEPS],
            value: 1.0,
        };
        TrialStimulus::new((0..flags.len()).filter(|&at| flags[at]).map(pulse).collect(), Some(TICKS))
    };
    let stimulus = Stimulus::new(flags.iter().map(trial).collect());
    let run = Simulator::new(network.clone()).unwrap().run(stimulus, &RunOptions::default()).unwrap();
    let lanes = Lanes::new(network);
    for window in [0..TICKS, 7..8, 12..31, 40..TICKS] {
        let (fires, margins) = (lanes.output_fires(batch, window.clone()), lanes.output_margins(batch, window.clone()));
        for (place, &output) in network.outputs().iter().enumerate() {
            let count = |trial: &nidaviz::sim::Trial| {
                trial.log.fires_in(window.clone()).filter(|fire| fire.neuron == output).count() as u32
            };
            let expected: Vec<_> = run.trials.iter().map(count).collect();
            assert_eq!(fires[place], expected, "seed {seed}, {window:?}");
            let agree = margins[place].iter().zip(&expected).all(|(&margin, &count)| (margin > 0.0) == (count > 0));
            assert!(agree && margins[place].len() == expected.len(), "seed {seed}, {window:?}");
        }
    }
}

#[test]
fn lanes_fire_as_the_event_engine_does_with_or_without_a_remembered_parent() {
    for seed in 0..160 {
        let rng = &mut Rng::seed_from_u64(seed);
        let mut draft = random_draft(rng, seed);
        let flags: Vec<[bool; 3 * STEPS]> =
            (0..[1, 33, 90, 300][rng.random_range(0..4)]).map(|_| rng.random()).collect();
        let mut batch =
            Batch::new(flags.len(), (3, STEPS, INTERVAL), TICKS, |lane, set| set.copy_from_slice(&flags[lane]));
        for _ in 0..3 {
            let network = Arc::new(draft.clone().build().unwrap());
            assert_same_as_engine(&network, &batch, &flags, seed);
            batch.remember(&[&network]);
            let (neuron, synapse) =
                (rng.random_range(0..draft.neurons.len()), rng.random_range(0..draft.synapses.len()));
            match rng.random_range(0..4) {
                0 => draft.neurons[neuron].threshold = value(rng, 0),
                1 => draft.neurons[neuron].refractory ^= 2,
                2 => draft.neurons[neuron].position.x += 2.0,
                _ => draft.synapses[synapse].weight = value(rng, seed),
            }
        }
    }
}
