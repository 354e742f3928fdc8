//! `crowd`: the stress test.

mod errands;
mod gaits;
mod role;
mod square;

use anyhow::Result;
use throng::effect::{Emitter, Shape};
use throng::glam::{Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use throng::graph::GraphDesc;
use throng::model::Skinning;
use throng::{DeviceInfo, DeviceKind, PreparedModel, Scene};

use super::dice::Dice;
use super::valley::valley;
use super::{add_model, daylight, floor, scale_lights, wardrobe};
use crate::cli::CrowdArgs;
use crate::load::Loads;
use crate::run::{Orbit, Show, Stage};
use errands::Errands;
use gaits::Repertoire;
use role::Role;
use square::{CLEARING_M, Square};

/// Each fountain's place on the ground, and its colour.
const FOUNTAINS: [(Vec3, Vec3); 3] = [
    (vec3(-7.0, 0.0, -11.0), vec3(6.0, 2.4, 0.3)),
    (vec3(9.0, 0.0, -17.0), vec3(6.0, 1.0, 0.4)),
    (vec3(-2.0, 0.0, -34.0), vec3(6.0, 3.5, 0.4)),
];

fn fountain(place: Vec3, color: Vec3) -> Emitter {
    let mut emitter = Emitter::at(place);
    (emitter.rate_per_s, emitter.shape) = (1200.0, Shape::Cone { angle_rad: 0.13 });
    (emitter.speed_m_s, emitter.size_m) = ([7.5, 11.5].into(), 0.09.into());
    emitter.colors = vec![(0.0, color.extend(1.0)), (1.0, Vec4::new(4.0, 0.3, 0.0, 0.3))];
    emitter.prewarm = true;
    emitter
}

impl Show for CrowdArgs {
    fn load(&self) -> Loads {
        Loads::start(&self.model, &self.files)
    }

    fn build(&self, scene: &mut Scene, models: &[PreparedModel], device: &DeviceInfo) -> Result<Stage> {
        let graph = self.graph.as_ref().map(GraphDesc::load).transpose()?;
        let reskin = |prepared: &PreparedModel| match self.dual_quaternion {
            true => PreparedModel::new(&prepared.model().with_skinning(Skinning::DualQuaternion)),
            false => Ok(prepared.clone()),
        };
        let models = models.iter().map(reskin).collect::<Result<Vec<_>, _>>()?;
        let count = self.count.unwrap_or(match device.kind {
            DeviceKind::Discrete => 100_000,
            DeviceKind::Software => 2_000,
            _ => 20_000,
        });
        let roles: Vec<_> =
            models.iter().map(|model| Role::new(model.model(), self.clip.as_deref())).collect::<Result<_>>()?;
        let footprint_m = roles.iter().map(|role| role.footprint_m).fold(0.0, f32::max);
        // Rows that start at the camera's feet, shaken so that they do not show.
        let (spacing_m, across) = (1.2 + 0.45 * footprint_m, (count as f64).sqrt().ceil().max(1.0) as usize);
        let depth_m = across as f32 * spacing_m;
        let fountains = FOUNTAINS.map(|(place, color)| (place * (depth_m / 45.0).clamp(0.35, 1.0), color));
        let fountains = &fountains[..if self.no_particles { 0 } else { fountains.len() }];
        let place = |index: usize| {
            let (column, row, mut dice) = ((index % across) as f32, (index / across) as f32, Dice((index as u64) << 8));
            let place =
                vec3(column - (across - 1) as f32 / 2.0 + dice.within(0.3), 0.0, dice.within(0.3) - row) * spacing_m;
            fountains.iter().all(|(fountain, _)| fountain.distance(place) > CLEARING_M).then_some((place, dice))
        };
        if count > scene.character_limit() {
            return Err(throng::SceneError::Full { wanted: count, limit: scene.character_limit() }.into());
        }
        let (mut spawns, mut back_m) = (vec![Vec::new(); roles.len()], 0.0f32);
        for (number, (place, mut dice)) in (0..).filter_map(place).take(count).enumerate() {
            // The first few take turns, so that every model shows in a small crowd.
            let role = if number < roles.len() { number } else { (dice.roll() * roles.len() as f32) as usize };
            spawns[role].push(roles[role].spawn(place, &mut dice));
            back_m = back_m.min(place.z);
        }
        let mut casts = Vec::new();
        for ((model, role), spawns) in models.iter().zip(&roles).zip(spawns) {
            let characters = add_model(scene, model, spawns)?;
            wardrobe::vary(scene, model.model(), &characters)?;
            if !model.model().lights().is_empty() {
                characters.iter().try_for_each(|&character| scale_lights(scene, character, role.scale))?;
            }
            let repertoire = match &graph {
                Some(graph) => Some(Repertoire::given(model.model(), role, graph)?),
                None if self.clip.is_some() => None,
                None => Repertoire::guess(model.model(), role)?,
            };
            casts.extend(repertoire.map(|repertoire| (repertoire, characters)));
        }
        let square = Square {
            low: vec2(-0.5 * depth_m, back_m),
            high: vec2(0.5 * depth_m, 0.0),
            fountains: fountains.iter().map(|(place, _)| place.xz()).collect(),
        };
        let errands = Errands::start(scene, square, &casts)?;
        for &(place, color) in fountains {
            scene.add_emitter(fountain(place, color))?;
        }

        let level_m = depth_m.max(160.0);
        scene.terrain = Some(valley(vec2(0.0, -0.5 * depth_m), level_m)?);
        scene.environment.ground = Some(floor(100.0 * level_m));
        daylight(
            &mut scene.environment,
            vec3(-0.62, -0.55, -0.42),
            [(1.5 * depth_m).clamp(30.0, 150.0), 24.0 * level_m],
        )?;
        let grandeur = (depth_m / 60.0).min(1.0);
        let eye = vec3(0.0, 2.0 + 2.6 * grandeur, 3.8 + 1.2 * grandeur);
        Ok(Stage::new(Orbit::new(eye, vec3(0.0, 1.0, -10.0 * grandeur)), errands))
    }
}
