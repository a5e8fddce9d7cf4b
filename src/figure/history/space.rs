//! One panel of the scatter view: a space of units' activities, seen in a plane.

use super::Sheet;
use crate::figure::chart::{Axes, Scale, contour};
use crate::figure::drawing::{Align2, Ink, Pos2, Rect, Style, Vec2, elided, vec2};
use crate::history::{Plane, Target};
use crate::scene::Colour;

/// Narrower panels go without ticks and titles.
const NARROWEST_WITH_AXES: f32 = 190.0;
const NARROWEST_WITH_NAMES: f32 = 130.0;
const TITLE_HEIGHT: f32 = 18.0;

pub(super) struct Space {
    pub name: &'static str,
    pub plane: Plane,
    /// A point for each sample, and then for each perturbed copy of the chosen one.
    pub points: Vec<[f64; 2]>,
    pub titles: [String; 2],
    /// The range of each axis, unless it is to follow the points.
    pub ranges: [Option<Scale>; 2],
}

/// Sets points with equal counts of fires a little apart, the same way each time.
fn jitter(nth: usize, axis: usize) -> f64 {
    0.3 * ((nth as f64 * [0.754_877_7, 0.569_840_3][axis]).fract() - 0.5)
}

impl Space {
    /// `rows` are as [`Self::points`], and `units` names their dimensions. One dimension is spread out by sample.
    pub fn new(
        sheet: &Sheet,
        name: &'static str,
        plane: Plane,
        rows: &[&[f64]],
        units: impl Fn(usize) -> String,
    ) -> Self {
        let (samples, chosen) = (sheet.study.subject().samples().len(), sheet.study.focus().sample);
        let mut points: Vec<_> = rows.iter().map(|row| plane.project(row)).collect();
        let titles = match (plane.shares, plane.dimensions()) {
            (Some(shares), _) => [0, 1].map(|axis| format!("component {} ({:.0}%)", axis + 1, 100.0 * shares[axis])),
            (None, 0) => ["no units".into(), "sample".into()],
            (None, 1) => [units(0), "sample".into()],
            (None, _) => [0, 1].map(units),
        };
        if plane.dimensions() < 2 {
            points
                .iter_mut()
                .enumerate()
                .for_each(|(nth, point)| point[1] = if nth < samples { nth } else { chosen } as f64);
        }
        Self { name, plane, points, titles, ranges: [None; 2] }
    }

    /// The axes that are units' own, and not components or the samples' order.
    fn own_axes(&self) -> std::ops::Range<usize> {
        0..if self.plane.shares.is_some() { 0 } else { self.plane.dimensions() }
    }

    pub fn of_logistic_units(mut self) -> Self {
        self.own_axes().for_each(|axis| self.ranges[axis] = Some(Scale::new(0.0, 1.0)));
        self
    }

    pub fn of_fire_counts(mut self) -> Self {
        for axis in self.own_axes() {
            let most = self.points.iter().map(|point| point[axis]).fold(1.0, f64::max);
            self.ranges[axis] = Some(Scale::new(-0.2, most + 0.2).whole());
        }
        for axis in 0..self.plane.dimensions().min(2) {
            self.points.iter_mut().enumerate().for_each(|(nth, point)| point[axis] += jitter(nth, axis));
        }
        self
    }

    /// Draws the frame and the title.
    pub fn lay_out(&self, sheet: &mut Sheet, area: Rect) -> Axes {
        let samples = &self.points[..sheet.study.subject().samples().len()];
        let [x, mut y] = [0, 1].map(|axis| {
            self.ranges[axis].unwrap_or_else(|| Scale::covering(samples.iter().map(|point| point[axis]))).padded(0.06)
        });
        if self.titles[1] == "sample" {
            y = y.whole();
        }
        let area = area.with_min_y(area.top() + TITLE_HEIGHT);
        let has_axes = area.size().min_elem() >= NARROWEST_WITH_AXES;
        // The same margins for all keep the panels alike, whatever their labels.
        let rect = if has_axes {
            Rect::from_min_max(area.min + vec2(52.0, 0.0), area.max - vec2(6.0, 36.0))
        } else {
            area.shrink2(vec2(4.0, 0.0))
        };
        let axes = Axes { rect, x, y }.squared();
        let name = elided(&format!("{} space", self.name), 12.0, axes.rect.width());
        sheet.write(axes.rect.left_top() - vec2(0.0, 4.0), Align2::LEFT_BOTTOM, &name, 12.0, 1.0);
        if has_axes {
            sheet.axes(&axes, [&self.titles[0], &self.titles[1]]);
        } else {
            let edge = Style::line(1.0, sheet.ink(0.3));
            sheet.drawing().rect(axes.rect, edge);
        }
        axes
    }

