//! Finds a humanoid's bones among a model's joints: from its file's own table, or else from the joints' names and their
//! places in the skeleton.

use std::collections::BTreeMap;

use super::bone::SIDES;
use super::names::{Name, Word};
use super::tree::{common_ancestor, is_within, parent};
use super::{Bone, Side};
use crate::animation::Pose;
use crate::model::{ClipId, JointId, Model};

/// The joint of each bone that has one.
pub(super) type Bones = BTreeMap<Bone, usize>;
/// What the application said of some bones: the name of their joint, or that they have none.
pub(super) type Choices = BTreeMap<Bone, Option<String>>;

/// No more armatures than this are looked for in one model.
const MAX_BODIES: usize = 64;

struct Search<'a> {
    model: &'a Model,
    names: &'a [Name],
    choices: &'a Choices,
    /// For each joint, whether it belongs to another armature.
    is_elsewhere: Vec<bool>,
    found: Bones,
}

/// The bones of each of the model's armatures. The `choices` are kept, and the other bones are guessed around them. There
/// is at least one armature, and only the first may lack required bones.
pub(super) fn bodies(model: &Model, choices: &Choices) -> Vec<Bones> {
    let texts = || model.joints().iter().map(|joint| joint.name.as_str());
    let as_written = bodies_named(model, choices, texts().map(Name::parse).collect());
    if missing(&as_written[0]).is_empty() {
        return as_written;
    }
    let trimmed = bodies_named(model, choices, Name::parse_without_suffixes(texts()));
    if trimmed[0].len() > as_written[0].len() { trimmed } else { as_written }
}

/// The required bones that have no joint.
pub(super) fn missing(bones: &Bones) -> Vec<Bone> {
    Bone::all().filter(|bone| bone.is_required() && !bones.contains_key(bone)).collect()
}

fn bodies_named(model: &Model, choices: &Choices, mut names: Vec<Name>) -> Vec<Bones> {
    keep_to_the_body(model, &mut names);
    let (mut bodies, mut is_elsewhere) = (Vec::new(), vec![false; names.len()]);
    while bodies.len() < MAX_BODIES {
        let bones =
            Search { model, names: &names, choices, is_elsewhere: is_elsewhere.clone(), found: Bones::new() }.run();
        if !missing(&bones).is_empty() {
            if bodies.is_empty() {
                bodies.push(bones);
            }
            break;
        }
        for (is_elsewhere, is_in_armature) in is_elsewhere.iter_mut().zip(armature(model, &bones)) {
            *is_elsewhere |= is_in_armature;
        }
        bodies.push(bones);
    }
    bodies
}

/// For each joint, whether it is one of `bones`, their common ancestor, or a descendant of one of those.
pub(super) fn armature(model: &Model, bones: &Bones) -> Vec<bool> {
    let mut is_in = vec![false; model.joints().len()];
    let top = bones.values().copied().reduce(|top, joint| common_ancestor(model, top, joint).unwrap_or(top));
    bones.values().copied().chain(top).for_each(|joint| is_in[joint] = true);
    for joint in 0..is_in.len() {
        is_in[joint] |= parent(model, joint).is_some_and(|parent| is_in[parent]);
    }
    is_in
}

/// Clears the word of each name whose joint is not a part of the body, so that the search passes over it.
fn keep_to_the_body(model: &Model, names: &mut [Name]) {
    // In a skinned model, a leaf outside the skin only holds a mesh, and is often named after a limb.
    let mut moves = vec![model.skins().is_empty(); names.len()];
    let parents = model.joints().iter().filter_map(|joint| joint.parent.as_ref());
    parents.chain(model.skins().iter().flat_map(|skin| &skin.joints)).for_each(|joint| moves[joint.index()] = true);
    // If the thighs have Rigify's `DEF` mark, only joints with that mark are bones.
    let marked = names.iter().any(|name| name.deforms && name.word == Some(Word::UpperLeg));
    for (name, moves) in names.iter_mut().zip(moves) {
        name.word = name.word.filter(|_| moves && (name.deforms || !marked));
    }
}

