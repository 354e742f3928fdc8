//! `[weapons.NAME]`: what a marker of a graph does to the enemy.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::error::{At, require};

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct WeaponDesc {
    /// The marker at which it strikes or is loosed.
    pub marker: String,
    /// The least and the most that a hit takes from a health of 1.
    pub damage: [f32; 2],
    /// The share of its blows, or of its missiles that land on an enemy, that hit.
    #[serde(default = "always")]
    pub chance: f32,
    /// Without one, it strikes the nearest enemy.
    pub missile: Option<MissileDesc>,
}

fn always() -> f32 {
    1.0
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct MissileDesc {
    /// The name of a model whose tip is at its origin, and points along +Z.
    pub model: String,
    /// The names of the crowds that shoot it.
    pub crowds: Vec<String>,
    /// The least and the most distance to a target.
    pub range_m: [f32; 2],
    /// The time from one of a crowd's volleys to its next.
    pub reload_s: f32,
}

impl WeaponDesc {
    /// What the graph of every team must have.
    pub const NEEDED_PARAMETERS: [&str; 2] = ["health", "fallen"];
    pub const GRAPH_ADVICE: &str = "among weapons, a team needs a `graph` with a float `health` and a bool `fallen`";

    pub(super) fn check(&self) -> Result<()> {
        let is_range = |[least, most]: [f32; 2], limit: f32| 0.0 <= least && least <= most && most <= limit;
        require(is_range(self.damage, 1e3), "damage", "two numbers from 0 to 1,000, in order", self.damage)?;
        require((0.0..=1.0).contains(&self.chance), "chance", "from 0 to 1", self.chance)?;
        let Some(MissileDesc { range_m, reload_s, .. }) = self.missile else { return Ok(()) };
        require(is_range(range_m, 1e3), "range_m", "two distances from 0 to 1,000, in order", range_m)
            .and(require((1.0..=1e4).contains(&reload_s), "reload_s", "from 1 to 10,000", reload_s))
            .at(&["missile"])
    }
}
