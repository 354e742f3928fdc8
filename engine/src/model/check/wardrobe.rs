//! Checks that a wardrobe suits its model, so that the kernels need not. One that was compiled from a description has been
//! checked with better messages; this is for prepared files, and for models that have been added to since.

use super::{Checked, finite, in_range, length, not_empty};
use crate::model::{Build, Choice, Data, Defect, JointBuild, Slot, Wardrobe};

fn at_most(what: &'static str, count: usize, most: usize) -> Checked {
    length(what, count, count.min(most))
}

pub(super) fn check(data: &Data, wardrobe: &Wardrobe) -> Checked {
    at_most("slots", wardrobe.slots.len(), Wardrobe::MAX_SLOTS)?;
    at_most("builds", wardrobe.builds.len(), Wardrobe::MAX_BUILDS)?;
    wardrobe.builds.iter().try_for_each(build)?;
    // The device combines the builds of all that is chosen, so only one slot may give any.
    let has_builds = |slot: &&Slot| slot.choices.iter().any(|choice| choice.build.is_some());
    at_most("slots of builds", wardrobe.slots.iter().filter(has_builds).count(), 1)?;
    for slot in &wardrobe.slots {
        at_most("choices in a slot", slot.choices.len(), Wardrobe::MAX_CHOICES)?;
        not_empty("choice with a weight in a slot", slot.choices.iter().filter(|it| it.weight > 0).count())?;
        let material_count = data.materials.len().min(Wardrobe::MAX_PARTS);
        slot.materials.iter().try_for_each(|material| in_range("material", material.index(), material_count))?;
        slot.choices.iter().try_for_each(|it| choice(data, wardrobe, it))?;
    }
    Ok(())
}

fn choice(data: &Data, wardrobe: &Wardrobe, choice: &Choice) -> Checked {
    let part_count = data.parts.len().min(Wardrobe::MAX_PARTS);
    choice.wears.iter().chain(&choice.hides).try_for_each(|part| in_range("part", part.index(), part_count))?;
    for other in &choice.conflicts {
        in_range("slot", other.slot.into(), wardrobe.slots.len())?;
        in_range("choice", other.choice.into(), wardrobe.slots[usize::from(other.slot)].choices.len())?;
    }
    finite("a colour", choice.color.unwrap_or_default())?;
    choice.build.map_or(Ok(()), |build| in_range("build", build.into(), wardrobe.builds.len()))
}

fn build(build: &Build) -> Result<(), Defect> {
    for &JointBuild { rotation, scale, stretch, lift } in &build.joints {
        finite("a build's rotation", rotation)?;
        finite("a build's proportion", glam::vec3(scale, stretch, lift))?;
    }
    build.morphs.iter().flatten().try_for_each(|&weight| finite("a build's morph weight", weight))?;
    finite("a build's size", build.size())
}
