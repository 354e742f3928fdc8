//! Draws a scene's overlay, in one draw.

use std::sync::Arc;

use ash::vk::Format;
use throng_shaders as shaders;
use throng_shaders::layout::OverlayCorner;

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Blend, Buffer, Device, GpuError, Image, ImageDesc, RasterState, Sampling};
use crate::passes::post::{encoding, params_of};
use crate::{Overlay, model};

pub(crate) struct OverlayPass {
    corners: Buffer<OverlayCorner>,
    indices: Buffer<u32>,
    /// With what it holds.
    atlas: Option<(Image, Option<Arc<model::Image>>)>,
}

fn upload(recorder: &mut Recorder, atlas: Option<&model::Image>) -> Result<Image, GpuError> {
    let (size, rgba) = atlas.map_or(([1; 2], &[255; 4][..]), |atlas| ([atlas.width, atlas.height], &atlas.rgba));
    let image = Image::new(recorder.device, "overlay atlas", ImageDesc::texture(size, Format::R8G8B8A8_UNORM, 1))?;
    recorder.upload_rows(&image, 0, 0..size[1], rgba).map(|()| image)
}

impl OverlayPass {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let corners = Buffer::new(device, "overlay corners", 0)?;
        Ok(Self { corners, indices: Buffer::new(device, "overlay indices", 0)?, atlas: None })
    }

    pub fn record(&mut self, recorder: &mut Recorder, overlay: &Overlay, target: &Image) -> Result<(), GpuError> {
        recorder.replace(&mut self.corners, &overlay.corners)?;
        recorder.replace(&mut self.indices, &overlay.indices)?;
        let address = |atlas: &Option<Arc<model::Image>>| atlas.as_ref().map(Arc::as_ptr);
        let (atlas, _) = match self.atlas.take().filter(|(_, held)| address(held) == address(&overlay.atlas)) {
            Some(kept) => self.atlas.insert(kept),
            None => self.atlas.insert((upload(recorder, overlay.atlas.as_deref())?, overlay.atlas.clone())),
        };
        let call = Call::draw(&shaders::POST_OVERLAY_DRAW_VERT, &shaders::POST_OVERLAY_DRAW_FRAG)
            .specialize(encoding(target))
            .state(RasterState { blend: Blend::Over, ..RasterState::default() })
            .read("corners", &self.corners)
            .read("indices", &self.indices)
            .sample("atlas", atlas, Sampling::BILINEAR)
            .push(&params_of(target));
        Raster::continuing(&[target.view()], None).with(call, overlay.indices.len() as u32).record(recorder)
    }
}
