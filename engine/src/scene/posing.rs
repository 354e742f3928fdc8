//! Poses that the application supplies, and a character's final pose on the CPU.

use glam::{Affine3A, Mat3A, Quat, Vec3};
use throng_shaders::layout::{SuppliedHeader, SuppliedJoint};

use super::error::{ModelItem, Refusal, SceneError, blend_weight, in_model};
use super::transforms::check_transform;
use super::{CharacterId, Scene};
use crate::animation::Pose;
use crate::animation::blend::{Layer, blend, mix};
use crate::animation::rotation::rotation_of;
use crate::block::Block;
use crate::model::JointId;
use crate::{PosedModel, Transform};

/// What [`Scene::supply_pose`] last gave a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SuppliedPose {
    /// The joints in the model's order, each relative to its parent and with its rotation normalised.
    pub joints: Vec<(JointId, Transform)>,
    /// How far the joints replace the animation, above 0 and up to 1.
    pub weight: f32,
}

fn transform_of(joint: SuppliedJoint) -> Transform {
    Transform { position: joint.position, rotation: Quat::from_vec4(joint.rotation), scale: joint.scale }
}

impl Scene {
    /// Blends these joints, each relative to its parent, over the character's animation and under its IK, as a ragdoll
    /// needs. They replace those of the last call, and at a weight of 0 it has none. A wardrobe's build is applied on top, as to any clip.
    pub fn supply_pose(
        &mut self,
        character: CharacterId,
        joints: &[(JointId, Transform)],
        weight: f32,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        blend_weight(weight)?;
        self.check_posable(slot)?;
        let packed = &self.model_at(slot).0;
        // The block has a row for every joint, and those that are not supplied have no weight.
        let mut rows =
            vec![SuppliedJoint { rotation: Quat::IDENTITY.into(), ..SuppliedJoint::default() }; packed.parents.len()];
        for &(joint, local) in joints {
            self.check_joint(slot, joint)?;
            check_transform(&local)?;
            let Transform { position, rotation, scale } = local;
            rows[joint.index()] =
                SuppliedJoint { rotation: rotation.normalize().into(), position, weight, scale, pad: 0 };
        }
        let mut offset = 0;
        if weight > 0.0 && !joints.is_empty() {
            // Culling and LOD selection need to know how far this pose can take the skin from where the clips have it.
            let spill = (packed.skeleton.with(joints).loose() - packed.skeleton.loose()).min(1e15);
            let deviation = weight * std::f32::consts::PI * (packed.loose_reach + spill);
            let errors = packed.errors_without(&joints.iter().map(|(joint, _)| joint.index()).collect::<Vec<_>>());
            let bytes = size_of::<SuppliedHeader>() + size_of_val(&rows[..]) + size_of_val(&errors[..]);
            self.check_actor_room(bytes)?;
            let mut block = Block::new::<SuppliedHeader>(self.actors.arena.next_offset(bytes / size_of::<u32>()));
            block.add(&rows);
            let lod_errors = block.add(&errors);
            offset = self.actors.arena.add(&block.finish(SuppliedHeader { deviation, spill, lod_errors }));
        }
        self.edit_actor(slot, |actor| actor.supplied = offset);
        Ok(())
    }

    /// What [`supply_pose`](Self::supply_pose) last gave the character; `None` if that had no joints or no weight.
    pub fn supplied_pose(&self, character: CharacterId) -> Result<Option<SuppliedPose>, SceneError> {
        let mut pose = SuppliedPose { joints: Vec::new(), weight: 0.0 };
        for (index, row) in self.supplied_rows(self.characters.slot(character)?).into_iter().enumerate() {
            if row.weight > 0.0 {
                pose.joints.push((JointId::new(index), transform_of(row)));
                pose.weight = row.weight;
            }
        }
        Ok((!pose.joints.is_empty()).then_some(pose))
    }

