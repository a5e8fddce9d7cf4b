//! The panels that explain a run, driven by their labels.

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use nidaviz::scene::{Element, Emphasis, Origin, Scene};

use crate::explain::{ALL_THREE, contest};
use crate::harness::Window;
use crate::support::{Folder, project_file};

fn silent_output() -> (Folder, Window) {
    let folder = Folder::with(&contest());
    folder.write("in.csv", ALL_THREE);
    let origin =
        Origin { input: Some(folder.path("in.csv")), ticks: Some(20), ..Origin::file(folder.path("net.json")) };
    let mut window = Window::open(Scene::open(origin).unwrap());
    window.click("Explain");
    (folder, window)
}

fn traced(window: &Window) -> String {
    window.scene().trace().unwrap().request.fire.to_string()
}

#[test]
fn why_not_leads_to_the_inhibitor_and_what_if_to_the_fire_that_it_prevented() {
    let (folder, mut window) = silent_output();
    window.click("Why not?");
    assert!(window.shows("it would have fired"));
    window.click("Go to the closest");
    assert_eq!(window.time(), 6.0);
    window.click("0>3@4");
    assert_eq!((traced(&window), window.scene().trace().unwrap().span.clone()), ("0>3@4".into(), 0..=4));
    window.click("Export the graph…");
    window.choose(&folder.path("p.json"), "Save");
    assert_eq!(folder.report("p.json")["edges"].as_array().unwrap().len(), 2);

    window.click_all(&["Clear path", "Why not?", "What if?"]);
    window.send("select 0>3");
    window.click("Cut 0>3");
    assert_eq!(Vec::from_iter(window.stage().scenes().iter().map(|scene| scene.trial().log.len())), [3, 4]);
    window.click("Go to that event");
    assert_eq!((window.time(), window.stage().current()), (4.0, 0));
    window.click("Go to that fire");
    assert_eq!((window.time(), window.stage().current()), (6.0, 1));

    let mut reopened = nidaviz::scene::Stage::from(window.scene().afresh());
    window.stage().describe().into_iter().try_for_each(|command| reopened.apply(command)).unwrap();
    assert!(reopened.scenes().iter().zip(window.stage().scenes()).all(|(a, b)| a.run() == b.run()));
}

#[test]
fn events_are_typed_stepped_through_and_picked_on_the_timeline() {
    let (_folder, mut window) = silent_output();
    window.send("without pulse:0@0");
    window.click("Last output fire");
    window.click_all(&["All", "Limit the depth"]);
    window.set("Steps", 1.0);
    let bold = &window.scene().trace().unwrap().bold;
    assert_eq!((bold.fires.len(), bold.pulses.len()), (3, 0));

    window.click("Show its timeline");
    let chart = window.rect("Events of the path").shrink2(egui::vec2(0.0, 4.0));
    let arrival = egui::pos2(window.on_timeline(5.0, 0.0).x, chart.top() + chart.height() * 5.0 / 6.0);
    window.drag(arrival, arrival);
    assert!(matches!(window.scene().selection(), Some(Element::Synapse(_))) && window.time() == 5.0);
    window.click("Events of the selection");
    assert!(window.shows("43%"));
    window.0.get_by_label("1@0").click_accesskit();
    window.settle();
    assert_eq!(traced(&window), "1@0");

    window.write(Role::TextInput, "Trace", "3@7");
    window.press(Key::Enter);
    assert!(window.shows("nearest: 3@6"));
    window.write(Role::TextInput, "Trace", "pulse:1@0, first output fire");
    window.press(Key::Enter);
    assert_eq!(traced(&window), "pulse:1@0,first-output");
}

#[test]
fn a_path_is_saved_cut_out_and_implanted() {
    let (folder, mut window) = silent_output();
    window.send("trace fire=1>3@5");
    window.click("Surgery");
    window.send("add_run");
    for (button, synapses) in [("Save as a network…", 1), ("Cut it out…", 2), ("Implant in run 1…", 4)] {
        window.click(button);
        window.choose(&folder.path(&format!("{synapses}.json")), "Save");
        assert_eq!(folder.report(&format!("{synapses}.json"))["synapses"].as_array().unwrap().len(), synapses);
    }
}

#[test]
fn a_digit_network_is_studied_over_its_samples() {
    let origin = Origin { sample: Some(7), ..Origin::file(project_file("networks/digits/7.json")) };
    let (folder, mut window) = (Folder::with(&contest()), Window::open(Scene::open(origin).unwrap()));
    window.click_all(&["Explain", "First in the window"]);
    let (trace, sample) = (window.scene().trace().unwrap(), window.scene().sample().unwrap());
    let marked: Vec<_> =
        trace.values.iter().zip(&sample.values).filter(|(value, _)| **value > Emphasis::OffPath).collect();
    assert!(!marked.is_empty() && marked.iter().all(|(_, brightness)| **brightness >= 128.0));

    window.click_all(&["Clear path", "Studies"]);
    window.write(Role::TextInput, "Against", "label=x");
    assert!(window.shows("no sample has the label"));
    window.write(Role::TextInput, "Against", "label!=7");
    for (kind, header) in [
        ("Causes", "element,kind,label=7,label!=7"),
        ("Activity", "element,kind,class"),
        ("Similarity", ",0,1,2"),
        ("Ranking", "element,kind,accuracy_lost"),
    ] {
        window.click_all(&[kind, "Save the table…"]);
        window.choose(&folder.path(kind), "Save");
        assert!(folder.read(kind).starts_with(header), "{kind}");
    }
    window.0.get_by_role_and_label(Role::Button, "28").click();
    window.settle();
    assert_eq!(window.scene().selection(), Some(Element::Neuron(window.scene().network().outputs()[0])));
    window.click("3D");
    assert!(window.shows("3D view"));
}
