//! A card for each unit, with its weights as squares: area is size and colour is sign.

use super::{Key, Sheet, remark};
use crate::figure::chart::{number, ramp};
use crate::figure::drawing::{Align2, Ink, Rect, Style, Vec2, elided, pos2, text_width, vec2};
use crate::history::{Kind, Parameter, Subject, Target};
use crate::learn::Genome;
use crate::network::NeuronId;
use crate::task::Misfit;

const LARGEST_CELL: f32 = 84.0;
/// From this size, the cells of a single row have their names and values under them.
const LABELLED_CELL: f32 = 34.0;
const FRAME: f32 = 5.0;
const PADDING: f32 = FRAME + 4.0;
const HEAD: f32 = 16.0;
const GAP: f32 = 8.0;
const NARROWEST_BLOCK: f32 = 26.0;

struct Block {
    name: &'static str,
    /// Columns and rows.
    layout: [usize; 2],
    /// Row by row. `None` for the receptive field.
    cells: Option<Vec<Parameter>>,
}

struct Card {
    /// The unit's place in the genome.
    place: usize,
    blocks: Vec<Block>,
}

impl Block {
    fn width(&self, cell: f32) -> f32 {
        (self.layout[0] as f32 * cell).max(NARROWEST_BLOCK)
    }
}

impl Card {
    fn new(subject: &Subject, genome: &Genome, place: usize) -> Self {
        let (unit, layout) = (genome.neurons[place].id, subject.input_layout());
        let list = |name, cells: Vec<Parameter>| {
            let rows = cells.len().div_ceil(8).max(layout[1].min(cells.len()));
            (rows > 0).then(|| Block { name, layout: [cells.len().div_ceil(rows), rows], cells: Some(cells) })
        };
        let (from_inputs, from_others): (Vec<_>, Vec<_>) = genome
            .synapses
            .iter()
            .filter(|synapse| synapse.to == unit)
            .map(|synapse| synapse.from)
            .partition(|&from| subject.kind(from) == Kind::Input);
        let inputs = subject
            .places(genome, Kind::Input)
            .into_iter()
            .map(|input| Parameter::Weight(genome.neurons[input].id, unit));
        let outgoing = genome.synapses.iter().filter(|synapse| synapse.from == unit);
        let blocks = [
            subject.field_layout().map(|layout| Block { name: "field", layout, cells: None }),
            (subject.recipe().is_nida() || !from_inputs.is_empty()).then(|| Block {
                name: "in",
                layout,
                cells: Some(inputs.collect()),
            }),
            list("from", from_others.into_iter().map(|from| Parameter::Weight(from, unit)).collect()),
            list(if subject.recipe().is_nida() { "thr." } else { "bias" }, vec![Parameter::Bias(unit)]),
            list("out", outgoing.map(|synapse| Parameter::Weight(unit, synapse.to)).collect()),
        ];
        Self { place, blocks: blocks.into_iter().flatten().collect() }
    }

    fn rows(&self) -> usize {
        self.blocks.iter().map(|block| block.layout[1]).max().unwrap_or(1)
    }

    fn is_labelled(&self, cell: f32) -> bool {
        cell >= LABELLED_CELL && self.rows() == 1
    }

    fn size(&self, cell: f32) -> Vec2 {
        let width = self.blocks.iter().map(|block| block.width(cell) + GAP).sum::<f32>() - GAP;
        let foot = if self.is_labelled(cell) { 38.0 } else { 13.0 };
        vec2(width.max(120.0), HEAD + self.rows() as f32 * cell + foot) + Vec2::splat(2.0 * PADDING)
    }
}

