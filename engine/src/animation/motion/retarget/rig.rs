//! A humanoid whose joint map has been checked, with the joint chains and the hierarchy that retargeting uses.

use std::iter::successors;

use glam::Vec3;

use crate::animation::Pose;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::humanoid::Humanoid;
use crate::animation::motion::names::{Name, Word};
use crate::animation::motion::tree::{children, common_ancestor, is_within, parent};
use crate::animation::motion::{Bone, JointDefect, MotionError, Side};
use crate::model::{Model, Track};

pub(super) struct Rig<'a> {
    humanoid: &'a Humanoid,
    pub model: &'a Model,
    /// Constant tracks that take the model from the pose that its file was saved in to the one that it is measured in.
    pub neutral: Vec<Track>,
    /// From the hips to the chest.
    pub spine: Vec<usize>,
    /// From the chest to the head; only the chest if there is no head.
    pub neck: Vec<usize>,
    /// Each joint's *carrier*, which is the joint that it moves with. That is its parent, unless the skeleton detaches a
    /// bone from the one above it, as rigs with IK feet do. Then it is the bone above it.
    pub carriers: Vec<Option<usize>>,
    /// All joints, each after its carrier.
    pub order: Vec<usize>,
    /// From hip to knee to ankle, in model units.
    pub leg_length: f32,
}

impl<'a> Rig<'a> {
    /// `humanoid` must have all the required bones.
    pub fn new(humanoid: &'a Humanoid, neutral: Vec<Track>) -> Result<Self, MotionError> {
        let model = &humanoid.model;
        let mut rig = Self {
            humanoid,
            model,
            neutral,
            spine: Vec::new(),
            neck: Vec::new(),
            carriers: Vec::new(),
            order: Vec::new(),
            leg_length: 0.0,
        };
        let rest: Vec<Vec3> = rig.neutral_pose().model_from_joint.iter().map(|it| it.translation.into()).collect();
        (rig.spine, rig.neck) = rig.trunk(&rest);
        rig.carriers = rig.find_carriers();
        rig.order = carriers_first(&rig.carriers);
        rig.check(&rest)?;
        let length = |[hip, knee, ankle]: [usize; 3]| rest[knee].distance(rest[hip]) + rest[knee].distance(rest[ankle]);
        rig.leg_length = length(rig.leg(Side::Left)).midpoint(length(rig.leg(Side::Right)));
        Ok(rig)
    }

    pub fn neutral_pose(&self) -> Pose {
        Pose::of_tracks(self.model, &self.neutral, 0.0)
    }

    pub fn get(&self, bone: Bone) -> Option<usize> {
        self.humanoid.bones.get(&bone).copied()
    }

    /// The joint of a required bone.
    pub fn joint(&self, bone: Bone) -> usize {
        self.humanoid.bones[&bone]
    }

    /// Hip, knee and ankle.
    pub fn leg(&self, side: Side) -> [usize; 3] {
        Bone::leg(side).map(|bone| self.joint(bone))
    }

    pub fn chest(&self) -> usize {
        self.neck[0]
    }

    /// Up to three joints of a finger, from its knuckle.
    pub fn finger(&self, bone: Bone) -> Vec<usize> {
        successors(self.get(bone), |&joint| children(self.model, joint).next()).take(3).collect()
    }

    /// For each joint, whether it is one of `roots` or is carried by one, however indirectly.
    pub fn carried_by(&self, roots: &[usize]) -> Vec<bool> {
        let mut carried = vec![false; self.carriers.len()];
        for &joint in &self.order {
            carried[joint] = roots.contains(&joint) || self.carriers[joint].is_some_and(|carrier| carried[carrier]);
        }
        carried
    }

    /// Returns the spine and the neck, which share the chest joint. The chest is where the arms branch off, but below any
    /// joint that is named as the neck. If the arms are detached, it is the last joint nearer to the hips than they are.
    fn trunk(&self, rest: &[Vec3]) -> (Vec<usize>, Vec<usize>) {
        let (model, hips, head) = (self.model, self.joint(Bone::Hips), self.get(Bone::Head));
        let [left, right] = SIDES.map(|side| self.joint(Bone::UpperArm(side)));
        let top =
            [head, common_ancestor(model, left, right)].into_iter().flatten().find(|&top| is_within(model, top, hips));
        let mut trunk: Vec<_> = model.lineage(top.unwrap_or(hips)).take_while(|&joint| joint >= hips).collect();
        trunk.reverse();

        let can_be_chest =
            |joint: usize| Some(joint) != head && Name::parse(&model.joints()[joint].name).word != Some(Word::Neck);
        let last =
            |test: &dyn Fn(usize) -> bool| (1..trunk.len()).rfind(|&at| can_be_chest(trunk[at]) && test(trunk[at]));
        let below_arms =
            |joint: usize| rest[joint].distance(rest[hips]) < rest[left].midpoint(rest[right]).distance(rest[hips]);
        let chest = last(&|joint| is_within(model, left, joint)).or_else(|| last(&below_arms)).unwrap_or(0);
        let mut neck = trunk[chest..].to_vec();
        if top != head {
            neck = [trunk[chest]].into_iter().chain(head).collect();
        }
        (trunk[..=chest].to_vec(), neck)
    }

    fn find_carriers(&self) -> Vec<Option<usize>> {
        let mut carriers: Vec<_> = (0..self.model.joints().len()).map(|joint| parent(self.model, joint)).collect();
        for (&bone, &joint) in self.humanoid.bones.iter().filter(|(bone, _)| **bone != Bone::Hips) {
            let above = successors(bone.parent(), |bone| bone.parent()).find_map(|bone| self.get(bone));
            let above = above.unwrap_or(self.chest());
            if !is_within(self.model, joint, above) {
                carriers[joint] = Some(above);
            }
        }
        carriers
    }

    fn check(&self, rest: &[Vec3]) -> Result<(), MotionError> {
        let bones = &self.humanoid.bones;
        let is_loop = |joint: usize| {
            successors(self.carriers[joint], |&at| self.carriers[at]).take(rest.len()).any(|at| at == joint)
        };
        for (&bone, &joint) in bones {
            let ends_a_limb_bone = matches!(bone, Bone::LowerArm(_) | Bone::LowerLeg(_) | Bone::Foot(_));
            let coincides = |above: Bone| (rest[joint] - rest[self.joint(above)]).try_normalize().is_none();
            let reason = if bones.range(..bone).any(|(_, &other)| other == joint) {
                JointDefect::AlreadyMapped
            } else if is_loop(joint) {
                JointDefect::Inverted
            } else if ends_a_limb_bone && bone.parent().is_some_and(coincides) {
                JointDefect::ZeroLength
            } else {
                continue;
            };
            let joint = self.model.joints()[joint].name.clone();
            return Err(MotionError::WrongJoint { model: self.model.name().to_owned(), bone, joint, reason });
        }
        Ok(())
    }
}

/// Sorts the joints so that each comes after its carrier. Joints that carry each other in a loop are left out.
fn carriers_first(carriers: &[Option<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut carried = vec![Vec::new(); carriers.len()];
    for (joint, carrier) in carriers.iter().enumerate() {
        match *carrier {
            Some(carrier) => carried[carrier].push(joint),
            None => order.push(joint),
        }
    }
    for next in 0..carriers.len() {
        let Some(&joint) = order.get(next) else { break };
        order.append(&mut carried[joint]);
    }
    order
}
