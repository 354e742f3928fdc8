//! A level as it is drawn.

use glam::{Quat, Vec3, vec3};

use crate::device_tests::{differing, validated};
use crate::fixtures::{self, levels};
use crate::model::{Image, Material, ModelBuilder, Texture};
use crate::navigation::{Level, LevelBuilder};
use crate::{Camera, Model, Spawn, Transform};

/// A textured, rolling ground of 100 m square and 51,200 triangles.
fn downs() -> Model {
    let mut builder = ModelBuilder::new("downs");
    let texels = (0..256 * 256).flat_map(|at: u32| [(at % 256) as u8, (at / 256) as u8, 40, 255]).collect();
    let texture = Texture::new(builder.add_image(Image::new("map", 256, 256, texels)));
    let point = |uv: glam::Vec2| {
        (vec3(100.0 * uv.x - 50.0, (20.0 * uv.x).sin() * (17.0 * uv.y).cos(), 100.0 * uv.y - 50.0), Vec3::Y)
    };
    fixtures::still(
        &mut builder,
        [(fixtures::sheet(160, point), Material { base_color_texture: Some(texture), ..Material::default() })],
    )
}

#[test]
fn scenery_is_cut_into_chunks_that_share_textures_look_like_the_model_and_are_culled_and_simplified() {
    validated(|rig| {
        let (model, afar) = (downs(), Camera::looking_at(vec3(0.0, 90.0, 70.0), Vec3::ZERO));
        let level = Level::new(&model).unwrap();
        let chunks = &level.0.scenery;
        assert!(chunks.len() >= 8 && chunks[1..].iter().all(|chunk| chunk.model.0.textures.mip_chains.is_empty()));
        rig.scene.set_level(Some(&level)).unwrap();
        let (picture, mask, stats) = (rig.picture(&afar), rig.mask(&afar), rig.draw(&afar));
        assert!(stats.visible == 0 && stats.triangles < 51_200 / 3, "{}", stats.triangles);
        assert!(
            rig.draw(&Camera::looking_at(vec3(35.0, 8.0, 35.0), vec3(36.0, 0.0, 36.0))).scenery_chunks
                < stats.scenery_chunks / 2
        );

        rig.scene.set_level(None).unwrap();
        let whole = rig.add(&model);
        rig.scene.spawn(whole, Spawn::at(Vec3::ZERO)).unwrap();
        rig.host.settings_mut().lod_error_px = 0.0;
        assert!(differing(&picture, &rig.picture(&afar), 12) < 320 * 180 / 100);
        let (exact, width) = (rig.mask(&afar), 320);
        let is_inside = |at: usize| [at - 2, at + 2, at - 2 * width, at + 2 * width].iter().all(|&near| exact[near]);
        assert!(
            (2 * width..exact.len() - 2 * width).all(|at| mask[at] || !is_inside(at)),
            "a crack shows between chunks"
        );
    });
}

#[test]
fn a_model_that_a_level_repeats_is_stored_once_and_looks_as_separate_models_do() {
    validated(|rig| {
        let hut = || levels::model_of(&[levels::wall([1.0, 0.0], [4.0, 1.0])]);
        let (shared, camera) = (hut(), Camera::looking_at(vec3(0.0, 12.0, 16.0), Vec3::ZERO));
        let [instanced, separate] = [true, false].map(|is_shared| {
            let add = |level: LevelBuilder, (x, scale): (f32, f32)| {
                let transform = Transform::at(Vec3::X * x).with_rotation(Quat::from_rotation_y(x)).with_scale(scale);
                level.scenery(&if is_shared { shared.clone() } else { hut() }, transform)
            };
            let places = [(-8.0, 1.5), (-2.0, 1.5), (3.0, 1.0), (7.0, 1.5)];
            let level = places.into_iter().fold(levels::of(&[levels::floor(12.0, 10.0)]), add).build().unwrap();
            rig.scene.set_level(None).unwrap();
            let empty = rig.picture(&camera);
            rig.scene.set_level(Some(&level)).unwrap();
            let picture = rig.picture(&camera);
            assert!(differing(&empty, &picture, 12) > 1000);
            (picture, rig.scene.models.iter().flatten().count())
        });
        assert_eq!((instanced.1, separate.1), (2, 4));
        assert!(differing(&instanced.0, &separate.0, 12) < 30);
    });
}

#[test]
fn a_level_s_wall_occludes_a_crowd_and_casts_a_shadow_and_the_debug_view_shows_its_mesh() {
    validated(|rig| {
        let level =
            Level::new(&levels::model_of(&[levels::floor(30.0, 30.0), [vec3(-30.0, 0.0, 8.0), vec3(30.0, 6.0, 8.3)]]))
                .unwrap();
        rig.scene.set_level(Some(&level)).unwrap();
        rig.scatter(200, 5.0);
        let camera = Camera::looking_at(vec3(0.0, 2.0, 20.0), Vec3::Y);
        rig.draw(&camera);
        assert_eq!(rig.draw(&camera).occluded, 200);
        rig.scene.environment.sun_direction = vec3(0.0, -1.0, 1.0);
        let plain = rig.picture(&camera);
        rig.host.settings_mut().debug.navigation_mesh = true;
        let lined = rig.picture(&camera);
        assert!(differing(&plain, &lined, 40) > 500);
        assert!(plain.rgba[..4 * 320 * 100] == lined.rgba[..4 * 320 * 100], "lines show through the wall");
        rig.host.settings_mut().debug.navigation_mesh = false;
        rig.scene.environment.shadow_distance_m = Some(40.0);
        assert!(differing(&plain, &rig.picture(&camera), 30) > 3000);
    });
}
