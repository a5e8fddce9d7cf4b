use nidaviz::network::{NeuronId, Rules};
use nidaviz::sim::Levels;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::plain::Case;
use crate::support::{nida, simulate};

#[test]
fn a_history_shows_the_sum_the_test_and_the_clamp() {
    let run =
        simulate(&nida(&[[0.0; 3]], json!([])), "tick,neuron,value\n0,0,0.2\n3,0,0.5\n3,0,-3\n4,0,1.25\n9,0,0.3", None);
    let history = Levels::history(&run.network, &[], &run.trials[0], run.network.find(NeuronId(0)).unwrap());
    let steps: Vec<_> =
        history.iter().map(|s| (s.tick, s.excitation, s.inhibition, s.tested, s.fired, s.left)).collect();
    let expected = [
        (0, 0.2, 0.0, 0.2, false, 0.2),
        (3, 0.5, -3.0, -2.3, false, -1.0),
        (4, 1.25, 0.0, 0.25, false, 0.25),
        (9, 0.3, 0.0, 0.55, true, 0.0),
    ];
    assert_eq!(steps, expected);
}

/// The replay takes its fires from the log, so levels that explain every one of them are the engine's own.
#[test]
fn replayed_levels_explain_every_fire_in_any_order_of_seeking() {
    let mut checkpointed = 0;
    for seed in 0..60 {
        let (run, rng) = (Case::random(seed).run_fast(), &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed));
        let (network, trial) = (&*run.network, &run.trials[0]);
        let histories: Vec<_> =
            network.neuron_indices().map(|at| Levels::history(network, &run.silenced, trial, at)).collect();
        assert_eq!(histories.iter().flatten().filter(|step| step.fired).count(), trial.log.len(), "seed {seed}");
        for (index, history) in network.neuron_indices().zip(&histories).filter(|(at, _)| !run.silenced.contains(at)) {
            let (neuron, mut ready) = (network.neuron(index), 0);
            for step in history {
                let limit = if let Rules::Risp(risp) = network.rules() {
                    risp.firing_charge(neuron.threshold)
                } else {
                    neuron.threshold
                };
                let is_clear = (step.tested - limit).abs() > 1e-9;
                assert!(
                    !is_clear || step.fired == (step.tested > limit && step.tick >= ready),
                    "seed {seed}: {step:?}"
                );
                ready = if step.fired { step.tick + neuron.refractory + 1 } else { ready };
            }
        }
        let mut levels = Levels::new(network, &run.silenced);
        for tick in (0..12).map(|_| rng.random_range(0..trial.ticks + 5)) {
            let expected = histories
                .iter()
                .map(|steps| steps.iter().rfind(|step| step.tick <= tick).map_or(0.0, |step| step.left));
            assert!(levels.after(network, trial, tick).eq(expected), "seed {seed}, tick {tick}");
        }
        checkpointed += usize::from(trial.log.len() > 2048);
    }
    assert!(checkpointed > 0, "no case is long enough for a checkpoint");
}
