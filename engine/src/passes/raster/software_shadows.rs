//! The software rasteriser for shadow views, whose casters' triangles are a few texels.
//!
//! A kernel writes depths into a buffer, and lists the tiles that it touches. One draw then moves only those tiles into the shadow
//! atlas. The buffer is not cleared: above its depth, a texel holds the stamp of the shadow view that wrote it. Stamps count up, so
//! a new depth beats any older one, and the draw ignores those that are left.

use std::ops::Range;

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::spec::Specialization;
use throng_shaders::layout::{
    DrawArgs, MAX_SHADOW_VIEWS, SET_FIRST_SHADOW, SHADOW_TILE_TEXELS, ShadowTileParams, View,
};

use super::hardware::CrowdGeometry;
use super::software;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, DepthUse, Device, GpuError, RasterState, Rect};

/// Where and how a shadow view's tiles are drawn.
pub(super) struct TileTarget {
    pub rect: Rect,
    pub depth: DepthUse,
    /// As for [`SoftwareShadows::rasterise`].
    pub conventions: Specialization,
    /// It is added to each depth.
    pub bias: f32,
}

pub(crate) struct SoftwareShadows {
    /// A stamp in the high 16 bits, and a depth in the low ones.
    texels: Buffer<u32>,
    /// The stamps of the current view's shadow views. None is 0.
    stamps: Range<u32>,
    /// For each tile, a bit for each shadow view that has touched it.
    touched: Buffer<u32>,
    /// The tiles that the current shadow view has touched.
    tiles: Buffer<u32>,
    /// For each shadow view, the draw of its tiles.
    draws: Buffer<DrawArgs>,
}

impl SoftwareShadows {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            texels: Buffer::new(device, "software-rasterised shadow depths", 0)?,
            stamps: 1..1,
            touched: Buffer::new(device, "touched shadow tiles", 0)?,
            tiles: Buffer::new(device, "list of shadow tiles", 0)?,
            draws: Buffer::new(device, "draws of shadow tiles", MAX_SHADOW_VIEWS as usize)?,
        })
    }

    /// Makes room for a view's shadow views, and empties the lists of tiles. If their texels pass the binding range, it changes
    /// `view` to leave them to the hardware rasteriser. Views that take turns with these buffers ask them to `only_grow`.
    pub fn begin_view(&mut self, recorder: &mut Recorder, view: &mut View, only_grow: bool) -> Result<(), GpuError> {
        let area = |size: UVec2| size.x as usize * size.y as usize;
        let sizes = view.shadow_views().iter().map(|shadow_view| shadow_view.size_px.as_uvec2());
        let largest = sizes.fold(UVec2::ZERO, UVec2::max);
        if area(largest) > recorder.device.binding_range() as usize / size_of::<u32>() {
            view.software_edge_texels = 0.0;
        }
        let size = if view.software_edge_texels > 0.0 { largest } else { UVec2::ZERO };
        let tile_count = area((size + SHADOW_TILE_TEXELS - 1) / SHADOW_TILE_TEXELS);
        let room = |needed: usize, buffer: &Buffer<u32>| if only_grow { needed.max(buffer.len()) } else { needed };
        let (texel_room, tile_room) = (room(area(size), &self.texels), room(tile_count, &self.tiles));
        recorder.resize(&mut self.texels, texel_room)?;
        self.touched.resize(tile_room)?;
        self.tiles.resize(tile_room)?;
        if tile_count == 0 {
            return Ok(());
        }
        self.stamps = self.stamps.end..self.stamps.end + view.shadow_view_count;
        if self.stamps.end > u16::MAX.into() {
            recorder.fill(&[&self.texels], 0);
            self.stamps = 1..1 + view.shadow_view_count;
        }
        recorder.fill(&[&self.touched, &self.draws], 0);
        Ok(())
    }

    /// Makes the stamps run out after `left` more shadow views.
    #[cfg(test)]
    pub fn skip_stamps(&mut self, left: u32) {
        self.stamps.end = u32::from(u16::MAX) - left;
    }

    /// Rasterises the small casters of shadow view number `index`. `conventions` are any of `STANDARD_DEPTH`, `MIRRORED` and
    /// `PERSPECTIVE`.
    pub fn rasterise(
        &self,
        recorder: &mut Recorder,
        geometry: CrowdGeometry,
        index: u32,
        conventions: Specialization,
    ) -> Result<(), GpuError> {
        let call = Call::compute(&shaders::RASTER_SOFTWARE_SHADOW_COMP)
            .specialize(conventions)
            .write("texels", &self.texels)
            .write("touched", &self.touched)
            .write("tiles", &self.tiles)
            .write("draws", &self.draws);
        software::dispatch(recorder, &call, geometry, SET_FIRST_SHADOW + index, self.stamps.start + index)
    }

    /// Adds the draw that moves their depths into that view's rectangle.
    pub(super) fn resolve<'a>(&'a self, raster: &mut Raster<'a>, index: u32, target: TileTarget) {
        let TileTarget { rect, depth, conventions, bias } = target;
        let stamp = self.stamps.start + index;
        let call = Call::draw(&shaders::RASTER_SOFTWARE_SHADOW_TILE_VERT, &shaders::RASTER_SOFTWARE_SHADOW_TILE_FRAG)
            .specialize(conventions)
            .state(RasterState { depth, ..RasterState::default() })
            .read("tiles", &self.tiles)
            .read("texels", &self.texels)
            .push(&ShadowTileParams { origin: rect.origin.into(), size: rect.size.into(), stamp, bias });
        raster.draw_indirect(call, &self.draws, index);
    }
}
