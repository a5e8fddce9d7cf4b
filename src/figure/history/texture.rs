//! A glyph for each unit: arms for its outgoing weights, legs for its incoming ones, and a circle.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use super::{Key, Sheet, remark};
use crate::figure::chart::number;
use crate::figure::drawing::{Align2, Rect, Style, Vec2, elided, pos2, text_width, vec2};
use crate::history::{Kind, Target};
use crate::learn::Genome;
use crate::network::NeuronId;
use crate::task::Misfit;
use crate::text::grouped;

const SMALLEST_GLYPH: f32 = 30.0;
const LARGEST_GLYPH: f32 = 96.0;
/// Of a unit with more arms or legs, an even share is drawn.
const MOST_LIMBS: usize = 64;

/// A network with what its circles show, for each of its units.
struct Moment {
    genome: Genome,
    circles: Vec<f64>,
}

/// The partners of a unit at any of the moments, so that each keeps its angle.
struct Limbs {
    unit: NeuronId,
    arms: Vec<NeuronId>,
    legs: Vec<NeuronId>,
}

impl Moment {
    fn at(sheet: &Sheet, step: usize, largest: f64) -> Result<Self, Misfit> {
        let (study, genome) = (sheet.study, sheet.study.history().genome(sheet.study.shown_at(step)));
        let circles = if sheet.options.activity {
            let activity = study.subject().respond_to(&genome, study.focus().sample)?.activity;
            let most = activity.iter().copied().fold(1.0, f64::max);
            activity.into_iter().map(|activity| activity / most).collect()
        } else {
            genome.neurons.iter().map(|neuron| neuron.threshold / largest).collect()
        };
        Ok(Self { genome, circles })
    }
}

impl Limbs {
    fn of(unit: NeuronId, moments: &[Moment]) -> Self {
        let synapses = moments.iter().flat_map(|moment| &moment.genome.synapses);
        let spread =
            |all: BTreeSet<NeuronId>| all.iter().copied().step_by(all.len().div_ceil(MOST_LIMBS).max(1)).collect();
        let arms = spread(synapses.clone().filter(|synapse| synapse.from == unit).map(|synapse| synapse.to).collect());
        Self {
            unit,
            arms,
            legs: spread(synapses.filter(|synapse| synapse.to == unit).map(|synapse| synapse.from).collect()),
        }
    }

    fn draw(&self, sheet: &mut Sheet, cell: Rect, moment: &Moment, largest: f64) {
        let Ok(place) = moment.genome.neurons.binary_search_by_key(&self.unit, |neuron| neuron.id) else { return };
        let (centre, reach) = (cell.center(), 0.48 * cell.size().min_elem());
        let body = 0.22 * reach;
        for (partners, upward) in [(&self.arms, true), (&self.legs, false)] {
            for (nth, &partner) in partners.iter().enumerate() {
                let ends = if upward { (self.unit, partner) } else { (partner, self.unit) };
                let Some(synapse) = moment.genome.synapse(ends) else { continue };
                let angle = PI * (0.06 + 0.88 * (nth as f32 + 0.5) / partners.len() as f32);
                let direction = vec2(-angle.cos(), if upward { -angle.sin() } else { angle.sin() });
                let length = (reach - body) * (synapse.weight.abs() / largest).min(1.0) as f32;
                let width = (1.1 * reach / partners.len() as f32).clamp(0.6, (0.09 * reach).max(1.6));
                sheet.line(
                    [body, body + length].map(|along| centre + along * direction),
                    width,
                    sheet.palette.synapse(synapse.weight),
                );
            }
        }
        let value = moment.circles[place];
        let colour = if sheet.options.activity { sheet.palette.hidden } else { sheet.palette.synapse(value) };
        let rim = Style::line(0.7, sheet.ink(0.5));
        sheet.drawing().circle(centre, body, rim);
        sheet.drawing().circle(centre, body * value.abs().min(1.0).sqrt() as f32, Style::fill(colour));
    }
}

fn units(sheet: &Sheet, genome: &Genome) -> Vec<NeuronId> {
    let subject = sheet.study.subject();
    let order = if subject.recipe().is_nida() {
        [Kind::Output, Kind::Hidden, Kind::Input]
    } else {
        [Kind::Hidden, Kind::Output, Kind::Input]
    };
    order.into_iter().flat_map(|kind| subject.places(genome, kind)).map(|place| genome.neurons[place].id).collect()
}

pub(super) fn draw(sheet: &mut Sheet, area: Rect) -> Result<Key, Misfit> {
    let (subject, largest) = (sheet.study.subject(), sheet.largest_parameter());
    let pages = if sheet.options.movie { frame(sheet, area, largest) } else { strip(sheet, area, largest) }?;
    let circle = if sheet.options.activity {
        format!("{} on {}", subject.activity_name(), sheet.sample_words())
    } else {
        subject.bias_name().into()
    };
    let words = format!("arms: outgoing weights, legs: incoming, up to {}; circle: {circle}", number(largest));
    Ok([pages, sheet.sign_key(), vec![remark(words)]].concat())
}

fn highlight(sheet: &mut Sheet, rect: Rect) {
    let style = Style::fill(sheet.accent().faded(0.1));
    sheet.drawing().rect(rect, style);
}

