//! Puts a description's crowds on a stage.

mod area;
mod builder;
mod carry;
mod enlist;
mod floor;
mod formation;
mod gaits;
mod goals;
mod laps;
mod model;
mod orders;
mod showcase;
mod start;
mod wander;

use anyhow::Result;
use builder::CrowdBuilder;
pub(super) use enlist::{group_of, usual_walking};
use throng::glam::Vec2;

use super::looks::Members;
use super::orbit::Orbit;
use super::sources::Sources;
use super::{Stage, time_of};
use crate::desc::At;

/// The rectangle around all crowds, in x and z.
#[derive(Default)]
pub(super) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
    /// The camera that frames the first crowd whose formation is a showcase.
    pub showcase: Option<Orbit>,
}

impl Bounds {
    fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            showcase: self.showcase.or(other.showcase),
        }
    }
}

pub(super) fn add_all(stage: &mut Stage, sources: &Sources) -> Result<Bounds> {
    let mut crowds = Vec::new();
    for (name, desc) in &sources.desc.crowds {
        let builder = CrowdBuilder::new(sources, name, desc).at(&["crowds", name])?;
        let spawned = builder.spawn(stage).at(&["crowds", name])?;
        let characters = spawned.groups.iter().flat_map(|group| &group.characters).copied().collect();
        let members = Members { characters, seed: builder.seed };
        members.dress(&mut stage.scene, None, desc).at(&["crowds", name])?;
        stage.crowds.insert(name.clone(), members);
        stage.roster.rows.insert(name.clone(), spawned.members.iter().map(|&(character, _)| character).collect());
        carry::equip(stage, &builder, &spawned.groups).at(&["crowds", name])?;
        crowds.push((name, builder, spawned));
    }
    let bounds = crowds
        .iter()
        .map(|(_, _, spawned)| Bounds { low: spawned.area.low, high: spawned.area.high, showcase: spawned.showcase })
        .reduce(Bounds::union);

    // Graphs and steering come last, since they take whatever the memory budget has left.
    let mut wandering = Vec::new();
    for (name, builder, spawned) in crowds {
        if builder.desc.takes_orders() {
            let group = builder.enlist(&mut stage.scene, spawned).at(&["crowds", name])?;
            stage.roster.groups.insert(name.clone(), group);
        } else {
            wandering.extend(builder.animate(stage, spawned).at(&["crowds", name])?);
        }
    }
    orders::add_all(stage, sources.desc)?;
    // One tick brings the walkers up to speed, so that the first frame already shows them under way.
    if !wandering.is_empty() {
        stage.scene.advance(time_of(1));
    }

    for wander in wandering {
        wander.settle(&mut stage.scene)?;
        stage.controllers.push(Box::new(wander));
    }
    Ok(bounds.unwrap_or_default())
}
