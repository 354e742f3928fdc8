//! Normalises two skeletons' joint names so that they can be compared, whatever their exporters put around them.

use std::collections::{BTreeMap, HashSet};

use crate::model::{Rigging, name_tokens};

/// A prefix or a suffix has at most this many words.
const MAX_AFFIX_TOKENS: usize = 6;

/// A name for each joint of the source and of the target. Joints that correspond have equal names.
pub(super) struct Spellings {
    pub source: Vec<String>,
    pub target: Vec<String>,
}

impl Spellings {
    /// The spellings under which most of the moving joints are found in the target. A name that an importer made from an
    /// index means nothing in another hierarchy, so such a joint is found only if both have the same unnamed joints.
    pub fn best(source: &Rigging, target: &Rigging, moves: &[bool]) -> Self {
        let mut spellings = Self::least_altered(source, target, moves);
        if unnamed_joints(source) != unnamed_joints(target) {
            for joint in (0..moves.len()).filter(|&joint| moves[joint] && source.joints[joint].is_unnamed()) {
                spellings.source[joint] = format!("\0{joint}");
            }
        }
        spellings
    }

    fn least_altered(source: &Rigging, target: &Rigging, moves: &[bool]) -> Self {
        let found = |source: &[String], target: &[String]| {
            let known: HashSet<_> = target.iter().collect();
            source.iter().zip(moves).filter(|(name, moves)| **moves && known.contains(name)).count()
        };
        let exact = |rigging: &Rigging| rigging.joints.iter().map(|joint| joint.name.clone()).collect();
        let mut best = Self { source: exact(source), target: exact(target) };
        let mut best_count = found(&best.source, &best.target);
        if best_count == moves.iter().filter(|&&moves| moves).count() {
            return best;
        }
        let target_bones = if target.skins.is_empty() { &target.carries_mesh } else { &target.in_skin };
        let target_spellings = loose_spellings(target, target_bones);
        for source in loose_spellings(source, &source.with_ancestors(moves.to_vec())) {
            for target in &target_spellings {
                let count = found(&source, target);
                if count > best_count {
                    best_count = count;
                    best = Self { source: source.clone(), target: target.clone() };
                }
            }
        }
        best
    }
}

/// The made-up name of each joint that has one, with its parent's if that has one too.
fn unnamed_joints(rigging: &Rigging) -> BTreeMap<&str, Option<&str>> {
    let made_up = |joint: usize| Some(&rigging.joints[joint]).filter(|it| it.is_unnamed()).map(|it| it.name.as_str());
    let with_parent = |joint: usize| Some((made_up(joint)?, rigging.parent(joint).and_then(made_up)));
    (0..rigging.joints.len()).filter_map(with_parent).collect()
}

/// Three ever looser spellings of the names. The first drops namespaces, case and separators. The second also drops what
/// most of the `bones` begin or end with. The third also drops the serial number that some exporters append to each.
fn loose_spellings(rigging: &Rigging, bones: &[bool]) -> [Vec<String>; 3] {
    let names = || rigging.joints.iter().map(|joint| joint.name.as_str());
    let plain: Vec<_> = names().map(name_tokens).collect();
    let unnumbered = names().map(|name| name_tokens(without_serial_number(name))).collect();
    let spellings = [plain.clone(), without_affixes(plain, bones), without_affixes(unnumbered, bones)];
    spellings.map(|names| names.iter().map(|tokens| tokens.concat()).collect())
}

/// `Spine1_03` and `Spine1.001` are `Spine1`.
fn without_serial_number(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.strip_suffix(['_', '.']).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

fn without_affixes(mut names: Vec<Vec<String>>, bones: &[bool]) -> Vec<Vec<String>> {
    // Once for the beginnings and, with the words reversed, once for the ends.
    for _ in 0..2 {
        for _ in 0..MAX_AFFIX_TOKENS {
            let Some(shared) = shared_first_token(&names, bones) else { break };
            for tokens in names.iter_mut().filter(|tokens| first_of_several(tokens) == Some(&shared)) {
                tokens.remove(0);
            }
        }
        names.iter_mut().for_each(|tokens| tokens.reverse());
    }
    names
}

/// The word that more than half of the `bones` begin with.
fn shared_first_token(names: &[Vec<String>], bones: &[bool]) -> Option<String> {
    let of_bones: Vec<_> = names.iter().zip(bones).filter(|(_, is_bone)| **is_bone).map(|(tokens, _)| tokens).collect();
    let mut counts = BTreeMap::<&String, usize>::new();
    of_bones.iter().filter_map(|tokens| first_of_several(tokens)).for_each(|it| *counts.entry(it).or_default() += 1);
    counts.into_iter().find(|&(_, count)| count > 1 && 2 * count > of_bones.len()).map(|(token, _)| token.clone())
}

/// The first word, if more than a number would be left without it.
fn first_of_several(tokens: &[String]) -> Option<&String> {
    let (first, rest) = tokens.split_first()?;
    rest.iter().any(|token| token.starts_with(char::is_alphabetic)).then_some(first)
}
