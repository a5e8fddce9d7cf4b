//! Pictures of what [`crate::analysis`] finds, for the window and for files.

mod activity;
mod input;
mod matrix;
mod subnetwork;
mod timeline;
mod why_not;

pub use self::activity::activity;
pub use self::input::marked_input;
pub use self::matrix::matrix;
pub use self::subnetwork::{Layer, subnetwork};
pub use self::timeline::Timeline;
pub use self::why_not::why_not;
use super::chart::text_ink;
use super::drawing::{Align2, Drawing, Pos2, Rect, Text, elided, text_width, vec2};
use crate::scene::Palette;

const MARGIN: f32 = 16.0;
const NOTE_SIZE: f32 = 12.5;

/// Where a picture goes, and in which colours.
#[derive(Clone, Copy)]
pub struct Page {
    pub rect: Rect,
    pub palette: Palette,
}

impl Page {
    pub fn of_size(width: f32, height: f32, palette: Palette) -> Self {
        Self { rect: Rect::from_min_size(Pos2::ZERO, vec2(width, height)), palette }
    }

    /// A drawing with a title and some sentences under it, and the area that is left.
    fn begin(&self, title: &str, notes: &[String]) -> (Drawing, Rect) {
        let (mut drawing, mut area) = (Drawing::new(self.rect, self.palette.ground), self.rect.shrink(MARGIN));
        drawing.text(Text::new(area.min, Align2::LEFT_TOP, elided(title, 17.0, area.width()), 17.0, self.palette.text));
        area.min.y += 25.0;
        for line in wrapped(&notes.join(" "), area.width()) {
            drawing.text(Text::new(area.min, Align2::LEFT_TOP, line, NOTE_SIZE, text_ink(&self.palette, 0.8)));
            area.min.y += 17.0;
        }
        (drawing, area.with_min_y(area.top() + 10.0))
    }
}

fn wrapped(text: &str, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| text_width(&format!("{line} {word}"), NOTE_SIZE) <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
