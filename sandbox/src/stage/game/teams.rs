//! Who started on which team, and how many of each still stand.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};

use throng::{CharacterId, Scene};

use crate::desc::SceneDesc;
use crate::stage::Roster;

pub struct Teams {
    /// By the team's number.
    pub members: BTreeMap<u32, Vec<CharacterId>>,
    numbers: HashMap<CharacterId, u32>,
    /// The weapons count down, and the player looks.
    standing: BTreeMap<u32, AtomicUsize>,
}

impl Teams {
    pub fn new(desc: &SceneDesc, roster: &Roster) -> Self {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (name, team) in desc.crowds.iter().filter_map(|(name, crowd)| Some((name, crowd.team?))) {
            members.entry(team).or_default().extend(&roster.rows[name]);
        }
        let numbers = members.iter().flat_map(|(&team, all)| all.iter().map(move |&one| (one, team))).collect();
        let standing = members.iter().map(|(&team, all)| (team, all.len().into())).collect();
        Self { members, numbers, standing }
    }

    /// Each team's number, with how many of it have not fallen.
    pub fn standing(&self) -> impl Iterator<Item = (u32, usize)> {
        self.standing.iter().map(|(&team, count)| (team, count.load(Ordering::Relaxed)))
    }

    /// The numbers of the teams of which any stand.
    pub fn undefeated(&self) -> impl Iterator<Item = u32> {
        self.standing().filter(|&(_, count)| count > 0).map(|(team, _)| team)
    }

    pub fn note_fallen(&self, character: CharacterId) {
        if let Some(team) = self.of(character) {
            self.standing[&team].fetch_sub(1, Ordering::Relaxed);
        }
    }

    pub fn of(&self, character: CharacterId) -> Option<u32> {
        self.numbers.get(&character).copied()
    }

    /// The team of a character who stands, if that is an enemy of `own`.
    pub fn of_enemy(&self, character: CharacterId, own: u32, scene: &Scene) -> Option<u32> {
        self.of(character).filter(|&team| own != 0 && team != own && stands(character, scene))
    }
}

/// Whether a character has neither fallen nor left.
pub fn stands(character: CharacterId, scene: &Scene) -> bool {
    matches!(scene.group_of(character), Ok(Some(_)))
}
