//! Why-not, what-if, and what is added up over many runs.

use std::sync::Arc;

use nidaviz::analysis::{
    Arrival, Causes, Direction, EventGraph, EventName, Group, Importance, Participation, Path, Reason, Removal, Scope,
    Statistics, Survey, WhyNot, first_difference, what_if,
};
use nidaviz::formats::{Source, data};
use nidaviz::network::{Element, Network};
use nidaviz::sim::Run;
use nidaviz::task::answer_of;
use serde_json::{Value, json};

use crate::plain::{Case, by_id};
use crate::support::{Folder, assert_mentions, nida, project_file};

pub fn detector(digit: u32) -> Arc<Network> {
    Source::read(&project_file(&format!("networks/digits/{digit}.json"))).unwrap().network().clone()
}

/// Neuron 0 inhibits the output at tick 4, and 1 excites it at tick 5 and 2 at tick 6.
pub fn contest() -> Value {
    let synapse = |from, weight, delay| json!({"from": from, "to": 3, "weight": weight, "delay": delay});
    let places = [[0.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 4.0, 0.0], [6.0, 2.0, 0.0]];
    nida(&places, json!([synapse(0, -0.4, 4), synapse(1, 0.3, 5), synapse(2, 0.4, 6)]))
}

pub const ALL_THREE: &str = "tick,neuron\n0,0\n0,1\n0,2\n";

fn printed(folder: &Folder, words: &str) -> String {
    String::from_utf8(folder.succeeds(words).stdout).unwrap()
}

/// Every neuron fires at most once and feeds only later ones, so cutting a synapse drops one arrival.
fn one_shot(seed: u64) -> Case {
    let mut case = Case { ticks: 90, silenced: Vec::new(), ..Case::random(2 * seed) };
    case.draft.synapses.retain(|synapse| synapse.from < synapse.to);
    case.draft.neurons.iter_mut().for_each(|neuron| neuron.refractory = 1000);
    case.pulses.retain(|pulse| pulse.2 > 0.0);
    case
}

#[test]
fn what_if_bears_out_why_not() {
    let mut seen = [0; 4];
    for seed in 0..60 {
        let run = one_shot(seed).run_fast();
        let (network, trial, ticks) = (&*run.network, &run.trials[0], 25..=60);
        for neuron in network.neuron_indices().take(60) {
            let fires = |run: &Run| run.trials[0].log.fires_in(25..61).any(|fire| fire.neuron == neuron);
            let Ok(found) = WhyNot::new(&run, trial, neuron, ticks.clone()) else {
                assert!(fires(&run));
                continue;
            };
            let fires_without = |count: usize| {
                let cut = |arrival: &Arrival| {
                    let Arrival::Charge { synapse, .. } = *arrival else { panic!("no pulse inhibits") };
                    Removal::Element(Element::Synapse(synapse).name(network))
                };
                fires(&what_if(&run, &Vec::from_iter(found.inhibitors[..count].iter().map(cut))).unwrap())
            };
            match found.reason {
                Reason::Inhibited(count) => {
                    assert!(fires_without(count) && !fires_without(count - 1), "seed {seed}");
                    seen[0] += 1;
                }
                Reason::TooLittleExcitation => {
                    assert!((0..=found.inhibitors.len()).all(|count| !fires_without(count)), "seed {seed}");
                    assert!(found.closest.unwrap().0.tested <= network.neuron(neuron).threshold);
                    seen[1] += 1;
                }
                Reason::Refractory(fire) => {
                    assert!(trial.log.contains(fire) && found.closest.unwrap().1);
                    seen[2] += 1;
                }
                Reason::NothingArrived => {
                    assert!(EventGraph::new(network, trial).arrivals(neuron, ticks.clone()).is_empty());
                    seen[3] += 1;
                }
                Reason::Silenced => unreachable!(),
            }
        }
    }
    assert!(seen.iter().all(|&count| count >= 5), "{seen:?}");
}

