//! Arrays as files, as networks and on the command line.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use nidaviz::danna::{Array, Cell, Configuration, Element, Flaw, Kind, Port, Role, Translation, random};
use nidaviz::formats::danna::{self, ArrayFile, Parts};
use nidaviz::formats::{OpenRequest, Source};
use nidaviz::network::{Network, SynapseIndex, Tick};
use nidaviz::sim::{Pulse, Run, RunOptions, Simulator, Stimulus};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Folder, assert_mentions, fires, messages, project_file, simulate};

pub fn adder() -> Value {
    serde_json::from_str(include_str!("../../networks/serial-adder.danna.json")).unwrap()
}

/// A folder with the adder as `net.json`, and 43 and 7 as `in.csv`.
pub fn adder_folder() -> Folder {
    let folder = Folder::with(&adder());
    folder.write("in.csv", include_str!("../../networks/serial-adder.csv"));
    folder
}

pub fn array_of(file: &Value) -> Array {
    ArrayFile::parse(&file.to_string(), "test").unwrap().load(None).unwrap()
}

/// Elements from left to right in row 0, each joined to the next. The first is the input.
pub fn line(elements: &[Value]) -> Value {
    let placed = elements.iter().enumerate().map(|(column, element)| {
        let mut element = element.clone();
        (element["row"], element["column"]) = (json!(0), json!(column));
        element[if column == 0 { "role" } else { "in" }] = if column == 0 { json!("input") } else { json!(["W"]) };
        element["out"] = if column + 1 < elements.len() { json!(["E"]) } else { json!([]) };
        element
    });
    json!({
        "format": "danna-array", "version": 1, "elements": Vec::from_iter(placed),
        "configuration": {"rows": 2, "columns": elements.len(), "rings": 1},
    })
}

fn neuron() -> Value {
    json!({"kind": "neuron", "threshold": 0.5})
}

fn synapse(weight: f64, delay: u32, refractory: u32) -> Value {
    json!({"kind": "synapse", "weight": weight, "delay": delay, "refractory": refractory})
}

fn passthru() -> Value {
    json!({"kind": "passthru"})
}

pub fn pulsed(network: Network, ticks: &[Tick]) -> Run {
    let volley = |&tick| network.inputs().iter().map(move |&neuron| Pulse { tick, neuron, value: 1.0 });
    let stimulus = Stimulus::from_pulses(ticks.iter().flat_map(volley).collect());
    Simulator::new(Arc::new(network)).unwrap().run(stimulus, &RunOptions::default()).unwrap()
}

#[test]
fn the_serial_adder_adds_any_two_numbers() {
    assert_eq!(array_of(&adder()).faults(), []);
    let pairs = (0..16)
        .flat_map(|a| (0..16).map(move |b| (a, b)))
        .chain([(u64::from(u32::MAX), 1), (987_654_321, 123_456_789)]);
    for (a, b) in pairs {
        let bits = |number: u64, id: u32| {
            (0..64).filter(move |bit| number >> bit & 1 == 1).map(move |bit| format!("{},{id}\n", 8 * bit))
        };
        let stimulus: String = bits(a, 0).chain(bits(b, 4000)).collect();
        let run = simulate(&adder(), &format!("tick,neuron\n{stimulus}"), None);
        let answers = run.trials[0].log.fires().filter(|fire| run.network.role(fire.neuron).output);
        let sum: u64 = answers.inspect(|fire| assert_eq!(fire.tick % 8, 5)).map(|fire| 1 << (fire.tick / 8)).sum();
        assert_eq!(sum, a + b);
    }
}

#[test]
fn a_chain_becomes_one_synapse_with_the_sum_of_its_delays_and_its_last_weight() {
    let network =
        array_of(&line(&[neuron(), synapse(-1.0, 2, 0), passthru(), synapse(0.6, 3, 0), neuron()])).translate();
    let [synapse] = network.synapses() else { panic!("{:?}", network.synapses()) };
    assert_eq!((synapse.delay, synapse.weight, network.neurons().len()), (5, 0.6, 2));
    let route: Vec<_> = Translation::of(&network).unwrap().route(SynapseIndex(0)).map(|cell| cell.column).collect();
    assert_eq!(route, [3, 2, 1]);
    assert_eq!(fires(&simulate(&line(&[neuron(), passthru(), neuron()]), "tick,neuron\n0,0", None)), "0,0 1,2");
}

