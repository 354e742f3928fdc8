//! Turns blows and missiles into wounds, and wounds into the fallen.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use throng::navigation::Order;
use throng::text::{quoted, suggestion};
use throng::{CharacterId, EventKind, Scene};

use super::archers::Archers;
use super::teams::{Teams, stands};
use crate::desc::{At, WeaponDesc};
use crate::output::grouped;
use crate::random::Rng;
use crate::stage::sources::Sources;
use crate::stage::{Controller, FrameInput, Stage};

/// The parameters of a fighter's graph. It need not have the last two.
const HEALTH: &str = WeaponDesc::NEEDED_PARAMETERS[0];
const FALLEN: &str = WeaponDesc::NEEDED_PARAMETERS[1];
const HIT: &str = "hit";
const WON: &str = "won";

/// The most who hear of their victory in one frame.
const TOLD_IN_FRAME: usize = 1024;

struct Weapon {
    desc: WeaponDesc,
    archers: Option<Archers>,
}

pub struct Combat {
    weapons: Vec<Weapon>,
    teams: Arc<Teams>,
    /// Once one team has felled all others, that team and how many of it have been told.
    victory: Option<(u32, usize)>,
    /// Nobody wins if a source may bring a team more.
    has_reinforcements: bool,
    rng: Rng,
}

/// Checks that the teams' graphs have what the weapons use.
fn check_graphs(stage: &Stage, sources: &Sources) -> Result<()> {
    let mut markers = Vec::new();
    for (name, crowd) in sources.desc.crowds.iter().filter(|(_, crowd)| crowd.team.is_some()) {
        let advice = WeaponDesc::GRAPH_ADVICE;
        let path = crowd.graph.as_ref().ok_or_else(|| anyhow!("{advice}")).at(&["crowds", name])?;
        markers.extend(sources.library.graph(path)?.marker_names().map(str::to_owned));
        if let Some(&first) = stage.roster.rows[name].first() {
            let found = stage.scene.float(first, HEALTH).and(stage.scene.bool(first, FALLEN));
            found.map_err(|error| anyhow!("{advice}: {error}")).at(&["crowds", name, "graph"])?;
        }
    }
    let Some((name, weapon)) = sources.desc.weapons.iter().find(|(_, it)| !markers.contains(&it.marker)) else {
        return Ok(());
    };
    markers.sort();
    markers.dedup();
    let hint = suggestion(&weapon.marker, markers.iter().map(String::as_str));
    Err(anyhow!("no team's graph has a marker named {}; {hint}", quoted(&weapon.marker)))
        .at(&["weapons", name, "marker"])
}

impl Combat {
    pub fn new(stage: &mut Stage, sources: &Sources, teams: Arc<Teams>) -> Result<Self> {
        check_graphs(stage, sources)?;
        let mut weapons = Vec::new();
        for (name, desc) in &sources.desc.weapons {
            let archers = desc.missile.as_ref().map(|missile| Archers::new(missile, stage, sources, &teams));
            weapons
                .push(Weapon { desc: desc.clone(), archers: archers.transpose().at(&["weapons", name, "missile"])? });
        }
        let has_reinforcements =
            sources.desc.crowds.values().any(|crowd| crowd.team.is_some() && crowd.source.is_some());
        Ok(Self { weapons, teams, victory: None, has_reinforcements, rng: Rng::stream(sources.desc.seed.into(), 21) })
    }

    fn wound(&mut self, scene: &mut Scene, victim: CharacterId, weapon: usize) -> Result<()> {
        let WeaponDesc { damage: [least, most], chance, .. } = self.weapons[weapon].desc;
        if !stands(victim, scene) || self.rng.unit() >= chance {
            return Ok(());
        }
        let health = scene.float(victim, HEALTH)? - least - (most - least) * self.rng.unit();
        scene.set_float(victim, HEALTH, health.max(0.0))?;
        if health > 0.0 {
            return if scene.bool(victim, HIT).is_ok() { Ok(scene.trigger(victim, HIT)?) } else { Ok(()) };
        }
        scene.set_bool(victim, FALLEN, true)?;
        // Nobody avoids or attacks one who is not steered.
        scene.stop_steering(victim)?;
        self.teams.note_fallen(victim);
        let mut left = self.teams.undefeated();
        self.victory = left.next().filter(|_| left.next().is_none() && !self.has_reinforcements).map(|team| (team, 0));
        Ok(())
    }

    /// Halts the next few of the victors, whose way to the enemy now leads nowhere.
    fn celebrate(&mut self, scene: &mut Scene) -> Result<()> {
        let Some((team, told)) = &mut self.victory else { return Ok(()) };
        for &victor in self.teams.members[team][*told..].iter().take(TOLD_IN_FRAME) {
            *told += 1;
            let Ok(Some(group)) = scene.group_of(victor) else { continue };
            if scene.order_of(group)? != Order::Stand {
                scene.order(group, Order::Stand)?;
            }
            if scene.bool(victor, WON).is_ok() {
                scene.set_bool(victor, WON, true)?;
            }
        }
        Ok(())
    }
}

impl Controller for Combat {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        let time_s = input.time.as_secs_f64();
        for index in 0..self.weapons.len() {
            let Weapon { desc, archers } = &mut self.weapons[index];
            let uses = input.events.iter().filter(|it| it.kind == EventKind::Marker && *it.name == *desc.marker);
            let victims = match archers {
                Some(archers) => {
                    let loosing = Vec::from_iter(uses.map(|event| event.character));
                    archers.update(scene, &loosing, &self.teams, time_s)?
                }
                None => uses.filter(|blow| stands(blow.character, scene)).filter_map(|blow| blow.other).collect(),
            };
            victims.into_iter().try_for_each(|victim| self.wound(scene, victim, index))?;
        }
        self.celebrate(scene)
    }

    fn status(&self) -> Option<String> {
        let count = |(team, standing): (u32, usize)| format!("{} of team {team}", grouped(standing));
        Some(format!("{} stand", Vec::from_iter(self.teams.standing().map(count)).join(" and ")))
    }

    fn reads_back(&self) -> bool {
        true
    }
}