#[test]
fn what_if_is_the_plain_run_of_the_changed_case() {
    for seed in 0..60 {
        let mut case = Case { ticks: 100, ..Case::random(seed) };
        let run = case.run_fast();
        assert_eq!(first_difference([(&run.network, &run.trials[0]); 2], false), None);
        let ((tick, id, _), quiet) = (case.pulses[0], case.draft.neurons.last().unwrap().id);
        let mut removals = vec![format!("pulse:{id}@{tick}"), quiet.to_string()];
        case.pulses.retain(|pulse| (pulse.0, pulse.1) != (tick, id));
        case.silenced.push(quiet);
        if let Some(&cut) = case.draft.synapses.first() {
            let parallel =
                case.draft.synapses.extract_if(.., |other| (other.from, other.to) == (cut.from, cut.to)).count();
            removals.extend((1..=parallel).map(|nth| format!("{}>{}#{nth}", cut.from, cut.to)));
        }
        let changed = what_if(&run, &Vec::from_iter(removals.iter().map(|text| text.parse().unwrap()))).unwrap();
        let (before, after) = (by_id(&run, &run.trials[0].log), by_id(&changed, &changed.trials[0].log));
        assert_eq!(after, case.run_plain().0, "seed {seed}");

        let lone = before
            .iter()
            .filter(|fire| !after.contains(fire))
            .chain(after.iter().filter(|fire| !before.contains(fire)))
            .min();
        let trials = [(&*run.network, &run.trials[0]), (&*changed.network, &changed.trials[0])];
        let found = first_difference(trials, true).map(|found| (found.event.to_string(), found.is_in_first));
        assert_eq!(
            found,
            lone.map(|fire| (
                format!("{}@{}", fire.1, fire.0 + run.network.rules().report_lag()),
                before.contains(fire)
            ))
        );
        assert!(first_difference(trials, false).unwrap().tick <= tick);
    }
}

#[test]
fn participation_statistics_and_losses_match_run_by_run_counts() {
    let (network, digits) = (detector(7), data::built_in("digits").unwrap());
    let survey = Survey::of_samples(&network, &digits, Vec::new()).unwrap();
    let trials: Vec<_> = (0..100).map(|number| survey.trial(number).unwrap().into_owned()).collect();
    let scope = Scope { causes: Causes::Excitatory, ..Scope::default() };
    let sevens =
        Participation::new(&survey, &Group::labelled("7", true), &EventName::deciding(&network).into(), scope).unwrap();
    let (mut neurons, mut synapses, mut pixels) =
        (vec![0; network.neurons().len()], vec![0; network.synapses().len()], vec![0; 784]);
    for trial in trials.iter().skip(7).step_by(10) {
        let (graph, output) = (EventGraph::new(&network, trial), network.outputs()[0]);
        let chosen: Vec<_> = trial.log.fires_in(450..500).filter(|fire| fire.neuron == output).collect();
        let path = Path::trace(&graph, &chosen, Direction::Backward, Causes::Excitatory);
        let count = |counts: &mut [u32], places: Vec<usize>| {
            std::collections::BTreeSet::from_iter(places).into_iter().for_each(|at| counts[at] += 1)
        };
        count(&mut neurons, path.fires().fires().map(|fire| fire.neuron.get()).collect());
        count(&mut synapses, path.links().map(|link| link.synapse.get()).collect());
        let lit: Vec<_> = path
            .pulses()
            .iter()
            .map(|(pulse, _)| 28 * network.neuron(pulse.neuron).id.0 as usize + pulse.tick as usize / 11)
            .collect();
        assert!(lit.iter().all(|&at| trial.stimulus.sample().unwrap().values[at] >= 128.0));
        count(&mut pixels, lit);
    }
    assert!(
        sevens.traced > 5
            && (sevens.runs, &sevens.neurons, &sevens.synapses, &sevens.values) == (10, &neurons, &synapses, &pixels)
    );

    let statistics = Statistics::new(&survey, 5).unwrap();
    for neuron in network.neuron_indices() {
        let fires = trials
            .iter()
            .skip(2)
            .step_by(10)
            .flat_map(|trial| trial.log.fires_in(200..300))
            .filter(|fire| fire.neuron == neuron);
        assert_eq!(statistics.mean(Element::Neuron(neuron), |class| class == 2, Some(2)), fires.count() as f64 / 10.0);
    }
    let whole = Run { network: network.clone(), silenced: Vec::new(), trials, ..Run::idle(network.clone()) };
    let arrivals = Element::all(&network).filter(|element| matches!(element, Element::Synapse(_)));
    let mean: f64 = arrivals.map(|synapse| statistics.mean(synapse, |_| true, None)).sum();
    assert_eq!((100.0 * mean).round() as u64, whole.charge_event_count());

    let right = |run: &Run| {
        (0..100).filter(|&at| answer_of(&run.network, &run.trials[at]).is_some() == (at % 10 == 7)).count() as f64
            / 100.0
    };
    let importance = Importance::new(&survey).unwrap();
    assert!(importance.accuracy == right(&whole) && importance.losses[0].accuracy > 0.05);
    for loss in importance.losses.iter().take(5).chain(importance.losses.iter().step_by(25)) {
        let without = what_if(&whole, &[Removal::Element(loss.element.name(&network))]).unwrap();
        assert!((right(&whole) - right(&without) - loss.accuracy).abs() < 1e-9, "{loss:?}");
    }
    let runs_in = |group: &str| {
        Participation::new(&survey, &group.parse().unwrap(), &EventName::deciding(&network).into(), scope).unwrap().runs
    };
    assert_eq!(
        (f64::from(runs_in("right")), runs_in("label!=7"), runs_in("label=7,answered")),
        ((100.0 * right(&whole)).round(), 90, sevens.traced)
    );
}

