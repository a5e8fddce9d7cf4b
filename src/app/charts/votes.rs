//! An ensemble's votes on the current sample: a row for each class, and a cell for each network that can vote for it.

use egui::{Align2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::{Axis, paint_name, paint_remark};
use crate::app::job::{Derived, Events};
use crate::app::style::{facts, tooltip};
use crate::app::tabs::{Chart, Desk, Named};
use crate::figure::{colour, write};
use crate::scene::{Command, Scene};
use crate::task::Ballots;

const WIDEST_CELL: f32 = 34.0;
const WIDEST_TALLY: f32 = 420.0;

#[derive(Default)]
pub(in crate::app) struct Votes {
    ballots: Derived<Events, Option<Ballots>>,
}

impl Named for Votes {
    fn name(&self) -> &'static str {
        "Votes"
    }

    fn applies(&self, scene: &Scene) -> bool {
        scene.samples().ensemble.is_some()
    }
}

impl Chart for Votes {
    fn height(&self, _: &Scene) -> f32 {
        180.0
    }

    fn is_timed(&self) -> bool {
        false
    }

    fn show(&mut self, ui: &mut Ui, area: Rect, _: Axis, desk: &mut Desk) {
        let (scene, plot) = (desk.scene, area.shrink2(vec2(8.0, 4.0)));
        let Some(ensemble) = &scene.samples().ensemble else { return };
        let latest = self.ballots.latest(ui.ctx(), &Events(scene.clone()), |events| events.0.ballots());
        let Some((_, ballots)) = latest.filter(|(events, _)| {
            events.0.samples().ensemble.as_ref().is_some_and(|own| std::sync::Arc::ptr_eq(own, ensemble))
        }) else {
            return;
        };
        let Some(ballots) = ballots else {
            return paint_remark(ui, area, "An ensemble votes on a sample. Choose one in the Input tab.");
        };
        let (classes, members) = (ensemble.classes(), ensemble.members());
        let (tally, winner) = (ensemble.tally(ballots, 0, true), ensemble.answers(ballots, true)[0]);
        let can_vote = |member: usize, class: &String| {
            members[member].network.protocol().is_some_and(|task| task.classes.contains(class))
        };
        let rows: Vec<Vec<_>> = classes
            .iter()
            .map(|class| (0..members.len()).filter(|&member| can_vote(member, class)).collect())
            .collect();
        let longest = rows.iter().map(Vec::len).max().unwrap_or(1) as f32;
        let pitch = vec2(
            (0.62 * plot.width() / longest).min(WIDEST_CELL),
            (plot.height() / rows.len() as f32).min(WIDEST_CELL),
        );
        let heaviest = members.iter().map(|member| member.weight).fold(f64::MIN_POSITIVE, f64::max);
        let (palette, most) = (scene.view().palette.colours(), tally.iter().copied().fold(heaviest, f64::max));
        let (painter, visuals) = (ui.painter_at(area), ui.visuals().clone());

        for ((class, row), place) in classes.iter().zip(&rows).zip(0u32..) {
            let (y, wins) = (plot.top() + (place as f32 + 0.5) * pitch.y, winner == Some(place));
            paint_name(ui, area.left(), y, &format!("votes for {class}"), wins);
            for (nth, &member) in row.iter().enumerate() {
                let cell = Rect::from_center_size(pos2(plot.left() + (nth as f32 + 0.5) * pitch.x, y), pitch);
                let (votes, weight) = (ballots[member][0] == Some(place), members[member].weight);
                let lit = colour(palette.output).gamma_multiply(0.45 + 0.55 * (weight / heaviest) as f32);
                let response = ui.interact(cell, ui.scope_id().with((place, member)), Sense::click());
                response
                    .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Member {member}, for {class}")));
                let is_open = member == scene.origin().member.unwrap_or(0);
                let outline = if is_open || response.hovered() {
                    Stroke::new(1.5, visuals.strong_text_color())
                } else {
                    Stroke::NONE
                };
                let fill = if votes { lit } else { visuals.widgets.inactive.bg_fill };
                painter.rect(cell.shrink((0.08 * pitch.min_elem()).min(1.5)), 2.0, fill, outline, StrokeKind::Inside);
                desk.send((response.clicked() && !is_open).then_some(Command::Member(member)));
                if response.hovered() {
                    tooltip(&response, |ui| {
                        ui.strong(format!("Member {member}: {}", members[member].network.name()));
                        facts(
                            ui,
                            "member",
                            &[
                                ("Votes", if votes { "yes" } else { "no" }.to_owned()),
                                ("Weight", format!("{weight:.3}")),
                            ],
                        );
                        ui.weak("Click to open it");
                    });
                }
            }
            let (left, votes) = (plot.left() + longest * pitch.x + 14.0, tally[place as usize]);
            let width = (plot.right() - 130.0 - left).clamp(0.0, WIDEST_TALLY) * (votes / most) as f32;
            let bar = Rect::from_min_size(pos2(left, y - 0.32 * pitch.y), vec2(width, 0.64 * pitch.y));
            painter.rect_filled(
                bar,
                1.0,
                if wins { colour(palette.output) } else { visuals.weak_text_color().gamma_multiply(0.6) },
            );
            let text = format!(
                "{}{}",
                (votes * 10.0).round() / 10.0,
                if wins { format!("   the answer is {class}") } else { String::new() }
            );
            let ink = if wins { visuals.strong_text_color() } else { visuals.weak_text_color() };
            write(&painter, bar.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, &text, (12.0, 200.0), ink);
        }
    }
}
