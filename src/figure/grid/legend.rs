//! The row of signs under the grid.

use super::{Grid, GridColours, glyphs};
use crate::danna::Kind;
use crate::figure::drawing::{Align2, Drawing, Pos2, Rect, Style, Text, Vec2, pos2, text_width, vec2};

const TEXT: f32 = 12.5;
const ROW_HEIGHT: f32 = 20.0;
const SIGN_WIDTH: f32 = 21.0;
const GAP: f32 = 13.0;
const CHEVRON: Vec2 = vec2(4.5, 5.4);

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Neuron,
    Synapse,
    Inhibitory,
    Passthru,
    Input,
    Output,
    InputPort,
    OutputPort,
    SecondRing,
    Active,
    Traced,
    Fault,
}

const SIGNS: [(Sign, &str); 12] = [
    (Sign::Neuron, "neuron"),
    (Sign::Synapse, "synapse"),
    (Sign::Inhibitory, "inhibitory"),
    (Sign::Passthru, "passthru"),
    (Sign::Input, "input"),
    (Sign::Output, "output"),
    (Sign::InputPort, "input port"),
    (Sign::OutputPort, "output port"),
    (Sign::SecondRing, "ring 2"),
    (Sign::Active, "active"),
    (Sign::Traced, "traced"),
    (Sign::Fault, "fault"),
];

/// Each sign with its place, from the legend's top left corner.
fn flow(
    signs: impl Iterator<Item = (Sign, &'static str)>,
    width: f32,
) -> impl Iterator<Item = (Sign, &'static str, Vec2)> {
    signs.scan(Vec2::ZERO, move |next, (sign, name)| {
        let own = SIGN_WIDTH + text_width(name, TEXT);
        let at = if next.x > 0.0 && next.x + own > width { vec2(0.0, next.y + ROW_HEIGHT) } else { *next };
        *next = at + vec2(own + GAP, 0.0);
        Some((sign, name, at))
    })
}

/// With every sign, so that the grid does not move as signs come and go.
pub(super) fn most_height(width: f32) -> f32 {
    flow(SIGNS.into_iter(), width).last().map_or(0.0, |(_, _, at)| at.y) + ROW_HEIGHT + 8.0
}

pub(super) fn draw(drawing: &mut Drawing, grid: &Grid, colours: &GridColours, inside: Rect) {
    let applies = |&(sign, _): &(Sign, &str)| match sign {
        Sign::SecondRing => grid.translation.array().configuration().rings() > 1,
        Sign::Active => grid.marks.clock().is_some(),
        Sign::Traced => grid.marks.has_trace(),
        Sign::Fault => !grid.translation.faults().is_empty(),
        _ => true,
    };
    let corner = pos2(inside.left(), inside.bottom() - most_height(inside.width()) + 10.0 + ROW_HEIGHT / 2.0);
    for (sign, name, at) in flow(SIGNS.into_iter().filter(applies), inside.width()) {
        draw_sign(drawing, sign, corner + at + vec2(8.0, 0.0), colours, grid.shows_arrows());
        drawing.text(Text::new(corner + at + vec2(SIGN_WIDTH, 0.0), Align2::LEFT_CENTER, name, TEXT, colours.text));
    }
}

fn draw_sign(drawing: &mut Drawing, sign: Sign, centre: Pos2, colours: &GridColours, arrows: bool) {
    let (neuron, synapse) = (Kind::Neuron { threshold: 0.0 }, Kind::Synapse { weight: 0.0, delay: 1, refractory: 0 });
    let mut element = |kind, ink| match kind {
        Kind::Synapse { .. } if arrows => {
            glyphs::arrow(drawing, vec![centre - 8.0 * Vec2::X, centre + 8.0 * Vec2::X], 2.8, ink)
        }
        _ => glyphs::element(drawing, kind, centre, 7.0, Vec2::X, [ink, colours.ground]),
    };
    let cell = Rect::from_center_size(centre, Vec2::splat(13.0));
    match sign {
        Sign::Neuron => element(neuron, colours.hidden),
        Sign::Synapse => element(synapse, colours.hidden),
        Sign::Inhibitory => element(synapse, colours.inhibitory),
        Sign::Passthru => element(Kind::Passthru, colours.hidden),
        Sign::Input => element(neuron, colours.input),
        Sign::Output => element(synapse, colours.output),
        Sign::InputPort => glyphs::chevrons(drawing, centre + 2.0 * Vec2::X, Vec2::LEFT, 1, CHEVRON, colours.input),
        Sign::OutputPort => glyphs::chevrons(drawing, centre + 2.0 * Vec2::X, Vec2::X, 1, CHEVRON, colours.output),
        Sign::SecondRing => glyphs::chevrons(drawing, centre + Vec2::X, Vec2::X, 2, CHEVRON, colours.output),
        Sign::Active => drawing.circle(centre, 6.0, Style::fill(colours.active)),
        Sign::Traced => drawing.rect(cell, Style::fill(colours.traced.faded(super::cells::TRACED))),
        Sign::Fault => drawing.rect(cell.shrink(0.8), Style::line(1.6, colours.fault)),
    }
}
