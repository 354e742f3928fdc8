//! Characters that are attached to other characters' joints, and hiding, which attachments inherit.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Affine3A;
use throng_shaders::layout::{Agent, Attachment, CharacterHeader, HIDDEN, NONE};

use super::counts::{count_down, count_up};
use super::error::{Refusal, SceneError, require};
use super::tracked::Tracked;
use super::transforms::{check_transform, pack_transform};
use super::{CharacterId, Scene};
use crate::Transform;
use crate::asset::prepare::pack_affine;
use crate::model::JointId;

/// The longest chain of attachments. Each depth costs a dispatch.
const MAX_DEPTH: u32 = 8;

/// The forest of attached characters. Characters are known here by their slots.
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
pub(crate) struct Attachments {
    /// A record for each attached character. A free record has a depth of 0.
    pub list: Tracked<Attachment>,
    /// The number of attachments at each depth that has any. Each depth is one dispatch.
    pub depths: BTreeMap<u32, usize>,
    free: Vec<usize>,
    /// Each child's index in `list`.
    index_of: HashMap<usize, usize>,
    /// Each parent's children. A character without any has no entry.
    children: HashMap<usize, Vec<usize>>,
    /// The children that the application has hidden themselves, whatever their parents are.
    hidden: HashSet<usize>,
}

/// A record that makes the attach kernel compute where a joint of the character in `slot` is, and move nothing. A `joint` of
/// [`NONE`] stands for the character's origin.
pub(super) fn joint_query(slot: usize, joint: u32) -> Attachment {
    let joint_from_child = pack_affine(Affine3A::IDENTITY);
    Attachment { joint_from_child, parent: slot as u32, joint, depth: NONE, ..Attachment::default() }
}

impl Attachments {
    pub(super) fn is_empty(&self) -> bool {
        self.index_of.is_empty()
    }

    /// The record of a character that is attached to another.
    pub(super) fn of(&self, child: usize) -> Option<Attachment> {
        self.index_of.get(&child).map(|&index| self.list[index])
    }

    /// A character and all that is attached to it at any depth, with parents before their children.
    pub(super) fn subtree(&self, slot: usize) -> Vec<usize> {
        let mut subtree = vec![slot];
        let mut next = 0;
        while let Some(member) = subtree.get(next) {
            if let Some(children) = self.children.get(member) {
                subtree.extend(children);
            }
            next += 1;
        }
        subtree
    }

    /// The number of a character's ancestors.
    fn depth(&self, slot: usize) -> u32 {
        self.of(slot).map_or(0, |attachment| attachment.depth)
    }

    /// Adds a record without a depth or an offset, which [`Scene::refresh_attachment`] must then fill in.
    fn link(&mut self, child: usize, parent: usize, joint: JointId) {
        let index = self.free.pop().unwrap_or(self.list.len());
        let joint = joint.index() as u32;
        self.list.set(index, Attachment { child: child as u32, parent: parent as u32, joint, ..Attachment::default() });
        self.index_of.insert(child, index);
        self.children.entry(parent).or_default().push(child);
    }

    fn unlink(&mut self, child: usize, parent: usize) {
        let Some(index) = self.index_of.remove(&child) else { return };
        self.write(index, Attachment::default());
        self.free.push(index);
        self.hidden.remove(&child);
        let Some(siblings) = self.children.get_mut(&parent) else { return };
        // A despawn removes children from the last, so the search starts there.
        if let Some(position) = siblings.iter().rposition(|&sibling| sibling == child) {
            siblings.swap_remove(position);
        }
        if siblings.is_empty() {
            self.children.remove(&parent);
        }
    }

    /// Replaces a record, and keeps `depths` in step.
    fn write(&mut self, index: usize, attachment: Attachment) {
        let old_depth = self.list[index].depth;
        if old_depth != 0 {
            count_down(&mut self.depths, old_depth);
        }
        if attachment.depth != 0 {
            count_up(&mut self.depths, attachment.depth);
        }
        self.list.set(index, attachment);
    }
}

impl Scene {
    /// Attaches `child` to a joint of `parent`. Its transform, which becomes `offset`, is then relative to that joint,
    /// scale included. It plays its own clips, and is hidden and despawned with its parent.
    pub fn attach(
        &mut self,
        child: CharacterId,
        parent: CharacterId,
        joint: JointId,
        offset: Transform,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(child)?;
        let parent_slot = self.characters.slot(parent)?;
        self.check_joint(parent_slot, joint)?;
        check_transform(&offset)?;
        self.check_actor_room(size_of::<Attachment>())?;
        let attachments = &self.actors.attachments;
        let subtree = attachments.subtree(slot);
        if subtree.contains(&parent_slot) {
            return Err(Refusal::AttachmentCycle.into());
        }
        if self.bodies.contains(slot) {
            return Err(Refusal::AttachBody.into());
        }
        let height = subtree.iter().map(|&member| attachments.depth(member) - attachments.depth(slot)).max();
        let depth = attachments.depth(parent_slot) + 1 + height.unwrap_or(0);
        require(depth <= MAX_DEPTH, "the depth of attachments", "at most 8", depth)?;

        let hidden = self.is_hidden_itself(slot);
        self.unlink(slot);
        self.actors.attachments.link(slot, parent_slot, joint);
        self.characters.transforms.set(slot, pack_transform(&offset));
        self.edit_actor(slot, |actor| actor.agent = 0);
        self.tracking.forget(slot);
        self.refresh_attachment(parent_slot);
        for member in subtree {
            self.refresh_attachment(member);
        }
        self.set_hidden(child, hidden)
    }

