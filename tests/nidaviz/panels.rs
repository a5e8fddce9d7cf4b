//! Drives each control of the side panel and the charts by its label.

use egui::{Key, Modifiers, Role, pos2, vec2};
use egui_kittest::kittest::Queryable;
use nidaviz::scene::{Busy, Element, Layout, Rule, Scene, Showing, Signs, Slab, SlabAxis};
use serde_json::json;

use crate::harness::Window;
use crate::scene::{converging, example, neuron};
use crate::support::{Folder, nida, pair, risp, simulate};

const TABS: [&str; 9] = ["View", "Filter", "Input", "Script", "Inspect", "Raster", "Charge", "Counts", "Outputs"];

fn selected(window: &Window) -> String {
    window.scene().selection().map(|element| element.name(window.scene().network()).to_string()).unwrap_or_default()
}

#[test]
fn the_filter_tab_sets_every_rule_and_filter_during_play() {
    let mut window = Window::open(converging());
    window.send("loop [0, 40]");
    window.click_all(&["Play", "Filter"]);
    let rules = [
        ("Keep it", Rule::Keep),
        ("Hide what is never active", Rule::HideIdle),
        ("Fade after", Rule::Fade),
        ("Visible upon activity", Rule::Reveal),
    ];
    for (label, rule) in rules {
        window.click(label);
        assert_eq!(window.view().rule, rule);
    }
    window.slide("Ghost opacity", 0.5);
    window.click_all(&["Fires more than", "Fired in the last", "Inhibitory", "Clipping slab", "Y"]);
    for (label, value) in
        [("Idle ticks", 7.0), ("Fire count", 3.0), ("from tick", 2.0), ("to tick", 30.0), ("Recent ticks", 9.0)]
    {
        window.set(label, value);
    }
    window.slide("Position", 0.25);
    window.slide("Thickness", 0.5);
    let view = window.view();
    assert_eq!((view.rule, view.fade_after, view.ghost_opacity, view.recent), (Rule::Fade, 7, 0.5, Some(9)));
    assert_eq!(
        (view.filters.busy, view.filters.signs),
        (Some(Busy { more_than: 3, from: 2, to: 30 }), Signs::Inhibitory)
    );
    assert_eq!(view.slab, Some(Slab { axis: SlabAxis::Y, at: 0.25, thickness: 0.5 }));
    assert!(window.scene().playback().playing && window.shows("Hidden: 4 of the neurons"));
    window.click_all(&["Fires more than", "Fired in the last", "Both signs", "Clipping slab"]);
    assert!(window.scene().shown().is_all_usual() && window.view().slab.is_none() && window.view().recent.is_none());
}

#[test]
fn search_finds_an_element_to_annotate_hide_and_look_at() {
    let mut window = Window::open(example("Vertical"));
    window.write(Role::TextInput, "Search", "COLUMN 3");
    window.click("Neuron column 3 (123)");
    assert_eq!(selected(&window), "123");
    window.write(Role::TextInput, "Note", "the middle");
    window.click_all(&["with neighbours", "Hide", "Look at"]);
    assert_eq!(Vec::from_iter(window.view().notes.values()), ["the middle"]);
    assert_eq!(window.scene().shown().hidden_neurons, 5);
    assert_eq!(window.view().camera.target, window.scene().place_of(window.scene().selection().unwrap()));
    window.click_all(&["Show", "Filter", "Clear toggles"]);
    assert!(window.scene().shown().is_all_usual());

    window.press_with(Modifiers::COMMAND, Key::F);
    window.0.event(egui::Event::Text("123>200".into()));
    window.settle();
    window.press(Key::Enter);
    assert_eq!(selected(&window), "123>200");
    for expected in [Showing::Forced, Showing::Hidden] {
        window.press(Key::H);
        assert_eq!(window.scene().showing(window.scene().selection().unwrap()), expected);
    }
    window.click("Select target");
    assert_eq!(selected(&window), "200");
}

