//! `[cues.NAME]`: moments that orders and changes wait for, which a key, a button or the clock brings about.

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::error::{At, find, require, require_not_negative};
use super::scene::SceneDesc;

/// The letters that the window itself answers to.
const WINDOW_KEYS: &str = "ABDEFKNOPQSVW";

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CueDesc {
    /// A letter or a digit.
    pub key: Option<char>,
    /// The times at which it comes by itself, until the user gives any cue.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at_s: Vec<f32>,
}

impl CueDesc {
    fn check(&self) -> Result<()> {
        if let Some(key) = self.key {
            let is_free = key.is_ascii_alphanumeric() && !WINDOW_KEYS.contains(key.to_ascii_uppercase());
            require(is_free, "key", &format!("a digit, or a letter that is none of the window's {WINDOW_KEYS}"), key)?;
        }
        self.at_s.iter().try_for_each(|&at_s| require_not_negative("at_s", at_s))
    }
}

impl SceneDesc {
    /// Checks the cues, and that whatever waits for one names it rightly.
    pub(super) fn check_cues(&self) -> Result<()> {
        self.cues.iter().try_for_each(|(name, cue)| cue.check().at(&["cues", name]))?;
        let check = |cue: &Option<String>, [table, name, list]: [&str; 3], index: usize| {
            let found = match cue {
                Some(_) if self.cues.is_empty() => Err(anyhow!("this needs a table [cues.NAME]")),
                Some(cue) => find(&self.cues, "cue", cue).map(drop),
                None => Ok(()),
            };
            found.at(&[table, name, list, &index.to_string(), "cue"])
        };
        for (name, crowd) in &self.crowds {
            for (index, order) in crowd.orders.iter().enumerate() {
                check(&order.cue, ["crowds", name, "orders"], index)?;
            }
        }
        for (name, region) in &self.regions {
            for (index, change) in region.changes.iter().enumerate() {
                check(&change.cue, ["regions", name, "changes"], index)?;
            }
        }
        Ok(())
    }
}
