use etcetera::BaseStrategy;

use super::Viewer;
use crate::render::Gpu;
use crate::scene::Stage;

/// False on a machine that has neither X11 nor Wayland to open a window on.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Opens the window, and returns when it is closed.
pub fn show(gpu: &Gpu, stage: Stage) -> anyhow::Result<()> {
    show_with(gpu, stage, |_| {})
}

/// Like [`show`], with something done to the viewer first.
pub fn show_with(gpu: &Gpu, stage: Stage, prepare: impl FnOnce(&mut Viewer)) -> anyhow::Result<()> {
    let Gpu { instance, adapter, device, queue, .. } = gpu.clone();
    let wgpu_setup = egui_wgpu::WgpuSetupExisting { instance, adapter, device, queue }.into();
    let viewport = egui::ViewportBuilder::default().with_app_id("nidaviz");
    let options = eframe::NativeOptions {
        viewport: viewport.with_inner_size([1440.0, 900.0]).with_min_inner_size([920.0, 560.0]),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup, ..Default::default() },
        // The picture arrives finished; dithering would only add noise to it.
        dithering: false,
        ..Default::default()
    };
    let settings = etcetera::choose_base_strategy().ok().map(|folders| folders.config_dir().join("nidaviz"));
    let create: eframe::AppCreator = Box::new(|context| {
        let textures = context.wgpu_render_state.as_ref().ok_or("the window has no wgpu renderer")?.renderer.clone();
        let mut viewer = Viewer::new(gpu, textures, stage, settings);
        prepare(&mut viewer);
        Ok(Box::new(viewer))
    });
    eframe::run_native("nidaviz", options, create).map_err(|error| match error {
        eframe::Error::WinitEventLoop(winit::error::EventLoopError::Os(_)) => {
            anyhow::anyhow!("cannot reach the display; `nidaviz render` draws without one")
        }
        other => anyhow::anyhow!("cannot open a window: {other}"),
    })
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        Viewer::ui(self, ui);
    }
}
