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
    (0..BITS_PER_AXIS).fold(0, |bits, k| bits | (cell >> k & 1) << (3 * k))
}
