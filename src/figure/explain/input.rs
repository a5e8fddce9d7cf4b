//! A sample's values, with those that a path leads back to.

use super::Page;
use crate::figure::chart::{LABEL_SIZE, key, text_ink};
use crate::figure::drawing::{Align2, Drawing, Ink, Rect, Style, Text, elided, pos2, vec2};
use crate::network::Encoder;
use crate::scene::Palette;
use crate::sim::Sample;

pub fn marked_input(page: Page, title: &str, (encoder, sample): (&Encoder, &Sample), marked: &[bool]) -> Drawing {
    let noun = if encoder.image_size().is_some() { "pixel" } else { "value" };
    let note = format!(
        "The path leads back to {}.",
        crate::text::counted(marked.iter().filter(|&&is| is).count() as u64, noun)
    );
    let (mut drawing, area) = page.begin(title, &[note]);
    let (palette, (area, foot)) = (&page.palette, area.split_top_bottom_at_y(area.bottom() - 16.0));
    let brightest = sample.values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let grey = |strength: f32| Ink::from(palette.ground).towards(palette.text, 0.06 + 0.34 * strength);
    let ink = |at: usize| match encoder.image_size() {
        _ if marked[at] => palette.output.into(),
        Some(_) => grey((sample.values[at] / brightest).max(0.0) as f32),
        None => grey(0.3),
    };
    values(&mut drawing, palette, area.with_max_y(area.bottom() - 6.0), encoder, ink);
    key(&mut drawing, palette, foot, [(palette.output.into(), "on the path".into()), (grey(1.0), "not on it".into())]);
    drawing
}

/// An image as its pixels, or features as a list of named swatches.
pub(super) fn values(
    drawing: &mut Drawing,
    palette: &Palette,
    area: Rect,
    encoder: &Encoder,
    ink: impl Fn(usize) -> Ink,
) {
    if let Some([width, height]) = encoder.image_size() {
        let size = vec2(width as f32, height as f32);
        let place = Align2::CENTER_TOP.align_size_within_rect(size * (area.size() / size).min_elem(), area);
        return drawing.raster(place, width as usize, (0..encoder.values()).map(|at| ink(at).colour).collect());
    }
    let pitch = (area.height() / encoder.values() as f32).min(20.0);
    for (at, feature) in encoder.features().iter().enumerate() {
        let swatch = Rect::from_min_size(pos2(area.left(), area.top() + pitch * at as f32), vec2(26.0, 0.85 * pitch));
        drawing.rect(swatch, Style::fill(ink(at)));
        let (size, room) = (LABEL_SIZE.min(pitch), area.width() - 32.0);
        let name = elided(&feature.name, size, room);
        drawing.text(Text::new(
            swatch.right_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            size,
            text_ink(palette, 0.85),
        ));
    }
}
