use std::sync::mpsc;

use glam::UVec2;

use crate::render::{Gpu, RenderError, Target};

type Mapped = mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>;

/// Brings one frame at a time from the GPU to memory.
pub(super) struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    row_bytes: usize,
    /// The GPU pads rows to 256 bytes.
    padded_row_bytes: u32,
    unpadded: Vec<u8>,
    pending: Option<(wgpu::SubmissionIndex, Mapped)>,
}

impl Readback {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, RenderError> {
        let padded_row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(padded_row_bytes) * u64::from(size.y);
        RenderError::check_buffer("pixels", bytes, gpu.device.limits().max_buffer_size)?;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: Some("readback"), size: bytes, usage, mapped_at_creation: false };
        let (buffer, row_bytes) = (gpu.device.create_buffer(&descriptor), 4 * size.x as usize);
        Ok(Self { gpu: gpu.clone(), buffer, row_bytes, padded_row_bytes, unpadded: Vec::new(), pending: None })
    }

    pub fn start(&mut self, target: &Target) {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.padded_row_bytes), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(target.texture().as_image_copy(), destination, target.texture().size());
        let (done, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |outcome| drop(done.send(outcome)));
        self.pending = Some((self.gpu.queue.submit([encoder.finish()]), mapped));
    }

    /// Waits for the frame that was started, and lends its rows with no padding between them.
    pub fn read<T>(&mut self, consume: impl FnOnce(&[u8]) -> T) -> Result<T, RenderError> {
        let (submission, mapped) = self.pending.take().ok_or_else(|| failed("no frame was drawn"))?;
        self.gpu
            .device
            .poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None })
            .map_err(failed)?;
        self.gpu.check()?;
        mapped.recv().map_err(failed)?.map_err(failed)?;
        let padded = self.buffer.get_mapped_range(..).map_err(failed)?;
        let result = if self.row_bytes == self.padded_row_bytes as usize {
            consume(&padded)
        } else {
            self.unpadded.clear();
            padded
                .chunks(self.padded_row_bytes as usize)
                .for_each(|row| self.unpadded.extend_from_slice(&row[..self.row_bytes]));
            consume(&self.unpadded)
        };
        drop(padded);
        self.buffer.unmap();
        Ok(result)
    }
}

fn failed(cause: impl ToString) -> RenderError {
    RenderError::Device(cause.to_string())
}
