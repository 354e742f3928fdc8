//! Checks, packs, sets and reads characters' transforms.

use std::ops::{Range, RangeInclusive};

use glam::{BVec4A, Quat, Vec3, Vec4};
use throng_shaders::layout::{CharacterTransform, NONE};

use super::error::{SceneError, require};
use super::{CharacterId, Scene};
use crate::Transform;

/// The part of a transform that the host has set. Where the device moves a character, it keeps its own values for the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TransformPart {
    Whole,
    Position,
    Rotation,
    Scale,
}

impl TransformPart {
    pub fn has_position(self) -> bool {
        matches!(self, Self::Whole | Self::Position)
    }

    pub fn has_rotation(self) -> bool {
        matches!(self, Self::Whole | Self::Rotation)
    }
}

/// The squares of positions and scales within these bounds stay finite in the kernels.
const FARTHEST_M: f32 = 1e12;
const SCALES: RangeInclusive<f32> = 1e-12..=1e12;
/// A rotation whose squared length is this near to 1 is not normalised.
const UNIT_TOLERANCE: f32 = 1e-5;

pub(super) fn check_position(field: &'static str, position: Vec3) -> Result<(), SceneError> {
    require(position.abs().cmple(Vec3::splat(FARTHEST_M)).all(), field, "finite, within 1e12 m", position)
}

pub(super) fn check_transform(Transform { position, rotation, scale }: &Transform) -> Result<(), SceneError> {
    check_position("position", *position)?;
    require(rotation.length_squared().is_normal(), "rotation", "a finite quaternion that is not zero", rotation)?;
    let positive = scale.to_array().iter().all(|factor| SCALES.contains(factor));
    require(positive, "scale", "positive on every axis (from 1e-12 to 1e12)", scale)
}

pub(crate) fn unpack_transform(CharacterTransform { position, rotation, scale, .. }: CharacterTransform) -> Transform {
    Transform { position, rotation: Quat::from_vec4(rotation), scale }
}

#[inline]
fn pack_as_it_is(&Transform { position, rotation, scale }: &Transform) -> CharacterTransform {
    CharacterTransform { position, pad0: 0, rotation: rotation.into(), scale, pad1: 0 }
}

/// Packs a checked transform, with its rotation normalised.
pub(super) fn pack_transform(transform: &Transform) -> CharacterTransform {
    let is_unit = (transform.rotation.length_squared() - 1.0).abs() <= UNIT_TOLERANCE;
    pack_as_it_is(&if is_unit { *transform } else { transform.with_rotation(transform.rotation.normalize()) })
}

/// Copies `transforms` to `stored`, and returns whether all are valid and have unit rotations. The loop has no branch, so it
/// runs at the speed of memory.
fn copy_and_validate(stored: &mut [CharacterTransform], transforms: &[Transform]) -> bool {
    let mut valid = BVec4A::TRUE;
    for (stored, transform) in stored.iter_mut().zip(transforms) {
        *stored = pack_as_it_is(transform);
        let position = transform.position.extend(0.0);
        let scale = transform.scale.extend(1.0);
        let rotation = Vec4::from(transform.rotation);
        valid &= position.abs().cmple(Vec4::splat(FARTHEST_M))
            & scale.cmpge(Vec4::splat(*SCALES.start()))
            & scale.cmple(Vec4::splat(*SCALES.end()))
            & (rotation.dot_into_vec(rotation) - 1.0).abs().cmple(Vec4::splat(UNIT_TOLERANCE));
    }
    valid.all()
}

impl Scene {
    /// Places a character. The rotation is normalised. The scale may differ between axes, but must be positive.
    pub fn set_transform(&mut self, character: CharacterId, transform: Transform) -> Result<(), SceneError> {
        self.set_transform_part(character, transform, TransformPart::Whole)
    }

    /// Places each character by the transform at the same index. It is fastest in the order of spawning.
    pub fn set_transforms(&mut self, characters: &[CharacterId], transforms: &[Transform]) -> Result<(), SceneError> {
        let same_length = characters.len() == transforms.len();
        require(same_length, "the number of transforms", "the number of characters", transforms.len())?;
        if self.try_copy_transforms(characters, transforms) {
            return Ok(());
        }
        for (&character, transform) in characters.iter().zip(transforms) {
            self.characters.slot(character)?;
            check_transform(transform)?;
        }
        for (character, transform) in characters.iter().zip(transforms) {
            self.write_transform(character.0.slot(), transform, TransformPart::Whole);
        }
        Ok(())
    }

    /// Moves a character.
    pub fn set_position(&mut self, character: CharacterId, position: Vec3) -> Result<(), SceneError> {
        let transform = Transform { position, ..self.transform(character)? };
        self.set_transform_part(character, transform, TransformPart::Position)
    }

    /// Turns a character.
    pub fn set_rotation(&mut self, character: CharacterId, rotation: Quat) -> Result<(), SceneError> {
        let transform = Transform { rotation, ..self.transform(character)? };
        self.set_transform_part(character, transform, TransformPart::Rotation)
    }

    /// Scales a character.
    pub fn set_scale(&mut self, character: CharacterId, scale: Vec3) -> Result<(), SceneError> {
        let transform = Transform { scale, ..self.transform(character)? };
        self.set_transform_part(character, transform, TransformPart::Scale)
    }

    /// The position of [`transform`](Self::transform): as the host set it, or as last read back if the device moves it.
    pub fn position(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        Ok(self.transform(character)?.position)
    }

    /// The rotation of [`transform`](Self::transform): as the host set it but normalised, or as last read back if the device
    /// turns it.
    pub fn rotation(&self, character: CharacterId) -> Result<Quat, SceneError> {
        Ok(self.transform(character)?.rotation)
    }

    /// The scale that the host last set.
    pub fn scale(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        Ok(self.characters.transform(self.characters.slot(character)?).scale)
    }

    /// The fast path of [`set_transforms`](Self::set_transforms): one copy over consecutive slots. It returns false, having
    /// changed nothing, if any character or transform needs more than that.
    fn try_copy_transforms(&mut self, characters: &[CharacterId], transforms: &[Transform]) -> bool {
        let Some(slots) = self.characters.consecutive_slots(characters) else { return false };
        !self.device_may_place_any(slots.clone())
            && self.characters.transforms.try_write(slots, |stored| copy_and_validate(stored, transforms))
    }

    fn device_may_place_any(&self, slots: Range<usize>) -> bool {
        let headers = &self.characters.headers[slots.clone()];
        (self.actors.places_any() && headers.iter().any(|header| header.actor != NONE)) || self.tracking.has_any(slots)
    }

    fn set_transform_part(
        &mut self,
        character: CharacterId,
        transform: Transform,
        part: TransformPart,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        check_transform(&transform)?;
        self.write_transform(slot, &transform, part);
        Ok(())
    }

    /// Stores a checked transform, and passes it on to the character's body, agent or attachment.
    fn write_transform(&mut self, slot: usize, transform: &Transform, part: TransformPart) {
        self.characters.transforms.set(slot, pack_transform(transform));
        if self.bodies.count() > 0 {
            self.write_body_transform(slot, part);
        }
        if self.actors.places_any() {
            match self.agent_index(slot) {
                Some(agent) => self.place_agent(slot, agent, part),
                None => self.refresh_attachment(slot),
            }
        }
        self.track_placement(slot, part);
    }
}
