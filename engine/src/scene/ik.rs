//! Gives characters IK goals, and sets and reads their targets.

use throng_shaders::layout::{IkAim, Walker};

use super::actors::SharedTables;
use super::error::{HandleKind, NameKind, Refusal, SceneError, blend_weight, require};
use super::transforms::check_position;
use super::{CharacterId, Scene};
use crate::animation::ik::{Aim, GoalId, Ik};

/// How a call says which goal it means.
#[derive(Clone, Copy)]
enum GoalKey<'a> {
    Name(&'a str),
    Id(GoalId),
}

impl Scene {
    /// Gives a character a set of IK goals, none of which has a target yet, or takes them away.
    pub fn set_ik(&mut self, character: CharacterId, ik: Option<&Ik>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let mut tables_offset = 0;
        let mut aims_offset = 0;
        if let Some(ik) = ik {
            self.check_posable(slot)?;
            let aims = ik.0.first_aims();
            let pack =
                |scene: &mut Self, base| ik.0.words(base, &scene.model_at(slot).0.errors_without(&ik.0.turned()));
            tables_offset = self.share_tables(slot, SharedTables::Ik(ik.clone()), size_of_val(&aims[..]), pack)?;
            aims_offset = self.actors.arena.add(&aims);
        }
        self.edit_actor(slot, |actor| {
            actor.ik = tables_offset;
            actor.aims = aims_offset;
        });
        self.edit_aimed_goals(slot, |_| 0);
        Ok(())
    }

    /// The character's set of IK goals, if it has one.
    pub fn ik(&self, character: CharacterId) -> Result<Option<&Ik>, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(self.actors.ik_at(self.actor(slot).ik))
    }

    /// Sets the target and the weight of one of the character's IK goals. It shows in the next frame.
    pub fn aim(&mut self, character: CharacterId, goal: &str, aim: Aim) -> Result<(), SceneError> {
        self.write_aim(character, GoalKey::Name(goal), aim)
    }

    /// As [`aim`](Self::aim), without looking up a name.
    pub fn aim_by_id(&mut self, character: CharacterId, goal: GoalId, aim: Aim) -> Result<(), SceneError> {
        self.write_aim(character, GoalKey::Id(goal), aim)
    }

    /// Has the device aim one of a [group member](Self::join)'s first 32 goals at its nearest enemy, `height_m` above that one's
    /// feet, until the next [`aim`](Self::aim). The goal fades out while it sees none. All such goals of a character have the
    /// height that was given last.
    pub fn aim_at_enemy(&mut self, character: CharacterId, goal: &str, height_m: f32) -> Result<(), SceneError> {
        let (offset, slot) = (self.aim_offset(character, GoalKey::Name(goal))?, character.0.slot());
        require(height_m.abs() <= 1e4, "height_m", "from -10,000 to 10,000", height_m)?;
        let bit = self.goal_bit(slot, offset);
        require(bit != 0, "a goal that aims at an enemy", "one of the first 32", goal)?;
        let index = self.group_of(character)?.and(self.agent_index(slot)).ok_or(Refusal::NoGroup)?;
        self.actors.walkers.write_field(index, std::mem::offset_of!(Walker, aim_height_m), &[height_m]);
        self.edit_aimed_goals(slot, |goals| goals | bit);
        Ok(())
    }

    /// The bit of the goal whose target is at `offset`, or 0 past the first 32.
    fn goal_bit(&self, slot: usize, offset: usize) -> u32 {
        let goal = (offset - self.actor(slot).aims as usize) * size_of::<u32>() / size_of::<IkAim>();
        1u32.checked_shl(goal as u32).unwrap_or(0)
    }

    /// What [`aim`](Self::aim) last set for one of the character's goals. Until then the target is the origin and the weight
    /// is 0, or 1 for a goal of feet.
    pub fn goal_aim(&self, character: CharacterId, goal: &str) -> Result<Aim, SceneError> {
        Ok(Aim(self.actors.arena.words.read(self.aim_offset(character, GoalKey::Name(goal))?)))
    }

    /// As [`goal_aim`](Self::goal_aim), without looking up a name.
    pub fn goal_aim_by_id(&self, character: CharacterId, goal: GoalId) -> Result<Aim, SceneError> {
        Ok(Aim(self.actors.arena.words.read(self.aim_offset(character, GoalKey::Id(goal))?)))
    }

    fn write_aim(&mut self, character: CharacterId, goal: GoalKey, Aim(aim): Aim) -> Result<(), SceneError> {
        let offset = self.aim_offset(character, goal)?;
        check_position("a target", aim.target)?;
        check_position("a pole", aim.pole)?;
        blend_weight(aim.weight)?;
        self.actors.arena.words.write(offset, &[aim]);
        let slot = character.0.slot();
        let bit = self.goal_bit(slot, offset);
        self.edit_aimed_goals(slot, |goals| goals & !bit);
        Ok(())
    }

    /// The offset in the arena of the character's target for a goal.
    fn aim_offset(&self, character: CharacterId, goal: GoalKey) -> Result<usize, SceneError> {
        let actor = self.actor(self.characters.slot(character)?);
        let ik = self.actors.ik_at(actor.ik).ok_or(Refusal::NoIk)?;
        let index = match goal {
            GoalKey::Name(name) => ik.0.names.iter().position(|known| known == name).ok_or_else(|| {
                SceneError::UnknownName { kind: NameKind::Goal, name: name.to_owned(), known: ik.0.names.clone() }
            })?,
            GoalKey::Id(id) => ik.index_of(id).ok_or(SceneError::StaleHandle { kind: HandleKind::Goal })?,
        };
        Ok(actor.aims as usize + index * size_of::<IkAim>() / size_of::<u32>())
    }
}
