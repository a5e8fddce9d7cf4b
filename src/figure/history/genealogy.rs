//! The family tree: a column for each generation, with its fittest child at the top.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Key, Sheet, inheritance};
use crate::figure::chart::{Axes, Scale, ramp};
use crate::figure::drawing::{Ink, Pos2, Rect, Style, pos2};
use crate::history::{History, Individual, Step, Target};
use crate::task::Misfit;
use crate::text::counted;

/// With more in sight, individuals are cells of a raster. Only ancestors have lines, and a strip above shows
/// the share of descendants.
const MOST_DOTS: usize = 8000;
const PANEL_WIDTH: f32 = 250.0;
const BAR_WIDTH: f32 = 66.0;

struct Tree<'a> {
    history: &'a History,
    axes: Axes,
    /// For each step that has been asked about, the rank of each of its children.
    ranks: BTreeMap<usize, Vec<usize>>,
}

/// Best first. Of equals the younger is first, as in selection.
fn ranked<'a>(history: &History, step: &'a Step) -> Vec<&'a Individual> {
    let sign = if history.subject().recipe().is_nida() { -1.0 } else { 1.0 };
    let mut born: Vec<_> = step.born.iter().rev().collect();
    born.sort_by(|a, b| (sign * a.score).total_cmp(&(sign * b.score)));
    born
}

impl Tree<'_> {
    fn place(&mut self, id: u64) -> Pos2 {
        let number = self.history.birth_step(id);
        let step = &self.history.steps()[number];
        let ranks = self.ranks.entry(number).or_insert_with(|| {
            let mut ranks = vec![0; step.born.len()];
            ranked(self.history, step)
                .iter()
                .zip(1..)
                .for_each(|(one, rank)| ranks[(one.id - step.born[0].id) as usize] = rank);
            ranks
        });
        self.axes.at(step.generation.into(), ranks[(id - step.born[0].id) as usize] as f64)
    }

    /// From each parent that `is_wanted`, cut off at the left edge.
    fn edges(&mut self, id: u64, is_wanted: impl Fn(u64) -> bool) -> Vec<[Pos2; 2]> {
        let (child, left, history) = (self.place(id), self.axes.rect.left(), self.history);
        let edge = |&parent: &u64| {
            let parent = self.place(parent);
            [parent.lerp(child, ((left - parent.x) / (child.x - parent.x)).max(0.0)), child]
        };
        history.individual(id).parents.iter().filter(|&&parent| is_wanted(parent)).map(edge).collect()
    }
}

/// It moves by half a span at a time, so that the tree holds still while individuals are picked.
fn in_sight(step: usize, span: usize, steps: usize) -> Range<usize> {
    let (span, leap) = (span.clamp(1, steps), (span / 2).max(1));
    let first = (step.saturating_sub(span / 4) / leap * leap).min(steps - span);
    first..first + span
}

