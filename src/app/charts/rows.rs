//! A row for each of some neurons, with a mark at each of its fires.
//!
//! The marks are drawn into a texture in the background, so a frame costs the same for any number of fires.

use std::sync::Arc;

use egui::{Color32, ColorImage, Pos2, Rangef, Rect, Response, Stroke, TextureHandle, Ui, pos2, vec2};

use super::{Axis, NAMES_WIDTH, canvas, paint_name};
use crate::app::details::neuron_name;
use crate::app::job::{Derived, Events};
use crate::app::style::tooltip;
use crate::app::tabs::Desk;
use crate::figure::colour;
use crate::network::{NeuronIndex, Tick};
use crate::scene::{Element, PaletteName, Panels, Scene};
use crate::sim::{Fire, Log};

const REACH: f32 = 5.0;
const NAME_HEIGHT: f32 = 12.0;
const NO_ROW: u32 = u32::MAX;

/// Some neurons from top to bottom.
pub(super) struct Order {
    pub neurons: Vec<NeuronIndex>,
    /// For each neuron of the network.
    rows: Vec<u32>,
}

impl Order {
    pub fn new(scene: &Scene, neurons: Vec<NeuronIndex>) -> Arc<Self> {
        let mut rows = vec![NO_ROW; scene.network().neurons().len()];
        neurons.iter().zip(0..).for_each(|(neuron, row)| rows[neuron.get()] = row);
        Arc::new(Self { neurons, rows })
    }

    pub fn row(&self, neuron: NeuronIndex) -> Option<usize> {
        self.rows.get(neuron.get()).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }
}

impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Everything that decides the texture.
#[derive(Clone, PartialEq)]
struct Sheet {
    events: Events,
    order: Arc<Order>,
    palette: PaletteName,
    area: Rect,
    axis: Axis,
    /// The rows in view.
    rows: Rangef,
    pixels_per_point: f32,
}

/// Where a chart keeps the rows that it has in view.
pub(super) type Zoom = fn(&mut Panels) -> &mut Option<[f32; 2]>;

#[derive(Default)]
pub(super) struct Rows {
    image: Derived<Sheet, Arc<ColorImage>>,
    texture: Option<(Arc<ColorImage>, TextureHandle)>,
}

/// What the pointer is over.
pub(super) struct Pointed {
    pub response: Response,
    pub neuron: Option<NeuronIndex>,
    pub fire: Option<Fire>,
}

impl Rows {
    /// `hint` says what a click on a fire does.
    pub fn show(
        &mut self,
        ui: &Ui,
        (name, hint): (&str, &str),
        (area, axis): (Rect, Axis),
        order: &Arc<Order>,
        zoom: Option<Zoom>,
        desk: &mut Desk,
    ) -> Pointed {
        let (scene, painter) = (desk.scene, ui.painter_at(area));
        let margin = canvas(
            ui,
            Rect::from_x_y_ranges(area.left() - NAMES_WIDTH..=area.left(), area.y_range()),
            &format!("{name} names"),
        );
        let all = Rangef::new(0.0, order.neurons.len().max(1) as f32);
        let sheet = Sheet {
            events: Events(scene.clone()),
            order: order.clone(),
            palette: scene.view().palette,
            area,
            axis,
            rows: zoom.map_or(all, |zoom| Self::rows_in_view(ui, &margin, all.max, zoom, desk)),
            pixels_per_point: ui.pixels_per_point(),
        };
        let selected =
            Vec::from_iter(scene.selected_neurons().iter().take(1000).filter_map(|&neuron| order.row(neuron)));
        for &row in &selected {
            let band = Rangef::point(sheet.y(row)).expand((sheet.row_height() / 2.0).max(1.5));
            painter.rect_filled(
                Rect::from_x_y_ranges(area.x_range(), band),
                0.0,
                ui.visuals().strong_text_color().gamma_multiply(if sheet.row_height() < 8.0 { 0.22 } else { 0.07 }),
            );
        }
        self.paint_marks(ui, &sheet);
        sheet.paint_names(ui, selected.first().copied().filter(|_| selected.len() == 1));
        if let Some(neuron) =
            margin.interact_pointer_pos().filter(|_| margin.clicked()).and_then(|at| sheet.neuron_at(at.y))
        {
            desk.send([scene.select(Some(Element::Neuron(neuron)))]);
        }

        let response = canvas(ui, area, name);
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let fire = pointer.and_then(|pointer| sheet.fire_at(pointer));
        for fire in scene.trace().into_iter().flat_map(|trace| trace.chosen_fires()).chain(fire) {
            if let Some(at) = sheet.place(fire) {
                painter.circle(at, 4.0, sheet.ink(fire.neuron), Stroke::new(1.5, ui.visuals().strong_text_color()));
            }
        }
        if let Some(fire) =
            fire.filter(|&fire| scene.trace().is_none_or(|trace| trace.chosen_fires().all(|chosen| chosen != fire)))
        {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            tooltip(&response, |ui| {
                let (name, tick) = (neuron_name(scene.network(), fire.neuron), fire.shown_tick(scene.network()));
                ui.label(format!("Neuron {name} fires at tick {tick}"));
                ui.weak(hint);
            });
        }
        Pointed {
            neuron: fire.map(|fire| fire.neuron).or(pointer.and_then(|at| sheet.neuron_at(at.y))),
            fire,
            response,
        }
    }

