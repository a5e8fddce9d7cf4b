use nidaviz::network::{NeuronId, layout};
use serde_json::json;

use crate::support::{Folder, assert_mentions, fires, network, risp, simulate};

#[test]
fn values_are_found_by_index_and_weights_by_table() {
    let mut file = risp(
        &[1.0, 1.0, 1.0],
        &[(0, 1, 2.0, 1), (0, 2, 2.0, 1)],
        json!({"weights": [0.1, 0.6], "leak_mode": "configurable"}),
    );
    file["Properties"] = json!({
        "node_properties": [{"name": "Threshold", "index": 1}, {"name": "Leak", "index": 0}],
        "edge_properties": [{"name": "Weight", "index": 1}, {"name": "Delay", "index": 0}],
    });
    for (node, leak) in [0, 0, 1].into_iter().enumerate() {
        file["Nodes"][node]["values"] = json!([leak, 1]);
    }
    assert_eq!(fires(&simulate(&file, "ASR 0 11\nRUN 9", None)), "0,0 1,0 3,1");
}

#[test]
fn ravens_fires_are_reported_late_and_traced_by_that_tick() {
    let folder = Folder::with(&risp(&[1.0, 1.0], &[(0, 1, 1.0, 3)], json!({"fire_like_ravens": true})));
    assert_eq!(folder.succeeds("run net.json --input in.csv --fires -").stdout, b"tick,neuron\n1,0\n4,1\n");
    assert_eq!(folder.succeeds("run net.json --input in.csv --ticks 4 --fires -").stdout, b"tick,neuron\n1,0\n");
    assert_eq!(folder.succeeds("trace net.json --input in.csv --fire 1@4").stdout, b"tick,neuron\n1,0\n4,1\n");
    assert_mentions(&folder.fails("trace net.json --input in.csv --fire 1@3", 1), &["1@4"]);
}

#[test]
fn what_is_not_simulated_opens_but_is_refused_by_name() {
    let mut other = risp(&[1.0], &[], json!({}));
    other["Associated_Data"]["other"]["proc_name"] = json!("caspian");
    let with = |params| risp(&[1.0], &[], params);
    let features = [
        (other, "caspian"),
        (with(json!({"noisy_stddev": 0.1})), "noisy_stddev"),
        (with(json!({"stds": [1]})), "stds"),
        (with(json!({"stdp": 1})), "stdp"),
    ];
    for (file, name) in features {
        assert_eq!(network(&file).neurons().len(), 1);
        assert_mentions(&Folder::with(&file).fails("run net.json --input in.csv", 1), &["net.json", name]);
    }
    assert_eq!(fires(&simulate(&with(json!({"noisy_stddev": 0, "noisy_seed": 4})), "AS 0 0 1\nRUN 1", None)), "0,0");
}

#[test]
fn a_layout_runs_from_inputs_to_outputs_with_room_for_every_neuron() {
    let edges: Vec<_> = (0..900).map(|nth| (nth * 7 % 290, (nth * nth + 1) % 300, 1.0, 1 + nth % 9)).collect();
    let mut file = risp(&[1.0; 310], &edges, json!({}));
    (file["Inputs"], file["Outputs"]) = (json!(Vec::from_iter(0..20)), json!([25, 299, 309]));
    let laid_out = network(&file);
    let positions = layout::positions(&laid_out);

    let (left, right) =
        positions.iter().fold((f64::MAX, f64::MIN), |(left, right), at| (left.min(at.x), right.max(at.x)));
    for neuron in laid_out.neuron_indices() {
        let (at, role) = (positions[neuron.get()], laid_out.role(neuron));
        assert_eq!((at.x == left, at.x == right), (role.input, role.output));
        assert!(positions[..neuron.get()].iter().all(|other| other.distance(at) > 0.7));
    }
    let delays = |delays: &mut dyn Iterator<Item = u32>| delays.sum::<u32>();
    assert_eq!(delays(&mut laid_out.synapses().iter().map(|s| s.delay)), delays(&mut edges.iter().map(|edge| edge.3)));

    file["Nodes"].as_array_mut().unwrap().reverse();
    file["Edges"].as_array_mut().unwrap().reverse();
    assert_eq!(layout::positions(&network(&file)), positions);
}

#[test]
fn coordinates_of_any_length_are_used_when_every_node_has_them() {
    let mut file = risp(&[1.0, 1.0], &[], json!({}));
    file["Nodes"][0]["coords"] = json!([1, 2]);
    assert!(!network(&file).has_positions());
    file["Nodes"][1]["coords"] = json!([3, 4, 5, 6]);
    let placed = network(&file);
    let at = |id| layout::positions(&placed)[placed.find(NeuronId(id)).unwrap().get()].to_array();
    assert_eq!([at(0), at(1)], [[1.0, 2.0, 0.0], [3.0, 4.0, 5.0]]);
}

#[test]
fn coordinates_never_decide_a_float_sum() {
    // 0.1 + 0.2 + 0.3 reaches this threshold, and 0.3 + 0.2 + 0.1 does not.
    let mut file =
        risp(&[1.0, 1.0, 1.0, 0.1 + 0.2 + 0.3], &[(0, 3, 0.1, 1), (1, 3, 0.2, 1), (2, 3, 0.3, 1)], json!({}));
    file["Inputs"] = json!([0, 1, 2]);
    for node in 0..4 {
        file["Nodes"][node]["coords"] = json!([9 - node]);
        assert_eq!(fires(&simulate(&file, "AS 0 0 1 1 0 1 2 0 1\nRUN 2", None)), "0,0 0,1 0,2 1,3");
    }
}
