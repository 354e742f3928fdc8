//! What all the scenes and views of a renderer share.

use crate::gpu::{Buffer, Device, GpuError, Image};
use crate::gpu_scene::{ModelStore, sky_desc};
use crate::passes::visibility::select::ViewWork;

pub(crate) struct Shared {
    /// A model that several scenes use is uploaded once.
    pub models: ModelStore,
    /// As the last view left it.
    pub work: ViewWork,
    /// Bound, and never read, where a scene has no sky.
    pub no_sky: Image,
    /// One word, which an application binds for a model without tangents.
    pub no_tangents: Buffer<u32>,
}

impl Shared {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            models: ModelStore::new(device)?,
            work: ViewWork::new(device)?,
            no_sky: Image::new(device, "no sky", sky_desc(1, 1))?,
            no_tangents: Buffer::new(device, "no tangents", 1)?,
        })
    }
}
