//! The typeface of saved drawings. It is the window's own and is built in, so no system font is needed.

use std::sync::LazyLock;

use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::Metrics;
use skrifa::{FontRef, GlyphId, MetadataProvider};

pub(super) const FILE: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

pub(super) static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::new(FILE).expect("the built-in font is well formed"));

pub(super) fn metrics(size: f32) -> Metrics {
    FONT.metrics(Size::new(size), LocationRef::default())
}

pub(super) fn ascent_and_height(size: f32) -> (f32, f32) {
    let metrics = metrics(size);
    (metrics.ascent, metrics.ascent - metrics.descent + metrics.leading)
}

/// The glyph of each character, with its advance.
pub(super) fn glyphs(text: &str, size: f32) -> impl Iterator<Item = (GlyphId, f32)> {
    let (characters, metrics) = (FONT.charmap(), FONT.glyph_metrics(Size::new(size), LocationRef::default()));
    let glyphs = text.chars().map(move |character| characters.map(character).unwrap_or_default());
    glyphs.map(move |glyph| (glyph, metrics.advance_width(glyph).unwrap_or(0.0)))
}

pub fn text_width(text: &str, size: f32) -> f32 {
    glyphs(text, size).map(|(_, advance)| advance).sum()
}

/// The text, cut short with an ellipsis if it is wider than `width`.
pub fn elided(text: &str, size: f32, width: f32) -> String {
    if text_width(text, size) <= width {
        return text.to_owned();
    }
    let mut room = width - text_width("…", size);
    let fitting = glyphs(text, size).take_while(|(_, advance)| {
        room -= advance;
        room >= 0.0
    });
    text.chars().take(fitting.count()).chain(['…']).collect()
}
