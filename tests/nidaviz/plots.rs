//! The views of a history, and `plot`.

use clap::ValueEnum;
use nidaviz::figure::chart::{Scale, contour};
use nidaviz::figure::drawing::{Outline, Pos2, Rect, Shape, vec2};
use nidaviz::figure::history::{Heading, Options, Plate, View};
use nidaviz::history::{Parameter, Study, Target};
use nidaviz::network::NeuronId;

use crate::history::{LINES, study, with_history};
use crate::support::assert_mentions;

fn draw(view: View, study: &Study) -> Plate {
    view.draw(study, &Options::default(), Rect::from_min_size(Pos2::ZERO, view.usual_size().into()), Heading::Full)
        .unwrap()
}

#[test]
fn every_view_draws_every_kind_of_history_even_of_one_generation() {
    let commands = [
        "evolve xor --generations 1 --out n.json",
        "evolve xor --generations 3 --population 1 --hidden 0 --out n.json",
        "evolve xor --generations 60 --hidden 0 --synapse-cost 1 --out n.json",
        "evolve cart-pole --generations 1 --population 4 --out n.json",
        "evolve lines --networks 2 --generations 2 --population 4 --out n.json",
        "train xor --epochs 0",
        "train ridge --epochs 9 --every 4 --hidden 1,3",
        "train lines --strategy 1,1 --generations 0",
    ];
    for command in commands {
        let study = study(&with_history(command));
        for (&view, size) in
            View::value_variants().iter().flat_map(|view| [(view, vec2(960.0, 600.0)), (view, vec2(30.0, 30.0))])
        {
            let is_small = size.x < 100.0;
            let options = Options { movie: is_small, activity: is_small, by_width: is_small, ..Options::default() };
            let drawn = view.draw(&study, &options, Rect::from_min_size(Pos2::ZERO, size), Heading::Full);
            assert_eq!(
                drawn.is_ok(),
                view != View::Genealogy || study.subject().recipe().is_evolution(),
                "{command}: {view:?}"
            );
            assert!(is_small || drawn.map_or(true, |plate| plate.drawing.shapes().len() > 12), "{command}: {view:?}");
        }
    }
}

#[test]
fn plot_saves_each_view_with_no_display_and_no_further_flags() {
    let folder = with_history(LINES);
    for view in ["error", "genealogy", "hinton", "scatter", "landscape", "draftsman", "texture"] {
        folder.succeeds(&format!("plot h.jsonl --view {view} --out p.svg"));
        assert_mentions(&folder.read("p.svg"), &["lines, NIDA, seed 0", "generation 29", "</svg>"]);
    }
    folder.succeeds("plot h.jsonl --view hinton --size 400x300 --individual 40 --out p.png --report r.json");
    assert_eq!(image::image_dimensions(folder.path("p.png")).unwrap(), (800, 600));
    assert_eq!([&folder.report("r.json")["generation"], &folder.report("r.json")["individual"]], [2, 40]);

    folder.succeeds("train xor --epochs 50 --history <b>.jsonl");
    folder.succeeds("plot <b>.jsonl h.jsonl --view error --out p.svg");
    assert_mentions(&folder.read("p.svg"), &["xor, 2-2-1, seed 0", "lines, NIDA, seed 0"]);
    folder.succeeds("plot <b>.jsonl --view landscape --parameter a:h2 --parameter out --at 7 --out p.svg");
    assert_mentions(&folder.read("p.svg"), &["a to h2", "out bias", "epoch 7 "]);
    let refusals = [
        ("<b>.jsonl --view genealogy", 1, "back-propagation has no genealogy"),
        ("<b>.jsonl --view landscape --parameter a:out", 1, "no parameter"),
        ("<b>.jsonl --view hinton --unit h9", 1, "h1, h2"),
        ("h.jsonl --view scatter --sample 104", 1, "0 to 103"),
        ("h.jsonl --view error --at 30", 1, "the last is 29"),
        ("h.jsonl --view error --individual 480", 1, "0 to 479"),
        ("h.jsonl h.jsonl --view hinton", 2, "only the error view"),
    ];
    for (words, status, cause) in refusals {
        assert_mentions(&folder.fails(&format!("plot {words} --out no.png"), status), &[cause]);
    }
    assert!(!folder.path("no.png").exists());
}