#[test]
fn a_placeholder_opens_and_folds() {
    let mut window = Window::open(example("Agent"));
    let cubes = |window: &Window| window.scene().geometry().subnetworks.cubes().count();
    let cube = window.place_of(Element::Subnetwork(0));
    window.drag(cube, cube);
    window.click("Unfold");
    assert_eq!((selected(&window).as_str(), cubes(&window)), ("fear left", 3));
    window.click_all(&["Fold", "Open"]);
    assert_eq!(window.scene().geometry().subnetworks.entered, Some(0));
    window.click_all(&["Back to the whole network", "View"]);
    for (label, count) in [("In place", 0), ("Cubes", 4), ("By size", 4)] {
        window.click(label);
        assert_eq!(cubes(&window), count);
    }
    window.click("curiosity right");
    window.press(Key::Enter);
    assert_eq!(window.view().folding.entered.as_deref(), Some("curiosity right"));
    window.press(Key::Backspace);
    assert_eq!(window.view().folding.entered, None);
}

#[test]
fn the_view_tab_lays_runs_side_by_side() {
    let mut window = Window::open(converging());
    window.click_all(&["View", "Charge levels", "Input and output", "Add a run beside", "Add a run beside", "Run 2"]);
    assert_eq!(
        (window.stage().layout(), window.stage().scenes().len(), window.stage().current()),
        (Layout::Reading, 3, 1)
    );
    assert!(window.stage().scenes().iter().all(|scene| !scene.view().charge_levels));
    let first = window.rect("3D view").lerp_inside(vec2(0.05, 0.3));
    window.drag(first, first);
    assert_eq!(window.stage().current(), 0);
    window.click_all(&["View", "Close this run", "Network alone"]);
    assert_eq!((window.stage().layout(), window.stage().scenes().len()), (Layout::Network, 2));
}

#[test]
fn the_transport_reverses_loops_and_jumps_to_fires() {
    let mut window = Window::open(converging());
    window.click("Next fire");
    assert_eq!(window.time(), 10.0);
    window.send("select 1");
    window.click("Previous fire");
    assert_eq!(window.time(), 1.0);
    window.set("Tick", 30.0);
    window.click_all(&["Reverse", "Pause", "Loop"]);
    assert!(window.time() < 30.0 && window.scene().playback().looped == Some([0.0, 40.0]));
    window.set("Loop from", 5.0);
    window.set("to", 9.0);
    window.slide("Speed", 4.0);
    assert_eq!((window.scene().playback().looped, window.scene().playback().speed), (Some([5.0, 9.0]), 4.0));
    let (from, to) = (window.on_timeline(20.0, 0.5), window.on_timeline(12.0, 0.5));
    window.0.event(egui::Event::ModifiersChanged(Modifiers::SHIFT));
    window.drag(from, to);
    window.0.event(egui::Event::ModifiersChanged(Modifiers::NONE));
    assert_eq!(window.scene().playback().looped, Some([12.0, 20.0]));
    window.press(Key::L);
    assert_eq!(window.scene().playback().looped, None);
}

#[test]
fn the_timeline_zooms_and_follows_the_playhead() {
    let mut window = Window::open(converging());
    window.0.hover_at(window.on_timeline(0.0, 0.5));
    window.0.event(egui::Event::Zoom(4.0));
    window.settle();
    let in_view = |window: &Window| window.stage().panels().ticks.unwrap().map(f64::round);
    assert_eq!(in_view(&window), [0.0, 10.0]);
    window.send("seek 21");
    assert_eq!(in_view(&window), [20.0, 30.0]);
}

