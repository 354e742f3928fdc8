//! Decides which of the source's joints each of the target's follows.
//!
//! Names need not be unique, so the hierarchy decides too. Of several armatures with the same names in the source, the one
//! that moves counts, and all such armatures in the target follow it.

use std::collections::{HashMap, HashSet};

use super::activity::Activity;
use super::names::Spellings;
use crate::model::Rigging;

/// A bone that both skeletons have.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub source: usize,
    pub target: usize,
    /// Whether this is a *top*: no other pair is above it. The nodes above a top place the armature, and each model keeps
    /// its own.
    pub is_top: bool,
}

pub(super) struct Pairs {
    /// The pairs, in the target's order. Below a top, the parents of a pair are a pair too.
    bones: Vec<Pair>,
    /// The source's joints that move, and that nothing follows.
    pub unbound: Vec<usize>,
    /// For each of the source's joints, whether the target has one of its name.
    pub has_namesake: Vec<bool>,
    /// Whether some of the unbound joints have a namesake, which hangs from another parent.
    pub has_other_parents: bool,
}

impl Pairs {
    pub fn find(source: &Rigging, target: &Rigging, activity: &Activity) -> Self {
        let names = Spellings::best(source, target, &activity.moves);
        let is_active = source.with_ancestors(activity.moves.clone());
        let search = Search { source, target, names: &names, moves: &activity.moves, is_active };
        let mut matches = search.by_path().unwrap_or_else(|| search.by_name());
        search.adopt_renamed_roots(&mut matches);

        let mut bones = Vec::new();
        let mut is_paired = vec![false; matches.len()];
        let mut is_below_bone = vec![false; matches.len()];
        for (joint, &matched) in matches.iter().enumerate() {
            let parent = target.parent(joint);
            is_below_bone[joint] = parent.is_some_and(|parent| is_paired[parent] || is_below_bone[parent]);
            let Some(from) = matched else { continue };
            is_paired[joint] = if is_below_bone[joint] {
                parent.is_some_and(|parent| is_paired[parent] && matches[parent] == source.parent(from))
            } else if target.skins.is_empty() {
                activity.is_driven[from]
            } else {
                target.in_skin[joint] || activity.is_posed[from]
            };
            if is_paired[joint] {
                bones.push(Pair { source: from, target: joint, is_top: !is_below_bone[joint] });
            }
        }
        let bones = without_strays(bones, source, target);
        // A second armature that moves too has the names of the first.
        let followed: HashSet<_> = bones.iter().map(|pair| &names.source[pair.source]).collect();
        let is_unbound = |&joint: &usize| activity.moves[joint] && !followed.contains(&names.source[joint]);
        let unbound: Vec<_> = (0..source.joints.len()).filter(is_unbound).collect();
        let target_names: HashSet<_> = names.target.iter().collect();
        let has_namesake: Vec<_> = names.source.iter().map(|name| target_names.contains(name)).collect();
        let has_other_parents = unbound.iter().any(|&joint| has_namesake[joint]);
        Self { bones, unbound, has_namesake, has_other_parents }
    }

    pub fn bones(&self) -> impl Iterator<Item = Pair> {
        self.bones.iter().copied()
    }
}

/// Removes each top that descends from another pair in the source, and all that is below it. An example is a foot that the
/// target detaches from its leg.
fn without_strays(mut bones: Vec<Pair>, source: &Rigging, target: &Rigging) -> Vec<Pair> {
    let mut is_in_pair = vec![false; source.joints.len()];
    bones.iter().for_each(|pair| is_in_pair[pair.source] = true);
    for joint in 0..is_in_pair.len() {
        is_in_pair[joint] |= source.parent(joint).is_some_and(|parent| is_in_pair[parent]);
    }
    let mut is_stray = vec![false; target.joints.len()];
    bones.retain(|pair| {
        is_stray[pair.target] = if pair.is_top {
            source.parent(pair.source).is_some_and(|parent| is_in_pair[parent])
        } else {
            target.parent(pair.target).is_some_and(|parent| is_stray[parent])
        };
        !is_stray[pair.target]
    });
    bones
}

/// For each of the target's joints, the source's joint of its name.
type Matches = Vec<Option<usize>>;