    /// A row for each of the model's joints, or none if the character has no supplied pose.
    fn supplied_rows(&self, slot: usize) -> Vec<SuppliedJoint> {
        let offset = self.actor(slot).supplied;
        if offset == 0 {
            return Vec::new();
        }
        let header_words = (size_of::<SuppliedHeader>() / size_of::<u32>()) as u32;
        self.actors.arena.read_array(offset + header_words, self.model_at(slot).model().joints().len())
    }

    pub(super) fn check_posable(&self, slot: usize) -> Result<(), SceneError> {
        match self.model_at(slot).0.lods[0].palette_size {
            0 => Err(Refusal::FixedJoints.into()),
            _ => Ok(()),
        }
    }

    pub(super) fn check_joint(&self, slot: usize, joint: JointId) -> Result<(), SceneError> {
        in_model(self.model_at(slot).model(), ModelItem::Joint, joint.index())
    }

    /// The character's pose now, computed on the CPU without waiting for the device. It is an error if the character runs
    /// a graph, or has IK while the device moves it.
    pub fn pose(&self, character: CharacterId) -> Result<PosedModel, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(PosedModel::from_pose(self.model_at(slot).model(), &self.pose_at(slot)?))
    }

    /// The transform from a joint's space to the world now, computed on the CPU. It is an error if the device animates or
    /// moves the character; use [`read_joint`](Self::read_joint) then.
    pub fn joint_transform(&self, character: CharacterId, joint: JointId) -> Result<Affine3A, SceneError> {
        let slot = self.characters.slot(character)?;
        self.check_joint(slot, joint)?;
        Ok(self.world_transform(slot)?.to_affine() * self.pose_at(slot)?.model_from_joint[joint.index()])
    }

    /// The character's transform in the world, through any parents that it is attached to.
    fn world_transform(&self, slot: usize) -> Result<Transform, SceneError> {
        if self.agent_index(slot).is_some() {
            return Err(Refusal::OnlyOnDevice.into());
        }
        let own = self.characters.transform(slot);
        let Some(attachment) = self.actors.attachments.of(slot) else { return Ok(own) };
        let parent = self.characters.id_at(attachment.parent as usize);
        let matrix = self.joint_transform(parent, JointId::new(attachment.joint as usize))? * own.to_affine();
        let scale = Vec3::from_array([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length().max(1e-12)));
        let rotation = rotation_of(matrix.matrix3 * Mat3A::from_diagonal(scale.recip()));
        Ok(Transform { position: matrix.translation.into(), rotation, scale })
    }

    fn pose_at(&self, slot: usize) -> Result<Pose, SceneError> {
        let actor = self.actor(slot);
        if actor.graph != 0 {
            return Err(Refusal::OnlyOnDevice.into());
        }
        // Only IK, whose targets are in the world, depends on where the character is.
        let transform = if actor.ik == 0 { Transform::IDENTITY } else { self.world_transform(slot)? };
        Ok(self.pose_from(slot, &[Layer::base(self.samples(slot))], transform))
    }

    /// Blends `layers`, then applies the character's supplied pose, build, IK and morph overrides. This is the CPU reference for
    /// the kernels in `deform/pose/`.
    pub(crate) fn pose_from(&self, slot: usize, layers: &[Layer], transform: Transform) -> Pose {
        let model = self.model_at(slot).model();
        let actor = self.actor(slot);
        let mut locals = blend(model, layers);
        for (local, row) in locals.joints.iter_mut().zip(self.supplied_rows(slot)) {
            *local = mix(*local, transform_of(row), row.weight);
        }
        if let Some((_, build)) = self.build_at(slot) {
            build.apply(&mut locals.joints, &mut locals.morph_weights);
        }
        if let Some(ik) = self.actors.ik_at(actor.ik) {
            let aims = self.actors.arena.read_array(actor.aims, ik.0.solvers.len());
            crate::animation::ik::solve::solve(ik, &aims, transform, self.terrain.as_ref(), &mut locals.joints);
        }
        self.characters.morphs.apply(self.characters.looks[slot].morphs, &mut locals.morph_weights);
        Pose::new(model, locals)
    }
}
