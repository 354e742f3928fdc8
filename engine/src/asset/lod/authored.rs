//! Decides which of the LODs that an artist has made go into the chain. All here is in unit space.

use glam::Vec3;

use super::Lod;
use super::sample_poses::MAX_COORDINATE;

/// An LOD that strays by more than this share of the model's size is no likeness of it. Artists often lay LODs out side by side.
const MAX_ERROR: f32 = 0.25;
/// Errors must rise along the chain. One that does not is taken to be this many times the one before.
const LEAST_RISE: f32 = 1.05;

pub(super) fn can_be_measured(lod: &Lod) -> bool {
    let is_near = |position: Vec3| position.abs().max_element() <= MAX_COORDINATE;
    lod.face_count() > 0 && lod.is_finite() && lod.vertices.iter().all(|vertex| is_near(vertex.position))
}

/// Those of the measured `lods` that look like the model and are simpler than the one before.
pub(super) fn usable(mut lods: Vec<Lod>, exact: &Lod, exact_vertices: usize) -> Vec<Lod> {
    let (mut faces, mut vertices, mut error) = (exact.face_count(), exact_vertices, 0.0);
    lods.retain_mut(|lod| {
        let is_usable = lod.error <= MAX_ERROR && lod.face_count() < faces && lod.vertices.len() < vertices;
        if is_usable {
            lod.error = lod.error.max(LEAST_RISE * error);
            faces = lod.face_count();
            vertices = lod.vertices.len();
            error = lod.error;
        }
        is_usable
    });
    lods
}

/// Makes the `generated` LODs wait until the `last` authored one has had its turn.
pub(super) fn below(last: &Lod, mut generated: Vec<Lod>) -> Vec<Lod> {
    generated.iter_mut().for_each(|lod| lod.error = lod.error.max(LEAST_RISE * last.error));
    generated
}
