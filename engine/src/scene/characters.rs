//! The characters' fields, and a scene's control of where each one is and how it looks.

use glam::{Quat, Vec3, Vec4};
use throng_shaders::layout::{CharacterHeader, CharacterLook, CharacterPlayback, CharacterTransform, HIDDEN, NONE};

use super::block_pool::BlockPool;
use super::error::{HandleKind, SceneError, require};
use super::morphs::MorphOverrides;
use super::playback::Control;
use super::{CharacterId, ModelId, Scene, Tracked};
use crate::handle::Handle;
use crate::{PreparedModel, Transform};

/// One element of each array for each slot, in the layout that the kernels read.
#[derive(Default)]
pub(crate) struct Characters {
    pub transforms: Tracked<CharacterTransform>,
    pub playbacks: Tracked<CharacterPlayback>,
    pub headers: Tracked<CharacterHeader>,
    pub looks: Tracked<CharacterLook>,
    pub morphs: MorphOverrides,
    pub outfits: BlockPool<u32>,
    /// Marks the slots that have been spawned into since a frame was last drawn.
    pub born: Tracked<()>,
    pub(super) controls: Vec<Control>,
    pub(super) handles: Vec<Handle>,
    pub(super) free: Vec<usize>,
}

impl Characters {
    #[inline]
    pub fn slot(&self, CharacterId(handle): CharacterId) -> Result<usize, SceneError> {
        let alive = handle != Handle::FREE && self.handles.get(handle.slot()) == Some(&handle);
        if alive { Ok(handle.slot()) } else { Err(SceneError::StaleHandle { kind: HandleKind::Character }) }
    }

    /// The handle of the live character in `slot`.
    pub(super) fn id_at(&self, slot: usize) -> CharacterId {
        CharacterId(self.handles[slot])
    }

    /// Where the model of the live character in `slot` is among the scene's.
    pub fn model_slot(&self, slot: usize) -> usize {
        (self.headers[slot].model & !HIDDEN) as usize
    }

    pub(super) fn transform(&self, slot: usize) -> Transform {
        unpack_transform(self.transforms[slot])
    }

    pub(super) fn of_model(&self, model_slot: usize) -> Vec<CharacterId> {
        let slots = self.handles.iter().zip(self.headers.iter());
        slots
            .filter(|(_, header)| (header.model & !HIDDEN) as usize == model_slot)
            .map(|(&handle, _)| CharacterId(handle))
            .collect()
    }

    /// Makes the next upload a whole one.
    pub fn mark_all(&mut self) {
        self.transforms.mark_all();
        self.playbacks.mark_all();
        self.headers.mark_all();
        self.looks.mark_all();
        self.morphs.values.mark_all();
        self.outfits.values.mark_all();
    }
}

/// The part of a transform that the host has set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TransformPart {
    Whole,
    Position,
    Rotation,
    Scale,
}

/// Squares of these sizes stay finite in the kernels.
const FARTHEST_M: f32 = 1e12;
const SCALES: std::ops::RangeInclusive<f32> = 1e-12..=1e12;
/// A rotation whose squared length is this near to 1 is used as it is.
const UNIT_TOLERANCE: f32 = 1e-5;

pub(super) fn check_position(field: &'static str, position: Vec3) -> Result<(), SceneError> {
    require(position.abs().cmple(Vec3::splat(FARTHEST_M)).all(), field, "finite, within 1e12 m", position)
}

pub(crate) fn unpack_transform(CharacterTransform { position, rotation, scale, .. }: CharacterTransform) -> Transform {
    Transform { position, rotation: Quat::from_vec4(rotation), scale }
}

pub(super) fn check_transform(Transform { position, rotation, scale }: &Transform) -> Result<(), SceneError> {
    check_position("position", *position)?;
    require(rotation.length_squared().is_normal(), "rotation", "a finite quaternion that is not zero", rotation)?;
    let positive = scale.to_array().iter().all(|factor| SCALES.contains(factor));
    require(positive, "scale", "positive on every axis (from 1e-12 to 1e12)", scale)
}

#[inline]
fn copy_transform(&Transform { position, rotation, scale }: &Transform) -> CharacterTransform {
    CharacterTransform { position, pad0: 0, rotation: rotation.into(), scale, pad1: 0 }
}

pub(super) fn pack_transform(transform: &Transform) -> CharacterTransform {
    let unit = (transform.rotation.length_squared() - 1.0).abs() <= UNIT_TOLERANCE;
    copy_transform(&if unit { *transform } else { transform.with_rotation(transform.rotation.normalize()) })
}

