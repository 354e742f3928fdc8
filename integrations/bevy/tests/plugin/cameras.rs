//! Bevy's cameras and anti-aliasing.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, RenderTarget, ScalingMode, SubCameraView, Viewport};
use bevy::prelude::*;
use bevy::render::camera::TemporalJitter;
use bevy::render::render_resource::Extent3d;
use bevy_throng::CrowdLayers;
use bevy_throng::prelude::*;

use crate::picture::{self, Picture, is_mostly, pixel_of};
use crate::props::{Drawer, GREEN, RED, block};
use crate::runner::on_stage;
use crate::stage::{SIZE, Stage};

fn tilted() -> Transform {
    block(vec3(0.7, 0.4, 0.0), Vec3::splat(2.0)).with_rotation(Quat::from_euler(EulerRot::XYZ, 0.3, 0.5, 0.2))
}

/// Without MSAA both draw a box into the same pixels.
fn assert_same_pixels(stage: &mut Stage, name: &str, settings: impl Bundle) {
    stage.flood();
    let camera = stage.camera(vec3(1.0, 2.0, 8.0), Vec3::ZERO);
    stage.insert(camera, (Msaa::Off, settings));
    // The wall cuts through the box, which compares their depths too.
    stage.cube(Drawer::Bevy, RED, block(vec3(1.0, 0.0, 0.9), vec3(2.0, 6.0, 0.01)));
    let [bevy, throng] = stage.both_ways(name, GREEN, tilted());
    let (area, differences) = (bevy.mostly(picture::GREEN).len(), bevy.differences(&throng, 40));
    assert!(area > 200 && differences <= 4, "{name}: {differences} pixels differ, of {area}");
}

#[test]
fn a_perspective_camera_puts_the_crowd_where_it_puts_a_mesh() {
    on_stage(|stage| assert_same_pixels(stage, "perspective", ()));
}

#[test]
fn so_does_an_orthographic_one() {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 7.0 };
    let projection = OrthographicProjection {
        scaling_mode,
        viewport_origin: vec2(0.4, 0.6),
        ..OrthographicProjection::default_3d()
    };
    on_stage(|stage| assert_same_pixels(stage, "orthographic", Projection::from(projection)));
}

#[test]
fn so_does_one_that_shows_a_part_of_a_larger_picture() {
    let sub_camera_view = Some(SubCameraView { full_size: 2 * SIZE, offset: vec2(100.0, 30.0), size: SIZE });
    on_stage(move |stage| assert_same_pixels(stage, "sub view", Camera { sub_camera_view, ..default() }));
}

#[test]
fn so_does_one_with_jitter() {
    on_stage(|stage| assert_same_pixels(stage, "jitter", TemporalJitter { offset: vec2(0.45, -0.35) }));
}

#[test]
fn the_crowd_follows_a_resize() {
    on_stage(|stage| {
        stage.flood();
        stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        let cube = stage.cube(Drawer::Throng, GREEN, tilted());
        let small = stage.picture("before a resize").mostly(picture::GREEN).len();
        let target = stage.target.clone();
        let size = Extent3d { width: 251, height: 2 * SIZE.y, ..default() };
        stage.world().resource_mut::<Assets<Image>>().get_mut(&target).unwrap().resize(size);
        let large = stage.picture("after a resize");
        let growth = large.mostly(picture::GREEN).len() as f32 / small as f32;
        assert!(large.0.size() == uvec2(251, 240) && (3.8..4.2).contains(&growth), "it grew {growth} times");
        stage.world().despawn(cube);
        stage.cube(Drawer::Bevy, GREEN, tilted());
        assert_same_bounds(&large, &stage.picture("after a resize Bevy"));
    });
}

#[track_caller]
fn assert_same_bounds(a: &Picture, b: &Picture) {
    let [a, b] = [a, b].map(|picture| picture.bounds(picture::GREEN));
    let gap = |a: UVec2, b: UVec2| a.chebyshev_distance(b);
    assert!(gap(a.min, b.min) <= 1 && gap(a.max, b.max) <= 1, "{a:?} and {b:?}");
}

