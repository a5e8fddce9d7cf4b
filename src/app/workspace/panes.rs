//! The flat views in the window. Each is drawn in the background, so a slow one never holds up the rest.

use std::sync::Arc;

use egui::{CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::{HistoryPurpose, Wish, Workspace};
use crate::app::job::Derived;
use crate::app::style;
use crate::figure::history::{Heading, Options, Plate, View};
use crate::history::{Recipe, Study, Target};
use crate::task::Misfit;

const DEGREES_PER_POINT: f32 = 0.4;
const GAP: f32 = 2.0;
const VIEWS: [View; 8] = [
    View::Error,
    View::Genealogy,
    View::Hinton,
    View::Scatter,
    View::Landscape,
    View::Draftsman,
    View::Texture,
    View::Diagram,
];

/// What the middle of the workspace shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Pane {
    #[default]
    All,
    One(View),
    /// A NIDA network in 3D.
    Space,
}

#[derive(Clone, PartialEq)]
struct Order {
    view: View,
    study: Study,
    options: Options,
    page: Rect,
    heading: Heading,
}

#[derive(Default)]
struct Slot {
    drawn: Derived<Order, Result<Arc<Plate>, Misfit>>,
    on_show: Option<Arc<Plate>>,
}

/// A slot for each view.
#[derive(Default)]
pub(super) struct Panes([Slot; VIEWS.len()]);

impl Panes {
    pub fn plate(&self, view: View) -> Option<&Plate> {
        self.0[view as usize].on_show.as_deref()
    }
}

impl Pane {
    fn name(self) -> &'static str {
        match self {
            Self::All => "All",
            Self::One(view) => view.name(),
            Self::Space => "3D",
        }
    }

    pub fn applies(self, recipe: &Recipe) -> bool {
        match self {
            Self::One(View::Genealogy) => recipe.is_evolution(),
            Self::Space => recipe.is_nida(),
            _ => true,
        }
    }
}

impl Workspace {
    pub(super) fn view_tabs(&mut self, ui: &mut Ui, study: &Study) {
        let all = [Pane::All].into_iter().chain(VIEWS.map(Pane::One)).chain([Pane::Space]);
        let panes: Vec<_> = all.filter(|pane| pane.applies(study.subject().recipe())).collect();
        ui.horizontal(|ui| {
            let clicked = style::tabs(ui, &Vec::from_iter(panes.iter().map(|pane| pane.name())), self.pane.name());
            self.pane = panes.into_iter().find(|pane| Some(pane.name()) == clicked).unwrap_or(self.pane);
        });
    }

    pub(super) fn scrubber(&mut self, ui: &mut Ui) {
        if self.pane != Pane::One(View::Error) {
            self.show_view(ui, View::Error, ui.available_rect_before_wrap(), Heading::None);
        }
    }

