//! Pointers hover over characters.

use bevy::camera::{NormalizedRenderTarget, Viewport};
use bevy::picking::backend::HitData;
use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::{Location, PointerId, PointerLocation};
use bevy::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::throng::CharacterId;

use crate::picture::pixel_of;
use crate::runner::on_stage;
use crate::stage::Stage;

const POINTER: PointerId = PointerId::Touch(7);

fn hover(stage: &mut Stage, pointer: Entity, pixel: UVec2) -> Option<(Entity, HitData)> {
    let target = NormalizedRenderTarget::Image(stage.target.clone().into());
    stage.insert(pointer, PointerLocation::new(Location { target, position: pixel.as_vec2() + 0.5 }));
    stage.run(8);
    stage.world().resource::<HoverMap>()[&POINTER].iter().next().map(|(&entity, hit)| (entity, hit.clone()))
}

#[test]
fn a_pointer_finds_the_character_under_it_through_either_camera() {
    on_stage(|stage| {
        let cameras = [(0, 8.0), (1, -8.0)].map(|(order, z)| {
            let camera = stage.camera(vec3(0.0, 0.0, z), Vec3::ZERO);
            let position = uvec2(80 - 80 * order, 20);
            let viewport = Some(Viewport { physical_position: position, physical_size: uvec2(80, 90), ..default() });
            stage.insert(camera, Camera { order: order as isize, viewport, ..default() });
            (camera, z)
        });
        let (model, places) = (stage.cube_model(), [vec3(-1.5, 1.0, 0.0), vec3(1.5, -1.0, 0.0)]);
        let crowd = stage.crowd(Crowd::new(model, places.map(Member::at)));
        let entities = [crowd, stage.spawn(Character::following((crowd, 1)))];
        let (pointer, members) = (stage.spawn(POINTER), stage.members(crowd));
        stage.picture("picking");
        for (camera, z) in cameras {
            for index in 0..2 {
                let front = places[index] + Vec3::Z * 0.5 * f32::signum(z);
                let pixel = pixel_of(stage.world(), camera, front);
                let (entity, hit) = hover(stage, pointer, pixel).unwrap_or_else(|| panic!("nothing is at {pixel}"));
                assert_eq!((entity, hit.camera), (entities[index], camera));
                assert_eq!(hit.extra_as::<CharacterId>(), Some(&members[index]));
                assert!(hit.position.unwrap().distance(front) < 0.15 && (hit.depth - 7.6).abs() < 0.3, "{hit:?}");
            }
            let between = pixel_of(stage.world(), camera, Vec3::ZERO);
            assert!(hover(stage, pointer, between).is_none());
        }
    });
}
