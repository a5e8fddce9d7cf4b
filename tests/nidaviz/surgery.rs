//! Similarity, and moving parts between networks.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use nidaviz::analysis::Survey;
use nidaviz::analysis::similarity::{Comparison, Kind, victor_purpura};
use nidaviz::formats::data;
use nidaviz::formats::history;
use nidaviz::network::{Draft, Network, NeuronId};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::evolution::with_digits;
use crate::explain::{ALL_THREE, contest, detector};
use crate::support::{Folder, assert_mentions, pair, project_file};

const KINDS: [Kind; 4] = [Kind::Output, Kind::Structure, Kind::Parameters, Kind::Flow];

fn matrix(kind: Kind, paths: &[&str], drafts: Vec<Draft>) -> Vec<Vec<f64>> {
    let networks: Vec<Arc<Network>> = drafts.into_iter().map(|draft| draft.build().unwrap().into()).collect();
    let digits = data::built_in("digits").unwrap();
    let surveys: Vec<_> =
        networks.iter().map(|network| Survey::of_samples(network, &digits, Vec::new()).unwrap()).collect();
    let paths = paths.iter().map(|text| text.parse().unwrap()).collect();
    Comparison { kind, paths, runs: 10, ..Comparison::default() }.matrix(&surveys).unwrap().values
}

fn disguised(mut draft: Draft) -> Draft {
    let renumber = |id: &mut NeuronId| id.0 = 1_000_000 - id.0;
    for neuron in &mut draft.neurons {
        neuron.position = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 2.1) * neuron.position + 500.0;
        renumber(&mut neuron.id);
    }
    draft.synapses.iter_mut().flat_map(|synapse| [&mut synapse.from, &mut synapse.to]).for_each(renumber);
    draft.inputs.iter_mut().chain(&mut draft.outputs).for_each(renumber);
    draft.synapses.reverse();
    draft
}

#[test]
fn a_turned_shifted_and_renumbered_copy_is_identical_and_a_relative_is_nearer_than_a_stranger() {
    let seven = detector(7).to_draft();
    let mut relative = seven.clone();
    relative.synapses.remove(
        relative.synapses.iter().position(|synapse| synapse.to == NeuronId(28) && synapse.from.0 > 28).unwrap(),
    );
    relative.synapses.iter_mut().step_by(9).for_each(|synapse| synapse.weight *= 0.8);
    for kind in KINDS {
        let values =
            matrix(kind, &[], vec![seven.clone(), disguised(seven.clone()), relative.clone(), detector(3).to_draft()]);
        assert!(values[0][1] == 1.0 && values[0][2] < 1.0 && values[0][3] < values[0][2], "{kind:?}: {values:?}");
        assert!((0..4).all(|row| values[row][row] == 1.0 && values[row][0] == values[0][row]));
    }
    let mut reweighted = seven.clone();
    reweighted.synapses.iter_mut().for_each(|synapse| synapse.weight *= -1.0);
    let [graph, parameters] = [Kind::Structure, Kind::Parameters]
        .map(|kind| matrix(kind, &[], vec![seven.clone(), reweighted.clone()])[0][1]);
    assert!(graph == 1.0 && parameters < 0.5);
    for kind in [Kind::Output, Kind::Flow] {
        let classes = matrix(kind, &[], vec![seven.clone()]);
        assert!(classes.len() == 10 && classes[0][0] > classes[0][7], "{kind:?}: {classes:?}");
    }
}

#[test]
fn the_spike_distance_is_that_of_the_whole_table() {
    let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| {
            let density = rng.random_range(0.0..0.4);
            Vec::from_iter((0..60u32).filter(|_| rng.random_bool(density)))
        });
        let tolerance = [0.4, 1.0, 3.0, 100.0][rng.random_range(0..4)];
        let mut costs: Vec<Vec<f64>> = (0..=a.len()).map(|i| (0..=b.len()).map(|j| (i + j) as f64).collect()).collect();
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
            costs[i + 1][j + 1] = (costs[i][j + 1].min(costs[i + 1][j]) + 1.0)
                .min(costs[i][j] + f64::from(a[i].abs_diff(b[j])) / tolerance);
        }
        assert!((victor_purpura(&a, &b, tolerance) - costs[a.len()][b.len()]).abs() < 1e-9, "{a:?} {b:?} {tolerance}");
    }
}

#[test]
fn named_paths_are_compared_by_their_timing() {
    let folder = Folder::with(&pair());
    let mut slower = pair();
    slower["synapses"][0]["delay"] = json!(10);
    folder.write("slower.json", slower.to_string());
    let compare = "compare net.json slower.json --input in.csv --measure flow";
    folder.succeeds(&format!("{compare} --paths 0>1=0>1 --report r.json --figure m.png"));
    // Four spikes, of which one moves by half the tolerance.
    assert_eq!(folder.report("r.json")["similarity"][0][1], 1.0 - 0.5 / 4.0);
    assert_mentions(&folder.fails(&format!("{compare} --paths 0>1=1>0"), 1), &["slower has no synapse 1>0"]);
    assert_mentions(&folder.fails("compare net.json slower.json", 1), &["nothing is put"]);
}

