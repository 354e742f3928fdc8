//! What can go wrong between wgpu and Throng.

use throng::{GpuError, RenderError};

/// Why a renderer was not made, or a part of a frame was not recorded.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// wgpu would not hand a texture over, as when it is of another device. It holds wgpu's reason.
    #[error("wgpu refuses a texture that was lent: {0}")]
    RefusedByWgpu(String),
    /// wgpu chose another of its backends.
    #[error(
        "Throng needs Vulkan, but wgpu is on its {backend} backend; install a Vulkan driver, and ask wgpu for \
         `Backends::VULKAN`"
    )]
    NotVulkan {
        /// The name of that backend.
        backend: &'static str,
    },
    /// The adapter's driver is too old.
    #[error("Throng on wgpu needs Vulkan 1.3, which {adapter} does not have; update its driver")]
    OldVulkan {
        /// The adapter's name.
        adapter: String,
    },
    /// wgpu did not make the device.
    #[error("wgpu could not make the device: {0}")]
    Device(String),
    /// A texture does not suit what it was lent for.
    #[error("a texture that is lent as {role} must {rule}")]
    Texture {
        /// What it was lent for.
        role: &'static str,
        /// What it lacks.
        rule: &'static str,
    },
    /// Throng refused the device, the scene or a view.
    #[error(transparent)]
    Render(#[from] RenderError),
}

impl From<GpuError> for Error {
    fn from(cause: GpuError) -> Self {
        Self::Render(cause.into())
    }
}
