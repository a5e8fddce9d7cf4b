//! Fires as marks that can be clicked: a lane for each output, and one for the selected neuron.

use egui::{Color32, Painter, Pos2, Rangef, Rect, Stroke, Ui, pos2, vec2};

use super::axis::Axis;
use super::paint_name;
use crate::app::details::SelectionFacts;
use crate::figure::colour;
use crate::network::NeuronIndex;
use crate::scene::Scene;
use crate::sim::Fire;

/// More outputs than this share their lanes, and go unnamed.
const MOST_NAMED: usize = 4;
const MOST_ROWS: usize = 12;
const SELECTED_HEIGHT: f32 = 13.0;
const REACH: f32 = 5.0;

/// A strip that shows the fires of some neurons, top to bottom.
struct Band<'a> {
    neurons: &'a [NeuronIndex],
    /// Where each neuron of the network is in `neurons`; empty if that has only one.
    places: &'a [u32],
    /// By tick.
    fires: &'a [Fire],
    height: Rangef,
    ink: Color32,
}

pub(super) struct Lanes<'a> {
    scene: &'a Scene,
    axis: Axis,
    left: f32,
    bands: Vec<Band<'a>>,
}

impl<'a> Lanes<'a> {
    pub fn new(scene: &'a Scene, selected: Option<&'a SelectionFacts>, area: Rect, axis: Axis) -> Self {
        let (network, palette) = (scene.network(), scene.view().palette.colours());
        let has_own_lane = |neuron| network.outputs().len() <= MOST_NAMED && network.role(neuron).output;
        let selected = selected.filter(|selected| !has_own_lane(selected.neuron));
        let divide = area.top() + if selected.is_some() { SELECTED_HEIGHT } else { 0.0 };
        let outputs = Band {
            neurons: network.outputs(),
            places: &scene.activity().output_places,
            fires: &scene.activity().output_fires,
            height: Rangef::new(divide, area.bottom()),
            ink: colour(palette.output),
        };
        let selected = selected.map(|selected| Band {
            neurons: std::slice::from_ref(&selected.neuron),
            places: &[],
            fires: &selected.fires,
            height: Rangef::new(area.top(), divide),
            ink: colour(palette.neuron(network.role(selected.neuron))),
        });
        Self { scene, axis, left: area.left(), bands: selected.into_iter().chain([outputs]).collect() }
    }

    pub fn fire_at(&self, pointer: Pos2) -> Option<Fire> {
        let band = self.bands.iter().find(|band| band.height.contains(pointer.y))?;
        let near = self.fires_between(band, pointer.x - REACH, pointer.x + REACH);
        let reach = (band.height.span() / band.rows() as f32).max(REACH);
        let offsets = near.iter().map(|&fire| (fire, pos2(self.x(fire), band.y(band.place(fire))) - pointer));
        let in_reach = offsets.filter(|(_, offset)| offset.y.abs() <= 0.5 * reach + 1.0);
        in_reach.min_by(|a, b| a.1.length_sq().total_cmp(&b.1.length_sq())).map(|(fire, _)| fire)
    }

    pub fn paint(&self, ui: &Ui, painter: &Painter, hovered: Option<Fire>) {
        let emphasised = [self.scene.trace().map(|trace| trace.fire), hovered];
        for band in &self.bands {
            self.paint_names(ui, band);
            let rows = band.rows();
            let row_height = band.height.span() / rows as f32;
            let width = (0.6 * (self.axis.x(1.0) - self.axis.x(0.0))).clamp(1.5, 4.0);
            let size = vec2(width, (0.75 * row_height).min(16.0));
            // One mark stands for all the fires of its pixel column and row, and is stronger the more they are.
            let mut counts = [0u32; MOST_ROWS];
            let (in_view, bin) = (
                self.fires_between(band, self.axis.pixels.min - 8.0, self.axis.pixels.max + 8.0),
                self.axis.ticks_in(1.0),
            );
            for column in in_view.chunk_by(|a, b| a.tick / bin == b.tick / bin) {
                column.iter().for_each(|&fire| counts[band.place(fire) * rows / band.neurons.len()] += 1);
                for (row, count) in counts.iter_mut().map(std::mem::take).enumerate().filter(|&(_, count)| count > 0) {
                    let share = (count as f32 * rows as f32 / band.neurons.len() as f32).min(1.0);
                    let centre = pos2(self.x(column[0]), band.height.min + (row as f32 + 0.5) * row_height);
                    painter.rect_filled(
                        Rect::from_center_size(centre, size),
                        0.0,
                        band.ink.gamma_multiply(0.3 + 0.7 * share),
                    );
                }
            }
            for &fire in emphasised.iter().flatten().filter(|fire| band.neurons.contains(&fire.neuron)) {
                painter.circle(
                    pos2(self.x(fire), band.y(band.place(fire))),
                    4.5,
                    band.ink,
                    Stroke::new(1.5, ui.visuals().strong_text_color()),
                );
            }
        }
    }

    fn paint_names(&self, ui: &Ui, band: &Band) {
        if band.neurons.len() > MOST_NAMED || band.neurons.is_empty() {
            return paint_name(ui, self.left, band.height.center(), &format!("{} outputs", band.neurons.len()));
        }
        for (place, &index) in band.neurons.iter().enumerate() {
            let neuron = self.scene.network().neuron(index);
            let kind = if self.scene.network().role(index).output { "output" } else { "neuron" };
            paint_name(
                ui,
                self.left,
                band.y(place),
                neuron.name.as_deref().unwrap_or(&format!("{kind} {}", neuron.id)),
            );
        }
    }

    fn x(&self, fire: Fire) -> f32 {
        self.axis.x(fire.shown_tick(self.scene.network()).into())
    }

    fn fires_between(&self, band: &Band<'a>, left: f32, right: f32) -> &'a [Fire] {
        let before = |x| {
            band.fires.partition_point(|&fire| f64::from(fire.shown_tick(self.scene.network())) < self.axis.tick_at(x))
        };
        &band.fires[before(left)..before(right).max(before(left))]
    }
}

impl Band<'_> {
    fn rows(&self) -> usize {
        self.neurons.len().clamp(1, MOST_ROWS)
    }

    /// Takes one of the band's own fires.
    fn place(&self, fire: Fire) -> usize {
        self.places.get(fire.neuron.get()).map_or(0, |&place| place as usize)
    }

    fn y(&self, place: usize) -> f32 {
        self.height.min + (place as f32 + 0.5) / self.neurons.len() as f32 * self.height.span()
    }
}
