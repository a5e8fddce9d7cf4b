use glam::DVec3;

use super::Neuron;

const BITS_PER_AXIS: u32 = 21;

/// Sorts neurons along a Morton curve, and by id where they coincide.
pub(super) fn sort(neurons: &mut [Neuron]) {
    let low = neurons.iter().fold(DVec3::INFINITY, |low, n| low.min(n.position));
    let high = neurons.iter().fold(DVec3::NEG_INFINITY, |high, n| high.max(n.position));
    let span = (high - low).max_element().max(f64::MIN_POSITIVE);
    let last_cell = f64::from((1u32 << BITS_PER_AXIS) - 1);
    neurons.sort_by_cached_key(|neuron| {
        let cell = ((neuron.position - low) / span * last_cell).as_u64vec3();
        (spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z), neuron.id)
    });
}

/// Moves bit k to bit 3k.
fn spread(cell: u64) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS.iter().fold(cell, |bits, (shift, kept)| (bits | bits << shift) & kept)
}