    /// The character and the joint that `child` is attached to, if any. Its [`transform`](Self::transform) is the offset.
    pub fn attachment(&self, child: CharacterId) -> Result<Option<(CharacterId, JointId)>, SceneError> {
        let Some(record) = self.actors.attachments.of(self.characters.slot(child)?) else { return Ok(None) };
        Ok(Some((self.characters.id_at(record.parent as usize), JointId::new(record.joint as usize))))
    }

    /// Puts an attached character back in the world, at `transform`.
    pub fn detach(&mut self, child: CharacterId, transform: Transform) -> Result<(), SceneError> {
        let slot = self.characters.slot(child)?;
        check_transform(&transform)?;
        self.check_actor_room(2 * size_of::<Agent>())?;
        let hidden = self.is_hidden_itself(slot);
        self.unlink(slot);
        for member in self.actors.attachments.subtree(slot) {
            self.refresh_attachment(member);
        }
        self.refresh_actor(slot);
        self.set_transform(child, transform)?;
        if self.has_root_motion(slot) {
            self.ensure_agent(slot);
        }
        self.set_hidden(child, hidden)
    }

    /// Hides a character with its shadow and attachments, or shows it again. Its animation goes on.
    pub fn set_hidden(&mut self, character: CharacterId, hidden: bool) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let attachments = &mut self.actors.attachments;
        if hidden && attachments.index_of.contains_key(&slot) {
            attachments.hidden.insert(slot);
        } else {
            attachments.hidden.remove(&slot);
        }
        // A header says whether the character is hidden for any reason. Parents come first, so theirs are up to date.
        let headers = &mut self.characters.headers;
        for member in attachments.subtree(slot) {
            let is_hidden = match attachments.of(member) {
                Some(record) => {
                    headers[record.parent as usize].model & HIDDEN != 0 || attachments.hidden.contains(&member)
                }
                None => hidden,
            };
            let header = headers[member];
            let model = if is_hidden { header.model | HIDDEN } else { header.model & !HIDDEN };
            headers.set(member, CharacterHeader { model, ..header });
        }
        Ok(())
    }

    /// Whether [`set_hidden`](Self::set_hidden) or its [`Spawn`](crate::Spawn) has hidden this character itself. One that is
    /// unseen only because its parent is hidden gives false.
    pub fn is_hidden(&self, character: CharacterId) -> Result<bool, SceneError> {
        Ok(self.is_hidden_itself(self.characters.slot(character)?))
    }

    fn is_hidden_itself(&self, slot: usize) -> bool {
        match self.actors.attachments.of(slot) {
            Some(_) => self.actors.attachments.hidden.contains(&slot),
            None => self.characters.headers[slot].model & HIDDEN != 0,
        }
    }

    /// Takes a character off its parent, if it has one.
    pub(super) fn unlink(&mut self, slot: usize) {
        let Some(record) = self.actors.attachments.of(slot) else { return };
        let parent = record.parent as usize;
        self.set_wearer(slot, NONE);
        self.actors.attachments.unlink(slot, parent);
        self.refresh_attachment(parent);
    }

    /// Recomputes an attached character's record after a change to its offset, to its ancestors or to what it carries. It
    /// does nothing for other characters.
    pub(super) fn refresh_attachment(&mut self, slot: usize) {
        let attachments = &self.actors.attachments;
        let Some(&index) = attachments.index_of.get(&slot) else { return };
        let old = attachments.list[index];
        let parent = old.parent as usize;
        let offset = self.characters.transform(slot);
        // The kernel skips an attachment whose reach is out of view. What it carries may show even then, so such a one gets
        // a reach of 0, which means that it is always placed.
        let carries_anything =
            attachments.children.contains_key(&slot) || self.lights.has_any_on(slot) || self.emitters.has_any_on(slot);
        let reach = if carries_anything {
            0.0
        } else {
            let (joint_distance, joint_scale) = self.model_at(parent).0.extremes[old.joint as usize];
            let own_reach = offset.position.length() + offset.scale.max_element() * self.model_at(slot).0.loose_reach;
            joint_distance + joint_scale * own_reach
        };
        let depth = attachments.depth(parent) + 1;
        let attachment = Attachment { joint_from_child: pack_affine(offset.to_affine()), depth, reach, ..old };
        self.actors.attachments.write(index, attachment);
    }
}
