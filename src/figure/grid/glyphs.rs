//! The signs for elements and ports, which the cells and the legend share.

use std::f32::consts::TAU;

use crate::danna::{Compass, Kind};
use crate::figure::drawing::{Drawing, Ink, Pos2, Rect, Style, Vec2, vec2};

/// From a cell's centre to its neighbour's, in cells.
pub(super) fn step(towards: Compass) -> Vec2 {
    let (down, right) = towards.step();
    vec2(right as f32, down as f32)
}

fn corners(centre: Pos2, radius: f32, first: Vec2, count: u8) -> impl Iterator<Item = Pos2> {
    (0..count).map(move |at| centre + radius * Vec2::angled(first.angle() + TAU * f32::from(at) / f32::from(count)))
}

/// A synapse points along `heading`. `ground` fills a passthru, to hide the links that pass behind it.
pub(super) fn element(
    drawing: &mut Drawing,
    kind: Kind,
    centre: Pos2,
    radius: f32,
    heading: Vec2,
    [ink, ground]: [Ink; 2],
) {
    match kind {
        Kind::Neuron { .. } => {
            drawing.ellipse(Rect::from_center_size(centre, vec2(2.1, 1.66) * radius), Style::fill(ink))
        }
        Kind::Synapse { .. } => {
            // A triangle with equal sides would point three ways.
            let ahead = heading.normalized() * radius;
            let (back, side) = (centre - 0.74 * ahead, 0.74 * ahead.rot90());
            drawing.polygon([centre + 1.2 * ahead, back - side, back + side], Style::fill(ink));
        }
        Kind::Passthru => {
            drawing
                .polygon(corners(centre, 0.78 * radius, Vec2::UP, 5), Style::fill(ground).outlined(0.2 * radius, ink));
        }
    }
}

/// A line through some points, with a head at the last.
pub(super) fn arrow(drawing: &mut Drawing, mut points: Vec<Pos2>, width: f32, ink: Ink) {
    let [.., before, tip] = points[..] else { return };
    let ahead = (tip - before).normalized() * width;
    let (back, side) = (tip - 2.6 * ahead, 1.5 * ahead.rot90());
    points.pop();
    points.push(back + 0.2 * ahead);
    drawing.line(points, width, ink);
    drawing.polygon([tip, back - side, back + side], Style::fill(ink));
}

/// `count` chevrons in a row about `centre` that point along `heading`. `size` is the pitch from one to the
/// next, and half of their breadth.
pub(super) fn chevrons(drawing: &mut Drawing, centre: Pos2, heading: Vec2, count: u32, size: Vec2, ink: Ink) {
    let (ahead, aside) = (heading.normalized() * size.x, heading.normalized().rot90() * size.y);
    for at in 0..count {
        let tip = centre + (at as f32 - (count - 1) as f32 / 2.0 + 0.5) * ahead;
        drawing.line([tip - ahead + aside, tip, tip - ahead - aside], 0.45 * size.x, ink);
    }
}
