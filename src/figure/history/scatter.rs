//! The samples in input, hidden and output space, with the units' decision lines.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::space::{Space, decision_line};
use super::{Key, Sheet, remark};
use crate::figure::chart::{Axes, Scale, category, number, ramp};
use crate::figure::drawing::{Ink, Rect, vec2};
use crate::history::{Kind, Learner, Plane, Response, Subject};
use crate::learn::perceptron::{Outputs, Training, normal};
use crate::learn::{Genome, Inputs, Samples};
use crate::scene::Colour;
use crate::task::Misfit;

const COPIES: usize = 60;
/// With more hidden units than this, only the picked one has its line.
const MOST_LINES: usize = 8;

fn training(subject: &Subject) -> Option<&Training> {
    if let Learner::Perceptron(training) = &subject.recipe().learner { Some(training) } else { None }
}

fn slices(rows: &[Vec<f64>]) -> Vec<&[f64]> {
    rows.iter().map(Vec::as_slice).collect()
}

fn perturbed(samples: &Samples, sample: usize, noise: f64) -> Vec<Vec<f64>> {
    let range = |column| match samples.inputs {
        Inputs::Image(_) => 255.0,
        Inputs::Columns(_) => {
            samples.column(column).fold(f64::MIN, f64::max) - samples.column(column).fold(f64::MAX, f64::min)
        }
    };
    let (ranges, mut rng) = (Vec::from_iter((0..samples.width()).map(range)), Xoshiro256PlusPlus::seed_from_u64(0));
    let copy = |_| {
        samples.row(sample).iter().zip(&ranges).map(|(value, range)| value + noise * range * normal(&mut rng)).collect()
    };
    (0..if noise > 0.0 { COPIES } else { 0 }).map(copy).collect()
}

pub(super) fn draw(sheet: &mut Sheet, area: Rect) -> Result<Key, Misfit> {
    let (study, subject, palette) = (sheet.study, sheet.study.subject(), sheet.palette);
    let (genome, samples, chosen) = (study.genome(), subject.samples(), study.focus().sample);
    let copies = perturbed(samples, chosen, sheet.options.noise);
    let rows: Vec<_> = samples.rows().chain(slices(&copies)).collect();
    let responses = subject.respond(&genome, &rows)?;
    let quantities = Scale::covering(samples.targets.iter().copied());
    let colour = |sample| {
        samples
            .class(sample)
            .map_or(ramp(&palette, quantities.fraction(samples.targets[sample])), |class| category(&palette, class))
    };
    let colours: Vec<_> = (0..samples.len()).map(colour).collect();

    let units = |name, places: &[usize]| {
        let images: Vec<Vec<_>> =
            responses.iter().map(|response| places.iter().map(|&at| response.activity[at]).collect()).collect();
        let plane = Plane::of(&slices(&images[..samples.len()]), &samples.targets);
        let title =
            |nth: usize| format!("{} {}", subject.unit_name(genome.neurons[places[nth]].id), subject.activity_name());
        let space = Space::new(sheet, name, plane, &slices(&images), title);
        match training(subject) {
            None => space.of_fire_counts(),
            Some(training) if name == "Output" && training.perceptron.outputs == Outputs::Linear => space,
            Some(_) => space.of_logistic_units(),
        }
    };
    let (hidden_units, output_units) = (subject.hidden_space(&genome), subject.places(&genome, Kind::Output));
    let input = Space::new(sheet, "Input", subject.input_plane().clone(), &rows, |column| samples.input_name(column));
    let (hidden, mut output) = (units("Hidden", &hidden_units), units("Output", &output_units));
    if let Some(training) = training(subject).filter(|_| samples.classes().is_empty()) {
        for (nth, point) in output.points.iter_mut().enumerate() {
            *point = [training.target.undo(point[0]), *samples.targets.get(nth).unwrap_or(&samples.targets[chosen])];
        }
        let both = Scale::covering(output.points.iter().flatten().copied());
        (output.titles, output.ranges) = (["predicted".into(), "true".into()], [Some(both); 2]);
    }

    let panels = panels(area);
    let axes = input.lay_out(sheet, panels[0]);
    map_input(sheet, &genome, &input, &axes)?;
    input.draw_points(sheet, &axes, &colours);
    let axes = hidden.lay_out(sheet, panels[1]);
    output_lines(sheet, &genome, &hidden_units, &hidden, &axes);
    hidden.draw_points(sheet, &axes, &colours);
    let axes = output.lay_out(sheet, panels[2]);
    answer_line(sheet, &output, &axes);
    output.draw_points(sheet, &axes, &colours);

    let mut key: Key = samples
        .classes()
        .iter()
        .enumerate()
        .map(|(class, name)| (category(&palette, class).into(), name.clone()))
        .take(10)
        .collect();
    if key.is_empty() {
        key.extend([0.0, 0.5, 1.0].map(|share| (ramp(&palette, share).into(), number(quantities.value(share)))));
    }
    let answer = &responses[chosen].answer;
    key.push((sheet.accent(), format!("{} gets {answer}", sheet.sample_words())));
    let kept = responses[samples.len()..].iter().filter(|copy| copy.answer == *answer).count();
    let outcome = if samples.classes().is_empty() { String::new() } else { format!(", of which {kept} get the same") };
    key.extend((!copies.is_empty()).then(|| (sheet.ink(0.7), format!("{COPIES} perturbed copies{outcome}"))));
    key.extend(input.plane.shares.map(|_| remark("input lines are those in the plane")));
    key.extend(subject.recipe().is_nida().then(|| remark("equal counts are set slightly apart")));
    Ok(key)
}

