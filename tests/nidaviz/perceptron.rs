//! The perceptron, `train`, and the known results that the manual shows.

use nidaviz::formats::history;
use nidaviz::history::{History, Kind, Parameter, Source};
use nidaviz::learn::perceptron::{Examples, Outputs, Perceptron, normal};
use nidaviz::network::NeuronId;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::support::{Folder, assert_mentions, pair};

fn train(folder: &Folder, words: &str) -> (History, f64) {
    folder.succeeds(&format!("train {words} --history h.jsonl --report r.json"));
    (history::read(&folder.path("h.jsonl")).unwrap(), folder.report("r.json")["accuracy"].as_f64().unwrap())
}

fn best(history: &History) -> u64 {
    history.steps().last().unwrap().champion()
}

/// For each sample, the activations of the units of one kind.
fn images(history: &History, kind: Kind) -> Vec<Vec<f64>> {
    let (subject, genome) = (history.subject(), history.genome(best(history)));
    let responses = subject.respond(&genome, &Vec::from_iter(subject.samples().rows())).unwrap();
    responses.iter().map(|one| subject.places(&genome, kind).iter().map(|&at| one.activity[at]).collect()).collect()
}

#[test]
fn the_gradient_matches_finite_differences() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut draw = |count: usize| Vec::from_iter((0..count).map(|_| normal(rng)));
    for layers in [vec![2, 2, 1], vec![16, 4, 2], vec![3, 5, 4, 3]] {
        for outputs in [Outputs::Logistic, Outputs::Linear] {
            let perceptron = Perceptron { layers: layers.clone(), outputs };
            let examples: Examples = (0..7).map(|_| (draw(layers[0]), draw(perceptron.output_count()))).collect();
            let weights = draw(perceptron.weights());
            let (error, gradient) = perceptron.gradient(&weights, &examples);
            assert_eq!(error, perceptron.error(&weights, &examples));
            for (at, slope) in gradient.into_iter().enumerate() {
                let [above, below] = [1e-5, -1e-5].map(|by| {
                    let mut moved = weights.clone();
                    moved[at] += by;
                    perceptron.error(&moved, &examples)
                });
                assert!((slope - (above - below) / 2e-5).abs() < 1e-7, "{perceptron:?}, weight {at}");
            }
        }
    }
}

#[test]
fn a_step_is_the_rate_times_the_gradient_and_decay_plus_momentum() {
    let folder = Folder::with(&pair());
    let (history, _) = train(&folder, "xor --epochs 2 --rate 0.5 --momentum 0.25 --decay 0.1");
    let nidaviz::history::Learner::Perceptron(training) = &history.subject().recipe().learner else { panic!() };
    let weights = |line: &str| -> Vec<f64> {
        serde_json::from_value(serde_json::from_str::<serde_json::Value>(line).unwrap()["born"][0]["weights"].take())
            .unwrap()
    };
    let epochs: Vec<_> = folder.read("h.jsonl").lines().skip(1).map(weights).collect();
    let gradient = training.perceptron.gradient(&epochs[1], &training.examples(history.subject().samples())).1;
    for at in 0..9 {
        let decay = if at % 3 == 0 { 0.0 } else { 0.1 * epochs[1][at] };
        let step = 0.25 * (epochs[1][at] - epochs[0][at]) - 0.5 * (gradient[at] + decay);
        assert!((epochs[2][at] - epochs[1][at] - step).abs() < 1e-6);
    }
}

#[test]
fn every_task_is_learnt_with_its_defaults() {
    let folder = Folder::with(&pair());
    let tasks = [
        ("xor", "2-2-1", 1.0),
        ("symmetry", "6-2-1", 1.0),
        ("lines", "16-4-2", 1.0),
        ("fuzzy-xor", "2-2-1", 0.95),
        ("ridge", "2-2-1", 0.99),
        ("xor --outputs linear", "2-2-1", 1.0),
    ];
    for (task, layers, least) in tasks {
        let (history, accuracy) = train(&folder, task);
        assert!(accuracy >= least && history.subject().recipe().title().contains(layers), "{task}: {accuracy}");
    }
}

#[test]
fn strategies_select_as_their_names_say_on_any_number_of_threads() {
    let folder = Folder::with(&pair());
    let (plus, accuracy) = train(&folder, "xor --strategy 5+35 --generations 100 --threads 1");
    let file = folder.read("h.jsonl");
    assert!(accuracy == 1.0 && plus.steps().windows(2).all(|pair| pair[1].best() <= pair[0].best()));
    train(&folder, "xor --strategy 5+35 --generations 100 --threads 3");
    assert!(file == folder.read("h.jsonl"));

    let (comma, _) = train(&folder, "lines --strategy 3,9 --generations 40");
    assert!(comma.steps().iter().all(|step| step.born.len() == 9 && step.survivors.len() == 3));
    assert!(comma.steps().iter().all(|step| step.survivors.iter().all(|one| one.0 >= step.born[0].id)));
    let child = comma.born_in(1..2).find(|one| one.parents.len() == 2).unwrap();
    let genes = comma.inheritance(child.id).genes;
    for (parent, source) in child.parents.iter().zip([Source::First, Source::Second]) {
        let mut taken = genes.iter().filter(|gene| gene.source == source).peekable();
        assert!(
            taken.peek().is_some()
                && taken.all(|gene| gene.parameter.of(&comma.genome(*parent)) == Some(gene.inherited))
        );
    }
}