/// A row for each unit that the outcome has, and a column for each of some steps: more of the early ones,
/// where learning is quick.
fn strip(sheet: &mut Sheet, area: Rect, largest: f64) -> Result<Key, Misfit> {
    let (study, history) = (sheet.study, sheet.study.history());
    let all = units(sheet, &history.genome(study.outcome()));
    let widths = all.iter().map(|&unit| text_width(&study.subject().unit_name(unit), 11.0) + 6.0);
    let margin = widths.fold(0.0, f32::max).min(0.2 * area.width());
    let area = Rect::from_min_max(area.min + vec2(margin, 0.0), area.max - vec2(0.0, 30.0));
    let inner = all.iter().filter(|&&unit| study.subject().kind(unit) != Kind::Input).count();
    // Inputs have only arms, so they do not get to make the other glyphs small.
    let wanted = if area.height() / all.len() as f32 >= 1.5 * SMALLEST_GLYPH { all.len() } else { inner };
    let rows = wanted
        .min((area.height() / SMALLEST_GLYPH) as usize)
        .max((area.height() / LARGEST_GLYPH).ceil() as usize)
        .clamp(1, all.len().max(1));
    let (units, pages) = sheet.page_of(&all, rows);
    let side = (area.height() / rows as f32).clamp(1.0, LARGEST_GLYPH);
    let mut steps = study.spread_steps((area.width() / side) as usize, 2);
    let now = (0..steps.len()).min_by_key(|&nth| steps[nth].abs_diff(study.focus().step)).unwrap_or(0);
    steps[now] = study.focus().step;
    let moments = steps.iter().map(|&step| Moment::at(sheet, step, largest)).collect::<Result<Vec<_>, _>>()?;
    let size = vec2((area.width() / steps.len() as f32).min(1.5 * side), side);
    let grid = Rect::from_min_size(area.min, size * vec2(steps.len() as f32, units.len() as f32));
    let cell = |column: usize, row: usize| Rect::from_min_size(grid.min + vec2(column as f32, row as f32) * size, size);

    highlight(sheet, cell(now, 0).with_max_y(grid.bottom()));
    for (row, &unit) in units.iter().enumerate() {
        if study.focus().unit == Some(unit) {
            highlight(sheet, cell(0, row).with_max_x(grid.right()));
        }
        let (name, limbs) = (elided(&study.subject().unit_name(unit), 11.0, margin - 4.0), Limbs::of(unit, &moments));
        sheet.write(cell(0, row).left_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, &name, 11.0, 0.9);
        sheet.spot(cell(0, row).with_max_x(grid.left()).with_min_x(grid.left() - margin), Target::Unit(unit));
        for (column, moment) in moments.iter().enumerate() {
            limbs.draw(sheet, cell(column, row), moment, largest);
            sheet.spot(cell(column, row), Target::Moment(unit, steps[column]));
        }
    }
    for (column, &step) in steps.iter().enumerate().step_by((44.0 / size.x).ceil() as usize) {
        let at = pos2(cell(column, 0).center().x, grid.bottom() + 2.0);
        sheet.write(at, Align2::CENTER_TOP, &grouped(history.steps()[step].generation.into()), 11.0, 0.75);
    }
    sheet.write(
        grid.center_bottom() + vec2(0.0, 16.0),
        Align2::CENTER_TOP,
        study.subject().recipe().time_name(),
        12.0,
        1.0,
    );
    Ok(pages)
}

/// One frame of the movie: all units of the network on show.
fn frame(sheet: &mut Sheet, area: Rect, largest: f64) -> Result<Key, Misfit> {
    let moments = [Moment::at(sheet, sheet.study.focus().step, largest)?];
    let all = units(sheet, &moments[0].genome);
    let fitting = |side: f32| [area.width() / side, area.height() / (side + 14.0)].map(|count| (count as usize).max(1));
    let sides = std::iter::successors(Some(2.0 * LARGEST_GLYPH), |side| {
        Some(side * 0.95).filter(|&side| side > 1.5 * SMALLEST_GLYPH)
    });
    let side = sides
        .clone()
        .find(|&side| fitting(side).iter().product::<usize>() >= all.len() && side < area.height() - 14.0)
        .unwrap_or(1.5 * SMALLEST_GLYPH);
    let [columns, rows] = fitting(side);
    let (units, pages) = sheet.page_of(&all, columns * rows);
    for (nth, &unit) in units.iter().enumerate() {
        let corner = area.min + vec2((nth % columns) as f32 * side, (nth / columns) as f32 * (side + 14.0));
        let cell = Rect::from_min_size(corner, Vec2::splat(side));
        if sheet.study.focus().unit == Some(unit) {
            highlight(sheet, cell);
        }
        Limbs::of(unit, &moments).draw(sheet, cell, &moments[0], largest);
        let name = elided(&sheet.study.subject().unit_name(unit), 11.0, side);
        sheet.write(cell.center_bottom(), Align2::CENTER_TOP, &name, 11.0, 0.9);
        sheet.spot(cell, Target::Unit(unit));
    }
    Ok(pages)
}
