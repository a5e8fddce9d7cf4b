use nidaviz::formats::{Source, recording};
use nidaviz::sim::Run;

use crate::plain::Case;
use crate::support::{Folder, assert_mentions, fires, pair, project_file, simulate};

fn saved(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    recording::write(&mut bytes, run).unwrap();
    bytes
}

fn recorded(source: Source) -> Run {
    let Source::Recording(run) = source else { panic!("not a recording") };
    run
}

#[test]
fn a_recording_holds_the_whole_run() {
    let mut file = pair();
    file["subnetworks"] = serde_json::json!([{"name": "fear 1", "kind": "fear", "neurons": [1]}]);
    file["neurons"][0]["name"] = "entrée".into();
    let trials = simulate(&file, "ASV 0 0 1\nRUN 9\nCA\nASV 1 2 1\nRUN 4", None);
    for run in (0..40).map(|seed| Case::random(seed).run_fast()).chain([trials]) {
        assert!(recorded(Source::parse(saved(&run), "other").unwrap()) == run);
    }
}

#[test]
fn version_1_still_opens() {
    let xor = recorded(Source::read(&project_file("recordings/xor.nvrec")).unwrap());
    assert_eq!(fires(&xor), "2,0 16,2 29,4 32,0 32,1 46,2 46,3 62,1 76,2 89,4");
    assert_eq!((xor.network.name(), xor.network.synapses().len(), xor.trials[0].pulses().len()), ("XOR", 8, 4));

    let risp = recorded(Source::read(&project_file("tests/samples/risp-v1.nvrec")).unwrap());
    assert_eq!(fires(&risp), "0,1,0 0,4,1 1,3,0 1,6,1");
    assert_eq!((risp.network.rules().report_lag(), risp.network.has_positions(), risp.silenced.len()), (1, false, 1));
}

#[test]
fn damage_anywhere_is_detected() {
    let run = simulate(&pair(), "tick,neuron\n0,0", None);
    let bytes = saved(&run);
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x04;
        // A few bits of the frame's header do not affect its content.
        assert!(Source::parse(flipped, "").map(recorded).map_or(true, |opened| opened == run), "byte {at}");
        assert!(Source::parse(bytes[..at].to_vec(), "").is_err(), "cut at {at}");
    }
    let mut newer = bytes;
    newer[12] = 200;
    assert_mentions(&Source::parse(newer, "").unwrap_err().to_string(), &["newer", "upgrade"]);
}

#[test]
fn a_recording_is_a_source_for_every_command() {
    let folder = Folder::with(&pair());
    folder.succeeds("run net.json --input in.csv --out r.txt");
    folder.write("later.csv", "tick,neuron\n7,0\n");
    std::fs::remove_file(folder.path("net.json")).unwrap();
    let fires = |words: &str| String::from_utf8(folder.succeeds(&format!("{words} --fires -")).stdout).unwrap();
    assert_eq!(fires("run r.txt"), "tick,neuron\n0,0\n5,1\n");
    assert_eq!(fires("trace r.txt --fire 0@0 --direction forward"), "tick,neuron\n0,0\n5,1\n");
    assert_eq!(fires("run r.txt --ticks 3"), "tick,neuron\n0,0\n");
    assert_eq!(fires("run r.txt --silence 1"), "tick,neuron\n0,0\n");
    assert_eq!(fires("run r.txt --input later.csv"), "tick,neuron\n7,0\n12,1\n");
}
