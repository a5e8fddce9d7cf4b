//! The grid's selection and pointer in the 3D view, and the 3D view's in the grid.

use std::collections::BTreeSet;

use egui::{Color32, Painter, PointerButton, Rect, Response, Sense, Stroke, StrokeKind, Ui};

use super::{cells_of, elements_at};
use crate::app::tabs::Desk;
use crate::danna::{Cell, Translation};
use crate::figure;
use crate::figure::grid::GridColours;
use crate::network::SynapseIndex;
use crate::scene::{Curve, Element, Scene};

/// The rectangle of a drag with the main button.
pub(super) fn brushed(ui: &Ui, response: &Response) -> Option<Rect> {
    let (start, end) = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos())?;
    response.dragged_by(PointerButton::Primary).then(|| Rect::from_two_pos(start, end))
}

pub(super) fn paint_brush(ui: &Ui, area: Rect) {
    let ink = ui.visuals().strong_text_color();
    ui.painter().rect(
        area,
        0.0,
        ink.gamma_multiply(0.08),
        Stroke::new(1.0, ink.gamma_multiply(0.6)),
        StrokeKind::Inside,
    );
}

/// Goes over the 3D view, whose response is `view`.
pub(in crate::app) fn show(ui: &mut Ui, view: &Response, desk: &mut Desk) {
    let scene = desk.scene;
    let Some(translation) = scene.translation() else { return };
    let pane = desk.stage.panes(figure::size_px(view.rect, ui.pixels_per_point()))[desk.stage.current()];
    let picture = figure::rect_of(pane.network, view.rect, ui.pixels_per_point());
    let projection = figure::projection(scene, picture);

    if let Some(at) = view.hover_pos().filter(|&at| picture.contains(at) && !view.dragged()) {
        let element = scene.pick(&projection, glam::Vec2::new(at.x - picture.left(), at.y - picture.top()));
        desk.array.next_hovered = element.and_then(|element| cells_of(translation, element).first().copied());
    }
    if desk.array.is_brushing {
        let response = ui.interact(picture, view.id.with("brush"), Sense::DRAG);
        if let Some(area) = brushed(ui, &response) {
            let is_inside = |neuron| {
                let pixel = projection.pixel(projection.view(scene.geometry().position(neuron)));
                pixel.is_some_and(|pixel| area.contains(figure::position(picture, pixel)))
            };
            let neurons = scene.network().neuron_indices().filter(|&neuron| is_inside(neuron)).map(Element::Neuron);
            let synapses = scene.network().synapses().iter().zip(0..);
            let synapses = synapses.filter(|(synapse, _)| is_inside(synapse.source) && is_inside(synapse.target));
            let inside = neurons.chain(synapses.map(|(_, index)| Element::Synapse(SynapseIndex(index))));
            let command =
                desk.array.select(translation, inside.flat_map(|element| cells_of(translation, element)).collect());
            desk.send([command]);
            paint_brush(ui, area.intersect(picture));
        }
    }

    let (painter, colours) = (ui.painter_at(picture), GridColours::of(scene.view().palette));
    let hovered = desk.array.hovered.filter(|_| !view.contains_pointer());
    let marked = [(&desk.array.selected, colours.text.faded(0.75)), (&BTreeSet::from_iter(hovered), colours.hovered)];
    for (cells, ink) in marked {
        elements_in(translation, cells).for_each(|element| mark(&painter, picture, scene, element, ink.into()));
    }
}

fn elements_in(translation: Translation, cells: &BTreeSet<Cell>) -> impl Iterator<Item = Element> {
    let mut elements: Vec<_> = cells.iter().flat_map(|&cell| elements_at(translation, cell)).collect();
    elements.sort_by_key(|element| if let Element::Synapse(index) = element { Some(*index) } else { None });
    elements.dedup();
    elements.into_iter()
}

fn mark(painter: &Painter, picture: Rect, scene: &Scene, element: Element, ink: Color32) {
    let projection = figure::projection(scene, picture);
    let on_screen = |view| projection.pixel(view).map(|pixel| figure::position(picture, pixel));
    let centre = projection.view(scene.place_of(element));
    let radius = projection.size_at(1.3 * scene.neuron_radius(), centre.z) + 1.5;
    let width = (0.2 * radius).clamp(1.0, 2.0);
    if let Element::Synapse(index) = element {
        let pieces = if scene.geometry().bends[index.get()] == 0.0 { 1 } else { 16 };
        let points = Curve::of(scene, &projection, index).points(pieces).filter_map(on_screen);
        painter.line(points.collect(), Stroke::new(2.0 * width, ink.gamma_multiply(0.55)));
    } else {
        painter.extend(
            on_screen(centre).map(|centre| egui::Shape::circle_stroke(centre, radius, Stroke::new(width, ink))),
        );
    }
}
