//! The alpha at which a masked material cuts its texture, so that the texture's mipmaps can keep its coverage.

use std::collections::HashMap;

use crate::model::{AlphaMode, ImageId, Material, Mesh};

/// Each threshold costs a copy of the image, so one that is cut at more than this many shares the nearest.
const MAX_THRESHOLDS: usize = 8;

/// The alpha thresholds that each image is tested against so far.
#[derive(Default)]
pub(super) struct Thresholds(HashMap<ImageId, Vec<u8>>);

impl Thresholds {
    /// The least alpha of a texel that passes the alpha test on `mesh`. `None` unless its material is masked by a texture.
    pub fn of(&mut self, material: &Material, mesh: &Mesh) -> Option<u8> {
        let AlphaMode::Mask(cutoff) = material.alpha_mode else { return None };
        let known = self.0.entry(material.base_color_texture?.image).or_default();
        let factor = material.base_color.w * mean_vertex_alpha(mesh, cutoff / material.base_color.w);
        let wanted = (255.0 * cutoff / factor).ceil() as u8;
        if known.len() < MAX_THRESHOLDS && !known.contains(&wanted) {
            known.push(wanted);
        }
        known.iter().copied().min_by_key(|threshold| threshold.abs_diff(wanted))
    }
}

/// The mean alpha of the vertices whose alpha is at least `least`. Around the others nothing is drawn, whatever the
/// texture holds.
fn mean_vertex_alpha(mesh: &Mesh, least: f32) -> f32 {
    let alphas = || mesh.colors.iter().map(|color| f64::from(color.w.min(1.0))).filter(|&alpha| alpha >= least.into());
    match alphas().count() {
        0 => 1.0,
        count => (alphas().sum::<f64>() / count as f64) as f32,
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;
    use crate::model::Texture;

    fn masked(cutoff: f32, alpha: f32) -> Material {
        Material {
            base_color: Vec4::splat(alpha),
            base_color_texture: Some(Texture::new(ImageId::new(0))),
            alpha_mode: AlphaMode::Mask(cutoff),
            ..Material::default()
        }
    }

    #[test]
    fn a_faint_material_or_mesh_needs_a_stronger_texel() {
        let faint = Mesh { colors: vec![Vec4::splat(0.8), Vec4::ZERO], ..Mesh::default() };
        let mut thresholds = Thresholds::default();
        assert_eq!(thresholds.of(&masked(0.5, 1.0), &Mesh::default()), Some(128));
        assert_eq!(thresholds.of(&masked(0.5, 0.8), &Mesh::default()), Some(160));
        assert_eq!(thresholds.of(&masked(0.5, 0.8), &faint), Some(200));
        assert_eq!(thresholds.of(&Material::default(), &faint), None);
    }

    #[test]
    fn hundreds_of_cutoffs_make_only_a_few_copies_of_an_image() {
        let mut thresholds = Thresholds::default();
        let of_step = |step: u8| thresholds.of(&masked(f32::from(step) / 255.0, 1.0), &Mesh::default());
        assert_eq!((1..=255).map(of_step).collect::<std::collections::HashSet<_>>().len(), MAX_THRESHOLDS);
    }
}
