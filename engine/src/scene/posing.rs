//! What bends a character's pose after its clips, and that pose on the CPU.

use glam::{Affine3A, Quat};
use throng_shaders::layout::{IkAim, SuppliedHeader, SuppliedJoint};

use super::actors::Tables;
use super::characters::check_position;
use super::error::{SceneError, require};
use super::{CharacterId, Scene};
use crate::animation::Pose;
use crate::animation::blend::{Layer, blend, mix};
use crate::animation::ik::{Aim, Ik};
use crate::block::Block;
use crate::model::JointId;
use crate::{PosedModel, Transform};

const ON_DEVICE: SceneError = SceneError::Refused {
    reason: "only the device knows this of a character that it animates or moves; ask with read_joint or read_transforms",
};

fn check_weight(weight: f32) -> Result<(), SceneError> {
    require((0.0..=1.0).contains(&weight), "a weight", "from 0 to 1", weight)
}

impl Scene {
    /// Gives a character a set of IK goals, none of which has a target yet, or takes them away.
    pub fn set_ik(&mut self, character: CharacterId, ik: Option<&Ik>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let mut blocks = (0, 0);
        if let Some(ik) = ik {
            self.check_posable(slot)?;
            let aims = ik.0.first_aims();
            let pack =
                |scene: &mut Self, base| ik.0.words(base, &scene.model_at(slot).0.errors_without(&ik.0.turned()));
            blocks =
                (self.share(slot, Tables::Ik(ik.clone()), size_of_val(&aims[..]), pack)?, self.actors.arena.add(&aims));
        }
        self.recast(slot, |actor| (actor.ik, actor.aims) = blocks);
        Ok(())
    }

    /// Sets the target and the weight of one of the character's IK goals. It shows in the next frame.
    pub fn aim(&mut self, character: CharacterId, goal: &str, Aim(aim): Aim) -> Result<(), SceneError> {
        let actor = self.actor(self.characters.slot(character)?);
        let Some(Tables::Ik(Ik(ik))) = self.actors.tables(actor.ik) else {
            return Err(SceneError::Refused { reason: "this character has no IK goals; call set_ik first" });
        };
        let unknown = || SceneError::UnknownName { kind: "goal", name: goal.to_owned(), known: ik.names.clone() };
        let index = ik.names.iter().position(|name| name == goal).ok_or_else(unknown)?;
        check_position("a target", aim.target).and(check_position("a pole", aim.pole)).and(check_weight(aim.weight))?;
        self.actors.arena.words.write_field(actor.aims as usize, index * size_of::<IkAim>(), &[aim]);
        Ok(())
    }

    /// Blends these joints, each relative to its parent, over the character's animation and under its IK, as a ragdoll
    /// needs. They replace those of the last call, and at a weight of 0 it has none.
    pub fn supply_pose(
        &mut self,
        character: CharacterId,
        joints: &[(JointId, Transform)],
        weight: f32,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        check_weight(weight).and(self.check_posable(slot))?;
        let packed = &self.model_at(slot).0;
        let mut rows =
            vec![SuppliedJoint { rotation: Quat::IDENTITY.into(), ..SuppliedJoint::default() }; packed.parents.len()];
        for &(joint, local) in joints {
            self.check_joint(slot, joint).and(super::characters::check_transform(&local))?;
            let Transform { position, rotation, scale } = local;
            rows[joint.index()] =
                SuppliedJoint { rotation: rotation.normalize().into(), position, weight, scale, pad: 0 };
        }
        let mut at = 0;
        if weight > 0.0 && !joints.is_empty() {
            let spill = (packed.skeleton.with(joints).loose() - packed.skeleton.loose()).min(1e15);
            let deviation = weight * std::f32::consts::PI * (packed.loose_reach + spill);
            let errors = packed.errors_without(&joints.iter().map(|(joint, _)| joint.index()).collect::<Vec<_>>());
            let bytes = size_of::<SuppliedHeader>() + size_of_val(&rows[..]) + size_of_val(&errors[..]);
            self.make_room(bytes)?;
            let mut block = Block::new::<SuppliedHeader>(self.actors.arena.next(bytes / size_of::<u32>()));
            block.add(&rows);
            let lod_errors = block.add(&errors);
            at = self.actors.arena.add(&block.finish(SuppliedHeader { deviation, spill, lod_errors }));
        }
        self.recast(slot, |actor| actor.supplied = at);
        Ok(())
    }