struct Search<'a> {
    source: &'a Rigging,
    target: &'a Rigging,
    names: &'a Spellings,
    /// For each of the source's joints, whether it moves.
    moves: &'a [bool],
    /// For each of the source's joints, whether it or one below it moves.
    is_active: Vec<bool>,
}

impl Search<'_> {
    /// Matches the target's joints, parents first. `choose` gets each joint and the source's joint at the same place, if
    /// there is one: a child of the parent's match, with the same name and as many namesakes before it among its siblings.
    fn descend(&self, choose: impl Fn(usize, Option<usize>) -> Option<usize>) -> Matches {
        let mut siblings = HashMap::<_, Vec<usize>>::new();
        for (joint, name) in self.names.source.iter().enumerate() {
            siblings.entry((self.source.parent(joint), name)).or_default().push(joint);
        }
        let mut matches = Matches::new();
        let mut seen = HashMap::<_, usize>::new();
        for (joint, name) in self.names.target.iter().enumerate() {
            let parent = self.target.parent(joint);
            let earlier = seen.entry((parent, name)).or_default();
            let source_parent = parent.map_or(Some(None), |parent| matches[parent].map(Some));
            let at_same_place = source_parent.and_then(|parent| siblings.get(&(parent, name))?.get(*earlier).copied());
            *earlier += 1;
            matches.push(choose(joint, at_same_place));
        }
        matches
    }

    /// Matches by place in the hierarchy. This needs a target that holds the source's whole hierarchy, shows its motion on a
    /// mesh, and has no further armature like it.
    fn by_path(&self) -> Option<Matches> {
        let matches = self.descend(|_, at_same_place| at_same_place);
        let moving_names: HashSet<_> =
            (0..self.moves.len()).filter(|&joint| self.moves[joint]).map(|joint| &self.names.source[joint]).collect();
        let is_spare = |joint: usize| matches[joint].is_none() && moving_names.contains(&self.names.target[joint]);
        let shows =
            |joint: usize| self.target.carries_mesh[joint] && matches[joint].is_some_and(|from| self.moves[from]);
        let is_whole = matches.iter().flatten().count() == self.source.joints.len();
        (is_whole && !(0..matches.len()).any(is_spare) && (0..matches.len()).any(shows)).then_some(matches)
    }

    /// Matches by name, and prefers the joint at the same place or one that moves where a name repeats.
    fn by_name(&self) -> Matches {
        let (mut first_active, mut first) = (HashMap::new(), HashMap::new());
        let mut has_children = vec![false; self.is_active.len()];
        for (joint, name) in self.names.source.iter().enumerate().rev() {
            first.insert(name, joint);
            if self.is_active[joint] {
                first_active.insert(name, joint);
            }
            if let Some(parent) = self.source.parent(joint) {
                has_children[parent] = true;
            }
        }
        self.descend(|joint, at_same_place| {
            let name = &self.names.target[joint];
            // A still leaf holds a mesh that is named after a bone. A still branch of that name is an idle armature.
            let certain = at_same_place.filter(|&from| self.is_active[from] || !has_children[from]);
            certain.or(first_active.get(name).copied()).or(at_same_place).or(first.get(name).copied())
        })
    }

    /// The node above an armature is often named after its file. If it moves, the target's node at that place follows.
    fn adopt_renamed_roots(&self, matches: &mut Matches) {
        let matched: HashSet<_> = matches.iter().flatten().copied().collect();
        let mut is_above_all = vec![true; matches.len()];
        for joint in 0..matches.len() {
            let above = self.target.parent(joint).is_none_or(|parent| is_above_all[parent]);
            is_above_all[joint] = above && matches[joint].is_none();
        }
        for joint in (0..matches.len()).rev() {
            let source_parent = matches[joint].and_then(|from| self.source.parent(from));
            if let Some((parent, from)) = self.target.parent(joint).zip(source_parent)
                && is_above_all[parent]
                && self.moves[from]
                && !matched.contains(&from)
                && self.source.parent(from).is_none()
                && !self.source.in_skin[from]
                && self.target.in_skin[joint]
            {
                matches[parent] = Some(from);
            }
        }
    }
}
