//! Plans the pose kernel's walk over the joints that an LOD needs.
//!
//! The walk is depth first, so a joint's parent is usually the joint before and still in registers. Only a joint with
//! several needed children is saved to memory.

use throng_shaders::layout::{Affine, LodInfo, NONE, PREVIOUS_STEP, PoseStep, SKINNING_DUAL, SKINNING_LINEAR};

use super::pack_affine;
use crate::asset::lod::{Geometry, Lod};
use crate::model::{Model, Skinning};

/// The pose programs of all of a model's LODs. A program is one walk, with a step for each joint.
#[derive(Default)]
pub(crate) struct Programs {
    pub steps: Vec<PoseStep>,
    /// The inverse bind matrices, in the order in which the steps use them.
    pub binds: Vec<Affine>,
}

/// The joints that an LOD needs, as a forest.
struct NeededJoints {
    /// For each joint, the palette entries that the LOD uses.
    entries: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

impl NeededJoints {
    fn new(model: &Model, geometry: &Geometry, lod: &Lod, every_joint: bool) -> Self {
        let mut used = vec![false; geometry.palette.len()];
        lod.influences.iter().for_each(|influence| used[influence.entry as usize] = true);
        let empty = vec![Vec::new(); model.joints().len()];
        let mut needed = Self { entries: empty.clone(), children: empty, roots: Vec::new() };
        for entry in (0..used.len()).filter(|&entry| used[entry]) {
            needed.entries[geometry.palette[entry].joint.index()].push(entry);
        }
        for (index, joint) in model.joints().iter().enumerate().rev() {
            if every_joint || !needed.entries[index].is_empty() || !needed.children[index].is_empty() {
                joint.parent.map_or(&mut needed.roots, |parent| &mut needed.children[parent.index()]).push(index);
            }
        }
        needed
    }
}

/// What a pose holds beyond its palette and its morph weights.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extra {
    /// For an LOD with this [`LodInfo::part_count`], which parts are not worn.
    Parts(u32),
    /// All joints in order, for a query.
    EveryJoint,
}

impl Programs {
    /// Adds an LOD's walk. Returns the fields of its description that concern posing, and each palette entry's slot in
    /// its poses, which does not depend on `extra`.
    pub(super) fn add(&mut self, model: &Model, geometry: &Geometry, lod: &Lod, extra: Extra) -> (LodInfo, Vec<u32>) {
        let every_joint = extra == Extra::EveryJoint;
        let part_count = if let Extra::Parts(count) = extra { count } else { 0 };
        let needed = NeededJoints::new(model, geometry, lod, every_joint);
        let (first_step, first_bind) = (self.steps.len(), self.binds.len());
        let bind_count: usize = needed.entries.iter().map(Vec::len).sum();
        let (mut slots, mut saves) = (vec![NONE; geometry.palette.len()], 0);
        // Each entry is a joint, where its parent's matrix is to be found, and how many saved joints above it are still
        // needed.
        let mut stack: Vec<_> = needed.roots.iter().map(|&root| (root, NONE, 0)).collect();
        while let Some((joint, parent, depth)) = stack.pop() {
            let (children, entries) = (&needed.children[joint], &needed.entries[joint]);
            let save_slot = if every_joint { Some(joint) } else { (children.len() > 1).then_some(depth) };
            saves = saves.max(save_slot.map_or(0, |save_slot| save_slot + 1));
            let save = save_slot.map_or(NONE, |save_slot| 3 * (bind_count + save_slot) as u32);
            let local = 3 * (self.binds.len() - first_bind) as u32;
            self.steps.push(PoseStep { joint: joint as u32, parent, save, bind_count: entries.len() as u32, local });
            for &entry in entries {
                slots[entry] = (self.binds.len() - first_bind) as u32;
                self.binds.push(pack_affine(geometry.palette[entry].joint_from_bind));
            }
            // The child pushed last comes next, and the one pushed first is the last to need this joint.
            for (at, &child) in children.iter().enumerate() {
                stack.push((
                    child,
                    if at + 1 == children.len() { PREVIOUS_STEP } else { save },
                    depth + usize::from(at > 0),
                ));
            }
        }
        let morph_offset = 3 * (bind_count + saves) as u32;
        let morph_count = if lod.morphs.is_empty() { 0 } else { model.morphs().len() as u32 };
        let unworn_offset = morph_offset + morph_count.div_ceil(4) + u32::from(morph_count != 0);
        let palette_size = unworn_offset + part_count.div_ceil(64);
        let mut unbound_step_count = 0;
        for step in self.steps[first_step..].iter_mut().filter(|step| step.bind_count == 0) {
            step.local = palette_size + 3 * unbound_step_count;
            unbound_step_count += 1;
        }
        let info = LodInfo {
            skinning: match model.skinning() {
                Skinning::Linear => SKINNING_LINEAR,
                Skinning::DualQuaternion => SKINNING_DUAL,
            },
            error: lod.error,
            first_step: first_step as u32,
            step_count: (self.steps.len() - first_step) as u32,
            first_bind: first_bind as u32,
            palette_size,
            unbound_step_count,
            morph_offset,
            morph_count,
            part_count,
            unworn_offset,
            ..LodInfo::default()
        };
        (info, slots)
    }
}