    /// The wheel over the names zooms, and a drag scrolls.
    fn rows_in_view(ui: &Ui, margin: &Response, all: f32, zoom: Zoom, desk: &mut Desk) -> Rangef {
        let (before, height) = (*zoom(&mut desk.stage.panels().clone()), margin.rect.height());
        let stated =
            before.map(|[first, last]| Rangef::new(first, last)).filter(|rows| (1.0..all).contains(&rows.span()));
        let rows = stated.unwrap_or(Rangef::new(0.0, all));
        let (mut first, mut span) = (rows.min - margin.drag_delta().y / height * rows.span(), rows.span());
        if let Some(pointer) = margin.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
            let zoomed = (span / factor).max(height / 16.0).max(1.0).min(all);
            first += (span - zoomed) * (pointer.y - margin.rect.top()) / height;
            span = zoomed;
        }
        if height / all < NAME_HEIGHT {
            margin.clone().on_hover_text_at_pointer("Wheel to zoom the rows, drag to scroll");
        }
        let is_moved = (first, span) != (rows.min, rows.span());
        first = first.clamp(0.0, all - span);
        let now = (span < all).then_some([first, first + span]);
        // Only the user's hand sends a command, so that rounding never keeps an idle window awake.
        if is_moved && now != before {
            desk.set_panels(|panels| *zoom(panels) = now);
        }
        Rangef::new(first, first + span)
    }

    fn paint_marks(&mut self, ui: &Ui, sheet: &Sheet) {
        let latest = self.image.latest(ui.ctx(), sheet, |sheet| Arc::new(sheet.draw()));
        let Some((drawn, image)) = latest.filter(|(drawn, _)| drawn.events.0.shows_same_trial(&sheet.events.0)) else {
            return;
        };
        self.texture.take_if(|(uploaded, _)| !Arc::ptr_eq(uploaded, image));
        let upload = || (image.clone(), ui.ctx().load_texture("fires", image.clone(), egui::TextureOptions::NEAREST));
        // Until the next one is ready, the last is stretched to the new axis.
        let across = [drawn.area.left(), drawn.area.right()].map(|x| sheet.axis.x(drawn.axis.tick_at(x)));
        let place = Rect::from_x_y_ranges(across[0]..=across[1], sheet.area.y_range());
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter_at(sheet.area).image(self.texture.get_or_insert_with(upload).1.id(), place, whole, Color32::WHITE);
    }
}

impl Sheet {
    fn row_height(&self) -> f32 {
        self.area.height() / self.rows.span()
    }

    fn y(&self, row: usize) -> f32 {
        self.area.top() + (row as f32 + 0.5 - self.rows.min) * self.row_height()
    }

    fn row_at(&self, y: f32) -> usize {
        (self.rows.min + (y - self.area.top()) / self.row_height()) as usize
    }

    fn neuron_at(&self, y: f32) -> Option<NeuronIndex> {
        self.order.neurons.get(self.row_at(y)).copied()
    }

    fn ink(&self, neuron: NeuronIndex) -> Color32 {
        colour(self.palette.colours().neuron(self.events.0.network().role(neuron)))
    }

    fn place(&self, fire: Fire) -> Option<Pos2> {
        Some(pos2(self.axis.x(fire.shown_tick(self.events.0.network()).into()), self.y(self.order.row(fire.neuron)?)))
    }

    /// The ticks whose fires show between two places.
    fn ticks(&self, left: f32, right: f32) -> std::ops::Range<Tick> {
        let decided =
            |x| (self.axis.tick_at(x).ceil() as Tick).saturating_sub(self.events.0.network().rules().report_lag());
        decided(left)..decided(right)
    }

