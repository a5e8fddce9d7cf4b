//! The network, flat: a circle in each node for its activation, and a bar along each edge for its weight.

use super::{Key, Sheet, remark};
use crate::figure::chart::{Scale, number};
use crate::figure::drawing::{Align2, Ink, Pos2, Rect, Style, Vec2, elided, text_width, vec2};
use crate::history::{Kind, Parameter, Target};
use crate::learn::Inputs;
use crate::network::NeuronId;
use crate::task::Misfit;

/// Of more edges, only the heaviest are drawn.
const MOST_EDGES: usize = 1500;

pub(super) fn draw(sheet: &mut Sheet, mut area: Rect) -> Result<Key, Misfit> {
    let (study, subject) = (sheet.study, sheet.study.subject());
    let (genome, samples, sample, largest) =
        (study.genome(), subject.samples(), study.focus().sample, sheet.largest_parameter());
    let response = subject.respond_to(&genome, sample)?;
    if let Inputs::Image([width, height]) = samples.inputs {
        let pixel = (0.2 * area.width() / width as f32).min(area.height() / height as f32);
        let picture = Align2::LEFT_CENTER.align_size_within_rect(vec2(width as f32, height as f32) * pixel, area);
        let cells = samples
            .row(sample)
            .iter()
            .map(|&value| sheet.tint(sheet.palette.text, 0.07 + 0.93 * (value / 255.0).clamp(0.0, 1.0) as f32).colour)
            .collect();
        sheet.drawing().raster(picture, width as usize, cells);
        area.min.x = picture.right() + 6.0;
    }
    let count = |kind| subject.places(&genome, kind).len();
    let tallest = if subject.recipe().is_nida() {
        count(Kind::Input).max(12)
    } else {
        [Kind::Input, Kind::Hidden, Kind::Output].map(count).into_iter().fold(1, usize::max)
    };
    let radius = (0.38 * area.height() / tallest as f32).min(0.045 * area.width()).clamp(1.5, 24.0);
    let names: Vec<_> =
        genome.neurons.iter().map(|neuron| elided(&subject.unit_name(neuron.id), 11.0, 0.2 * area.width())).collect();
    let is_named = radius > 4.5;
    let margin = |kind| {
        subject
            .places(&genome, kind)
            .iter()
            .map(|&at| text_width(&names[at], 11.0) + 5.0)
            .filter(|_| is_named)
            .fold(0.0, f32::max)
    };
    let frame =
        Rect::from_min_max(area.min + vec2(margin(Kind::Input), 6.0), area.max - vec2(margin(Kind::Output), 6.0))
            .shrink(radius + 1.0);
    // Depth is drawn as a slant, so that neurons behind one another stay apart.
    let flat: Vec<_> =
        genome.neurons.iter().map(|neuron| [neuron.position.x, neuron.position.y + 0.3 * neuron.position.z]).collect();
    let [x, y] = [0, 1].map(|axis| Scale::covering(flat.iter().map(|point| point[axis])));
    let places: Vec<Pos2> =
        flat.iter().map(|point| frame.lerp_inside([x.fraction(point[0]), 1.0 - y.fraction(point[1])])).collect();
    let place =
        |unit: NeuronId| genome.neurons.binary_search_by_key(&unit, |neuron| neuron.id).ok().map(|at| places[at]);

    let mut edges = genome.synapses.clone();
    edges.sort_by(|a, b| a.weight.abs().total_cmp(&b.weight.abs()));
    let edges = &edges[edges.len().saturating_sub(MOST_EDGES)..];
    let crowding = (30.0 / edges.len() as f32).sqrt().min(1.0);
    let ends = edges.iter().filter_map(|edge| Some((edge, place(edge.from)?, place(edge.to)?)));
    ends.clone().for_each(|(_, from, to)| sheet.line([from, to], 0.8, sheet.ink(0.3 * crowding)));
    for (edge, from, to) in ends {
        let parameter = Parameter::Weight(edge.from, edge.to);
        let length = (from.distance(to) - 2.0 * radius).max(0.0) * (edge.weight.abs() / largest) as f32;
        let bar = [radius, radius + length].map(|along| to + along * (from - to).normalized());
        let (width, is_aside) = (
            (0.28 * radius * crowding).max(0.8),
            study.focus().unit.is_some_and(|unit| unit != edge.from && unit != edge.to),
        );
        if study.focus().parameters.contains(&parameter) {
            sheet.line(bar, width + 3.0, sheet.accent());
        }
        sheet.line(bar, width, Ink::from(sheet.palette.synapse(edge.weight)).faded(if is_aside { 0.2 } else { 1.0 }));
        sheet.spot_at(bar[0].lerp(bar[1], 0.5), Target::Parameter(parameter));
    }
    let busiest = response.activity.iter().copied().filter(|_| subject.recipe().is_nida()).fold(1.0, f64::max);
    for (nth, (neuron, &at)) in genome.neurons.iter().zip(&places).enumerate() {
        let (colour, anchor, aside) = match subject.kind(neuron.id) {
            Kind::Input => (sheet.palette.input, Align2::RIGHT_CENTER, Vec2::LEFT),
            Kind::Hidden => (sheet.palette.hidden, Align2::CENTER_BOTTOM, Vec2::UP),
            Kind::Output => (sheet.palette.output, Align2::LEFT_CENTER, Vec2::RIGHT),
        };
        let (rim, activity) = (
            if study.focus().unit == Some(neuron.id) { (2.5, sheet.accent()) } else { (1.0, sheet.ink(0.6)) },
            response.activity[nth] / busiest,
        );
        let (node, size) = (
            Style::fill(sheet.palette.ground).outlined(rim.0, rim.1),
            0.92 * radius * activity.abs().min(1.0).sqrt() as f32,
        );
        sheet.drawing().circle(at, radius, node);
        sheet.drawing().circle(at, size, if activity < 0.0 { Style::line(1.5, colour) } else { Style::fill(colour) });
        if is_named && (aside != Vec2::UP || (radius > 9.0 && count(Kind::Hidden) <= 12)) {
            sheet.write(
                at + aside * (radius + if aside == Vec2::UP { 1.0 } else { 4.0 }),
                anchor,
                &names[nth],
                11.0,
                0.9,
            );
        }
        sheet.spot(Rect::from_center_size(at, Vec2::splat(2.0 * radius.max(4.0))), Target::Unit(neuron.id));
    }
    let words =
        [format!("{} gets {}", sheet.sample_words(), response.answer), format!("a whole edge is {}", number(largest))];
    let [answer, scale] = words.map(remark);
    Ok([vec![answer], sheet.sign_key(), vec![scale, remark(format!("circle: {}", subject.activity_name()))]].concat())
}
