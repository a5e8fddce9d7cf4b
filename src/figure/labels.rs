//! Names beside the neurons that matter most, wherever there is room.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, FontId, Painter, Rect, Stroke, vec2};

use super::{backing, colour, position, projection};
use crate::network::NeuronIndex;
use crate::scene::{Emphasis, Scene};

/// A group of more neurons than this goes unlabelled.
const MOST_LABELS: usize = 16;
/// A labelled neuron that is too small to find gets a ring of this size.
const MARKER_RADIUS: f32 = 5.5;

pub(super) fn paint(painter: &Painter, picture: Rect, scene: &Scene, mut taken: Vec<Rect>) {
    let (network, projection) = (scene.network(), projection(scene, picture));
    let palette = scene.view().palette.colours();
    let ink = colour(palette.text);
    for neuron in labelled(scene) {
        let centre = projection.view(scene.geometry().position(neuron));
        let (Some(pixel), Some(prominence)) = (projection.pixel(centre), scene.neuron_prominence(neuron)) else {
            continue;
        };
        let strength = if prominence == Emphasis::Bold { 0.95 } else { 0.5 };
        let mut job = LayoutJob::simple_singleline(
            network.neuron(neuron).label(),
            FontId::proportional(13.5),
            ink.gamma_multiply(strength),
        );
        job.wrap = TextWrapping::truncate_at_width(150.0);
        let galley = painter.layout_job(job);

        let radius = scene.neuron_radius() * projection.focal_px / centre.z;
        let gap = (1.5 * radius).max(MARKER_RADIUS) + 6.0;
        let (anchor, offset) = match network.role(neuron) {
            role if role.output => (Align2::LEFT_CENTER, vec2(gap, 0.0)),
            role if role.input => (Align2::RIGHT_CENTER, vec2(-gap, 0.0)),
            _ => (Align2::CENTER_TOP, vec2(0.0, gap - 4.0)),
        };
        let text = anchor.anchor_size(position(picture, pixel) + offset, galley.size());
        let covered = text.expand2(vec2(3.0, 0.0));
        if picture.contains_rect(covered) && !taken.iter().any(|other| other.intersects(covered)) {
            painter.add(backing(scene, covered));
            painter.galley(text.min, galley, ink);
            taken.push(covered);
            if radius < 0.6 * MARKER_RADIUS {
                let role = colour(palette.neuron(network.role(neuron))).gamma_multiply(strength);
                painter.circle_stroke(position(picture, pixel), MARKER_RADIUS, Stroke::new(1.5, role));
            }
        }
    }
}

/// The most important first.
fn labelled(scene: &Scene) -> Vec<NeuronIndex> {
    let network = scene.network();
    let on_path = scene.trace().into_iter().flat_map(|trace| trace.bold.fires.fires().take(50 * MOST_LABELS));
    let mut on_path: Vec<_> = on_path.map(|fire| fire.neuron).collect();
    on_path.sort_unstable();
    on_path.dedup();
    let everyone: Vec<_> = network.neuron_indices().take(MOST_LABELS + 1).collect();
    let groups: [&[NeuronIndex]; 4] = [&on_path, network.outputs(), network.inputs(), &everyone];

    let mut chosen: Vec<_> = scene.trace().map(|trace| trace.fire.neuron).into_iter().collect();
    for &neuron in groups.into_iter().filter(|group| group.len() <= MOST_LABELS).flatten() {
        if !chosen.contains(&neuron) {
            chosen.push(neuron);
        }
    }
    chosen
}
