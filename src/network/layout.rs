//! Positions for networks whose files have none. They affect the picture only, never a delay.
//!
//! Neurons go in layers along x by their distance in synapses from the inputs, with the outputs last.
//! Each layer is a disc of evenly spaced seats, so that no two neurons crowd each other. Repeated
//! sweeps reseat every neuron near the mean of its neighbours, which shortens and untangles synapses.

use std::collections::VecDeque;
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::{Groups, Network, NeuronIndex};

const SWEEPS: usize = 12;
/// Layers up to this size sit on a ring, where no neuron hides behind another.
const LARGEST_RING: usize = 12;
const UNREACHED: u32 = u32::MAX;

/// The network's own positions if it has them, else a deterministic layout.
pub fn positions(network: &Network) -> Vec<DVec3> {
    if network.has_positions() || network.neurons().is_empty() {
        return network.neurons().iter().map(|neuron| neuron.position).collect();
    }
    let count = network.neurons().len();
    let links = network.synapses().iter().filter(|s| s.source != s.target).map(|s| (s.source.0, s.target.0));
    let successors = Groups::collect(count, links.clone().map(|(from, to)| (from as usize, to)));
    let neighbours = Groups::collect(count, links.flat_map(|(a, b)| [(a as usize, b), (b as usize, a)]));

    let layers = layers(network, &successors, &neighbours);
    let widest = layers.iter().map(Vec::len).max().unwrap_or(1);
    let seated = seat_all(&layers, &neighbours, widest);

    let mut positions = vec![DVec3::ZERO; count];
    for (layer, x) in layers.iter().zip(layer_places(&layers, widest)) {
        for &neuron in layer {
            let seat = seated[neuron as usize];
            positions[neuron as usize] = DVec3::new(x, -seat.x, seat.y);
        }
    }
    positions
}

/// Wide layers stand further apart, since from the side they would hide each other.
fn layer_places(layers: &[Vec<u32>], widest: usize) -> Vec<f64> {
    let shares: Vec<f64> =
        layers.windows(2).map(|pair| (pair[0].len() as f64).sqrt() + (pair[1].len() as f64).sqrt()).collect();
    let length = (2.6 + 0.4 * shares.len() as f64).min(5.2) * disc_radius(widest);
    let per_share = length / shares.iter().sum::<f64>();
    let places = shares.iter().scan(0.0, |x, share| {
        *x += (share * per_share).max(1.0);
        Some(*x)
    });
    [0.0].into_iter().chain(places).collect()
}

/// Extends `hops` breadth-first from the neurons in `queue` to all that are still unreached.
fn spread_hops(links: &Groups<u32>, hops: &mut [u32], mut queue: VecDeque<u32>) {
    while let Some(neuron) = queue.pop_front() {
        for &next in links.of(neuron as usize) {
            if hops[next as usize] == UNREACHED {
                hops[next as usize] = hops[neuron as usize] + 1;
                queue.push_back(next);
            }
        }
    }
}

fn layers(network: &Network, successors: &Groups<u32>, neighbours: &Groups<u32>) -> Vec<Vec<u32>> {
    let mut depth = vec![UNREACHED; successors.keys()];
    network.inputs().iter().for_each(|input| depth[input.get()] = 0);
    spread_hops(successors, &mut depth, network.inputs().iter().map(|input| input.0).collect());
    for start in 0..depth.len() {
        if depth[start] == UNREACHED {
            depth[start] = 1;
            spread_hops(neighbours, &mut depth, VecDeque::from([start as u32]));
        }
    }
    let layer_of = |neuron: u32| match network.role(NeuronIndex(neuron)) {
        role if role.input => 0,
        role if role.output => UNREACHED,
        _ => depth[neuron as usize],
    };
    let mut neurons: Vec<u32> = (0..depth.len() as u32).collect();
    neurons.sort_by_key(|&neuron| layer_of(neuron));
    neurons.chunk_by(|&a, &b| layer_of(a) == layer_of(b)).map(<[u32]>::to_vec).collect()
}

