//! The memory budget, and which memory things are put in.

use ash::vk::Format;

use super::*;
use crate::gpu::{Image, ImageDesc};

const MIB: u64 = 1 << 20;

fn overview() -> Camera {
    Camera::looking_at(vec3(0.0, 6.0, 16.0), Vec3::ZERO)
}

/// Characters that each need a pose of their own, at full detail.
fn exact_crowd(rig: &mut Rig, count: usize) {
    rig.scatter(count, 12.0);
    rig.host.settings_mut().lod_error_px = 0.0;
    rig.host.settings_mut().occlusion_culling = false;
}

#[test]
fn the_budget_comes_from_the_device_and_staging_stays_out_of_its_memory() {
    pretending("discrete=1024", |rig| {
        rig.scatter(2000, 40.0);
        let stats = rig.draw(&street());
        assert_eq!(stats.memory_budget_bytes, 800 * MIB);
        let [own, host, host_visible] = rig.host.renderer().device().bytes_by_heap()[..] else { panic!() };
        assert!(own >= stats.memory.on_device() && host >= stats.memory.transfer && host_visible == 0);
    });
    validated(|rig| assert!(rig.draw(&street()).memory_budget_bytes >= 256 * MIB));
}

#[test]
fn images_and_models_count_against_the_budget() {
    validated(|rig| {
        exact_crowd(rig, 400);
        rig.host.settings_mut().device_memory_mib = Some(96);
        let roomy = rig.draw(&overview());
        rig.scene.environment.shadow_distance_m = Some(1.0);
        rig.host.settings_mut().shadow_map_size = 2560;
        let tight = rig.draw(&overview());
        assert!(tight.memory.picture > 60 * MIB && tight.degraded > roomy.degraded + 20, "{tight:?} after {roomy:?}");
        assert!([&roomy, &tight].iter().all(|stats| stats.memory.on_device() <= 96 * MIB), "{:?}", tight.memory);
        assert_eq!(tight.visible, roomy.visible);
    });
}

#[test]
fn pools_keep_to_their_share_of_the_budget() {
    validated(|rig| {
        rig.shrink();
        rig.host.settings_mut().device_memory_mib = Some(32);
        rig.scene.add_emitter(particles::motes(1_000_000)).unwrap();
        let stats = rig.tick();
        assert_eq!((stats.particles, stats.dropped_particles), (131_072, 1_000_000 - 131_072));
        assert!(stats.memory.on_device() < 16 * MIB, "{:?}", stats.memory);
    });
}

#[test]
fn a_crowd_that_a_shrinking_budget_has_no_room_for_is_still_drawn_but_cannot_grow() {
    validated(|rig| {
        let first = rig.scatter(20_000, 100.0)[0];
        let model = rig.scene.model_of(first).unwrap();
        let before = rig.draw(&street());
        rig.host.settings_mut().device_memory_mib = Some(2);
        let after = rig.draw(&street());
        assert_eq!(after.visible + after.occluded, before.visible + before.occluded);
        assert!(matches!(rig.scene.spawn(model, Spawn::at(Vec3::ZERO)), Err(crate::SceneError::Full { .. })));
    });
}

#[test]
fn what_does_not_fit_the_device_s_own_memory_goes_to_the_host_s() {
    let mut pictures = Vec::new();
    for own_mib in [1024, 64] {
        pretending(&format!("discrete={own_mib}"), |rig| {
            rig.scatter(20, 4.0);
            rig.scene.environment.shadow_distance_m = Some(20.0);
            // The application insists on more than there is.
            rig.host.settings_mut().device_memory_mib = Some(512);
            rig.host.settings_mut().shadow_map_size = 3072;
            pictures.push(rig.picture(&street()));
            assert_eq!(rig.host.renderer().stats().spilled_bytes > 0, own_mib == 64);
            let [own, _, host_visible] = rig.host.renderer().device().bytes_by_heap()[..] else { panic!() };
            assert!(
                own <= own_mib * MIB && host_visible == 0 && rig.host.renderer().stats().memory.on_device() > 64 * MIB
            );
        });
    }
    assert_eq!(differing(&pictures[0], &pictures[1], 0), 0);
}

#[test]
fn a_device_whose_budget_the_images_use_up_still_takes_a_crowd_and_draws_it_as_asked() {
    pretending("discrete=64", |rig| {
        rig.scene.environment.shadow_distance_m = Some(20.0);
        rig.host.settings_mut().shadow_map_size = 2560;
        rig.draw(&street());
        let short = rig.draw(&street());
        assert!(short.memory.picture > short.memory_budget_bytes, "{short:?}");
        for character in rig.scatter(200, 9.0) {
            rig.scene.steer(character, crate::Steering::velocity(Vec3::X)).unwrap();
        }
        assert_eq!(rig.draw(&street()).degraded, 0);
    });
}

#[test]
fn the_room_for_poses_grows_past_the_binding_range_when_a_frame_is_short_of_it() {
    pretending("binding-range=8192", |rig| {
        exact_crowd(rig, 150);
        let frames: Vec<_> = (0..4).map(|_| rig.draw(&overview())).collect();
        assert!(frames[0].degraded > 0 && frames[3].degraded == 0, "{frames:?}");
        assert!(u64::from(frames[3].skinned_vertices) * 16 > 8 * MIB, "{:?}", frames[3]);
    });
}

#[test]
fn a_large_attachment_has_an_allocation_of_its_own_and_a_texture_shares_one() {
    pretending("discrete=1024", |rig| {
        let device = rig.host.renderer().device();
        let taken_by = |desc| {
            let before = device.bytes_by_heap()[0];
            let _image = Image::new(device, "large", desc).unwrap();
            device.bytes_by_heap()[0] - before
        };
        assert!((4 * MIB..5 * MIB).contains(&taken_by(ImageDesc::attachment([1024; 2], Format::R8G8B8A8_UNORM))));
        assert_eq!(taken_by(ImageDesc::texture([1024; 2], Format::R8G8B8A8_UNORM, 1)), 0);
    });
}

#[test]
fn pretended_memory_is_full_of_junk_and_shows_the_host_nothing_until_it_is_invalidated() {
    pretending("junk,non-coherent", |rig| {
        rig.draw(&street());
        let (unwritten, copy) = rig.reach_in(|recorder, _| {
            let unwritten = HostBuffer::for_readback(recorder.device, "unwritten", 4)?;
            Ok((unwritten, recorder.read_back_run(&Buffer::<f32>::new(recorder.device, "new", 1)?, 0..1)?))
        });
        assert!(copy.to_vec::<f32>()[0].is_nan());
        assert_eq!(unwritten.mapped(), [0xa5; 4]);
    });
}
