use glam::UVec2;

use super::overlay::Overlay;
use super::readback::Readback;
use crate::render::{Gpu, RenderError, Renderer, Target};
use crate::scene::Stage;

/// Draws complete frames, the overlay included.
pub struct Studio {
    gpu: Gpu,
    /// Draws a network that fills the frame.
    pub renderer: Renderer,
    /// Draw networks that have only part of it.
    panes: Vec<(Renderer, Target)>,
    overlay: Overlay,
    target: Target,
}

impl Studio {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, RenderError> {
        Ok(Self {
            gpu: gpu.clone(),
            target: Target::new(gpu, size)?,
            renderer: Renderer::new(gpu),
            panes: Vec::new(),
            overlay: Overlay::new(gpu),
        })
    }

    /// One frame as rows of RGBA bytes in sRGB.
    pub fn still(&mut self, stage: &Stage) -> Result<Vec<u8>, RenderError> {
        let mut readback = Readback::new(&self.gpu, self.target.size())?;
        self.shoot(stage, &mut readback)?;
        readback.read(<[u8]>::to_vec)
    }

    pub(super) fn shoot(&mut self, stage: &Stage, readback: &mut Readback) -> Result<(), RenderError> {
        self.draw(stage)?;
        readback.start(&self.target);
        readback.ground = stage.scene().has_clear_ground().then(|| stage.scene().view().palette.colours().ground);
        Ok(())
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Leaves the frame in the target.
    pub fn draw(&mut self, stage: &Stage) -> Result<(), RenderError> {
        let panes = stage.panes(self.target.size().as_vec2());
        if panes[0].network.size().as_uvec2() == self.target.size() {
            self.renderer.draw(stage.scene(), &self.target)?;
        } else {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            self.target.clear(&mut encoder, stage.scene());
            for (nth, (pane, scene)) in panes.iter().zip(stage.scenes()).enumerate() {
                let size = pane.network.size().as_uvec2();
                match self.panes.get_mut(nth) {
                    Some((_, target)) if target.size() == size => {}
                    Some((_, target)) => *target = Target::new(&self.gpu, size)?,
                    None => self.panes.push((self.renderer.sibling(), Target::new(&self.gpu, size)?)),
                }
                let (renderer, part) = &mut self.panes[nth];
                renderer.draw(scene, part)?;
                self.target.paste(&mut encoder, part, pane.network.min.as_uvec2().min(self.target.size() - size));
            }
            self.gpu.queue.submit([encoder.finish()]);
        }
        self.overlay.draw(&self.gpu, stage, &self.target);
        Ok(())
    }
}
