//! Names beside the neurons that matter most, wherever there is room.

use egui::{Painter, Rect, Stroke};
use glam::Vec2;

use super::{colour, line_of, paint_outlined, position, projection};
use crate::network::NeuronIndex;
use crate::scene::{Element, Emphasis, Projection, Scene, Showing};

/// A group of more neurons than this goes unlabelled.
const MOST_LABELS: usize = 16;
/// A labelled neuron that is too small to find gets a ring of this size.
const MARKER_RADIUS: f32 = 5.5;
/// In a network of up to this many elements, labels keep clear of the others.
const MOST_AVOIDED: usize = 3000;

/// No frame looks through more neurons than this for ones to label.
const MOST_SEARCHED: usize = 3000;

pub(super) fn paint(painter: &Painter, picture: Rect, scene: &Scene, mut taken: Vec<Rect>) {
    let (network, projection) = (scene.network(), projection(scene, picture));
    let palette = scene.view().palette.colours();
    for neuron in labelled(scene, &projection) {
        let centre = projection.view(scene.geometry().position(neuron));
        let (Some(pixel), Some(prominence)) = (projection.pixel(centre), scene.prominence(Element::Neuron(neuron)))
        else {
            continue;
        };
        let galley = line_of(painter, &network.neuron(neuron).label(), 14.0, 150.0);
        let radius = projection.size_at(scene.radius_of(neuron), centre.z);
        let (side, half_size) =
            (clear_side(scene, &projection, neuron, pixel, radius), Vec2::new(galley.size().x, galley.size().y) / 2.0);
        let ring = if scene.selection() == Some(Element::Neuron(neuron)) { 3.0 } else { 0.0 };
        let offset = side * ((1.5 * radius).max(MARKER_RADIUS) + 3.0 + ring)
            + half_size * (1.6 * side).clamp(Vec2::NEG_ONE, Vec2::ONE);
        let text = Rect::from_center_size(position(picture, pixel + offset), galley.size());
        if !picture.contains_rect(text) || taken.iter().any(|other| other.intersects(text)) {
            continue;
        }
        taken.push(text.expand2(egui::vec2(3.0, -1.0)));
        let strength = if prominence == Emphasis::Bold { 1.0 } else { 0.6 };
        paint_outlined(painter, text.min, galley, scene, colour(palette.text).gamma_multiply(strength));
        if radius < 0.6 * MARKER_RADIUS {
            let role = colour(palette.neuron(network.role(neuron))).gamma_multiply(strength);
            painter.circle_stroke(position(picture, pixel), MARKER_RADIUS, Stroke::new(1.5, role));
        }
    }
}

/// The direction away from a neuron's synapses and from the neurons close to it on screen. It turns
/// smoothly with the camera, so that labels do not jump in a video.
fn clear_side(scene: &Scene, projection: &Projection, neuron: NeuronIndex, pixel: Vec2, radius: f32) -> Vec2 {
    let network = scene.network();
    let usual = match network.role(neuron) {
        role if role.output => Vec2::X,
        role if role.input => Vec2::NEG_X,
        _ => Vec2::NEG_Y,
    };
    if network.neurons().len() + network.synapses().len() > MOST_AVOIDED {
        return usual;
    }
    let away_from = |other| projection.pixel(projection.view(scene.geometry().position(other))).map(|at| pixel - at);
    let stands_out = |index: usize| scene.trace().is_none_or(|trace| trace.synapses[index] == Emphasis::Bold);
    let shown = network.synapses().iter().enumerate().filter(|&(index, _)| stands_out(index)).map(|(_, s)| s);
    let joined = shown.filter(|synapse| (synapse.source == neuron) != (synapse.target == neuron));
    let partners = joined.filter_map(|s| away_from(if s.source == neuron { s.target } else { s.source }));
    let from_synapses = partners.map(Vec2::normalize_or_zero).sum::<Vec2>().clamp_length_max(1.0);
    let closeness = |away: Vec2| (1.0 - away.length() / (4.0 * radius + 20.0)).max(0.0);
    let is_in_the_way =
        |other: &NeuronIndex| scene.trace().is_none_or(|trace| trace.neurons[other.get()] == Emphasis::Bold);
    let from_neurons: Vec2 = network
        .neuron_indices()
        .filter(is_in_the_way)
        .filter_map(away_from)
        .map(|away| away.normalize_or_zero() * closeness(away))
        .sum();
    (0.6 * usual + from_synapses + 5.0 * from_neurons).normalize_or(usual)
}

/// The most important first.
fn labelled(scene: &Scene, projection: &Projection) -> Vec<NeuronIndex> {
    let network = scene.network();
    let on_path = scene.trace().into_iter().flat_map(|trace| trace.bold.fires.fires().take(50 * MOST_LABELS));
    let mut on_path: Vec<_> = on_path.map(|fire| fire.neuron).collect();
    on_path.sort_unstable();
    on_path.dedup();
    let is_legible = |neuron: &NeuronIndex| {
        let centre = projection.view(scene.geometry().position(*neuron));
        let is_large =
            || projection.may_see(centre, 0.0) && projection.size_at(scene.radius_of(*neuron), centre.z) > 3.0;
        scene.showing(Element::Neuron(*neuron)) != Showing::Hidden
            && (scene.geometry().size(*neuron) >= 1.0 || is_large())
    };
    let few = |group: &mut dyn Iterator<Item = NeuronIndex>| {
        let group: Vec<_> = group.take(MOST_SEARCHED).filter(is_legible).take(MOST_LABELS + 1).collect();
        if group.len() <= MOST_LABELS { group } else { Vec::new() }
    };
    let is_named = |neuron: &NeuronIndex| network.neuron(*neuron).name.is_some();
    let is_small = network.neurons().len() <= MOST_SEARCHED;
    let groups = [
        few(&mut on_path.into_iter()),
        few(&mut network.outputs().iter().copied()),
        few(&mut network.inputs().iter().copied()),
        few(&mut network.inputs().iter().copied().take(MOST_SEARCHED).filter(is_named)),
        few(&mut network.neuron_indices().take_while(|_| is_small)),
        few(&mut network
            .neuron_indices()
            .take_while(|_| is_small)
            .filter(|&neuron| scene.geometry().size(neuron) < 1.0)),
    ];
    let selected =
        scene.selection().and_then(|element| if let Element::Neuron(neuron) = element { Some(neuron) } else { None });
    let mut chosen = Vec::new();
    for neuron in scene.trace().map(|trace| trace.focus(network).0).into_iter().chain(selected).chain(groups.concat()) {
        if !chosen.contains(&neuron) {
            chosen.push(neuron);
        }
    }
    chosen
}
