//! Motion vectors against the CPU reference.

use glam::{Quat, UVec2, Vec2, vec2};

use super::*;
use crate::DebugView;
use crate::animation::curve::Easing;
use crate::animation::ik::{Aim, Goal, Ik};
use crate::model::MorphId;

type Triangles = Vec<[Vec3; 3]>;

/// Converts a half float, which must be a normal number or zero.
fn from_half(bits: u16) -> f32 {
    let (sign, exponent) = (if bits >> 15 == 0 { 1.0 } else { -1.0 }, i32::from(bits >> 10 & 31));
    sign * f32::from(bits & 1023 | u16::from(exponent > 0) << 10) * 2f32.powi(exponent.max(1) - 25)
}

fn project(camera: &Camera, point: Vec3) -> Vec2 {
    let seen = camera.rotation.inverse() * (point - camera.position);
    let half_m =
        camera.orthographic_height_m.map_or(-seen.z * (camera.fov_y_rad / 2.0).tan(), |height_m| height_m / 2.0);
    0.5 * (UVec2::from(SIZE).as_vec2() + vec2(seen.x, -seen.y) / half_m * SIZE[1] as f32)
}

/// The nearest front face along a ray, and the weights of its corners there.
fn cast(triangles: &Triangles, (from, way): (Vec3, Vec3)) -> Option<(usize, Vec3)> {
    let hit = |(index, &[a, b, c]): (usize, &[Vec3; 3])| {
        let weights = Vec3::from_array([(b, c), (c, a), (a, b)].map(|(p, q)| way.dot((q - from).cross(p - from))));
        let point = (a * weights.x + b * weights.y + c * weights.z) / weights.element_sum();
        (weights.min_element() > 0.0).then(|| (point.distance(from), index, weights / weights.element_sum()))
    };
    triangles
        .iter()
        .enumerate()
        .filter_map(hit)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, index, weights)| (index, weights))
}

impl Rig {
    /// Draws a frame, and returns each pixel's motion vector.
    fn motion(&mut self, camera: &Camera) -> Vec<Vec2> {
        self.host.settings_mut().debug.view = Some(DebugView::Motion);
        self.draw(camera);
        let strips = self.reach_in(|recorder, last| {
            recorder.read_back_image(&last.view.unwrap().gbuffer.full.as_ref().unwrap().motion)
        });
        strips[0].to_vec::<[u16; 2]>().into_iter().map(|halves| Vec2::from(halves.map(from_half))).collect()
    }

    /// A character's triangles in the world, as the CPU reference poses them.
    fn triangles(&self, character: CharacterId) -> Triangles {
        let model = self.scene.model(self.scene.model_of(character).unwrap()).unwrap().model();
        let (posed, placed) =
            (self.scene.pose(character).unwrap(), self.scene.transform(character).unwrap().to_affine());
        let parts = model.parts().iter().zip(&posed.parts).flat_map(|(part, posed)| {
            let faces = model.meshes()[part.mesh.index()].indices.as_chunks::<3>().0.iter();
            faces.map(|face| face.map(|corner| placed.transform_point3(posed.positions[corner as usize])))
        });
        parts.collect()
    }

    /// Draws a frame, makes a change, and draws another. Returns the sorted errors of that one's motion vectors on the
    /// character, and the mean of their true lengths.
    fn errors(
        &mut self,
        character: CharacterId,
        [then, now]: [&Camera; 2],
        change: impl FnOnce(&mut Self),
    ) -> (Vec<f32>, f32) {
        self.motion(then);
        let before = self.triangles(character);
        change(self);
        self.scene.advance(Duration::from_millis(50));
        let (found, mask, after) = (self.motion(now), self.host.read_mask().unwrap(), self.triangles(character));
        let covered: Vec<_> = (0..found.len()).filter(|at| mask.rgba[4 * at] != 0).collect();
        let compare = |&at: &usize| {
            let pixel = vec2((at % 320) as f32, (at / 320) as f32) + 0.5;
            let (face, weights) = cast(&after, ray(now, pixel))?;
            let expected =
                project(then, glam::Mat3::from_cols_array_2d(&before[face].map(Vec3::into)) * weights) - pixel;
            Some((found[at].distance(expected), expected.length()))
        };
        let (mut errors, lengths): (Vec<_>, Vec<_>) =
            covered.iter().step_by(covered.len() / 300 + 1).filter_map(compare).unzip();
        errors.sort_by(f32::total_cmp);
        assert!(errors.len() > 30);
        (errors, lengths.iter().sum::<f32>() / lengths.len() as f32)
    }

    /// Where two surfaces are at nearly one depth, the CPU reference's ray may hit the other one.
    #[track_caller]
    fn assert_exact(&mut self, character: CharacterId, cameras: [&Camera; 2], change: impl FnOnce(&mut Self)) {
        let (errors, length) = self.errors(character, cameras, change);
        assert!(errors[errors.len() * 98 / 100] < 0.05 && length > 0.5, "{errors:?} of {length}");
    }

    fn runner(&mut self) -> CharacterId {
        let (model, run) =
            (self.scene.add_model(fixtures::character()).unwrap(), fixtures::character().model().clip("Run"));
        self.scene.spawn(model, Spawn::at(Vec3::ZERO).playing(Play::new(run.unwrap()))).unwrap()
    }
}

fn beside() -> Camera {
    Camera::looking_at(vec3(2.2, 1.2, 1.0), Vec3::Y * 0.9)
}

