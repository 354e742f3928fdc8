//! A device that runs out of memory, or is lost.

use ash::vk;

use super::showroom::furnish;
use super::*;
use crate::effect::Body;
use crate::gpu::faults::{self, Fault};
use crate::{GpuError, Quality, RenderError, Steering};

const SMALL: [u32; 2] = [48, 27];

fn faulty(test: impl FnOnce(&Gpu)) {
    let gpu = faults::open();
    let log = gpu.validation_log();
    test(&gpu);
    drop(gpu);
    assert!(log.messages().is_empty(), "{}", log.messages()[0]);
}

fn lavish(host: &mut Headless) {
    let settings = host.settings_mut();
    settings.set_quality(Quality::High);
    (settings.shadow_map_size, settings.max_particles, settings.memory_budget_mib) = (256, 256, 8);
}

fn picture(host: &mut Headless, scene: &mut Scene) -> Result<Picture, RenderError> {
    scene.pick([9, 9]);
    host.draw(scene, &street())?;
    host.read_picture()
}

/// Frees all of the renderer's state but its pipelines, which take long to make. Returns the memory that is still held.
fn start_afresh(host: &mut Headless) -> crate::MemoryUse {
    host.finish().unwrap();
    let forget = |renderer: &mut crate::Renderer, _: &_, _: &_| {
        renderer.forget_all_but_pipelines();
        Ok(())
    };
    host.submit(forget).and_then(|()| Ok(host.finish().map(drop)?)).unwrap();
    host.renderer().device().memory_use()
}

#[track_caller]
fn assert_out_of_memory<T>(outcome: Result<T, RenderError>, which: usize) {
    let error = outcome.err();
    assert!(matches!(error, Some(RenderError::Gpu(GpuError::OutOfMemory { .. }))), "call {which}: {error:?}");
}

#[test]
fn each_allocation_fails_in_turn_and_the_scene_is_then_drawn_as_before() {
    faulty(|gpu| {
        let mut host = (0..)
            .find_map(|which| {
                faults::plan(Fault::Allocation, which);
                let made = Headless::new(gpu, SMALL);
                if faults::has_struck() {
                    assert_out_of_memory(made.map_err(Into::into), which);
                    None
                } else {
                    made.ok()
                }
            })
            .unwrap();
        lavish(&mut host);
        let mut scene = host.renderer().new_scene();
        furnish(&mut scene);
        let expected = picture(&mut host, &mut scene).unwrap();
        let memory = start_afresh(&mut host);
        for which in 0.. {
            faults::plan(Fault::Allocation, which);
            let outcome = picture(&mut host, &mut scene);
            if !faults::has_struck() {
                assert!(which > 300 && outcome.is_ok(), "{which}");
                break;
            }
            assert_out_of_memory(outcome, which);
            if which % 16 == 0 {
                host.forget_history();
                assert_eq!(differing(&picture(&mut host, &mut scene).unwrap(), &expected, 0), 0, "call {which}");
            }
            assert_eq!(start_afresh(&mut host), memory, "call {which}");
        }
    });
}

#[test]
fn pipelines_and_samplers_fail_on_their_way_and_the_frame_comes_in_the_end() {
    faulty(|gpu| {
        let mut host = Headless::new(gpu, SMALL).unwrap();
        lavish(&mut host);
        let mut scene = host.renderer().new_scene();
        furnish(&mut scene);
        // What has been made is kept, so each round gets a little farther.
        let rounds = (0..2000).take_while(|round| {
            faults::plan(Fault::Cached, round % 6);
            let outcome = picture(&mut host, &mut scene);
            faults::has_struck().then(|| assert_out_of_memory(outcome, *round)).is_some()
        });
        assert!((40..2000).contains(&rounds.count()));
    });
}

#[test]
fn after_a_lost_device_a_new_one_goes_on_from_the_last_read_back() {
    faulty(|gpu| {
        let mut rig = Rig {
            host: Headless::new(gpu, SMALL).unwrap(),
            scene: Headless::new(gpu, SMALL).unwrap().renderer().new_scene(),
        };
        let [ball, walker, moved] = [(); 3].map(|()| rig.place(fixtures::ball(), Material::default()));
        rig.scene.set_position(ball, vec3(9.0, 50.0, 0.0)).and(rig.scene.add_body(ball, Body::default())).unwrap();
        [walker, moved].iter().for_each(|&it| rig.scene.steer(it, Steering::velocity(Vec3::Z).radius(0.0)).unwrap());
        (0..30).for_each(|_| drop(rig.tick()));
        let (falling, read) = (rig.scene.read_bodies(&[ball]).unwrap(), rig.transforms(&[walker, moved]));
        let falling = falling.get().unwrap().unwrap()[0];
        assert!(read[0].position.z > 0.2 && falling.velocity.y < -4.0);
        (0..30).for_each(|_| drop(rig.tick()));
        let last_drawn = rig.scene.transform(walker).unwrap().position;
        assert!((last_drawn.z - read[0].position.z - 0.5).abs() < 0.01, "{last_drawn}");
        rig.scene.set_position(moved, Vec3::X * 5.0).unwrap();

        let unanswered = rig.scene.read_transforms(&[walker]).unwrap();
        faults::plan(Fault::Submit(vk::Result::ERROR_DEVICE_LOST), 0);
        assert!(matches!(rig.host.draw(&mut rig.scene, &street()), Err(RenderError::Gpu(GpuError::DeviceLost))));
        assert!(unanswered.get().unwrap().is_err());
        validated(|new| {
            new.scene = rig.scene;
            let (again, found) = (new.scene.read_bodies(&[ball]).unwrap(), new.transforms(&[walker, moved]));
            let again = again.get().unwrap().unwrap()[0];
            assert!(found[0].position.distance(last_drawn) < 0.03 && found[1].position.x == 5.0, "{found:?}");
            assert!(
                again.position.distance(falling.position) < 0.1 && again.velocity.distance(falling.velocity) < 0.2,
                "{again:?}"
            );
        });
    });
}

#[test]
fn a_target_without_pixels_is_refused_and_the_old_one_stays() {
    validated(|rig| {
        assert!(matches!(rig.host.resize([0, 9]), Err(GpuError::EmptyTarget)));
        assert_eq!(rig.picture(&street()).size, SIZE);
        assert_eq!(rig.host.size(), SIZE);
    });
}

#[test]
fn what_a_scene_without_a_device_accepts_fits_a_small_device() {
    pretending("discrete=1024,minimum-limits", |rig| {
        rig.host.resize([1920, 1080]).unwrap();
        rig.draw(&street());
        let portable = crate::Scene::new().limits;
        let actual = rig.host.renderer().new_scene().limits;
        assert!(portable.characters <= actual.characters && portable.buffer_bytes <= actual.buffer_bytes);
        assert!(portable.crowd_bytes <= actual.crowd_bytes, "{actual:?}");
        assert!(portable.character_bytes >= actual.character_bytes, "{actual:?}");
    });
}

#[test]
fn a_host_that_is_reopened_draws_the_same_scene_with_the_same_settings() {
    pretending("lost-after=4", |rig| {
        rig.scatter(50, 5.0);
        rig.host.settings_mut().tone_mapper = crate::ToneMapper::Filmic;
        let before = rig.picture(&street());
        let failure = (0..9).find_map(|_| rig.host.draw(&mut rig.scene, &street()).err());
        assert!(matches!(failure, Some(RenderError::Gpu(GpuError::DeviceLost))), "{failure:?}");
        rig.host.reopen().unwrap();
        for _ in 0..4 {
            assert_eq!(differing(&before, &rig.picture(&street()), 0), 0);
        }
    });
}
