use std::path::Path;

use glam::Vec2;
use nidaviz::scene::script::{Film, Script, line, moved, save_view};
use nidaviz::scene::{Command, Origin, PaletteName, Pose, Rule, Scene, Stage};

use crate::scene::{converging, example, said, with};
use crate::support::{Folder, assert_mentions, pair, project_file};

fn film(steps: &str) -> Film {
    let script = Script::parse(&format!("nidaviz-script 1\n{}", steps.replace(';', "\n")), Path::new("")).unwrap();
    Film::new(&script, converging().into(), Vec2::new(1600.0, 900.0)).unwrap()
}

fn staged(scene: Scene, commands: &str) -> Stage {
    let mut stage = Stage::from(scene);
    said(commands).into_iter().for_each(|command| stage.apply(command).unwrap());
    stage
}

#[test]
fn the_scripts_and_views_of_version_1_still_open() {
    let script = Script::read(&project_file("tests/samples/script-v1.nvscript")).unwrap();
    let film = Film::new(&script, converging().into(), Vec2::new(1600.0, 900.0)).unwrap();
    let last = film.at(film.seconds).unwrap();
    assert_eq!((film.seconds, last.scenes().len(), last.caption()), (9.0, 2, Some("The end")));
    for step in &script.steps {
        assert_eq!(line::parse(&line::write(&step.command).unwrap()).as_ref(), Ok(&step.command));
    }
    let view = Script::read(&project_file("tests/samples/view-v1.nvview")).unwrap().stage().unwrap();
    let scene = view.scene();
    assert_eq!(
        (scene.playback().time(), scene.view().rule, scene.view().palette),
        (12.25, Rule::Fade, PaletteName::Print)
    );
    assert_eq!((view.scenes().len(), scene.view().notes.len(), scene.trace().is_some()), (2, 1, true));
}

#[test]
fn any_text_survives_being_written() {
    for text in ["off", "12", "a=b", "# one", "two  words", "\"\\\n", "网络", "'quoted'", "[1]", "-0", "3>7"] {
        let note =
            Command::Note { element: nidaviz::scene::ElementName::Neuron(Default::default()), text: text.into() };
        for command in [Command::Caption(Some(text.into())), note] {
            assert_eq!(line::parse(&line::write(&command).unwrap()), Ok(command));
        }
    }
}

