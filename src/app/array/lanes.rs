//! The activity of the selected cells, as a chart: a lane for each, with a mark at each of its events.

use std::collections::BTreeSet;

use egui::{Rect, Ui, pos2, vec2};

use crate::app::charts::{Axis, canvas, paint_name, paint_remark, scrub};
use crate::app::job::{Derived, Events};
use crate::app::style::tooltip;
use crate::app::tabs::{Chart, Desk, Named};
use crate::danna::Cell;
use crate::figure::grid::{GridColours, events_of};
use crate::network::Tick;
use crate::scene::{ARRAY_CHART, Scene};
use crate::text::counted;

const TALLEST_LANE: f32 = 20.0;
const NAME_HEIGHT: f32 = 12.0;
/// Marks that fall within one square of this side are drawn once.
const MARK_WIDTH: f32 = 3.0;

type Lane = (Cell, Vec<Tick>);

#[derive(Default)]
pub(in crate::app) struct Lanes {
    events: Derived<(Events, BTreeSet<Cell>), Vec<Lane>>,
}

impl Named for Lanes {
    fn name(&self) -> &'static str {
        ARRAY_CHART
    }

    fn applies(&self, scene: &Scene) -> bool {
        scene.translation().is_some()
    }
}

/// An empty cell has a lane only if recorded activity falls on it.
fn lanes((Events(scene), cells): &(Events, BTreeSet<Cell>)) -> Vec<Lane> {
    let Some(translation) = scene.translation() else { return Vec::new() };
    let mut lanes = events_of(scene, translation, cells);
    lanes.retain(|(cell, events)| !events.is_empty() || translation.array().get(*cell).is_some());
    lanes
}

impl Chart for Lanes {
    fn height(&self, scene: &Scene) -> f32 {
        if scene.trial().ticks == 0 { 24.0 } else { 110.0 }
    }

    fn show(&mut self, ui: &mut Ui, area: Rect, axis: Axis, desk: &mut Desk) {
        let (scene, response) = (desk.scene, canvas(ui, area, "Activity of the selected cells"));
        scrub(ui, &response, axis, desk);
        let latest = self.events.latest(ui.ctx(), &(Events(scene.clone()), desk.array.selected.clone()), lanes);
        let Some((translation, (_, lanes))) = scene.translation().zip(latest) else { return };
        if lanes.is_empty() {
            return paint_remark(ui, area, "Select elements in the grid to see their events.");
        }
        let (height, colours) =
            ((area.height() / lanes.len() as f32).min(TALLEST_LANE), GridColours::of(scene.view().palette));
        let name = |cell: Cell| {
            let kind = translation.array().get(cell).map_or("empty", |element| element.kind.name());
            if cell.row.max(cell.column) < 100 {
                format!("{kind} {}, {}", cell.row, cell.column)
            } else {
                format!("{}, {}", cell.row, cell.column)
            }
        };
        let (painter, mut marked) = (ui.painter_at(area), BTreeSet::new());
        for (number, (cell, events)) in lanes.iter().enumerate() {
            let y = area.top() + (number as f32 + 0.5) * height;
            let ink = translation.array().get(*cell).map_or(colours.text, |element| colours.element(element));
            for x in events.iter().map(|&tick| axis.x(tick.into())).filter(|&x| area.x_range().contains(x)) {
                if marked.insert([x, y].map(|along| (along / MARK_WIDTH) as i32)) {
                    let mark = Rect::from_center_size(pos2(x, y), vec2(MARK_WIDTH, (0.75 * height).max(MARK_WIDTH)));
                    painter.rect_filled(mark, 0.0, ink.towards(colours.text, 0.15));
                }
            }
            if number % (NAME_HEIGHT / height).ceil() as usize == 0 {
                paint_name(ui, area.left(), y, &name(*cell), desk.array.hovered == Some(*cell));
            }
        }
        if let Some((cell, events)) =
            response.hover_pos().and_then(|at| lanes.get(((at.y - area.top()) / height) as usize))
        {
            desk.array.next_hovered = Some(*cell);
            tooltip(&response, |ui| {
                drop(ui.label(format!("{}: {}", name(*cell), counted(events.len() as u64, "event"))))
            });
        }
    }
}
