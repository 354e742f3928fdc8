//! Adds casters to an application's own shadow maps, by both rasterisers.

use ash::vk::Format;
use glam::{DMat4, Vec4};
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{ShadowView, View};

use super::hardware::CrowdGeometry;
use super::software_shadows::{SoftwareShadows, TileTarget};
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{DepthBias, DepthUse, GpuError, Image, Rect};

/// The steps that the software rasteriser divides a map's range of depth into.
const SOFTWARE_DEPTH_STEPS: f32 = 65535.0;

/// Where one shadow view is drawn.
#[derive(Clone, Copy)]
pub(crate) struct HostMap<'a> {
    image: &'a Image,
    rect: Rect,
    /// The test that the depth nearer to the light passes.
    depth_test: DepthUse,
    bias: DepthBias,
    /// Whether triangles wind the other way in it than in Throng's own views.
    is_mirrored: bool,
}

/// How much the depth of an orthographic view changes over the width of a texel, on a surface at 45 degrees to the light.
fn depth_per_texel(view: &ShadowView) -> f32 {
    view.rows[2].truncate().length() * view.texel_m
}

/// Whether the software rasteriser can draw a view: it is orthographic, and a step of depth is no longer than a texel is wide.
pub(crate) fn suits_software(view: &ShadowView) -> bool {
    view.rows[3] == Vec4::W && depth_per_texel(view) * SOFTWARE_DEPTH_STEPS >= 1.0
}

impl<'a> HostMap<'a> {
    pub fn new(view: &ShadowView, image: &'a Image, rect: Rect, depth_test: DepthUse, bias: DepthBias) -> Self {
        // Throng's own views have reversed depth, and a negative determinant.
        let [x, y, z, w] = view.rows.map(|row| row.as_dvec4());
        let is_mirrored = (DMat4::from_cols(x, y, z, w).determinant() > 0.0) != (depth_test == DepthUse::WriteLesser);
        Self { image, rect, depth_test, bias, is_mirrored }
    }

    fn conventions(&self) -> Specialization {
        spec::when(self.depth_test == DepthUse::WriteLesser, spec::STANDARD_DEPTH)
            | spec::when(self.is_mirrored, spec::MIRRORED)
    }

    /// Rasterises the small casters of shadow view number `index`.
    pub fn draw_software_casters(
        &self,
        recorder: &mut Recorder,
        software: &SoftwareShadows,
        geometry: CrowdGeometry,
        index: u32,
    ) -> Result<(), GpuError> {
        software.rasterise(recorder, geometry, index, self.conventions())
    }

    /// Adds those, if there are any, and the other casters to what the map holds.
    pub fn draw_hardware_casters(
        &self,
        recorder: &mut Recorder,
        software: Option<&SoftwareShadows>,
        geometry: CrowdGeometry,
        constants: &View,
        index: u32,
    ) -> Result<(), GpuError> {
        let mut raster = Raster::continuing(&[], Some(self.image.view())).within(self.rect).biased(self.bias);
        if let Some(software) = software {
            let view = &constants.shadow_views[index as usize];
            // Vulkan adds no bias to a depth that a shader writes. Triangles of a texel have no slope to speak of, so one of 45
            // degrees stands for all.
            let is_16_bit = matches!(self.image.desc.format, Format::D16_UNORM | Format::D16_UNORM_S8_UINT);
            let step = if is_16_bit { 2f32.powi(-16) } else { 2f32.powi(-24) };
            let bias = self.bias.constant * step + self.bias.slope * depth_per_texel(view);
            let target = TileTarget { rect: self.rect, depth: self.depth_test, conventions: self.conventions(), bias };
            software.resolve(&mut raster, index, target);
        }
        geometry.draw_casters(&mut raster, index, self.depth_test, self.is_mirrored);
        raster.record(recorder)
    }
}
