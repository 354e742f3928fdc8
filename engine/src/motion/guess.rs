//! Finding a humanoid's bones among a model's joints, by their names and their places in the skeleton.

use std::collections::BTreeMap;

use super::bone::SIDES;
use super::names::{Name, Word};
use super::tree::{fork, is_within};
use super::{Bone, Side};
use crate::animation::Pose;
use crate::model::Model;

/// The joint of each bone that has one.
pub(super) type Bones = BTreeMap<Bone, usize>;
/// What the application said of some bones: their joint, or that they have none.
pub(super) type Choices = BTreeMap<Bone, Option<usize>>;

struct Search<'a> {
    model: &'a Model,
    names: Vec<Name>,
    choices: &'a Choices,
    found: Bones,
}

/// The `choices`, and a guess that builds on them for each other bone.
pub(super) fn bones(model: &Model, choices: &Choices) -> Bones {
    let found = choices.iter().filter_map(|(&bone, &joint)| Some((bone, joint?))).collect();
    let mut search = Search { model, names: names(model), choices, found };
    for side in SIDES {
        search.leg(side);
        search.arm(side);
    }
    search.pick(Bone::Head, &[Word::Head]);
    search.offer(Bone::Head, search.top_of_spine());
    search.offer(Bone::Hips, search.hips());
    search.found
}

/// The joints' names, with no word for those that are not a part of the body.
fn names(model: &Model) -> Vec<Name> {
    let mut names: Vec<_> = model.joints().iter().map(|joint| Name::parse(&joint.name)).collect();
    // Beside a skin, a leaf that is not in it holds a mesh, which is often named after a limb.
    let mut moves = vec![model.skins().is_empty(); names.len()];
    let parents = model.joints().iter().filter_map(|joint| joint.parent.as_ref());
    parents.chain(model.skins().iter().flat_map(|skin| &skin.joints)).for_each(|joint| moves[joint.index()] = true);
    let marked = names.iter().any(|name| name.deforms && name.word == Some(Word::UpperLeg));
    for (name, moves) in names.iter_mut().zip(moves) {
        name.word = name.word.filter(|_| moves && (name.deforms || !marked));
    }
    names
}

impl Search<'_> {
    fn leg(&mut self, side: Side) {
        self.pick(Bone::UpperLeg(side), &[Word::UpperLeg, Word::Leg, Word::Hip]);
        self.pick(Bone::LowerLeg(side), &[Word::LowerLeg, Word::Leg]);
        self.pick(Bone::Foot(side), &[Word::Foot, Word::Leg]);
        self.pick(Bone::Toes(side), &[Word::Toes, Word::Leg]);
    }

    fn arm(&mut self, side: Side) {
        self.pick(Bone::UpperArm(side), &[Word::UpperArm, Word::Arm, Word::Shoulder]);
        self.pick(Bone::Shoulder(side), &[Word::Collar, Word::Shoulder]);
        self.pick(Bone::LowerArm(side), &[Word::LowerArm, Word::Arm]);
        self.pick(Bone::Hand(side), &[Word::Hand, Word::Arm]);
        if self.found.contains_key(&Bone::Hand(side)) {
            (0..).zip(Bone::fingers(side)).for_each(|(finger, bone)| self.pick(bone, &[Word::Finger(finger)]));
        }
    }

    /// Takes the first free joint with the first of `words` that there is one for. It must hang from the bone's parent,
    /// unless it has the very first word: some rigs keep their feet or their limbs apart.
    fn pick(&mut self, bone: Bone, words: &[Word]) {
        let parent = bone.parent().and_then(|parent| self.found.get(&parent).copied());
        let hangs = |joint: &usize| parent.is_none_or(|parent| is_within(self.model, *joint, parent));
        let apart = |joint: &usize| parent.is_some_and(|parent| !is_within(self.model, parent, *joint));
        let named = |word: &Word| self.named(*word, bone.side()).filter(|joint| !self.is_taken(*joint));
        let joint = named(&words[0]).find(hangs).or_else(|| named(&words[0]).find(apart));
        let joint = joint.or_else(|| words[1..].iter().flat_map(named).find(hangs));
        self.offer(bone, joint);
    }

    fn offer(&mut self, bone: Bone, joint: Option<usize>) {
        if let Some(joint) = joint.filter(|_| !self.choices.contains_key(&bone)) {
            self.found.entry(bone).or_insert(joint);
        }
    }

    fn named(&self, word: Word, side: Option<Side>) -> impl Iterator<Item = usize> {
        (0..self.names.len())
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

    /// Where the legs part from the spine, or a pelvis above that, as in a Biped. If they part far from the hips, the
    /// legs are kept apart, and the spine's nearest joint serves.
    fn hips(&self) -> Option<usize> {
        let (model, legs, arms) = (self.model, self.pair(Bone::UpperLeg)?, self.pair(Bone::UpperArm)?);
        let top = self.found.get(&Bone::Head).copied().or_else(|| fork(model, arms[0], arms[1]))?;
        let rest = Pose::sample(model, None, 0.0).model_from_joint;
        let away = |joint: usize| {
            rest[joint].translation.distance(rest[legs[0]].translation.midpoint(rest[legs[1]].translation))
        };
        let parting = fork(model, legs[0], legs[1]).and_then(|legs| fork(model, legs, top));
        let pelvis = parting.and_then(|joint| model.lineage(joint).find(|&at| self.names[at].word == Some(Word::Hip)));
        let near = [pelvis, parting].into_iter().flatten().find(|&joint| away(joint) < 0.5 * away(arms[0]));
        near.or_else(|| model.lineage(top).min_by(|&a, &b| away(a).total_cmp(&away(b))))
    }
}