#[test]
fn a_hinton_square_has_the_area_and_the_colour_of_its_weight() {
    let study = study(&with_history("train lines --epochs 100"));
    let (plate, genome, palette) = (draw(View::Hinton, &study), study.genome(), Options::default().palette.colours());
    let cell = |pixel| plate.place_of(Target::Parameter(Parameter::Weight(NeuronId(pixel), NeuronId(18)))).unwrap();
    assert!(
        (cell(6).min - cell(0).min - vec2(2.0, 1.0) * cell(0).width()).length() < 0.01,
        "the layout is the image's"
    );
    let areas = (0..16).map(|pixel| {
        let weight = genome.synapse((NeuronId(pixel), NeuronId(18))).unwrap().weight;
        let square = plate.drawing.shapes().iter().find_map(|shape| match shape {
            Shape::Outline(Outline::Rect(rect), style) if cell(pixel).contains_rect(*rect) => {
                Some((rect, style.fill.colour))
            }
            _ => None,
        });
        assert_eq!(square.unwrap().1, palette.synapse(weight));
        f64::from(square.unwrap().0.area()) / weight.abs()
    });
    let areas: Vec<_> = areas.collect();
    assert!(areas.iter().all(|area| (area / areas[0] - 1.0).abs() < 1e-3), "{areas:?}");
}

#[test]
fn ten_thousand_generations_draw_no_more_shapes_than_a_screen_can_show() {
    let mut study = study(&with_history("train xor --strategy 2,6 --generations 10000"));
    study.pick(Target::Step(7000));
    for &view in View::value_variants() {
        assert!(draw(view, &study).drawing.shapes().len() < 25_000, "{view:?}");
    }
    let plate = draw(View::Error, &study);
    assert_eq!([-50.0, 5000.0].map(|x| plate.step_at(&study, [x, 0.0].into())), [Some(0), Some(10_000)]);
}

#[test]
fn scales_have_round_ticks_and_contours_lie_on_their_level() {
    let labels = |scale: Scale| Vec::from_iter(scale.ticks(5).into_iter().map(|tick| tick.1)).join(" ");
    assert_eq!(labels(Scale::new(-0.31, 0.45)), "-0.2 0.0 0.2 0.4");
    assert_eq!(labels(Scale::new(0.0, 2.0).whole().reversed()), "0 1 2");
    assert_eq!(labels(Scale::suiting([0.0, 0.0005, 0.3])), "0.001 0.01 0.1");
    let values: Vec<_> = (0..25).map(|at| f64::from(at % 5 + 2 * (at / 5))).collect();
    let segments = contour(&values, 4.5, Rect::from_min_size(Pos2::ZERO, vec2(4.0, 4.0)));
    assert!(segments.len() > 3 && segments.iter().flatten().all(|at| (at.x + 2.0 * (4.0 - at.y) - 4.5).abs() < 1e-5));
}

#[cfg(feature = "viewer")]
#[test]
fn a_view_and_an_ancestry_become_movies() {
    let folder = with_history("evolve xor --generations 3 --out n.json");
    folder.succeeds("plot h.jsonl --view texture --size 200x200 --out glyphs/");
    folder.succeeds("render h.jsonl --size 160x90 --fps 2 --out growth/");
    for (name, least) in [("glyphs", 15), ("growth", 3)] {
        let frames: Vec<_> =
            folder.list(name).iter().map(|frame| std::fs::read(folder.path(name).join(frame)).unwrap()).collect();
        assert!(frames.len() >= least && frames.first() != frames.last(), "{name}");
    }
}
