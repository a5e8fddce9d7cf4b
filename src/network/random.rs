//! Seeded random networks, for trying the tool at any size.

use glam::{IVec3, UVec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Draft, Neuron, NeuronId, SynapseDraft};

const CELL_SIZE: f64 = 3.0;
/// How many cells away a synapse may end, along each axis.
const REACH: i32 = 2;

/// A block with one neuron somewhere in each of its `cells`, each joined to `fan_out` others nearby.
/// The inputs are on its left face and the outputs on its right, and activity crosses it as a wave.
pub fn block(cells: UVec3, fan_out: u32, seed: u64) -> Draft {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let id = |cell: UVec3| NeuronId((cell.x * cells.y + cell.y) * cells.z + cell.z);
    let mut draft = Draft { name: format!("Random block, seed {seed}"), ..Draft::default() };
    for number in 0..cells.element_product() {
        let cell = UVec3::new(number / (cells.y * cells.z), number / cells.z % cells.y, number % cells.z);
        let within = glam::DVec3::from_array(std::array::from_fn(|_| rng.random_range(0.1..0.9)));
        draft.neurons.push(Neuron {
            id: id(cell),
            position: (cell.as_dvec3() + within) * CELL_SIZE,
            threshold: f64::from(rng.random_range(40..=90)) / 100.0,
            refractory: rng.random_range(40..=50),
            ..Neuron::default()
        });
        for _ in 0..fan_out {
            let step = IVec3::from_array(std::array::from_fn(|_| rng.random_range(-REACH..=REACH)));
            let target = cell.saturating_add_signed(step).min(cells - 1);
            // Excitation runs forward and inhibition back, so that a wave leaves quiet behind it.
            let hundredths = if step.x > 0 { rng.random_range(30..=70) } else { rng.random_range(-12..=-2) };
            draft.synapses.push(SynapseDraft {
                from: id(cell),
                to: id(target),
                weight: f64::from(hundredths) / 100.0,
                delay: None,
            });
        }
        draft.inputs.extend((cell.x == 0).then(|| id(cell)));
        draft.outputs.extend((cell.x == cells.x - 1).then(|| id(cell)));
    }
    draft
}