#[test]
fn a_selection_in_one_chart_shows_in_the_others() {
    let mut window = Window::open(converging());
    window.click("Raster");
    let raster = window.rect("Spike raster");
    let mark = pos2(window.on_timeline(2.0, 0.0).x, raster.top() + 0.625 * raster.height());
    window.drag(mark, mark);
    assert_eq!((selected(&window).as_str(), window.time()), ("2", 2.0));
    window.click("Charge");
    assert!(window.shows("Charge of neuron 2") && window.shows("Neuron 2"));
    window.click("Counts");
    let bar = window.rect("Fire counts").left_center() + vec2(90.0, 0.0);
    window.drag(bar, bar);
    assert_eq!(selected(&window), "1");
    window.click("Outputs");
    let mark = pos2(window.on_timeline(1.0, 0.0).x, window.rect("Fires of the selection").center().y);
    window.drag(mark, mark);
    assert_eq!(window.scene().trace().unwrap().focus(window.scene().network()).0, neuron(window.scene(), 1));
}

#[test]
fn the_charge_chart_and_the_details_tell_the_charge() {
    let mut window = Window::open(converging());
    window.send("select 3");
    window.send("seek 7");
    window.click("Charge");
    window.0.get_by_label("0.4");
    window.0.hover_at(pos2(window.on_timeline(10.0, 0.0).x, window.rect("Charge of neuron 3").center().y));
    window.settle();
    assert!(window.shows("Tick 10: it fires") && window.shows("0.8"));
}

/// 1,000 outputs that each fire on each of 1,000 ticks.
#[test]
fn a_raster_of_a_million_fires_is_drawn_whole_and_its_rows_zoom() {
    let positions: Vec<_> = (0..1000).map(|nth| [nth / 100, nth / 10 % 10, nth % 10].map(f64::from)).collect();
    let mut file =
        nida(&positions, json!(Vec::from_iter((0..1000).map(|id| json!({"from": id, "to": id, "weight": 1})))));
    file["outputs"] = file["inputs"].clone();
    let pulses: String = (0..1000).map(|id| format!("0,{id}\n")).collect();
    let mut window = Window::open(Scene::new(simulate(&file, &format!("tick,neuron\n{pulses}"), Some(1000))));
    assert_eq!(window.scene().trial().log.len(), 1_000_000);

    window.click("Raster");
    let raster = window.1.0.take().unwrap();
    let inked = |row: &[egui::Color32]| row[9..row.len() - 10].iter().all(|pixel| pixel.a() > 0);
    assert!(raster.height() > 100 && raster.pixels().chunks(raster.width()).all(inked));

    let names = window.rect("Spike raster names");
    window.0.hover_at(names.center_top() + vec2(0.0, 0.1));
    window.0.event(egui::Event::Zoom(1000.0));
    window.settle();
    let third = names.center_top() + vec2(0.0, 44.0);
    window.drag(third, third);
    assert!(["2", "3"].contains(&selected(&window).as_str()), "{}", selected(&window));
    assert!(window.0.state().stage().panels().raster_rows.is_some_and(|[_, last]| last < 20.0));
    window.send("panels chart=Raster raster_rows=[500,510]");
    window.drag(third, third);
    assert!((500..510).contains(&selected(&window).parse::<u32>().unwrap()));
}

#[test]
fn every_tab_works_on_unusual_networks() {
    let mut far_ids = nida(&[[0.0; 3], [9.0, 0.0, 0.0]], json!([]));
    (far_ids["neurons"][1]["id"], far_ids["inputs"], far_ids["outputs"]) =
        (json!(4_000_000_000u32), json!([0]), json!([4_000_000_000u32]));
    far_ids["subnetworks"] =
        json!([{"name": "none", "kind": "", "neurons": []}, {"name": "none", "kind": "", "neurons": [0]}]);
    let cases = [(nida(&[], json!([])), ""), (far_ids, "0,0"), (pair(), ""), (pair(), "1000000,0")];
    for (file, pulses) in cases {
        let mut window = Window::open(Scene::new(simulate(&file, &format!("tick,neuron\n{pulses}"), None)));
        ["layout reading", "fold_all on", "rule fade", "slab", "charge_levels on", "next_fire"]
            .iter()
            .for_each(|command| window.send(command));
        for tab in TABS {
            window.click(tab);
            let chart = window.rect("Timeline").center_bottom() + vec2(0.0, 20.0);
            window.drag(chart, chart);
        }
        assert!(!window.shows("Dismiss") && !window.shows("Cannot draw"), "{file}");
    }
}

