//! Every number that an application can set, at the ends of its type: it is refused, or it is drawn without a fault.

use glam::{Quat, Vec2};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;
use crate::effect::{Body, Cloth, ClothDesc, Emitter, Spring};
use crate::model::{JointId, MorphId};
use crate::{Fog, Ground, Light, RenderError, SceneError, Steering, Terrain};

const FLOATS: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e9, 1e-42, 0.0, -1.0];

/// A small scene for one try.
struct Trial<'a> {
    scene: Scene,
    settings: &'a mut crate::Settings,
    camera: Camera,
    one: CharacterId,
    other: CharacterId,
}

type Knob = fn(&mut Trial, f32) -> Result<(), SceneError>;

/// Makes one change to a small scene and, unless the change was refused, draws it. Returns whether it was drawn.
fn attempt(rig: &mut Rig, model: &PreparedModel, change: impl FnOnce(&mut Trial) -> bool) -> bool {
    let (mut scene, kept) = (rig.host.renderer().new_scene(), rig.host.renderer().settings.clone());
    (scene.environment.ground, scene.physics) = (Some(Ground::new(50.0)), rig.scene.physics.clone());
    let model = scene.add_model(model).unwrap();
    let [one, other] =
        [Vec3::Y, Vec3::X].map(|at| scene.spawn(model, Spawn::at(at).playing(Play::new(ClipId::new(0)))).unwrap());
    let mut trial = Trial { scene, settings: rig.host.settings_mut(), camera: street(), one, other };
    let is_taken = change(&mut trial);
    let Trial { mut scene, camera, .. } = trial;
    let is_drawn = is_taken && {
        scene.advance(Duration::from_millis(40));
        scene.pose(one).unwrap();
        match rig.host.draw(&mut scene, &camera) {
            Ok(()) => true,
            Err(RenderError::Scene(_) | RenderError::Gpu(crate::GpuError::TooLarge { .. })) => false,
            Err(error) => panic!("{error}"),
        }
    };
    rig.host.finish().unwrap();
    *rig.host.settings_mut() = kept;
    is_drawn
}

fn ready(rig: &mut Rig) -> PreparedModel {
    rig.shrink();
    let settings = rig.host.settings_mut();
    (settings.shadow_map_size, settings.max_particles, settings.memory_budget_mib) = (256, 256, 4);
    PreparedModel::new(&fixtures::tangle(12, 1)).unwrap()
}

fn set<T>(field: &mut T, value: T) -> Result<(), SceneError> {
    *field = value;
    Ok(())
}

#[test]
fn in_calls_and_fields() {
    let knobs: &[Knob] = &[
        |it, x| it.scene.set_position(it.one, Vec3::splat(x)),
        |it, x| it.scene.set_rotation(it.one, Quat::from_xyzw(x, x, 0.0, x)),
        |it, x| it.scene.set_scale(it.one, vec3(x, 1.0, x)),
        |it, x| it.scene.set_tint(it.one, Vec3::splat(x)),
        |it, x| it.scene.set_morph(it.one, MorphId::new(0), Some(x)),
        |it, x| it.scene.seek(it.one, x),
        |it, x| it.scene.set_speed(it.one, x),
        |it, x| it.scene.play(it.one, Play::new(ClipId::new(1)).phase(x)),
        |it, x| it.scene.play(it.one, Play::new(ClipId::new(1)).fade(x, crate::animation::curve::Easing::Linear)),
        |it, x| it.scene.steer(it.one, Steering::velocity(Vec3::splat(x))),
        |it, x| it.scene.steer(it.one, Steering::goal(Vec3::splat(x), x)),
        |it, x| it.scene.steer(it.one, Steering::velocity(Vec3::X).radius(x)),
        |it, x| it.scene.steer(it.one, Steering::velocity(Vec3::X).acceleration(x).turn_rate(x)),
        |it, x| it.scene.steer(it.one, Steering::velocity(Vec3::X)).and(it.scene.set_position(it.one, Vec3::splat(x))),
        |it, x| it.scene.supply_pose(it.one, &[(JointId::new(1), Transform::at(Vec3::splat(x)))], 1.0),
        |it, x| it.scene.attach(it.other, it.one, JointId::new(1), Transform::at(Vec3::splat(x)).with_scale(x)),
        |it, x| it.scene.add_body(it.one, Body::default()).and(it.scene.set_position(it.one, Vec3::splat(x))),
        |it, x| it.scene.add_body(it.one, Body::default()).and(it.scene.set_force(it.one, Vec3::X * x, Vec3::Y * x)),
        |it, x| it.scene.add_body(it.one, Body::default()).and(it.scene.apply_impulse(it.one, Vec3::X * x, Vec3::Y)),
        |it, x| it.scene.add_light(Light::point(Vec3::splat(x), 1.0)).map(drop),
        |it, x| it.scene.add_light(Light::point(Vec3::Y, x)).map(drop),
        |it, x| it.scene.add_light(Light::spot(Vec3::Y, Vec3::X * x, 1.0, [0.0, 1.0]).with_range(x)).map(drop),
        |it, x| set(&mut it.camera.position, Vec3::splat(x)),
        |it, x| set(&mut it.camera.fov_y_rad, x),
        |it, x| set(&mut it.camera.shift, Vec2::splat(x)),
        |it, x| set(&mut it.camera.near_m, x),
        |it, x| set(&mut it.camera.far_m, x),
        |it, x| set(&mut it.camera.orthographic_height_m, Some(x)),
        |it, x| set(&mut it.scene.environment.sun_direction, Vec3::splat(x)),
        |it, x| set(&mut it.scene.environment.shadow_distance_m, Some(x)),
        |it, x| set(&mut it.scene.environment.exposure, x),
        |it, x| set(&mut it.scene.environment.fog, Some(Fog::new(x))),
        |it, x| set(&mut it.scene.environment.ground, Some(Ground::new(x))),
        |it, x| set(&mut it.settings.lod_error_px, x),
        |it, x| set(&mut it.settings.render_scale, x),
    ];
    let counts: &[Knob] = &[
        |it, x| set(&mut it.settings.memory_budget_mib, x as u32),
        |it, x| set(&mut it.settings.shadow_map_size, x as u32),
        |it, x| set(&mut it.settings.upload_limit_mib, Some(x as u32)),
        |it, x| it.scene.add_emitter(Emitter::default()).and(set(&mut it.settings.max_particles, x as u32)),
        |it, x| it.scene.add_emitter(Emitter::default()).and_then(|emitter| it.scene.burst(emitter, x as u32)),
        |it, x| {
            it.scene
                .steer(it.one, Steering::velocity(Vec3::X))
                .map(|()| it.scene.advance(Duration::from_secs(x as u64)))
        },
        |it, x| {
            drop(it.scene.pick([x as u32; 2]));
            Ok(())
        },
        |it, x| set(&mut it.scene.terrain, Terrain::new(Vec2::ZERO, x, 2, vec![0.0, x, 0.0, 1.0]).ok()),
    ];
    validated(|rig| {
        let model = ready(rig);
        rig.host.settings_mut().max_ticks_per_frame = 2;
        for (at, knob) in knobs.iter().chain(counts).enumerate() {
            println!("knob {at}");
            let drawn = FLOATS.map(|x| attempt(rig, &model, |trial| knob(trial, x).is_ok()));
            assert!(at >= knobs.len() || !drawn[0], "knob {at} takes NaN");
        }
        assert!(attempt(rig, &model, |_| true));
    });
}

