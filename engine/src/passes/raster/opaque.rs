//! Gathers the draws of all that is opaque, from both rasterisers and the ground, into the shadow atlas and the G-buffer.

use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{SET_EARLY, SET_LATE, View};

use super::gbuffer::GBuffer;
use super::ground::{TerrainPass, plane};
use super::hardware::CrowdGeometry;
use super::shadow_atlas::{ShadowAtlas, rect_of};
use super::software::SoftwareRasteriser;
use super::software_shadows::{SoftwareShadows, TileTarget};
use crate::gpu::recorder::Recorder;
use crate::gpu::{DepthUse, GpuError};
use crate::{Ground, Terrain};

#[derive(Clone, Copy)]
pub(crate) struct OpaqueScene<'a> {
    /// What the view's buffer holds.
    pub constants: &'a View,
    pub characters: CrowdGeometry<'a>,
    pub software: &'a SoftwareRasteriser,
    pub software_shadows: &'a SoftwareShadows,
    /// Without a ground, the terrain is not drawn either.
    pub ground: Option<&'a Ground>,
    pub terrain: Option<&'a Terrain>,
    pub terrain_pass: Option<&'a TerrainPass>,
    pub gbuffer: &'a GBuffer,
    pub cascades: &'a ShadowAtlas,
    /// It is there if the list has any shadow view beyond the cascades.
    pub light_maps: Option<&'a ShadowAtlas>,
}

impl OpaqueScene<'_> {
    pub fn has_software_characters(self) -> bool {
        self.constants.software_edge_px > 0.0
    }

    pub fn has_software_casters(self) -> bool {
        self.constants.software_edge_texels > 0.0
    }

    fn conventions(self, index: u32) -> Specialization {
        spec::when(index >= self.constants.cascade_count, spec::PERSPECTIVE)
    }

    /// Rasterises the small casters of shadow view number `index`.
    pub fn draw_software_casters(self, recorder: &mut Recorder, index: u32) -> Result<(), GpuError> {
        self.software_shadows.rasterise(recorder, self.characters, index, self.conventions(index))
    }

    /// Fills that view's rectangle of the atlas with those, the other casters and the terrain.
    pub fn draw_hardware_casters(self, recorder: &mut Recorder, index: u32) -> Result<(), GpuError> {
        let view = &self.constants.shadow_views()[index as usize];
        // Nothing has been drawn into a cascade yet, so its tiles need no depth test. A light's map may hold scenery.
        let (atlas, depth) = match self.light_maps.filter(|_| index >= self.constants.cascade_count) {
            Some(light_maps) => (light_maps, DepthUse::Write),
            None => (self.cascades, DepthUse::Replace),
        };
        let mut raster = atlas.drawing(view);
        if self.has_software_casters() {
            let target = TileTarget { rect: rect_of(view), depth, conventions: self.conventions(index), bias: 0.0 };
            self.software_shadows.resolve(&mut raster, index, target);
        }
        self.characters.draw_casters(&mut raster, index, DepthUse::Write, false);
        if let Some(terrain) = self.terrain_pass {
            terrain.draw_casters(&mut raster, self.characters, self.constants, index);
        }
        raster.record(recorder)
    }

    /// Draws the occluders: the terrain, and the large characters that showed in the last frame. It clears the G-buffer first,
    /// unless that already `has_host_depth`.
    pub fn draw_early(self, recorder: &mut Recorder, has_host_depth: bool) -> Result<(), GpuError> {
        let mut raster = if has_host_depth { self.gbuffer.continuing() } else { self.gbuffer.clearing() };
        self.characters.draw_opaque(&mut raster, self.gbuffer, SET_EARLY);
        if let Some(terrain) = self.terrain_pass {
            terrain.draw(&mut raster, self.gbuffer, self.characters, self.constants);
        }
        raster.record(recorder)
    }

    /// Completes the G-buffer with the characters that passed the occlusion test, the visibility buffer and the flat ground.
    pub fn draw_late(self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let mut raster = self.gbuffer.continuing();
        self.characters.draw_opaque(&mut raster, self.gbuffer, SET_LATE);
        if self.has_software_characters() {
            self.software.resolve(&mut raster, self.gbuffer, self.characters);
        }
        if let Some(ground) = self.ground {
            plane::draw(&mut raster, self.gbuffer, self.characters, self.constants, ground, self.terrain);
        }
        raster.record(recorder)
    }
}
