//! Cloth, against its CPU reference and its constraints.

use glam::Quat;
use throng_shaders::layout::{ClothPoint, NONE};

use super::*;
use crate::effect::{Capsule, Cloth, ClothDesc, Pin, Place};
use crate::model::JointId;
use crate::passes::simulate::cloth::reference;
use crate::passes::simulate::physics::reference::Place as Surroundings;

fn flag() -> Cloth {
    Cloth::new(&ClothDesc::default(), Material::default(), None, None).unwrap()
}

fn cape() -> Cloth {
    let leg = |side: &str| Capsule::new(format!("{side}UpperLeg"), format!("{side}LowerLeg"), 0.09);
    let desc = ClothDesc {
        corners: [vec3(0.18, 1.42, -0.13), vec3(-0.18, 1.42, -0.13), vec3(0.32, 0.5, -0.25), vec3(-0.32, 0.5, -0.25)],
        bow: Vec3::NEG_Z * 0.05,
        columns: 9,
        rows: 12,
        pins: vec![Pin::to_joint(Place::Top, "Chest")],
        joint: Some("Chest".into()),
        capsules: vec![Capsule::new("Hips", "Chest", 0.14), leg("Left"), leg("Right")],
        ..ClothDesc::default()
    };
    Cloth::new(&desc, Material::default(), None, Some(fixtures::character().model())).unwrap()
}

/// One cloth at the origin, which the camera follows.
struct Hanging<'a> {
    rig: &'a mut Rig,
    cloth: Cloth,
    wearer: Option<CharacterId>,
    focus: Vec3,
}

impl<'a> Hanging<'a> {
    fn new(rig: &'a mut Rig, cloth: Cloth, clip: Option<&str>) -> Self {
        rig.host.resize([64, 36]).unwrap();
        // Another kind comes first, so that this one's tables do not start at 0.
        let rag = ClothDesc { columns: 3, rows: 3, ..ClothDesc::default() };
        rig.scene.add_cloth(&Cloth::new(&rag, Material::default(), None, None).unwrap()).unwrap();
        let model = rig.scene.add_cloth(&cloth).unwrap();
        let own = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let wearer = cloth.0.fit.as_ref().map(|fit| {
            let play = clip.map(|clip| Play::new(fit.model.clip(clip).unwrap()));
            let (model, spawn) = (rig.scene.add_model(fixtures::character()).unwrap(), Spawn::at(Vec3::ZERO));
            let wearer = rig.scene.spawn(model, play.map_or(spawn, |play| spawn.playing(play))).unwrap();
            rig.scene.wear(own, wearer).map(|()| wearer).unwrap()
        });
        Self { rig, cloth, wearer, focus: Vec3::ZERO }
    }

    /// Runs `ticks` more ticks in one frame. Returns the cloth's points and its wearer's joints, in the cloth's own
    /// space.
    fn after(&mut self, ticks: u32) -> (Vec<ClothPoint>, Vec<Vec3>) {
        let rig = &mut *self.rig;
        rig.go_to(Duration::ZERO, (rig.scene.time().as_secs_f64() * 60.0).round() as u32 + ticks, 60);
        assert_eq!(rig.draw(&Camera::looking_at(self.focus + vec3(2.0, 2.0, -3.0), self.focus + Vec3::Y)).cloths, 1);
        let slots = rig.download(|all| &all.scene.cloth.as_ref().unwrap().slots);
        let (at, count) = (slots.iter().position(|slot| slot.record != 0).unwrap(), self.cloth.0.vertices.len());
        let points = rig.download(|all| &all.scene.cloth.as_ref().unwrap().points);
        (
            points[at * points.len() / slots.len()..][..count].to_vec(),
            slots[at].joints.map(|joint| joint.truncate()).to_vec(),
        )
    }

    /// The most that a row's or a column's link is off its length, as a share.
    fn strain(&self, points: &[ClothPoint]) -> f32 {
        let (vertices, columns) = (&self.cloth.0.vertices, self.cloth.0.shape.columns as usize);
        let links = (0..points.len()).flat_map(|at| [(at, at + 1), (at, at + columns)]);
        let links = links.filter(|&(a, b)| b < points.len() && (b - a == columns || b % columns != 0));
        let strain = |(a, b): (usize, usize)| {
            points[a].position.distance(points[b].position) / vertices[a].rest.distance(vertices[b].rest)
        };
        links.map(|link| (strain(link) - 1.0).abs()).fold(0.0, fixtures::worse)
    }

    fn free<'p>(&self, points: &'p [ClothPoint]) -> impl Iterator<Item = &'p ClothPoint> {
        points.iter().zip(&self.cloth.0.vertices).filter(|(_, vertex)| vertex.pin == NONE).map(|(point, _)| point)
    }

    fn fastest(&self, points: &[ClothPoint]) -> f32 {
        self.free(points).map(|point| point.velocity.length()).fold(0.0, fixtures::worse)
    }

    /// How far the nearest point is outside the capsules, without the cloth's thickness.
    fn clearance(&self, (points, joints): &(Vec<ClothPoint>, Vec<Vec3>)) -> f32 {
        let shape = &self.cloth.0.shape;
        let each = shape.capsules[..shape.capsule_count as usize].iter().flat_map(|capsule| {
            let ends = [capsule.from, capsule.to].map(|end| joints[end as usize]);
            self.free(points).map(move |point| {
                reference::offset_from(point.position, ends).length() - capsule.radius + shape.thickness
            })
        });
        -each.map(|gap| -gap).reduce(fixtures::worse).expect("it has capsules and free points")
    }
}

