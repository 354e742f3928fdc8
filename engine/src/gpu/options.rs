//! How to open a device.

use std::path::PathBuf;

use super::Pretence;

/// How to open a device.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// A device's number from 0, or a part of its name in any letter case. `None` takes the best, discrete first.
    pub device: Option<String>,
    /// Turns on core and synchronisation validation. See [`Gpu::validation_log`](crate::Gpu::validation_log).
    pub validate: bool,
    /// With `validate`, turns on GPU-assisted validation in place of that of synchronisation. It finds the shaders that reach
    /// outside their buffers, and is much slower.
    pub gpu_assisted: bool,
    /// A folder in which compiled pipelines are kept from run to run. Without one, nothing is written to disk.
    pub cache_folder: Option<PathBuf>,
    /// For tests: what the device pretends to be.
    pub pretend: Pretence,
    /// Has the driver keep each pipeline's statistics, which takes `VK_KHR_pipeline_executable_properties`.
    pub(crate) pipeline_statistics: bool,
}