    /// The points of the space at a square grid over the panel, in the order that [`contour`] takes.
    pub fn grid(&self, axes: &Axes, side: usize) -> Vec<Vec<f64>> {
        let along = |scale: Scale, nth: usize| scale.value(nth as f32 / (side - 1) as f32);
        (0..side * side).map(|at| self.plane.lift([along(axes.x, at % side), along(axes.y, at / side)])).collect()
    }

    pub fn draw_points(&self, sheet: &mut Sheet, axes: &Axes, colours: &[Colour]) {
        let place = |point: &[f64; 2]| axes.at(point[0], point[1]);
        let radius = (0.16 * axes.rect.width() / (colours.len() as f32).sqrt()).clamp(1.3, 4.5);
        let rim = Ink::from(sheet.palette.ground).faded(0.6);
        for (sample, (point, &colour)) in self.points.iter().zip(colours).enumerate() {
            sheet.drawing().circle(place(point), radius, Style::fill(Ink::from(colour).faded(0.9)).outlined(0.4, rim));
            sheet.spot_at(place(point), Target::Sample(sample));
        }
        let (copy, ring) = (Style::fill(sheet.ink(0.7)), Style::line(1.8, sheet.accent()));
        for at in self.points[colours.len()..].iter().map(place).filter(|&at| axes.rect.contains(at)) {
            sheet.drawing().rect(Rect::from_center_size(at, Vec2::splat(1.8)), copy);
        }
        let chosen = place(&self.points[sheet.study.focus().sample]);
        sheet.drawing().circle(chosen, radius + 3.0, ring);
        if axes.rect.width() > NARROWEST_WITH_NAMES {
            count_piles(sheet, axes.rect, self.points[..colours.len()].iter().map(place).collect(), radius);
        }
    }
}

/// Points on top of each other look like one, so a large pile gets its count.
fn count_piles(sheet: &mut Sheet, rect: Rect, mut points: Vec<Pos2>, radius: f32) {
    let (least, reach) = ((points.len() / 5).max(8), radius);
    loop {
        let size = |&at: &Pos2| (points.iter().filter(|other| other.distance_sq(at) <= reach * reach).count(), at);
        let piles = points.iter().step_by(points.len().div_ceil(200).max(1)).map(size);
        let Some((count, at)) = piles.max_by_key(|pile| pile.0).filter(|pile| pile.0 >= least) else { return };
        let beside = [[1.0, 0.0], [-1.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
        let places = beside
            .map(|side| Rect::from_center_size(at + Vec2::from(side) * vec2(radius + 26.0, 14.0), vec2(44.0, 18.0)));
        let covered = |place: &Rect| {
            (!rect.expand(4.0).contains_rect(*place), points.iter().filter(|&&point| place.contains(point)).count())
        };
        let clearest = places.into_iter().min_by_key(covered).unwrap_or(rect);
        sheet.write(clearest.center(), Align2::CENTER_CENTER, &format!("{count} here"), 10.5, 0.9);
        points.retain(|other| other.distance(at) > reach);
    }
}

/// Draws where some values on a grid pass 0, with a name near the line's top.
pub(super) fn decision_line(sheet: &mut Sheet, rect: Rect, values: &[f64], (width, ink): (f32, Ink), name: &str) {
    let segments = contour(values, 0.0, rect);
    segments.iter().for_each(|&segment| sheet.line(segment, width, ink));
    let top =
        segments.iter().flatten().min_by(|a, b| a.y.total_cmp(&b.y)).filter(|_| rect.width() > NARROWEST_WITH_NAMES);
    if let Some(&top) = top {
        let at: Pos2 = rect.shrink2(vec2(3.0, 1.0)).with_max_y(rect.bottom() - 14.0).clamp(top);
        let (anchor, aside) = if at.x > rect.center().x { (Align2::RIGHT_TOP, -4.0) } else { (Align2::LEFT_TOP, 4.0) };
        sheet.write(at + vec2(aside, 0.0), anchor, name, 10.0, 0.8);
    }
}
