use crate::figure::drawing::{Pos2, Rect};

/// The segments along which a square grid of values crosses a level, by marching squares. The grid runs row by
/// row from the bottom left corner of `rect` to its top right.
pub fn contour(values: &[f64], level: f64, rect: Rect) -> Vec<[Pos2; 2]> {
    let side = values.len().isqrt();
    let last = side.saturating_sub(1);
    let place =
        |at: usize| rect.lerp_inside([(at % side) as f32 / last as f32, 1.0 - (at / side) as f32 / last as f32]);
    let crossing = |(from, to): (usize, usize)| {
        let along = (level - values[from]) / (values[to] - values[from]);
        ((values[from] > level) != (values[to] > level)).then(|| place(from).lerp(place(to), along as f32))
    };
    let mut segments = Vec::new();
    for cell in (0..last).flat_map(|row| row * side..row * side + last) {
        let [a, b, c, d] = [cell, cell + 1, cell + side + 1, cell + side];
        let mut crossings = [(a, b), (b, c), (c, d), (d, a)].into_iter().filter_map(crossing);
        while let Some((from, to)) = crossings.next().zip(crossings.next()) {
            segments.push([from, to]);
        }
    }
    segments
}
