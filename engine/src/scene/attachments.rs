//! Characters that ride on other characters' joints.

use std::collections::{BTreeMap, HashMap, HashSet};

use throng_shaders::layout::{Agent, Attachment, CharacterHeader, HIDDEN, NONE};

use super::characters::{check_transform, pack_transform};
use super::error::{Refusal, SceneError, require};
use super::{CharacterId, Scene, Tracked};
use crate::Transform;
use crate::asset::prepare::pack_affine;
use crate::model::JointId;

/// Each depth costs a dispatch.
const DEEPEST: u32 = 8;

#[derive(Default)]
pub(crate) struct Attachments {
    pub list: Tracked<Attachment>,
    /// How many there are of each depth and parent's model.
    pub groups: BTreeMap<(u32, usize), usize>,
    free: Vec<usize>,
    /// By the child's slot.
    index_of: HashMap<usize, usize>,
    /// By the parent's slot.
    children: HashMap<usize, Vec<usize>>,
    /// The children that are hidden whatever their parents are.
    hidden: HashSet<usize>,
}

/// Asks the attach kernel where a joint of the character in `slot` is; [`NONE`] stands for its origin.
pub(super) fn joint_query(slot: usize, joint: u32) -> Attachment {
    let joint_from_child = pack_affine(glam::Affine3A::IDENTITY);
    Attachment { joint_from_child, parent: slot as u32, joint, depth: NONE, ..Attachment::default() }
}

impl Attachments {
    pub(super) fn is_empty(&self) -> bool {
        self.index_of.is_empty()
    }

    pub(super) fn of(&self, child: usize) -> Option<Attachment> {
        self.index_of.get(&child).map(|&index| self.list[index])
    }

    /// A slot and all that ride on it, parents first.
    pub(super) fn subtree(&self, slot: usize) -> Vec<usize> {
        let (mut subtree, mut next) = (vec![slot], 0);
        while let Some(member) = subtree.get(next) {
            subtree.extend(self.children.get(member).into_iter().flatten());
            next += 1;
        }
        subtree
    }

    fn depth(&self, slot: usize) -> u32 {
        self.of(slot).map_or(0, |attachment| attachment.depth)
    }

    /// Writes one of the list, whose parent is of this model.
    fn set(&mut self, index: usize, model: usize, attachment: Attachment) {
        if let Some(old) = self.list.get(index).filter(|old| old.depth != 0) {
            self.groups.entry((old.depth, model)).and_modify(|count| *count -= 1);
            self.groups.retain(|_, count| *count > 0);
        }
        if attachment.depth != 0 {
            *self.groups.entry((attachment.depth, model)).or_default() += 1;
        }
        self.list.set(index, attachment);
    }
}

impl Scene {
    /// Makes `child` ride on a joint of `parent`. Its transform, which becomes `offset`, is then relative to that joint,
    /// scale included. It plays its own clips, and is hidden and despawned with its parent.
    pub fn attach(
        &mut self,
        child: CharacterId,
        parent: CharacterId,
        joint: JointId,
        offset: Transform,
    ) -> Result<(), SceneError> {
        let (slot, parent_slot) = (self.characters.slot(child)?, self.characters.slot(parent)?);
        self.check_joint(parent_slot, joint)
            .and(check_transform(&offset))
            .and(self.check_actor_room(size_of::<Attachment>()))?;
        let (attachments, subtree) = (&self.actors.attachments, self.actors.attachments.subtree(slot));
        if subtree.contains(&parent_slot) {
            return Err(Refusal::AttachmentCycle.into());
        }
        if self.bodies.contains(slot) {
            return Err(Refusal::AttachBody.into());
        }
        let below =
            subtree.iter().map(|&member| attachments.depth(member) - attachments.depth(slot)).max().unwrap_or(0);
        let depth = attachments.depth(parent_slot) + 1 + below;
        require(depth <= DEEPEST, "the depth of attachments", "at most 8", depth)?;

        let hidden = self.is_hidden_itself(slot);
        self.unlink(slot);
        let attachments = &mut self.actors.attachments;
        let index = attachments.free.pop().unwrap_or(attachments.list.len());
        attachments.list.set(
            index,
            Attachment {
                child: slot as u32,
                parent: parent_slot as u32,
                joint: joint.index() as u32,
                ..Attachment::default()
            },
        );
        attachments.index_of.insert(slot, index);
        attachments.children.entry(parent_slot).or_default().push(slot);
        self.characters.transforms.set(slot, pack_transform(&offset));
        self.edit_actor(slot, |actor| actor.agent = 0);
        self.tracking.forget(slot);
        [parent_slot].into_iter().chain(subtree).for_each(|member| self.refresh_attachment(member));
        self.set_hidden(child, hidden)
    }

