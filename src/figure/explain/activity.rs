use super::Page;
use super::matrix::Heat;
use crate::analysis::{Hotspot, Statistics};
use crate::figure::chart::{Axes, Scale, category, key, text_ink};
use crate::figure::drawing::{Drawing, Ink};
use crate::network::{Element, Network};

const MOST_ROWS: usize = 24;
const MOST_CLASSES: usize = 40;

/// The most active substructure: each of its synapses by class, and all of them together over time.
pub fn activity(page: Page, network: &Network, statistics: &Statistics, hotspot: &Hotspot) -> Drawing {
    let own = statistics.classes.iter().position(|class| Some(class) == hotspot.class.as_ref());
    let mean = |element| statistics.mean(element, |class| own.is_none_or(|own| own == class), None);
    let mut synapses: Vec<_> = hotspot.part.synapse_list().map(Element::Synapse).collect();
    synapses.sort_by(|&a, &b| mean(b).total_cmp(&mean(a)));
    let classes: Vec<_> =
        (0..statistics.classes.len()).filter(|&class| class < MOST_CLASSES || Some(class) == own).collect();
    let mut notes = hotspot.sentences();
    notes.extend((synapses.len() > MOST_ROWS).then(|| format!("The table shows its {MOST_ROWS} most active.")));
    notes.extend(
        (classes.len() < statistics.classes.len()).then(|| format!("Only {} of the classes are drawn.", classes.len())),
    );
    let (mut drawing, area) = page.begin(&format!("Activity in {}", network.name()), &notes);
    let (palette, (left, right)) = (&page.palette, area.split_left_right_at_fraction(0.56));

    let shown = &synapses[..synapses.len().min(MOST_ROWS)];
    let by_class =
        |&element: &Element| classes.iter().map(|&class| statistics.mean(element, |at| at == class, None)).collect();
    let values: Vec<Vec<f64>> = shown.iter().map(by_class).collect();
    let rows: Vec<_> = shown.iter().map(|element| element.name(network).to_string()).collect();
    let columns: Vec<_> = classes.iter().map(|&class| statistics.classes[class].clone()).collect();
    let scale = Scale::covering(values.iter().flatten().copied().chain([0.0]));
    Heat { rows: &rows, columns: &columns, values: &values, scale }.draw(
        &mut drawing,
        palette,
        left,
        "charge events a run",
    );

    let curve = |&class: &usize| -> Vec<(f64, f64)> {
        let events =
            |nth| synapses.iter().map(|&element| statistics.mean(element, |at| at == class, Some(nth))).sum::<f64>();
        let stretches = statistics.stretches().enumerate();
        stretches
            .flat_map(|(nth, ticks)| {
                [ticks.start, ticks.end].map(|tick| (tick.into(), events(nth) / ticks.len() as f64))
            })
            .collect()
    };
    let curves: Vec<_> = classes.iter().map(curve).collect();
    let points = curves.iter().flatten();
    let (legend, chart) = right.split_top_bottom_at_y(right.top() + 16.0);
    let rates = Scale::new(0.0, 1.05 * points.clone().map(|point| point.1).fold(1e-3, f64::max));
    let axes = Axes::within(chart, Scale::covering(points.map(|point| point.0)).whole(), rates);
    let ink = |class| match own {
        Some(own) if own != class => text_ink(palette, 0.3),
        Some(_) => palette.output.into(),
        None => Ink::from(category(palette, class)),
    };
    let mut order: Vec<_> = classes.iter().copied().zip(&curves).collect();
    order.sort_by_key(|&(class, _)| Some(class) == own);
    for (class, curve) in order {
        let mut line: Vec<_> = curve.iter().map(|&(tick, rate)| axes.at(tick, rate)).collect();
        line.dedup();
        drawing.line(line, if Some(class) == own { 2.2 } else { 1.2 }, ink(class));
    }
    axes.draw(&mut drawing, palette, ["tick", "charge events a tick"]);
    let named = classes
        .iter()
        .filter(|&&class| own.is_none_or(|own| own == class))
        .map(|&class| (ink(class), statistics.classes[class].clone()));
    let others = hotspot.elsewhere.map(|_| (text_ink(palette, 0.3), "each other class".to_owned()));
    key(&mut drawing, palette, legend.with_min_x(axes.rect.left()), named.chain(others));
    drawing
}