fn seat_all(layers: &[Vec<u32>], neighbours: &Groups<u32>, widest: usize) -> Vec<DVec2> {
    let mut seated = first_guess(neighbours);
    let mut seats: Vec<_> = layers.iter().map(|layer| seats(layer.len(), widest)).collect();
    for sweep in 0..SWEEPS {
        for (layer, seats) in layers.iter().zip(&mut seats) {
            let wish = |neuron: u32| {
                let around = if sweep == 0 { &[] } else { neighbours.of(neuron as usize) };
                let sum: DVec2 = around.iter().map(|&other| seated[other as usize]).sum();
                (sum + 0.3 * seated[neuron as usize]) / (around.len() as f64 + 0.3)
            };
            let mut wishes: Vec<_> = layer.iter().map(|&neuron| (wish(neuron), neuron)).collect();
            assign(&mut wishes, seats, &mut seated);
        }
    }
    seated
}

/// Orders each connected part by distance from one of its far ends, then lays that order along a
/// Hilbert curve, so that neurons close in the graph start close in the plane.
fn first_guess(neighbours: &Groups<u32>) -> Vec<DVec2> {
    let count = neighbours.keys();
    let (mut found, mut listed) = (vec![false; count], vec![false; count]);
    let mut order = Vec::with_capacity(count);
    for start in 0..count as u32 {
        if !found[start as usize] {
            let far_end = *breadth_first(neighbours, start, &mut found).last().unwrap_or(&start);
            order.extend(breadth_first(neighbours, far_end, &mut listed).into_iter().rev());
        }
    }
    let mut guess = vec![DVec2::ZERO; count];
    for (rank, &neuron) in order.iter().enumerate() {
        guess[neuron as usize] = hilbert_point((rank as f64 + 0.5) / count as f64);
    }
    guess
}

fn breadth_first(neighbours: &Groups<u32>, start: u32, seen: &mut [bool]) -> Vec<u32> {
    let mut order = vec![start];
    seen[start as usize] = true;
    let mut next = 0;
    while let Some(&neuron) = order.get(next) {
        let unseen = |other: &&u32| !std::mem::replace(&mut seen[**other as usize], true);
        order.extend(neighbours.of(neuron as usize).iter().filter(unseen));
        next += 1;
    }
    order
}

/// The point at `along` (0 to 1) on a Hilbert curve through the square from -1 to 1.
fn hilbert_point(along: f64) -> DVec2 {
    const LEVELS: u32 = 12;
    let step = (along * f64::from(1u32 << (2 * LEVELS))) as u32;
    (0..LEVELS).fold(DVec2::ZERO, |inner, level| match step >> (2 * level) & 3 {
        0 => DVec2::new(inner.y - 1.0, inner.x - 1.0) / 2.0,
        1 => DVec2::new(inner.x - 1.0, inner.y + 1.0) / 2.0,
        2 => DVec2::new(inner.x + 1.0, inner.y + 1.0) / 2.0,
        _ => DVec2::new(1.0 - inner.y, -1.0 - inner.x) / 2.0,
    })
}

/// The radius that gives each of `count` seats about one unit of room.
fn disc_radius(count: usize) -> f64 {
    (count.min(LARGEST_RING) as f64 / TAU).max((count as f64 / PI).sqrt()).max(0.7)
}

fn seats(count: usize, widest: usize) -> Vec<DVec2> {
    // Narrow layers widen towards the widest, so that their synapses run more nearly parallel.
    let radius = disc_radius(widest) * (count as f64 / widest as f64).powf(0.25);
    let golden_angle = PI * (3.0 - 5f64.sqrt());
    let seat = |k: f64| match count {
        1 => DVec2::ZERO,
        2..=LARGEST_RING => radius * DVec2::from_angle(TAU * k / count as f64),
        _ => radius * ((k + 0.5) / count as f64).sqrt() * DVec2::from_angle(k * golden_angle),
    };
    (0..count).map(|k| seat(k as f64)).collect()
}

/// Matches wishes to seats by halving both at their medians, again and again.
fn assign(wishes: &mut [(DVec2, u32)], seats: &mut [DVec2], seated: &mut [DVec2]) {
    if let [(_, neuron)] = wishes {
        seated[*neuron as usize] = seats[0];
        return;
    }
    let bounds = |(low, high): (DVec2, DVec2), seat: &DVec2| (low.min(*seat), high.max(*seat));
    let (low, high) = seats.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), bounds);
    let axis = (high - low).max_position();
    let half = wishes.len() / 2;
    wishes.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    seats.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis])));
    assign(&mut wishes[..half], &mut seats[..half], seated);
    assign(&mut wishes[half..], &mut seats[half..], seated);
}
