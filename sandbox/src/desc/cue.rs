//! `[cues.NAME]`: moments that orders and changes wait for, which a key, a button or the clock brings about.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::error::{require, require_not_negative};

/// The letters that the window itself answers to.
const WINDOW_KEYS: &str = "ABDEFKNOPQSVW";
/// Those that a `[player]` adds.
const PLAYER_KEYS: &str = "CGH";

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
    pub(super) fn check(&self, has_player: bool) -> Result<()> {
        if let Some(key) = self.key {
            let taken = [WINDOW_KEYS, if has_player { PLAYER_KEYS } else { "" }].concat();
            let is_free = key.is_ascii_alphanumeric() && !taken.contains(key.to_ascii_uppercase());
            require(is_free, "key", &format!("a digit, or a letter that is none of the window's {taken}"), key)?;
        }
        self.at_s.iter().try_for_each(|&at_s| require_not_negative("at_s", at_s))
    }
}