/// The largest cell at which all cards fit, or else as many as at the smallest that can be read. Also gives the size of a
/// card with its gap, and the columns and rows of cards.
fn arrange(cards: &[Card], area: Vec2) -> (f32, Vec2, [usize; 2]) {
    let readable = (150.0 / cards.iter().map(Card::rows).max().unwrap_or(1) as f32).min(9.0);
    let arranged =
        std::iter::successors(Some(LARGEST_CELL), |cell| Some(cell * 0.95).filter(|&cell| cell > 0.3)).map(|cell| {
            let size = cards.iter().map(|card| card.size(cell)).fold(Vec2::ZERO, Vec2::max) + Vec2::splat(GAP);
            (cell, size, [0, 1].map(|axis| ((area[axis] + GAP) / size[axis]) as usize))
        });
    let enough = |&(cell, _, [columns, rows]): &(f32, Vec2, [usize; 2])| {
        columns * rows >= if cell > readable { cards.len() } else { 1 }
    };
    let room = arranged.clone().find(enough).map_or(1, |(.., [columns, rows])| cards.len().min(columns * rows));
    arranged.clone().find(|(.., [columns, rows])| columns * rows >= room).unwrap_or((0.3, area, [1, 1]))
}

pub(super) fn draw(sheet: &mut Sheet, area: Rect) -> Result<Key, Misfit> {
    let (study, subject) = (sheet.study, sheet.study.subject());
    let (genome, sample, largest) = (study.genome(), study.focus().sample, sheet.largest_parameter());
    let (activity, errors) = (subject.respond_to(&genome, sample)?.activity, subject.unit_errors(&genome, sample)?);
    let mut places = [Kind::Hidden, Kind::Output].map(|kind| subject.places(&genome, kind));
    if subject.recipe().is_nida() {
        places.reverse();
    }
    let cards: Vec<_> = places.concat().into_iter().map(|place| Card::new(subject, &genome, place)).collect();
    let (cell, size, [columns, rows]) = arrange(&cards, area.size());
    let (cards, pages) = sheet.page_of(&cards, columns * rows);
    let units: Vec<_> = cards.iter().map(|card| genome.neurons[card.place].id).collect();
    let fields = subject.receptive_fields(&genome, &units)?;
    let busiest = cards.iter().map(|card| activity[card.place].abs()).fold(1.0, f64::max);
    let columns = columns.min(cards.len()).max(1);
    let grid = vec2(columns as f32, cards.len().div_ceil(columns) as f32) * size - Vec2::splat(GAP);
    let corner = Align2::CENTER_TOP.align_size_within_rect(grid, area).min;

    for (nth, (card, &unit)) in cards.iter().zip(&units).enumerate() {
        let rect = Rect::from_min_size(
            corner + vec2((nth % columns) as f32, (nth / columns) as f32) * size,
            size - Vec2::splat(GAP),
        );
        frame(sheet, rect, unit, [activity[card.place], errors[card.place]], busiest);
        let mut at = rect.min + vec2(PADDING, PADDING + HEAD);
        for block in &card.blocks {
            let extent = vec2(block.layout[0] as f32, block.layout[1] as f32) * cell;
            let within = Rect::from_min_size(at + vec2((block.width(cell) - extent.x) / 2.0, 0.0), extent);
            match &block.cells {
                Some(cells) => squares(
                    sheet,
                    &genome,
                    (cells, block.layout[0]),
                    within,
                    largest,
                    card.is_labelled(cell).then_some(unit),
                ),
                None => field(sheet, &fields[nth], block.layout[0], within),
            }
            sheet.write(
                pos2(within.center().x, rect.bottom() - PADDING + 2.0),
                Align2::CENTER_BOTTOM,
                block.name,
                10.0,
                0.65,
            );
            at.x += block.width(cell) + GAP;
        }
    }
    let mut key = [pages, sheet.sign_key()].concat();
    key.push(remark(format!("a full square is {}", number(largest))));
    key.push((sheet.palette.hidden.into(), subject.activity_name().into()));
    key.push((sheet.palette.output.into(), format!("error, on {}", sheet.sample_words())));
    key.extend(subject.field_layout().map(|_| {
        (ramp(&sheet.palette, 1.0).into(), "field: brighter where an input more often leads to its fires".into())
    }));
    Ok(key)
}