#[test]
fn a_refractory_synapse_keeps_its_delay_and_drops_what_comes_too_soon() {
    let file = line(&[passthru(), synapse(0.6, 4, 3), neuron()]);
    let run = simulate(&file, "tick,neuron\n0,0\n3,0\n4,0", None);
    assert_eq!(fires(&run), "0,0 3,0 3,1 4,0 4,2 7,1 8,2");
}

#[test]
fn an_event_passes_only_where_an_output_meets_an_input() {
    let mut file = line(&[neuron(), synapse(1.0, 1, 0), neuron()]);
    file["elements"][2]["in"] = json!(["NW"]);
    assert_eq!(fires(&simulate(&file, "tick,neuron\n0,0", None)), "0,0");
    let flaws: Vec<_> = array_of(&file).faults().iter().map(ToString::to_string).collect();
    assert_eq!(
        flaws,
        ["row 0, column 1: the output port E meets no input", "row 0, column 2: the input port NW meets no output"]
    );
}

#[test]
fn a_port_of_any_ring_skips_the_cells_between() {
    let file = json!({"format": "danna-array", "version": 1, "elements": [
        {"row": 0, "column": 0, "kind": "neuron", "threshold": 0.5, "role": "input", "out": ["SE3"]},
        {"row": 3.0, "column": 3.0, "kind": "synapse", "weight": 1, "delay": 7, "role": "output", "in": ["nw3"]},
    ]});
    assert_eq!(array_of(&file).configuration(), Configuration::new(4, 4, 3).unwrap());
    assert_eq!(fires(&simulate(&file, "tick,neuron\n0,0", None)), "0,0 7,3003");
}

/// Moves events from cell to cell, with no network. Gives the fires of neurons and of outputs.
fn run_cell_by_cell(array: &Array, pulses: &[Tick]) -> BTreeSet<(Tick, Cell)> {
    let mut arrivals: BTreeMap<(Tick, Cell), i64> = BTreeMap::new();
    for (cell, _) in array.elements().filter(|(_, element)| element.role == Role::Input) {
        arrivals.extend(pulses.iter().map(|&tick| ((tick, cell), 1_000_000)));
    }
    let (mut charges, mut blocked_until, mut fired) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    while let Some(((tick, cell), arrived)) = arrivals.pop_first() {
        let Kind::Neuron { threshold } = array.get(cell).unwrap().kind else { panic!("{cell} is no neuron") };
        let charge: &mut i64 = charges.entry(cell).or_default();
        let sum = std::mem::take(charge) + arrived;
        if sum <= (threshold * 1e6).round() as i64 {
            *charge = sum.clamp(-1_000_000, 1_000_000);
            continue;
        }
        fired.insert((tick, cell));
        let mut moving: Vec<_> = array.receivers(cell).map(|(_, next)| (next, tick, 1.0)).collect();
        while let Some((at, mut now, mut carried)) = moving.pop() {
            let element = array.get(at).unwrap();
            match element.kind {
                Kind::Neuron { .. } => {
                    *arrivals.entry((now.max(tick + 1), at)).or_default() += (carried * 1e6_f64).round() as i64;
                    continue;
                }
                Kind::Synapse { .. } if blocked_until.get(&at) >= Some(&now) => continue,
                Kind::Synapse { weight, delay, refractory } => {
                    blocked_until.insert(at, now + refractory);
                    (now, carried) = (now + delay, weight);
                    fired.extend((element.role == Role::Output).then_some((now, at)));
                }
                Kind::Passthru => {}
            }
            moving.extend(array.receivers(at).map(|(_, next)| (next, now, carried)));
        }
    }
    fired
}