#[cfg_attr(test, test)]
pub(super) fn each_tick_matches_the_cpu_reference() {
    for cloth in [flag(), cape()] {
        validated(|rig| {
            rig.scene.physics.wind = vec3(3.0, 0.0, 4.0);
            let (place, mut hanging) = (Surroundings::of(&rig.scene), Hanging::new(rig, cloth, None));
            let (mut expected, joints) = hanging.after(1);
            for tick in 1..60 {
                reference::tick(&mut expected, &hanging.cloth, &joints, &place, tick);
                let found = hanging.after(1).0;
                let apart = found
                    .iter()
                    .zip(&expected)
                    .map(|(a, b)| a.position.distance(b.position))
                    .fold(0.0, fixtures::worse);
                assert!(apart < 5e-4, "{apart} at {tick}");
                expected = found;
            }
            assert!(hanging.fastest(&expected) > 0.1);
        });
    }
}

#[test]
fn a_flag_flies_downwind_and_keeps_its_lengths() {
    validated(|rig| {
        (rig.scene.physics.wind, rig.scene.physics.floor) = (Vec3::Z * 8.0, false);
        let mut hanging = Hanging::new(rig, flag(), None);
        let mut strain = 0.0f32;
        for frame in 0..120 {
            let points = hanging.after(2).0;
            strain = strain.max(hanging.strain(&points));
            assert!(points[0].position.distance(Vec3::Y) < 1e-5 && (frame < 60 || points[17].position.z > 0.7));
        }
        note(format!("the greatest strain is {strain}"));
        assert!(strain < 0.02);
    });
}

#[test]
fn a_runner_s_cape_keeps_its_lengths_and_stays_outside_its_capsules() {
    validated(|rig| {
        let mut hanging = Hanging::new(rig, cape(), Some("Run"));
        let (mut strain, mut clearance) = (0.0f32, f32::MAX);
        for frame in 0..150 {
            // On the spot at first, where the legs kick it.
            hanging.focus.z += if frame < 75 { 0.0 } else { (0.01 * (frame - 75) as f32).min(0.1) };
            hanging.rig.scene.set_position(hanging.wearer.unwrap(), hanging.focus).unwrap();
            let state = hanging.after(2);
            (strain, clearance) = (strain.max(hanging.strain(&state.0)), clearance.min(hanging.clearance(&state)));
        }
        note(format!("the greatest strain is {strain}, and the least clearance {clearance}"));
        assert!(strain < 0.02 && (0.0..0.025).contains(&clearance));
    });
}

#[test]
fn a_cape_stays_calm_through_a_teleport_a_change_of_scale_and_a_frame_of_five_seconds() {
    validated(|rig| {
        let mut hanging = Hanging::new(rig, cape(), Some("Idle"));
        (0..40).for_each(|_| _ = hanging.after(6));
        let (far, near) = (vec3(500.0, 3.0, -80.0), vec3(450.0, 0.0, -80.0));
        for (position, turn_rad, scale, ticks) in
            [(far, 3.0, 1.0, 1), (far, 3.0, 1.0, 300), (near, 0.0, 1.0, 300), (near, 0.0, 1.1, 1)]
        {
            hanging.focus = position;
            let transform = Transform::at(position).with_rotation(Quat::from_rotation_y(turn_rad)).with_scale(scale);
            hanging.rig.scene.set_transform(hanging.wearer.unwrap(), transform).unwrap();
            for ticks in [ticks].into_iter().chain([2; 15]) {
                let state = hanging.after(ticks);
                let found = (hanging.fastest(&state.0), hanging.strain(&state.0), hanging.clearance(&state));
                assert!(found.0 < 1.0 && found.1 < 0.02 && found.2 > 0.0, "{found:?} at {position} after {ticks}");
            }
        }
    });
}

#[test]
fn the_nearest_are_simulated_and_the_rest_fade_to_their_shape_at_rest() {
    validated(|rig| {
        (rig.host.settings_mut().max_cloths, rig.scene.physics.wind) = (2, Vec3::Z * 8.0);
        let model = rig.scene.add_cloth(&flag()).unwrap();
        let flags = rig.scene.spawn_many(model, (0..6).map(|at| Spawn::at(vec3(0.0, 2.0, -4.0 * at as f32)))).unwrap();
        let mut before = vec![0.0; 6];
        for (eye_z, nearest) in [(6.0, [0, 1]), (-26.0, [4, 5])] {
            for _ in 0..45 {
                rig.scene.advance(Duration::from_secs(1) / 30);
                let tips: Vec<_> =
                    flags.iter().map(|&flag| rig.scene.read_joint(flag, JointId::new(17)).unwrap()).collect();
                assert!(rig.draw(&Camera::looking_at(vec3(3.0, 3.0, eye_z), vec3(0.0, 2.0, -10.0))).cloths <= 2);
                let blown = |at: usize| tips[at].get().unwrap().unwrap().translation.z + 4.0 * at as f32;
                assert!((0..6).all(|at| (blown(at) - before[at]).abs() < 0.35), "no flag jumps");
                before = (0..6).map(blown).collect();
            }
            assert!(
                (0..6).all(|at| if nearest.contains(&at) { before[at] > 0.5 } else { before[at].abs() < 1e-3 }),
                "{before:?}"
            );
        }
    });
}
