//! The models that a scene's characters are spawned from.

use std::sync::Arc;

use throng_shaders::layout::NONE;

use super::effect::Cloth;
use super::error::{HandleKind, SceneError};
use super::outfit_layout::OutfitLayout;
use super::workspace::WorkspaceShape;
use super::{CharacterId, ModelId, Scene};
use crate::PreparedModel;
use crate::handle::{Handle, reserve_serials};

/// A model in a scene, with the counts that a renderer sizes its buffers by.
#[derive(Clone)]
pub(crate) struct SceneModel {
    pub id: ModelId,
    pub prepared: PreparedModel,
    /// The number of its characters.
    pub characters: usize,
    /// How many of those are actors.
    pub actors: usize,
    /// How many of those hide any of their parts.
    pub hiding: usize,
    pub outfit_layout: Arc<OutfitLayout>,
    /// Where the colour table is that its characters share, which its wardrobe's tables follow. It is `NONE` without a wardrobe or
    /// characters.
    pub shared_colors: u32,
    /// The most that posing any of its actors has needed.
    pub workspace: WorkspaceShape,
    /// `Some` if the model was added as a kind of cloth.
    pub cloth: Option<Cloth>,
    /// Whether it is a chunk of the level.
    pub is_scenery: bool,
}

impl Scene {
    /// Adds a model to spawn characters of. It is uploaded with the next frames.
    pub fn add_model(&mut self, prepared: &PreparedModel) -> Result<ModelId, SceneError> {
        self.insert_model(prepared, None)
    }

    pub(super) fn insert_model(
        &mut self,
        prepared: &PreparedModel,
        cloth: Option<Cloth>,
    ) -> Result<ModelId, SceneError> {
        if !self.has_model(prepared) {
            self.model_room.add(&prepared.0, self.limits.buffer_bytes)?;
        }
        self.model_features.include(&prepared.0);
        let slot = self.models.iter().position(Option::is_none).unwrap_or(self.models.len());
        if slot == self.models.len() {
            self.models.push(None);
        }
        let id = ModelId(Handle::new(slot, reserve_serials(1)));
        self.models[slot] = Some(SceneModel {
            id,
            prepared: prepared.clone(),
            characters: 0,
            actors: 0,
            hiding: 0,
            outfit_layout: Arc::new(OutfitLayout::new(prepared.model())),
            shared_colors: NONE,
            workspace: WorkspaceShape::default(),
            cloth,
            is_scenery: false,
        });
        Ok(id)
    }

    fn has_model(&self, prepared: &PreparedModel) -> bool {
        self.models.iter().flatten().any(|model| Arc::ptr_eq(&model.prepared.0, &prepared.0))
    }

    /// Removes a model and despawns its characters. Its device memory is returned when the frames in flight are done.
    pub fn remove_model(&mut self, model: ModelId) -> Result<(), SceneError> {
        if self.scene_model(model)?.characters > 0 {
            for character in self.characters.of_model(model.0.slot()) {
                // An attached character may have been despawned already, with its parent.
                self.despawn(character).ok();
            }
        }
        self.remove_marker_emitters_of(model);
        self.remove_sources_where(|source| source.model == model);
        if let Some(removed) = self.models[model.0.slot()].take().filter(|removed| !self.has_model(&removed.prepared)) {
            self.model_room.remove(&removed.prepared.0);
        }
        Ok(())
    }

    /// The model behind a handle.
    pub fn model(&self, model: ModelId) -> Result<&PreparedModel, SceneError> {
        Ok(&self.scene_model(model)?.prepared)
    }

    /// The model that a character is of.
    pub fn model_of(&self, character: CharacterId) -> Result<ModelId, SceneError> {
        Ok(self.scene_model_at(self.characters.slot(character)?).id)
    }

    pub(super) fn scene_model(&self, model: ModelId) -> Result<&SceneModel, SceneError> {
        let found = self.models.get(model.0.slot()).and_then(Option::as_ref).filter(|found| found.id == model);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Model })
    }

    /// The scene's entry for the model of the live character in `slot`.
    pub(super) fn scene_model_at(&self, slot: usize) -> &SceneModel {
        self.models[self.characters.model_slot(slot)].as_ref().expect("a model outlives its characters")
    }

    pub(super) fn scene_model_at_mut(&mut self, slot: usize) -> &mut SceneModel {
        self.models[self.characters.model_slot(slot)].as_mut().expect("a model outlives its characters")
    }

    /// Makes room in the poses of the model of the character in `slot` for an actor of this shape.
    pub(super) fn grow_workspace(&mut self, slot: usize, shape: WorkspaceShape) {
        let model = self.scene_model_at_mut(slot);
        model.workspace = model.workspace.max(shape);
        self.actors.workspace_shape = self.actors.workspace_shape.max(shape);
    }

    /// The model of the live character in `slot`.
    pub(crate) fn model_at(&self, slot: usize) -> &PreparedModel {
        &self.scene_model_at(slot).prepared
    }
}
