//! A frame's three phases, recorded into command buffers of their own.

use throng::effect::Emitter;
use throng::{Antialiasing, Misuse, Steering};

use super::*;

const FRAME_TIME: Duration = Duration::from_millis(50);

fn two_views() -> [View; 2] {
    let mut side = View::new(Camera::looking_at(vec3(8.0, 2.0, -3.0), Vec3::Y));
    side.id = 1;
    [View::new(camera()), side]
}

/// Walkers, one of whom is steered, and a burst of particles. Each `number` gives a different scene.
fn lively_scene(number: u32) -> (Scene, CharacterId) {
    let mut scene = Scene::new();
    let crowd = walkers(&mut scene, &CHARACTER, 10 + 20 * number).unwrap();
    scene.steer(crowd[0], Steering::velocity(Vec3::Z * (1 + number) as f32)).unwrap();
    let mut burst = Emitter::at(Vec3::Y);
    burst.rate_per_s = 0.0;
    burst.burst = 100 << number;
    burst.lifetime_s = 9.0.into();
    scene.add_emitter(burst).unwrap();
    (scene, crowd[0])
}

/// With a history for each view, and pictures that repeat.
fn temporal_rig(host: &Host) -> Rig<'_> {
    let mut rig = Rig::new(host, &host.lent, 0);
    rig.renderer.settings.antialiasing = Antialiasing::Temporal;
    rig.renderer.settings.repeatable_particles = true;
    rig
}

fn draw_each(recording: &mut Recording, targets: &[Image; 2]) -> Result<(), RenderError> {
    for (view, target) in two_views().iter().zip(targets) {
        unsafe { recording.draw(view, &target.lend(Layout::GENERAL)) }?;
    }
    Ok(())
}

fn pictures(targets: &[Image; 2]) -> [Vec<[u8; 4]>; 2] {
    targets.each_ref().map(|target| unsafe { target.read() }.unwrap())
}

#[track_caller]
fn assert_misuse<T: std::fmt::Debug>(outcome: Result<T, RenderError>, expected: Misuse) {
    assert!(matches!(outcome, Err(RenderError::Gpu(GpuError::Invalid { cause })) if cause == expected), "{outcome:?}");
}

#[test]
fn three_command_buffers_draw_two_views_of_two_scenes_as_each_scene_is_drawn_alone() {
    const FRAMES: u64 = 5;
    with_host(|host| {
        let mut rig = temporal_rig(host);
        let targets = [(); 2].map(|()| [(); 2].map(|()| rig.target(SIZE)));
        let renderer = &mut rig.renderer;
        let mut scenes = [0, 1].map(lively_scene);
        let mut answers = Vec::new();
        // Nothing waits in this loop, so all the frames are in flight at once.
        for frame in 0..FRAMES {
            answers.clear();
            let simulate = |commands| {
                for (scene, steered) in &mut scenes {
                    scene.advance(FRAME_TIME);
                    answers.push(scene.read_transforms(&[*steered])?);
                    unsafe { renderer.record_simulation(commands, scene, &two_views()[0], SIZE) }?;
                }
                Ok(())
            };
            host.submit(simulate).unwrap();
            let view = |commands| {
                for ((scene, _), targets) in scenes.iter().zip(&targets) {
                    unsafe { renderer.record_views(commands, scene, |recording| draw_each(recording, targets)) }?;
                }
                Ok(())
            };
            host.submit(view).unwrap();
            assert_eq!(renderer.frames_recorded(), frame, "a frame counts only once it has ended");
            host.submit(|commands| Ok(unsafe { renderer.record_finish(commands) }?)).unwrap();
        }
        host.wait().unwrap();
        unsafe { renderer.frames_finished(renderer.frames_recorded()) };
        assert_eq!((renderer.stats().frame, renderer.stats().particles), (FRAMES - 1, 300));

        for (number, (targets, answer)) in (0..).zip(targets.iter().zip(answers)) {
            let mut alone = temporal_rig(host);
            let (scene, steered) = lively_scene(number);
            alone.scene = scene;
            let own_targets = [(); 2].map(|()| alone.target(SIZE));
            for _ in 0..FRAMES {
                alone.scene.advance(FRAME_TIME);
                alone.frame(|recording, _| draw_each(recording, &own_targets)).unwrap();
            }
            assert!(pictures(targets) == pictures(&own_targets), "scene {number}");
            let place = answer.get().unwrap().unwrap()[0].position;
            assert!(place.z > 0.01 && place == alone.scene.transform(steered).unwrap().position, "{place}");
        }
        let [[a, b], [c, d]] = targets.each_ref().map(pictures);
        assert!(a != b && a != c && b != d && c != d);
    });
}

#[test]
fn a_scene_is_whole_when_a_later_one_s_sync_moves_its_models() {
    validated(20, |rig| {
        let view = View::new(camera());
        let target = rig.target(SIZE);
        // Its models come first in the buffers that all models share, and leave holes there.
        let mut other = Scene::new();
        let models = [(); 2].map(|()| other.add_model(&character().unwrap()).unwrap());
        let mut draw_both = |other: &mut Scene| {
            let Rig { host, renderer, scene, .. } = &mut *rig;
            let is_first = renderer.frames_recorded() == 0;
            let frame = |commands| unsafe {
                let order = if is_first { [other, &mut *scene] } else { [&mut *scene, other] };
                order.into_iter().try_for_each(|each| renderer.record_simulation(commands, each, &view, SIZE))?;
                renderer
                    .record_views(commands, scene, |recording| recording.draw(&view, &target.lend(Layout::GENERAL)))?;
                Ok(renderer.record_finish(commands)?)
            };
            host.submit(frame).unwrap();
            unsafe { target.read::<[u8; 4]>() }.unwrap()
        };
        let before = draw_both(&mut other);
        models.into_iter().for_each(|model| other.remove_model(model).unwrap());
        assert!(draw_both(&mut other) == before);
    });
}

