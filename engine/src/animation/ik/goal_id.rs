//! Names an IK goal without a string.

use super::Ik;
use crate::handle::{Handle, public_handle};

public_handle! {
    /// A goal of one [`Ik`] and its clones, for [`Scene::aim_by_id`](crate::Scene::aim_by_id). It is an error for a character
    /// that has any other set of goals.
    GoalId
}

/// A set of IK goals has none of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no goal named {name:?}; there are {known:?}")]
#[non_exhaustive]
pub struct UnknownGoal {
    /// The name that was asked for.
    pub name: String,
    /// The names of the set's goals.
    pub known: Vec<String>,
}

impl Ik {
    /// The goal of this name.
    pub fn goal(&self, name: &str) -> Result<GoalId, UnknownGoal> {
        match self.0.names.iter().position(|known| known == name) {
            Some(index) => Ok(GoalId(Handle::new(index, self.0.serial))),
            None => Err(UnknownGoal { name: name.to_owned(), known: self.0.names.clone() }),
        }
    }

    /// The goal's index, if it is one of this set's.
    pub(crate) fn index_of(&self, id: GoalId) -> Option<usize> {
        id.0.slot_among(self.0.serial, self.0.names.len())
    }
}
