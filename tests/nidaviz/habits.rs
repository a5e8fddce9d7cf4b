//! Opening, saving and reloading files in the window, and the rest of what any program is expected to do.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Modifiers, Role, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use nidaviz::scene::{Command, Element, Origin, PaletteName, Scene};
use serde_json::json;

use crate::harness::Window;
use crate::scene::{converging, neuron};
use crate::support::{Folder, pair, project_file};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_files(window: &mut Window, files: &[PathBuf]) {
    window
        .0
        .input_mut()
        .dropped_files
        .extend(files.iter().map(|file| Arc::new(Dropped(file.clone())) as egui::DroppedFileHandle));
    window.settle();
}

pub fn opened(folder: &Folder) -> Window {
    let origin = Origin { input: Some(folder.path("in.csv")), ..Origin::file(folder.path("net.json")) };
    Window::with(Scene::open(origin).unwrap().into(), Some(folder.path("settings")), 1.0)
}

/// Clicks the window's close button, and says whether the window stays.
pub fn refuses_to_close(window: &mut Window) -> bool {
    window.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.0.step();
    let stays = window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
    window.settle();
    stays
}

#[test]
fn the_dialog_opens_a_network_then_its_input_and_remembers_them() {
    let folder = Folder::with(&pair());
    let mut window = Window::with(converging().into(), Some(folder.path("settings")), 1.0);
    window.click_all(&["File", "Open… Ctrl+O"]);
    window.write(Role::TextInput, "File name", &folder.path("").to_string_lossy());
    window.press(Key::Enter);
    window.click_all(&["net.json", "Open file"]);
    assert_eq!((window.scene().network().name(), window.scene().run().fire_count()), ("net", 0));
    window.click_all(&["Input", "Choose a file…", "in.csv", "Open file"]);
    assert_eq!(window.scene().run().fire_count(), 2);
    window.click_all(&["File", "Open beside… Ctrl+Shift+O", "net.json", "Open file"]);
    assert_eq!(Vec::from_iter(window.stage().scenes().iter().map(|scene| scene.run().fire_count())), [2, 0]);

    drop(opened(&folder));
    let mut next = Window::with(converging().into(), Some(folder.path("settings")), 1.0);
    next.click_all(&["File", "net.json with in.csv"]);
    assert_eq!((next.scene().network().name(), next.scene().run().fire_count()), ("net", 2));
}

#[test]
fn the_recent_files_of_version_1_are_listed() {
    let folder = Folder::with(&pair());
    std::fs::copy(project_file("tests/samples/recent-v1.json"), folder.path("recent.json")).unwrap();
    let mut window = Window::with(converging().into(), Some(folder.path("")), 1.0);
    window.click_all(&["File", "xor.json with xor.csv"]);
    assert_eq!((window.scene().network().name(), window.scene().trial().ticks), ("XOR", 50));
}

#[test]
fn dropped_files_open_by_their_content_and_a_bad_one_loses_nothing() {
    let (folder, mut window) = (Folder::with(&pair()), Window::open(converging()));
    folder.write("network.txt", pair().to_string());
    folder.write("broken.json", "{\"format\": 1");
    drop_files(&mut window, &[folder.path("in.csv"), folder.path("network.txt")]);
    assert_eq!(window.scene().run().fire_count(), 2);
    drop_files(&mut window, &[folder.path("broken.json")]);
    assert!(window.shows("broken.json") && window.scene().run().fire_count() == 2);
    window.click("Dismiss");
    drop_files(&mut window, &[project_file("tests/samples/script-v1.nvscript")]);
    assert!(window.shows("The script lasts 9.0 seconds"));
}

#[test]
fn a_changed_file_is_reloaded_and_the_view_stays() {
    let folder = Folder::with(&pair());
    let mut window = opened(&folder);
    ["orbit yaw=30", "select 1", "seek 2"].iter().for_each(|command| window.send(command));
    let view = window.view().clone();
    folder.write("net.json", "{\"format\": \"nida-net");
    window.until("the complaint", |window| window.shows("net.json:"));
    let mut weaker = pair();
    weaker["synapses"][0]["weight"] = json!(0.25);
    folder.write("new.json", weaker.to_string());
    std::fs::rename(folder.path("new.json"), folder.path("net.json")).unwrap();
    window.until("the reload", |window| window.scene().run().fire_count() == 1);
    assert_eq!((window.view(), window.time()), (&view, 2.0));
    assert!(
        !window.shows("net.json:") && window.scene().selection() == Some(Element::Neuron(neuron(window.scene(), 1)))
    );
    folder.write("in.csv", "tick,neuron\n0,0\n1,0\n2,0\n");
    window.until("the new input", |window| window.scene().run().fire_count() == 4);
}

