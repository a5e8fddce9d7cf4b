use super::{LABEL_SIZE, Scale, text_ink};
use crate::figure::drawing::Style;
use crate::figure::drawing::{Align2, Drawing, Ink, Rect, Text, elided, pos2, text_width, vec2};
use crate::scene::{Colour, Palette};

/// Viridis from 0 to 1, without the end that would be lost on the palette's ground.
pub fn ramp(palette: &Palette, fraction: f32) -> Colour {
    let used = if palette.is_light() { 0.0..=0.96 } else { 0.1..=1.0 };
    colorous::VIRIDIS.eval_continuous(emath::lerp(used, f64::from(fraction.clamp(0.0, 1.0)))).as_array()
}

/// Ten colours that repeat. The first two are the blue and orange that stay distinct under colour blindness.
pub fn category(palette: &Palette, nth: usize) -> Colour {
    let colour = Ink::from(colorous::CATEGORY10[nth % 10].as_array());
    colour.towards([255; 3], if palette.is_light() { 0.0 } else { 0.2 }).colour
}

/// An upright bar of the [`ramp`] with its ticks and title, for an area about 64 points wide.
pub fn colour_bar(drawing: &mut Drawing, palette: &Palette, area: Rect, scale: Scale, title: &str) {
    let bar = Rect::from_min_size(area.min + vec2(16.0, 0.0), vec2(8.0, area.height()));
    drawing.raster(bar, 1, (0..64).rev().map(|step| ramp(palette, step as f32 / 63.0)).collect());
    for (value, label) in scale.ticks((bar.height() / 34.0) as usize) {
        let at = pos2(bar.right() + 3.0, bar.bottom() - scale.fraction(value) * bar.height());
        drawing.text(Text::new(at, Align2::LEFT_CENTER, label, LABEL_SIZE, text_ink(palette, 0.75)));
    }
    let title = elided(title, LABEL_SIZE, bar.height());
    drawing.text(
        Text::new(bar.left_center() - vec2(2.0, 0.0), Align2::CENTER_BOTTOM, title, LABEL_SIZE, palette.text).upward(),
    );
}

/// A row of swatches with their names, as many as fit. A name with no ink is a plain remark.
pub fn key(drawing: &mut Drawing, palette: &Palette, row: Rect, entries: impl IntoIterator<Item = (Ink, String)>) {
    let mut at = row.left_center();
    for (ink, name) in entries {
        if row.right() - at.x < 36.0 {
            return drawing.text(Text::new(at, Align2::LEFT_CENTER, "…", LABEL_SIZE, text_ink(palette, 0.8)));
        }
        if ink != Ink::NONE {
            drawing.rect(Align2::LEFT_CENTER.anchor_size(at, vec2(9.0, 9.0)), Style::fill(ink));
            at.x += 13.0;
        }
        let name = elided(&name, LABEL_SIZE, row.right() - at.x);
        drawing.text(Text::new(at, Align2::LEFT_CENTER, &name, LABEL_SIZE, text_ink(palette, 0.8)));
        at.x += text_width(&name, LABEL_SIZE) + 12.0;
        if name.ends_with('…') {
            return;
        }
    }
}
