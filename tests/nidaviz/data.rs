//! Data sets, encoders and `eval`.

use std::sync::Arc;

use image::{GrayImage, Rgba, RgbaImage};
use nidaviz::formats::{OpenRequest, Source, data};
use nidaviz::learn::{Choices, EncoderKind, Preset, Settings, evolve};
use nidaviz::network::Axis;
use nidaviz::sim::{RunOptions, Simulator, Stimulus};
use nidaviz::task::{Classification, Encoded, answer_of, answers, puzzles, stimulus};
use serde_json::{Value, json};

use crate::evolution::with_digits;
use crate::support::{Folder, assert_mentions, fires, nida, pair, project_file};

/// Its inputs fire whenever they are pulsed, so its fires show what the encoder does.
fn echo(inputs: usize, encoder: Value) -> Value {
    let mut file = nida(&vec![[0.0; 3]; inputs], json!([]));
    file["task"] = json!({"encoder": encoder, "ticks": 40, "window": {"start": 0, "end": 40}, "classes": ["yes"]});
    file
}

fn fires_on(folder: &Folder, input: &str, sample: usize) -> String {
    let request = OpenRequest {
        source: folder.path("net.json"),
        input: Some(folder.path(input)),
        sample: Some(sample),
        ..Default::default()
    };
    fires(&request.open().unwrap().run)
}

#[test]
fn each_encoder_pulses_as_stated() {
    let features = json!([{"name": "a", "low": 0, "high": 10}, {"name": "B", "low": -1, "high": 1}]);
    for (inputs, encoder, expected) in [
        (2, json!({"kind": "rate", "features": features, "pulses": 4, "interval": 3}), "0,0 0,1 3,1 6,1 9,1"),
        (2, json!({"kind": "latency", "features": features, "steps": 5, "interval": 2}), "0,1 6,0"),
        (8, json!({"kind": "bins", "features": features, "bins": 4}), "0,1 0,7"),
    ] {
        let folder = Folder::with(&echo(inputs, encoder));
        folder.write("d.csv", "b,note,a\n0,x,0\n7,y,3\n");
        assert_eq!(fires_on(&folder, "d.csv", 1), expected);
    }
    for (inputs, by, expected) in [(2, "columns", "0,0 10,0 10,1"), (3, "rows", "0,0 0,2 5,2")] {
        let scan = json!({"kind": "scan", "width": 3, "height": 2, "by": by, "interval": 5, "threshold": 128});
        let folder = Folder::with(&echo(inputs, scan));
        folder.write("i.idx", [0, 0, 8, 3, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 255, 127, 128, 0, 0, 200]);
        assert_eq!(fires_on(&folder, "i.idx", 0), expected);
    }
}

#[test]
fn batches_answer_as_single_runs_do_under_every_encoder() {
    let [symmetry, lines] = ["symmetry", "lines"].map(|name| puzzles::named(name).unwrap());
    let digits = data::built_in("digits").unwrap();
    let by = |encoder| Choices { encoder: Some(encoder), class: Some("asymmetric".into()), ..Choices::default() };
    for (name, data, choices) in [
        (None, &symmetry, by(EncoderKind::Rate)),
        (None, &symmetry, by(EncoderKind::Latency)),
        (None, &symmetry, by(EncoderKind::Bins)),
        (Some("lines"), &lines, Choices::default()),
        (Some("digits"), &digits, Choices { scan_by: Some(Axis::Rows), class: Some("2".into()), ..Choices::default() }),
    ] {
        let Preset { protocol, settings } = Preset::for_data(name, data, &choices).unwrap();
        let task = Classification::new(&protocol, data, 1000).unwrap();
        let encoded = Encoded::new(&protocol, data).unwrap();
        // A short search may end with a network that answers every sample alike, which would prove little.
        let tells_samples_apart = |seed| {
            let network = Arc::new(evolve(&task, &Settings { seed, generations: 200, ..settings.clone() }).unwrap());
            let trials = (0..data.len()).map(|at| stimulus(&network, encoded.sample(at).unwrap()).unwrap());
            let simulator = Simulator::new(network.clone()).unwrap();
            let run = simulator.run(Stimulus::new(trials.collect()), &RunOptions::default()).unwrap();
            let expected: Vec<_> = run.trials.iter().map(|trial| answer_of(&network, trial)).collect();
            assert_eq!(answers(&network, data).unwrap(), expected);
            expected.iter().any(|answer| *answer != expected[0])
        };
        assert!((0..5).any(tells_samples_apart), "{choices:?}");
    }
}

