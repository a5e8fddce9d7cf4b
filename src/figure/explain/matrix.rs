use super::Page;
use crate::analysis::similarity::Matrix;
use crate::figure::chart::{LABEL_SIZE, Scale, colour_bar, ramp, text_ink};
use crate::figure::drawing::{Align2, Drawing, Rect, Text, elided, pos2, text_width, vec2};
use crate::scene::Palette;

const LONGEST_NAME: f32 = 130.0;

pub fn matrix(page: Page, title: &str, matrix: &Matrix) -> Drawing {
    let (mut drawing, area) = page.begin(title, &[]);
    let table = Heat {
        rows: &matrix.names,
        columns: &matrix.names,
        values: &matrix.values,
        scale: Scale::covering(matrix.values.iter().flatten().copied().chain([0.0])),
    };
    table.draw(&mut drawing, &page.palette, area, "similarity");
    drawing
}

/// Values as coloured cells, with their numbers where those fit.
pub(super) struct Heat<'a> {
    pub rows: &'a [String],
    pub columns: &'a [String],
    pub values: &'a [Vec<f64>],
    pub scale: Scale,
}

impl Heat<'_> {
    pub fn draw(&self, drawing: &mut Drawing, palette: &Palette, area: Rect, unit: &str) {
        let widest = |names: &[String]| {
            names.iter().map(|name| text_width(name, LABEL_SIZE)).fold(0.0, f32::max).min(LONGEST_NAME)
        };
        let counts = vec2(self.columns.len() as f32, self.rows.len() as f32);
        let room = area.with_min_x(area.left() + widest(self.rows) + 8.0).with_max_x(area.right() - 68.0);
        let is_turned = widest(self.columns) + 4.0 > room.width() / counts.x;
        let room = room.with_max_y(room.bottom() - if is_turned { widest(self.columns) + 6.0 } else { 18.0 });
        let cell = (room.size() / counts).min(vec2(80.0, 56.0));
        let grid = Rect::from_min_size(room.min, cell * counts);
        let colour = |value: f64| ramp(palette, self.scale.fraction(value));
        drawing.raster(grid, self.columns.len(), self.values.iter().flatten().copied().map(colour).collect());

        let centre = |column: usize, row: usize| grid.min + cell * vec2(column as f32 + 0.5, row as f32 + 0.5);
        let label = |at, anchor, name: &str| {
            Text::new(at, anchor, elided(name, LABEL_SIZE, LONGEST_NAME), LABEL_SIZE, text_ink(palette, 0.85))
        };
        let every = |pitch: f32| (LABEL_SIZE / pitch).ceil().max(1.0) as usize;
        for (row, name) in self.rows.iter().enumerate().step_by(every(cell.y)) {
            drawing.text(label(pos2(grid.left() - 6.0, centre(0, row).y), Align2::RIGHT_CENTER, name));
        }
        for (column, name) in self.columns.iter().enumerate().step_by(every(cell.x)) {
            let at = pos2(centre(column, 0).x, grid.bottom() + 4.0);
            drawing.text(if is_turned {
                label(at, Align2::RIGHT_CENTER, name).upward()
            } else {
                label(at, Align2::CENTER_TOP, name)
            });
        }
        for (row, values) in self.values.iter().enumerate().filter(|_| cell.x >= 26.0 && cell.y >= 13.0) {
            for (column, &value) in values.iter().enumerate() {
                let decimals = if self.scale.high <= 2.0 { 2 } else { usize::from(value < 100.0) };
                let ink = if colour(value)[1] > 150 { [0; 3] } else { [255; 3] };
                drawing.text(Text::new(
                    centre(column, row),
                    Align2::CENTER_CENTER,
                    format!("{value:.decimals$}"),
                    10.0,
                    ink,
                ));
            }
        }
        let bar = Rect::from_min_size(grid.right_top() + vec2(8.0, 0.0), vec2(60.0, grid.height().clamp(90.0, 240.0)));
        colour_bar(drawing, palette, bar, self.scale, unit);
    }
}
