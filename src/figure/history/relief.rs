//! An error surface in 3D: lit quadrilaterals, painted from the back to the front.

use glam::{Mat3, Vec3, vec3};

use super::Sheet;
use crate::figure::chart::{Scale, number, ramp};
use crate::figure::drawing::{Align2, Ink, Pos2, Rect, Style, Text, elided, vec2};
use crate::history::Surface;

/// The height of the box, whose floor has sides of 1.
const HEIGHT: f32 = 0.55;

pub(super) struct Relief<'a> {
    surface: &'a Surface,
    height: Scale,
    /// In view space x is right, y is away from the eye and z is up.
    view_from_box: Mat3,
    centre: Pos2,
    zoom: f32,
    /// Small pictures go without labels.
    is_labelled: bool,
}

impl<'a> Relief<'a> {
    pub fn new(area: Rect, [yaw, pitch]: [f32; 2], surface: &'a Surface, height: Scale) -> Self {
        let (view_from_box, is_labelled) =
            (Mat3::from_rotation_x(pitch.to_radians()) * Mat3::from_rotation_z(yaw.to_radians()), area.width() > 260.0);
        // The box fits at any yaw, so that it keeps its size while it turns.
        let (diagonal, (sin, cos)) = (std::f32::consts::SQRT_2, pitch.to_radians().sin_cos());
        let room = area.size() - if is_labelled { vec2(84.0, 44.0) } else { vec2(4.0, 4.0) };
        let zoom = (room.x / diagonal).min(room.y / (diagonal * sin.abs() + HEIGHT * cos)).max(1.0);
        let centre = area.center() + if is_labelled { vec2(18.0, -14.0) } else { vec2(0.0, 0.0) };
        Self { surface, height, view_from_box, centre, zoom, is_labelled }
    }

    /// Takes shares of the two ranges and of the height.
    fn view(&self, shares: Vec3) -> Vec3 {
        self.view_from_box * ((shares - 0.5) * vec3(1.0, 1.0, HEIGHT))
    }

    fn place(&self, shares: Vec3) -> Pos2 {
        let view = self.view(shares);
        self.centre + self.zoom * vec2(view.x, -view.z)
    }

    fn lifted(&self, [x, y]: [f32; 2]) -> Vec3 {
        vec3(x, y, self.height.fraction(self.surface.at([x, y])))
    }

    pub fn on_surface(&self, shares: [f32; 2]) -> Pos2 {
        self.place(self.lifted(shares))
    }

    /// Whether a nearer part of the surface lies between a point on it and the eye.
    pub fn hides(&self, shares: [f32; 2]) -> bool {
        let to_eye = self.view_from_box.transpose() * Vec3::NEG_Y / vec3(1.0, 1.0, HEIGHT);
        let ray = (2..60u8).map(|step| self.lifted(shares) + to_eye * f32::from(step) / 40.0);
        ray.take_while(|at| at.truncate().min_element() >= 0.0 && at.truncate().max_element() <= 1.0)
            .any(|at| self.lifted([at.x, at.y]).z > at.z + 0.02)
    }

    pub fn draw(&self, sheet: &mut Sheet, axes: [(&str, Scale); 2], error_name: &str) {
        let floor = [vec3(0.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(0.0, 1.0, 0.0)];
        let ground = Style::fill(sheet.ink(0.05)).outlined(1.0, sheet.ink(0.35));
        sheet.drawing().polygon(floor.map(|corner| self.place(corner)), ground);
        if self.is_labelled {
            self.label(sheet, floor, axes, error_name);
        }
        let cells = if self.is_labelled { self.surface.side - 1 } else { (self.surface.side - 1).min(24) };
        let corners = |at: usize| {
            floor.map(|corner| {
                self.lifted(
                    [(at % cells) as f32 + corner.x, (at / cells) as f32 + corner.y].map(|nth| nth / cells as f32),
                )
            })
        };
        let mut quads: Vec<_> = (0..cells * cells).map(corners).collect();
        // A height field hides itself only along the floor.
        let distance = |quad: &[Vec3; 4]| self.view(quad[0].with_z(0.0)).y;
        quads.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        for [a, b, c, d] in quads {
            let normal = (self.view(c) - self.view(a)).cross(self.view(d) - self.view(b)).normalize_or_zero();
            let light = normal.dot(vec3(-0.35, -0.6, 0.72)).max(0.0);
            let ink = Ink::from(ramp(&sheet.palette, 1.0 - (a.z + b.z + c.z + d.z) / 4.0))
                .towards([0; 3], 0.4 * (1.0 - light));
            let (corners, edge) = ([a, b, c, d].map(|corner| self.place(corner)), ink.towards([255; 3], 0.1));
            // A steep cell's outline is not always convex, so it is two triangles. The lines hide the seams.
            sheet.drawing().polygon([corners[0], corners[1], corners[2]], Style::fill(ink));
            sheet.drawing().polygon([corners[0], corners[2], corners[3]], Style::fill(ink));
            sheet.line([corners[0], corners[2]], 0.7, ink);
            sheet.line([corners[0], corners[1]], 0.7, edge);
            sheet.line([corners[0], corners[3]], 0.7, edge);
        }
    }

    fn label(&self, sheet: &mut Sheet, floor: [Vec3; 4], axes: [(&str, Scale); 2], error_name: &str) {
        let middle = self.place(vec3(0.5, 0.5, 0.0));
        for (axis, (name, scale)) in axes.into_iter().enumerate() {
            let on_edge =
                |side: f32, along: f32| if axis == 0 { vec3(along, side, 0.0) } else { vec3(side, along, 0.0) };
            let side = if self.view(on_edge(0.0, 0.5)).y < self.view(on_edge(1.0, 0.5)).y { 0.0 } else { 1.0 };
            let outward = (self.place(on_edge(side, 0.5)) - middle).normalized();
            for (value, label) in
                scale.ticks(4).into_iter().filter(|tick| (0.04..0.96).contains(&scale.fraction(tick.0)))
            {
                let at = self.place(on_edge(side, scale.fraction(value)));
                sheet.line([at, at + 4.0 * outward], 1.0, sheet.ink(0.45));
                sheet.write(at + 15.0 * outward, Align2::CENTER_CENTER, &label, 11.0, 0.75);
            }
            let at = self.place(on_edge(side, 0.5)) + vec2(outward.x * 44.0, 40.0);
            sheet.write(at, Align2::CENTER_CENTER, &elided(name, 12.0, 0.6 * self.zoom), 12.0, 1.0);
        }
        let leftmost = floor.into_iter().min_by(|a, b| self.view(*a).x.total_cmp(&self.view(*b).x)).unwrap_or_default();
        let [bottom, top] = [0.0, 1.0].map(|share| self.place(leftmost.with_z(share)));
        sheet.line([bottom, top], 1.0, sheet.ink(0.45));
        for (at, value) in [(bottom, self.height.low), (top, self.height.high)] {
            sheet.write(at - vec2(4.0, 0.0), Align2::RIGHT_CENTER, &number(value), 11.0, 0.75);
        }
        let title = Text::new(
            bottom.lerp(top, 0.5) - vec2(5.0, 0.0),
            Align2::CENTER_BOTTOM,
            elided(error_name, 12.0, bottom.y - top.y - 16.0),
            12.0,
            sheet.palette.text,
        );
        sheet.drawing().text(title.upward());
    }
}
