//! A DANNA array as a grid of cells, for the window, for video and for files.
//!
//! Detail follows the size of a cell: first one colour each, then glyphs, links, ports and numbers.

mod cells;
mod colours;
mod frame;
mod glyphs;
mod legend;
mod marks;

use std::path::Path;

use self::cells::Cells;
pub use self::colours::GridColours;
pub use self::frame::{Frame, Layout};
pub use self::marks::{Marks, Reach, events_of};
use super::drawing::{Align2, Drawing, Format, Ink, Pos2, Rect, Style, Text, elided, pos2, text_width, vec2};
use crate::danna::Translation;
use crate::formats::FileError;
use crate::scene::{PaletteName, Scene};

const MARGIN: f32 = 14.0;
const TITLE_HEIGHT: f32 = 30.0;
const RULER: super::drawing::Vec2 = vec2(28.0, 20.0);
const RULER_TEXT: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridOptions {
    /// Each synapse as an arrow from its source's side to its target's. Only an 8-port array takes it.
    pub arrows: bool,
    /// A line along each connection.
    pub links: bool,
}

impl Default for GridOptions {
    fn default() -> Self {
        Self { arrows: false, links: true }
    }
}

pub struct Grid<'a> {
    pub translation: Translation<'a>,
    pub palette: PaletteName,
    pub options: GridOptions,
    pub frame: Frame,
    pub marks: &'a Marks,
}

impl Grid<'_> {
    /// The whole of a scene's array at its moment, if it has one.
    pub fn whole(scene: &Scene, page: Rect, magnification: f32) -> Option<Drawing> {
        let translation = scene.translation()?;
        let (frame, marks) = (Frame::whole(translation.array().configuration()), &Marks::of(scene, translation));
        let grid = Grid { translation, palette: scene.view().palette, options: GridOptions::default(), frame, marks };
        Some(grid.draw(page, magnification))
    }

    /// The part of a page that is left for cells.
    pub fn room(page: Rect) -> Rect {
        let inside = page.shrink(MARGIN);
        let corner = inside.min + RULER + vec2(0.0, TITLE_HEIGHT);
        Rect::from_min_max(
            corner,
            pos2(inside.right(), inside.bottom() - legend::most_height(inside.width())).max(corner),
        )
    }

    /// `magnification` is how much larger than its points the picture will be seen, and lets more detail in.
    pub fn draw(&self, page: Rect, magnification: f32) -> Drawing {
        let colours = GridColours::of(self.palette);
        let layout = self.frame.layout(Self::room(page));
        let mut drawing = Drawing::new(page, colours.ground);
        drawing.clipped(layout.plot, |inside| Cells::new(self, &colours, layout, magnification).draw(inside));
        drawing.rect(layout.plot, Style::line(1.0, colours.border));
        self.rulers(&mut drawing, &colours, &layout);
        self.caption(&mut drawing, &colours, page.shrink(MARGIN));
        legend::draw(&mut drawing, self, &colours, page.shrink(MARGIN));
        drawing
    }

    /// Saves the frame on a page of its own shape, as PDF, SVG or PNG. The first two keep every detail.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let count = self.frame.cells().size();
        let most = count.max_elem();
        let plot = count * (150.0 * most).clamp(360.0, (4.0 * most).max(1100.0)) / most;
        let width = (plot.x + RULER.x + 2.0 * MARGIN).max(480.0).ceil();
        let height = plot.y + RULER.y + TITLE_HEIGHT + 2.0 * MARGIN + legend::most_height(width - 2.0 * MARGIN);
        let magnification = if Format::of(path) == Some(Format::Png) { 2.0 } else { f32::INFINITY };
        self.draw(Rect::from_min_size(Pos2::ZERO, vec2(width, height.ceil())), magnification).save(path)
    }

    fn shows_arrows(&self) -> bool {
        self.options.arrows && self.translation.array().configuration().rings() == 1
    }

    fn caption(&self, drawing: &mut Drawing, colours: &GridColours, inside: Rect) {
        let (array, baseline) = (self.translation.array(), inside.top() + 22.0);
        let clock = self.marks.clock().map_or(String::new(), |tick| format!("tick {tick:.1}"));
        // The clock's place has a fixed left edge, so that the word holds still while its digits run.
        let clock_left = inside.right() - text_width(&clock.replace(|c: char| c.is_ascii_digit(), "0"), 16.0);
        drawing.text(Text::new(pos2(clock_left, baseline), Align2::LEFT_BOTTOM, clock, 16.0, colours.text));
        let size = array.configuration().to_string();
        let room = clock_left - inside.left() - text_width(&size, 13.0) - 30.0;
        let name = elided(&array.name, 18.0, room);
        let size_at = pos2(inside.left() + text_width(&name, 18.0) + 12.0, baseline - 1.0);
        drawing.text(Text::new(pos2(inside.left(), baseline), Align2::LEFT_BOTTOM, name, 18.0, colours.text));
        drawing.text(Text::new(size_at, Align2::LEFT_BOTTOM, size, 13.0, colours.weak_text));
    }

    fn rulers(&self, drawing: &mut Drawing, colours: &GridColours, layout: &Layout) {
        let hovered = self.marks.hovered().map(|cell| [cell.column, cell.row]);
        for (axis, least_gap) in [(0, 30.0), (1, 17.0)] {
            let along = |number: u32| layout.point(Pos2::ZERO + vec2(1.0, 1.0) * (number as f32 + 0.5))[axis];
            let is_inside = |&number: &u32| (layout.plot.min[axis]..=layout.plot.max[axis]).contains(&along(number));
            let mut label = |number: u32, ink: Ink| {
                let (at, anchor) = match axis {
                    0 => (pos2(along(number), layout.plot.top() - 4.0), Align2::CENTER_BOTTOM),
                    _ => (pos2(layout.plot.left() - 6.0, along(number)), Align2::RIGHT_CENTER),
                };
                drawing.text(Text::new(at, anchor, number.to_string(), RULER_TEXT, ink));
            };
            let steps = [1, 2, 5, 10, 20, 50, 100, 200];
            let step = steps.into_iter().find(|&step| step as f32 * layout.cell >= least_gap).unwrap_or(500);
            let shown = self.frame.numbers(axis).filter(is_inside);
            let pointed = hovered.map(|numbers| numbers[axis]).filter(is_inside);
            let mut round: Vec<_> = shown.clone().filter(|number| number % step == 0).collect();
            round.extend(shown.take(usize::from(round.is_empty())));
            round.retain(|&number| pointed.is_none_or(|near| (along(near) - along(number)).abs() > 0.8 * least_gap));
            round.into_iter().for_each(|number| label(number, colours.weak_text));
            pointed.into_iter().for_each(|number| label(number, colours.text));
        }
    }
}
