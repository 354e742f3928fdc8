//! Buffers that pass the device's binding range.

use super::*;
use crate::effect::Emitter;
use crate::{Antialiasing, Steering};

/// Steers a crowd whose transforms, agents, instances and particles each take more than a mebibyte.
fn picture_of_a_large_scene(rig: &mut Rig) -> (Picture, FrameStats) {
    rig.scene.environment.shadow_distance_m = Some(60.0);
    rig.host.settings_mut().antialiasing = Antialiasing::Temporal;
    rig.host.settings_mut().lod_error_px = 4.0;
    let model = rig.add(&fixtures::slider());
    // The last slots, which are in the last pages, are nearest to the camera.
    let spawn = |at: usize| {
        let place = vec3((at % 200) as f32 * 2.1 - 210.0, 0.5, (at / 200) as f32 * 2.1 - 420.0);
        Spawn::at(place).playing(Play::new(ClipId::new(0))).tinted(Dice(at as u64 * 7919).vector().abs())
    };
    let characters = rig.scene.spawn_many(model, (0..40_000).map(spawn)).unwrap();
    for &character in &characters[28_000..] {
        rig.scene.steer(character, Steering::velocity(Vec3::Z * 3.0)).unwrap();
    }
    rig.scene.add_emitter(Emitter { burst: 50_000, size_m: 0.02.into(), ..Emitter::at(Vec3::Y * 3.0) }).unwrap();
    let camera = Camera::looking_at(vec3(0.0, 9.0, 14.0), vec3(0.0, 0.0, -9.0));
    for frame in 0..3 {
        rig.go_to(Duration::ZERO, 4 * frame, 60);
        rig.draw(&camera);
    }
    (rig.host.read_picture().unwrap(), rig.host.renderer().stats().clone())
}

#[cfg_attr(test, test)]
pub(super) fn a_scene_in_paged_buffers_gives_the_same_picture() {
    let mut whole = None;
    pretending("", |rig| whole = Some(picture_of_a_large_scene(rig)));
    let (whole_picture, whole) = whole.unwrap();
    pretending("binding-range=1024", |rig| {
        let (picture, paged) = picture_of_a_large_scene(rig);
        assert!(rig.host.renderer().new_scene().limits.characters >= 40_000 && whole.visible > 10_000, "{whole:?}");
        let counts = |stats: &FrameStats| (stats.visible, stats.triangles, stats.particles, stats.degraded);
        assert_eq!(counts(&paged), counts(&whole));
        // Where two surfaces meet at one depth, the order of drawing decides.
        assert!(differing(&whole_picture, &picture, 1) <= 10);
    });
}

/// The validation layer checks each rewritten shader against the rules of SPIR-V.
#[test]
fn every_array_of_every_shader_can_be_paged() {
    use crate::gpu::{Pipeline, PipelineDesc};
    validated(|rig| {
        let mut seen = std::collections::HashSet::new();
        for desc in showroom::every_pipeline(rig.host.renderer()) {
            for (shader, _) in desc.shaders().filter(|(shader, _)| seen.insert(shader.name)) {
                let arrays = shader.interface().bindings.iter().filter(|binding| binding.stride.is_some());
                let pagings =
                    arrays.map(|binding| throng_shaders::Paging { slot: binding.slot, pages: 2, elements: 256 });
                // As many at a time as the least device has descriptors to spare.
                for some in Vec::from_iter(pagings).chunks(10) {
                    let desc = PipelineDesc { pagings: some.to_vec(), ..desc.clone() };
                    Pipeline::new(rig.host.renderer().device(), &desc, &|shader| shader.words()).unwrap();
                }
            }
        }
        assert!(seen.len() > 80);
    });
}
