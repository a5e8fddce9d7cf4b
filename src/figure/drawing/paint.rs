//! A drawing in a window or a video frame.

use std::f32::consts::FRAC_PI_2;

use egui::epaint::{EllipseShape, RectShape, TextShape};
use egui::{Color32, ColorImage, FontId, Painter, Stroke, StrokeKind, TextureOptions};

use super::{Drawing, Ink, Outline, Pos2, Raster, Rect, Shape, Style, Text, pos2};

impl From<Ink> for Color32 {
    fn from(Ink { colour: [red, green, blue], alpha }: Ink) -> Self {
        Self::from_rgba_unmultiplied(red, green, blue, alpha)
    }
}

impl Drawing {
    pub fn paint(&self, painter: &Painter) {
        paint(&painter.with_clip_rect(self.page), &self.shapes);
    }
}

fn paint(painter: &Painter, shapes: &[Shape]) {
    let mut batch = Vec::with_capacity(shapes.len());
    for shape in shapes {
        match shape {
            Shape::Outline(outline, style) => batch.push(outlined(outline, style)),
            Shape::Text(text) => batch.push(lettering(painter, text)),
            Shape::Raster(raster) => batch.push(image(painter, raster)),
            Shape::Clipped(rect, inside) => {
                painter.extend(batch.drain(..));
                paint(&painter.with_clip_rect(*rect), inside);
            }
        }
    }
    painter.extend(batch);
}

fn outlined(outline: &Outline, style: &Style) -> egui::Shape {
    let (fill, stroke) = (Color32::from(style.fill), Stroke::new(style.width, style.line));
    match outline {
        Outline::Rect(rect) => RectShape::new(*rect, 0.0, fill, stroke, StrokeKind::Middle).into(),
        // Circles are much cheaper to draw.
        Outline::Ellipse(bounds) if (bounds.aspect_ratio() - 1.0).abs() < 1e-3 => {
            egui::epaint::CircleShape { center: bounds.center(), radius: bounds.width() / 2.0, fill, stroke }.into()
        }
        Outline::Ellipse(bounds) => {
            EllipseShape { stroke, ..EllipseShape::filled(bounds.center(), bounds.size() / 2.0, fill) }.into()
        }
        Outline::Polygon(corners) if has_needle(corners) => {
            let mut mesh = egui::Mesh::default();
            corners.iter().for_each(|&corner| mesh.colored_vertex(corner, fill));
            (2..corners.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
            let edges = edges(corners).map(|edge| egui::Shape::line_segment(edge, stroke));
            egui::Shape::Vec(std::iter::once(mesh.into()).chain(edges).collect())
        }
        Outline::Polygon(corners) => egui::Shape::convex_polygon(corners.clone(), fill, stroke),
        Outline::Polyline(points) => egui::Shape::line(points.clone(), stroke),
    }
}

fn edges(corners: &[Pos2]) -> impl Iterator<Item = [Pos2; 2]> + Clone {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Whether a corner is so sharp that egui's smoothing of the edges would draw a long spike there.
fn has_needle(corners: &[Pos2]) -> bool {
    let directions = edges(corners).filter(|[from, to]| from != to).map(|[from, to]| (to - from).normalized());
    directions.clone().zip(directions.cycle().skip(1)).any(|(arriving, leaving)| arriving.dot(leaving) < -0.9)
}

fn lettering(painter: &Painter, text: &Text) -> egui::Shape {
    let galley = painter.layout_no_wrap(text.text.clone(), FontId::proportional(text.size), text.ink.into());
    let corner = text.anchor.anchor_size(Pos2::ZERO, galley.size()).min.to_vec2();
    let (corner, angle) = if text.upward { (corner.rot90(), -FRAC_PI_2) } else { (corner, 0.0) };
    TextShape::new(text.at + corner, galley, text.ink.into()).with_angle(angle).into()
}

fn image(painter: &Painter, raster: &Raster) -> egui::Shape {
    // A raster past the adapter's limit has more cells than the screen has pixels, so some can go.
    let most = painter.ctx().input(|input| input.max_texture_side);
    let (columns, rows) = (raster.columns.min(most), raster.rows.min(most));
    let cell =
        |at: usize| (at / columns * raster.rows / rows) * raster.columns + at % columns * raster.columns / columns;
    let pixels = (0..columns * rows).map(|at| raster.cells[cell(at)]).map(|[r, g, b]| Color32::from_rgb(r, g, b));
    let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
    // egui frees a dropped texture only after it has painted the frame.
    let texture = painter.ctx().load_texture("raster", ColorImage::new([columns, rows], pixels.collect()), options);
    egui::Shape::image(texture.id(), raster.rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE)
}