#[test]
fn a_second_camera_sees_the_crowd_from_its_own_side() {
    on_stage(|stage| {
        stage.flood();
        let sun = DirectionalLight { illuminance: 1000.0, shadow_maps_enabled: true, ..default() };
        stage.spawn((sun, Transform::from_xyz(1.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));
        stage.cube(Drawer::Bevy, RED, block(Vec3::ZERO, vec3(4.0, 4.0, 0.1)));
        stage.cube(Drawer::Throng, GREEN, block(vec3(0.0, 0.0, 1.0), Vec3::ONE));
        stage.camera(vec3(0.0, 0.0, -8.0), Vec3::ZERO);
        let front = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        let other = stage.new_target(uvec2(96, 96));
        stage.insert(front, (RenderTarget::from(other.clone()), Hdr, Camera { order: 1, ..default() }));
        assert_eq!(stage.picture("first camera").mostly(picture::GREEN).len(), 0);
        let picture = stage.picture_of(&other, "second camera");
        assert!(
            is_mostly(picture::GREEN, picture.at(uvec2(48, 48))) && is_mostly(picture::RED, picture.at(uvec2(48, 30)))
        );
    });
}

#[test]
fn a_split_screen_has_the_crowd_in_each_viewport() {
    on_stage(|stage| {
        stage.flood();
        let cameras = [(0, 8.0), (1, -8.0)].map(|(order, z)| {
            let camera = stage.camera(vec3(0.0, 0.0, z), Vec3::ZERO);
            let viewport =
                Viewport { physical_position: uvec2(80 * order, 20), physical_size: uvec2(80, 90), ..default() };
            stage.insert(camera, Camera { order: order as isize, viewport: Some(viewport), ..default() });
            camera
        });
        let place = vec3(1.5, 1.0, 0.0);
        let [bevy, throng] = stage.both_ways("split screen", GREEN, block(place, Vec3::ONE));
        for camera in cameras {
            assert!(is_mostly(picture::GREEN, throng.at(pixel_of(stage.world(), camera, place))));
        }
        assert_same_bounds(&bevy, &throng);
    });
}

#[test]
fn only_cameras_on_the_crowds_layers_see_them() {
    on_stage(|stage| {
        stage.flood();
        let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.insert(camera, RenderLayers::layer(1));
        stage.cube(Drawer::Throng, GREEN, tilted());
        assert_eq!(stage.picture("another layer").mostly(picture::GREEN).len(), 0);
        stage.world().insert_resource(CrowdLayers(RenderLayers::layer(1)));
        assert!(stage.picture("the same layer").mostly(picture::GREEN).len() > 1000);
    });
}

#[test]
fn a_stretched_camera_is_an_error() {
    on_stage(|stage| {
        let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.cube(Drawer::Throng, GREEN, tilted());
        let scaling_mode = ScalingMode::Fixed { width: 5.0, height: 10.0 };
        stage.insert(
            camera,
            Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }),
        );
        stage.expect_error("stretched");
    });
}

/// The pixels that are neither the black background nor the box's green.
fn soft_pixels(picture: &Picture) -> usize {
    let full = picture.pixels().map(|pixel| picture.at(pixel).y).max().unwrap();
    picture.pixels().filter(|&pixel| (25..full - 25).contains(&picture.at(pixel).y)).count()
}

#[test]
fn fxaa_and_taa_smooth_the_crowds_edges() {
    on_stage(|stage| {
        stage.flood();
        let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.insert(camera, (Msaa::Off, Hdr));
        stage.cube(Drawer::Throng, GREEN, tilted());
        let aliased = soft_pixels(&stage.picture("aliased"));
        stage.insert(camera, Fxaa::default());
        let fxaa = soft_pixels(&stage.picture("fxaa"));
        stage.world().entity_mut(camera).remove::<Fxaa>().insert(TemporalAntiAliasing::default());
        stage.run(16);
        let taa = soft_pixels(&stage.picture("taa"));
        assert!(aliased < 10 && fxaa > 60 && taa > 60, "{aliased}, {fxaa} and {taa} soft pixels");
    });
}

#[test]
fn msaa_keeps_bevys_edges_smooth_in_front_of_the_crowd() {
    on_stage(|stage| {
        stage.flood();
        stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.cube(Drawer::Bevy, RED, tilted());
        let [bevy, throng] = stage.both_ways("msaa", GREEN, block(vec3(0.0, 0.0, -3.0), vec3(30.0, 30.0, 1.0)));
        let is_mixed = |color: IVec3| color.x > 90 && color.y > 90;
        let mixed = throng.pixels().filter(|&pixel| is_mixed(throng.at(pixel))).count();
        assert!(
            mixed > 50 && bevy.differences(&throng, 20) == 0,
            "{mixed} mixed, {} differ",
            bevy.differences(&throng, 20)
        );
    });
}

#[test]
fn a_moving_character_has_the_motion_vectors_of_a_mesh() {
    on_stage(|stage| {
        stage.flood();
        let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.insert(camera, (Msaa::Off, bevy::core_pipeline::prepass::MotionVectorPrepass));
        let [bevy, throng] = [Drawer::Bevy, Drawer::Throng].map(|drawer| {
            let cube = stage.cube(drawer, GREEN, block(Vec3::ZERO, Vec3::splat(3.0)));
            let mover = match drawer {
                Drawer::Bevy => cube,
                Drawer::Throng => stage.spawn((Character::driving((cube, 0)), block(Vec3::ZERO, Vec3::splat(3.0)))),
            };
            stage.picture("before moving");
            for _ in 0..6 {
                stage.world().get_mut::<Transform>(mover).unwrap().translation += vec3(0.1, 0.05, 0.0);
                stage.run(1);
            }
            let motion = stage.motion_in_the_middle();
            stage.world().despawn(cube);
            motion
        });
        assert!(bevy.length() > 0.01 && throng.distance(bevy) < 0.02 * bevy.length(), "{bevy} and {throng}");
    });
}