/// In a row, or two above one, whichever makes them larger.
fn panels(area: Rect) -> [Rect; 3] {
    let side = |[columns, rows]: [f32; 2]| (area.width() / columns).min(area.height() / rows);
    let [columns, rows] = if side([2.0, 2.0]) > 1.15 * side([3.0, 1.0]) { [2.0, 2.0] } else { [3.0, 1.0] };
    let size = vec2(area.width() / columns, (area.height() / rows).min(area.width() / columns + 18.0));
    let corner = area.min + vec2(0.0, (area.height() - rows * size.y) / 2.0);
    [0.0, 1.0, 2.0]
        .map(|nth: f32| Rect::from_min_size(corner + vec2(nth % columns, (nth / columns).floor()) * size, size))
}

/// By how much an output leads the others. It is above 0 where that output answers.
fn lead(subject: &Subject, outputs: &[f64], nth: usize) -> f64 {
    let rival = outputs.iter().enumerate().filter(|other| other.0 != nth).map(|other| *other.1).reduce(f64::max);
    outputs[nth] - if subject.recipe().is_nida() { rival.unwrap_or(0.0) + 0.5 } else { rival.unwrap_or(0.5) }
}

/// Puts a grid of the plane through the network, to shade it by the answer and to find where each unit turns on.
fn map_input(sheet: &mut Sheet, genome: &Genome, space: &Space, axes: &Axes) -> Result<(), Misfit> {
    let (subject, palette) = (sheet.study.subject(), sheet.palette);
    let (samples, is_nida) = (subject.samples(), subject.recipe().is_nida());
    let side = if genome.synapses.len() > 200 {
        25
    } else if is_nida {
        49
    } else {
        97
    };
    let responses = subject.respond(genome, &slices(&space.grid(axes, side)))?;
    let places = subject.places(genome, Kind::Output);
    let outputs = |response: &Response| Vec::from_iter(places.iter().map(|&at| response.activity[at]));
    let quantities = Scale::covering(samples.targets.iter().copied());
    let shade = |response: &Response| -> Colour {
        let outputs = outputs(response);
        let sureness = (0..outputs.len()).map(|nth| lead(subject, &outputs, nth)).fold(f64::MIN, f64::max).abs();
        let sureness = if is_nida || outputs.len() == 1 { 2.0 * sureness } else { sureness }.min(1.0) as f32;
        match (samples.classes().iter().position(|class| *class == response.answer), training(subject)) {
            (Some(class), _) => sheet.tint(category(&palette, class), 0.3 * (12.0 * sureness).round() / 12.0).colour,
            (None, Some(training)) => {
                sheet.tint(ramp(&palette, quantities.fraction(training.target.undo(outputs[0]))), 0.3).colour
            }
            (None, None) => palette.ground,
        }
    };
    let cells = responses.chunks(side).rev().flatten().map(shade).collect();
    let half_cell = axes.rect.width() / (side - 1) as f32 / 2.0;
    sheet.drawing().clipped(axes.rect.shrink(0.5), |drawing| drawing.raster(axes.rect.expand(half_cell), side, cells));

    let hidden = subject.places(genome, Kind::Hidden);
    for &place in &hidden {
        let unit = genome.neurons[place].id;
        let is_picked = sheet.study.focus().unit == Some(unit);
        if is_picked || hidden.len() <= if is_nida && space.plane.shares.is_some() { 2 } else { MOST_LINES } {
            let values: Vec<_> = responses.iter().map(|response| response.activity[place] - 0.5).collect();
            let pen = if is_picked { (1.8, sheet.accent()) } else { (1.0, sheet.tint(palette.text, 0.5)) };
            decision_line(sheet, axes.rect, &values, pen, &subject.unit_name(unit));
        }
    }
    for nth in (0..places.len().min(MOST_LINES + 2)).filter(|_| !samples.classes().is_empty()) {
        let values: Vec<_> = responses.iter().map(|response| lead(subject, &outputs(response), nth)).collect();
        decision_line(sheet, axes.rect, &values, (1.6, palette.text.into()), "");
    }
    Ok(())
}

