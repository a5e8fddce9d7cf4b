//! What is drawn flat over the 3D picture, described once for the window and for video.

use egui::{Color32, Painter, Pos2, Rect, Theme};
use glam::Vec2;

use super::{caption, labels, legend};
use crate::scene::{Colour, PaletteName, Projection, Scene};

/// The space between the overlay and the edge of the picture, in points.
const MARGIN: f32 = 18.0;

pub fn paint_overlay(painter: &Painter, picture: Rect, scene: &Scene) {
    let mut taken = caption::paint(painter, picture.shrink(MARGIN), scene);
    if scene.view().legend {
        taken.push(legend::paint(painter, picture.shrink(MARGIN), scene));
    }
    if scene.view().labels {
        labels::paint(painter, picture, scene, taken);
    }
}

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn theme(palette: PaletteName) -> Theme {
    if palette.colours().is_light() { Theme::Light } else { Theme::Dark }
}

/// A scene's camera over a picture, with its pixels in egui's points.
pub fn projection(scene: &Scene, picture: Rect) -> Projection {
    scene.view().camera.projection(Vec2::new(picture.width(), picture.height()))
}

pub fn position(picture: Rect, pixel: Vec2) -> Pos2 {
    picture.min + egui::vec2(pixel.x, pixel.y)
}

/// A patch of ground that keeps text readable where the network passes behind it.
pub(super) fn backing(scene: &Scene, text: Rect) -> egui::Shape {
    let ground = colour(scene.view().palette.colours().ground);
    egui::Shape::rect_filled(text, 4.0, ground.gamma_multiply(0.82))
}
