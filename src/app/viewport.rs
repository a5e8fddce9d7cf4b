//! The 3D picture, and the pointer over it.

use std::sync::Arc;

use egui::epaint::mutex::RwLock;
use egui::{Color32, Painter, PointerButton, Rect, Response, Role, Sense, Stroke, TextureId, Ui, WidgetInfo, pos2};
use glam::{UVec2, Vec2};

use super::details;
use crate::figure;
use crate::render::{Gpu, RenderError, Renderer, Target};
use crate::scene::{Command, Curve, Element, Scene};

const DEGREES_PER_POINT: f32 = 0.35;
const ZOOM_PER_POINT: f32 = 0.002;

pub(super) struct Viewport {
    gpu: Gpu,
    renderer: Renderer,
    textures: Arc<RwLock<egui_wgpu::Renderer>>,
    target: Option<(Target, TextureId)>,
    /// What the target holds, so that it is not drawn again for a tooltip.
    drawn: Option<Scene>,
    aspect: f32,
    /// Until the user moves the camera, it follows the window's shape.
    follows_window: bool,
    hovered: Option<Element>,
}

impl Viewport {
    pub fn new(gpu: &Gpu, textures: Arc<RwLock<egui_wgpu::Renderer>>) -> Self {
        let renderer = Renderer::new(gpu);
        Self {
            gpu: gpu.clone(),
            renderer,
            textures,
            target: None,
            drawn: None,
            aspect: 0.0,
            follows_window: true,
            hovered: None,
        }
    }

    pub fn aspect(&self) -> f32 {
        self.aspect
    }

    pub fn is_fitted(&self) -> bool {
        self.follows_window
    }

    /// Fits the next picture, whatever its shape.
    pub fn refit(&mut self) {
        (self.follows_window, self.aspect) = (true, 0.0);
    }

    pub fn note(&mut self, command: &Command) {
        match command {
            Command::Fit { .. } => self.follows_window = true,
            Command::Orbit { .. } | Command::Pan(_) | Command::Zoom { .. } => self.follows_window = false,
            _ => {}
        }
    }

    pub fn read_input(&mut self, ui: &mut Ui, scene: &Scene) -> (Response, Vec<Command>) {
        use egui::emath::GuiRounding;
        let picture = ui.max_rect().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(picture, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "3D view"));
        let mut commands = Vec::new();
        let aspect = picture.width().max(1.0) / picture.height().max(1.0);
        if std::mem::replace(&mut self.aspect, aspect) != aspect && self.follows_window {
            commands.push(Command::Fit { aspect, for_orbit: false });
        }
        commands.extend(drag_command(ui, &response));

        let projection = figure::projection(scene, picture);
        let pointer = response
            .hover_pos()
            .filter(|_| !response.dragged())
            .map(|at| Vec2::new(at.x - picture.left(), at.y - picture.top()));
        self.hovered = pointer.and_then(|pointer| scene.pick(&projection, pointer));
        commands.extend(response.clicked().then_some(Command::Select(self.hovered)));
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp());
        if let Some(pointer) = pointer.filter(|_| factor != 1.0) {
            let depth = match self.hovered {
                Some(Element::Neuron(neuron)) => projection.view(scene.geometry().position(neuron)).z,
                _ => scene.view().camera.distance,
            };
            commands.push(Command::Zoom { factor, about: projection.world_at(pointer, depth) });
        }
        (response, commands)
    }

    pub fn paint(&mut self, ui: &Ui, response: &Response, scene: &Scene) -> Result<(), RenderError> {
        let (picture, painter) = (response.rect, ui.painter_at(response.rect));
        let size = (picture.size() * ui.pixels_per_point()).round();
        let texture = self.draw(scene, UVec2::new(size.x as u32, size.y as u32).max(UVec2::ONE))?;
        painter.image(texture, picture, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);

        let ink = figure::colour(scene.view().palette.colours().text);
        for (element, stroke) in
            [(self.hovered, Stroke::new(1.5, ink.gamma_multiply(0.7))), (scene.selection(), Stroke::new(2.0, ink))]
        {
            element.into_iter().for_each(|element| outline(&painter, picture, scene, element, stroke));
        }
        figure::paint_overlay(&painter, picture, scene);
        if let Some(element) = self.hovered {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            super::style::tooltip(response, |ui| details::tooltip(ui, scene, element));
        }
        Ok(())
    }

    fn draw(&mut self, scene: &Scene, size: UVec2) -> Result<TextureId, RenderError> {
        let (target, texture) = match self.target.take() {
            Some(current) if current.0.size() == size => self.target.insert(current),
            outgrown => {
                let mut textures = self.textures.write();
                outgrown.into_iter().for_each(|(_, texture)| textures.free_texture(&texture));
                let target = Target::new(&self.gpu, size)?;
                let texture = textures.register_native_texture(
                    &self.gpu.device,
                    target.encoded_view(),
                    wgpu::FilterMode::Nearest,
                );
                self.drawn = None;
                self.target.insert((target, texture))
            }
        };
        if !self.drawn.take().is_some_and(|drawn| drawn.looks_like(scene)) {
            self.renderer.draw(scene, target)?;
        }
        self.drawn = Some(scene.clone());
        Ok(*texture)
    }
}

fn drag_command(ui: &Ui, response: &Response) -> Option<Command> {
    let (moved, modifiers) = (response.drag_delta(), ui.input(|input| input.modifiers));
    if moved == egui::Vec2::ZERO {
        None
    } else if modifiers.shift || !response.dragged_by(PointerButton::Primary) {
        Some(Command::Pan(Vec2::new(moved.x, moved.y) / response.rect.height()))
    } else if modifiers.command {
        Some(Command::Orbit { yaw: 0.0, pitch: 0.0, roll: moved.x * DEGREES_PER_POINT })
    } else {
        Some(Command::Orbit { yaw: moved.x * DEGREES_PER_POINT, pitch: moved.y * DEGREES_PER_POINT, roll: 0.0 })
    }
}

fn outline(painter: &Painter, picture: Rect, scene: &Scene, element: Element, stroke: Stroke) {
    let projection = figure::projection(scene, picture);
    let on_screen = |view| projection.pixel(view).map(|pixel| figure::position(picture, pixel));
    match element {
        Element::Neuron(neuron) => {
            let centre = projection.view(scene.geometry().position(neuron));
            let radius = projection.size_at(1.25 * scene.neuron_radius(), centre.z) + 3.0;
            painter.extend(on_screen(centre).map(|centre| egui::Shape::circle_stroke(centre, radius, stroke)));
        }
        Element::Synapse(index) => {
            // A translucent sleeve leaves the synapse's own colour and cone in sight.
            let (curve, synapse) = (Curve::of(scene, &projection, index), scene.network().synapse(index));
            let is_outside = |point: &glam::Vec3| {
                [0.0, 1.0].iter().all(|&end| point.distance(curve.at(end)) > 1.25 * scene.neuron_radius())
            };
            let points: Vec<_> = curve.points(128).filter(is_outside).filter_map(on_screen).collect();
            painter.line(points.clone(), Stroke::new(5.0 * stroke.width, stroke.color.gamma_multiply(0.22)));
            painter.line(
                points,
                Stroke::new(stroke.width, figure::colour(scene.view().palette.colours().synapse(synapse.weight))),
            );
            for end in [synapse.source, synapse.target] {
                outline(painter, picture, scene, Element::Neuron(end), Stroke::new(1.0, stroke.color));
            }
        }
    }
}
