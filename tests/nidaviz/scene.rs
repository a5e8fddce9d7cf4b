use glam::{Vec2, Vec3};
use nidaviz::network::{NeuronId, NeuronIndex, SynapseIndex};
use nidaviz::scene::{Command, Curve, Element, ElementName, Emphasis, Projection, Scene, TraceRequest, Visibility};
use serde_json::json;

use crate::support::{nida, pair, simulate};

pub fn with(mut scene: Scene, commands: &[Command]) -> Scene {
    commands.iter().for_each(|command| scene.apply(command.clone()).unwrap());
    scene
}

/// Commands as a script writes them, with semicolons between them.
pub fn said(commands: &str) -> Vec<Command> {
    let commands = commands.split(';').map(str::trim).filter(|command| !command.is_empty());
    commands.map(|command| nidaviz::scene::script::line::parse(command).unwrap()).collect()
}

pub fn example(name: &str) -> Scene {
    let example = nidaviz::examples::EXAMPLES.iter().find(|example| example.name.starts_with(name)).unwrap();
    Scene::open(nidaviz::scene::Origin::example(example.name)).unwrap()
}

pub fn seek(tick: f64) -> Command {
    Command::Seek { tick }
}

pub fn trace(fire: &str) -> Command {
    Command::Trace(TraceRequest::new(fire.parse().unwrap()))
}

pub fn neuron(scene: &Scene, id: u32) -> NeuronIndex {
    scene.network().find(NeuronId(id)).unwrap()
}

pub fn pixel_of(scene: &Scene, projection: &Projection, element: Element) -> Vec2 {
    let view = match element {
        Element::Synapse(synapse) => Curve::of(scene, projection, synapse).at(0.5),
        _ => projection.view(scene.place_of(element)),
    };
    projection.pixel(view).unwrap()
}

/// A self-loop twice over, a pair joined both ways, parallel synapses, and coincident neurons that are joined.
pub fn awkward() -> (Scene, Vec<Element>) {
    let joins = [(0, 0), (0, 0), (0, 1), (1, 0), (1, 2), (1, 2), (1, 2), (3, 4)];
    let synapses: Vec<_> = joins.iter().map(|(from, to)| json!({"from": from, "to": to, "weight": 1})).collect();
    let positions = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [20.0, 6.0, 1.0], [6.0, 9.0, 0.0], [6.0, 9.0, 0.0]];
    let scene = Scene::new(simulate(&nida(&positions, json!(synapses)), "tick,neuron", None));
    let synapses = (0..joins.len() as u32).map(|index| Element::Synapse(SynapseIndex(index)));
    let elements = scene.network().neuron_indices().map(Element::Neuron).chain(synapses).collect();
    (scene, elements)
}

/// Neuron 3 fires at tick 10, set off by 0 and primed by 1. Neuron 2 fires too, but plays no part.
pub fn converging() -> Scene {
    let synapses = json!([
        {"from": 0, "to": 3, "weight": 0.4, "delay": 4}, {"from": 1, "to": 3, "weight": 0.4, "delay": 4},
        {"from": 2, "to": 3, "weight": 0.4, "delay": 30},
    ]);
    let positions = [[0.0, 4.0, 0.0], [0.0, 0.0, 0.0], [0.0, -4.0, 0.0], [12.0, 0.0, 0.0]];
    Scene::new(simulate(&nida(&positions, synapses), "tick,neuron\n6,0\n1,1\n2,2", Some(40)))
}

fn projection(scene: &Scene) -> Projection {
    scene.view().camera.projection(Vec2::new(1280.0, 720.0))
}

#[test]
fn loops_twins_and_coincident_neurons_can_each_be_picked() {
    let (scene, elements) = awkward();
    for scene in [scene.clone(), with(scene, &[Command::Orbit { yaw: 140.0, pitch: 10.0, roll: 20.0 }])] {
        for &element in &elements {
            assert_eq!(scene.pick(&projection(&scene), pixel_of(&scene, &projection(&scene), element)), Some(element));
        }
        assert_eq!(scene.pick(&projection(&scene), Vec2::ONE), None);
    }
}

#[test]
fn what_is_invisible_cannot_be_picked() {
    let scene = with(converging(), &[Command::Visibility(Visibility::Invisible)]);
    let element = Element::Neuron(neuron(&scene, 0));
    let pick = |scene: &Scene| scene.pick(&projection(scene), pixel_of(scene, &projection(scene), element));
    assert_eq!(pick(&scene), None);
    assert_eq!(pick(&with(scene, &[seek(6.0)])), Some(element));
}

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_panning_follows_it() {
    let scene = with(converging(), &[Command::Orbit { yaw: 30.0, pitch: 100.0, roll: 45.0 }]);
    let pointer = Vec2::new(900.0, 200.0);
    let about = projection(&scene).world_at(pointer, scene.view().camera.distance);
    let seen_at = |scene: &Scene| projection(scene).pixel(projection(scene).view(about)).unwrap();
    let zoomed = with(scene.clone(), &[Command::Zoom { factor: 4.0, about }]);
    assert!(seen_at(&zoomed).distance(pointer) < 0.1);
    assert_eq!(zoomed.view().camera.distance, scene.view().camera.distance / 4.0);
    assert!(
        seen_at(&with(scene, &[Command::Pan(Vec2::new(0.1, 0.2))])).distance(pointer + Vec2::new(72.0, 144.0)) < 0.1
    );
}