#[test]
fn tables_are_classified_or_regressed() {
    let folder = Folder::with(&pair());
    let rows = (0..90).map(|n| (f64::from(n) * 100.0, f64::from(n * 7 % 11)));
    let table = |label: fn(f64, f64) -> String| {
        "x,y,z\n".to_owned() + &String::from_iter(rows.clone().map(|(x, y)| format!("{x},{y},{}\n", label(x, y))))
    };
    folder.write("class.csv", table(|x, _| ["low", "mid", "high"][x as usize / 3000].into()));
    folder.write("value.csv", table(|x, y| (x / 7.0 - 40.0 * y).to_string()));
    let (history, accuracy) = train(&folder, "class.csv --label z --hidden 5,4");
    assert!(accuracy > 0.95 && history.subject().recipe().title().contains("2-5-4-3"), "{accuracy}");
    for outputs in ["linear", "logistic"] {
        let (history, explained) = train(&folder, &format!("value.csv --label z --outputs {outputs}"));
        let said: f64 =
            history.subject().respond_to(&history.genome(best(&history)), 45).unwrap().answer.parse().unwrap();
        assert!(
            explained > 0.98 && (said - history.subject().samples().targets[45]).abs() < 60.0,
            "{explained} {said}"
        );
    }
    folder.write("broken.csv", "x,label\n1,a\n#DIV/0!,b\n3,b\n");
    let refusals = [
        ("broken.csv", 1, "line 3"),
        ("class.csv", 1, "--label"),
        ("class.csv --label z --predict value", 1, "\"high\" is not a number"),
        ("value.csv --label z --rate 1000", 1, "lower the rate"),
        ("nothing", 2, "fuzzy-xor"),
        ("xor --hidden 0", 2, "a unit in every layer"),
        ("xor --hidden 900,900", 2, "limit"),
        ("xor --strategy 9,3", 2, "parents"),
        ("xor --momentum 1", 2, "momentum"),
    ];
    for (words, status, cause) in refusals {
        assert_mentions(&folder.fails(&format!("train {words} --history bad.jsonl"), status), &[cause]);
    }
    assert_mentions(&folder.fails("train class.csv --label z --history class.csv", 1), &["it is an input"]);
}

#[test]
fn the_symmetry_units_learn_mirrored_weights_of_opposite_sign() {
    let (history, _) = train(&Folder::with(&pair()), "symmetry");
    let genome = history.genome(best(&history));
    let weight = |input: u32, hidden: u32| genome.synapse((NeuronId(input), NeuronId(hidden))).unwrap().weight;
    for input in 0..6 {
        assert!((weight(input, 7) / weight(5 - input, 7) + 1.0).abs() < 0.03);
        assert!((weight(input, 7) / weight(input, 8) + 1.0).abs() < 0.05);
    }
}

#[test]
fn decay_empties_the_corners_and_lines_up_the_hidden_images() {
    let folder = Folder::with(&pair());
    let measures = ["", "--decay 0.01"].map(|decay| {
        let (history, _) = train(&folder, &format!("clusters {decay}"));
        let in_corners = images(&history, Kind::Output).iter().filter(|out| (out[0] - out[1]).abs() > 0.96).count();
        let hidden = images(&history, Kind::Hidden);
        let off = |distance: fn(&Vec<f64>) -> f64| hidden.iter().map(distance).fold(0.0, f64::max);
        (in_corners, off(|h| (h[0] - h[1]).abs()).min(off(|h| (h[0] + h[1] - 1.0).abs())))
    });
    let [(piled, scattered), (left, off_diagonal)] = measures;
    assert!(piled > 60 && scattered > 0.9 && left == 0 && off_diagonal < 0.1, "{measures:?}");
}

#[test]
fn the_regression_surface_flattens_far_from_the_origin() {
    let (history, _) = train(&Folder::with(&pair()), "ridge");
    let pair = [3, 4].map(|hidden| Parameter::Weight(NeuronId(0), NeuronId(hidden)));
    let slope = |range: f64| {
        let surface = history.surface(best(&history), pair, [[-range, range]; 2]).unwrap();
        let outward = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0f32]].map(|corner| {
            (surface.at(corner) - surface.at(corner.map(|share| 0.25 + share / 2.0))).abs() / (range / 2.0)
        });
        outward.into_iter().fold(0.0, f64::max)
    };
    assert!(slope(40.0) < slope(1.0) / 20.0, "{} {}", slope(40.0), slope(1.0));
}

#[test]
fn a_history_is_kept_until_its_replacement_is_complete() {
    let folder = Folder::with(&crate::support::pair());
    folder.succeeds("train xor --history k.jsonl");
    let complete = folder.read("k.jsonl");
    for _ in 0..2 {
        folder.fails("train xor --history k.jsonl --rate 1e308 --outputs linear", 1);
        assert!(folder.read("k.jsonl.earlier") == complete);
    }
    folder.succeeds("train xor --history k.jsonl --seed 1");
    assert!(!folder.path("k.jsonl.earlier").exists());
}
