//! Reading, following and measuring histories.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;

use nidaviz::formats::history::{self, Reader};
use nidaviz::history::{Focus, Kind, Plane, Source, Study, Target, morph};
use nidaviz::network::NeuronId;
use nidaviz::scene::Ancestry;

use crate::support::{Folder, assert_mentions, pair, project_file};

pub const LINES: &str = "evolve lines --generations 30 --population 16 --out n.json";

/// Holds `h.jsonl`.
pub fn with_history(command: &str) -> Folder {
    let folder = Folder::with(&pair());
    folder.succeeds(&format!("{command} --history h.jsonl"));
    folder
}

pub fn study(folder: &Folder) -> Study {
    Study::new(Arc::new(history::read(&folder.path("h.jsonl")).unwrap()), Focus::default()).unwrap()
}

#[test]
fn first_versions_of_histories_open() {
    for (name, title) in [
        ("history-v1", "xor, NIDA, seed 0"),
        ("training-v1", "xor, 2-2-1, seed 0"),
        ("strategy-v1", "xor, 2-2-1 (2+3), seed 0"),
    ] {
        let history = history::read(&project_file(&format!("tests/samples/{name}.jsonl"))).unwrap();
        assert_eq!((history.steps().len(), history.subject().recipe().title().as_str()), (3, title));
        assert_eq!(history.subject().samples().row(2), [1.0, 0.0]);
    }
}