#[test]
fn a_view_saved_in_the_window_reopens_there_and_in_render() {
    let folder = Folder::with(&pair());
    let mut window = opened(&folder);
    ["orbit yaw=30", "palette print", "seek 2.5", "note element=1 text=late"]
        .iter()
        .for_each(|command| window.send(command));
    window.click_all(&["Raster", "Examples", "XOR"]);
    assert!(window.shows("Your notes"));
    let (view, panels) = (window.view().clone(), window.stage().panels().clone());
    window.click("Save first…");
    window.choose(&folder.path("in.csv"), "Replace");
    assert!(folder.read("in.csv").starts_with("tick") && window.shows("Your notes"));
    window.click("Save first…");
    window.choose(&folder.path("my.nvview"), "Save");
    assert_eq!(window.scene().network().name(), "XOR");
    window.click_all(&["File", "my.nvview"]);
    assert_eq!((window.view(), window.stage().panels(), window.time()), (&view, &panels, 2.5));

    let by_options =
        "net.json --input in.csv --at 2.5 --palette print --do 'orbit yaw=30' --do 'note element=1 text=late'";
    window.send("fit");
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.choose(&folder.path("my.nvview"), "Replace");
    folder.succeeds("render my.nvview --size 320x180 --out saved.png");
    folder.succeeds(&format!("render {by_options} --do fit --size 320x180 --out plain.png"));
    assert!(std::fs::read(folder.path("saved.png")).unwrap() == std::fs::read(folder.path("plain.png")).unwrap());
}

#[test]
fn closing_asks_about_an_unsaved_script() {
    let mut window = Window::open(converging());
    assert!(!refuses_to_close(&mut window));
    window.click_all(&["Script", "Add keyframe"]);
    assert!(refuses_to_close(&mut window));
    window.click("Cancel");
    assert!(refuses_to_close(&mut window));
    window.click("Discard");
    assert!(!refuses_to_close(&mut window));
}

#[test]
fn a_network_with_an_examples_name_can_be_come_back_to() {
    let mut file = pair();
    file["name"] = json!("XOR");
    let folder = Folder::with(&file);
    let mut window = opened(&folder);
    window.click_all(&["Examples", "XOR", "Examples", "Back to XOR"]);
    assert_eq!(window.scene().network().neurons().len(), 2);
}

#[test]
fn a_long_run_leaves_the_window_alive_and_can_be_cancelled() {
    // One fire and ten thousand arrivals on every tick, for hours.
    let mut synapses = vec![json!({"from": 0, "to": 1, "weight": 0}); 10_000];
    synapses.push(json!({"from": 0, "to": 0, "weight": 1}));
    let folder = Folder::with(&crate::support::nida(&[[0.0; 3], [1.0; 3]], json!(synapses)));
    let endless = Origin {
        input: Some(folder.path("in.csv")),
        ticks: Some(2_000_000_000),
        ..Origin::file(folder.path("net.json"))
    };
    let mut window = Window::open(converging());
    window.0.state_mut().send(Command::Open(endless));
    window.0.state_mut().send(Command::Palette(PaletteName::Print));
    while !window.shows(" s, tick ") {
        assert!(window.0.state().is_busy());
        window.0.step();
    }
    assert_eq!(window.view().palette, PaletteName::Print);
    // Settling waits for every thread, so the run has really stopped.
    window.click("Cancel");
    assert!(window.scene().network().name() == "test" && !window.shows("Opening…"));
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let folder = Folder::with(&pair());
    let mut window = opened(&folder);
    for tab in ["Raster", "Script", "Charge", "Filter", "Counts", "Help"] {
        window.click(tab);
        window.0.remove_cursor();
        window.0.run_steps(20);
        let delay = window.0.output().viewport_output[&ViewportId::ROOT].repaint_delay;
        assert_eq!(delay, std::time::Duration::MAX, "with {tab} open");
    }
    assert!(window.shows("Play or pause"));
    window.click("Close");
    assert!(!window.shows("Play or pause"));
}

