use glam::Vec2;
use nidaviz::scene::{Element, ElementName, Scene, Showing};

use crate::scene::{example, neuron, pixel_of, said, with};

fn output_fires(scene: &Scene) -> Vec<String> {
    scene.activity().output_fires.iter().map(|fire| scene.network().neuron(fire.neuron).label()).collect()
}

fn subnetwork(scene: &Scene, name: &str) -> Element {
    ElementName::Subnetwork(name.into()).find(scene.network()).unwrap()
}

/// The least distance on screen between two of a subnetwork's neurons, in their radii, and that radius.
fn legibility(scene: &Scene) -> (f32, f32) {
    let (projection, members) =
        (scene.view().camera.projection(Vec2::new(1280.0, 720.0)), &scene.network().subnetworks()[0].neurons);
    let pixels: Vec<_> = members.iter().map(|&member| pixel_of(scene, &projection, Element::Neuron(member))).collect();
    assert!(pixels.iter().all(|&pixel| pixel == pixel.clamp(Vec2::ZERO, projection.size_px)));
    let radius = projection.size_at(scene.radius_of(members[0]), scene.view().camera.distance);
    let gaps = pixels.iter().enumerate().flat_map(|(nth, a)| pixels[..nth].iter().map(|b| a.distance(*b)));
    (gaps.fold(f32::MAX, f32::min) / radius, radius)
}

#[test]
fn the_agent_approaches_what_is_new_unless_it_is_afraid() {
    let scene = example("Agent");
    let (left, right) = (["flee left"; 3], ["flee right"; 3]);
    // Novelty comes five times. Once, on the left, it comes just after a threat there, and is ignored.
    let expected =
        [&["approach left", "approach right"][..], &right, &["approach right"], &left, &["approach left"]].concat();
    assert_eq!(output_fires(&scene), expected);
    let network = scene.network();
    for (part, kind) in network.subnetworks().iter().zip(["fear", "curiosity", "fear", "curiosity"]) {
        let places = part.neurons.iter().map(|&member| network.neuron(member).position);
        let sides = places.clone().reduce(|a, b| a.max(b)).unwrap() - places.reduce(|a, b| a.min(b)).unwrap();
        let inner =
            network.synapses().iter().filter(|s| part.neurons.contains(&s.source) && part.neurons.contains(&s.target));
        let delays: std::collections::BTreeSet<_> = inner.map(|synapse| synapse.delay).collect();
        assert!(part.kind == kind && sides.max_element() <= 1.0 && delays.len() >= 4, "{}: {delays:?}", part.name);
    }
}

#[test]
fn the_team_turns_every_kick_off_into_one_shot() {
    let scene = example("Team");
    assert_eq!(output_fires(&scene), ["shot left", "shot right"].repeat(3));
    assert_eq!((scene.trial().pulses().len(), scene.geometry().subnetworks.cubes().count()), (6, 6));
}

#[test]
fn each_recogniser_of_the_array_finds_the_lines_of_its_own_patch() {
    // A line down the left; a bar with a stub at the top right; a diagonal with a stub at the bottom.
    assert_eq!(
        output_fires(&example("Array")).into_iter().collect::<std::collections::BTreeSet<_>>(),
        ["200", "202", "203", "206", "207"].map(String::from).into()
    );
}

#[test]
fn a_placeholder_stands_for_its_neurons() {
    let scene = example("Agent");
    let (fear, projection) =
        (subnetwork(&scene, "fear left"), scene.view().camera.projection(Vec2::new(1280.0, 720.0)));
    assert_eq!(scene.pick(&projection, pixel_of(&scene, &projection, fear)), Some(fear));
    assert_eq!(scene.showing(Element::Neuron(neuron(&scene, 100))), Showing::Hidden);
    let unfolded = with(scene, &said("unfold \"fear left\""));
    assert_eq!(unfolded.showing(Element::Neuron(neuron(&unfolded, 100))), Showing::Usual);
    assert_eq!(unfolded.geometry().subnetworks.cubes().count(), 3);
}

#[test]
fn scale_makes_a_fine_cluster_readable_even_if_the_file_does_not_mark_it() {
    let draft = nidaviz::network::Draft { subnetworks: Vec::new(), ..example("Agent").network().to_draft() };
    let scene = Scene::new(nidaviz::sim::Run::idle(draft.build().unwrap().into()));
    let in_radii = |scene: &Scene| {
        let [a, b] = [101, 102].map(|id| scene.geometry().position(neuron(scene, id)));
        a.distance(b) / scene.neuron_radius()
    };
    let zoomed = with(scene, &said("look_at 101; zoom factor=20"));
    let scaled = with(zoomed.clone(), &said("scale 0.02"));
    assert!(in_radii(&zoomed) < 2.0 && in_radii(&scaled) > 4.0 && scaled.view().camera == zoomed.view().camera);
}

#[test]
fn a_fine_subnetwork_is_readable_in_place_and_in_its_own_view() {
    for commands in ["fold_all off; look_at \"fear left\"", "enter \"fear left\""] {
        let (gap, radius) = legibility(&with(example("Agent"), &said(commands)));
        assert!(gap > 2.0 && radius > 6.0, "{commands}: {gap} radii apart, of {radius} pixels");
    }
    let (whole, entered) = (example("Agent"), with(example("Agent"), &said("enter \"fear left\"")));
    assert!(entered.playback().speed < whole.playback().speed / 10.0);
    let shown = |id| entered.showing(Element::Neuron(neuron(&entered, id)));
    assert_eq!([100, 10, 0].map(shown), [Showing::Usual, Showing::Usual, Showing::Hidden]);
    assert_eq!(with(entered, &said("enter none")).view(), whole.view());
}
