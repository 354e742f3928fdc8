//! Pipelines that are made ahead of their frames.

use super::showroom::furnish;
use super::*;
use crate::Quality;

#[test]
fn after_a_warm_up_no_frame_makes_a_pipeline_and_the_scene_has_lost_nothing() {
    validated(|rig| {
        furnish(&mut rig.scene);
        rig.scene.add_emitter(particles::motes(77)).unwrap();
        let crowd = rig.scatter(200, 9.0);
        let asked = rig.scene.read_transforms(&crowd[..1]).unwrap();
        let mut settings = rig.host.settings().clone();
        settings.set_quality(Quality::Low);
        let memory = rig.host.renderer().device().memory_use();
        let warm_up = rig.host.warm_up(&rig.scene, &settings).unwrap();
        warm_up.wait().unwrap();
        assert!(warm_up.is_finished() && warm_up.progress() == 1.0 && asked.get().is_none());
        assert_eq!(rig.host.renderer().device().memory_use(), memory);

        let counts = rig.host.renderer().gpu().pipeline_counts();
        assert!(counts.made > 50, "{counts:?}");
        *rig.host.settings_mut() = settings;
        assert!(rig.tick().particles >= 77 && asked.get().unwrap().is_ok());
        // What happens only now and then: scattered changes, a first fade, a pick, and sorting the cells again.
        for (frame, &character) in crowd.iter().take(70).enumerate() {
            for &moved in crowd.iter().step_by(2) {
                rig.scene.set_position(moved, Vec3::X * frame as f32).unwrap();
            }
            rig.scene.play(character, Play::new(ClipId::new(1)).fade(0.2, crate::curve::Easing::Linear)).unwrap();
            if frame == 30 {
                rig.scene.pick([9, 9]);
            }
            assert_eq!(rig.tick().pipelines_made, 0, "frame {frame}");
        }
        assert_eq!(rig.host.renderer().gpu().pipeline_counts(), counts);

        rig.host.settings_mut().bloom = 0.1;
        assert!(rig.tick().pipelines_made > 0);
    });
}

#[test]
fn dropping_a_renderer_stops_its_warm_up() {
    let mut warm_up = None;
    validated(|rig| {
        let settings = rig.host.settings().clone();
        warm_up = rig.host.warm_up(&rig.scene, &settings).ok();
    });
    assert!(warm_up.unwrap().is_finished());
}
