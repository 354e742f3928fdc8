//! Puts a description's level on a stage, with its gates, its crossings, its obstacles and its regions.

use anyhow::Result;
use throng::glam::{Quat, Vec3, vec3};
use throng::navigation::Level;
use throng::{Spawn, Transform};

use super::Stage;
use super::cart::Cart;
use super::cues::Cues;
use super::lift::Lift;
use super::orbit::Orbit;
use super::sources::Sources;
use super::timeline::{Action, Barrier, BarrierKind};
use crate::desc::{At, BarrierDesc};

pub(super) fn add(stage: &mut Stage, sources: &Sources) -> Result<()> {
    let desc = sources.desc;
    stage.timeline.cues = Cues::new(&desc.cues);
    for (name, region) in &desc.regions {
        for (index, change) in region.changes.iter().enumerate() {
            let action = Action::Change { name: name.clone(), region: region.clone(), index };
            stage.timeline.add_after(change.cue.as_deref(), change.at_s, action);
        }
    }
    let Some(level) = &desc.level else { return Ok(()) };
    stage.scene.terrain = sources.library.terrain_of(level).at(&["level", "terrain"])?;
    let level = sources.library.level(desc, level, sources.target.is_drawn)?;
    stage.scene.set_level(Some(&level)).at(&["level"])?;
    stage.timeline.crossings = desc.crossings.iter().map(|(name, it)| (name.clone(), it.clone(), true)).collect();
    for (name, gate) in &desc.gates {
        add_barrier(stage, sources, gate, BarrierKind::Gate(name.clone())).at(&["gates", name])?;
    }
    for (name, obstacle) in &desc.obstacles {
        add_barrier(stage, sources, obstacle, BarrierKind::Obstacle(obstacle.zone.zone(), None))
            .at(&["obstacles", name])?;
    }
    Ok(())
}

fn add_barrier(stage: &mut Stage, sources: &Sources, desc: &BarrierDesc, kind: BarrierKind) -> Result<()> {
    let zone = desc.zone.zone();
    let turned = |position| Transform::at(position).with_rotation(Quat::from_rotation_y(zone.turn_rad));
    let (prepared, transform) = match &desc.model {
        Some(name) => {
            let source = sources.model(name).at(&["model"])?;
            let bottom = turned(zone.center - 0.5 * zone.size_m * Vec3::Y);
            (source.loaded.prepared.clone(), bottom.with_scale(source.desc.scale.unwrap_or(1.0)))
        }
        None => {
            let stretched = Transform { scale: zone.size_m.max(Vec3::splat(0.02)), ..turned(zone.center) };
            (sources.library.block(Vec3::ONE, desc.color)?.prepared, stretched)
        }
    };
    let model = stage.scene.add_model(&prepared)?;
    let is_closed = desc.closed.unwrap_or(matches!(kind, BarrierKind::Obstacle(..)));
    let lift = desc.rise_m.map(|rise_m| Lift::new(transform.position, rise_m, is_closed));
    let mut barrier = Barrier { kind, block: stage.scene.spawn(model, Spawn::new(transform))?, is_closed, lift };
    barrier.set(&mut stage.scene, is_closed)?;
    if let BarrierKind::Obstacle(_, Some(obstacle)) = barrier.kind
        && desc.moves()
    {
        stage.controllers.push(Box::new(Cart::new(desc, obstacle, barrier.block, &stage.scene)?));
    }
    desc.toggle_s.iter().for_each(|&at_s| stage.timeline.add(at_s, Action::Toggle(stage.timeline.barriers.len())));
    stage.timeline.barriers.push(barrier);
    Ok(())
}

/// A camera that looks down on the whole level.
pub(super) fn overlook(level: &Level) -> Orbit {
    let [low, high] = level.bounds();
    let middle = low.midpoint(high).with_y(low.y);
    Orbit::new(middle + vec3(0.0, 0.62, 0.55) * low.distance(high), middle)
}
