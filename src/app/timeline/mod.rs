//! The run from start to end: its activity, its output fires, and the playhead.

mod axis;
mod lanes;

use egui::{Align2, FontId, Painter, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use self::axis::Axis;
use self::lanes::Lanes;
use super::details::{SelectionFacts, neuron_name};
use super::style::tooltip;
use crate::figure::colour;
use crate::network::Tick;
use crate::scene::{Command, Scene};

const NAMES_WIDTH: f32 = 92.0;
const RULER_HEIGHT: f32 = 18.0;
const ACTIVITY_HEIGHT: f32 = 26.0;
const LANES_HEIGHT: f32 = 54.0;

#[derive(Default)]
pub(super) struct Timeline {
    /// The first and last tick in view, if not the whole run.
    zoomed: Option<(f64, f64)>,
    /// The moment last shown, to tell when the playhead has moved.
    shown_time: f64,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, selected: Option<&SelectionFacts>, commands: &mut Vec<Command>) {
        let (whole, _) = ui.allocate_exact_size(
            vec2(ui.available_width(), RULER_HEIGHT + ACTIVITY_HEIGHT + LANES_HEIGHT),
            Sense::hover(),
        );
        let track = whole.with_min_x(whole.left() + NAMES_WIDTH);
        let response = ui.interact(track, ui.scope_id().with("timeline"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Timeline"));
        let axis = self.axis(ui, &response, scene);
        let (ruler, below) = track.split_top_bottom_at_y(track.top() + RULER_HEIGHT);
        let (activity, lanes_area) = below.split_top_bottom_at_y(below.top() + ACTIVITY_HEIGHT);
        let lanes = Lanes::new(scene, selected, lanes_area.shrink2(vec2(0.0, 2.0)), axis);

        let hovered = response.hover_pos().filter(|_| !response.dragged()).and_then(|pointer| lanes.fire_at(pointer));
        match (hovered, response.interact_pointer_pos()) {
            (Some(fire), _) if response.clicked() => commands.push(Command::Trace(scene.request_for(fire))),
            (None, Some(pointer)) if !response.drag_stopped() => {
                commands.extend([
                    Command::Pause,
                    Command::Seek { tick: axis.tick_at(pointer.x).clamp(0.0, scene.playback().end) },
                ]);
            }
            _ => {}
        }

        let painter = ui.painter_at(track);
        painter.rect_filled(below, 4.0, ui.visuals().extreme_bg_color);
        if let Some(trace) = scene.trace() {
            let span = axis.x((*trace.span.start()).into())..=axis.x((*trace.span.end()).into());
            painter.rect_filled(
                Rect::from_x_y_ranges(span, below.y_range()).expand2(vec2(1.0, 0.0)),
                0.0,
                ui.visuals().selection.bg_fill.gamma_multiply(0.6),
            );
        }
        axis.paint_ruler(&painter, ruler, ui.visuals().weak_text_color());
        paint_activity(&painter, activity.shrink2(vec2(0.0, 2.0)), scene, axis);
        paint_name(ui, track.left(), activity.center().y, "all fires");
        lanes.paint(ui, &painter, hovered);
        paint_playhead(&painter, below, axis.x(scene.playback().time()), ui.visuals().strong_text_color());
        if let Some(fire) = hovered.filter(|&fire| scene.trace().is_none_or(|trace| trace.fire != fire)) {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            tooltip(&response, |ui| {
                let (name, tick) = (neuron_name(scene.network(), fire.neuron), fire.shown_tick(scene.network()));
                ui.label(format!("Neuron {name} fires at tick {tick}"));
                ui.weak("Click to see why");
            });
        }
    }

    /// Zooms and pans with the wheel, and turns the page when the playhead runs off it.
    fn axis(&mut self, ui: &Ui, response: &Response, scene: &Scene) -> Axis {
        let (time, end) = (scene.playback().time(), scene.playback().end.max(1.0));
        let pixels = response.rect.x_range().shrink(8.0);
        let (mut first, last) = self.zoomed.unwrap_or((0.0, end));
        let mut span = last - first;
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            let anchor = Axis { first, span, pixels }.tick_at(pointer.x);
            let zoomed = (span / f64::from(pinch * (scroll.y * 0.003).exp())).max(8.0).min(end);
            first = anchor - (anchor - first) * zoomed / span - f64::from(scroll.x / pixels.span()) * zoomed;
            span = zoomed;
        }
        if std::mem::replace(&mut self.shown_time, time) != time
            && !response.dragged()
            && !(first..=first + span).contains(&time)
        {
            first = time - 0.1 * span;
        }
        span = span.min(end);
        first = first.clamp(0.0, end - span);
        self.zoomed = (span < end).then_some((first, first + span));
        Axis { first, span, pixels }
    }
}

fn paint_name(ui: &Ui, track_left: f32, y: f32, name: &str) {
    let ink = ui.visuals().weak_text_color();
    let mut job = egui::text::LayoutJob::simple_singleline(name.to_owned(), FontId::proportional(12.0), ink);
    job.wrap = egui::text::TextWrapping::truncate_at_width(NAMES_WIDTH - 8.0);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(Align2::RIGHT_CENTER.anchor_size(pos2(track_left - 8.0, y), galley.size()).min, galley, ink);
}

/// A histogram of fires, in bins of whole ticks.
fn paint_activity(painter: &Painter, area: Rect, scene: &Scene, axis: Axis) {
    let (bin, lag) = (axis.ticks_in(2.0), scene.network().rules().report_lag());
    let count =
        |first: Tick| (first, scene.trial().log.count_in(first.saturating_sub(lag)..(first + bin).saturating_sub(lag)));
    let bars: Vec<_> = axis.bins(bin).map(count).filter(|&(_, count)| count > 0).collect();
    let tallest = bars.iter().map(|&(_, count)| count).max().unwrap_or(1);
    let fill = colour(scene.view().palette.colours().hidden).gamma_multiply(0.55);
    for (first, count) in bars {
        let span = axis.x(f64::from(first) - 0.5)..=axis.x(f64::from(first + bin) - 0.5);
        let height = (area.height() * count as f32 / tallest as f32).max(1.0);
        painter.rect_filled(Rect::from_x_y_ranges(span, area.bottom() - height..=area.bottom()), 0.0, fill);
    }
}

fn paint_playhead(painter: &Painter, area: Rect, x: f32, ink: egui::Color32) {
    painter.vline(x, area.y_range(), Stroke::new(1.5, ink));
    let corners = [(-5.0, -6.0), (5.0, -6.0), (0.0, 1.0)].map(|(dx, dy)| pos2(x + dx, area.top() + dy));
    painter.add(Shape::convex_polygon(corners.to_vec(), ink, Stroke::NONE));
}