#[test]
fn a_view_shows_the_scene_as_it_was_simulated_and_later_changes_wait_for_the_next_frame() {
    validated(20, |rig| {
        let view = View::new(camera());
        let before = rig.picture(&view);
        let target = rig.target(SIZE);
        let Rig { host, renderer, scene, crowd } = rig;
        let frame = |commands| unsafe {
            renderer.record_simulation(commands, scene, &view, SIZE)?;
            crowd.iter().try_for_each(|&character| scene.despawn(character))?;
            scene.environment.exposure *= 4.0;
            renderer.record_views(commands, scene, |recording| recording.draw(&view, &target.lend(Layout::GENERAL)))?;
            Ok(renderer.record_finish(commands)?)
        };
        host.submit(frame).unwrap();
        assert!(unsafe { target.read::<[u8; 4]>() }.unwrap() == before);
        assert!(rig.picture(&view) != before && rig.renderer.stats().visible == 0);
    });
}

#[test]
fn an_application_s_kernel_moves_characters_within_the_simulate_phase() {
    validated(100, |rig| {
        let Rig { host, renderer, scene, crowd } = rig;
        crowd.iter().for_each(|&character| scene.set_position(character, Vec3::X * 900.0).unwrap());
        let view = View::new(camera());
        let circle = Pipeline::compute(host, &EXAMPLES_CIRCLE_COMP).unwrap();
        let simulate = |commands| unsafe {
            Ok(renderer.record_simulation_with(commands, scene, &view, SIZE, |buffers| {
                circle.bind(commands, &[buffers.transforms], &[0, 100, 2f32.to_bits()]).unwrap();
                host.lent.device.cmd_dispatch(commands, 2, 1, 1);
            })?)
        };
        host.submit(simulate).unwrap();
        let view_and_finish = |commands| unsafe {
            renderer.record_views(commands, scene, |recording| recording.skin(&view, SIZE, &[], false))?;
            Ok(renderer.record_finish(commands)?)
        };
        host.submit(view_and_finish).unwrap();
        host.wait().unwrap();
        unsafe { renderer.frames_finished(renderer.frames_recorded()) };
        assert_eq!(renderer.stats().visible, 100);
    });
}

#[test]
fn phases_out_of_order_are_refused_and_leave_the_frame_whole() {
    validated(10, |rig| {
        let view = View::new(camera());
        let before = rig.picture(&view);
        let target = rig.target(SIZE);
        let Rig { host, renderer, scene, .. } = rig;
        let nothing = |_: &mut Recording| Ok::<_, RenderError>(());
        let frame = |commands| unsafe {
            renderer.record_finish(commands)?;
            assert_misuse(renderer.record_views(commands, scene, nothing), Misuse::NotSimulated);
            renderer.record_simulation(commands, scene, &view, SIZE)?;
            assert_misuse(renderer.record_simulation(commands, scene, &view, SIZE), Misuse::SimulatedTwice);
            assert_misuse(renderer.record_views(commands, &Scene::new(), nothing), Misuse::NotSimulated);
            assert_misuse(renderer.record(commands, &mut Scene::new(), nothing), Misuse::FrameStillOpen);
            let characters = renderer.record_views(commands, scene, |recording| recording.characters());
            assert_misuse(characters, Misuse::CharactersAfterSimulation);
            let draw = |recording: &mut Recording| recording.draw(&view, &target.lend(Layout::GENERAL));
            renderer.record_views(commands, scene, draw)?;
            assert_misuse(renderer.record_views(commands, scene, draw), Misuse::ViewIdInUse { id: 0 });
            Ok(renderer.record_finish(commands)?)
        };
        host.submit(frame).unwrap();
        assert!(unsafe { target.read::<[u8; 4]>() }.unwrap() == before);
        assert_eq!(rig.renderer.frames_recorded(), 2);
    });
}

#[test]
fn after_an_error_of_the_device_the_rest_of_the_frame_fails_and_the_next_is_whole() {
    validated(10, |rig| {
        let view = View::new(camera());
        let before = rig.picture(&view);
        let target = rig.target(SIZE);
        let Rig { host, renderer, scene, crowd } = rig;
        let answer = scene.read_transforms(crowd).unwrap();
        let size = std::mem::replace(&mut renderer.settings.shadow_map_size, 1 << 20);
        let is_too_large = |outcome| matches!(outcome, Err(RenderError::Gpu(GpuError::TooLarge { .. })));
        let frame = |commands| unsafe {
            renderer.record_simulation(commands, scene, &view, SIZE)?;
            let draw = |recording: &mut Recording| recording.draw(&view, &target.lend(Layout::GENERAL));
            assert!(is_too_large(renderer.record_views(commands, scene, draw)));
            assert!(is_too_large(renderer.record_simulation(commands, &mut Scene::new(), &view, SIZE)));
            assert!(is_too_large(renderer.record_finish(commands)));
            Ok(())
        };
        host.submit(frame).unwrap();
        assert!(answer.get().is_some_and(|answer| answer.is_err()));
        rig.renderer.settings.shadow_map_size = size;
        assert!(rig.picture(&view) == before);
    });
}