/// Copies of `sound`, each with one field's numbers at an extreme.
fn variants<T: Serialize + DeserializeOwned>(sound: &T) -> Vec<T> {
    fn fill(value: &mut Value, with: &Value) {
        match value {
            Value::Number(_) => *value = with.clone(),
            Value::Array(items) => items.iter_mut().for_each(|item| fill(item, with)),
            Value::Object(fields) => fields.values_mut().for_each(|field| fill(field, with)),
            _ => (),
        }
    }
    let (sound, mut all) = (serde_json::to_value(sound).unwrap(), Vec::new());
    for field in sound.as_object().unwrap().keys() {
        for extreme in [json!(f32::MAX), json!(u32::MAX), json!(1_000_000), json!(1e-42), json!(0)] {
            let mut changed = sound.clone();
            fill(&mut changed[field], &extreme);
            all.extend((changed != sound).then(|| serde_json::from_value(changed).ok()).flatten());
        }
    }
    all
}

#[test]
fn in_effects() {
    validated(|rig| {
        let (model, mut drawn) = (ready(rig), [0; 4]);
        rig.clutter();
        let body = Body { spring: Some(Spring::new(Vec3::Y, 9.0)), ..Body::default() };
        let emitter = Emitter { hits_ground: true, hits_colliders: true, additive: false, ..Emitter::default() };
        let mut count = |kind: usize, rig: &mut Rig, change: &dyn Fn(&mut Trial) -> Option<()>| {
            drawn[kind] += u32::from(attempt(rig, &model, |trial| change(trial).is_some()));
        };
        for emitter in variants(&emitter) {
            count(0, rig, &|it| it.scene.add_emitter(emitter.clone()).ok().map(drop));
        }
        for body in variants(&body) {
            count(1, rig, &|it| it.scene.add_body(it.one, body).and(it.scene.add_body(it.other, body)).ok());
        }
        for desc in variants(&ClothDesc { columns: 3, rows: 3, ..ClothDesc::default() }) {
            count(2, rig, &|it| {
                let cloth = it.scene.add_cloth(&Cloth::new(&desc, Material::default(), None, None).ok()?).ok()?;
                it.scene.spawn(cloth, Spawn::at(Vec3::Y)).ok().map(drop)
            });
        }
        for physics in variants(&rig.scene.physics) {
            count(3, rig, &|it| {
                it.scene.physics = physics.clone();
                it.scene.add_emitter(emitter.clone()).and(it.scene.add_body(it.one, body)).ok()
            });
        }
        assert!(drawn.iter().all(|&count| count > 5), "{drawn:?}");
    });
}
