//! `[player]`: whom the user may select and order about, and what is done until the user does.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;

use super::error::{At, require, require_finite, require_not_negative};
use super::level::BoxDesc;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerDesc {
    /// The names of crowds of one team, or of none.
    pub crowds: Vec<String>,
    /// The name of the gate that a key opens and closes.
    pub gate: Option<String>,
    /// Of the formations that are ordered.
    pub spacing_m: f32,
    /// Multiplies the speeds of those who attack.
    pub charge_pace: f32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub autoplay: Vec<MoveDesc>,
}

impl Default for PlayerDesc {
    fn default() -> Self {
        Self { crowds: Vec::new(), gate: None, spacing_m: 1.2, charge_pace: 2.0, autoplay: Vec::new() }
    }
}

/// One thing that the player does. It has just one of the fields after `at_s`.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct MoveDesc {
    pub at_s: f32,
    pub select: Option<BoxDesc>,
    pub go_to: Option<Vec3>,
    pub attack: Option<Vec3>,
    pub press: Option<Button>,
}

/// What a key does.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Halt,
    Charge,
    Gate,
}

impl PlayerDesc {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(!self.crowds.is_empty(), "name the `crowds` that the player commands");
        require((0.1..=100.0).contains(&self.spacing_m), "spacing_m", "from 0.1 to 100", self.spacing_m)?;
        require((0.0..=10.0).contains(&self.charge_pace), "charge_pace", "from 0 to 10", self.charge_pace)?;
        let mut earliest_s = 0.0;
        for (index, step) in self.autoplay.iter().enumerate() {
            self.check_move(step, earliest_s).at(&["autoplay", &index.to_string()])?;
            earliest_s = step.at_s;
        }
        Ok(())
    }

    fn check_move(&self, step: &MoveDesc, earliest_s: f32) -> Result<()> {
        require_not_negative("at_s", step.at_s)?;
        require(step.at_s >= earliest_s, "at_s", "no earlier than the move before", step.at_s)?;
        let given = [step.select.is_some(), step.go_to.is_some(), step.attack.is_some(), step.press.is_some()];
        ensure!(
            given.into_iter().filter(|&is_given| is_given).count() == 1,
            "a move has just one of `select`, `go_to`, `attack` and `press`"
        );
        ensure!(step.press != Some(Button::Gate) || self.gate.is_some(), "the player has no `gate`");
        step.select.iter().try_for_each(|zone| zone.check().at(&["select"]))?;
        step.go_to.iter().try_for_each(|&point| require_finite("go_to", point))?;
        step.attack.iter().try_for_each(|&point| require_finite("attack", point))
    }
}
