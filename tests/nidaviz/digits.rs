//! The views of a network that reads images.

use egui::{Key, vec2};
use glam::{UVec2, Vec2};
use nidaviz::scene::script::{Film, Script, save_view};
use nidaviz::scene::{Layout, Origin, Scene, Stage};
use nidaviz::task::answer_of;
use nidaviz::video::Studio;

use crate::habits::drop_files;
use crate::harness::Window;
use crate::scene::{said, with};
use crate::support::{Folder, gpu, pair, project_file};

fn digits(name: &str) -> Scene {
    Scene::open(Origin::file(project_file(&format!("networks/digits/{name}.json")))).unwrap()
}

fn sample(window: &Window) -> (Option<usize>, Option<&str>) {
    window.scene().sample().map(|sample| (sample.number, sample.label.as_deref())).unwrap()
}

#[test]
fn a_data_set_is_browsed_sample_by_sample() {
    let mut window = Window::open(digits("0"));
    assert_eq!(window.stage().layout(), Layout::Reading);
    window.click_all(&["Input", "Next", "Next", "Previous"]);
    assert_eq!(sample(&window), (Some(1), Some("1")));
    window.click("Sample 15");
    window.press(Key::PageDown);
    assert_eq!(sample(&window), (Some(16), Some("6")));
    window.set("Sample", 99.0);
    window.press(Key::PageDown);
    assert_eq!(sample(&window), (Some(99), Some("9")));
    let alone = Scene::open(Origin { sample: Some(99), ..window.scene().origin().clone() }).unwrap();
    assert!(window.scene().playback().playing && window.scene().run() == alone.run());

    drop_files(&mut window, &[project_file("networks/digits/sample-images.idx.gz")]);
    assert_eq!(sample(&window), (Some(0), None));
    window.click("Labels…");
    window.choose(&project_file("networks/digits/sample-labels.idx"), "Open file");
    assert_eq!(sample(&window), (Some(0), Some("0")));
    let together = ["sample-labels.idx", "3.json", "sample-images.idx.gz"];
    drop_files(&mut window, &together.map(|name| project_file(&format!("networks/digits/{name}"))));
    assert_eq!((window.scene().network(), sample(&window)), (digits("3").network(), (Some(0), Some("0"))));
}

#[test]
fn a_drawing_runs_and_is_part_of_a_saved_view() {
    let (folder, mut window) = (Folder::with(&pair()), Window::open(digits("1")));
    window.click_all(&["Input", "Draw"]);
    let canvas = window.rect("Drawing");
    window.drag(canvas.lerp_inside(vec2(0.2, 0.1)), canvas.lerp_inside(vec2(0.2, 0.6)));
    // It is framed as MNIST's digits are: 20 pixels high, in the middle.
    let values = &window.scene().sample().unwrap().values;
    let inked: Vec<_> = (0..784).filter(|&at| values[at] > 127.0).map(|at| (at % 28, at / 28)).collect();
    assert!(
        inked.iter().all(|&(x, y)| (12..=16).contains(&x) && (4..=24).contains(&y)) && inked.len() > 35,
        "{inked:?}"
    );
    assert!(window.scene().playback().playing && !window.scene().trial().pulses().is_empty());
    window.drag(canvas.lerp_inside(vec2(0.2, 0.1)), canvas.lerp_inside(vec2(0.7, 0.1)));
    assert_eq!(window.scene().samples().drawing.as_ref().unwrap().len(), 2);

    save_view(window.stage(), &folder.path("drawn.nvview")).unwrap();
    assert_eq!(
        Script::read(&folder.path("drawn.nvview")).unwrap().stage().unwrap().scene().run(),
        window.scene().run()
    );
    window.click("Clear");
    assert!(window.scene().trial().pulses().is_empty());
}

#[test]
fn a_cell_of_the_votes_opens_its_network_on_the_same_sample() {
    let mut window = Window::open(with(digits("ensemble"), &said("sample 13")));
    let (ensemble, ballots) = (window.scene().samples().ensemble.clone().unwrap(), window.scene().ballots().unwrap());
    let member = ballots.iter().rposition(|ballot| ballot[0].is_some()).unwrap();
    let class = &ensemble.classes()[ballots[member][0].unwrap() as usize];
    window.click_all(&["Votes", &format!("Member {member}, for {class}")]);
    let scene = window.scene();
    assert_eq!((scene.network(), sample(&window)), (&*ensemble.members()[member].network, (Some(13), Some("3"))));
    assert_eq!(answer_of(scene.network(), scene.trial()), Some(0));

    let output = scene.network().neuron(scene.network().outputs()[0]).id;
    window.send(&format!("edit element={output} value=1000"));
    assert_eq!(window.scene().ballots().unwrap()[member], [None]);
    window.press_with(egui::Modifiers::COMMAND, Key::S);
    let folder = Folder::with(&pair());
    window.choose(&folder.path("member.json"), "Save");
    assert!(!window.scene().edits().are_unsaved && folder.read("member.json").contains("nida-network"));
}

#[test]
fn the_scan_inks_the_image_as_it_passes() {
    let size = UVec2::new(640, 360);
    let mut studio = Studio::new(gpu(), size).unwrap();
    let mut inked = |tick: u32| {
        let stage = Stage::from(with(digits("0"), &said(&format!("legend off; seek {tick}"))));
        let (flank, input) =
            (stage.panes(size.as_vec2())[0].flanks.unwrap()[0], stage.scene().view().palette.colours().input);
        let rgba = studio.still(&stage).unwrap();
        rgba.chunks(4)
            .enumerate()
            .filter(|(at, pixel)| ((at % 640) as f32) < flank.max.x && pixel[..3] == input)
            .count()
    };
    let encoder = digits("0").network().protocol().unwrap().encoder.clone();
    let [start, half, end] = [0, 14, 28].map(|step| inked(step * encoder.interval()));
    assert!(start == 0 && half > end / 5 && half < 4 * end / 5, "{start}, {half}, {end}");
}

#[test]
fn the_shipped_script_reads_a_0_a_5_and_a_2_to_the_end() {
    let script = Script::read(&project_file("recordings/reading-digits.nvscript")).unwrap();
    let film = Film::new(&script, digits("0").into(), Vec2::new(1920.0, 1080.0)).unwrap();
    let moments = (0..=film.seconds as u32 * 4).map(|quarter| film.at(f64::from(quarter) / 4.0).unwrap());
    let finished = moments.filter(|stage| {
        stage.layout() == Layout::Reading && stage.scene().playback().time() == stage.scene().playback().end
    });
    let mut labels: Vec<_> = finished.map(|stage| stage.scene().sample().unwrap().label.clone().unwrap()).collect();
    labels.dedup();
    assert_eq!(labels, ["0", "5", "2"]);
}
