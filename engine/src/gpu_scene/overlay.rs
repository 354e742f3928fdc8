//! The scene's overlay on the device.

use std::sync::Arc;

use ash::vk::Format;
use throng_shaders::layout::OverlayCorner;

use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError, Image, ImageDesc};
use crate::{Overlay, model};

pub(crate) struct OverlayBuffers {
    pub corners: Buffer<OverlayCorner>,
    pub indices: Buffer<u32>,
    pub index_count: u32,
    pub atlas: Image,
    /// What `atlas` holds.
    atlas_source: Option<Arc<model::Image>>,
}

impl OverlayBuffers {
    /// Makes `slot` hold `overlay`, or nothing if that is empty.
    pub(super) fn upload(slot: &mut Option<Self>, recorder: &mut Recorder, overlay: &Overlay) -> Result<(), GpuError> {
        if overlay.indices.is_empty() {
            *slot = None;
            return Ok(());
        }
        let buffers = slot.take().map_or_else(|| Self::new(recorder, overlay), Ok)?;
        let buffers = slot.insert(buffers);
        if buffers.atlas_source.as_ref().map(Arc::as_ptr) != overlay.atlas.as_ref().map(Arc::as_ptr) {
            buffers.atlas = upload_atlas(recorder, overlay.atlas.as_deref())?;
            buffers.atlas_source = overlay.atlas.clone();
        }
        buffers.index_count = overlay.indices.len() as u32;
        recorder.replace(&mut buffers.corners, &overlay.corners)?;
        recorder.replace(&mut buffers.indices, &overlay.indices)
    }

    fn new(recorder: &mut Recorder, overlay: &Overlay) -> Result<Self, GpuError> {
        Ok(Self {
            corners: Buffer::new(recorder.device, "overlay corners", 0)?,
            indices: Buffer::new(recorder.device, "overlay indices", 0)?,
            index_count: 0,
            atlas: upload_atlas(recorder, overlay.atlas.as_deref())?,
            atlas_source: overlay.atlas.clone(),
        })
    }
}

/// An overlay without an atlas gets one white texel.
fn upload_atlas(recorder: &mut Recorder, atlas: Option<&model::Image>) -> Result<Image, GpuError> {
    let size = atlas.map_or([1; 2], |atlas| [atlas.width, atlas.height]);
    let image = Image::new(recorder.device, "overlay atlas", ImageDesc::texture(size, Format::R8G8B8A8_UNORM, 1))?;
    recorder.upload_rows(&image, 0, 0..size[1], atlas.map_or(&[255; 4], |atlas| &atlas.rgba))?;
    Ok(image)
}