/// Where each of a perceptron's outputs is a half. A NIDA output also depends on when its sources fire.
fn output_lines(sheet: &mut Sheet, genome: &Genome, hidden: &[usize], space: &Space, axes: &Axes) {
    let subject = sheet.study.subject();
    let Some(training) = training(subject).filter(|_| !subject.samples().classes().is_empty()) else { return };
    let half = if training.perceptron.outputs == Outputs::Linear { 0.5 } else { 0.0 };
    let (outputs, corners) = (subject.places(genome, Kind::Output), space.grid(axes, 2));
    for output in outputs.iter().take(MOST_LINES + 2).map(|&place| &genome.neurons[place]) {
        let weight = |&source: &usize| {
            genome.synapse((genome.neurons[source].id, output.id)).map_or(0.0, |synapse| synapse.weight)
        };
        let inflow = |corner: &Vec<f64>| {
            hidden.iter().map(weight).zip(corner).map(|(weight, activation)| weight * activation).sum::<f64>()
        };
        let values: Vec<_> = corners.iter().map(|corner| inflow(corner) + output.threshold - half).collect();
        let ink: Ink =
            if sheet.study.focus().unit == Some(output.id) { sheet.accent() } else { sheet.palette.text.into() };
        decision_line(
            sheet,
            axes.rect,
            &values,
            (1.3, ink),
            &if outputs.len() == 2 { String::new() } else { subject.unit_name(output.id) },
        );
    }
}

/// Where the answer changes, or for a quantity where it is exact.
fn answer_line(sheet: &mut Sheet, space: &Space, axes: &Axes) {
    let (subject, ink) = (sheet.study.subject(), sheet.ink(0.6));
    if subject.samples().classes().is_empty() {
        return sheet.line([axes.rect.left_bottom(), axes.rect.right_top()], 1.0, ink);
    }
    let (grid, outputs) = (space.grid(axes, 25), space.plane.dimensions());
    for nth in 0..if outputs == 2 && !subject.recipe().is_nida() { 1 } else { outputs.min(MOST_LINES + 2) } {
        decision_line(
            sheet,
            axes.rect,
            &Vec::from_iter(grid.iter().map(|point| lead(subject, point, nth))),
            (1.0, ink),
            "",
        );
    }
}
