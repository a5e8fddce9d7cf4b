use nidaviz::sim::{Ending, Event, QUIET_LIMIT};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde_json::json;

use crate::plain::{Case, by_id};
use crate::support::{fires, nida, pair, risp, simulate};

#[test]
fn the_fast_engine_matches_the_plain_one() {
    let mut total = 0;
    for seed in 0..300 {
        let case = Case::random(seed);
        let (run, (expected, arrivals)) = (case.run_fast(), case.run_plain());
        assert_eq!(by_id(&run, &run.trials[0].log), expected, "seed {seed}");
        let charges = arrivals.iter().filter(|arrival| arrival.sender.is_some()).count();
        assert_eq!(run.charge_event_count(), charges as u64, "seed {seed}");
        let events: Vec<_> = run.trials[0].events(&run.network).flat_map(|(_, events)| events).collect();
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Charge(_))).count(), charges, "seed {seed}");
        assert_eq!(events.len(), arrivals.len() + expected.len(), "seed {seed}");
        total += expected.len();
    }
    assert!(total > 100_000, "the cases are too quiet to prove much: {total} fires");
}

#[test]
fn the_order_of_a_file_changes_nothing() {
    for seed in 0..60 {
        let (case, rng) = (Case::random(seed), &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut shuffled = case.clone();
        shuffled.draft.neurons.shuffle(rng);
        shuffled.draft.synapses.shuffle(rng);
        shuffled.pulses.shuffle(rng);
        assert!(case.run_fast() == shuffled.run_fast(), "seed {seed}");
    }
}

#[test]
fn a_length_of_five_is_a_delay_of_five() {
    let run = simulate(&pair(), "tick,neuron\n0,0", None);
    assert_eq!(fires(&run), "0,0 5,1");
    assert_eq!((run.trials[0].ticks, run.trials[0].ending), (6, Ending::Quiet));
    assert_eq!(fires(&simulate(&pair(), "tick,neuron\n0,0", Some(5))), "0,0");
}

#[test]
fn nida_needs_seventeen_sixteenths_and_risp_sixteen() {
    let pulses: String = (1..=17).map(|tick| format!("{tick},0,0.0625\n")).collect();
    let stimulus = format!("tick,neuron,value\n{pulses}");
    let mut single = nida(&[[0.0; 3]], json!([]));
    single["neurons"][0]["threshold"] = json!(1);
    assert_eq!(fires(&simulate(&single, &stimulus, None)), "17,0");
    assert_eq!(fires(&simulate(&risp(&[1.0], &[], json!({})), &stimulus, None)), "16,0");
}

#[test]
fn nida_sums_are_exact() {
    let mut single = nida(&[[0.0; 3]], json!([]));
    single["neurons"][0]["threshold"] = json!(0.3);
    assert_eq!(fires(&simulate(&single, "tick,neuron,value\n0,0,0.1\n0,0,0.2\n1,0,0.000001", None)), "1,0");
}

#[test]
fn sums_beyond_32_bits_do_not_overflow() {
    let heavy = |weight| vec![json!({"from": 0, "to": 1, "weight": weight}); 3000];
    let wide = nida(&[[0.0; 3]; 2], json!([heavy(1000.0), heavy(-999.999_8)].concat()));
    assert_eq!(fires(&simulate(&wide, "tick,neuron\n0,0", None)), "0,0 1,1");
    let pulses = format!("tick,neuron,value\n{}", "0,0,1000\n".repeat(3));
    assert_eq!(fires(&simulate(&pair(), &pulses, None)), "0,0 5,1");
}

#[test]
fn empty_ticks_and_long_delays_cost_nothing() {
    let slow = nida(&[[0.0; 3]; 2], json!([{"from": 0, "to": 1, "weight": 1, "delay": 900_000_000}]));
    let run = simulate(&slow, "tick,neuron\n1000000000,0", Some(2_000_000_000));
    assert_eq!(fires(&run), "1000000000,0 1900000000,1");
}

#[test]
fn a_run_that_never_falls_quiet_stops_at_the_stated_limit() {
    let endless = nida(&[[0.0; 3]], json!([{"from": 0, "to": 0, "weight": 1}]));
    let trial = &simulate(&endless, "tick,neuron\n1000000,0", None).trials[0];
    assert_eq!((trial.ticks, trial.ending), (1_000_001 + QUIET_LIMIT, Ending::StillActive));
    assert_eq!(trial.log.len(), QUIET_LIMIT as usize + 1);
}

#[test]
fn nothing_of_one_trial_reaches_the_next() {
    let script = "ASV 0 0 1 1 0 0.4\nRUN 3\nCA\nCA\nASV 1 0 0.4 0 3 1\nRUN 10\n";
    assert_eq!(fires(&simulate(&pair(), script, None)), "0,0,0 1,3,0 1,8,1");
}
