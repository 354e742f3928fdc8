//! Hangs entities on characters' joints.

use std::collections::VecDeque;

use bevy::math::Affine3A;
use bevy::prelude::*;
use throng::{CharacterId, Pending, SceneError};

use crate::character::Character;
use crate::convert::ToBevy;
use crate::error::ThrongError;
use crate::placer::Placer;
use crate::scene::ThrongScene;

/// With so many read-backs unanswered, no more are requested.
const MOST_IN_FLIGHT: usize = 8;

/// Sets an entity's `Transform` to that of a joint, in every frame.
///
/// It is exact for a character that plays a clip and is moved by the host. The pose of one that the device animates or moves is
/// that of the last finished frame. Even then it keeps up with an entity that [drives](Character::driving) the character.
#[derive(Clone, Component, Debug)]
#[require(Transform, JointReadback)]
pub struct OnJoint {
    /// An entity with a [`Character`].
    pub character: Entity,
    /// The joint's name in the model.
    pub joint: String,
    /// Where the entity is in the joint's space.
    pub offset: Transform,
}

impl OnJoint {
    /// Without an offset.
    pub fn new(character: Entity, joint: impl Into<String>) -> Self {
        Self { character, joint: joint.into(), offset: Transform::IDENTITY }
    }

    /// With this [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }
}

/// Follows one joint of a character whose pose only the device knows.
#[derive(Component, Default)]
pub(crate) struct JointReadback {
    subject: Option<(CharacterId, throng::model::JointId)>,
    /// Each request, with the anchor when it was made. That is where a driven character was put, and else the identity.
    in_flight: VecDeque<(Pending<throng::glam::Affine3A>, Affine3A)>,
    anchor_from_joint: Option<Affine3A>,
}

impl JointReadback {
    /// The joint's transform to the world. `None` until the first result has arrived.
    fn update(
        &mut self,
        scene: &mut throng::Scene,
        subject: (CharacterId, throng::model::JointId),
        world_from_anchor: Affine3A,
    ) -> Result<Option<Affine3A>, SceneError> {
        let (character, joint) = subject;
        if let Ok(world_from_joint) = scene.joint_transform(character, joint) {
            *self = Self::default();
            return Ok(Some(world_from_joint.to_bevy()));
        }
        if self.subject != Some(subject) {
            *self = Self { subject: Some(subject), ..default() };
        }
        while let Some((pending, anchor_then)) = self.in_flight.pop_front_if(|(pending, _)| pending.get().is_some()) {
            if let Some(Ok(world_from_joint)) = pending.get() {
                self.anchor_from_joint = Some(anchor_then.inverse() * world_from_joint.to_bevy());
            }
        }
        if self.in_flight.len() < MOST_IN_FLIGHT {
            self.in_flight.push_back((scene.read_joint(character, joint)?, world_from_anchor));
        }
        Ok(self.anchor_from_joint.map(|anchor_from_joint| world_from_anchor * anchor_from_joint))
    }
}

pub(crate) fn follow_joints(
    mut hung: Query<(Entity, &OnJoint, &mut JointReadback)>,
    characters: Query<&Character>,
    mut placer: Placer,
    mut scene: ResMut<ThrongScene>,
    mut errors: MessageWriter<ThrongError>,
) {
    for (entity, on_joint, mut readback) in &mut hung {
        let Ok(character) = characters.get(on_joint.character) else { continue };
        let Some(id) = character.id() else { continue };
        let mut locate = || -> Result<_, Box<dyn std::error::Error>> {
            let joint = scene.model(scene.model_of(id)?)?.model().joint(&on_joint.joint)?;
            Ok(readback.update(&mut scene, (id, joint), character.driven_to.unwrap_or_default().affine())?)
        };
        match locate() {
            Ok(Some(world_from_joint)) => placer.set(entity, GlobalTransform::from(world_from_joint) * on_joint.offset),
            Ok(None) => {}
            Err(cause) => _ = errors.write(ThrongError::of(entity, cause)),
        }
    }
}
