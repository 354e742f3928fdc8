//! Outlines, from the characters' slots in the G-buffer. Their cost follows the pixels, whatever the number of characters.

use ash::vk::Format;
use throng_shaders as shaders;
use throng_shaders::layout::OUTLINE_TILE_PX;

use super::Marks;
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Device, GpuError, Image, ImageDesc, RasterState, Sampling};
use crate::passes::{full_screen, output};

/// The outlines of the last frames, under TAA.
pub(super) struct History {
    /// Each frame reads one and writes the other.
    images: [Image; 2],
    frames: u64,
}

impl History {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let image = |name| Image::new(device, name, output::hdr_desc(size));
        Ok(Self { images: [image("outlines' history A")?, image("outlines' history B")?], frames: 0 })
    }

    pub fn size(&self) -> [u32; 2] {
        self.images[0].desc.size
    }

    pub fn end_frame(&mut self) {
        self.frames += 1;
    }
}

pub(super) fn tile_count(size: [u32; 2]) -> usize {
    size.iter().map(|side| side.div_ceil(OUTLINE_TILE_PX) as usize).product()
}

impl Marks<'_> {
    /// Blends the outlines, if there are any, over `target`, which may be of any size.
    pub fn draw_outlines(&self, recorder: &mut Recorder, target: &Image) -> Result<(), GpuError> {
        let Self { buffers, lists, crowd, gbuffer, images, .. } = *self;
        if !buffers.has_outlines() {
            return Ok(());
        }
        let size = gbuffer.size();
        let seeds = images.get(recorder.device, "outlines' seeds", ImageDesc::attachment(size, Format::R32_UINT))?;
        let seed = gbuffer
            .bind(full_screen(&shaders::POST_MARKS_OUTLINE_SEEDS_FRAG))
            .read("view", crowd.view)
            .read("outlines", &lists.outlines)
            .write("tiles", &lists.tiles);
        Raster::cover(recorder, &[&seeds], seed)?;

        let transient;
        let (past, lines) = match &lists.history {
            Some(History { images, frames }) => {
                let turn = (frames % 2) as usize;
                ((*frames > 0).then_some(&images[turn]), &images[1 - turn])
            }
            None => {
                transient = images.get(recorder.device, "outlines", output::hdr_desc(size))?;
                (None, &*transient)
            }
        };
        let trace = self
            .bind_picture(gbuffer.bind(full_screen(&shaders::POST_MARKS_OUTLINE_TRACE_FRAG)), past.is_some().into())
            .sample("seeds", &seeds, Sampling::EXACT)
            .read("tiles", &lists.tiles)
            .sample("history", past.unwrap_or(&gbuffer.albedo), Sampling::BILINEAR);
        Raster::cover(recorder, &[lines], trace)?;

        let blend = full_screen(&shaders::POST_MARKS_OUTLINE_BLEND_FRAG)
            .specialize(output::encoding(target))
            .state(RasterState::BLENDED)
            .sample("lines", lines, Sampling::BILINEAR)
            .push(&output::params_of(target));
        Raster::cover_over(recorder, target, blend)
    }
}