#[test]
fn a_network_fitted_for_an_orbit_stays_in_the_frame() {
    let lost = [Command::Zoom { factor: 30.0, about: Vec3::ONE }, Command::Orbit { yaw: 0.0, pitch: 50.0, roll: 70.0 }];
    let mut scene =
        with(with(awkward().0, &lost), &[Command::Frame { aspect: 16.0 / 9.0, for_orbit: true }, Command::Fit]);
    for _ in 0..50 {
        scene = with(scene, &[Command::Orbit { yaw: 7.3, pitch: 0.0, roll: 0.0 }]);
        for neuron in scene.network().neuron_indices() {
            let pixel = pixel_of(&scene, &projection(&scene), Element::Neuron(neuron));
            assert_eq!(pixel, pixel.clamp(Vec2::splat(20.0), Vec2::new(1260.0, 700.0)));
        }
    }
}

#[test]
fn the_clock_plays_steps_and_starts_over() {
    let scene = Scene::new(simulate(&pair(), "tick,neuron\n0,0", Some(10)));
    let mut scene = with(scene, &[Command::Speed { ticks_per_second: 2.0 }]);
    let story = [
        (Command::Advance { seconds: 1.0 }, 0.0, false),
        (Command::Play, 0.0, true),
        (Command::Advance { seconds: 1.25 }, 2.5, true),
        (Command::Step { ticks: -1 }, 2.0, false),
        (Command::Step { ticks: 1 }, 3.0, false),
        (Command::Play, 3.0, true),
        (Command::Advance { seconds: 60.0 }, 10.0, false),
        (Command::Play, 0.0, true),
        (seek(7.0), 7.0, true),
        (Command::Reset, 0.0, false),
    ];
    for (command, time, playing) in story {
        scene.apply(command.clone()).unwrap();
        assert_eq!((scene.playback().time(), scene.playback().playing), (time, playing), "{command:?}");
    }
}

#[test]
fn a_trace_plays_from_its_pulse_to_its_fire() {
    let scene = with(converging(), &[seek(30.0), trace("3@10")]);
    let emphasis = |id| scene.trace().unwrap().neurons[neuron(&scene, id).get()];
    assert_eq!([0, 1, 2, 3].map(emphasis), [Emphasis::Bold, Emphasis::Faint, Emphasis::OffPath, Emphasis::Bold]);
    assert!(scene.playback().playing && (3.0..6.0).contains(&scene.playback().time()));
    let played = with(scene, &[Command::Advance { seconds: 100.0 }]);
    assert_eq!((played.playback().time(), played.playback().playing), (10.0, false));
    assert_eq!(
        with(played, &[Command::ClearTrace, Command::Play, Command::Advance { seconds: 100.0 }]).playback().time(),
        40.0
    );
}

#[test]
fn commands_can_be_written_down_and_bad_ones_change_nothing() {
    let written = r#"["play", {"seek": 2.5}, {"visibility": "full"}]"#;
    let mut scene = with(converging(), &serde_json::from_str::<Vec<Command>>(written).unwrap());
    assert_eq!((scene.playback().time(), scene.view().visibility), (2.5, Visibility::Full));
    let before = scene.clone();
    for command in
        [seek(f64::NAN), trace("3@11"), Command::Trial(1), Command::Select(Some(ElementName::Neuron(NeuronId(4))))]
    {
        assert!(scene.apply(command.clone()).is_err() && scene.looks_like(&before), "{command:?}");
    }
}

#[test]
fn play_runs_backward_loops_and_jumps_between_fires() {
    let mut scene = with(converging(), &said("speed 2; seek 10"));
    let story = [
        ("play_backward", 3.0, 4.0, true),
        ("", 3.0, 0.0, false),
        ("play_backward", 1.0, 38.0, true),
        ("loop [4, 8]; play", 0.5, 5.0, true),
        ("", 2.0, 5.0, true),
        ("play_backward", 1.0, 7.0, true),
        ("reset", 1.0, 4.0, false),
        ("loop none; next_fire", 1.0, 10.0, false),
        ("next_fire", 0.0, 10.0, false),
        ("select 0>3; previous_fire", 0.0, 6.0, false),
        ("select 1; previous_fire", 0.0, 1.0, false),
    ];
    for (commands, seconds, time, playing) in story {
        scene = with(with(scene, &said(commands)), &[Command::Advance { seconds }]);
        assert_eq!((scene.playback().time(), scene.playback().playing), (time, playing), "{commands}");
    }
}

#[test]
fn every_element_has_a_name_that_finds_it() {
    let (scene, elements) = awkward();
    for element in elements {
        let name = element.name(scene.network());
        assert_eq!(with(scene.clone(), &said(&format!("select {name}"))).selection(), Some(element), "{name}");
        assert_eq!(nidaviz::scene::search(scene.network(), &name.to_string(), 9), [element]);
    }
}

#[test]
fn runs_side_by_side_share_camera_clock_view_and_selection() {
    let mut stage = nidaviz::scene::Stage::from(converging());
    let commands = said("add_run; open example=XOR; orbit yaw=20; palette print; select 1; run 1; speed 10; play");
    commands.into_iter().chain([Command::Advance { seconds: 6.0 }]).for_each(|command| stage.apply(command).unwrap());
    let [own, other] = stage.scenes() else { panic!("expected two runs") };
    assert_eq!((own.network().name(), other.network().name()), ("test", "XOR"));
    assert!(own.view() == other.view() && other.selection() == Some(Element::Neuron(neuron(other, 1))));
    // The clock runs on to the end of the longer run.
    assert_eq!([own, other].map(|scene| scene.playback().time()), [60.0; 2]);
    let outcomes: Vec<_> =
        said("add_run; add_run; add_run; run 5").into_iter().map(|command| stage.apply(command).is_ok()).collect();
    assert_eq!(outcomes, [true, true, false, false]);
}