#[test]
fn a_dense_screen_picks_what_is_under_the_pointer() {
    let mut window = Window::with(converging().into(), None, 1.75);
    let element = Element::Neuron(neuron(window.scene(), 2));
    window.drag(window.place_of(element), window.place_of(element));
    assert_eq!(window.scene().selection(), Some(element));
}

#[test]
fn the_export_dialog_writes_a_transparent_still() {
    let (folder, mut window) = (Folder::with(&pair()), Window::open(converging()));
    window.press_with(Modifiers::COMMAND, Key::E);
    window.write(Role::TextInput, "Save as", &folder.path("figure.mp4").to_string_lossy());
    window.click_all(&["WebM", "GIF", "Still", "360p", "Transparent ground", "Export"]);
    let file = std::io::Cursor::new(std::fs::read(folder.path("figure.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!((reader.info().size(), reader.next_row().unwrap().unwrap().data()[3]), ((640, 360), 0));
}

#[test]
fn each_preset_of_the_export_dialog_takes_effect() {
    let (folder, mut window) = (Folder::with(&pair()), Window::open(converging()));
    window.click_all(&["Export…", "GIF", "MP4"]);
    for (label, value) in [("From tick", 0.0), ("To tick", 10.0), ("Ticks per second", 10.0)] {
        window.set(label, value);
    }
    for fps in [25, 30, 60, 120, 240] {
        window.click(&format!("{fps} fps"));
        assert!(window.shows(&format!("{fps} frames, 1.0 seconds")), "{fps}");
    }
    window.click("Cancel");
    for (label, width) in [("720p", 1280), ("1080p", 1920), ("4K", 3840), ("8K", 7680)] {
        let path = folder.path(&format!("{label}.png"));
        window.click("Export…");
        window.write(Role::TextInput, "Save as", &path.to_string_lossy());
        window.click_all(&[label, "Export"]);
        let reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
        assert_eq!(reader.info().size(), (width, width * 9 / 16));
    }
}

#[test]
fn a_preview_rolls_and_holds() {
    let mut window = Window::open(converging());
    window.send("speed 1");
    window.click_all(&["Script", "Add keyframe", "Preview"]);
    let time = |window: &Window| window.0.state().preview().unwrap().scene().playback().time();
    window.click("Hold");
    let held = time(&window);
    window.0.run_steps(5);
    assert_eq!(time(&window), held);
    window.click("Roll");
    assert!(time(&window) > held);
}

#[test]
fn each_entry_of_the_file_menu_opens_its_dialog() {
    let folder = Folder::with(&pair());
    std::fs::create_dir(folder.path("deeper")).unwrap();
    let mut window = opened(&folder);
    let entries: [(&[&str], &str); 4] = [
        (&["File", "Open input… Ctrl+I"], "Open a stimulus"),
        (&["File", "Save network… Ctrl+S"], "Save the network"),
        (&["File", "Save view… Ctrl+Shift+S"], "Save the view"),
        (&["Script", "Load…"], "or a script"),
    ];
    for (labels, title) in entries {
        window.click_all(labels);
        window.click("deeper/");
        assert!(window.shows(title) && !window.shows("in.csv"), "{title}");
        window.click_all(&["Up", "in.csv", "Cancel"]);
    }
    window.send("edit element=0>1 value=0.1");
    window.click_all(&["File", "Reload F5", "Discard"]);
    assert_eq!(window.scene().run().fire_count(), 2);
}

#[test]
fn an_export_counts_its_frames_and_can_be_stopped() {
    let (folder, mut window) = (Folder::with(&pair()), Window::open(converging()));
    window.click_all(&["Export…", "Frames", "360p", "25 fps"]);
    window.write(Role::TextInput, "Save as", &format!("{}/", folder.path("frames").display()));
    for (label, value) in [("From tick", 10.0), ("To tick", 30.0), ("Ticks per second", 0.01), ("Orbit, °/s", 5.0)] {
        window.set(label, value);
    }
    window.0.get_by_label("Export").click();
    window.0.run_steps(3);
    assert!(window.shows("of 50000"));
    window.click("Stop export");
    assert!(window.shows("cancelled") && !folder.path("frames").exists());
}
