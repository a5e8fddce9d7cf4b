//! Runs egui without a window, to draw the clock, legend and labels into a frame.

use egui::{Pos2, Rect};

use crate::figure;
use crate::render::{Gpu, Target};
use crate::scene::Stage;

/// The overlay is laid out for a frame of this size in points, and scaled to the real one.
const LAYOUT_SIZE: glam::Vec2 = glam::Vec2::new(720.0, 720.0);

pub(super) struct Overlay {
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
}

impl Overlay {
    pub fn new(gpu: &Gpu) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let context = egui::Context::default();
        figure::use_installed_fonts(&context);
        Self { context, renderer: egui_wgpu::Renderer::new(&gpu.device, Target::ENCODED_FORMAT, options) }
    }

    pub fn draw(&mut self, gpu: &Gpu, stage: &Stage, target: &Target) {
        let size = target.size().as_vec2();
        let pixels_per_point = (size / LAYOUT_SIZE).min_element().max(0.25);
        let picture = Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y) / pixels_per_point);
        let max_texture_side = Some(gpu.device.limits().max_texture_dimension_2d.min(8192) as usize);
        let mut input = egui::RawInput { screen_rect: Some(picture), max_texture_side, ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(pixels_per_point);
        // Text is thickened differently on light and dark ground.
        self.context.set_theme(figure::theme(stage.scene().view().palette));
        let mut output = self.context.run_ui(input, |ui| figure::paint_overlay(ui.painter(), picture, stage));

        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let shapes = self.context.tessellate(output.shapes, pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: target.size().into(), pixels_per_point };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let prepared = self.renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: target.encoded_view(),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &shapes, &screen);
        gpu.queue.submit(prepared.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
