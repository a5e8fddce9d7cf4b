use egui::{Align2, Color32, FontId, Painter, Rangef, Rect, Stroke, pos2};

use crate::network::Tick;
use crate::text::grouped;

const LEAST_LABEL_SPACING: f32 = 80.0;

/// Which ticks lie where.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) struct Axis {
    pub first: f64,
    pub span: f64,
    pub pixels: Rangef,
}

impl Axis {
    pub fn x(self, tick: f64) -> f32 {
        self.pixels.min + ((tick - self.first) / self.span) as f32 * self.pixels.span()
    }

    pub fn tick_at(self, x: f32) -> f64 {
        self.first + f64::from((x - self.pixels.min) / self.pixels.span()) * self.span
    }

    /// The whole ticks that take at least this width.
    pub fn ticks_in(self, width: f32) -> Tick {
        (self.span * f64::from(width / self.pixels.span().max(width))).ceil().max(1.0) as Tick
    }

    /// The multiples of `size` that start a bin in view.
    pub fn bins(self, size: Tick) -> impl Iterator<Item = Tick> {
        (self.first as Tick / size..=(self.first + self.span) as Tick / size).map(move |bin| bin * size)
    }

    pub fn paint_ruler(self, painter: &Painter, area: Rect, ink: Color32) {
        let step = crate::figure::round_step(self.ticks_in(LEAST_LABEL_SPACING));
        for tick in self.bins(step) {
            let x = self.x(tick.into());
            let label = painter.layout_no_wrap(grouped(tick.into()), FontId::proportional(12.0), ink);
            let place = Align2::LEFT_BOTTOM.anchor_size(pos2(x + 7.0, area.bottom() - 2.0), label.size());
            painter.vline(x, area.bottom() - 9.0..=area.bottom(), Stroke::new(1.0, ink.gamma_multiply(0.6)));
            if area.x_range().contains(place.left()) && area.x_range().contains(place.right()) {
                painter.galley(place.min, label, ink);
            }
        }
    }
}
