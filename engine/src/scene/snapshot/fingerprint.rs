//! Tells whether a scene has the models, graphs, goals and level that a snapshot was taken with, which it does not hold itself.

use twox_hash::XxHash3_128;

use crate::asset::level::Level;
use crate::scene::actors::SharedTables;
use crate::scene::models::SceneModel;

fn of(value: &impl serde::Serialize) -> u128 {
    XxHash3_128::oneshot(&postcard::to_stdvec(value).expect("every list has a length"))
}

/// It covers what a character's state refers to. A model may be repainted or remodelled.
pub(super) fn of_model(entry: &SceneModel) -> u128 {
    let model = entry.prepared.model();
    let clips: Vec<_> = model.clips().iter().map(|clip| clip.duration_s()).collect();
    let counts = [model.joints().len(), model.parts().len(), model.morphs().len(), model.materials().len()];
    of(&(clips, counts, model.wardrobe(), entry.cloth.is_some(), entry.is_scenery))
}

pub(super) fn of_tables(tables: &SharedTables) -> u128 {
    match tables {
        SharedTables::Graph(graph) => of(&(graph.0.words(0, 0), &graph.0.names)),
        SharedTables::Ik(ik) => of(&(ik.0.words(0, &[]), &ik.0.names)),
    }
}

/// A block that a set of goals has in the arena holds a number for each LOD.
pub(super) fn of_packed_tables(tables: &SharedTables, model: &SceneModel) -> u128 {
    let lods = if matches!(tables, SharedTables::Ik(_)) { model.prepared.0.lods.len() } else { 0 };
    of_tables(tables).wrapping_add(lods as u128)
}

pub(super) fn of_level(level: &Level) -> u128 {
    XxHash3_128::oneshot(&level.0.mesh.to_bytes())
}
