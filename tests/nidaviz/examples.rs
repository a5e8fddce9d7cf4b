use nidaviz::examples::EXAMPLES;
use nidaviz::sim::Run;
use rand::{RngExt, SeedableRng};

use crate::support::{project_file, simulate};

fn shipped(name: &str) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(project_file(name)).unwrap()).unwrap()
}

fn output_ticks(run: &Run) -> Vec<u32> {
    run.trials[0].log.fires().filter(|fire| run.network.role(fire.neuron).output).map(|fire| fire.tick).collect()
}

#[test]
fn every_example_reaches_its_outputs() {
    for example in EXAMPLES {
        assert!(!output_ticks(&(example.run)().unwrap()).is_empty(), "{}", example.name);
    }
}

#[test]
fn xor_answers_any_sequence_of_questions() {
    let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let questions: Vec<[bool; 2]> = (0..200).map(|_| rng.random()).collect();
    let (mut stimulus, mut expected) = (String::from("tick,neuron\n"), Vec::new());
    for (inputs, tick) in questions.iter().zip((0..).step_by(30)) {
        stimulus.extend((0..2).filter(|&id| inputs[id]).map(|id| format!("{tick},{id}\n")));
        expected.extend((inputs[0] != inputs[1]).then_some(tick + 27));
    }
    assert_eq!(output_ticks(&simulate(&shipped("networks/xor.json"), &stimulus, None)), expected);
}

#[test]
fn the_recogniser_fires_for_exactly_the_images_with_a_full_column() {
    let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut stimulus, mut expected) = (String::from("tick,neuron\n"), Vec::new());
    for image in 0..200 {
        let pixels: Vec<bool> = (0..49).map(|_| rng.random_bool(0.7)).collect();
        stimulus += &format!("{},49\n", 45 * image);
        stimulus.extend((0..49).filter(|&id| pixels[id]).map(|id| format!("{},{id}\n", 45 * image + 28)));
        expected.extend((0..7).any(|column| (0..7).all(|row| pixels[7 * row + column])).then_some(image));
    }
    let run = simulate(&shipped("networks/vertical-line.json"), &stimulus, None);
    let mut answered: Vec<_> = output_ticks(&run).iter().map(|tick| (tick - 90) / 45).collect();
    answered.dedup();
    assert_eq!(answered, expected);
    assert!((50..150).contains(&expected.len()));
}
