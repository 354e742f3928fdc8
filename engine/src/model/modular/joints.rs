//! Finds the joints of a file of parts in the skeleton that is to wear them, and checks that the two skeletons are one.

use glam::{Affine3A, Vec3};

use super::OtherSkeleton;
use crate::Transform;
use crate::model::rebind::namesakes;
use crate::model::{Binding, Joint, JointId, Model, ModelBuilder, Rigging};

/// A joint may be out of place by this share of its distance from its parent, plus a tenth of that share of the longest such
/// distance. Packs fit their clothes to bodies that differ by a few percent, and other axes or units are off by far more.
const TOLERANCE: f32 = 0.1;

/// Where the joints of a model of parts go.
pub(super) struct JointMap<'a> {
    source: &'a Model,
    /// For each of its joints, the wearer's, if that has it so far.
    placed: Vec<Option<JointId>>,
    /// The joint that carries its roots, and the scale that undoes that joint's.
    carrier: Option<(JointId, f32)>,
}

impl<'a> JointMap<'a> {
    pub fn below(wearer: &Model, source: &'a Model, carrier: JointId) -> Self {
        let rests: Vec<_> = wearer.joints().iter().map(|joint| joint.rest).collect();
        let at_rest = wearer.rigging().model_from_joints(&rests);
        let scale = at_rest.get(carrier.index()).map_or(1.0, |matrix| matrix.matrix3.determinant().abs().cbrt());
        let undoing = if scale.is_normal() { scale.recip() } else { 1.0 };
        Self { source, placed: vec![None; source.joints().len()], carrier: Some((carrier, undoing)) }
    }

    pub fn by_name(wearer: &Model, source: &'a Model) -> Result<Self, OtherSkeleton> {
        let rigging = source.rigging();
        // The node of a mesh belongs to its part, whatever it is called.
        let mut is_bone = rigging.carries_mesh.clone();
        for node in source.parts().iter().filter_map(|part| source.node_of(part)) {
            is_bone[node.index()] = rigging.in_skin[node.index()];
        }
        is_bone.iter_mut().zip(&rigging.in_skin).for_each(|(is_bone, in_skin)| *is_bone |= in_skin);
        let found = namesakes(rigging, wearer.rigging(), &is_bone).into_iter().zip(is_bone);
        let placed = found.map(|(joint, is_bone)| joint.filter(|_| is_bone).map(JointId::new)).collect();
        let map = Self { source, placed, carrier: None };
        map.check_names(wearer)?;
        map.check_proportions(wearer)?;
        Ok(map)
    }

    /// Each joint that carries a part must be the wearer's, or hang below one that is. A name such as "Armature" or "Root" proves
    /// nothing, so most of a skin's joints must be found too.
    fn check_names(&self, wearer: &Model) -> Result<(), OtherSkeleton> {
        let is_missing = |joint: &JointId| self.placed[joint.index()].is_none();
        let is_loose = |joint: &JointId| self.source.lineage(joint.index()).all(|above| self.placed[above].is_none());
        for part in self.source.parts() {
            let missing: Vec<_> = match part.binding {
                Binding::Rigid(joint) => Vec::from_iter(Some(joint).filter(is_loose)),
                Binding::Skinned(skin) => {
                    let bones = &self.source.skins()[skin.index()].joints;
                    let missing: Vec<_> = bones.iter().copied().filter(is_missing).collect();
                    let is_other = |bone: &&JointId| {
                        let above = self.source.lineage(bone.index()).find_map(|above| self.placed[above]);
                        above.is_none_or(|joint| wearer.lineage(joint.index()).count() <= 2)
                    };
                    let is_foreign = 2 * missing.iter().filter(is_other).count() > bones.len();
                    let is_needed = |bone: &JointId| is_loose(bone) && self.source.rigging().carries_mesh[bone.index()];
                    if is_foreign { missing } else { missing.into_iter().filter(is_needed).collect() }
                }
            };
            if !missing.is_empty() {
                let joints = missing.iter().map(|joint| self.source.joints()[joint.index()].name.clone()).collect();
                let (model, parts) = (wearer.name().to_owned(), self.source.name().to_owned());
                return Err(OtherSkeleton::Joints { model, parts, joints });
            }
        }
        Ok(())
    }

    /// Compares where each bone is in the space of the one above it, which no pose changes.
    fn check_proportions(&self, wearer: &Model) -> Result<(), OtherSkeleton> {
        let bound = |rigging: &Rigging| rigging.model_from_joints(&rigging.bind_pose());
        let (own, worn) = (bound(self.source.rigging()), bound(wearer.rigging()));
        let offset = |pose: &[Affine3A], joint: usize, parent: usize| {
            pose[parent].inverse().transform_point3(pose[joint].translation.into())
        };
        let bone = |joint: usize| {
            let placed = self.placed[joint]?.index();
            (self.source.rigging().in_skin[joint] && wearer.rigging().in_skin[placed]).then_some((joint, placed))
        };
        let link = |(joint, placed): (usize, usize)| {
            let (parent, placed_parent) = bone(self.source.rigging().parent(joint)?)?;
            Some((joint, parent, offset(&own, joint, parent), offset(&worn, placed, placed_parent)))
        };
        let links: Vec<(_, _, Vec3, Vec3)> = (0..own.len()).filter_map(bone).filter_map(link).collect();
        let longest = links.iter().map(|(.., expected)| expected.length()).fold(0.0, f32::max);
        let name = |joint: usize| self.source.joints()[joint].name.clone();
        for (joint, parent, found, expected) in links {
            if found.distance(expected) > TOLERANCE * (expected.length() + 0.1 * longest) + 1e-6 {
                let (model, parts) = (wearer.name().to_owned(), self.source.name().to_owned());
                let (joint, parent) = (name(joint), name(parent));
                return Err(OtherSkeleton::Proportions { model, parts, joint, parent, found, expected });
            }
        }
        Ok(())
    }

    /// The wearer's joint for one of the source's. It is added if need be, with those above it.
    pub fn place(&mut self, builder: &mut ModelBuilder, joint: JointId) -> JointId {
        let missing: Vec<_> = self.source.lineage(joint.index()).take_while(|&it| self.placed[it].is_none()).collect();
        for index in missing.into_iter().rev() {
            let Joint { name, parent, rest } = self.source.joints()[index].clone();
            let added = match (parent, self.carrier) {
                (None, Some((carrier, scale))) => {
                    let rest = Transform { position: rest.position * scale, scale: rest.scale * scale, ..rest };
                    Joint::new(name, Some(carrier), rest)
                }
                _ => Joint::new(name, parent.and_then(|parent| self.placed[parent.index()]), rest),
            };
            self.placed[index] = Some(builder.add_joint(added));
        }
        self.placed[joint.index()].expect("it has just been placed")
    }
}