#[test]
fn the_commands_explain_a_silent_output() {
    let folder = Folder::with(&contest());
    folder.write("in.csv", ALL_THREE);
    let run = "net.json --input in.csv --ticks 20";
    let why = printed(&folder, &format!("explain why-not {run} --figure why.svg --report r.json"));
    assert_mentions(
        &why,
        &["tick 6, with a charge of 0.3 against a threshold of 0.5", "not refractory", "would have fired", "0>3@4"],
    );
    assert_eq!(folder.report("r.json")["reason"], "inhibited");
    assert_mentions(&folder.read("why.svg"), &["Why neuron 3 does not fire"]);
    assert_eq!(printed(&folder, &format!("trace {run} --event 0>3@4")), "tick,neuron\n0,0\n");

    for (without, first) in
        [("0", "0@0, which only the first"), ("pulse:0@0", "is pulse:0@0"), ("0>3", "3@6, which only the second")]
    {
        assert_mentions(
            &printed(&folder, &format!("explain what-if {run} --without {without} --out b.nvrec")),
            &[first],
        );
    }
    let rows = "event,relation,other,charge,share\n3@6,cause,1>3@5,0.3,0.428571\n3@6,cause,2>3@6,0.4,0.571429\n";
    assert_eq!(printed(&folder, "explain events b.nvrec --element 3 --table -"), rows);
    assert_eq!(
        printed(&folder, "trace b.nvrec --event last-output --depth 1 --causes trigger"),
        "tick,neuron\n0,2\n6,3\n"
    );

    for (words, causes) in [
        (format!("trace {run} --event 0>3@9"), ["no charge", "nearest: 0>3@4"]),
        (format!("trace {run} --event pulse:1@5"), ["no pulse", "nearest: pulse:1@0"]),
        (format!("trace {run} --event first-output"), ["no output fires", "run"]),
        (format!("trace {run} --event first-in-window"), ["no task", "window"]),
        (format!("trace {run} --event 0@0 --pixels p.png"), ["--pixels", "sample"]),
        (format!("explain what-if {run} --without pulse:1@5"), ["no pulse", "pulse:1@0"]),
        (format!("explain what-if {run} --without 1>2"), ["no element", "1>2"]),
        (format!("explain why-not {run} --from 30 --to 40"), ["no part", "20 ticks"]),
        ("explain why-not b.nvrec".into(), ["does fire", "3@6"]),
        ("explain rank b.nvrec".into(), ["task", "labelled"]),
        ("explain causes net.json".into(), ["nothing is put", "--input"]),
    ] {
        assert_mentions(&folder.fails(&words, 1), &causes);
    }
}

#[test]
fn events_can_be_named_in_words() {
    for (words, short) in [
        ("first output fire in the decision window", "first-in-window"),
        ("Last output fire", "last-output"),
        ("all output fires", "all-outputs"),
    ] {
        assert_eq!(words.parse::<EventName>().unwrap().to_string(), short);
    }
    assert!(
        ["first", "7@", "pulse:1>2@3", "out@5", "last input"].iter().all(|text| text.parse::<EventName>().is_err())
    );
}

#[test]
fn the_three_graph_formats_agree_and_keep_names_as_text() {
    let mut network = contest();
    network["neurons"][1]["name"] = json!("<a & \"b\">\u{1}");
    let folder = Folder::with(&network);
    folder.write("in.csv", "tick,neuron\n0,1\n0,2\n9,0\n");
    for name in ["g.dot", "g.graphml", "g.json"] {
        folder.succeeds(&format!("trace net.json --input in.csv --event 3@6,0>3@13 --graph {name} --timeline t.svg"));
    }
    let graph = folder.report("g.json");
    let (nodes, edges) = (graph["nodes"].as_array().unwrap(), graph["edges"].as_array().unwrap());
    assert_eq!((nodes.len(), edges.len()), (8, 6));
    assert!(
        edges
            .iter()
            .flat_map(|edge| [&edge["source"], &edge["target"]])
            .all(|end| nodes.iter().any(|node| node["id"] == *end))
    );
    let (xml, dot) = (folder.read("g.graphml"), folder.read("g.dot"));
    assert_eq!((xml.matches("<node ").count(), xml.matches("<edge ").count(), dot.matches(" -> ").count()), (8, 6, 6));
    assert_mentions(&xml, &["&lt;a &amp; \"b\"&gt; <"]);
}