pub(super) fn draw(sheet: &mut Sheet, area: Rect) -> Result<Key, Misfit> {
    let (study, history) = (sheet.study, sheet.study.history().as_ref());
    let recipe = study.subject().recipe();
    if !recipe.is_evolution() {
        return Err(Misfit("back-propagation has no genealogy; `train --strategy 5+35` and `evolve` have".into()));
    }
    let picked = study.focus().individual.unwrap_or(study.shown());
    let has_panel = area.width() > 2.4 * PANEL_WIDTH;
    let (area, panel) = area.split_left_right_at_x(area.right() - if has_panel { PANEL_WIDTH } else { 0.0 });
    if has_panel {
        inheritance::draw(sheet, panel.with_min_x(panel.left() + 8.0), picked);
    }

    let range = in_sight(study.focus().step, sheet.options.span, history.steps().len());
    let steps = &history.steps()[range.clone()];
    let rows = steps.iter().map(|step| step.born.len()).max().unwrap_or(1);
    let x = Scale::new(f64::from(steps[0].generation) - 0.5, f64::from(steps[steps.len() - 1].generation) + 0.5);
    let axes = Axes::within(
        area.with_max_x(area.right() - BAR_WIDTH),
        x.whole(),
        Scale::new(0.2, rows as f64 + 0.8).whole().reversed(),
    );
    let merit = sheet.merit_scale(steps.iter().flat_map(|step| [step.spread[0], step.spread[4]]));
    let palette = sheet.palette;
    let colour = |one: &Individual| ramp(&palette, merit.fraction(one.score));
    let mut tree = Tree { history, axes, ranks: BTreeMap::new() };
    let (ancestors, descendants) = (history.ancestors(picked), history.descendants(picked));
    let is_descendant = |id: u64| descendants.binary_search(&id).is_ok();
    let (older, younger) = (sheet.accent(), Ink::from(palette.excitatory));
    let (born, has_dots) = (history.born_in(range), steps.len() * rows <= MOST_DOTS);
    let radius = (0.4 * (axes.rect.height() / rows as f32).min(axes.rect.width() / steps.len() as f32)).clamp(1.0, 7.0);

    if has_dots {
        for one in born.clone() {
            let lives =
                history.steps()[history.birth_step(one.id)].survivors.iter().any(|survivor| survivor.0 == one.id);
            let (faint, bold) = if lives { (0.25, 0.8) } else { (0.04, 0.16) };
            let is_kin = |parent: u64| parent == picked || is_descendant(parent);
            tree.edges(one.id, |parent| !is_kin(parent))
                .into_iter()
                .for_each(|edge| sheet.line(edge, 0.7, sheet.ink(faint)));
            tree.edges(one.id, is_kin).into_iter().for_each(|edge| sheet.line(edge, 0.9, younger.faded(bold)));
        }
    } else {
        let [columns, lines] = [steps.len().min(400), rows.min(100)];
        let sampled: Vec<_> =
            (0..columns).map(|column| ranked(history, &steps[column * steps.len() / columns])).collect();
        let cell = |at: usize| colour(sampled[at % columns][at / columns * sampled[at % columns].len() / lines]);
        sheet.drawing().raster(axes.rect, columns, (0..columns * lines).map(cell).collect());
        let kin = |born: &Vec<&Individual>| {
            born.iter().filter(|one| is_descendant(one.id)).count() as f32 / born.len() as f32
        };
        let strip = sampled.iter().map(|born| sheet.tint(younger, kin(born)).colour).collect();
        sheet.drawing().raster(
            Rect::from_x_y_ranges(axes.rect.x_range(), axes.rect.top() - 7.0..=axes.rect.top() - 2.0),
            columns,
            strip,
        );
    }
    let is_in_line = |id: u64| id == picked || ancestors.contains(&id);
    let ring = |id: u64| {
        if is_in_line(id) {
            older
        } else if is_descendant(id) {
            younger
        } else {
            Ink::NONE
        }
    };
    let strength = if study.focus().individual.is_some() { 0.45 } else { 0.85 };
    let dots = |sheet: &mut Sheet, tree: &mut Tree, are_kin: bool| {
        for one in born.clone().filter(|one| has_dots && (ring(one.id) != Ink::NONE) == are_kin) {
            let (at, fill) = (tree.place(one.id), sheet.tint(colour(one), if are_kin { 1.0 } else { strength }));
            sheet.drawing().circle(at, radius, Style::fill(fill).outlined((0.25 * radius).max(0.7), ring(one.id)));
            sheet.spot_at(at, Target::Individual(one.id));
        }
    };
    dots(sheet, &mut tree, false);
    let line: Vec<_> = born.clone().filter(|one| is_in_line(one.id)).collect();
    for one in line.iter().rev().step_by(line.len().div_ceil(MOST_DOTS).max(1)) {
        let width = if line.len() > 150 { 0.8 } else { 1.6 };
        tree.edges(one.id, |_| true).into_iter().for_each(|edge| sheet.line(edge, width, older));
        if !has_dots {
            sheet.spot_at(tree.place(one.id), Target::Individual(one.id));
        }
    }
    dots(sheet, &mut tree, true);
    let (at, now, ring) =
        (tree.place(picked), axes.at(study.generation().into(), 1.0).x, Style::line(1.8, sheet.ink(1.0)));
    if axes.rect.x_range().contains(at.x) {
        sheet.drawing().circle(at, radius + 3.5, ring);
    }
    let bottom = axes.rect.bottom();
    sheet.drawing().polygon(
        [pos2(now, bottom - 5.0), pos2(now + 4.0, bottom + 2.0), pos2(now - 4.0, bottom + 2.0)],
        Style::fill(older),
    );
    sheet.axes(&axes, [recipe.time_name(), "rank among its generation's children"]);
    sheet.colour_bar(
        Rect::from_x_y_ranges(area.right() - BAR_WIDTH..=area.right(), axes.rect.y_range()),
        merit,
        recipe.score_name(),
    );
    sheet.plate.timeline = Some(axes);
    Ok(vec![
        (older, format!("{} of individual {picked}", counted(ancestors.len() as u64, "ancestor"))),
        (younger, counted(descendants.len() as u64, "descendant")),
    ])
}
