//! Drives the window's transport, picture and export by their labels, and checks the scene that results.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use nidaviz::analysis::{Causes, Direction};
use nidaviz::scene::{Element, PaletteName, Scene, Visibility};
use serde_json::json;

use crate::harness::Window;
use crate::scene::{converging, neuron};
use crate::support::{Folder, nida, pair, simulate};

#[test]
fn the_transport_plays_pauses_steps_and_resets() {
    let mut window = Window::open(converging());
    window.click("Play");
    window.click("Pause");
    assert!(!window.scene().playback().playing && window.scene().playback().time() > 0.0);
    window.click("Reset");
    ["Step", "Step", "Step", "Back"].into_iter().for_each(|label| window.click(label));
    assert_eq!(window.scene().playback().time(), 2.0);
    let speed = window.scene().playback().speed;
    [Key::ArrowRight, Key::ArrowUp].into_iter().for_each(|key| window.press(key));
    assert_eq!((window.scene().playback().time(), window.scene().playback().speed), (3.0, 2.0 * speed));
    window.press(Key::Space);
    assert!(window.scene().playback().playing);
}

#[test]
fn the_timeline_scrubs_both_ways() {
    let mut window = Window::open(converging());
    for (from, to) in [(5.0, 30.0), (30.0, 12.5)] {
        window.drag(window.on_timeline(from, 0.1), window.on_timeline(to, 0.1));
        assert!((window.scene().playback().time() - f64::from(to)).abs() < 0.1);
    }
}

#[test]
fn the_settings_change_the_view() {
    let mut window = Window::open(converging());
    ["Filter", "Invisible", "Keep it", "View", "Charge points", "Labels", "Legend", "Print"]
        .into_iter()
        .for_each(|label| window.click(label));
    let slider = window.0.get_by_role_and_label(egui::Role::Slider, "Scale").rect();
    window.drag(slider.center(), slider.left_center());
    let view = window.scene().view();
    assert_eq!((view.visibility, view.palette, view.scale), (Visibility::Invisible, PaletteName::Print, 0.01));
    assert!(!(view.reveals() || view.charge_points || view.labels || view.legend));
}

#[test]
fn dragging_orbits_and_fit_brings_the_network_back() {
    let mut window = Window::open(converging());
    let (before, middle) = (window.scene().view().camera, window.0.get_by_label("3D view").rect().center());
    window.drag(middle, middle + vec2(100.0, 40.0));
    assert!(window.scene().view().camera.orientation.angle_between(before.orientation) > 0.3);
    window.0.hover_at(middle);
    window.0.event(egui::Event::Zoom(5.0));
    window.settle();
    assert!(window.scene().view().camera.distance < before.distance / 4.0);
    window.click("View");
    window.click("Reset angle");
    assert_eq!(window.scene().view().camera, before);
    window.0.hover_at(middle);
    window.0.event(egui::Event::Zoom(5.0));
    window.click("Fit to view");
    assert!(window.scene().view().camera.distance > before.distance / 2.0);
}

#[test]
fn hovering_and_clicking_show_details() {
    let mut window = Window::open(converging());
    let synapse = window.place_of(Element::Synapse(nidaviz::network::SynapseIndex(0)));
    window.0.hover_at(synapse);
    window.settle();
    window.0.get_by_label("30 ticks");

    let hidden = Element::Neuron(neuron(window.scene(), 1));
    window.drag(window.place_of(hidden), window.place_of(hidden));
    assert_eq!(window.scene().selection(), Some(hidden));
    window.0.get_by_label("0 in, 1 out");
    window.click("Trace fire at 1");
    assert_eq!(window.scene().trace().unwrap().request.fire.to_string(), "1@1");
}

#[test]
fn clicking_an_output_fire_traces_it() {
    let mut window = Window::open(converging());
    let mark = egui::pos2(window.on_timeline(10.0, 0.0).x, window.0.get_by_label("Output fires").rect().center().y);
    window.drag(mark, mark);
    assert_eq!(window.scene().trace().unwrap().request.fire.to_string(), "3@10");
    assert!(window.scene().playback().playing);
    window.0.get_by_label("2 fires, 1 pulse");
    ["All", "Both"].into_iter().for_each(|label| window.click(label));
    let request = &window.scene().trace().unwrap().request;
    assert_eq!((request.causes, request.direction), (Causes::All, Direction::Both));
    window.click("Clear path");
    assert!(window.scene().trace().is_none());
}

#[test]
fn opening_another_network_during_play_leaves_nothing_stale() {
    let scene = converging();
    let select = scene.select(Some(Element::Neuron(neuron(&scene, 3))));
    let mut window = Window::open(crate::scene::with(scene, &[select, crate::scene::trace("3@10")]));
    ["Examples", "XOR"].into_iter().for_each(|label| window.click(label));
    let scene = window.scene();
    assert_eq!((scene.network().name(), scene.selection(), scene.trace().is_some()), ("XOR", None, false));
    assert!(scene.playback().time() < 2.0);
    ["Examples", "Back to test"].into_iter().for_each(|label| window.click(label));
    assert_eq!(window.scene().network().name(), "test");
}

#[test]
fn every_panel_works_on_an_empty_network() {
    let mut window = Window::open(Scene::new(simulate(&nida(&[], json!([])), "tick,neuron", None)));
    ["Play", "Step", "View", "Fit to view", "Filter", "Ghost"].into_iter().for_each(|label| window.click(label));
    let track = window.0.get_by_label("Timeline").rect();
    window.drag(track.center(), track.right_bottom());
    window.click("Export…");
    window.0.get_by_label_contains("no frame to draw");
    assert_eq!(window.scene().playback().time(), 0.0);
}

#[test]
fn the_export_dialog_writes_frames_in_the_background() {
    let (folder, mut window) =
        (Folder::with(&pair()), Window::open(Scene::new(simulate(&pair(), "tick,neuron\n0,0", Some(1)))));
    ["Export…", "720p", "30 fps"].into_iter().for_each(|label| window.click(label));
    window.0.get_by_role_and_label(egui::Role::TextInput, "Save as").focus();
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    window.0.event(egui::Event::Text(format!("{}/", folder.path("my frames").display())));
    window.settle();
    window.click("Export");
    let frames = (30.0 / window.scene().playback().speed) as usize;
    window.0.get_by_label_contains(&format!("Wrote {frames} frames"));
    assert_eq!(folder.list("my frames").len(), frames);
}