    /// Hides a character with its shadow and attachments, or shows it again. Its animation goes on.
    pub fn set_hidden(&mut self, character: CharacterId, hidden: bool) -> Result<(), SceneError> {
        let (slot, attachments) = (self.characters.slot(character)?, &mut self.actors.attachments);
        attachments.hidden.remove(&slot);
        attachments.hidden.extend(Some(slot).filter(|&slot| hidden && attachments.index_of.contains_key(&slot)));
        for member in attachments.subtree(slot) {
            let (headers, header) = (&self.characters.headers, self.characters.headers[member]);
            let inherited = |of: Attachment| {
                headers[of.parent as usize].model & HIDDEN != 0 || attachments.hidden.contains(&member)
            };
            let model = if attachments.of(member).map_or(hidden, inherited) {
                header.model | HIDDEN
            } else {
                header.model & !HIDDEN
            };
            self.characters.headers.set(member, CharacterHeader { model, ..header });
        }
        Ok(())
    }

    fn is_hidden_itself(&self, slot: usize) -> bool {
        let attachments = &self.actors.attachments;
        attachments
            .of(slot)
            .map_or(self.characters.headers[slot].model & HIDDEN != 0, |_| attachments.hidden.contains(&slot))
    }

    /// Puts an attached character back in the world, at `transform`.
    pub fn detach(&mut self, child: CharacterId, transform: Transform) -> Result<(), SceneError> {
        let slot = self.characters.slot(child)?;
        check_transform(&transform).and(self.check_actor_room(2 * size_of::<Agent>()))?;
        let hidden = self.is_hidden_itself(slot);
        self.unlink(slot);
        self.actors.attachments.subtree(slot).into_iter().for_each(|member| self.refresh_attachment(member));
        self.refresh_actor(slot);
        self.set_transform(child, transform)?;
        if self.has_root_motion(slot) {
            self.ensure_agent(slot);
        }
        self.set_hidden(child, hidden)
    }

    /// Takes a character off its parent, if it has one.
    pub(super) fn unlink(&mut self, slot: usize) {
        let Some(index) = self.actors.attachments.index_of.remove(&slot) else { return };
        self.set_wearer(slot, NONE);
        let parent = self.actors.attachments.list[index].parent as usize;
        let (model, attachments) = (self.characters.model_slot(parent), &mut self.actors.attachments);
        attachments.set(index, model, Attachment::default());
        attachments.free.push(index);
        attachments.hidden.remove(&slot);
        let mut siblings = attachments.children.remove(&parent).unwrap_or_default();
        siblings.iter().rposition(|&sibling| sibling == slot).map(|at| siblings.swap_remove(at));
        attachments.children.extend((!siblings.is_empty()).then_some((parent, siblings)));
        self.refresh_attachment(parent);
    }

    /// Writes what follows from an attached character's transform and subtree.
    pub(super) fn refresh_attachment(&mut self, slot: usize) {
        let attachments = &self.actors.attachments;
        let Some(&index) = attachments.index_of.get(&slot) else { return };
        let (old, offset) = (attachments.list[index], self.characters.transform(slot));
        let (distance, scale) = self.model_at(old.parent as usize).0.extremes[old.joint as usize];
        let reach = distance
            + scale * (offset.position.length() + offset.scale.max_element() * self.model_at(slot).0.loose_reach);
        let attachment = Attachment {
            joint_from_child: pack_affine(offset.to_affine()),
            depth: attachments.depth(old.parent as usize) + 1,
            reach: if attachments.children.contains_key(&slot)
                || self.lights.has_any_on(slot)
                || self.emitters.has_any_on(slot)
            {
                0.0
            } else {
                reach
            },
            ..old
        };
        let model = self.characters.model_slot(old.parent as usize);
        self.actors.attachments.set(index, model, attachment);
    }
}
