use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use super::{backing, colour};
use crate::scene::Scene;

const ROW_HEIGHT: f32 = 20.0;
const MARK_WIDTH: f32 = 22.0;

#[derive(Clone, Copy)]
enum Mark {
    Neuron,
    Synapse,
    Charge,
    Pulse,
}

/// Lists the marks in the bottom left corner, and gives the area that it covers.
pub(super) fn paint(painter: &Painter, area: Rect, scene: &Scene) -> Rect {
    let palette = scene.view().palette.colours();
    let mut rows = vec![
        (Mark::Neuron, palette.input, "input"),
        (Mark::Neuron, palette.hidden, "hidden"),
        (Mark::Neuron, palette.output, "output"),
        (Mark::Neuron, palette.active, "firing"),
        (Mark::Pulse, palette.input, "pulse"),
        (Mark::Synapse, palette.excitatory, "excitatory"),
        (Mark::Synapse, palette.inhibitory, "inhibitory"),
    ];
    if scene.view().charge_points {
        rows.push((Mark::Charge, palette.active, "charge"));
    }
    let top = area.bottom() - ROW_HEIGHT * rows.len() as f32;
    let covered = Rect::from_min_max(pos2(area.left(), top), pos2(area.left() + 94.0, area.bottom())).expand(4.0);
    painter.add(backing(scene, covered));
    for (row, (mark, fill, name)) in rows.into_iter().enumerate() {
        let centre = pos2(area.left() + MARK_WIDTH / 2.0, top + ROW_HEIGHT * (row as f32 + 0.5));
        paint_mark(painter, mark, centre, colour(fill), colour(palette.excitatory));
        let text = colour(palette.text);
        painter.text(
            centre + vec2(MARK_WIDTH / 2.0 + 8.0, 0.0),
            egui::Align2::LEFT_CENTER,
            name,
            FontId::proportional(13.5),
            text,
        );
    }
    covered
}

fn paint_mark(painter: &Painter, mark: Mark, centre: Pos2, fill: Color32, line: Color32) {
    let at = |x, y| centre + vec2(x, y);
    match mark {
        Mark::Neuron => {
            painter.circle_filled(centre, 5.5, fill);
        }
        Mark::Pulse => {
            painter.circle_filled(centre, 3.8, fill);
            painter.circle_stroke(centre, 6.0, Stroke::new(1.0, fill));
        }
        Mark::Synapse => {
            painter.line_segment([at(-10.0, 0.0), at(4.0, 0.0)], Stroke::new(1.8, fill));
            painter.add(Shape::convex_polygon(vec![at(3.0, -3.5), at(11.0, 0.0), at(3.0, 3.5)], fill, Stroke::NONE));
        }
        Mark::Charge => {
            painter.line_segment([at(-10.0, 0.0), at(10.0, 0.0)], Stroke::new(1.2, line));
            painter.circle(centre, 2.6, fill, Stroke::new(1.0, line));
        }
    }
}