#[test]
fn a_busy_substructure_that_says_nothing_is_called_out() {
    // Input 0 is pulsed for both classes, and input 1 only for "=yes".
    let mut network = contest();
    let features = json!([{"name": "a", "low": 0, "high": 1}, {"name": "b", "low": 0, "high": 1}]);
    let encoder = json!({"kind": "rate", "features": features, "pulses": 4, "interval": 2});
    network["inputs"] = json!([0, 1]);
    network["task"] = json!({"encoder": encoder, "ticks": 20, "window": {"start": 0, "end": 20}, "classes": ["=yes"]});
    let folder = Folder::with(&network);
    for (table, verdict) in
        [("1,0.5,=yes\n1,0,no", "does not explain =yes"), ("0.5,1,=yes\n0.5,0,no", "clearly more active")]
    {
        folder.write("d.csv", format!("a,b,label\n{table}"));
        assert_mentions(
            &printed(&folder, "explain activity net.json --data d.csv --stretches 2 --table t.csv --figure a.svg"),
            &[verdict],
        );
        assert_mentions(&folder.read("a.svg"), &["most active substructure"]);
    }
    assert_mentions(&folder.read("t.csv"), &["1>3,synapse,'=yes,0,9,3\n1>3,synapse,'=yes,10,19,1\n"]);
}

#[test]
fn digit_pictures_are_drawn_and_a_long_path_says_what_it_leaves_out() {
    let folder = Folder::with(&contest());
    folder.write("7.json", std::fs::read(project_file("networks/digits/7.json")).unwrap());
    folder.succeeds(
        "trace 7.json --sample 7 --event first-in-window --pixels p.svg --timeline t.pdf --network part.json",
    );
    assert_mentions(&folder.read("p.svg"), &["The path leads back to"]);
    assert_mentions(&folder.fails("run part.json --sample 7", 0), &["The answer is 7"]);
    let table = printed(&folder, "explain causes 7.json --group label=7 --against label!=7 --figure c.svg --table -");
    assert!(table.starts_with("element,kind,label=7,label!=7\n"));
    assert_mentions(&folder.read("c.svg"), &["more in label=7", "more in label!=7"]);
    assert_mentions(&folder.fails("explain causes 7.json --group label=x", 1), &["\"x\"", "0, 1, 2"]);

    folder.write("loop.json", nida(&[[0.0; 3]], json!([{"from": 0, "to": 0, "weight": 1}])).to_string());
    let said = folder.fails("trace loop.json --input in.csv --ticks 2000 --event last-output --timeline t.svg", 0);
    assert_mentions(&said, &["Left out", "500 fires"]);
}

#[test]
fn why_not_blames_inhibition_that_follows_the_closest_approach() {
    let run = crate::support::simulate(&contest(), "tick,neuron\n0,1\n2,0\n2,2\n", Some(20));
    let found = WhyNot::new(&run, &run.trials[0], run.network.neuron_indices().last().unwrap(), 0..=19).unwrap();
    assert_eq!((found.closest.unwrap().0.tick, found.reason), (5, Reason::Inhibited(1)));
}

#[test]
fn a_study_takes_a_recording_as_it_was_made_and_a_data_set_whole() {
    let folder = crate::evolution::with_digits();
    folder.write("7.json", std::fs::read(project_file("networks/digits/7.json")).unwrap());
    folder.succeeds("run 7.json --sample 7 --out seven.nvrec");
    folder.succeeds("run 7.json --sample 2 --silence 135 --out two.nvrec");
    for (source, runs) in [("seven.nvrec", 1), ("7.json", 100), ("7.json --input images", 100)] {
        folder.succeeds(&format!("explain causes {source} --report r.json"));
        assert_eq!(folder.report("r.json")["runs"], runs, "{source}");
    }
    let accuracies = ["eval 7.json", "eval two.nvrec", "explain rank two.nvrec"].map(|words| {
        folder.succeeds(&format!("{words} --images images --labels labels --report r.json"));
        folder.report("r.json")["accuracy"].clone()
    });
    assert!(accuracies[0] != accuracies[1] && accuracies[1] == accuracies[2], "{accuracies:?}");
}
