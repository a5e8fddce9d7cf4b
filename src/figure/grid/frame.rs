//! Which cells are on show, and where they lie on the page.

use std::ops::{Range, RangeInclusive};

use crate::danna::{Cell, Configuration};
use crate::figure::drawing::{Pos2, Rect, Vec2, pos2, vec2};

/// A rectangle of an array, in columns across and rows down. At rest its edges lie between cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame(Rect);

/// A frame placed on a page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    frame: Rect,
    pub plot: Rect,
    /// The side of a cell, in points.
    pub cell: f32,
}

fn extent(configuration: Configuration) -> Vec2 {
    vec2(configuration.columns() as f32, configuration.rows() as f32)
}

impl Frame {
    pub fn whole(configuration: Configuration) -> Self {
        Self(Rect::from_min_size(Pos2::ZERO, extent(configuration)))
    }

    pub fn of(rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) -> Self {
        let span = |numbers: RangeInclusive<u32>| *numbers.start() as f32..=*numbers.end() as f32 + 1.0;
        Self(Rect::from_x_y_ranges(span(columns), span(rows)))
    }

    /// How many cells span the shorter side of a room that shows the whole array.
    pub fn widest_span(configuration: Configuration, room: Vec2) -> f32 {
        (room.min_elem() * (extent(configuration) / room).max_elem()).max(1.0)
    }

    /// The whole cells that fill a room when `span` of them cross its shorter side. The point `anchor` of the
    /// array lies as near as it can to the fractions `within` of the frame.
    pub fn spanning(configuration: Configuration, room: Vec2, span: f32, anchor: Pos2, within: Vec2) -> Self {
        let count = match span.round() {
            _ if span >= Self::widest_span(configuration, room) => extent(configuration),
            ..=1.0 => Vec2::splat(1.0),
            span => (room * span / room.min_elem() + Vec2::splat(1e-3)).floor().min(extent(configuration)),
        };
        // The anchor's own cell never leaves the frame.
        let corner = (anchor - within * count).round().clamp(anchor.floor() - count + Vec2::splat(1.0), anchor.floor());
        Self(Rect::from_min_size(corner, count)).moved(configuration, Vec2::ZERO)
    }

    pub fn cells(self) -> Rect {
        self.0
    }

    /// It stops at the array's edges.
    pub fn moved(self, configuration: Configuration, by: Vec2) -> Self {
        let last = (extent(configuration) - self.0.size()).max(Vec2::ZERO).to_pos2();
        Self(Rect::from_min_size((self.0.min + by).clamp(Pos2::ZERO, last), self.0.size()))
    }

    /// The nearest frame of whole cells.
    pub fn settled(self) -> Self {
        Self(Rect::from_min_size(self.0.min.round(), self.0.size().round()))
    }

    /// A fraction of the way to another frame, or there once the rest would not show.
    pub fn towards(self, goal: Self, fraction: f32) -> Self {
        let next = self.0.lerp_towards(&goal.0, fraction);
        let left = (next.min - goal.0.min).abs().max((next.max - goal.0.max).abs()).max_elem();
        if left < 2e-3 * goal.0.size().max_elem() { goal } else { Self(next) }
    }

    pub fn layout(self, room: Rect) -> Layout {
        let cell = (room.size() / self.0.size()).min_elem();
        Layout { frame: self.0, plot: Rect::from_center_size(room.center(), self.0.size() * cell), cell }
    }

    /// The columns (axis 0) or rows (axis 1) that show, at least in part.
    pub(super) fn numbers(self, axis: usize) -> Range<u32> {
        self.0.min[axis].floor() as u32..(self.0.max[axis] - 1e-3).ceil() as u32
    }
}

impl Layout {
    /// Where a point of the array lies on the page.
    pub fn point(&self, in_cells: Pos2) -> Pos2 {
        self.plot.min + (in_cells - self.frame.min) * self.cell
    }

    /// The point of the frame that is nearest to one of the page.
    pub fn in_cells(&self, point: Pos2) -> Pos2 {
        let last = self.frame.max - Vec2::splat(1e-3);
        (self.frame.min + (point - self.plot.min) / self.cell).min(last).max(self.frame.min)
    }

    pub fn nearest_cell(&self, point: Pos2) -> Cell {
        let at = self.in_cells(point);
        Cell::new(at.y as u32, at.x as u32)
    }

    pub fn cell_at(&self, point: Pos2) -> Option<Cell> {
        self.plot.contains(point).then(|| self.nearest_cell(point))
    }

    pub fn rect(&self, cell: Cell) -> Rect {
        Rect::from_min_size(self.point(pos2(cell.column as f32, cell.row as f32)), Vec2::splat(self.cell))
    }
}