#[test]
fn a_faulty_line_is_named_with_its_cause() {
    let faults = [
        ("0 dance", "\"dance\" is not a command"),
        ("play", "starts with its second"),
        ("-1 play", "not a time"),
        ("1,5 play", "not a time"),
        ("0 speed fast", "expected a number"),
        ("0 speed", "missing value"),
        ("0 palette pink", "colour-blind"),
        ("0 caption two words", "between quotes"),
        ("0 caption \"open", "not closed"),
        ("0 caption “curly”", "straight"),
        ("0 camera yew=3", "yaw"),
        ("0 camera yaw=3 yaw=4", "twice"),
        ("9 play\n3 end", "after the end"),
    ];
    for (text, cause) in faults {
        let problem = Script::parse(&format!("nidaviz-script 1\n# a remark\n{text}"), Path::new("")).unwrap_err();
        assert_mentions(&problem.to_string(), &["line 3", cause]);
    }
    for (text, cause) in [("", "starts with"), ("0 play", "starts with"), ("nidaviz-script 2", "upgrade")] {
        assert_mentions(&Script::parse(text, Path::new("")).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn the_clock_follows_the_script() {
    let film = film("4 speed 1; 0 speed 2; 2 pause; 3 play; 5 seek 20; 6 play_backward");
    let ticks = [0.0, 1.5, 2.5, 3.5, 4.5, 5.5, 8.0].map(|second| film.at(second).unwrap().scene().playback().time());
    assert_eq!((ticks, film.seconds), ([0.0, 3.0, 4.0, 5.0, 6.5, 20.5, 19.0], 27.0));
}

#[test]
fn the_camera_eases_through_its_keyframes_without_overshoot() {
    let film = film(
        "1 camera yaw=0; 3 camera yaw=40; 5 camera yaw=400 zoom=4; 6 camera yaw=0 ease=cut; 8 camera yaw=10 ease=linear",
    );
    let yaw = |second: f64| film.pose_at(second).unwrap().yaw;
    assert_eq!([0.0, 1.0, 3.0, 5.0, 5.9, 6.0, 6.5, 9.0].map(yaw), [0.0, 0.0, 40.0, 400.0, 400.0, 0.0, 2.5, 10.0]);
    let speeds: Vec<_> =
        (0..400).map(|step| 1.0 + f64::from(step) / 100.0).map(|at| 100.0 * (yaw(at + 0.01) - yaw(at))).collect();
    assert!(speeds[0] < 1.0 && speeds[200] > 20.0 && speeds[399] < 5.0);
    assert!(speeds.windows(2).all(|pair| pair[0] >= 0.0 && (pair[1] - pair[0]).abs() < 6.0));
    assert!((film.pose_at(4.0).unwrap().zoom - 2.0).abs() < 1e-3);
}

#[test]
fn a_keyframe_gives_back_the_camera_that_it_was_taken_from() {
    let camera =
        with(converging(), &said("orbit yaw=200 pitch=35 roll=10; zoom factor=40 about=[0.3,0.1,0]")).view().camera;
    let pose = Pose::of(&camera, 1.5, 170.0);
    let again = pose.camera(1.5);
    assert!((pose.yaw - 170.0).abs() <= 180.0 && again.orientation.angle_between(camera.orientation) < 0.005);
    assert!(
        again.target.distance(camera.target) < 1e-3 * camera.distance
            && (again.distance / camera.distance - 1.0).abs() < 1e-3
    );
}

#[test]
fn a_caption_fades_in_and_out() {
    let film = film("1 caption Hello; 2 scale 2; 3 caption none; 4 end");
    let strength = |second| film.at(second).map(|stage| stage.caption().map(|_| stage.caption_strength)).unwrap();
    assert_eq!([0.5, 1.15, 2.0, 2.85, 3.5].map(strength), [None, Some(0.5), Some(1.0), Some(0.5), None]);
}

#[test]
fn a_saved_view_reopens_exactly_even_after_its_folder_moves() {
    let folder = Folder::with(&pair());
    std::fs::create_dir(folder.path("here")).unwrap();
    ["net.json", "in.csv"]
        .iter()
        .for_each(|name| std::fs::rename(folder.path(name), folder.path("here").join(name)).unwrap());
    let origin = Origin {
        input: Some(folder.path("here/in.csv")),
        ticks: Some(30),
        ..Origin::file(folder.path("here/net.json"))
    };
    let commands = "add_run; trace fire=1@5 direction=both; orbit yaw=33.3 pitch=-71 roll=5; zoom factor=1.7 about=[0.1,0.2,0.3]; \
        rule fade; fade_after 3; ghost_opacity 0.31; only_busy more_than=0; only_recent 9; synapses excitatory; slab axis=y at=0.4; \
        toggle element=0 visible=on neighbours=on; note element=0>1 text=\"a \\\"note\\\"\"; select 1; loop [1, 7.5]; speed 3; \
        scale 0.7; palette colour-blind; layout reading; panels side=Filter chart=Raster raster_rows=[0.1,1.7]; pause; seek 3.14159";
    let stage = staged(Scene::open(origin).unwrap(), commands);
    save_view(&stage, &folder.path("here/my.nvview")).unwrap();
    std::fs::rename(folder.path("here"), folder.path("there")).unwrap();

    let again = Script::read(&folder.path("there/my.nvview")).unwrap().stage().unwrap();
    assert_eq!(
        (again.layout(), again.panels(), again.current(), again.scenes().len()),
        (stage.layout(), stage.panels(), 1, 2)
    );
    for (new, old) in again.scenes().iter().zip(stage.scenes()) {
        assert_eq!(
            (new.view(), new.playback(), new.selection(), new.run()),
            (old.view(), old.playback(), old.selection(), old.run())
        );
        assert_eq!(new.trace().is_some(), old.trace().is_some());
    }
}

#[test]
fn a_keyframe_holds_only_what_has_changed() {
    let steps = [
        "palette print; fold_all off",
        "add_run; note element=0 text=hi",
        "close_run; clear_notes; enter \"fear left\"",
    ];
    let (mut wanted, mut stage) = (Stage::from(example("Agent")), Stage::from(example("Agent")));
    for step in steps {
        said(step).into_iter().for_each(|command| wanted.apply(command).unwrap());
        let sent = stage.change_to(&wanted).unwrap();
        assert!(sent.len() <= 4 && stage.describe() == wanted.describe(), "{sent:?}");
        assert_eq!(stage.change_to(&wanted), Ok(Vec::new()));
    }
}

#[test]
fn a_script_saved_in_another_folder_still_finds_its_files() {
    let text = "nidaviz-script 1\n# 2 input old.csv\n1  speed 2 # slow\n2 input data/in.csv\n";
    let root = tempfile::tempdir().unwrap();
    let there = moved(text, &root.path().join("talks"), root.path());
    assert_eq!(there.replace("\\\\", "/"), text.replace("data/in", "talks/data/in"));
}
