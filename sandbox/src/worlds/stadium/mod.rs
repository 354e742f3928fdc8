//! `builtin:stadium`: a football ground whose bowl has as many rows as its spectators need.

mod city;
mod pitch;
mod plan;
mod seating;
mod shell;
mod stands;

use anyhow::{Result, anyhow};
use plan::Bowl;
use throng::glam::Vec3;

use super::world::{Start, World};
use crate::desc::{At, DestinationDesc, LightDesc, LightKind, SceneDesc, built_in_name};
use crate::output::grouped;
use crate::scenery::{Paint, Scenery};

/// A larger bowl has benches, which take a twentieth of the triangles.
const MOST_SINGLE_SEATS: usize = 150_000;
const SEATS: [Paint; 2] = [Paint::matt(0.02, 0.16, 0.19).rough(0.45), Paint::matt(0.1, 0.26, 0.29).rough(0.45)];
/// What each mast's light gives a surface that faces it at the centre spot.
const FLOODLIGHT_LUX: f32 = 1.9;

pub struct Stadium;

impl World for Stadium {
    fn capacity_for(&self, count: usize) -> usize {
        Bowl::seating(count).seat_count()
    }

    fn build(&self, capacity: usize, scenery: &mut Scenery) {
        let bowl = Bowl::seating(capacity);
        pitch::build(scenery);
        city::build(scenery, &bowl);
        for (level, tier) in bowl.tiers.iter().enumerate() {
            for (number, section) in tier.sections.iter().enumerate() {
                scenery.place(section.origin, section.turn_rad, |scenery| {
                    stands::build(scenery, tier, section, SEATS[level % 2], capacity <= MOST_SINGLE_SEATS);
                    shell::parapet(scenery, tier, section, level == 0);
                    if level + 1 < bowl.tiers.len() {
                        shell::boxes(scenery, tier, section, number);
                    } else {
                        shell::roof(scenery, &bowl, section);
                        city::square(scenery, &bowl, section);
                    }
                });
            }
        }
        shell::mast_heads(&bowl).into_iter().for_each(|head| shell::mast(scenery, head));
    }

    fn furnish(&self, capacity: usize, scene: &mut SceneDesc) -> Result<()> {
        check_seating(capacity, scene)?;
        if let Some(level) = &mut scene.level {
            // The rows are made for these.
            level.radius_m.get_or_insert(0.2);
            level.step_m.get_or_insert(0.3);
        }
        let bowl = Bowl::seating(capacity);
        let tunnels = bowl.tiers.iter().flat_map(|tier| tier.sections.iter().map(|it| stands::exit(tier, it)));
        let boxes = tunnels.chain([pitch::exit()]).collect();
        scene.destinations.entry("exits".into()).or_insert(DestinationDesc {
            boxes,
            leave: true,
            ..Default::default()
        });
        for (number, head) in (1..).zip(shell::mast_heads(&bowl)) {
            scene.lights.entry(format!("floodlight-{number}")).or_insert(floodlight(head));
        }
        Ok(())
    }

    fn place_names(&self) -> &'static [&'static str] {
        &["home-seats", "away-seats", "home-team", "away-team"]
    }

    fn growing_place_names(&self) -> &'static [&'static str] {
        &["home-seats", "away-seats"]
    }

    fn places(&self, capacity: usize, name: &str, count: usize) -> Vec<Start> {
        let is_home = name.starts_with("home");
        if name.ends_with("seats") {
            return seating::seats(&Bowl::seating(capacity), is_home, count);
        }
        pitch::line_up(if is_home { -1.0 } else { 1.0 }).into_iter().take(count).collect()
    }
}

/// It is aimed at the centre spot, and is wide enough to light the stands beyond and beside that.
fn floodlight(head: Vec3) -> LightDesc {
    LightDesc {
        kind: LightKind::Spot,
        position: head,
        direction: -head,
        intensity: FLOODLIGHT_LUX * head.length_squared(),
        range_m: Some(4.0 * head.length()),
        cone_rad: [0.4, 0.95],
        shadows: true,
        ..LightDesc::default()
    }
}

/// Refuses crowds that would have to share seats.
fn check_seating(capacity: usize, scene: &SceneDesc) -> Result<()> {
    let (mut taken, mut seated) = (Vec::new(), 0);
    for (name, crowd) in &scene.crowds {
        let Some(places) = crowd.places.as_deref().and_then(built_in_name) else { continue };
        if taken.contains(&places) {
            return Err(anyhow!("another crowd has these places")).at(&["crowds", name, "places"]);
        }
        taken.push(places);
        seated += crowd.count.filter(|_| places.ends_with("seats")).unwrap_or(0);
        if seated > capacity {
            let message = format!("the stadium has {} seats; raise the level's `capacity`", grouped(capacity));
            return Err(anyhow!(message)).at(&["crowds", name, "count"]);
        }
    }
    Ok(())
}
