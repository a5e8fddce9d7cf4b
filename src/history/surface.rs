//! How the error depends on single parameters and on pairs of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::{History, Parameter};
use crate::learn::Genome;
use crate::task::Misfit;

/// The products of a weight and a sample that one surface, or one ranking, may cost.
const BUDGET: usize = 300_000_000;
/// The cost of simulating a NIDA network, against passing a sample through a perceptron of its size.
const NIDA_COST: usize = 8;

/// An individual, two of its parameters, and their ranges.
pub(super) type Slice = (u64, [Parameter; 2], [[f64; 2]; 2]);

/// The error over a grid of two parameters' values, with all others held still.
pub struct Surface {
    pub side: usize,
    /// Row by row, from the low ends of both ranges. A row runs along the first parameter.
    pub errors: Vec<f64>,
}

impl Surface {
    /// Takes fractions of the two ranges.
    pub fn at(&self, fractions: [f32; 2]) -> f64 {
        let last = self.side - 1;
        let [(column, across), (row, up)] = fractions.map(|fraction| {
            let place = f64::from(fraction.clamp(0.0, 1.0)) * last as f64;
            let cell = (place as usize).min(last - 1);
            (cell, place - cell as f64)
        });
        let along = |row: usize| {
            emath::lerp(self.errors[row * self.side + column]..=self.errors[row * self.side + column + 1], across)
        };
        emath::lerp(along(row)..=along(row + 1), up)
    }
}

impl History {
    /// How many errors of a genome the budget pays for.
    fn affordable(&self, genome: &Genome) -> usize {
        let factor = if self.subject.recipe().is_nida() { NIDA_COST } else { 1 };
        BUDGET / (factor * self.subject.samples().len() * (genome.synapses.len() + 4 * genome.neurons.len()).max(1))
    }

    /// An individual's parameters, first those whose change either way moves the error most. Of a large
    /// network, only the largest are tried.
    pub fn most_sensitive(&self, id: u64) -> Result<Arc<Vec<Parameter>>, Misfit> {
        self.subject.sensitive.get(id, || {
            let genome = self.genome(id);
            let mut parameters = self.subject.parameters(&genome);
            let value = |parameter: &Parameter| parameter.of(&genome).unwrap_or(0.0);
            parameters.sort_by(|a, b| value(b).abs().total_cmp(&value(a).abs()));
            parameters.truncate((self.affordable(&genome) / 2).max(32));
            let (nudge, limit) = if self.subject.recipe().is_nida() { (0.3, 1.0) } else { (1.0, f64::MAX) };
            let mut ranked: Vec<_> = self.subject.with_error(&genome, |error| {
                let here = error(&genome);
                let change = |parameter: &Parameter, by: f64| {
                    let mut nudged = genome.clone();
                    parameter.set(&mut nudged, (value(parameter) + by).clamp(-limit, limit));
                    (error(&nudged) - here).abs()
                };
                parameters
                    .par_iter()
                    .map(|parameter| (change(parameter, nudge) + change(parameter, -nudge), *parameter))
                    .collect()
            })?;
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            Ok(ranked.into_iter().map(|(_, parameter)| parameter).collect())
        })
    }

    /// Takes an individual that has both parameters, and the low and high end of each.
    pub fn surface(&self, id: u64, pair: [Parameter; 2], ranges: [[f64; 2]; 2]) -> Result<Arc<Surface>, Misfit> {
        self.subject.surfaces.get((id, pair, ranges), || {
            let genome = self.genome(id);
            let side =
                self.affordable(&genome).isqrt().clamp(13, if self.subject.recipe().is_nida() { 41 } else { 61 });
            let errors = self.subject.with_error(&genome, |error| {
                let at = |moved: &mut Genome, place: usize| {
                    for ((parameter, [low, high]), nth) in
                        pair.into_iter().zip(ranges).zip([place % side, place / side])
                    {
                        parameter.set(moved, emath::lerp(low..=high, nth as f64 / (side - 1) as f64));
                    }
                    error(moved)
                };
                (0..side * side).into_par_iter().map_with(genome.clone(), at).collect()
            })?;
            Ok(Surface { side, errors })
        })
    }
}
