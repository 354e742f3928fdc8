//! Makes a crowd a group of the level.

use anyhow::{Result, ensure};
use throng::ik::Ik;
use throng::navigation::{Group, GroupId, Source, Walking};
use throng::{CharacterId, ModelId, Scene};

use super::gaits::{Locomotion, StartState};
use super::goals::GAZE;
use crate::desc::{At, CrowdDesc};
use crate::random::Rng;

/// Weidmann's mean of people's free speeds, and the share by which a varied crowd's differ from theirs.
const SPEED_M_S: f32 = 1.34;
const SPEED_SPREAD: f32 = 0.11;
/// The same for one that has to keep its ranks.
const DRILLED_SPEED_SPREAD: f32 = 0.02;

/// Heads turn to the enemy's eyes, which are about this high.
const EYE_HEIGHT_M: f32 = 1.6;

/// The characters of a crowd that share one model.
pub struct Recruits {
    pub model: ModelId,
    pub scale: f32,
    /// `None` if the model has no walk, and the crowd no graph.
    pub locomotion: Option<Locomotion>,
    pub ik: Option<Ik>,
    pub characters: Vec<CharacterId>,
}

pub fn group_of(desc: &CrowdDesc) -> Group {
    let group = Group::new().team(desc.team.unwrap_or(0));
    desc.sight_m.map_or(group, |sight_m| group.sight(sight_m))
}

fn walking(desc: &CrowdDesc, speed_m_s: f32) -> Walking {
    let walking = Walking::at(speed_m_s);
    let walking = desc.radius_m.map_or(walking, |radius_m| walking.radius(radius_m));
    desc.time_gap_s.map_or(walking, |time_gap_s| walking.time_gap(time_gap_s))
}

/// How one of the crowd walks who has its mean speed.
pub fn usual_walking(desc: &CrowdDesc) -> Walking {
    walking(desc, desc.speed_m_s.unwrap_or(SPEED_M_S))
}

/// `members` has each character in the order of the crowd's places, with the speed that its row gives it.
pub fn enlist(
    scene: &mut Scene,
    desc: &CrowdDesc,
    recruits: &[Recruits],
    members: &[(CharacterId, Option<f32>)],
    rng: &mut Rng,
) -> Result<GroupId> {
    ensure!(desc.team != Some(0), "team must be from 1 to 31, but is 0");
    let group = scene.add_group(group_of(desc))?;
    let spread = if desc.formation.is_drilled() { DRILLED_SPEED_SPREAD } else { SPEED_SPREAD };
    let (mean_m_s, spread) = (desc.speed_m_s.unwrap_or(SPEED_M_S), if desc.vary { spread } else { 0.0 });
    for &(character, speed_m_s) in members {
        scene.join(character, group, walking(desc, speed_m_s.unwrap_or(mean_m_s * (1.0 + rng.within(spread)))))?;
    }
    for (index, Recruits { model, scale, locomotion, ik, characters }) in recruits.iter().enumerate() {
        let graph = locomotion.as_ref().map(|locomotion| &locomotion.graph(StartState::Waiting).graph);
        if let Some(graph) = graph {
            characters.iter().try_for_each(|&character| scene.start_graph(character, graph, rng.unit()))?;
        }
        let gaze = (desc.watches_enemy == Some(true)).then_some(GAZE);
        for &character in characters.iter().filter(|_| ik.is_some()) {
            scene.set_ik(character, ik.as_ref())?;
            gaze.iter().try_for_each(|goal| scene.aim_at_enemy(character, goal, EYE_HEIGHT_M))?;
        }
        let Some(wanted) = desc.source else { continue };
        // Each of the crowd's models has a source, and they share the rate and the total.
        let count = recruits.len() as u64;
        let source = Source::new(*model, wanted.zone.zone(), group, wanted.per_s / count as f32)
            .total(wanted.total.map_or(u64::MAX, |total| total / count + u64::from((index as u64) < total % count)))
            .walking(walking(desc, mean_m_s), spread)
            .scale(*scale)
            .seeded(rng.whole());
        let source = ik.iter().fold(graph.into_iter().fold(source, Source::graph), Source::ik);
        scene
            .add_source(gaze.into_iter().fold(source, |source, goal| source.aim_at_enemy(goal, EYE_HEIGHT_M)))
            .at(&["source"])?;
    }
    Ok(group)
}