#[test]
fn a_table_is_learnt_alike_however_it_was_saved() {
    let rows = (0..60).map(|at| (f64::from(at % 3) + f64::from(at) / 200.0, at * 7 % 11, at % 3));
    let clean: String = rows.clone().map(|(size, noise, kind)| format!("{size},{noise},{kind}\n")).collect();
    let spreadsheet = rows
        .enumerate()
        .map(|(at, (size, noise, kind))| format!("{at};\"{size}\";{noise};{kind}.0\r\n").replace('.', ","));
    let folder = Folder::with(&pair());
    let networks = [
        format!("size,noise,kind\n{clean}"),
        format!("\u{feff}My shells\r\n\r\n;Size;Noise;KIND\r\n{}", spreadsheet.collect::<String>()),
    ]
    .map(|table| {
        folder.write("shells.csv", table);
        folder.succeeds("evolve shells.csv --label kind --encoder bins --out n.json");
        folder.succeeds("eval n.json --data shells.csv --report r.json");
        assert_eq!(folder.report("r.json")["confusion"], json!([[20, 0, 0, 0], [0, 20, 0, 0], [0, 0, 20, 0]]));
        assert_mentions(&folder.fails("run n.json --input shells.csv --sample 5", 0), &["answer is 2; the label is 2"]);
        folder.read("n.json")
    });
    assert!(networks[0] == networks[1]);

    assert_mentions(&folder.fails("evolve shells.csv --out m.json", 1), &["shells.csv", "--label"]);
    for (table, cause) in
        [("size,noise,kind\n1,2,0\n1,,1", "line 3"), ("size,kind\n1,0", "\"noise\""), ("size,noise\n1,0", "\"kind\"")]
    {
        folder.write("bad.csv", table);
        assert_mentions(&folder.fails("eval n.json --data bad.csv", 1), &[cause]);
    }
}

#[test]
fn a_png_is_read_whatever_its_ground_and_size() {
    let folder = Folder::with(&pair());
    folder.write("net.json", std::fs::read(project_file("networks/digits/7.json")).unwrap());
    let open = |input: Option<&str>, sample| {
        let request = OpenRequest {
            source: folder.path("net.json"),
            input: input.map(|name| folder.path(name)),
            sample,
            ..Default::default()
        };
        request.open().unwrap().run.trials[0].stimulus.sample().unwrap().values.clone()
    };
    let seven = open(None, Some(7));
    let ink = GrayImage::from_vec(28, 28, seven.iter().map(|&value| value as u8).collect()).unwrap();
    let paints: [fn(u8) -> [u8; 4]; 3] = [|v| [v, v, v, 255], |v| [255 - v, 255 - v, 255 - v, 255], |v| [0, 0, 90, v]];
    for paint in paints {
        RgbaImage::from_fn(28, 28, |x, y| Rgba(paint(ink[(x, y)][0]))).save(folder.path("d.png")).unwrap();
        assert_eq!(open(Some("d.png"), None), seven);
        let in_a_corner = |x: u32, y: u32| Rgba(paint(ink.get_pixel_checked(x / 7, y / 7).map_or(0, |pixel| pixel[0])));
        RgbaImage::from_fn(500, 300, in_a_corner).save(folder.path("d.png")).unwrap();
        let framed = open(Some("d.png"), None);
        let differing = framed.iter().zip(&seven).filter(|(a, b)| (**a >= 128.0) != (**b >= 128.0)).count();
        assert!(differing < 15, "{differing}");
    }
}

#[test]
fn bad_data_gets_a_clear_error() {
    let folder = with_digits();
    folder.write("7.json", std::fs::read(project_file("networks/digits/7.json")).unwrap());
    let (images, labels) =
        (std::fs::read(folder.path("images")).unwrap(), std::fs::read(folder.path("labels")).unwrap());
    folder.write("cut.gz", &images[..5000]);
    folder.write("cut", &labels[..50]);
    folder.write("few", [0, 0, 8, 1, 0, 0, 0, 1, 7]);
    folder.write("tiny", [0, 0, 8, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 9, 9]);
    folder.write("vast", [[0, 0, 8, 3].as_slice(), &[255; 12]].concat());
    for (images, labels, causes) in [
        ("cut.gz", "labels", ["cut.gz", "cut short"]),
        ("images", "cut", ["cut short", "100 values"]),
        ("images", "few", ["1 labels for 100", "images"]),
        ("labels", "images", ["labels", "where images were expected"]),
        ("tiny", "few", ["28x28", "2x1"]),
        ("vast", "labels", ["vast", "cut short"]),
        ("in.csv", "labels", ["in.csv", "not an IDX"]),
    ] {
        assert_mentions(&folder.fails(&format!("eval 7.json --images {images} --labels {labels}"), 1), &causes);
    }
    assert_mentions(&folder.fails("run 7.json --input images --sample 100", 1), &["0 to 99"]);
    assert_mentions(&folder.fails("run net.json --input images", 1), &["net.json", "no encoder"]);
    assert_mentions(&folder.fails("run 7.json --member 1", 1), &["not an ensemble"]);
    folder.write(
        "7.json",
        folder.read("7.json").replace("\"height\":28", "\"height\":20").replace("\"width\":28", "\"width\":20"),
    );
    assert_mentions(&folder.fails("run 7.json", 1), &["needs 20 inputs", "has 28"]);
}

