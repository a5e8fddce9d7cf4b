use super::Page;
use crate::analysis::WhyNot;
use crate::figure::chart::{Axes, Scale, key, text_ink};
use crate::figure::drawing::{Drawing, Ink, Rect, Style, pos2};
use crate::network::Network;

/// A neuron's charge up to the end of the ticks in which it stayed silent, over the inhibition that it got.
pub fn why_not(page: Page, network: &Network, found: &WhyNot) -> Drawing {
    let (mut drawing, area) = page.begin(&found.question(network), &found.sentences(network));
    let (palette, (legend, area)) = (&page.palette, area.split_top_bottom_at_y(area.top() + 18.0));
    let (from, to) = (f64::from(*found.ticks.start()), f64::from(*found.ticks.end()));
    let first = found.last_fire.map_or(0, |fire| fire.tick);
    let steps: Vec<_> = found.history.iter().filter(|step| (first..=*found.ticks.end()).contains(&step.tick)).collect();
    let threshold = network.neuron(found.neuron).threshold;
    let charges = steps.iter().map(|step| step.tested).chain(found.inhibitors.iter().map(|one| one.value(network)));
    let ticks = steps.iter().map(|step| f64::from(step.tick)).chain([from, to + 1.0]);
    let axes = Axes::within(
        area,
        Scale::covering(ticks).padded(0.02).whole(),
        Scale::covering(charges.chain([0.0, threshold])).padded(0.06),
    );
    let (rect, own) = (axes.rect, Ink::from(palette.hidden));
    let across = |charge| [rect.left(), rect.right()].map(|x| pos2(x, axes.at(0.0, charge).y));

    drawing.rect(
        Rect::from_x_y_ranges(axes.at(from - 0.5, 0.0).x..=axes.at(to + 0.5, 0.0).x, rect.y_range()),
        Style::fill(text_ink(palette, 0.08)),
    );
    drawing.line(across(0.0), 1.0, text_ink(palette, 0.2));
    drawing.line(across(threshold), 1.2, palette.text);
    let (decisive, other) = (Ink::from(palette.inhibitory), Ink::from(palette.inhibitory).faded(0.3));
    for (nth, arrival) in found.inhibitors.iter().enumerate().rev() {
        let (tick, is_decisive) = (f64::from(arrival.tick(network)), nth < found.culprits().len());
        drawing.line(
            [axes.at(tick, 0.0), axes.at(tick, arrival.value(network))],
            2.0,
            if is_decisive { decisive } else { other },
        );
    }
    let (mut points, mut held) = (vec![pos2(rect.left(), axes.at(0.0, 0.0).y)], 0.0);
    for step in steps {
        points.extend(
            [std::mem::replace(&mut held, step.left), step.tested, step.left]
                .map(|charge| axes.at(step.tick.into(), charge)),
        );
    }
    points.push(axes.at(to + 1.0, held));
    points.dedup();
    points.windows(2).for_each(|piece| drawing.line(piece.iter().copied(), 1.6, own));
    if let Some((step, _)) = found.closest {
        drawing.circle(axes.at(step.tick.into(), step.tested), 5.0, Style::line(1.4, palette.text));
    }
    axes.draw(&mut drawing, palette, ["tick", "charge"]);
    let mut entries =
        vec![(own, "charge"), (palette.text.into(), "threshold"), (text_ink(palette, 0.15), "the ticks in question")];
    if found.culprits().len() < found.inhibitors.len() {
        entries.extend([(decisive, "the inhibition that decided it"), (other, "earlier inhibition")]);
    } else if !found.inhibitors.is_empty() {
        entries.push((decisive, "inhibition"));
    }
    key(
        &mut drawing,
        palette,
        legend.with_min_x(rect.left()),
        entries.into_iter().map(|(ink, name)| (ink, name.to_owned())),
    );
    drawing
}