#[cfg_attr(test, test)]
pub(super) fn motion_vectors_follow_pose_transform_and_camera() {
    validated(|rig| {
        rig.darken();
        let (runner, moved) = (rig.runner(), Camera::looking_at(vec3(2.2, 1.3, 1.1), Vec3::Y * 0.93));
        rig.with_both_rasterisers(|rig| {
            rig.assert_exact(runner, [&beside(); 2], |_| ());
            rig.assert_exact(runner, [&beside().orthographic(2.2), &moved.orthographic(2.3)], |_| ());
            rig.assert_exact(runner, [&beside(), &moved], |rig| {
                let Transform { position, rotation, scale } = rig.scene.transform(runner).unwrap();
                let rotation = rotation * Quat::from_rotation_y(0.2);
                rig.scene
                    .set_transform(runner, Transform { position: position + 0.05, rotation, scale: scale * 1.02 })
                    .unwrap();
            });
        });
    });
}

#[test]
fn motion_vectors_follow_morphs_clip_changes_fades_and_ik() {
    validated(|rig| {
        rig.darken();
        let model = rig.add(&fixtures::tangle(60, 4));
        let tangle = rig.scene.spawn(model, Spawn::at(Vec3::Y)).unwrap();
        for weight in [Some(0.9), Some(-0.5), None] {
            rig.assert_exact(tangle, [&beside(); 2], |rig| {
                rig.scene.set_morph(tangle, MorphId::new(0), weight).unwrap()
            });
        }
        rig.scene.remove_model(model).unwrap();

        let (runner, model) = (rig.runner(), fixtures::character().model());
        let play = |name| Play::new(model.clip(name).unwrap());
        rig.assert_exact(runner, [&beside(); 2], |rig| rig.scene.play(runner, play("Walk")).unwrap());
        // It becomes an actor, stays one, and stops being one.
        rig.assert_exact(runner, [&beside(); 2], |rig| {
            rig.scene.play(runner, play("Run").fade(0.12, Easing::ALL[0])).unwrap()
        });
        (0..2).for_each(|_| rig.assert_exact(runner, [&beside(); 2], |_| ()));
        assert_eq!(rig.scene.actors.count(), 0);
        let arm = Goal::two_bone(["LeftUpperArm", "LeftLowerArm", "LeftHand"]);
        rig.scene.set_ik(runner, Some(&Ik::new(model, [("hand", arm)]).unwrap())).unwrap();
        for height in [1.0, 1.5] {
            rig.assert_exact(runner, [&beside(); 2], |rig| {
                rig.scene.aim(runner, "hand", Aim::at(vec3(0.3, height, 0.3))).unwrap()
            });
        }
    });
}

#[test]
fn a_change_of_lod_is_no_motion() {
    validated(|rig| {
        let runner = rig.runner();
        let camera = Camera::looking_at(vec3(7.0, 1.0, 0.0), Vec3::Y);
        for (from, to) in [(0.0, 1.0), (3.0, 1.0), (1.0, 0.0)] {
            rig.host.settings_mut().lod_error_px = from;
            let triangles = rig.draw(&camera).triangles;
            let (errors, length) = rig.errors(runner, [&camera; 2], |rig| rig.host.settings_mut().lod_error_px = to);
            assert!(errors[errors.len() * 8 / 10] < 0.3 && length > 0.7, "{errors:?} of {length}");
            assert_ne!(triangles, rig.host.renderer().stats().triangles);
        }
        rig.scene.pause(runner).unwrap();
        for lod_error_px in [1.0, 3.0, 0.0, 2.0] {
            rig.host.settings_mut().lod_error_px = lod_error_px;
            assert!(rig.motion(&camera).iter().all(|motion| motion.length() < 0.002));
        }
    });
}

#[test]
fn a_newcomer_inherits_no_motion_and_one_who_walks_in_has_its_own() {
    validated(|rig| {
        rig.darken();
        let first = rig.runner();
        let (model, run) = (rig.scene.model_of(first).unwrap(), Play::new(ClipId::new(2)).phase(0.4));
        let is_still = |rig: &mut Rig| {
            rig.scene.advance(Duration::from_millis(50));
            rig.motion(&beside()).iter().all(|motion| motion.length() < 0.002)
                && rig.host.renderer().stats().visible > 0
        };
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO).hidden()).unwrap();
        assert!(is_still(rig) && !is_still(rig));
        // It takes the same slot. The others make the buffers grow.
        rig.scene.despawn(first).unwrap();
        let second = rig.scene.spawn(model, Spawn::at(Vec3::Z * 0.5).playing(run)).unwrap();
        let others = rig
            .scene
            .spawn_many(model, (0..1100).map(|at| Spawn::at(Vec3::X * 20.0 * (at - 1) as f32).playing(run)))
            .unwrap();
        assert!(is_still(rig) && !is_still(rig));
        others.into_iter().for_each(|other| rig.scene.despawn(other).unwrap());

        rig.scene.set_hidden(second, true).unwrap();
        rig.motion(&beside());
        rig.scene.set_position(second, Vec3::ZERO).and(rig.scene.set_hidden(second, false)).unwrap();
        assert!(is_still(rig));
        rig.scene.set_position(second, Vec3::Y * 3.2).unwrap();
        let (errors, length) =
            rig.errors(second, [&beside(); 2], |rig| rig.scene.set_position(second, Vec3::ZERO).unwrap());
        assert!(errors[errors.len() * 98 / 100] < 0.002 * length && length > 100.0, "{errors:?} of {length}");
    });
}
