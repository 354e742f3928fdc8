//! Builds the level that a description asks for.

use anyhow::Result;
use throng::glam::{Vec3, uvec2};
use throng::navigation::{Level, LevelBuilder, LevelError, WalkerShape, Zone};
use throng::{Model, Terrain, Transform};

use super::assemble::open;
use super::cache::{Stamp, lock};
use super::import::importer;
use super::{Library, ModelProgress, decode_picture, shapes};
use crate::desc::{At, LevelDesc, SceneDesc, TerrainDesc};
use crate::worlds::Generated;

/// All that a level depends on.
#[derive(Clone, PartialEq)]
pub(super) struct LevelKey {
    desc: LevelDesc,
    gates: Vec<(String, Zone)>,
    areas: Vec<(String, Zone, f32)>,
    crossings: Vec<(String, Zone, f32)>,
    is_drawn: bool,
}

impl Library {
    /// Unless it `is_drawn`, it has no scenery.
    pub fn level(&self, scene: &SceneDesc, desc: &LevelDesc, is_drawn: bool) -> Result<Level> {
        let largest_radius_m = scene
            .crowds
            .values()
            .filter_map(|crowd| crowd.radius_m)
            .filter(|it| (0.01..=100.0).contains(it))
            .reduce(f32::max);
        let key = LevelKey {
            desc: LevelDesc { radius_m: desc.radius_m.or(largest_radius_m), ..desc.clone() },
            gates: scene.gates.iter().map(|(name, gate)| (name.clone(), gate.zone.zone())).collect(),
            areas: scene.areas.iter().map(|(name, area)| (name.clone(), area.zone.zone(), area.cost)).collect(),
            crossings: (scene.crossings.iter())
                .flat_map(|(name, it)| it.boxes.iter().map(|zone| (name.clone(), zone.zone(), it.cost)))
                .collect(),
            is_drawn,
        };
        self.levels.get(key.clone(), &self.read, |files| {
            let builder = self.level_builder(&key, files).at(&["level"])?;
            builder.build().or_else(|error| {
                let keys = match &error {
                    LevelError::Adrift { name, .. } | LevelError::RepeatedName(name)
                        if scene.areas.contains_key(name) =>
                    {
                        vec!["areas", name]
                    }
                    LevelError::Adrift { name, .. } | LevelError::RepeatedName(name)
                        if scene.crossings.contains_key(name) =>
                    {
                        vec!["crossings", name]
                    }
                    LevelError::Adrift { name, .. } => vec!["gates", name],
                    LevelError::Invalid { field, .. } if !field.contains(' ') => vec!["level", field],
                    _ => vec!["level"],
                };
                Err(anyhow::anyhow!("{error}")).at(&keys)
            })
        })
    }

    /// The level's height map, or else the terrain of its world.
    pub fn terrain_of(&self, desc: &LevelDesc) -> Result<Option<Terrain>> {
        match &desc.terrain {
            Some(terrain) => self.terrain(terrain).map(Some),
            None => Generated::of(desc).map_or(Ok(None), |world| world.terrain()),
        }
    }

    fn terrain(&self, TerrainDesc { file, spacing_m, height_m }: &TerrainDesc) -> Result<Terrain> {
        let map = decode_picture(self.noted(file)?)?.to_luma32f();
        let origin = (uvec2(map.width(), map.height()).as_vec2() - 1.0) * (-0.5 * spacing_m);
        Ok(Terrain::new(origin, *spacing_m, map.width() as usize, map.iter().map(|grey| grey * height_m).collect())?)
    }

    fn level_builder(&self, key: &LevelKey, files: &mut Vec<Stamp>) -> Result<LevelBuilder> {
        let LevelKey { desc, gates, areas, crossings, is_drawn } = key;
        let ModelProgress { importing, preparing } = lock(&self.progress).push_mut(ModelProgress::default()).clone();
        let importer = importer(self.asset_root.as_deref()).progress(importing);
        let mut shape = WalkerShape::default();
        shape.radius_m = desc.radius_m.unwrap_or(shape.radius_m);
        shape.height_m = desc.height_m.unwrap_or(shape.height_m);
        shape.step_m = desc.step_m.unwrap_or(shape.step_m.min(shape.height_m / 3.0));
        shape.slope_rad = desc.slope_rad.unwrap_or(shape.slope_rad);
        let mut builder = LevelBuilder::new().walkers(shape).preparer(self.preparer.clone().progress(preparing));

        let scaled = Transform::IDENTITY.with_scale(desc.scale.unwrap_or(1.0));
        let solid = |builder: LevelBuilder, model: &Model, transform| {
            if *is_drawn { builder.model(model, transform) } else { builder.collider(model, transform) }
        };
        if let Some(path) = &desc.collider {
            builder = builder.collider(&open(path, &importer, files).at(&["collider"])?, scaled);
        }
        if let Some(world) = Generated::of(desc) {
            builder = world.add_to(builder, *is_drawn)?;
        } else if let Some(path) = desc.file.as_ref().filter(|_| *is_drawn || desc.collider.is_none()) {
            let model = open(path, &importer, files).at(&["file"])?;
            builder =
                if desc.collider.is_some() { builder.scenery(&model, scaled) } else { solid(builder, &model, scaled) };
        }
        if !desc.pieces.is_empty() {
            builder = solid(builder, &shapes::of_pieces(&desc.pieces).at(&["pieces"])?, Transform::IDENTITY);
        }
        if let Some(sides) = desc.ground_m {
            let slab =
                shapes::rigid("ground", [(shapes::block(Vec3::new(sides.x, 0.2, sides.y)), shapes::lit(Vec3::ONE))])?;
            builder = builder.collider(&slab, Transform::at(Vec3::Y * -0.1));
        }
        files.extend(desc.terrain.iter().map(|terrain| Stamp::of(&terrain.file)));
        if let Some(terrain) = self.terrain_of(desc).at(&["terrain"])? {
            builder = builder.terrain(&terrain);
        }
        let builder = gates.iter().fold(builder, |builder, (name, zone)| builder.gate(name, *zone));
        let builder = areas.iter().fold(builder, |builder, (name, zone, cost)| builder.area(name, *zone, *cost));
        Ok(crossings.iter().fold(builder, |builder, (name, zone, cost)| builder.crossing(name, *zone, *cost)))
    }
}
