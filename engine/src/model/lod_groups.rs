//! Finds the levels of detail (LODs) among the parts that an importer has read, and takes the coarser ones out of the model's own.
//!
//! A *group* is one thing at several levels. A file's LOD groups say which nodes those are. All parts that are named like
//! `Body_LOD1` make one more group, as they do in game engines.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{AuthoredLod, Data, JointId, ModelBuilder, Part, PartId};
use crate::text::quoted;

/// The most levels of a group that are kept, the finest included. Generated ones need the rest of the chain.
const MAX_LEVELS: usize = 9;

/// The nodes that a file lists as levels, each with its group and its level. What is below such a node belongs to it.
pub(crate) type LodMarks = HashMap<JointId, (usize, u32)>;

/// The group of the parts that only their names tell of.
const NAMED: usize = usize::MAX;

/// The level in a name such as `Body_LOD1`, `BodyLod1`, `lod 2` or `head_lod0_mesh`, and the rest of the name in lower case.
pub(crate) fn split_lod_name(name: &str) -> Option<(u32, String)> {
    let lower = name.to_ascii_lowercase();
    let is_separator = |character: char| "_-. :|".contains(character);
    lower.rmatch_indices("lod").take(4).find_map(|(at, _)| {
        let before = &lower[..at];
        let number = &lower[at + 3..];
        let number = number.strip_prefix(['_', '-', ' ']).unwrap_or(number);
        let after = number.trim_start_matches(|character: char| character.is_ascii_digit());
        let level = number[..number.len() - after.len()].parse().ok()?;
        let is_capitalised = name[at..].starts_with('L') && name[..at].ends_with(char::is_lowercase);
        let is_a_word = (is_capitalised || before.chars().next_back().is_none_or(is_separator))
            && after.chars().next().is_none_or(is_separator);
        is_a_word.then(|| (level, format!("{}{after}", before.trim_end_matches(is_separator))))
    })
}

/// A part's name without its level, by which the same thing is known at other levels.
pub(super) fn stem_of(data: &Data, part: &Part) -> String {
    let node = part.source.and_then(|source| data.joints.get(source.joint.index())).map(|joint| &joint.name);
    let mesh = &data.meshes[part.mesh.index()].name;
    let stem = node.into_iter().chain([mesh]).find_map(|name| split_lod_name(name));
    stem.map_or_else(|| node.unwrap_or(mesh).to_ascii_lowercase(), |(_, stem)| stem)
}

/// Each part's group and level, if it has any.
fn levels_of(data: &Data, marks: &LodMarks, warnings: &mut Vec<String>) -> Vec<Option<(usize, u32)>> {
    let mut of_joint: Vec<Option<(usize, u32)>> = Vec::new();
    for (index, joint) in data.joints.iter().enumerate() {
        let inherited = joint.parent.and_then(|parent| of_joint[parent.index()]);
        let named = || split_lod_name(&joint.name).map(|(level, _)| (NAMED, level));
        let marked = inherited.filter(|&(group, _)| group != NAMED).or(marks.get(&JointId::new(index)).copied());
        of_joint.push(marked.or_else(named).or(inherited));
    }
    let mut levels: Vec<_> =
        data.parts.iter().map(|part| data.node_of(part).and_then(|joint| of_joint[joint.index()])).collect();

    // A mesh often keeps the name that it had in another file, so its name counts only beside another level of the same thing.
    let stems: Vec<_> = data.parts.iter().map(|part| stem_of(data, part)).collect();
    let by_mesh = |part: &Part| split_lod_name(&data.meshes[part.mesh.index()].name).map(|(level, _)| level);
    let mut levels_by_stem = HashMap::<_, HashSet<_>>::new();
    for ((part, level), stem) in data.parts.iter().zip(&levels).zip(&stems) {
        levels_by_stem.entry(stem).or_default().insert(level.map(|(_, level)| level).or(by_mesh(part)));
    }
    for ((part, level), stem) in data.parts.iter().zip(&mut levels).zip(&stems) {
        let others = &levels_by_stem[stem];
        // `Body` beside `Body_LOD1` is the finest level.
        let own = by_mesh(part).or((!others.contains(&Some(0))).then_some(0));
        if level.is_none() && others.len() > 1 {
            *level = own.map(|own| (NAMED, own));
        }
    }
    settle_strays(data, &stems, &mut levels, warnings);
    levels
}

