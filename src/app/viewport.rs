//! The 3D pictures, and the pointer over them.

use std::sync::Arc;

use egui::epaint::mutex::RwLock;
use egui::{Color32, Painter, PointerButton, Rect, Response, Role, Sense, Stroke, TextureId, Ui, WidgetInfo, pos2};
use glam::{UVec2, Vec2};

use super::details;
use super::tabs::Desk;
use crate::figure;
use crate::render::{Gpu, RenderError, Renderer, Target};
use crate::scene::{Command, Curve, Element, Scene, Stage};
use crate::video::Studio;

const DEGREES_PER_POINT: f32 = 0.35;
const ZOOM_PER_POINT: f32 = 0.002;
const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

type Textures = Arc<RwLock<egui_wgpu::Renderer>>;

/// A target as egui knows it.
struct Registered {
    textures: Textures,
    id: TextureId,
}

impl Registered {
    fn new(gpu: &Gpu, textures: &Textures, target: &Target) -> Self {
        let id =
            textures.write().register_native_texture(&gpu.device, target.encoded_view(), wgpu::FilterMode::Nearest);
        Self { textures: textures.clone(), id }
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        self.textures.write().free_texture(&self.id);
    }
}

/// The picture of one run.
struct Picture {
    renderer: Renderer,
    target: Option<(Target, Registered)>,
    /// What the target holds, so that it is not drawn again for a tooltip.
    drawn: Option<Scene>,
}

pub(super) struct Viewport {
    gpu: Gpu,
    textures: Textures,
    /// Holds the shaders that all pictures share.
    renderer: Renderer,
    pictures: Vec<Picture>,
    preview: Option<(Studio, Registered)>,
    /// The run under the pointer, and its element there.
    hovered: Option<(usize, Element)>,
}

fn pictures(ui: &Ui, frame: Rect, stage: &Stage) -> Vec<Rect> {
    let panes = stage.panes(figure::size_px(frame, ui.pixels_per_point()));
    panes.iter().map(|pane| figure::rect_of(pane.network, frame, ui.pixels_per_point())).collect()
}

