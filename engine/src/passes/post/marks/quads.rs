//! Rings and bars, each of which is a quad on screen.

use ash::vk::Format;
use throng_shaders::{self as shaders, Shader};

use super::Marks;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{DepthUse, GpuError, Image, ImageDesc, RasterState, Sampling};
use crate::passes::output;

/// Their places among the indirect draws.
const RINGS: u32 = 0;
const BARS: u32 = 1;

impl<'a> Marks<'a> {
    /// A draw with what `post/marks/quad.glsl` declares.
    fn quads(&self, vertex: &'static Shader, fragment: &'static Shader, argument: u32) -> Call<'a> {
        self.bind_placement(Call::draw(vertex, fragment), argument)
            .read("marked", &self.lists.marked)
            .read("marked_count", &self.lists.marked_count)
    }

    /// Blends the rings, if there are any, over the finished picture.
    pub fn draw_rings(&self, recorder: &mut Recorder, picture: &Image) -> Result<(), GpuError> {
        if !self.buffers.has_rings() {
            return Ok(());
        }
        let call = self
            .gbuffer
            .bind(self.quads(&shaders::POST_MARKS_RING_VERT, &shaders::POST_MARKS_RING_FRAG, 0))
            .specialize(output::encoding(picture))
            .state(RasterState::BLENDED);
        let mut raster = Raster::continuing(&[picture.view()], None);
        raster.draw_indirect(call, &self.lists.draws, RINGS);
        raster.record(recorder)
    }

    /// The same for the bars. A depth pre-pass leaves only the nearest at each pixel.
    pub fn draw_bars(&self, recorder: &mut Recorder, picture: &Image) -> Result<(), GpuError> {
        if !self.buffers.has_bars() {
            return Ok(());
        }
        let desc = ImageDesc::attachment(picture.desc.size, Format::D32_SFLOAT);
        let depth = self.images.get(recorder.device, "bars' depth", desc)?;
        let call = self.quads(&shaders::POST_MARKS_BAR_VERT, &shaders::POST_MARKS_BAR_DEPTH_FRAG, 0);
        let mut raster = Raster::clearing(&[], Some(depth.view()));
        raster.draw_indirect(call, &self.lists.draws, BARS);
        raster.record(recorder)?;

        let call = self
            .quads(&shaders::POST_MARKS_BAR_VERT, &shaders::POST_MARKS_BAR_FRAG, 1)
            .specialize(output::encoding(picture))
            .state(RasterState { depth: DepthUse::Test, ..RasterState::BLENDED })
            .sample("depth", &self.gbuffer.depth, Sampling::EXACT);
        let mut raster = Raster::continuing(&[picture.view()], Some(depth.view()));
        raster.draw_indirect(call, &self.lists.draws, BARS);
        raster.record(recorder)
    }
}
