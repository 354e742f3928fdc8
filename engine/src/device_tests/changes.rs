//! What changes to a scene cost, and that they arrive.

use super::*;
use crate::model::{Image, Material, Texture};

#[test]
fn a_change_uploads_only_its_own_field() {
    validated(|rig| {
        let characters = rig.scatter(5000, 500.0);
        rig.draw(&street());
        let idle = rig.draw(&street()).upload_bytes;
        rig.scene.set_tint(characters[77], Vec3::X).unwrap();
        assert_eq!(rig.draw(&street()).upload_bytes - idle, 12);
        rig.scene.pause(characters[78]).unwrap();
        // A playback and a transform each bring 8 bytes that say whose bounds to refit.
        assert_eq!(rig.draw(&street()).upload_bytes - idle, 24 + 8);
        [5, 900, 4999].into_iter().for_each(|at| rig.scene.set_position(characters[at], Vec3::ZERO).unwrap());
        assert_eq!(rig.draw(&street()).upload_bytes - idle, 3 * (48 + 8));
    });
}

#[test]
fn hiding_despawning_and_growing_show_in_the_next_frame() {
    validated(|rig| {
        let (model, camera) = (rig.add(&fixtures::slider()), Camera::looking_at(Vec3::Z * 10.0, Vec3::ZERO));
        let pair = rig.scene.spawn_many(model, [-2.0, 2.0].map(|x| Spawn::at(Vec3::X * x))).unwrap();
        let both = count(&rig.mask(&camera));
        rig.scene.set_hidden(pair[0], true).unwrap();
        assert_eq!(count(&rig.mask(&camera)), both / 2);
        rig.scene.spawn_many(model, vec![Spawn::at(Vec3::Z * 50.0); 5000]).unwrap();
        rig.scene.set_hidden(pair[0], false).unwrap();
        assert_eq!(count(&rig.mask(&camera)), both);
        rig.scene.despawn(pair[1]).unwrap();
        assert_eq!(count(&rig.mask(&camera)), both / 2);
        rig.scene.remove_model(model).unwrap();
        assert!(both > 400 && count(&rig.mask(&camera)) == 0);
    });
}

#[test]
fn a_scene_survives_other_scenes_other_renderers_and_a_failed_frame() {
    validated(|rig| {
        rig.scatter(20, 4.0);
        let first = rig.picture(&street());
        let mut other = rig.host.renderer().new_scene();
        rig.host.draw(&mut other, &street()).unwrap();
        assert_eq!(differing(&first, &rig.picture(&street()), 0), 0);

        let mut second = Headless::new(rig.host.renderer().gpu(), SIZE).unwrap();
        second.draw(&mut rig.scene, &street()).unwrap();
        assert_eq!(differing(&first, &second.read_picture().unwrap(), 0), 0);

        (rig.scene.environment.shadow_distance_m, rig.host.settings_mut().shadow_map_size) = (Some(9.0), 1 << 20);
        let failure = rig.host.draw(&mut rig.scene, &street()).unwrap_err().to_string();
        assert!(failure.starts_with("shadow atlas needs 1048576 pixels a side"), "{failure}");
        rig.scene.environment.shadow_distance_m = None;
        assert_eq!(differing(&first, &rig.picture(&street()), 0), 0);
    });
}

#[test]
fn a_large_model_arrives_over_several_frames_and_its_memory_is_returned() {
    let texture = Some(Texture::new(crate::model::ImageId::new(0)));
    let mut builder = fixtures::cube(Material { base_color_texture: texture, ..fixtures::unlit(Vec3::ONE) });
    builder.add_image(Image::new("green", 2100, 2050, [0, 200, 0, 255].repeat(2100 * 2050)));
    let large = builder.build().unwrap();
    let [plain, compressed] =
        [false, true].map(|compresses| crate::Preparer::new().compress_textures(compresses).prepare(&large).unwrap());
    let mut options = setup::current().options;
    assert_arrives_in_six_frames(&options, &plain, 4);
    options.pretend = "no-optional-features".parse().unwrap();
    assert_arrives_in_six_frames(&options, &compressed, 4);
    options.pretend = "discrete=1024".parse().unwrap();
    assert_arrives_in_six_frames(&options, &compressed, 1);
}

/// `large` is a green cube.
#[cfg(test)]
fn assert_arrives_in_six_frames(options: &GpuOptions, large: &PreparedModel, limit_mib: u32) {
    let limit_bytes = u64::from(limit_mib) << 20;
    validated_on(options, |rig| {
        let camera = Camera::looking_at(Vec3::Z * 2.0, Vec3::ZERO);
        rig.host.settings_mut().upload_limit_mib = Some(limit_mib);
        let empty = rig.draw(&camera).device_memory_bytes;
        let model = rig.scene.add_model(large).unwrap();
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let frames: Vec<_> = (0..7).map(|_| rig.draw(&camera)).collect();
        assert_eq!(
            frames.iter().map(|stats| (stats.pending_models, stats.visible)).collect::<Vec<_>>(),
            [&[(1, 0); 5][..], &[(0, 1); 2]].concat()
        );
        assert!(frames.iter().all(|stats| stats.upload_bytes < limit_bytes + 40_000));
        assert_eq!(pixel(&rig.picture(&camera), 160, 90), [0, 200, 0]);

        rig.scene.remove_model(model).unwrap();
        let after = (0..4).map(|_| rig.draw(&camera).device_memory_bytes).last().unwrap();
        assert!(frames[6].memory.models >= 5 * limit_bytes && after <= empty, "{empty} then {after}");
    });
}

#[cfg_attr(test, test)]
pub(super) fn scattered_changes_arrive_and_leave_their_neighbours_alone() {
    validated(|rig| {
        let characters = rig.scatter(1000, 500.0);
        let steady = [0, 1].map(|_| rig.draw(&street()))[1].dispatches;
        for (at, &character) in characters.iter().enumerate().step_by(3) {
            rig.scene.set_position(character, Vec3::splat(at as f32)).unwrap();
            rig.scene.set_tint(character, Vec3::Y).unwrap();
        }
        // A scatter for each of the two fields, and the refit of the cells.
        assert_eq!(rig.draw(&street()).dispatches, steady + 3);
        assert_eq!(
            rig.download(|all| &all.scene.gpu.characters.transforms)[..1000],
            rig.scene.characters.transforms[..]
        );
        assert_eq!(rig.download(|all| &all.scene.gpu.characters.looks)[..1000], rig.scene.characters.looks[..]);
    });
}

#[test]
fn one_character_takes_little_memory() {
    validated(|rig| {
        let empty = rig.draw(&street()).device_memory_bytes;
        rig.scatter(1, 1.0);
        assert!(rig.draw(&street()).device_memory_bytes <= empty + (16 << 20));
    });
}
