//! The rules of a scene's `[weapons.NAME]` and `[player]`. Their work in a frame is bounded, whatever the crowds' counts.

mod archers;
mod autoplay;
mod combat;
mod feedback;
mod floor;
mod missiles;
mod player;
mod selection;
mod squads;
mod sweep;
mod teams;

use std::sync::Arc;

use anyhow::Result;
use combat::Combat;
use player::Player;
use teams::Teams;

use super::Stage;
use super::sources::Sources;
use crate::desc::At;

pub(super) fn add(stage: &mut Stage, sources: &Sources) -> Result<()> {
    let desc = sources.desc;
    if desc.weapons.is_empty() && desc.player.is_none() {
        return Ok(());
    }
    let teams = Arc::new(Teams::new(desc, &stage.roster));
    if let Some(player) = &desc.player {
        let player = Player::new(player, desc, stage, teams.clone()).at(&["player"])?;
        stage.controllers.push(Box::new(player));
    }
    if !desc.weapons.is_empty() {
        let combat = Combat::new(stage, sources, teams)?;
        stage.controllers.push(Box::new(combat));
    }
    Ok(())
}
