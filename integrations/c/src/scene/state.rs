//! A scene behind its handle.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use throng::{CharacterId, Event, Model, ModelId, PreparedModel, Scene};

use crate::boundary::prelude::*;

pub(crate) struct SceneState {
    pub scene: Scene,
    /// By the id of their [`ThrongModel`].
    pub models: BTreeMap<u64, ModelId>,
    /// Those that did not fit the application's array.
    pub events: VecDeque<Event>,
}

impl Object for Mutex<SceneState> {
    const KIND: &'static str = "scene";
}

impl SceneState {
    pub fn new(scene: Scene) -> Self {
        Self { scene, models: BTreeMap::new(), events: VecDeque::new() }
    }

    /// Runs `body` with a model's id in this scene. The model is added if it is new, and stays only if `body` succeeds.
    pub fn with_model<T>(
        &mut self,
        model: ThrongModel,
        body: impl FnOnce(&mut Scene, ModelId) -> Result<T>,
    ) -> Result<T> {
        let prepared = registry::get::<PreparedModel>(model.id)?;
        if let Some(&id) = self.models.get(&model.id) {
            return body(&mut self.scene, id);
        }
        let id = self.scene.add_model(&prepared)?;
        let outcome = body(&mut self.scene, id);
        if outcome.is_ok() {
            self.models.insert(model.id, id);
        } else {
            self.scene.remove_model(id)?;
        }
        outcome
    }

    pub fn handle_of(&self, model: ModelId) -> ThrongModel {
        ThrongModel { id: self.models.iter().find(|&(_, &id)| id == model).map_or(0, |(&handle, _)| handle) }
    }
}

impl ThrongScene {
    /// Runs `body` under the scene's lock.
    pub(crate) fn with_state<T>(self, body: impl FnOnce(&mut SceneState) -> Result<T>) -> Result<T> {
        let state = registry::get::<Mutex<SceneState>>(self.id)?;
        body(&mut *registry::lock(&state)?)
    }

    pub(crate) fn with<T, E>(self, body: impl FnOnce(&mut Scene) -> std::result::Result<T, E>) -> Result<T>
    where
        Error: From<E>,
    {
        self.with_state(|state| Ok(body(&mut state.scene)?))
    }

    /// Checks that all the characters are alive, and then runs `body` on each, with its index, until that fails.
    pub(crate) fn for_each<E>(
        self,
        characters: &In<ThrongCharacter>,
        count: usize,
        mut body: impl FnMut(&mut Scene, CharacterId, usize) -> std::result::Result<(), E>,
    ) -> Result
    where
        Error: From<E>,
    {
        self.with_state(|SceneState { scene, .. }| {
            let mut alive = alive(scene, characters, count)?.into_iter().enumerate();
            alive.try_for_each(|(index, id)| {
                body(scene, id, index).map_err(|error| Error::from(error).at("characters", index))
            })
        })
    }
}

/// The characters, if all are the scene's.
pub(crate) fn alive(scene: &Scene, characters: &In<ThrongCharacter>, count: usize) -> Result<Vec<CharacterId>> {
    let check = |(index, &character): (usize, &ThrongCharacter)| match scene.slot(character.into()) {
        Ok(_) => Ok(character.into()),
        Err(error) => Err(Error::from(error).at("characters", index)),
    };
    characters.slice(count, "characters")?.iter().enumerate().map(check).collect()
}

pub(crate) fn model_of(scene: &Scene, character: CharacterId) -> Result<&Model> {
    Ok(scene.model(scene.model_of(character)?)?.model())
}