/// The top and left of the frame thicken with the unit's activity, and the bottom and right with its error.
fn frame(sheet: &mut Sheet, rect: Rect, unit: NeuronId, [activity, error]: [f64; 2], busiest: f64) {
    let is_picked = sheet.study.focus().unit == Some(unit);
    let edge = if is_picked { Style::line(2.0, sheet.accent()) } else { Style::line(1.0, sheet.ink(0.22)) };
    sheet.drawing().rect(rect.expand(0.5 * edge.width), edge);
    let [active, wrong] = [activity / busiest, error].map(|share| FRAME * share.abs().min(1.0) as f32);
    let sides = [
        (rect.with_max_y(rect.top() + active), sheet.palette.hidden),
        (rect.with_max_x(rect.left() + active), sheet.palette.hidden),
        (rect.with_min_y(rect.bottom() - wrong), sheet.palette.output),
        (rect.with_min_x(rect.right() - wrong), sheet.palette.output),
    ];
    sides.into_iter().for_each(|(side, colour)| sheet.drawing().rect(side, Style::fill(colour)));
    let inside = rect.shrink2(vec2(PADDING, PADDING - 2.0));
    let readings = if sheet.study.subject().recipe().is_nida() {
        format!("{activity}, error {error}")
    } else {
        format!("{activity:.2}, error {:.2}", (100.0 * error).round() / 100.0 + 0.0)
    };
    let name = elided(&sheet.study.subject().unit_name(unit), 12.0, inside.width() - text_width(&readings, 10.0) - 4.0);
    sheet.write(inside.left_top(), Align2::LEFT_TOP, &name, 12.0, 1.0);
    sheet.write(inside.right_top() + vec2(0.0, 1.5), Align2::RIGHT_TOP, &readings, 10.0, 0.7);
    sheet.spot(rect, Target::Unit(unit));
}

/// With `labelled`, each cell is named after its other end from that unit.
fn squares(
    sheet: &mut Sheet,
    genome: &Genome,
    (cells, columns): (&[Parameter], usize),
    rect: Rect,
    largest: f64,
    labelled: Option<NeuronId>,
) {
    let (side, ground) = (rect.width() / columns as f32, sheet.ink(0.07));
    sheet.drawing().rect(rect, Style::fill(ground));
    for (nth, &parameter) in cells.iter().enumerate() {
        let cell = Rect::from_min_size(
            rect.min + vec2((nth % columns) as f32, (nth / columns) as f32) * side,
            Vec2::splat(side),
        );
        let value = parameter.of(genome).unwrap_or(0.0);
        let square =
            Rect::from_center_size(cell.center(), Vec2::splat(0.92 * side * (value.abs() / largest).sqrt() as f32));
        let (colour, chosen) = (sheet.palette.synapse(value), Style::line(1.5, sheet.accent()));
        sheet.drawing().rect(square, Style::fill(colour));
        if sheet.study.focus().parameters.contains(&parameter) {
            sheet.drawing().rect(cell, chosen);
        }
        sheet.spot(cell, Target::Parameter(parameter));
        if let Some(unit) = labelled {
            sheet.write(cell.center_bottom() + vec2(0.0, 1.0), Align2::CENTER_TOP, &format!("{value:.2}"), 10.5, 0.9);
            if let Parameter::Weight(from, to) = parameter {
                let name = elided(&sheet.study.subject().unit_name(if from == unit { to } else { from }), 10.0, side);
                sheet.write(cell.center_bottom() + vec2(0.0, 13.0), Align2::CENTER_TOP, &name, 10.0, 0.65);
            }
        }
    }
}

fn field(sheet: &mut Sheet, shares: &[f64], columns: usize, rect: Rect) {
    let (most, palette) = (shares.iter().copied().fold(0.0, f64::max), sheet.palette);
    let unused: Ink = sheet.tint(palette.text, 0.07);
    let colour = |&share: &f64| if share > 0.0 { ramp(&palette, (share / most) as f32) } else { unused.colour };
    sheet.drawing().raster(rect, columns, shares.iter().map(colour).collect());
}