impl Viewport {
    pub fn new(gpu: &Gpu, textures: Textures) -> Self {
        Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu),
            textures,
            pictures: Vec::new(),
            preview: None,
            hovered: None,
        }
    }

    pub fn read_input(&mut self, ui: &mut Ui, desk: &mut Desk) -> Response {
        use egui::emath::GuiRounding;
        let frame = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(frame, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "3D view"));
        let framing = desk.stage.frame(figure::size_px(frame, ui.pixels_per_point()), false);
        desk.send((framing != Command::Frame { aspect: desk.scene.aspect(), for_orbit: false }).then_some(framing));
        let pictures = pictures(ui, frame, desk.stage);
        desk.send(drag_command(ui, &response, pictures[0].height()));

        self.hovered = None;
        let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return response };
        let distance = |run: &usize| pictures[*run].distance_to_pos(pointer) as u32;
        let run = (0..pictures.len()).min_by_key(distance).unwrap_or(0);
        let (scene, picture) = (&desk.stage.scenes()[run], pictures[run]);
        let (projection, pixel) =
            (figure::projection(scene, picture), Vec2::new(pointer.x - picture.left(), pointer.y - picture.top()));
        let hovered = scene.pick(&projection, pixel).filter(|_| picture.contains(pointer));
        self.hovered = hovered.map(|element| (run, element));
        if response.clicked() {
            desk.send((run != desk.stage.current()).then_some(Command::Run(run + 1)));
            desk.send([scene.select(hovered)]);
            if hovered.is_some() {
                super::side::inspect(desk);
            }
        }
        desk.send(hovered.filter(|_| response.double_clicked()).map(|element| match element {
            Element::Subnetwork(index) => Command::Enter(Some(scene.geometry().subnetworks.sites[index].name.clone())),
            _ => Command::LookAt(element.name(scene.network())),
        }));
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp());
        if factor != 1.0 {
            let depth = match hovered {
                Some(Element::Synapse(_)) | None => scene.view().camera.distance,
                Some(glyph) => projection.view(scene.place_of(glyph)).z,
            };
            desk.send([Command::Zoom { factor, about: projection.world_at(pixel, depth) }]);
        }
        response
    }

    pub fn paint(&mut self, ui: &mut Ui, response: &Response, desk: &mut Desk) {
        let (frame, stage) = (response.rect, desk.stage);
        let (painter, palette) = (ui.painter_at(frame), desk.scene.view().palette.colours());
        let places = pictures(ui, frame, stage);
        self.preview = None;
        self.pictures.resize_with(places.len(), || Picture {
            renderer: self.renderer.sibling(),
            target: None,
            drawn: None,
        });
        if places != [frame] {
            painter.rect_filled(frame, 0.0, figure::colour(palette.ground));
        }
        // An opened file can change the run between the reading of the pointer and here.
        let drawn_before = |run: usize| self.pictures.get(run)?.drawn.as_ref();
        let is_current =
            |run: usize| drawn_before(run).is_some_and(|drawn| drawn.shows_same_events(&stage.scenes()[run]));
        let hovered = self.hovered.filter(|&(run, _)| is_current(run));
        for (run, (scene, &place)) in stage.scenes().iter().zip(&places).enumerate() {
            let size = figure::size_px(place, ui.pixels_per_point()).as_uvec2();
            match self.pictures[run].draw(&self.gpu, &self.textures, scene, size) {
                Ok(texture) => drop(painter.image(texture, place, WHOLE_TEXTURE, Color32::WHITE)),
                Err(error) => {
                    drop(ui.put(place.shrink(40.0), egui::Label::new(format!("Cannot draw this network: {error}."))))
                }
            }
            let (painter, under_pointer) = (painter.with_clip_rect(place), hovered.filter(|hovered| hovered.0 == run));
            for (element, width, strength) in
                [(under_pointer.map(|hovered| hovered.1), 1.5, 0.7), (scene.selection(), 2.0, 1.0)]
            {
                let stroke = Stroke::new(width, figure::text_colour(scene, strength));
                element.into_iter().for_each(|element| outline(&painter, place, scene, element, stroke));
            }
        }
        figure::paint_overlay(&painter, frame, stage);
        if places.len() > 1 {
            let pane = stage.panes(figure::size_px(frame, ui.pixels_per_point()))[stage.current()];
            let current = figure::rect_of(pane.whole, frame, ui.pixels_per_point());
            painter.hline(
                current.x_range().shrink(18.0),
                current.top() + 6.0,
                Stroke::new(3.0, ui.visuals().selection.bg_fill),
            );
        }
        if desk.scene.geometry().subnetworks.entered.is_some() {
            let place = Rect::from_min_size(frame.left_top() + egui::vec2(18.0, 72.0), egui::vec2(190.0, 24.0));
            let back = ui.put(place, egui::Button::new("Back to the whole network")).on_hover_text("Backspace");
            desk.send(back.clicked().then_some(Command::Enter(None)));
        }
        if let Some((run, element)) = hovered {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            super::style::tooltip(response, |ui| details::tooltip(ui, &stage.scenes()[run], element));
        }
    }

    /// A frame of a script exactly as it would be exported, at the largest 16:9 size that fits.
    pub fn paint_preview(&mut self, ui: &mut Ui, stage: &Stage) {
        use egui::emath::GuiRounding;
        let (area, scale) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
        let shape = UVec2::new(16, 9);
        let size = shape * (figure::size_px(area.shrink(8.0), scale).as_uvec2() / shape).min_element().max(1);
        let place = Rect::from_center_size(area.center(), egui::vec2(size.x as f32, size.y as f32) / scale)
            .round_to_pixels(scale);
        ui.painter().rect_filled(area, 0.0, ui.visuals().widgets.inactive.bg_fill);
        let mut draw = || -> Result<TextureId, RenderError> {
            let (studio, texture) = match self.preview.take().filter(|(studio, _)| studio.target().size() == size) {
                Some(current) => self.preview.insert(current),
                None => {
                    let mut studio = Studio::new(&self.gpu, size)?;
                    studio.renderer = self.renderer.sibling();
                    let texture = Registered::new(&self.gpu, &self.textures, studio.target());
                    self.preview.insert((studio, texture))
                }
            };
            studio.draw(stage).map(|()| texture.id)
        };
        match draw() {
            Ok(texture) => drop(ui.painter().image(texture, place, WHOLE_TEXTURE, Color32::WHITE)),
            Err(error) => drop(ui.put(place, egui::Label::new(format!("Cannot draw this frame: {error}.")))),
        }
    }
}

impl Picture {
    fn draw(&mut self, gpu: &Gpu, textures: &Textures, scene: &Scene, size: UVec2) -> Result<TextureId, RenderError> {
        let (target, texture) = match self.target.take().filter(|(target, _)| target.size() == size) {
            Some(current) => self.target.insert(current),
            None => {
                let target = Target::new(gpu, size)?;
                let texture = Registered::new(gpu, textures, &target);
                self.drawn = None;
                self.target.insert((target, texture))
            }
        };
        if !self.drawn.take().is_some_and(|drawn| drawn.looks_like(scene)) {
            self.renderer.draw(scene, target)?;
        }
        self.drawn = Some(scene.clone());
        Ok(texture.id)
    }
}

pub(super) fn drag_command(ui: &Ui, response: &Response, height: f32) -> Option<Command> {
    let (moved, modifiers) = (response.drag_delta(), ui.input(|input| input.modifiers));
    if moved == egui::Vec2::ZERO {
        None
    } else if modifiers.shift || !response.dragged_by(PointerButton::Primary) {
        Some(Command::Pan(Vec2::new(moved.x, moved.y) / height))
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
        Element::Subnetwork(_) if scene.geometry().subnetworks.entered.is_some() => {}
        Element::Neuron(_) | Element::Subnetwork(_) => {
            let centre = projection.view(scene.place_of(element));
            let radius = projection.size_at(1.25 * figure::radius_of(scene, element), centre.z) + 3.0;
            painter.extend(on_screen(centre).map(|centre| egui::Shape::circle_stroke(centre, radius, stroke)));
        }
        Element::Synapse(index) => {
            // A translucent sleeve leaves the synapse's own colour and cone in sight.
            let (curve, synapse) = (Curve::of(scene, &projection, index), scene.network().synapse(index));
            let is_outside = |point: &glam::Vec3| {
                let ends = [(0.0, synapse.source), (1.0, synapse.target)];
                ends.iter().all(|&(along, end)| point.distance(curve.at(along)) > 1.25 * scene.radius_of(end))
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