#[test]
fn the_translation_fires_as_a_cell_by_cell_model_does() {
    for seed in 0..12 {
        let array = random::array(Configuration::new(20, 24, 1 + seed % 3).unwrap(), seed.into());
        let pulses = [0, 2, 3, 9, 40];
        let run = pulsed(array.clone().translate(), &pulses);
        let translation = Translation::of(&run.network).unwrap();
        let is_seen = |element: &Element| matches!(element.kind, Kind::Neuron { .. }) || element.role == Role::Output;
        let fired = run.trials[0].log.fires().map(|fire| (fire.tick, translation.cell_of(fire.neuron)));
        let fired: BTreeSet<_> = fired.filter(|&(_, cell)| is_seen(array.get(cell).unwrap())).collect();
        assert_eq!(fired, run_cell_by_cell(&array, &pulses), "seed {seed}");
    }
}

#[test]
fn every_route_joins_the_ends_of_its_synapse_even_in_a_jumble() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut synapses = 0;
    for _ in 0..300 {
        let size = Configuration::new(3, 3, 1).unwrap();
        let mut array = Array::empty(String::new(), size);
        for cell in (0..9).map(|at| Cell::new(at / 3, at % 3)) {
            let synapse =
                Kind::Synapse { weight: -0.5, delay: rng.random_range(1..3), refractory: rng.random_range(0..2) };
            let mut element =
                Element::new([Kind::Neuron { threshold: 0.5 }, synapse, Kind::Passthru][rng.random_range(0..3)]);
            element.role = [Role::Input, Role::Output].get(rng.random_range(0..9)).copied().unwrap_or_default();
            let most = if rng.random_bool(0.6) { [2, 2] } else { [2, 12] };
            [element.inputs, element.outputs] = most
                .map(|most| (0..rng.random_range(1..=most)).map(|_| Port::ring(1)[rng.random_range(0..8)]).collect());
            array.set(cell, Some(element)).unwrap();
        }
        let network = array.clone().translate();
        let translation = Translation::of(&network).unwrap();
        for (synapse, index) in network.synapses().iter().zip(0..) {
            let [target, source] = [synapse.target, synapse.source].map(|end| translation.cell_of(end));
            let cells: Vec<_> =
                [target].into_iter().chain(translation.route(SynapseIndex(index))).chain([source]).collect();
            assert!(
                cells.windows(2).all(|pair| array.receivers(pair[1]).any(|(_, next)| next == pair[0])),
                "{cells:?}"
            );
            synapses += 1;
        }
        let mut saved = Vec::new();
        danna::write(&mut saved, &array, Parts::Both).unwrap();
        assert_eq!(**Source::parse(saved, "").unwrap().network(), network, "faults never block saving or opening");
    }
    assert!(synapses > 50, "{synapses}");
}

#[test]
fn random_arrays_have_no_faults_and_carry_a_pulse_far_beyond_their_inputs() {
    let sizes = [
        (1, 1, 1),
        (1, 9, 1),
        (2, 2, 1),
        (3, 3, 2),
        (9, 1, 1),
        (8, 8, 1),
        (15, 15, 2),
        (12, 40, 5),
        (85, 85, 1),
        (85, 85, 2),
    ];
    for ((rows, columns, rings), seed) in sizes.into_iter().flat_map(|size| (0..6).map(move |seed| (size, seed))) {
        let array = random::array(Configuration::new(rows, columns, rings).unwrap(), seed);
        assert_eq!(array.faults(), [], "{rows}x{columns}, seed {seed}");
        let run = pulsed(array.translate(), &[0]);
        let fired: BTreeSet<_> = run.trials[0].log.fires().map(|fire| fire.neuron).collect();
        let network = &run.network;
        assert!(10 * fired.len() >= 9 * network.neurons().len(), "{rows}x{columns}, seed {seed}");
        assert_eq!(run.trials[0].ending, nidaviz::sim::Ending::Quiet);
        if rows.min(columns) >= 8 {
            assert!(fired.len() > 4 * network.inputs().len(), "{rows}x{columns}, seed {seed}");
            assert!(network.outputs().iter().any(|output| fired.contains(output)));
        }
    }
}

