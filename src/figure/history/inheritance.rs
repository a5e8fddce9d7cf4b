//! What an individual took from each parent, and what it got by mutation.

use super::Sheet;
use crate::figure::chart::{Scale, category, number};
use crate::figure::drawing::{Align2, Ink, Rect, Style, elided, pos2, vec2};
use crate::history::{Gene, Source, Target};
use crate::text::counted;

const LINE: f32 = 16.0;

/// Writes a line at the top of `area` if it fits, and takes its room.
fn write(sheet: &mut Sheet, area: &mut Rect, swatch: Ink, text: &str) -> Rect {
    let (line, rest) = area.split_top_bottom_at_y(area.top() + LINE);
    if line.bottom() <= area.bottom() {
        let indent = if swatch == Ink::NONE { 0.0 } else { 14.0 };
        sheet.drawing().rect(Align2::LEFT_CENTER.anchor_size(line.left_center(), vec2(9.0, 9.0)), Style::fill(swatch));
        let text = elided(text, 11.5, line.width() - indent);
        sheet.write(line.left_center() + vec2(indent, 0.0), Align2::LEFT_CENTER, &text, 11.5, 0.85);
    }
    *area = rest;
    line
}

pub(super) fn draw(sheet: &mut Sheet, mut area: Rect, id: u64) {
    let (study, history) = (sheet.study, sheet.study.history());
    let (one, inheritance, score) =
        (history.individual(id), history.inheritance(id), study.subject().recipe().score_name());
    let (genes, mutation) = (&inheritance.genes, Ink::from(category(&sheet.palette, 1)));
    let inks =
        [category(&sheet.palette, 9).into(), category(&sheet.palette, 4).into(), sheet.tint(sheet.palette.text, 0.35)];
    let count = |source: Source| genes.iter().filter(|gene| gene.source == source).count();

    sheet.write(area.left_top(), Align2::LEFT_TOP, &format!("Individual {id}"), 13.0, 1.0);
    area.min.y += 20.0;
    write(
        sheet,
        &mut area,
        Ink::NONE,
        &format!("{}, {score} {}", study.time_words(history.birth_step(id)), number(one.score)),
    );
    write(sheet, &mut area, Ink::NONE, &inheritance.operators.join(", "));
    area.min.y += 6.0;
    for ((&parent, source), ink) in one.parents.iter().zip([Source::First, Source::Second]).zip(inks) {
        let (taken, merit) = (counted(count(source) as u64, "gene"), number(history.individual(parent).score));
        let line = write(sheet, &mut area, ink, &format!("{taken} from {parent} ({score} {merit})"));
        sheet.spot(line, Target::Individual(parent));
    }
    if count(Source::Both) > 0 {
        write(sheet, &mut area, inks[2], &format!("{} alike in both", count(Source::Both)));
    }
    let mutations = if one.parents.is_empty() {
        "drawn at random".into()
    } else {
        counted(inheritance.mutations.len() as u64, "mutation")
    };
    write(sheet, &mut area, mutation, &mutations);

    let (bars, mut rest) = area.split_top_bottom_at_y(area.top() + (0.4 * area.height()).min(150.0));
    let bars = bars.shrink2(vec2(0.0, 8.0));
    write(sheet, &mut rest, Ink::NONE, "A bar for each gene, as inherited");
    rest.min.y += 6.0;
    let scale = Scale::covering(genes.iter().flat_map(|gene| [gene.inherited, gene.value, 0.0]));
    let (y, width) =
        (|value: f64| bars.bottom() - scale.fraction(value) * bars.height(), bars.width() / genes.len() as f32);
    let column = |nth: usize| bars.left() + (nth as f32 + 0.5) * width;
    for (nth, &Gene { parameter, source, inherited, .. }) in genes.iter().enumerate() {
        let ink = inks[[Source::First, Source::Second].iter().position(|&own| own == source).unwrap_or(2)];
        sheet.line([0.0, inherited].map(|end| pos2(column(nth), y(end))), (0.8 * width).max(0.4), ink);
        sheet.spot(
            Rect::from_x_y_ranges(column(nth) - width / 2.0..=column(nth) + width / 2.0, bars.y_range()),
            Target::Parameter(parameter),
        );
    }
    sheet.line([bars.left(), bars.right()].map(|x| pos2(x, y(0.0))), 0.7, sheet.ink(0.5));
    for (nth, gene) in genes.iter().enumerate().filter(|(_, gene)| gene.inherited != gene.value) {
        sheet.line(
            [gene.inherited, gene.value].map(|end| pos2(column(nth), y(end))),
            (0.3 * width).clamp(1.2, 4.0),
            mutation,
        );
        sheet.drawing().circle(pos2(column(nth), y(gene.value)), (0.25 * width).clamp(1.6, 3.5), Style::fill(mutation));
    }
    let (room, all) = ((rest.height() / LINE) as usize, inheritance.mutations.len());
    let listed = if all <= room { all } else { room.saturating_sub(1) };
    inheritance.mutations[..listed].iter().for_each(|words| _ = write(sheet, &mut rest, Ink::NONE, words));
    if listed < all {
        write(sheet, &mut rest, Ink::NONE, &format!("and {} more", all - listed));
    }
}
