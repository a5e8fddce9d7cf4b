//! Error or fitness over time: the best, and the median and spread of each generation's children.

use std::sync::Arc;

use super::{Key, Sheet};
use crate::figure::chart::{Axes, Scale, category};
use crate::figure::drawing::{Ink, Pos2, Rect, Style, pos2};
use crate::history::{History, Step};

/// The steps that fall within this width are drawn as one.
const BUCKET_WIDTH: f32 = 1.5;

pub(super) fn draw(sheet: &mut Sheet, area: Rect) -> Key {
    let (study, recipe) = (sheet.study, sheet.study.subject().recipe());
    let runs: Vec<&History> = std::iter::once(study.history()).chain(&study.others).map(Arc::as_ref).collect();
    let is_fitness = runs.iter().all(|run| run.subject().recipe().is_nida());
    // Beside a perceptron's error, a NIDA network's is 1 less its fitness.
    let plotted =
        |run: &History, score: f64| if run.subject().recipe().is_nida() && !is_fitness { 1.0 - score } else { score };
    let bests = runs.iter().flat_map(|run| run.steps().iter().map(move |step| plotted(run, step.best())));
    let spreads = runs[0].steps().iter().flat_map(|step| [step.spread[0], step.spread[4]]);
    let scores = bests.chain(spreads.map(|score| plotted(runs[0], score)));
    let y = if is_fitness { Scale::covering(scores) } else { Scale::suiting(scores) };
    let end = runs.iter().filter_map(|run| run.steps().last()).map(|step| step.generation).fold(1, u32::max);
    let axes = Axes::within(area, Scale::new(0.0, end.into()).whole(), y.padded(0.05));

    let own = Ink::from(category(&sheet.palette, 0));
    let mut key = vec![(
        own,
        if runs.len() > 1 {
            recipe.title()
        } else if recipe.is_evolution() {
            "best".into()
        } else {
            "on the training samples".into()
        },
    )];
    let at = |run: &History, step: &Step, score: f64| axes.at(step.generation.into(), plotted(run, score));
    let buckets = |run: &'_ History| -> usize {
        let width = run.steps().last().map_or(0.0, |last| axes.x.fraction(last.generation.into())) * axes.rect.width();
        run.steps().len().div_ceil(((width / BUCKET_WIDTH) as usize).max(1)).max(1)
    };
    let spread = |run: &History, nth: usize| -> Vec<Pos2> {
        let mean = |steps: &[Arc<Step>]| steps.iter().map(|step| step.spread[nth]).sum::<f64>() / steps.len() as f64;
        let points: Vec<_> =
            run.steps().chunks(buckets(run)).map(|steps| at(run, &steps[steps.len() / 2], mean(steps))).collect();
        if let [only] = points[..] { vec![only, pos2(only.x + 12.0, only.y)] } else { points }
    };
    let bands = [(0, 4, 0.18, "all children"), (1, 3, 0.38, "middle half")]
        .map(|(low, high, strength, name)| (low, high, sheet.tint(own, strength), name));
    for (low, high, ink, _) in bands.into_iter().filter(|_| recipe.is_evolution()) {
        for (low, high) in spread(runs[0], low).windows(2).zip(spread(runs[0], high).windows(2)) {
            // Rectangles stay sharp where a thin slanted sliver would not.
            if low[1].x - low[0].x < 3.0 * BUCKET_WIDTH {
                sheet.drawing().rect(Rect::from_two_pos(low[0], pos2(low[1].x + 0.7, high[0].y)), Style::fill(ink));
            } else {
                sheet.drawing().polygon([low[0], low[1], high[1], high[0]], Style::fill(ink).outlined(0.7, ink));
            }
        }
    }
    for (nth, run) in runs.iter().enumerate().rev() {
        let ink = Ink::from(category(&sheet.palette, nth));
        if run.subject().recipe().is_evolution() {
            let median = if nth == 0 { sheet.ink(0.6) } else { ink.faded(0.35) };
            sheet.line(spread(run, 2), 0.9, median);
        }
        // Each bucket gives its two extremes in their order, so that no spike is lost.
        let extremes = run.steps().chunks(buckets(run)).flat_map(|steps| {
            let order = |a: &usize, b: &usize| steps[*a].best().total_cmp(&steps[*b].best());
            let [least, most] =
                [(0..steps.len()).min_by(order), (0..steps.len()).max_by(order)].map(|at| at.unwrap_or(0));
            [least.min(most), least.max(most)].map(|place| at(run, &steps[place], steps[place].best()))
        });
        let mut points: Vec<_> = extremes.collect();
        points.dedup();
        if let [only] = points[..] {
            sheet.drawing().circle(only, 3.0, Style::fill(ink));
        }
        sheet.line(points, if nth == 0 { 2.0 } else { 1.4 }, ink);
    }
    key.extend(
        runs.iter()
            .enumerate()
            .skip(1)
            .map(|(nth, run)| (category(&sheet.palette, nth).into(), run.subject().recipe().title())),
    );
    if recipe.is_evolution() {
        key.push((sheet.ink(0.6), "median".into()));
        key.extend(bands.into_iter().rev().map(|(_, _, ink, name)| (ink, name.to_owned())));
    }
    sheet.axes(&axes, [recipe.time_name(), if is_fitness { "fitness" } else { "error" }]);

    let step = &runs[0].steps()[study.focus().step];
    let score = study.focus().individual.map_or(step.best(), |_| runs[0].individual(study.shown()).score);
    let now = at(runs[0], step, score);
    sheet.line([pos2(now.x, axes.rect.top()), pos2(now.x, axes.rect.bottom())], 1.2, sheet.accent());
    sheet.mark_now(now);
    sheet.plate.timeline = Some(axes);
    key
}