#[test]
fn a_history_cut_anywhere_opens_up_to_its_last_whole_generation() {
    let folder = with_history("train xor --epochs 3");
    let text = folder.read("h.jsonl");
    let ends: Vec<_> = text.match_indices('\n').map(|end| end.0).collect();
    for length in 0..=text.len() {
        folder.write("cut.jsonl", &text[..length]);
        let steps = history::read(&folder.path("cut.jsonl")).ok().map(|history| history.steps().len());
        assert_eq!(steps, ends.iter().filter(|&&end| end <= length).count().checked_sub(1), "at byte {length}");
    }
    folder.write("zeros.jsonl", text[..ends[2] + 9].to_owned() + &"\0".repeat(500));
    folder.write("windows.jsonl", format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")));
    let steps = ["zeros.jsonl", "windows.jsonl"].map(|name| history::read(&folder.path(name)).unwrap().steps().len());
    assert_eq!(steps, [2, 4]);
}

#[test]
fn damage_is_named_with_its_line() {
    let folder = with_history("train xor --strategy 2+3 --generations 3");
    let text = folder.read("h.jsonl");
    let without_a_line =
        String::from_iter(text.split_inclusive('\n').enumerate().filter(|line| line.0 != 2).map(|line| line.1));
    let cases = [
        (without_a_line, "line 3: those born must be numbered from 3"),
        (text.replace("\"generation\":2,", "\"generation\":2,\"x\":0,"), "line 4"),
        (text.replacen("\"weights\":[", "\"weights\":[1,", 1), "line 2: each individual needs 9"),
        (text.replacen("\"parents\":[", "\"parents\":[99,", 1), "parents"),
        (text.replace("\"version\":1", "\"version\":2"), "upgrade nidaviz"),
        (text.replace("[2,2,1]", "[3,2,1]"), "do not fit"),
        (text.lines().next().unwrap().to_owned(), "no whole generation"),
        (folder.read("net.json"), "not a history"),
    ];
    for (text, cause) in cases {
        folder.write("bad.jsonl", text);
        assert_mentions(&folder.fails("plot bad.jsonl --view error --out p.png", 1), &["bad.jsonl", cause]);
    }
    assert_mentions(&folder.fails("run h.jsonl", 1), &["training history"]);
}

#[test]
fn a_reader_follows_a_file_that_grows_or_is_written_anew() {
    let folder = with_history("train xor --epochs 20");
    let (text, path) = (folder.read("h.jsonl"), folder.path("live.jsonl"));
    let (header, rest) = text.split_at(text.find('\n').unwrap());
    folder.write("live.jsonl", header);
    let (mut reader, mut file) =
        (Reader::open(&path).unwrap(), std::fs::File::options().append(true).open(&path).unwrap());
    let first = reader.history().clone();
    for piece in rest.as_bytes().chunks(97) {
        file.write_all(piece).unwrap();
        assert!(reader.catch_up().unwrap() && !reader.catch_up().unwrap());
        assert_eq!(reader.history().steps().len(), history::read(&path).unwrap().steps().len());
    }
    assert!(reader.history().is_same_run(&first) && reader.history().steps().len() == 21);
    folder.succeeds("train xor --seed 7 --epochs 50 --history live.jsonl");
    assert!(reader.catch_up().unwrap() && !reader.history().is_same_run(&first));
    assert_eq!((reader.history().subject().recipe().seed(), reader.history().steps().len()), (7, 51));
}

#[test]
fn kinship_and_inheritance_agree_with_the_records() {
    let study = study(&with_history(LINES));
    let (history, champion) = (study.history(), study.outcome());
    let ancestors = history.ancestors(champion);
    for id in 0..history.individuals() {
        assert_eq!(history.descendants(id).contains(&champion), ancestors.contains(&id));
    }
    let mut sources = Vec::new();
    for one in history.born_in(1..30) {
        let inheritance = history.inheritance(one.id);
        for gene in &inheritance.genes {
            let before = gene.parameter.of(&history.genome(one.parents[0]));
            assert_eq!(gene.parameter.of(&history.genome(one.id)), Some(gene.value));
            assert!(one.parents.len() == 2 || before.unwrap_or(0.0) == gene.inherited);
            sources.push(gene.source);
        }
        assert!(
            one.parents.len() == 2
                || inheritance.mutations.is_empty() == (history.genome(one.id) == history.genome(one.parents[0]))
        );
    }
    assert!([Source::First, Source::Second, Source::Both, Source::New].iter().all(|source| sources.contains(source)));

    let mut picked = study.clone();
    picked.pick(Target::Individual(champion));
    assert_eq!(
        BTreeSet::from_iter((0..30).map(|step| picked.shown_at(step))),
        BTreeSet::from_iter(history.line(champion))
    );
}

#[test]
fn a_surface_passes_through_the_recorded_error_and_the_suggested_pair_matters() {
    for command in [LINES, "train fuzzy-xor --epochs 200"] {
        let study = study(&with_history(command));
        let (history, ranked) = (study.history(), study.most_sensitive().unwrap());
        let spread = |pair: [_; 2]| {
            let ranges = pair
                .map(|parameter: nidaviz::history::Parameter| parameter.of(&study.genome()).unwrap())
                .map(|now| [now, now - 0.5 * now.signum()]);
            let surface = history.surface(study.shown(), pair, ranges).unwrap();
            let score = history.steps().last().unwrap().best();
            assert!((surface.errors[0] - if command == LINES { 1.0 - score } else { score }).abs() < 1e-5);
            surface.errors.iter().map(|error| (error - surface.errors[0]).abs()).fold(0.0, f64::max)
        };
        assert!(spread(*ranked.first_chunk().unwrap()) > spread(*ranked.last_chunk().unwrap()));
    }
}

#[test]
fn a_receptive_field_holds_the_pixels_that_lead_to_a_neuron() {
    let study = study(&with_history(LINES));
    let (subject, mut genome) = (study.subject(), study.genome());
    let hidden = genome.neurons[subject.places(&genome, Kind::Hidden)[0]];
    genome.synapses = vec![nidaviz::learn::SynapseGene { from: NeuronId(2), to: hidden.id, weight: 1.0 }];
    genome.neurons.iter_mut().for_each(|neuron| (neuron.threshold, neuron.refractory) = (0.5, 0));
    let field = &subject.receptive_fields(&genome, &[hidden.id]).unwrap()[0];
    for (pixel, share) in field.iter().enumerate() {
        let lit = subject.samples().column(pixel).sum::<f64>() / 255.0 / subject.samples().len() as f64;
        assert!((share - if pixel / 4 == 2 { lit } else { 0.0 }).abs() < 1e-9, "pixel {pixel}");
    }
    let fires = subject.respond_to(&genome, 2).unwrap().activity;
    assert_eq!((fires[2], fires[subject.places(&genome, Kind::Hidden)[0]], fires.iter().sum::<f64>()), (4.0, 4.0, 8.0));
    assert_eq!(subject.unit_errors(&genome, 2).unwrap()[4..6], [1.0, 0.0]);
}

#[test]
fn principal_components_find_the_plane_that_points_lie_in() {
    let grid = (0..35).map(|at| [3.0 * f64::from(at % 7), f64::from(at / 7)]);
    let points: Vec<_> = grid.clone().map(|[u, v]| [5.0 + 0.6 * u, 0.8 * u, v, 2.0]).collect();
    let plane = Plane::of(
        &Vec::from_iter(points.iter().map(|point| &point[..])),
        &Vec::from_iter(grid.clone().map(|[u, v]| u + v)),
    );
    for (point, [u, v]) in points.iter().zip(grid) {
        let seen = plane.project(point);
        assert!((seen[0] - u + 9.0).abs() + (seen[1] - v + 2.0).abs() < 1e-9);
        assert!(plane.lift(seen).iter().zip(point).all(|(a, b)| (a - b).abs() < 1e-9));
    }
    assert!((plane.shares.unwrap()[0] - 36.0 / 38.0).abs() < 1e-9);
}

#[test]
fn an_ancestry_grows_from_the_first_parent_to_the_champion_in_a_space_that_holds_still() {
    let study = study(&with_history(LINES));
    let (history, line) = (study.history(), study.history().line(study.outcome()));
    let ancestry = Ancestry::new(study.clone(), Ancestry::room(&study).unwrap().into(), Some(1.0), 0.0);
    let mut places = Vec::new();
    for (second, &id) in line.iter().enumerate() {
        assert_eq!(
            ancestry.at(second as f64).unwrap().scene().network().synapses().len(),
            history.genome(id).synapses.len()
        );
        let stage = ancestry.at(second as f64 + 0.5).unwrap();
        let (scene, projection) = (stage.scene(), stage.scene().view().camera.projection([800.0, 450.0].into()));
        let output = projection.view(scene.geometry().position(scene.network().outputs()[0]));
        places.push(projection.pixel(output).unwrap().extend(projection.size_at(scene.neuron_radius(), output.z)));
    }
    assert!(places.iter().all(|place| place.distance(places[0]) < 0.1), "{places:?}");
    let (first, last) = (history.genome(line[0]), study.genome());
    assert!(last.synapses.iter().all(|synapse| morph(&first, &last, 1.0).synapse(synapse.ends()) == Some(synapse)));
}