#[test]
fn an_exported_network_states_its_delays_and_fires_as_the_array_does() {
    let folder = adder_folder();
    folder.succeeds("danna random --size 20x30 --rings 2 --seed 3 --out a.json --stimulus a.csv --report r.json");
    folder.succeeds("danna random --size 20x30 --rings 2 --seed 3 --out same.json");
    folder.succeeds("danna random --size 20x30 --rings 2 --seed 4 --out other.json");
    assert!(folder.read("a.json") == folder.read("same.json") && folder.read("a.json") != folder.read("other.json"));
    assert_eq!((&folder.report("r.json")["columns"], &folder.report("r.json")["faults"]), (&json!(30), &json!(0)));
    for (array, input) in [("a.json", "a.csv"), ("net.json", "in.csv")] {
        folder.succeeds(&format!("danna export {array} --out nida.json"));
        let file = folder.report("nida.json");
        assert_eq!(file["format"], "nida-network");
        assert!(file["synapses"].as_array().unwrap().iter().all(|synapse| synapse["delay"].is_u64()));
        let fires = |source| folder.succeeds(&format!("run {source} --input {input} --fires -")).stdout;
        assert!(fires(array).len() > 100);
        assert_eq!(fires(array), fires("nida.json"));
    }
}

#[test]
fn a_configuration_and_a_network_open_apart_or_together() {
    let (folder, array) = (adder_folder(), array_of(&adder()));
    let wider = array.on(Configuration::new(85, 85, 2).unwrap()).unwrap();
    for (name, array, parts) in [("chip.json", &wider, Parts::Configuration), ("adder.json", &array, Parts::Network)] {
        let mut saved = Vec::new();
        danna::write(&mut saved, array, parts).unwrap();
        folder.write(name, saved);
    }
    folder.succeeds("danna export chip.json --out chip.svg --report r.json");
    assert_eq!((&folder.report("r.json")["rows"], &folder.report("r.json")["elements"]), (&json!(85), &json!(0)));
    folder.succeeds("danna export adder.json --configuration chip.json --out both.pdf --report r.json");
    assert_eq!((&folder.report("r.json")["rows"], &folder.report("r.json")["elements"]), (&json!(85), &json!(26)));
    let fires = |source| folder.succeeds(&format!("run {source} --input in.csv --fires -")).stdout;
    assert_eq!(fires("adder.json --configuration chip.json"), fires("net.json"));

    folder.write("small.json", folder.read("chip.json").replace("85", "4"));
    assert_mentions(&folder.fails("run adder.json --configuration small.json", 1), &["row 0, column 4", "outside"]);
    assert_mentions(
        &folder.fails("run net.json --configuration adder.json", 1),
        &["adder.json", "no \"configuration\""],
    );
    assert_mentions(&folder.fails("danna export net.json --configuration chip.json --out chip.json", 1), &["an input"]);
}

#[test]
fn bad_input_gets_a_message_that_names_the_cell() {
    let cases = [
        ("row", json!(2), ["row 2, column 1", "outside the grid"]),
        ("column", json!(-1), ["row 0, column -1", "outside the grid"]),
        ("column", json!(0), ["row 0, column 0", "two elements"]),
        ("out", json!(["E2"]), ["row 0, column 1", "ring 2"]),
        ("out", json!(["east"]), ["row 0, column 1", "\"east\""]),
        ("out", json!(["E", "S"]), ["row 0, column 1", "a synapse has one"]),
        ("role", json!("input"), ["row 0, column 1", "neuron or a passthru"]),
        ("delay", json!(0), ["row 0, column 1", "delay"]),
        ("weight", json!(1e9), ["row 0, column 1", "weight"]),
        ("threshold", json!(1), ["row 0, column 1", "has no \"threshold\""]),
        ("kind", json!("axon"), ["row 0, column 1", "\"axon\""]),
        ("wieght", json!(1), ["elements[1]", "wieght"]),
    ];
    for (key, value, words) in cases {
        let mut file = line(&[neuron(), synapse(1.0, 1, 0), neuron()]);
        file["elements"][1][key] = value;
        assert_mentions(&Folder::with(&file).fails("run net.json", 1), &["net.json", words[0], words[1]]);
    }
    for (key, value, word) in [
        ("version", json!(2), "upgrade"),
        ("configuration", json!({"rows": 1e6, "columns": 1, "rings": 1}), "1000 rows"),
    ] {
        let mut file = adder();
        file[key] = value;
        assert_mentions(&Folder::with(&file).fails("run net.json", 1), &[word]);
    }
    assert_mentions(&adder_folder().fails("danna random --size 0x5 --out a.json", 2), &["rows"]);
}

