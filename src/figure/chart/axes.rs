use super::Scale;
use crate::figure::drawing::{Align2, Drawing, Ink, Pos2, Rect, Style, Text, elided, pos2, text_width};
use crate::scene::Palette;

pub const LABEL_SIZE: f32 = 11.0;

/// The colour of text, at a strength from 0 to 1.
pub fn text_ink(palette: &Palette, strength: f32) -> Ink {
    Ink::from(palette.text).faded(strength)
}

/// Two scales over a rectangle, with y growing upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    pub rect: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Axes {
    /// Leaves room in `area` for the labels and titles.
    pub fn within(area: Rect, x: Scale, y: Scale) -> Self {
        let labels = y.ticks(((area.height() - 38.0) / 34.0) as usize);
        let widest = labels.iter().map(|(_, label)| text_width(label, LABEL_SIZE)).fold(18.0, f32::max);
        let min = pos2(area.left() + widest + 24.0, area.top() + 4.0);
        Self { rect: Rect::from_min_max(min, pos2(area.right() - 8.0, area.bottom() - 34.0).max(min)), x, y }
    }

    /// The largest square that fits, at the top and in the middle.
    pub fn squared(self) -> Self {
        let side = emath::Vec2::splat(self.rect.size().min_elem());
        Self { rect: Align2::CENTER_TOP.align_size_within_rect(side, self.rect), ..self }
    }

    pub fn at(&self, x: f64, y: f64) -> Pos2 {
        self.rect.lerp_inside([self.x.fraction(x), 1.0 - self.y.fraction(y)])
    }

    pub fn x_at(&self, position: Pos2) -> f64 {
        self.x.value((position.x - self.rect.left()) / self.rect.width())
    }

    /// The frame, the ticks and the titles.
    pub fn draw(&self, drawing: &mut Drawing, palette: &Palette, [x_title, y_title]: [&str; 2]) {
        drawing.rect(self.rect, Style::line(1.0, text_ink(palette, 0.3)));
        self.draw_x(drawing, palette, x_title);
        self.draw_y(drawing, palette, y_title);
    }

    pub fn draw_x(&self, drawing: &mut Drawing, palette: &Palette, title: &str) {
        let bottom = self.rect.bottom();
        for (value, label) in self.x.ticks((self.rect.width() / 48.0).min(12.0) as usize) {
            let x = self.at(value, self.y.low).x;
            drawing.line([pos2(x, bottom), pos2(x, bottom + 3.0)], 1.0, text_ink(palette, 0.45));
            drawing.text(Text::new(
                pos2(x, bottom + 4.0),
                Align2::CENTER_TOP,
                label,
                LABEL_SIZE,
                text_ink(palette, 0.75),
            ));
        }
        let (at, title) = (pos2(self.rect.center().x, bottom + 19.0), elided(title, 12.0, self.rect.width() + 8.0));
        drawing.text(Text::new(at, Align2::CENTER_TOP, title, 12.0, palette.text));
    }

    pub fn draw_y(&self, drawing: &mut Drawing, palette: &Palette, title: &str) {
        let (left, mut widest) = (self.rect.left(), 18f32);
        for (value, label) in self.y.ticks((self.rect.height() / 34.0) as usize) {
            let y = self.at(self.x.low, value).y;
            widest = widest.max(text_width(&label, LABEL_SIZE));
            drawing.line([pos2(left - 3.0, y), pos2(left, y)], 1.0, text_ink(palette, 0.45));
            drawing.text(Text::new(
                pos2(left - 5.0, y),
                Align2::RIGHT_CENTER,
                label,
                LABEL_SIZE,
                text_ink(palette, 0.75),
            ));
        }
        let (at, title) =
            (pos2(left - widest - 9.0, self.rect.center().y), elided(title, 12.0, self.rect.height() + 8.0));
        drawing.text(Text::new(at, Align2::CENTER_BOTTOM, title, 12.0, palette.text).upward());
    }
}
