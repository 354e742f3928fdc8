//! What all the scenes and views of a renderer share.

use ash::vk::Format;

use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc};
use crate::gpu_scene::{ModelStore, sky_desc};
use crate::passes::visibility::select::ViewWork;

pub(crate) struct Shared {
    /// A model that several scenes use is uploaded once.
    pub models: ModelStore,
    /// As the last view left it.
    pub work: ViewWork,
    /// This and the next are bound, and never read, where a material has no texture or a scene no sky.
    pub no_texture: Image,
    pub no_sky: Image,
    /// One word, which an application binds for a model without tangents.
    pub no_tangents: Buffer<u32>,
}

impl Shared {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            models: ModelStore::default(),
            work: ViewWork::new(device)?,
            no_texture: Image::new(device, "no texture", ImageDesc::texture([1; 2], Format::R8G8B8A8_UNORM, 1))?,
            no_sky: Image::new(device, "no sky", sky_desc(1, 1))?,
            no_tangents: Buffer::new(device, "no tangents", 1)?,
        })
    }
}