    fn fire_at(&self, pointer: Pos2) -> Option<Fire> {
        let (reach, ticks) = ((self.row_height() / 2.0).max(2.0), self.ticks(pointer.x - REACH, pointer.x + REACH));
        let near =
            self.order.neurons.iter().take(self.row_at(pointer.y + reach) + 1).skip(self.row_at(pointer.y - reach));
        let fires = near.flat_map(|&neuron| {
            let own = self.events.0.fire_ticks(neuron);
            let own =
                &own[own.partition_point(|&tick| tick < ticks.start)..own.partition_point(|&tick| tick < ticks.end)];
            own.iter().step_by(own.len() / 16 + 1).map(move |&tick| Fire { tick, neuron })
        });
        let offsets = fires.filter_map(|fire| Some((fire, self.place(fire)? - pointer)));
        offsets
            .filter(|(_, offset)| offset.y.abs() <= reach)
            .min_by(|a, b| a.1.length_sq().total_cmp(&b.1.length_sq()))
            .map(|near| near.0)
    }

    /// Every name that there is room for, and the selected one above all.
    fn paint_names(&self, ui: &Ui, selected: Option<usize>) {
        let network = self.events.0.network();
        let step = crate::figure::round_step((NAME_HEIGHT / self.row_height()).ceil() as u32) as usize;
        let last = (self.rows.max.ceil() as usize).min(self.order.neurons.len());
        let is_clear =
            |row: &usize| selected.is_none_or(|selected| (self.y(*row) - self.y(selected)).abs() >= NAME_HEIGHT - 0.5);
        let rows =
            ((self.rows.min as usize).next_multiple_of(step)..last).step_by(step).filter(is_clear).chain(selected);
        for row in rows.filter(|&row| self.area.y_range().contains(self.y(row))) {
            let (index, neuron) = (self.order.neurons[row], network.neuron(self.order.neurons[row]));
            let kind = match network.role(index) {
                role if role.output => "output",
                role if role.input => "input",
                _ => "neuron",
            };
            let name = neuron.name.as_deref().map_or_else(|| format!("{kind} {}", neuron.id), str::to_owned);
            paint_name(ui, self.area.left(), self.y(row), &name, Some(row) == selected);
        }
    }

    /// Where marks fall on one another, a pixel is the stronger the more they are.
    fn draw(&self) -> ColorImage {
        let (scene, size) = (&self.events.0, (self.area.size() * self.pixels_per_point).round().max(vec2(1.0, 1.0)));
        let (width, height) = (size.x as usize, size.y as usize);
        let tick_width = self.axis.x(1.0) - self.axis.x(0.0);
        let mark = vec2((0.8 * tick_width).clamp(1.5, 4.0), (0.75 * self.row_height()).min(16.0));
        let count = scene.trial().log.count_in(self.ticks(self.area.left(), self.area.right()));
        // A few fires among many rows must not shrink to specks.
        let least_height = if count < 20_000 { 2.0 } else { 0.0 };
        let mark = (mark.max(vec2(0.0, least_height)) * self.pixels_per_point).round().max(vec2(1.0, 1.0));
        let stamp = |log: &Log, strength: f32, pixels: &mut [Color32]| {
            let mut cells = vec![(0u32, NeuronIndex(0)); width * height];
            for fire in log.fires_in(self.ticks(self.area.left() - 4.0, self.area.right() + 4.0)) {
                let Some(centre) = self.place(fire) else { continue };
                let corner = ((centre - self.area.min) * self.pixels_per_point - mark / 2.0).round();
                for y in corner.y as usize..((corner.y + mark.y) as usize).min(height) {
                    for x in corner.x as usize..((corner.x + mark.x) as usize).min(width) {
                        cells[y * width + x] = (cells[y * width + x].0 + 1, fire.neuron);
                    }
                }
            }
            let (sum, inked) = cells
                .iter()
                .fold((0.0, 0.0), |(sum, inked), cell| (sum + cell.0 as f32, inked + f32::from(cell.0 > 0)));
            let crowding = sum / f32::max(inked, 1.0);
            let (floor, full) = (1.0 / crowding.powi(2).min(6.0), 2.5 * crowding);
            for (pixel, &(count, neuron)) in pixels.iter_mut().zip(&cells).filter(|(_, cell)| cell.0 > 0) {
                *pixel = self
                    .ink(neuron)
                    .gamma_multiply(strength * (floor + (1.0 - floor) * (count as f32 / full).min(1.0)));
            }
        };
        let mut pixels = vec![Color32::TRANSPARENT; width * height];
        stamp(&scene.trial().log, if scene.trace().is_some() { 0.4 } else { 1.0 }, &mut pixels);
        scene.trace().into_iter().for_each(|trace| stamp(&trace.bold.fires, 1.0, &mut pixels));
        ColorImage::new([width, height], pixels)
    }
}
