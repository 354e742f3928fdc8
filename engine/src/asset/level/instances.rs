//! Prepares a level's scenery, so that the copies of a model share their chunks.

use std::collections::HashMap;

use glam::Affine3A;

use crate::asset::prepare::{PrepareError, SceneryChunk};
use crate::{Model, Preparer, Transform};

/// The chunks of every model, at each of its places. They take the last 0.3 of the preparer's progress.
pub(super) fn prepare<'a>(
    placed: impl Iterator<Item = (&'a Model, Transform)>,
    preparer: &Preparer,
) -> Result<Vec<SceneryChunk>, PrepareError> {
    let mut kinds: Vec<(&Model, Vec<Transform>)> = Vec::new();
    let mut numbers = HashMap::new();
    for (model, transform) in placed {
        // Clones of a model share its meshes.
        let key = (model.meshes().as_ptr(), transform.scale.to_array().map(f32::to_bits));
        let number = *numbers.entry(key).or_insert(kinds.len());
        kinds.resize(kinds.len().max(number + 1), (model, Vec::new()));
        kinds[number].1.push(transform);
    }
    let mut scenery = Vec::new();
    for (index, (model, places)) in kinds.iter().enumerate() {
        let [from, to] = [index, index + 1].map(|done| 0.7 + 0.3 * done as f32 / kinds.len() as f32);
        let progress = &preparer.progress.stage(from, to);
        if let [only] = places[..] {
            scenery.extend(preparer.prepare_scenery(model, affine_of(&only), progress)?);
        } else {
            let chunks = preparer.prepare_scenery(model, Affine3A::from_scale(places[0].scale), progress)?;
            scenery.extend(places.iter().flat_map(|place| chunks.iter().map(|chunk| moved(chunk, place))));
        }
    }
    Ok(scenery)
}

/// `chunk` has the scale of `place` already, and no rotation of its own.
fn moved(chunk: &SceneryChunk, place: &Transform) -> SceneryChunk {
    let rotation = place.rotation.normalize();
    let position = place.position + rotation * chunk.transform.position;
    SceneryChunk { model: chunk.model.clone(), transform: Transform { position, rotation, ..chunk.transform } }
}

pub(super) fn affine_of(Transform { position, rotation, scale }: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(*scale, rotation.normalize(), *position)
}