    pub(super) fn show_nothing(&mut self, ui: &mut Ui) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().extreme_bg_color);
        ui.vertical_centered(|ui| {
            ui.add_space(0.4 * ui.available_height());
            if !self.arriving.is_empty() {
                ui.spinner();
            } else if !self.runs.is_empty() {
                ui.label("Waiting for the first generation…");
            } else {
                ui.label("Start a training on the right, or open the history of an earlier one.");
                self.wishes
                    .extend(ui.button("Open a history…").clicked().then_some(Wish::ChooseFile(HistoryPurpose::Open)));
            }
        });
    }

    pub(super) fn show_panes(&mut self, ui: &mut Ui, study: &Study) {
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0.0, ui.visuals().widgets.inactive.bg_fill);
        if let Pane::One(view) = self.pane {
            return self.show_view(ui, view, area, Heading::Full);
        }
        let rows: [&[(View, f32)]; 2] = if study.subject().recipe().is_evolution() {
            [
                &[(View::Genealogy, 0.36), (View::Hinton, 0.36), (View::Texture, 0.28)],
                &[(View::Scatter, 0.36), (View::Landscape, 0.36), (View::Draftsman, 0.28)],
            ]
        } else {
            [
                &[(View::Scatter, 0.62), (View::Hinton, 0.38)],
                &[(View::Landscape, 0.44), (View::Draftsman, 0.28), (View::Texture, 0.28)],
            ]
        };
        let (top, bottom) = area.split_top_bottom_at_fraction(0.5);
        for (views, mut row) in rows.into_iter().zip([top, bottom]) {
            for &(view, share) in views {
                let tile;
                (tile, row) = row.split_left_right_at_x((row.left() + share * area.width()).round());
                self.show_view(ui, view, tile.shrink(GAP / 2.0), Heading::Name);
            }
        }
    }

    pub(super) fn show_view(&mut self, ui: &mut Ui, view: View, page: Rect, heading: Heading) {
        let Some(study) = self.study.clone() else { return };
        let response = ui.allocate_rect(page, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{} view", view.name())));
        let (painter, ground) = (ui.painter_at(page), self.options.palette.colours().ground);
        painter.rect_filled(page, 0.0, crate::figure::colour(ground));
        let (order, slot) =
            (Order { view, study, options: self.options.clone(), page, heading }, &mut self.panes.0[view as usize]);
        let draw =
            |order: &Order| order.view.draw(&order.study, &order.options, order.page, order.heading).map(Arc::new);
        let latest = slot.drawn.latest(ui.ctx(), &order, draw);
        let (drawn_for, plate) = match latest.filter(|(old, _)| old.study.history().is_same_run(order.study.history()))
        {
            Some((old, Ok(plate))) => (old.study.clone(), plate.clone()),
            Some((_, Err(misfit))) => {
                return drop(ui.place(page.shrink(16.0), egui::Label::new(misfit.to_string()).wrap()));
            }
            None => return,
        };
        plate.drawing.paint(&painter);
        slot.on_show = Some(plate.clone());

        let pressed = ui.input(|input| input.pointer.press_origin());
        if response.dragged() && pressed.zip(plate.relief).is_some_and(|(pressed, relief)| relief.contains(pressed)) {
            let ([yaw, pitch], moved) = (self.options.turn, response.drag_delta() * DEGREES_PER_POINT);
            self.options.turn = [yaw + moved.x, (pitch + moved.y).clamp(5.0, 89.0)];
        } else if response.dragged() && view == View::Error {
            let step = response.interact_pointer_pos().and_then(|pointer| plate.step_at(&drawn_for, pointer));
            step.into_iter().for_each(|step| self.pick(Target::Step(step)));
        }
        let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
        self.turn_wheel(ui, view, plate.pages);
        let title = Rect::from_min_size(page.min, vec2(page.width(), 28.0));
        if heading != Heading::None && title.contains(pointer) {
            ui.ctx().set_cursor_icon(if self.pane == Pane::All { CursorIcon::ZoomIn } else { CursorIcon::ZoomOut });
            if response.clicked() {
                self.pane = if self.pane == Pane::All { Pane::One(view) } else { Pane::All };
            }
        } else if let Some(target) = plate.target_at(&drawn_for, pointer) {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            style::tooltip(&response, |ui| drop(ui.label(drawn_for.describe(target))));
            let opens =
                matches!(target, Target::Sample(_) | Target::Individual(_)) && drawn_for.subject().recipe().is_nida();
            if response.double_clicked() && opens {
                self.wishes.push(Wish::OpenIn3d);
            } else if response.clicked() {
                self.pick(target);
            }
        }
    }

    /// The wheel zooms the genealogy, and turns pages.
    fn turn_wheel(&mut self, ui: &Ui, view: View, pages: usize) {
        let turn = |event: &egui::Event| if let egui::Event::MouseWheel { delta, .. } = event { delta.y } else { 0.0 };
        let turned: f32 = ui.input(|input| input.events.iter().map(turn).sum());
        let (options, steps) =
            (&mut self.options, self.study.as_ref().map_or(1, |study| study.history().steps().len()));
        match view {
            _ if turned.abs() < 0.5 => {}
            View::Genealogy if turned > 0.0 => options.span = (options.span.min(steps) * 2 / 3).max(4),
            View::Genealogy => options.span = (options.span * 3 / 2).min(steps).max(4),
            View::Hinton | View::Texture if turned > 0.0 => {
                options.page = options.page.min(pages - 1).saturating_sub(1)
            }
            View::Hinton | View::Texture => options.page = (options.page + 1).min(pages - 1),
            _ => {}
        }
    }
}