    fn check_posable(&self, slot: usize) -> Result<(), SceneError> {
        match self.model_at(slot).0.lods[0].palette_size {
            0 => Err(SceneError::Refused { reason: "this model has no skin, clip or morph, so its joints are fixed" }),
            _ => Ok(()),
        }
    }

    pub(super) fn check_joint(&self, slot: usize, joint: JointId) -> Result<(), SceneError> {
        let model = self.model_at(slot).model();
        super::error::in_model(model, "joint", joint.index(), model.joints().len())
    }

    /// The character's pose now, computed on the CPU without waiting for the device. It is an error if the character runs
    /// a graph, or has IK while the device moves it.
    pub fn pose(&self, character: CharacterId) -> Result<PosedModel, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(PosedModel::from_pose(self.model_at(slot).model(), &self.pose_at(slot)?))
    }

    /// From a joint's space to the world now, computed on the CPU. It is an error if the device animates or moves the
    /// character; [`read_joint`](Self::read_joint) then has the answer.
    pub fn joint_transform(&self, character: CharacterId, joint: JointId) -> Result<Affine3A, SceneError> {
        let slot = self.characters.slot(character)?;
        self.check_joint(slot, joint)?;
        Ok(self.world_transform(slot)?.to_affine() * self.pose_at(slot)?.model_from_joint[joint.index()])
    }

    fn world_transform(&self, slot: usize) -> Result<Transform, SceneError> {
        let own = if self.actor(slot).agent == 0 { self.characters.transform(slot) } else { return Err(ON_DEVICE) };
        let Some(attachment) = self.actors.attachments.of(slot) else { return Ok(own) };
        let parent = CharacterId(self.characters.handles[attachment.parent as usize]);
        let matrix = self.joint_transform(parent, JointId::new(attachment.joint as usize))? * own.to_affine();
        let scale = glam::Vec3::from_array([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length().max(1e-12)));
        let rotation =
            crate::animation::rotation::rotation_of(matrix.matrix3 * glam::Mat3A::from_diagonal(scale.recip()));
        Ok(Transform { position: matrix.translation.into(), rotation, scale })
    }

    fn pose_at(&self, slot: usize) -> Result<Pose, SceneError> {
        let actor = if self.actor(slot).graph == 0 { self.actor(slot) } else { return Err(ON_DEVICE) };
        let transform = if actor.ik == 0 { Transform::IDENTITY } else { self.world_transform(slot)? };
        Ok(self.pose_from(slot, &[Layer::base(self.samples(slot))], transform))
    }

    /// Twin of `deform/pose/actors.comp`.
    pub(crate) fn pose_from(&self, slot: usize, layers: &[Layer], transform: Transform) -> Pose {
        let (model, actor, arena) = (self.model_at(slot).model(), self.actor(slot), &self.actors.arena);
        let mut locals = blend(model, layers);
        if actor.supplied != 0 {
            let rows = arena
                .list(actor.supplied + (size_of::<SuppliedHeader>() / size_of::<u32>()) as u32, locals.joints.len());
            for (local, SuppliedJoint { rotation, position, weight, scale, .. }) in locals.joints.iter_mut().zip(rows) {
                *local = mix(*local, Transform { position, rotation: Quat::from_vec4(rotation), scale }, weight);
            }
        }
        if let Some(Tables::Ik(ik)) = self.actors.tables(actor.ik) {
            let aims = arena.list(actor.aims, ik.0.solvers.len());
            crate::animation::ik::solve::solve(ik, &aims, transform, self.terrain.as_ref(), &mut locals.joints);
        }
        self.characters.morphs.apply(self.characters.looks[slot].morphs, &mut locals.morph_weights);
        Pose::new(model, locals)
    }
}
