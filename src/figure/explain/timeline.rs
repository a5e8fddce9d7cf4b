//! A path's events laid out by tick, with a row for each neuron.

use std::collections::{BTreeSet, HashMap};

use super::Page;
use crate::analysis::{Arrival, Event, Path};
use crate::figure::chart::{Axes, LABEL_SIZE, Scale, key, text_ink};
use crate::figure::drawing::{Align2, Drawing, Ink, Pos2, Rect, Style, Text, elided, pos2};
use crate::network::{Network, NeuronIndex};
use crate::scene::Palette;
use crate::sim::Fire;
use crate::text::counted;

const MOST_FIRES: usize = 1500;
const MOST_ARRIVALS: usize = 6000;
const MOST_ROWS: usize = 120;
const NAMES_WIDTH: f32 = 84.0;

/// As much of a path as can be told apart: the events nearest in time to the first chosen one.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    /// The inputs, the hidden neurons by their first fire, and the outputs.
    rows: Vec<NeuronIndex>,
    row_of: HashMap<NeuronIndex, usize>,
    fires: Vec<Fire>,
    arrivals: Vec<(Arrival, Option<Fire>)>,
    chosen: Vec<Event>,
    /// The fires and the arrivals that are not shown.
    left_out: [usize; 2],
}

impl Timeline {
    pub fn new(path: &Path) -> Self {
        let (network, log) = (path.network(), path.fires());
        let centre = path.chosen().first().map_or(0, |event| event.place(network).1);
        let (before, after) =
            (log.fires_in(0..centre).rev().take(MOST_FIRES), log.fires_in(centre..u32::MAX).take(MOST_FIRES));
        let mut fires: Vec<_> = before.chain(after).collect();
        fires.sort_by_key(|fire| fire.tick.abs_diff(centre));
        let ends = |event: &Event| {
            [Some(event.place(network).0), event.arrival().and_then(|one| Some(one.sender(network)?.neuron))]
        };
        let mut neurons: BTreeSet<_> = path.chosen().iter().flat_map(ends).flatten().take(MOST_ROWS).collect();
        fires.retain(|fire| {
            neurons.contains(&fire.neuron) || (neurons.len() < MOST_ROWS && neurons.insert(fire.neuron))
        });
        fires.truncate(MOST_FIRES);
        fires.sort_unstable();

        let is_shown = |fire: Option<Fire>| fire.is_none_or(|fire| fires.binary_search(&fire).is_ok());
        let (mut arrivals, mut all_arrivals) = (Vec::new(), 0);
        for (arrival, effect) in path.arrivals() {
            all_arrivals += 1;
            let is_whole = || is_shown(arrival.sender(network)) || path.chosen().contains(&Event::Arrival(arrival));
            if is_shown(effect) && neurons.contains(&arrival.neuron(network)) && is_whole() {
                arrivals.push((arrival, effect));
            }
        }
        arrivals.sort_by_key(|(arrival, _)| arrival.tick(network).abs_diff(centre));
        arrivals.truncate(MOST_ARRIVALS);

        let mut rows = Vec::from_iter(neurons);
        rows.sort_by_cached_key(|&neuron| match network.role(neuron) {
            role if role.output => (2, network.outputs().iter().position(|&other| other == neuron)),
            role if role.input => (0, network.inputs().iter().position(|&other| other == neuron)),
            _ => (1, fires.iter().position(|fire| fire.neuron == neuron)),
        });
        let left_out = [log.len() - fires.len(), all_arrivals - arrivals.len()];
        Self {
            row_of: rows.iter().copied().zip(0..).collect(),
            rows,
            fires,
            arrivals,
            chosen: path.chosen().to_vec(),
            left_out,
        }
    }

    pub fn rows(&self) -> &[NeuronIndex] {
        &self.rows
    }

    /// Says what is left out, if anything is.
    pub fn omission(&self) -> Option<String> {
        let [fires, arrivals] = self.left_out.map(|count| count as u64);
        (fires + arrivals > 0).then(|| {
            format!("Left out, as too many to draw: {} and {}.", counted(fires, "fire"), counted(arrivals, "arrival"))
        })
    }

    pub fn y(&self, area: Rect, neuron: NeuronIndex) -> Option<f32> {
        self.row_of.get(&neuron).map(|&row| area.top() + (row as f32 + 0.5) / self.rows.len() as f32 * area.height())
    }

    /// Every event with its place, the fires first. `x` places a tick.
    pub fn marks(&self, network: &Network, area: Rect, x: impl Fn(f64) -> f32) -> impl Iterator<Item = (Event, Pos2)> {
        let events = self
            .fires
            .iter()
            .map(|&fire| Event::Fire(fire))
            .chain(self.arrivals.iter().map(|&(one, _)| Event::Arrival(one)));
        events.filter_map(move |event| Some((event, self.place(network, area, &x, event)?)))
    }

