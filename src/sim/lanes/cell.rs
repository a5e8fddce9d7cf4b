//! A neuron as everything that decides its fires, and the order in which its arrivals come.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::Batch;
use super::kernel::{Arrival, Moment, Rule, State};
use super::train::Train;
use crate::network::{Groups, MILLIONTHS, Neuron, Tick};
use crate::sim::cells::Charge;

#[derive(Clone)]
pub(super) enum Origin {
    Known(Arc<Train>),
    /// A neuron of the same loop, by its place in it.
    Member(usize),
}

#[derive(Clone)]
pub(super) struct Wire {
    origin: Origin,
    delay: Tick,
    millionths: i32,
}

/// Equal cells fire alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    threshold: i32,
    refractory: Tick,
    wires: Vec<Wire>,
}

impl Wire {
    pub fn new(origin: Origin, delay: Tick, weight: f64) -> Self {
        Self { origin, delay, millionths: i32::from_units(weight * MILLIONTHS) }
    }

    /// A train is known by its address, which no other can take while this wire holds it.
    fn identity(&self) -> (Result<usize, usize>, Tick, i32) {
        let origin = match &self.origin {
            Origin::Known(train) => Ok(Arc::as_ptr(train).addr()),
            Origin::Member(place) => Err(*place),
        };
        (origin, self.delay, self.millionths)
    }

    fn train<'a>(&'a self, members: &'a [Train]) -> &'a Train {
        match &self.origin {
            Origin::Known(train) => train,
            Origin::Member(place) => &members[*place],
        }
    }
}

impl PartialEq for Wire {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Wire {}

impl Hash for Wire {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Cell {
    pub fn new(neuron: &Neuron, mut wires: Vec<Wire>) -> Self {
        wires.sort_unstable_by_key(Wire::identity);
        Self { threshold: i32::from_units(neuron.threshold * MILLIONTHS), refractory: neuron.refractory, wires }
    }

    /// See [`Rule::margins`]. All of its wires must be known.
    pub fn margins(&self, batch: &Batch, window: Range<Tick>) -> Vec<f32> {
        let rule = self.rule(batch);
        let arrivals = self.arrivals(&(0..window.end.min(batch.ticks())), &[], rule.unit);
        let mut margins = rule.margins(&moments(0, &arrivals), batch.chunks(), window.start);
        margins.truncate(batch.len());
        margins
    }

    fn rule(&self, batch: &Batch) -> Rule {
        Rule::new(self.wires.iter().map(|wire| wire.millionths), self.threshold, self.refractory, batch.ticks())
    }

    /// The arrivals of each tick of `span`, in any lane.
    fn arrivals<'a>(&'a self, span: &Range<Tick>, members: &'a [Train], unit: i32) -> Groups<Arrival<'a>> {
        let of_wire = |wire: &'a Wire| {
            let sent = span.start.saturating_sub(wire.delay)..span.end.saturating_sub(wire.delay);
            let (units, delay, start) = (wire.millionths / unit, wire.delay, span.start);
            let volleys = wire.train(members).within(&sent);
            volleys.map(move |(tick, volley)| ((tick + delay - start) as usize, Arrival { volley, units }))
        };
        let by_wire: Vec<_> = self.wires.iter().map(of_wire).collect();
        Groups::collect(span.len(), by_wire.iter().cloned().flatten())
    }
}

/// The ticks that have arrivals, counted from `start`.
fn moments<'a>(start: Tick, arrivals: &'a Groups<Arrival>) -> Vec<Moment<'a>> {
    let mut moments = Vec::with_capacity(arrivals.keys().min(arrivals.items().len()));
    let by_tick = (0..arrivals.keys()).map(|key| (start + key as Tick, arrivals.of(key)));
    moments.extend(by_tick.filter(|(_, arrivals)| !arrivals.is_empty()));
    moments
}

/// The fires of a loop of neurons, or of a lone one.
pub(super) fn run(cells: &[Cell], batch: &Batch) -> Vec<Arc<Train>> {
    let inner = cells.iter().flat_map(|cell| &cell.wires).filter(|wire| matches!(wire.origin, Origin::Member(_)));
    let turn = inner.map(|wire| wire.delay).fold(batch.ticks(), Tick::min).max(1);
    let rules: Vec<_> = cells.iter().map(|cell| cell.rule(batch)).collect();
    let mut trains: Vec<_> = cells.iter().map(|_| Train::default()).collect();
    // What runs in one turn has nothing to keep.
    let kept_chunks = if turn < batch.ticks() { batch.chunks() } else { 0 };
    let mut states = vec![vec![State::RESTING; kept_chunks]; cells.len()];
    for start in (0..batch.ticks()).step_by(turn as usize) {
        let span = start..batch.ticks().min(start + turn);
        for (place, (cell, rule)) in cells.iter().zip(&rules).enumerate() {
            let arrivals = cell.arrivals(&span, &trains, rule.unit);
            let moments = moments(start, &arrivals);
            if !moments.is_empty() {
                let fired = rule.fires(&moments, batch.chunks(), &mut states[place]);
                let ticks: Vec<_> = moments.iter().map(|moment| moment.0).collect();
                trains[place].append(ticks.into_iter(), fired);
            }
        }
    }
    trains.into_iter().map(Arc::new).collect()
}
