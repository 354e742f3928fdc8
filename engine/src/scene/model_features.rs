//! What the shaders that serve all of a scene's models at once have to be able to do.

use crate::asset::prepare::Packed;

/// Of all the models that a scene has had. It counts those that are still being uploaded and those that have been removed, so
/// neither the end of an upload nor a removal needs a new pipeline.
#[derive(Clone, Copy, Default)]
pub(crate) struct ModelFeatures {
    pub needs_full_gbuffer: bool,
    pub glows: bool,
    pub has_blending: bool,
    pub has_tangents: bool,
    /// This and the next three are of the materials that the software rasteriser draws.
    pub has_textures: bool,
    /// Any texture but a base colour's at the vertices' own coordinates.
    pub has_maps: bool,
    pub has_normal_maps: bool,
    pub has_cut_outs: bool,
    pub has_builds: bool,
}

impl ModelFeatures {
    pub(super) fn include(&mut self, model: &Packed) {
        self.needs_full_gbuffer |= model.needs_full_gbuffer();
        self.has_blending |= model.pipeline_keys.iter().any(|key| key.blended);
        self.glows |= model.surface.glows;
        self.has_cut_outs |= !model.software.micromaps.is_empty();
        self.has_builds |= !model.builds.is_empty();
        self.has_tangents |= model.surface.has_tangents;
        for key in model.software.textures.iter().map(|&key| &model.pipeline_keys[key]) {
            self.has_textures |= key.maps.is_some() || key.texture.is_some();
            self.has_maps |= key.maps.is_some();
            self.has_normal_maps |= key.has_normal_map();
        }
    }
}