    pub fn draw(
        &self,
        drawing: &mut Drawing,
        (network, palette): (&Network, &Palette),
        area: Rect,
        x: impl Fn(f64) -> f32,
    ) {
        let place = |event| self.place(network, area, &x, event);
        let radius = (0.33 * area.height() / self.rows.len() as f32).clamp(1.3, 4.0);
        for y in self.rows.iter().filter_map(|&neuron| self.y(area, neuron)) {
            drawing.line([pos2(area.left(), y), pos2(area.right(), y)], 1.0, text_ink(palette, 0.06));
        }
        let strength = (60.0 / self.arrivals.len() as f32).sqrt().clamp(0.16, 0.9);
        let heaviest = self.arrivals.iter().map(|(one, _)| one.value(network).abs()).fold(f64::MIN_POSITIVE, f64::max);
        for &(arrival, effect) in &self.arrivals {
            let (Some(at), value) = (place(Event::Arrival(arrival)), arrival.value(network)) else { continue };
            let ink = Ink::from(if arrival.pulse().is_some() { palette.input } else { palette.synapse(value) });
            let from = arrival.sender(network).and_then(|fire| place(Event::Fire(fire)));
            drawing.line(from.into_iter().chain([at]), 0.6 + (value.abs() / heaviest) as f32, ink.faded(strength));
            // Along the row, the charge waits for the fire that it helps to cause.
            drawing.line(
                [at].into_iter().chain(effect.and_then(|fire| place(Event::Fire(fire)))),
                1.0,
                text_ink(palette, 0.35 * strength),
            );
            drawing.circle(at, 0.5 * radius, Style::fill(ink));
        }
        for (fire, at) in self.fires.iter().filter_map(|&fire| Some((fire, place(Event::Fire(fire))?))) {
            drawing.circle(at, radius, Style::fill(palette.neuron(network.role(fire.neuron))));
        }
        for at in self.chosen.iter().filter_map(|&event| place(event)) {
            drawing.circle(at, radius + 3.0, Style::line(1.4, palette.text));
        }
    }

    /// Writes the rows' names to the left of `area`, as many as fit, and the last one first.
    pub fn draw_names(&self, drawing: &mut Drawing, (network, palette): (&Network, &Palette), area: Rect) {
        let mut taken = f32::MAX;
        for (neuron, y) in self.rows.iter().rev().filter_map(|&neuron| Some((neuron, self.y(area, neuron)?))) {
            if taken - y >= LABEL_SIZE {
                let name = elided(&network.neuron(neuron).label(), LABEL_SIZE, NAMES_WIDTH - 8.0);
                drawing.text(Text::new(
                    pos2(area.left() - 8.0, y),
                    Align2::RIGHT_CENTER,
                    name,
                    LABEL_SIZE,
                    text_ink(palette, 0.8),
                ));
                taken = y;
            }
        }
    }

    pub fn figure(&self, page: Page, title: &str, network: &Network) -> Drawing {
        let (mut drawing, area) = page.begin(title, self.omission().as_slice());
        let (palette, (legend, area)) = (&page.palette, area.split_top_bottom_at_y(area.top() + 14.0));
        let sent = self.arrivals.iter().filter_map(|(arrival, _)| Some(f64::from(arrival.sender(network)?.tick)));
        let ticks = self.marks(network, area, |_| 0.0).map(|(event, _)| f64::from(event.place(network).1)).chain(sent);
        let rect = Rect::from_min_max(
            pos2(area.left() + NAMES_WIDTH, area.top() + 8.0),
            pos2(area.right(), area.bottom() - 34.0),
        );
        let axes = Axes { rect, x: Scale::covering(ticks).padded(0.03).whole(), y: Scale::new(0.0, 1.0) };
        let mut entries =
            vec![(palette.input.into(), "input"), (palette.hidden.into(), "hidden"), (palette.output.into(), "output")];
        entries.extend([(palette.excitatory.into(), "excitatory"), (palette.inhibitory.into(), "inhibitory")]);
        if let Some(window) = network.protocol().map(|protocol| &protocol.window) {
            let across = axes.at(window.start.into(), 0.0).x..=axes.at(window.end.into(), 0.0).x;
            drawing.rect(
                Rect::from_x_y_ranges(across, rect.y_range()).intersect(rect),
                Style::fill(text_ink(palette, 0.08)),
            );
            entries.push((text_ink(palette, 0.15), "decision window"));
        }
        key(
            &mut drawing,
            palette,
            legend.with_min_x(rect.left()),
            entries.into_iter().map(|(ink, name)| (ink, name.to_owned())),
        );
        axes.draw_x(&mut drawing, palette, "tick");
        self.draw_names(&mut drawing, (network, palette), rect);
        self.draw(&mut drawing, (network, palette), rect, |tick| axes.at(tick, 0.0).x);
        drawing
    }

    fn place(&self, network: &Network, area: Rect, x: &impl Fn(f64) -> f32, event: Event) -> Option<Pos2> {
        let (neuron, tick) = event.place(network);
        Some(pos2(x(tick.into()), self.y(area, neuron)?))
    }
}