#[test]
fn eval_prints_weighted_and_plain_votes_and_both_tables() {
    let member = |weight: f64, class: &str, bin: u32| {
        let mut network = echo(2, json!({"kind": "bins", "features": [{"name": "x", "low": 0, "high": 1}], "bins": 2}));
        (network["outputs"], network["task"]["classes"]) = (json!([bin]), json!([class]));
        json!({"weight": weight, "network": network})
    };
    let members = [member(1.0, "low", 0), member(1.0, "low", 1), member(1.0, "low", 1), member(3.0, "high", 1)];
    let folder = Folder::with(&json!({"format": "nida-ensemble", "version": 1, "members": members}));
    folder.write("d.csv", "x,label\n0,low\n1,high\n1,high\n0,high\n");
    let printed = String::from_utf8(folder.succeeds("eval net.json --data d.csv").stdout).unwrap();
    let printed = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(
        &printed,
        &[
            "75.00% on 4 samples, with 4 networks",
            "25.00% by plain",
            "high 3 2 66.67%",
            "low high none high 1 2 0 low 1 0 0",
        ],
    );
    assert_mentions(&folder.fails("run net.json --member 3 --input d.csv --sample 1", 0), &["answer is high"]);
}

#[test]
fn a_recording_keeps_the_task_and_the_sample() {
    let folder = Folder::with(&pair());
    let request =
        OpenRequest { source: project_file("networks/digits/2.json"), sample: Some(12), ..Default::default() };
    let run = request.open().unwrap().run;
    let mut bytes = Vec::new();
    nidaviz::formats::recording::write(&mut bytes, &run).unwrap();
    folder.write("r.nvrec", bytes);
    assert!(matches!(Source::read(&folder.path("r.nvrec")).unwrap(), Source::Recording(read) if read == run));
    assert_eq!(run.trials[0].stimulus.sample().unwrap().label.as_deref(), Some("2"));
}

#[test]
fn the_shipped_networks_keep_the_published_protocol_and_read_digits() {
    let Source::Ensemble(ensemble) = Source::read(&project_file("networks/digits/ensemble.json")).unwrap() else {
        panic!()
    };
    let singles = (0..10)
        .map(|digit| Source::read(&project_file(&format!("networks/digits/{digit}.json"))).unwrap().network().clone());
    let (singles, digits): (Vec<_>, _) = (singles.collect(), data::built_in("digits").unwrap());
    assert!(ensemble.members().len() <= 260);
    for network in ensemble.members().iter().map(|member| &member.network).chain(&singles) {
        let protocol = network.protocol().unwrap();
        assert_eq!(
            (network.inputs().len(), network.outputs().len(), protocol.ticks, &protocol.window),
            (28, 1, 500, &(450..500))
        );
        assert!(network.to_draft().synapses.iter().all(|synapse| synapse.delay.is_none()));
    }
    let right = |given: &[Option<u32>], wanted: &dyn Fn(u32) -> Option<u32>| {
        given.iter().zip(digits.labels()).filter(|&(&given, &label)| given == wanted(label)).count()
    };
    assert!(right(&ensemble.answers(&ensemble.ballots(&digits).unwrap(), true), &Some) > 90);
    for (network, digit) in singles.iter().zip(0..) {
        assert!(right(&answers(network, &digits).unwrap(), &|label| (label == digit).then_some(0)) > 85, "{digit}");
    }
}

#[test]
fn shifted_copies_move_one_pixel_each_way() {
    use nidaviz::task::{DataSet, Values};
    let images = |pixels| Values::Images { width: 3, height: 2, pixels };
    let shifted = DataSet::new(images(vec![1, 2, 3, 4, 5, 6]), &["a"]).unwrap().with_shifted_copies();
    let expected = [[1, 2, 3, 4, 5, 6], [0, 1, 2, 0, 4, 5], [2, 3, 0, 5, 6, 0], [0, 0, 0, 1, 2, 3], [4, 5, 6, 0, 0, 0]];
    assert_eq!(shifted, DataSet::new(images(expected.concat()), &["a"; 5]).unwrap());
}

#[test]
fn classes_that_are_spelt_differently_are_matched_or_refused() {
    let folder = Folder::with(&pair());
    let write = |[a, b]: [&str; 2]| folder.write("t.csv", format!("x,label\n1,{a}\n2,{a}\n8,{b}\n9,{b}\n"));
    write(["01", "2.0"]);
    folder.succeeds("evolve t.csv --class 01 --generations 20 --out n.json");
    folder.succeeds("explain causes n.json --data t.csv --group label=2.0");
    write(["1.1", "1.10"]);
    assert_mentions(&folder.fails("evolve t.csv --out n.json", 1), &["line 4", "1.1 and 1.10"]);
    write(["no", "yes"]);
    folder.succeeds("evolve t.csv --generations 20 --out n.json");
    write(["No", "Yes"]);
    assert_mentions(&folder.fails("eval n.json --data t.csv", 1), &["differ in case"]);
}
