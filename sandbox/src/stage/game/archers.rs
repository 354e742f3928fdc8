//! Has crowds shoot volleys at the enemies within their range.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use throng::glam::{Vec3, Vec3Swizzles, vec3};
use throng::text::quoted;
use throng::{CharacterId, Scene, Transform};

use super::missiles::{MOST_MISSILES, Missiles};
use super::teams::{Teams, stands};
use crate::desc::{At, MissileDesc, find};
use crate::random::Rng;
use crate::stage::Stage;
use crate::stage::sources::Sources;

/// The trigger that starts a shot.
const SHOOT: &str = "shoot";
/// A volley's shots start within this time.
const VOLLEY_S: f64 = 0.7;
/// How many enemies an archer considers.
const TRIES: usize = 12;
/// Half of those are within so many of the last target in their list, and so are likely to stand near it.
const NEIGHBOURS: f32 = 150.0;
/// The cosine of the widest angle between an archer's facing and a target.
const LEAST_COSINE: f32 = 0.7;
/// A missile lands up to this share of its range from where its target stood.
const SCATTER: f32 = 0.06;
/// Where a missile starts, from its archer's feet.
const BOW_M: Vec3 = vec3(0.0, 1.7, 0.6);

/// One crowd of archers.
struct Company {
    archers: Vec<CharacterId>,
    /// Those who are found to have fallen are dropped.
    enemies: Vec<CharacterId>,
    last_target: usize,
    /// The archers take turns, so that a crowd which is larger than a volley shoots a part at a time.
    next_archer: usize,
    /// When the latest volley began, and how many of its shots have.
    volley_s: f64,
    begun: usize,
}

pub struct Archers {
    companies: Vec<Company>,
    range_m: [f32; 2],
    reload_s: f64,
    /// The target of each who has begun a shot.
    targets: HashMap<CharacterId, CharacterId>,
    missiles: Missiles,
    rng: Rng,
}

impl Company {
    fn find_target(
        &mut self,
        archer: &Transform,
        range_m: [f32; 2],
        scene: &Scene,
        rng: &mut Rng,
    ) -> Option<CharacterId> {
        for attempt in 0..TRIES {
            let count = self.enemies.len();
            let near = (self.last_target as f32 + rng.within(NEIGHBOURS)) as usize;
            let index = if attempt % 2 == 0 { rng.whole() as usize } else { near }.checked_rem(count)?;
            let enemy = self.enemies[index];
            if !stands(enemy, scene) {
                self.enemies.swap_remove(index);
                continue;
            }
            let offset = (scene.position(enemy).ok()? - archer.position).xz();
            let is_ahead = offset.normalize_or_zero().dot((archer.rotation * Vec3::Z).xz()) > LEAST_COSINE;
            if is_ahead && (range_m[0]..=range_m[1]).contains(&offset.length()) {
                self.last_target = index;
                return Some(enemy);
            }
        }
        None
    }
}

impl Archers {
    pub fn new(desc: &MissileDesc, stage: &mut Stage, sources: &Sources, teams: &Teams) -> Result<Self> {
        let reload_s = f64::from(desc.reload_s);
        let company = |(index, name): (usize, &String)| -> Result<Company> {
            let team = find(&sources.desc.crowds, "crowd", name)?.team;
            let team = team.ok_or_else(|| anyhow!("the crowd {} has no `team`", quoted(name)))?;
            let archers = stage.roster.rows[name].clone();
            if let Some(Err(error)) = archers.first().map(|&first| stage.scene.bool(first, SHOOT)) {
                return Err(anyhow!("the graph of {} needs a trigger `{SHOOT}`: {error}", quoted(name)));
            }
            let enemies = teams.members.iter().filter(|&(&other, _)| other != team).flat_map(|(_, all)| all);
            // The crowds' volleys are spread over the time to reload.
            let volley_s = reload_s * index as f64 / desc.crowds.len() as f64;
            let enemies = enemies.copied().collect();
            Ok(Company { archers, enemies, last_target: 0, next_archer: 0, volley_s, begun: 0 })
        };
        let companies = desc.crowds.iter().enumerate().map(company).collect::<Result<Vec<_>>>().at(&["crowds"])?;
        let archer_count: usize = companies.iter().map(|company| company.archers.len()).sum();
        Ok(Self {
            companies,
            range_m: desc.range_m,
            reload_s,
            targets: HashMap::new(),
            missiles: Missiles::new(stage, sources, &desc.model, 4 * archer_count).at(&["model"])?,
            rng: Rng::stream(sources.desc.seed.into(), 22),
        })
    }

    /// Starts the shots that are due, and launches the missiles of those who are `loosing`. Returns whom missiles have landed on.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        loosing: &[CharacterId],
        teams: &Teams,
        time_s: f64,
    ) -> Result<Vec<CharacterId>> {
        self.start_shots(scene, time_s)?;
        for &archer in loosing {
            let Some((target, team)) = self.targets.remove(&archer).zip(teams.of(archer)) else { continue };
            let (Ok(from), Ok(to)) = (scene.transform(archer), scene.position(target)) else { continue };
            let scatter = vec3(self.rng.within(SCATTER), 0.0, self.rng.within(SCATTER)) * to.distance(from.position);
            self.missiles.launch(scene, [from.position + from.rotation * BOW_M, to + scatter], team, time_s)?;
        }
        self.missiles.fly(scene, teams, time_s)
    }

    fn start_shots(&mut self, scene: &mut Scene, time_s: f64) -> Result<()> {
        let largest_volley = MOST_MISSILES / self.companies.len().max(1);
        for company in &mut self.companies {
            if time_s >= company.volley_s + self.reload_s {
                company.volley_s += self.reload_s;
                company.begun = 0;
            }
            let share = ((time_s - company.volley_s) / VOLLEY_S).clamp(0.0, 1.0);
            let due = (share * company.archers.len().min(largest_volley) as f64) as usize;
            for _ in std::mem::replace(&mut company.begun, due)..due {
                company.next_archer = (company.next_archer + 1) % company.archers.len();
                let archer = company.archers[company.next_archer];
                if !stands(archer, scene) {
                    continue;
                }
                let target = company.find_target(&scene.transform(archer)?, self.range_m, scene, &mut self.rng);
                // Without a target, this withdraws a shot that the archer was too busy for.
                scene.set_bool(archer, SHOOT, target.is_some())?;
                self.targets.extend(target.map(|target| (archer, target)));
            }
        }
        Ok(())
    }
}
