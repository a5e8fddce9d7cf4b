//! What the network is given: a file, a sample of a data set, or a drawing.

use egui::{Align2, Button, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::app::charts::canvas;
use crate::app::files::Purpose;
use crate::app::style::{choice, divide, facts, field, heading_with};
use crate::app::tabs::{Desk, Named, Request, Tab};
use crate::figure::{colour, paint_pixels, text_colour, write};
use crate::scene::{Command, Scene, Strokes};
use crate::task::{DataSet, Values};
use crate::text::grouped;

const COLUMNS: usize = 5;
const PAGE: usize = 4 * COLUMNS;
const CANVAS_SIDE: f32 = 200.0;

#[derive(Default)]
pub(in crate::app) struct Input {
    draws: bool,
    /// The drawing with the stroke that is being made, until the pointer is released.
    sketch: Option<Strokes>,
}

impl Named for Input {
    fn name(&self) -> &'static str {
        "Input"
    }
}

fn sample_count(scene: &Scene) -> Option<usize> {
    scene.samples().data.as_ref().map(|data| data.len()).or(scene.is_episode().then_some(usize::MAX))
}

fn sample_number(scene: &Scene) -> usize {
    scene.sample().and_then(|sample| sample.number).or(scene.origin().sample).unwrap_or(0)
}

/// The command for the trial or the sample that is some places on, if there is one.
pub(in crate::app) fn neighbouring_input(scene: &Scene, by: isize) -> Option<Command> {
    match (scene.run().trials.len(), sample_count(scene)) {
        (1, Some(count)) => {
            sample_number(scene).checked_add_signed(by).filter(|&next| next < count).map(Command::Sample)
        }
        (trials, _) => scene.trial_number().checked_add_signed(by).filter(|&next| next < trials).map(Command::Trial),
    }
}

impl Tab for Input {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scene = desk.scene;
        if scene.network().protocol().is_some_and(|protocol| protocol.encoder.image_size().is_some()) {
            self.draws = choice(ui, self.draws, &[(false, "Data set"), (true, "Draw")]).unwrap_or(self.draws);
            if self.draws {
                return self.drawing(ui, desk);
            }
        }
        if let Some(count) = sample_count(scene) {
            browse(ui, desk, count);
            divide(ui);
        }
        heading_with(ui, "Source", |ui| {
            desk.requests.extend(ui.button("Choose a file…").clicked().then_some(Request::ChooseFile(Purpose::Input)));
            let is_idx =
                scene.samples().data.as_ref().is_some_and(|data| matches!(data.values(), Values::Images { .. }));
            if is_idx && scene.origin().input.is_some() && ui.button("Labels…").clicked() {
                desk.requests.push(Request::ChooseFile(Purpose::Labels));
            }
        });
        let file =
            scene.origin().input.as_deref().and_then(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
        let source = file.or(scene.samples().data.as_ref().map(|_| "built-in samples".to_owned()));
        let mut rows = Vec::from_iter(source.map(|name| ("From", name)));
        rows.push(("Pulses", grouped(scene.trial().pulses().len() as u64)));
        if let Some((sample, protocol)) = scene.sample().zip(scene.network().protocol()) {
            let features = protocol.encoder.features().iter().zip(&sample.values).take(50);
            rows.extend(features.map(|(feature, value)| (feature.name.as_str(), value.to_string())));
        }
        facts(ui, "input", &rows);
    }
}

fn browse(ui: &mut Ui, desk: &mut Desk, count: usize) {
    let (scene, number) = (desk.scene, sample_number(desk.scene));
    ui.horizontal(|ui| {
        for (name, key, by) in [("Previous", "Page Up", -1), ("Next", "Page Down", 1)] {
            let command = neighbouring_input(scene, by);
            let button = ui.add_enabled(command.is_some(), Button::new(name)).on_hover_text(key);
            desk.send(command.filter(|_| button.clicked()));
        }
        desk.send(field(ui, "Sample", number, 0..=count.saturating_sub(1).min(u32::MAX as usize)).map(Command::Sample));
        if count < usize::MAX {
            ui.weak(format!("of 0–{}", grouped(count.saturating_sub(1) as u64)));
        }
    });
    if let Some((data, size)) =
        scene.samples().data.as_ref().zip(scene.network().protocol().and_then(|task| task.encoder.image_size()))
    {
        thumbnails(ui, desk, data, size);
    }
    verdict(ui, scene);
}

fn verdict(ui: &mut Ui, scene: &Scene) {
    let Some((answer, is_right)) = scene.verdict() else { return };
    let label = scene.sample().and_then(|sample| sample.label.clone()).map(|label| ("Label", label));
    let judged = is_right.map_or("", |is_right| if is_right { " (right)" } else { " (wrong)" });
    facts(ui, "verdict", &Vec::from_iter(label.into_iter().chain([("Answer", format!("{answer}{judged}"))])));
}