/// Deals with the parts that are named as coarser levels, but have no namesake in the finest.
fn settle_strays(data: &Data, stems: &[String], levels: &mut [Option<(usize, u32)>], warnings: &mut Vec<String>) {
    let mut by_level = BTreeMap::<u32, HashSet<&String>>::new();
    for (level, stem) in levels.iter().zip(stems) {
        if let Some((NAMED, level)) = level {
            by_level.entry(*level).or_default().insert(stem);
        }
    }
    let Some((&first, finest)) = by_level.first_key_value() else { return };
    let has_plain_parts = levels.iter().any(Option::is_none);
    // Where all that the finest level has is there too, nothing was merged into a stray, so it is a thing of its own.
    let complete: HashSet<_> =
        by_level.iter().filter(|(_, stems)| stems.is_superset(finest)).map(|(level, _)| level).collect();
    let mut seen = HashSet::new();
    let mut level_counts = HashMap::<_, usize>::new();
    by_level.values().flatten().for_each(|stem| *level_counts.entry(stem).or_default() += 1);
    for ((part, level), stem) in data.parts.iter().zip(levels).zip(stems) {
        let Some((NAMED, number)) = *level else { continue };
        let name =
            part.source.map_or(&data.meshes[part.mesh.index()].name, |source| &data.joints[source.joint.index()].name);
        if number == first && first > 0 && has_plain_parts && seen.insert(stem) {
            warnings.push(format!("{} has no finer level, and is drawn with the parts that have none; if it stands in for them, add _LOD0 to their names", quoted(name)));
        } else if !finest.contains(stem) && complete.contains(&number) && level_counts[&stem] == 1 {
            *level = None;
        } else if !finest.contains(stem) && seen.insert(stem) {
            warnings.push(format!(
                "{} is taken for a coarser level of other parts, and is not drawn up close; if it is none, rename it",
                quoted(name)
            ));
        }
    }
}

impl ModelBuilder {
    /// Makes authored LODs of the parts that are coarser levels of others. Every id so far must be in range.
    pub(crate) fn find_authored_lods(&mut self, marks: &LodMarks) {
        let data = &mut self.0;
        let mut warnings = Vec::new();
        let levels = levels_of(data, marks, &mut warnings);
        warnings.iter().for_each(|warning| data.warnings.push(warning));
        let mut groups = BTreeMap::<usize, BTreeMap<u32, Vec<Part>>>::new();
        for (part, (group, level)) in data.parts.iter().zip(&levels).filter_map(|(part, level)| Some((part, (*level)?)))
        {
            groups.entry(group).or_default().entry(level).or_default().push(part.clone());
        }
        groups.retain(|_, levels| levels.len() > 1);

        let mut replaces = Vec::new();
        for (part, level) in std::mem::take(&mut data.parts).into_iter().zip(levels) {
            match level.and_then(|(group, level)| Some(groups.get(&group)?.keys().next() == Some(&level))) {
                Some(false) => continue,
                Some(true) => replaces.push(PartId::new(data.parts.len())),
                None => (),
            }
            data.parts.push(part);
        }
        for step in 1..groups.values().map(BTreeMap::len).max().unwrap_or(0).min(MAX_LEVELS) {
            // A group that has run out of levels stays at its last.
            let parts = groups.values().filter_map(|levels| levels.values().take(step + 1).next_back());
            data.authored_lods.push(AuthoredLod::new(replaces.clone(), parts.flatten().cloned().collect()));
        }
        share_morphs(data);
    }
}

/// Has the morphs of the finest level drive the targets of the same names in the coarser ones, so that setting one sets them all.
fn share_morphs(data: &mut Data) {
    let mut lods = std::mem::take(&mut data.authored_lods);
    let (mut on_namesake, mut on_any) = (HashMap::new(), HashMap::new());
    for part in data.parts.iter().rev().filter(|_| !lods.is_empty()) {
        let names = part.morphs.iter().map(|&morph| (data.morphs[morph.index()].name.as_str(), morph));
        on_any.extend(names.clone());
        on_namesake.entry(stem_of(data, part)).or_insert_with(HashMap::new).extend(names);
    }
    let own: HashSet<_> = data.parts.iter().flat_map(|part| &part.morphs).collect();
    let mut spare = BTreeSet::new();
    for part in lods.iter_mut().flat_map(|lod| &mut lod.parts) {
        let namesake = on_namesake.get(&stem_of(data, part));
        for morph in part.morphs.iter_mut().filter(|morph| !own.contains(&**morph)) {
            let name = data.morphs[morph.index()].name.as_str();
            if let Some(&finest) = namesake.and_then(|morphs| morphs.get(name)).or(on_any.get(name)) {
                spare.insert(std::mem::replace(morph, finest));
            }
        }
    }
    // They keep their ids, since clips have tracks for them, but must not be found by name.
    spare.into_iter().for_each(|morph| data.morphs[morph.index()].name.push_str(" (unused)"));
    data.authored_lods = lods;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_a_word_of_a_name() {
        for (name, level, stem) in [
            ("Body_LOD1", 1, "body"),
            ("BodyLOD1", 1, "body"),
            ("lod 2", 2, ""),
            ("head_lod0_mesh", 0, "head_mesh"),
            ("Hair.LOD_12.001", 12, "hair.001"),
        ] {
            assert_eq!(split_lod_name(name), Some((level, stem.to_owned())));
        }
        for name in ["Melody1", "Clod2", "CLOD2", "Body_LOD", "Body_LOD1x", "LODs"] {
            assert_eq!(split_lod_name(name), None, "{name}");
        }
    }
}
