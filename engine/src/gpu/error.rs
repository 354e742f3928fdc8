//! What can go wrong with a device.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use super::Misuse;

const GET_A_DRIVER: &str = "install your GPU's Vulkan driver, or a software one: on Debian and Ubuntu, \
                            `sudo apt-get install libvulkan1 mesa-vulkan-drivers`";

/// Why a device could not be opened or a frame could not be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// There is no Vulkan loader, or it finds no driver.
    #[error("no Vulkan driver was found ({cause}); {GET_A_DRIVER}")]
    NoDriver {
        /// What is missing.
        cause: MissingDriver,
    },
    /// Every device that was considered lacks something.
    #[error("no device can run Throng: {}; if it is old, {GET_A_DRIVER}", .devices.join("; "))]
    Unfit {
        /// Each device, with what it lacks.
        devices: Vec<String>,
    },
    /// An application's device lacks something, or was made without it.
    #[error("the application's device, as it was made, lacks {}", .lacks.join(", "))]
    HostUnfit {
        /// Features by their names in Vulkan, and limits.
        lacks: Vec<&'static str>,
    },
    /// [`GpuOptions::device`](crate::GpuOptions::device) matches no device.
    #[error("no device matches {wanted:?}; the devices are {}", .devices.join(", "))]
    NoSuchDevice {
        /// What was asked for.
        wanted: String,
        /// Each device's number and name.
        devices: Vec<String>,
    },
    /// Validation was asked for, but its layer is not installed.
    #[error(
        "the Vulkan validation layer is not installed; on Debian and Ubuntu, \
         `sudo apt-get install vulkan-validationlayers`"
    )]
    NoValidationLayer,
    /// Something is larger than the device allows.
    #[error("{what} needs {needed} {unit}, and the limit is {limit}")]
    TooLarge {
        /// What it is.
        what: String,
        /// Its size.
        needed: u64,
        /// The largest that is allowed.
        limit: u64,
        /// The unit of `needed` and `limit`.
        unit: &'static str,
    },
    /// The target has no pixels, as a minimised window has none. Nothing is lost.
    #[error("the target has a width or a height of 0")]
    EmptyTarget,
    /// A handle, a format or a call does not suit the device.
    #[error("{cause}")]
    Invalid {
        /// Which rule it breaks.
        cause: Misuse,
    },
    /// There is no memory left.
    #[error("out of memory for {what}")]
    OutOfMemory {
        /// What was being made.
        what: String,
    },
    /// The driver has reset the device. The scene can still be drawn on a new one.
    #[error("the device was lost")]
    DeviceLost,
    /// Any other failure of a Vulkan call.
    #[error("Vulkan failed on {what}: {result}")]
    Vulkan {
        /// What was being done.
        what: String,
        /// What Vulkan returned.
        result: vk::Result,
    },
}

impl From<Misuse> for GpuError {
    fn from(cause: Misuse) -> Self {
        Self::Invalid { cause }
    }
}

/// The cause of a [`GpuError::NoDriver`].
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MissingDriver {
    /// The system has no Vulkan loader.
    #[error(transparent)]
    Loader(Arc<ash::LoadingError>),
    /// The loader has no driver for the version of Vulkan that Throng needs.
    #[error("ERROR_INCOMPATIBLE_DRIVER")]
    Incompatible,
    /// The loader's drivers have no device.
    #[error("the loader lists no device")]
    NoDevice,
    /// No driver can present to the window.
    #[error("none can present to this window: {extension:?} is missing")]
    NoPresentation {
        /// The instance extension that the window needs.
        extension: &'static CStr,
    },
}

/// Turns a Vulkan error into a [`GpuError`] that says what the call was for.
pub(super) trait VulkanResultExt<T> {
    fn of(self, what: &str) -> Result<T, GpuError>;
}

impl<T> VulkanResultExt<T> for Result<T, vk::Result> {
    fn of(self, what: &str) -> Result<T, GpuError> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => GpuError::DeviceLost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                GpuError::OutOfMemory { what: what.to_owned() }
            }
            result => GpuError::Vulkan { what: what.to_owned(), result },
        })
    }
}