/// Copies transforms, and tells whether all are valid and have unit rotations. It has no branch, so it runs at the speed
/// of memory.
fn copy_if_plain(stored: &mut [CharacterTransform], transforms: &[Transform]) -> bool {
    let (farthest, least, most) = (Vec4::splat(FARTHEST_M), Vec4::splat(*SCALES.start()), Vec4::splat(*SCALES.end()));
    let plain = stored.iter_mut().zip(transforms).fold(glam::BVec4A::TRUE, |plain, (stored, transform)| {
        *stored = copy_transform(transform);
        let (position, scale) = (transform.position.extend(0.0), transform.scale.extend(1.0));
        let off_unit = (Vec4::from(transform.rotation).dot_into_vec(transform.rotation.into()) - 1.0).abs();
        plain
            & position.abs().cmple(farthest)
            & scale.cmpge(least)
            & scale.cmple(most)
            & off_unit.cmple(Vec4::splat(UNIT_TOLERANCE))
    });
    plain.all()
}

impl Scene {
    /// The model of the live character in `slot`.
    pub(crate) fn model_at(&self, slot: usize) -> &PreparedModel {
        let model = &self.models[self.characters.model_slot(slot)];
        &model.as_ref().expect("a model outlives its characters").prepared
    }

    /// The model that a character is of.
    pub fn model_of(&self, character: CharacterId) -> Result<ModelId, SceneError> {
        let model = &self.models[self.characters.model_slot(self.characters.slot(character)?)];
        Ok(model.as_ref().expect("a model outlives its characters").id)
    }

    /// The character's index in the [buffers](crate::embed::CharacterBuffers) that an application's shaders reach. It keeps
    /// that while it lives. In a scene that nobody has left, slots follow the order of spawning from 0.
    pub fn slot(&self, character: CharacterId) -> Result<u32, SceneError> {
        self.characters.slot(character).map(|slot| slot as u32)
    }

    /// Whether the handle is of a live character of this scene.
    pub fn contains(&self, character: CharacterId) -> bool {
        self.characters.slot(character).is_ok()
    }

    /// Places a character. The rotation is normalised. The scale may differ between axes, but must be positive.
    pub fn set_transform(&mut self, character: CharacterId, transform: Transform) -> Result<(), SceneError> {
        self.set_part(character, transform, TransformPart::Whole)
    }

    fn set_part(
        &mut self,
        character: CharacterId,
        transform: Transform,
        part: TransformPart,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        check_transform(&transform).map(|()| self.place(slot, &transform, part))
    }

    fn place(&mut self, slot: usize, transform: &Transform, part: TransformPart) {
        self.characters.transforms.set(slot, pack_transform(transform));
        if self.bodies.count() > 0 {
            self.place_body(slot, part);
        }
        if self.actors.places_any() {
            match (self.actor(slot).agent as usize).checked_sub(1) {
                Some(agent) => self.place_agent(slot, agent, part),
                None => self.refresh_attachment(slot),
            }
        }
        self.track_placement(slot, part);
    }

    /// Places each character by the transform at the same index. It is fastest in the order of spawning.
    pub fn set_transforms(&mut self, characters: &[CharacterId], transforms: &[Transform]) -> Result<(), SceneError> {
        let same_length = characters.len() == transforms.len();
        require(same_length, "the number of transforms", "the number of characters", transforms.len())?;
        let first = characters.first().map_or(0, |character| character.0.slot());
        let run = self.characters.handles.get(first..first + characters.len());
        let is_run = run.is_some_and(|run| {
            run.iter()
                .zip(characters)
                .fold(true, |same, (live, given)| same & (*live == given.0) & (given.0 != Handle::FREE))
        });
        let in_run = || &self.characters.headers[first..first + characters.len()];
        let is_run = is_run && (!self.actors.places_any() || in_run().iter().all(|header| header.actor == NONE));
        let is_run = is_run && !self.tracking.has_any(first..first + characters.len());
        if is_run
            && self.characters.transforms.try_write(first..first + characters.len(), |to| copy_if_plain(to, transforms))
        {
            return Ok(());
        }
        let pairs = || characters.iter().zip(transforms);
        pairs()
            .try_for_each(|(&character, transform)| self.characters.slot(character).and(check_transform(transform)))?;
        pairs().for_each(|(character, transform)| self.place(character.0.slot(), transform, TransformPart::Whole));
        Ok(())
    }

    /// Moves a character.
    pub fn set_position(&mut self, character: CharacterId, position: Vec3) -> Result<(), SceneError> {
        self.set_part(character, Transform { position, ..self.transform(character)? }, TransformPart::Position)
    }

    /// Turns a character.
    pub fn set_rotation(&mut self, character: CharacterId, rotation: Quat) -> Result<(), SceneError> {
        self.set_part(character, Transform { rotation, ..self.transform(character)? }, TransformPart::Rotation)
    }

    /// Scales a character.
    pub fn set_scale(&mut self, character: CharacterId, scale: Vec3) -> Result<(), SceneError> {
        self.set_part(character, Transform { scale, ..self.transform(character)? }, TransformPart::Scale)
    }
}