/// The page of the data set that holds the current sample.
fn thumbnails(ui: &mut Ui, desk: &mut Desk, data: &DataSet, size: [u32; 2]) {
    let (scene, first) = (desk.scene, sample_number(desk.scene) / PAGE * PAGE);
    let (numbers, pitch) =
        (first..data.len().min(first + PAGE), ((ui.available_width() + 3.0) / COLUMNS as f32).floor());
    let (page, _) = ui.allocate_exact_size(
        vec2(COLUMNS as f32, numbers.len().div_ceil(COLUMNS) as f32) * pitch - vec2(3.0, 3.0),
        Sense::hover(),
    );
    for (nth, number) in numbers.enumerate() {
        let corner = page.min + vec2((nth % COLUMNS) as f32, (nth / COLUMNS) as f32) * pitch;
        let cell = Rect::from_min_size(corner, vec2(pitch - 3.0, pitch - 3.0));
        let response = ui.interact(cell, ui.scope_id().with(("sample", nth)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sample {number}")));
        desk.send(response.clicked().then_some(Command::Sample(number)));
        let is_current = scene.sample().is_some_and(|sample| sample.number == Some(number));
        let outline = match (is_current, response.hovered()) {
            (true, _) => Stroke::new(1.5, colour(scene.view().palette.colours().input)),
            (_, true) => Stroke::new(1.0, ui.visuals().weak_text_color()),
            _ => Stroke::NONE,
        };
        ui.painter().rect(cell, 3.0, ui.visuals().extreme_bg_color, outline, StrokeKind::Inside);
        let ink =
            |x, y| text_colour(scene, (data.value(number, (y * size[0] + x) as usize) / 255.0).clamp(0.0, 1.0) as f32);
        paint_pixels(ui.painter(), cell.shrink(4.0), size, ink);
        let label = data.label(number).unwrap_or_default();
        write(
            ui.painter(),
            cell.min + vec2(4.0, 1.0),
            Align2::LEFT_TOP,
            label,
            (10.5, pitch - 9.0),
            ui.visuals().weak_text_color(),
        );
    }
}

impl Input {
    fn drawing(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scene = desk.scene;
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), CANVAS_SIDE), Sense::hover());
        let area = Rect::from_center_size(row.center(), egui::Vec2::splat(CANVAS_SIDE));
        let response = canvas(ui, area, "Drawing").on_hover_cursor(egui::CursorIcon::Crosshair);
        let drawn = scene.samples().drawing.as_deref();
        let share = |at: Pos2| {
            (glam::Vec2::from(<[f32; 2]>::from((area.clamp(at) - area.min) / CANVAS_SIDE)) * 100.0).round() / 100.0
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let strokes = self
                .sketch
                .get_or_insert_with(|| [drawn.cloned().unwrap_or_default(), vec![vec![share(start)]]].concat());
            strokes
                .last_mut()
                .filter(|stroke| stroke.last() != Some(&share(pointer)))
                .into_iter()
                .for_each(|stroke| stroke.push(share(pointer)));
        }

        let painter = ui.painter_at(area);
        painter.rect_filled(area, 4.0, ui.visuals().extreme_bg_color);
        let strokes = self.sketch.as_ref().or(drawn).map_or(&[][..], Vec::as_slice);
        for stroke in strokes {
            let (points, ink) =
                (Vec::from_iter(stroke.iter().map(|at| area.lerp_inside(vec2(at.x, at.y)))), text_colour(scene, 1.0));
            painter.extend(points.iter().map(|&point| egui::Shape::circle_filled(point, 7.0, ink)));
            painter.extend(points.array_windows().map(|&ends| egui::Shape::line_segment(ends, (14.0, ink))));
        }
        if strokes.is_empty() {
            write(
                &painter,
                area.center(),
                Align2::CENTER_CENTER,
                "Draw here",
                (14.0, CANVAS_SIDE),
                ui.visuals().weak_text_color(),
            );
        }
        desk.send(self.sketch.take_if(|_| !response.is_pointer_button_down_on()).map(Command::Draw));
        ui.horizontal(|ui| {
            desk.send(
                ui.add_enabled(drawn.is_some_and(|strokes| !strokes.is_empty()), Button::new("Clear"))
                    .clicked()
                    .then(|| Command::Draw(Vec::new())),
            );
            ui.weak("It runs after each stroke.");
        });
        if drawn.is_some_and(|strokes| !strokes.is_empty()) {
            verdict(ui, scene);
        }
    }
}
