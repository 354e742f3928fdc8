//! Packs a wardrobe's builds, as `deform/pose/build.glsl` reads them.

use glam::Vec4;
use throng_shaders::layout::FOLLOW_CLIP;

use crate::model::{JointBuild, Model};

/// The same number of rows for each build.
pub(super) fn pack(model: &Model) -> Vec<Vec4> {
    let mut rows = Vec::new();
    for build in model.builds() {
        for joint in 0..model.joints().len() {
            let JointBuild { rotation, scale, stretch, lift } = build.joint(joint);
            rows.extend([rotation.into(), Vec4::new(scale, stretch, lift, 0.0)]);
        }
        let weights = |first: usize| [0, 1, 2, 3].map(|at| build.morph(first + at).unwrap_or(FOLLOW_CLIP));
        rows.extend((0..model.morphs().len()).step_by(4).map(weights).map(Vec4::from_array));
    }
    rows
}
