//! Who is in which crowd, in the order of its places.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng::CharacterId;
use throng::navigation::GroupId;

/// The keys are crowds' names. A snapshot keeps this too.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Roster {
    pub rows: BTreeMap<String, Vec<CharacterId>>,
    /// Of the crowds that take orders.
    pub groups: BTreeMap<String, GroupId>,
}
