use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    #[error(
        "no graphics adapter was found. Install your GPU's Vulkan driver, or a software one; on Debian and Ubuntu: \
         sudo apt install libvulkan1 mesa-vulkan-drivers"
    )]
    NoAdapter,
    #[error("the {what} need {needed_mib} MiB, and this adapter's limit for one buffer is {limit_mib} MiB")]
    BufferLimit { what: &'static str, needed_mib: u64, limit_mib: u64 },
    #[error("a frame of {width}x{height} is beyond this adapter's limit of {limit} pixels a side")]
    FrameLimit { width: u32, height: u32, limit: u32 },
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl RenderError {
    pub(crate) fn check_buffer(what: &'static str, bytes: u64, limit: u64) -> Result<(), Self> {
        if bytes > limit {
            return Err(Self::BufferLimit { what, needed_mib: bytes.div_ceil(1 << 20), limit_mib: limit >> 20 });
        }
        Ok(())
    }
}

/// A graphics device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    first_failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The fastest adapter, or the one whose name contains `WGPU_ADAPTER_NAME`.
    pub fn new() -> Result<Self, RenderError> {
        // OpenGL lacks the texture views and vertex-stage storage that the renderer needs.
        let backends = wgpu::Backends::PRIMARY;
        let descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
        let adapters = pollster::block_on(instance.enumerate_adapters(backends));
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let named = adapters.into_iter().filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
        let adapter = named.min_by_key(slowness).ok_or_else(|| match names[..] {
            [] => RenderError::NoAdapter,
            _ => RenderError::Device(format!("WGPU_ADAPTER_NAME matches none of {names:?}")),
        })?;

        let request = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&request))
            .map_err(|error| RenderError::Device(error.to_string()))?;
        let first_failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (first_failure.clone(), first_failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(message)));
        Ok(Self { instance, adapter, device, queue, first_failure })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Fails once the device has reported an error, after which no picture can be trusted.
    pub fn check(&self) -> Result<(), RenderError> {
        self.first_failure.get().map_or(Ok(()), |message| Err(RenderError::Device(message.clone())))
    }

    /// In bytes.
    pub(super) fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !255
    }
}

fn slowness(adapter: &wgpu::Adapter) -> u8 {
    match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    }
}
