//! The user's notes on elements, and the names and boxes of subnetworks.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::{BVec3, Vec3};

use super::{colour, line_of, paint_outlined, position, projection, text_colour};
use crate::scene::{Curve, Element, Scene, Showing};

/// More subnetworks than this go unnamed.
const MOST_NAMED: usize = 64;
const NOTE_WIDTH: f32 = 190.0;

/// Each note stands in a box, with a line to its element.
pub(super) fn paint(painter: &Painter, picture: Rect, scene: &Scene, taken: &mut Vec<Rect>) {
    let projection = projection(scene, picture);
    for (name, text) in scene.view().notes.iter() {
        let Some(element) = name.find(scene.network()).filter(|&found| scene.showing(found) != Showing::Hidden) else {
            continue;
        };
        let (view, radius) = match element {
            Element::Synapse(synapse) => (Curve::of(scene, &projection, synapse).at(0.5), 0.0),
            _ => (projection.view(scene.place_of(element)), radius_of(scene, element)),
        };
        let Some(anchor) = projection.pixel(view).map(|at| position(picture, at)).filter(|at| picture.contains(*at))
        else {
            continue;
        };
        let galley = painter.layout(text.clone(), FontId::proportional(13.5), text_colour(scene, 1.0), NOTE_WIDTH);
        let radius = projection.size_at(radius, view.z);
        let corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        let places = [26.0, 64.0].into_iter().flat_map(|distance| {
            corners.map(|corner| {
                let away = -corner.to_sign().normalized();
                (away, corner, corner.anchor_size(anchor + away * (radius + distance), galley.size() + vec2(14.0, 8.0)))
            })
        });
        let faults = |place: &Rect| {
            100 * usize::from(!picture.contains_rect(*place))
                + taken.iter().filter(|other| other.intersects(*place)).count()
        };
        let Some((away, corner, place)) = places.min_by_key(|(.., place)| faults(place)) else { continue };
        let line = Stroke::new(1.0, text_colour(scene, 0.55));
        painter.line_segment([anchor + away * (radius + 1.0), corner.pos_in_rect(&place) + away], line);
        painter.rect(
            place,
            4.0,
            colour(scene.view().palette.colours().ground).gamma_multiply(0.92),
            line,
            StrokeKind::Inside,
        );
        painter.galley(place.min + vec2(7.0, 4.0), galley, Color32::PLACEHOLDER);
        taken.push(place);
    }
}

/// The radius of the glyph of a neuron or a subnetwork.
pub fn radius_of(scene: &Scene, element: Element) -> f32 {
    match element {
        Element::Neuron(neuron) => scene.radius_of(neuron),
        Element::Synapse(_) => 0.0,
        Element::Subnetwork(index) => {
            let site = &scene.geometry().subnetworks.sites[index];
            site.cube.map_or(site.half_box.length(), |size| 1.15 * size * scene.neuron_radius())
        }
    }
}

/// Names each subnetwork, and outlines those that are shown in place.
pub(super) fn paint_subnetworks(painter: &Painter, picture: Rect, scene: &Scene, taken: &mut Vec<Rect>) {
    let (subnetworks, projection) = (&scene.geometry().subnetworks, projection(scene, picture));
    if subnetworks.entered.is_some() || subnetworks.sites.len() > MOST_NAMED {
        return;
    }
    for (index, site) in subnetworks.sites.iter().enumerate() {
        let Some(&member) = scene.network().subnetworks()[index].neurons.first() else { continue };
        let margin = 1.6 * scene.radius_of(member);
        let half = site.cube.map_or(site.half_box + margin, |size| Vec3::splat(0.8 * size * scene.neuron_radius()));
        let corners = (0..8).map(|bits| {
            let corner = site.centre + Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), half, -half);
            projection.pixel(projection.view(corner)).map(|pixel| position(picture, pixel))
        });
        let corners =
            corners.collect::<Option<Vec<_>>>().filter(|_| scene.prominence(Element::Subnetwork(index)).is_some());
        let Some(corners) = corners else { continue };
        let ink = colour(scene.view().palette.colours().kind(site.kind));
        if site.cube.is_none() {
            let edges =
                (0..8usize).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis))).filter(|(from, to)| from != to);
            for (from, to) in edges {
                painter.line_segment([corners[from], corners[to]], Stroke::new(1.0, ink.gamma_multiply(0.45)));
            }
        }
        let (outline, galley) = (Rect::from_points(&corners), line_of(painter, &site.name, 14.0, 150.0));
        let above = Align2::CENTER_BOTTOM.anchor_size(outline.center_top() - vec2(0.0, 4.0), galley.size());
        let below = Align2::CENTER_TOP.anchor_size(outline.center_bottom() + vec2(0.0, 4.0), galley.size());
        let is_free = |text: &Rect| picture.contains_rect(*text) && !taken.iter().any(|other| other.intersects(*text));
        if let Some(text) = [above, below].into_iter().find(is_free) {
            paint_outlined(painter, text.min, galley, scene, text_colour(scene, 1.0));
            taken.push(text);
        }
    }
}