#[test]
fn a_part_that_is_cut_out_and_implanted_again_restores_the_network() {
    let folder = Folder::with(&contest());
    folder.write("7.json", std::fs::read(project_file("networks/digits/7.json")).unwrap());
    let hidden: Vec<_> = detector(7).to_draft().neurons[29..].iter().map(|neuron| neuron.id.to_string()).collect();
    let network = detector(7);
    let touching = network.to_draft().synapses.into_iter().filter(|synapse| synapse.from.0 > 28 || synapse.to.0 > 28);
    let elements: Vec<_> =
        hidden.into_iter().chain(touching.map(|synapse| format!("{}>{}", synapse.from, synapse.to))).collect();
    folder.succeeds(&format!("surgery save 7.json --out part.json --elements {}", elements.join(" ")));
    folder.succeeds("surgery cut 7.json --part part.json --out rest.json --report r.json");
    assert_eq!(folder.report("r.json")["neurons"], 29);
    folder.succeeds("surgery implant rest.json part.json --offset -40,0,9 --out again.json");
    for measure in ["output", "parameters", "flow"] {
        folder.succeeds(&format!("compare 7.json again.json rest.json --measure {measure} --report r.json"));
        let row = &folder.report("r.json")["similarity"][0];
        assert!(row[1] == 1.0 && row[2] != 1.0, "{measure}: {row}");
    }
    assert_mentions(&folder.fails("surgery implant 7.json net.json --out x.json", 1), &["do not match"]);
    assert_mentions(&folder.fails("surgery cut net.json --part part.json --out x.json", 1), &["no element"]);
    assert_mentions(&folder.fails("surgery cut 7.json --elements 0 --out 7.json", 1), &["an input"]);
}

#[test]
fn a_part_without_a_task_has_its_border_as_terminals_and_joins_where_told() {
    let mut network = contest();
    (network["inputs"], network["outputs"]) = (json!([0, 1, 2]), json!([]));
    let folder = Folder::with(&network);
    folder.write("all.csv", ALL_THREE);
    folder.write("pair.json", pair().to_string());
    folder.succeeds("surgery save net.json --elements 1 3 --out part.json");
    let part = folder.report("part.json");
    assert_eq!(
        (&part["inputs"], &part["synapses"]),
        (&json!([1, 3]), &json!([{"from": 1, "to": 3, "weight": 0.3, "delay": 5}]))
    );
    folder.succeeds("surgery implant net.json pair.json --join 0=2 --out more.json");
    assert_eq!(folder.succeeds("run more.json --input all.csv --fires -").stdout, b"tick,neuron\n0,0\n0,1\n0,2\n5,4\n");
}

#[test]
fn evolution_takes_up_an_implant() {
    let folder = with_digits();
    folder.write("7.json", std::fs::read(project_file("networks/digits/7.json")).unwrap());
    folder.succeeds("explain causes 7.json --group label=7 --network part.json");
    let evolve = "evolve digits --images images --labels labels --no-shifts --class 7 --generations 20 --out n.json";
    folder.succeeds(&format!("{evolve} --implant part.json --history h.jsonl"));
    assert!(folder.read("h.jsonl").contains("\"implant\"") && history::read(&folder.path("h.jsonl")).is_ok());
    assert_mentions(&folder.fails(&format!("{evolve} --implant net.json"), 1), &["net.json", "28 inputs"]);
}

#[test]
fn surgery_touches_only_what_is_named() {
    let folder = Folder::with(&pair());
    folder.write("xor.json", std::fs::read(project_file("networks/xor.json")).unwrap());
    folder.succeeds("surgery cut xor.json --elements 2>3 --out cut.json --report r.json");
    assert_eq!(folder.report("r.json"), json!({"neurons": 5, "synapses": 7}));
    folder.succeeds("surgery save xor.json --elements 2>3 --out part.json --report r.json");
    assert_eq!(folder.report("r.json"), json!({"neurons": 2, "synapses": 1}));

    folder.succeeds("evolve xor --networks 2 --generations 20 --out both.json");
    assert_mentions(&folder.fails("surgery save both.json --elements 0 --out x.json", 1), &["--member"]);
    folder.succeeds("surgery save both.json --member 1 --elements 0 --out terminals.json");
    folder.succeeds("surgery implant terminals.json terminals.json --join 2=2 --out same.json --report r.json");
    assert_eq!(folder.report("r.json")["neurons"], 3);
}
