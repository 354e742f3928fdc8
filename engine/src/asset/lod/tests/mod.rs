mod audit;
mod chain;
mod exact;
pub(super) mod fixtures;
mod generated;
mod report;

use std::sync::LazyLock;

use super::{Geometry, Lod, MAX_LODS};
use crate::{Model, Progress};

fn character() -> &'static (Model, Geometry) {
    static CHARACTER: LazyLock<(Model, Geometry)> = LazyLock::new(|| {
        let model = crate::fixtures::import("character", throng_assets::CHARACTER_GLB).unwrap();
        let geometry = prepare(&model);
        (model, geometry)
    });
    &CHARACTER
}

/// Prepares `model`, and checks all that the types' documentation promises.
fn prepare(model: &Model) -> Geometry {
    let progress = Progress::default();
    let geometry = Geometry::new(model, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    assert!((1..=MAX_LODS).contains(&geometry.lods.len()));
    assert_eq!(geometry.bounds.len(), model.clips().len() + 1);
    assert!(geometry.bounds.iter().all(|sphere| sphere.center.is_finite() && sphere.radius.is_finite()));
    assert!(geometry.palette.iter().all(|entry| entry.joint_from_bind.is_finite()));
    for [finer, coarser] in geometry.lods.array_windows() {
        assert!(finer.error < coarser.error && coarser.error.is_finite());
        assert!(coarser.is_finite());
        assert!(finer.face_count() > coarser.face_count() && finer.vertices.len() > coarser.vertices.len());
    }
    geometry.lods.iter().for_each(|lod| assert_sound(lod, &geometry));
    geometry
}

fn assert_sound(lod: &Lod, geometry: &Geometry) {
    assert_eq!(lod.indices.len(), geometry.pipeline_keys.len());
    assert!(lod.indices.iter().flatten().all(|&index| (index as usize) < lod.vertices.len()));
    for vertex in &lod.vertices {
        assert!(
            vertex.position.is_finite() && vertex.uvs.iter().all(|uv| uv.is_finite()) && vertex.color.is_finite(),
            "{vertex:?}"
        );
        assert!(vertex.normal == glam::Vec3::ZERO || vertex.normal.is_normalized(), "{vertex:?}");
        let influences = lod.influences_of(vertex);
        assert!(influences.is_sorted_by(|a, b| a.weight >= b.weight), "{influences:?}");
        assert!(
            influences
                .iter()
                .all(|influence| influence.weight > 0.0 && (influence.entry as usize) < geometry.palette.len())
        );
        assert!(
            (influences.iter().map(|influence| influence.weight).sum::<f32>() - 1.0).abs() < 1e-4,
            "{influences:?}"
        );
    }
}