#[test]
fn the_next_trial_starts_clean() {
    let file = risp(&[1.0, 1.0], &[(0, 1, 1.0, 9)], json!({}));
    let mut window = Window::open(Scene::new(simulate(&file, "ASV 0 0 1\nRUN 5\nCA\nRUN 20\n", None)));
    ["trace fire=0@0", "seek 3"].iter().for_each(|command| window.send(command));
    window.press(Key::PageDown);
    assert_eq!((window.scene().trial_number(), window.time(), window.scene().trace().is_some()), (1, 0.0, false));
    assert!(window.scene().trial().log.is_empty());
    window.slide("Trial", 0.0);
    assert_eq!(window.scene().trial_number(), 0);
}

#[test]
fn keyframes_set_in_the_window_give_the_frames_of_render() {
    let folder = Folder::with(&pair());
    let origin = nidaviz::scene::Origin {
        input: Some(folder.path("in.csv")),
        ..nidaviz::scene::Origin::file(folder.path("net.json"))
    };
    let mut window = Window::open(Scene::open(origin).unwrap());
    window.send("speed 15");
    window.click_all(&["Script", "Add keyframe"]);
    ["orbit yaw=50", "palette print", "seek 4"].iter().for_each(|command| window.send(command));
    window.set("At second", 0.2);
    window.write(Role::TextInput, "Caption", "It arrives");
    window.click_all(&["jump to this tick", "Add keyframe", "Preview"]);
    window.slide("Second", 0.25);
    let frame = window.0.state().preview().unwrap();
    assert_eq!((frame.caption(), frame.scene().playback().time()), (Some("It arrives"), 4.75));
    window.click("Roll");
    assert!(window.0.state().preview().unwrap().scene().playback().time() > 4.75);
    window.click_all(&["Preview", "Save…"]);
    window.choose(&folder.path("talk.nvscript"), "Save");
    window.click_all(&["Film…", "Frames", "360p", "30 fps"]);
    window.write(Role::TextInput, "Save as", &format!("{}/", folder.path("window").display()));
    window.click("Export");

    folder.succeeds("render net.json --input in.csv --script talk.nvscript --size 640x360 --fps 30 --out batch/");
    let frames = |name: &str| {
        Vec::from_iter(folder.list(name).iter().map(|frame| std::fs::read(folder.path(name).join(frame)).unwrap()))
    };
    assert!(frames("window").len() == 10 && frames("window") == frames("batch"));
    assert_eq!(folder.read("talk.nvscript").lines().filter(|line| line.contains("camera yaw")).count(), 2);
}

#[test]
fn each_of_the_remaining_buttons_sends_its_command() {
    let mut window = Window::open(converging());
    window.send("select 0>3");
    let steps: [(&[&str], &str); 11] = [
        (&["Select source"], "select 0"),
        (&["View", "Colour-blind"], "palette colour-blind"),
        (&["Dark"], "palette dark"),
        (&["Add a run beside", "Run 1"], "run 1"),
        (&["Filter", "Full"], "visibility full"),
        (&["Ghost"], "visibility ghost"),
        (&["Excitatory"], "synapses excitatory"),
        (&["Clipping slab", "X"], "slab axis=x"),
        (&["Z"], "slab axis=z"),
        (&["Depth"], "slab axis=depth"),
        (&["Loop"], "loop [0, 40]"),
    ];
    for (labels, command) in steps {
        window.click_all(labels);
        assert!(window.stage().describe().contains(&crate::scene::said(command)[0]), "{command}");
    }
}