impl Search<'_> {
    fn run(mut self) -> Bones {
        let is_free = |joint: &usize| !self.is_elsewhere[*joint];
        for (&bone, name) in self.choices {
            let has_name = |joint: &usize| Some(&self.model.joints()[*joint].name) == name.as_ref();
            self.found.extend((0..self.names.len()).filter(is_free).find(has_name).map(|joint| (bone, joint)));
        }
        for bone in Bone::all() {
            let listed = bone.vrm_names().iter().find_map(|name| self.model.human_bone(name));
            self.assign(bone, listed.map(JointId::index).filter(|&joint| !self.is_elsewhere[joint]));
        }
        for side in SIDES {
            self.assign_by_name(Bone::UpperLeg(side), &[Word::UpperLeg, Word::Leg, Word::Hip]);
        }
        self.set_other_armatures_aside();
        for side in SIDES {
            self.leg(side);
            self.arm(side);
        }
        self.assign_by_name(Bone::Head, &[Word::Head]);
        self.assign(Bone::Head, self.top_of_spine());
        self.assign(Bone::Hips, self.hips());
        self.found
    }

    /// A second thigh that is not under the same hips belongs to another armature, whose whole branch is then excluded.
    fn set_other_armatures_aside(&mut self) {
        let (model, count) = (self.model, self.names.len());
        let Some([left, right]) = self.pair(Bone::UpperLeg) else { return };
        let Some(hips) = common_ancestor(model, left, right) else { return };
        let is_namesake = |joint: usize| {
            let [own, other] = [left, joint].map(|joint| (self.names[joint].word, self.names[joint].side));
            own.0.is_some() && own == other
        };
        let other_thighs = (0..count).map(|joint| is_namesake(joint) && !is_within(model, joint, hips)).collect();
        let mut is_other = model.rigging().with_ancestors(other_thighs);
        model.lineage(hips).for_each(|joint| is_other[joint] = false);
        for joint in 0..count {
            is_other[joint] |= parent(model, joint).is_some_and(|parent| is_other[parent]);
            self.is_elsewhere[joint] |= is_other[joint];
        }
    }

    fn leg(&mut self, side: Side) {
        self.assign_by_name(Bone::LowerLeg(side), &[Word::LowerLeg, Word::Leg]);
        self.assign_by_name(Bone::Foot(side), &[Word::Foot, Word::Leg]);
        self.assign_by_name(Bone::Toes(side), &[Word::Toes, Word::Leg]);
    }

    fn arm(&mut self, side: Side) {
        self.assign_by_name(Bone::UpperArm(side), &[Word::UpperArm, Word::Arm, Word::Shoulder]);
        self.assign_by_name(Bone::Shoulder(side), &[Word::Collar, Word::Shoulder]);
        self.assign_by_name(Bone::LowerArm(side), &[Word::LowerArm, Word::Arm]);
        self.assign_by_name(Bone::Hand(side), &[Word::Hand, Word::Arm]);
        if self.found.contains_key(&Bone::Hand(side)) {
            (0..)
                .zip(Bone::fingers(side))
                .for_each(|(finger, bone)| self.assign_by_name(bone, &[Word::Finger(finger)]));
        }
    }

    /// Gives `bone` the first free joint that is named with one of `words`, which are in order of preference. The joint must
    /// descend from the bone's parent, unless it has the very first word: some rigs detach their feet or their limbs.
    fn assign_by_name(&mut self, bone: Bone, words: &[Word]) {
        let parent = bone.parent().and_then(|parent| self.found.get(&parent).copied());
        let hangs = |joint: &usize| parent.is_none_or(|parent| is_within(self.model, *joint, parent));
        let apart = |joint: &usize| parent.is_some_and(|parent| !is_within(self.model, parent, *joint));
        let named = |word: &Word| self.named(*word, bone.side()).filter(|joint| !self.is_taken(*joint));
        let joint = named(&words[0]).find(hangs).or_else(|| named(&words[0]).find(apart));
        let joint = joint.or_else(|| words[1..].iter().flat_map(named).find(hangs));
        self.assign(bone, joint);
    }

    /// Gives `bone` the joint, unless it has one already or the application chose for it.
    fn assign(&mut self, bone: Bone, joint: Option<usize>) {
        if let Some(joint) = joint.filter(|_| !self.choices.contains_key(&bone)) {
            self.found.entry(bone).or_insert(joint);
        }
    }

    fn named(&self, word: Word, side: Option<Side>) -> impl Iterator<Item = usize> {
        (0..self.names.len())
            .filter(|&joint| !self.is_elsewhere[joint])
            .filter(move |&joint| (self.names[joint].word, self.names[joint].side) == (Some(word), side))
    }

    fn is_taken(&self, joint: usize) -> bool {
        self.found.values().any(|&taken| taken == joint)
    }

    fn pair(&self, bone: fn(Side) -> Bone) -> Option<[usize; 2]> {
        Some([*self.found.get(&bone(Side::Left))?, *self.found.get(&bone(Side::Right))?])
    }

    /// Where no joint is called the head, as in Rigify, it is the last of the neck or the spine beyond the arms.
    fn top_of_spine(&self) -> Option<usize> {
        let [arm, _] = self.pair(Bone::UpperArm)?;
        let last = self.named(Word::Neck, None).last().or_else(|| self.named(Word::Spine, None).last());
        last.filter(|&joint| !is_within(self.model, arm, joint))
    }

    /// The joint where the legs part from the spine, or a pelvis above that, as in a Biped. If they part far from the
    /// thighs, the legs are detached, and the spine's nearest joint serves.
    fn hips(&self) -> Option<usize> {
        let model = self.model;
        let legs = self.pair(Bone::UpperLeg)?;
        let arms = self.pair(Bone::UpperArm)?;
        let top = self.found.get(&Bone::Head).copied().or_else(|| common_ancestor(model, arms[0], arms[1]))?;
        let rest = Pose::sample(model, None, 0.0).model_from_joint;
        // Some recordings have their lengths only in their position tracks.
        let has_lengths = rest[arms[0]].translation != rest[legs[0]].translation || model.clips().is_empty();
        let rest = if has_lengths { rest } else { Pose::sample(model, Some(ClipId::new(0)), 0.0).model_from_joint };
        let distance_to_thighs = |joint: usize| {
            rest[joint].translation.distance(rest[legs[0]].translation.midpoint(rest[legs[1]].translation))
        };
        let parting = common_ancestor(model, legs[0], legs[1]).and_then(|legs| common_ancestor(model, legs, top));
        let pelvis = parting.and_then(|joint| model.lineage(joint).find(|&at| self.names[at].word == Some(Word::Hip)));
        let near = [pelvis, parting]
            .into_iter()
            .flatten()
            .find(|&joint| distance_to_thighs(joint) < 0.5 * distance_to_thighs(arms[0]));
        near.or_else(|| model.lineage(top).min_by(|&a, &b| distance_to_thighs(a).total_cmp(&distance_to_thighs(b))))
    }
}