#[test]
fn a_loop_of_passthrus_is_drawn_but_not_run() {
    let mut file = line(&[neuron(), passthru(), passthru()]);
    (file["elements"][1]["in"], file["elements"][2]["out"]) = (json!(["W", "E"]), json!(["W"]));
    let looped = array_of(&file).faults().into_iter().filter(|fault| fault.flaw == Flaw::PassthruLoop { length: 2 });
    assert_eq!(looped.map(|fault| fault.cell.column).collect::<Vec<_>>(), [1, 2]);
    let (folder, words) = (Folder::with(&file), ["row 0, column 1", "loop of 2 passthrus"]);
    assert_mentions(&folder.fails("run net.json --input in.csv", 1), &words);
    assert_mentions(&folder.fails("danna export net.json --out nida.json", 1), &words);
    assert_mentions(&messages(&folder.succeeds("danna export net.json --out loop.svg")), &words);
    assert_mentions(&folder.read("loop.svg"), &[">fault<"]);
}

#[test]
fn a_recording_of_an_array_keeps_its_grid_and_can_be_traced() {
    let folder = adder_folder();
    folder.succeeds("run net.json --input in.csv --out sum.nvrec");
    for recording in [folder.path("sum.nvrec"), project_file("tests/samples/danna-v2.nvrec")] {
        let run = OpenRequest { source: recording, ..Default::default() }.open().unwrap().run;
        assert_eq!(*Translation::of(&run.network).unwrap().array(), array_of(&adder()));
        assert_mentions(&fires(&run), &["13,2007", "37,2007", "45,2007"]);
    }
    let path = folder.succeeds("trace sum.nvrec --fire 2007@45 --causes trigger --fires -").stdout;
    assert_eq!(String::from_utf8(path).unwrap(), "tick,neuron\n40,0\n44,2006\n45,2007\n");
}

#[test]
fn the_first_version_of_the_file_still_opens() {
    let array = ArrayFile::read(&project_file("tests/samples/danna-v1.json")).unwrap().load(None).unwrap();
    assert_eq!(fires(&pulsed(array.translate(), &[0, 1])), "0,0 1,0 2,2 3,1002 5,1000");
}

#[test]
fn an_activity_file_plays_but_is_no_stimulus() {
    let folder = adder_folder();
    folder.write("seen.csv", "Logged on the bench\r\nRow;Column;Tick\r\n2;6;9\r\n0;1;3\r\n");
    let request = OpenRequest {
        source: folder.path("net.json"),
        input: Some(folder.path("seen.csv")),
        only_shows: true,
        ..Default::default()
    };
    let run = request.open().unwrap().run;
    assert_eq!(run.cell_activity.as_ref().unwrap().events(), [(3, Cell::new(0, 1)), (9, Cell::new(2, 6))]);
    assert_eq!((fires(&run).as_str(), run.trials[0].ticks), ("9,2006", 10));
    let mut saved = Vec::new();
    nidaviz::formats::recording::write(&mut saved, &run).unwrap();
    assert!(matches!(Source::parse(saved, "").unwrap(), Source::Recording(again) if again == run));

    assert_mentions(&folder.fails("run net.json --input seen.csv", 1), &["seen.csv", "tick,neuron"]);
    for (header, word) in
        [("tick,row,col", "column"), ("tick,row,column,trial", "one trial"), ("tick,neuron,row,column", "could be")]
    {
        folder.write("seen.csv", header);
        assert_mentions(&folder.fails("danna export net.json --input seen.csv --out a.svg", 1), &["seen.csv", word]);
    }
    folder.write("seen.csv", "tick,row,column\n0,1,1\n4,5,0\n");
    let message = folder.fails("danna export net.json --input seen.csv --out a.svg", 1);
    assert_mentions(&message, &["seen.csv", "line 3", "row 5, column 0", "outside"]);
}
