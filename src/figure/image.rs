//! The image that a network reads, with the line that scans it.

use egui::{Color32, Mesh, Painter, Rect, Stroke, vec2};

use super::{colour, text_colour};
use crate::network::{Axis, Encoder};
use crate::scene::{Emphasis, Scene};

/// Fills an area with squares, row by row. `ink` gives each its colour, by its column and row.
pub fn paint_pixels(painter: &Painter, area: Rect, [width, height]: [u32; 2], ink: impl Fn(u32, u32) -> Color32) {
    use egui::emath::GuiRounding;
    let corner = |x: u32, y: u32| {
        area.lerp_inside(vec2(x as f32 / width as f32, y as f32 / height as f32))
            .round_to_pixels(painter.pixels_per_point())
    };
    let mut mesh = Mesh::default();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let fill = ink(x, y);
        if fill != Color32::TRANSPARENT {
            mesh.add_colored_rect(Rect::from_min_max(corner(x, y), corner(x + 1, y + 1)), fill);
        }
    }
    painter.add(mesh);
}

/// Pixels that have pulsed take the colour of the inputs, and glow as they do. Under a traced path, those on
/// its bold part take the colour of the outputs, and only those on its faint part that of the inputs.
pub(super) fn paint_scan(painter: &Painter, area: Rect, scene: &Scene) {
    let encoder = scene.network().protocol().map(|protocol| &protocol.encoder);
    let (Some(sample), Some(&Encoder::Scan { width, height, by, interval, threshold })) = (scene.sample(), encoder)
    else {
        return;
    };
    let (palette, step) = (scene.view().palette.colours(), (scene.playback().time() / f64::from(interval)) as f32);
    painter.rect_filled(area, 4.0, text_colour(scene, 0.05));
    paint_pixels(painter, area, [width, height], |x, y| {
        let (value, age) =
            (sample.values[(y * width + x) as usize], step - if by == Axis::Columns { x } else { y } as f32);
        let on_path = scene.trace().map(|trace| trace.values[(y * width + x) as usize]);
        if on_path == Some(Emphasis::Bold) {
            colour(palette.output)
        } else if value >= threshold && on_path.map_or(age >= 0.0, |emphasis| emphasis == Emphasis::Faint) {
            let age = if age < 0.0 { f32::MAX } else { age };
            colour(palette.input).lerp_to_gamma(colour(palette.active), (1.0 - age / 1.5).max(0.0))
        } else {
            text_colour(scene, 0.45 * (value / 255.0).clamp(0.0, 1.0) as f32)
        }
    });
    let steps = if by == Axis::Columns { width } else { height } as f32;
    let (share, line) =
        ((step + 0.5) / steps, Stroke::new(1.5, text_colour(scene, 0.9 * (steps - 0.5 - step).clamp(0.0, 0.5) * 2.0)));
    match by {
        Axis::Columns => painter.vline(egui::lerp(area.x_range(), share), area.y_range().expand(4.0), line),
        Axis::Rows => painter.hline(area.x_range().expand(4.0), egui::lerp(area.y_range(), share), line),
    };
}
