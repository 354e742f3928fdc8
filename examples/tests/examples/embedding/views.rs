//! Several views of a frame, and what an application does between them.

use throng::Antialiasing;

use super::*;

#[test]
fn characters_out_of_view_cast_into_the_application_s_maps_at_both_depths() {
    validated(30, |rig| {
        let away = View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), vec3(0.0, 1.0, 9.0)));
        let mut sun = Camera::looking_at(vec3(4.0, 9.0, 6.0), vec3(0.0, 1.0, -1.5)).orthographic(12.0);
        sun.far_m = 30.0;
        for (order, size) in ORDERS.into_iter().flat_map(|order| [(order, [256; 2]), (order, [400, 200])]) {
            let (shadow, [_, map]) =
                (ShadowView::new(View::new(sun).clip_from_world(size, order), size), rig.blank(size, order));
            rig.frame(|frame, _| unsafe {
                frame.cast_shadows(&away, SIZE, &[(shadow, map.lend(Layout::GENERAL))], order)
            })
            .unwrap();
            assert_same_depth(&unsafe { map.read() }.unwrap(), &rig.own_depth(&away, Some(shadow), order));
            assert_eq!(rig.renderer.stats().visible, 0);
        }
    });
}

#[test]
fn sixteen_shadow_views_in_one_call_are_what_each_is_alone_in_perspective_or_not() {
    validated(30, |rig| {
        let away = View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), vec3(0.0, 1.0, 9.0)));
        let order = DepthOrder::Reversed;
        let shadow_views = Vec::from_iter((0..16).map(|number| {
            let (sin, cos) = (number as f32).sin_cos();
            let mut light = Camera::looking_at(vec3(6.0 * sin, 4.0, 6.0 * cos - 1.5), vec3(0.0, 1.0, -1.5));
            (light.near_m, light.far_m) = (0.5, 30.0);
            let light = if number % 4 == 0 { light.orthographic(9.0) } else { light };
            let size = [192, 128 + 8 * number];
            ShadowView::new(View::new(light).clip_from_world(size, order), size)
        }));
        let maps = Vec::from_iter(shadow_views.iter().map(|shadow| rig.blank(shadow.size, order)));
        let lent = Vec::from_iter(
            shadow_views.iter().zip(&maps).map(|(&shadow, [_, map])| (shadow, map.lend(Layout::GENERAL))),
        );
        // Exact, since otherwise a character takes the LOD of the finest map that it casts into.
        rig.renderer.settings.lod_error_px = 0.0;
        rig.frame(|frame, _| unsafe { frame.cast_shadows(&away, SIZE, &lent, order) }).unwrap();
        for (shadow, [_, map]) in shadow_views.into_iter().zip(&maps) {
            assert_same_depth(&unsafe { map.read() }.unwrap(), &rig.own_depth(&away, Some(shadow), order));
        }
    });
}

#[test]
fn a_spot_light_s_casters_are_those_that_a_camera_sees_from_there() {
    validated(100, |rig| {
        let away = View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), vec3(0.0, 1.0, 9.0)));
        let mut light = Camera::looking_at(vec3(0.3, 3.0, -5.0), vec3(3.0, 0.0, -9.0));
        (light.near_m, light.far_m) = (0.5, 30.0);
        rig.renderer.settings.lod_error_px = 0.0;
        for order in ORDERS {
            let spot = ShadowView::new(View::new(light).clip_from_world(SIZE, order), SIZE);
            let [_, map] = rig.blank(SIZE, order);
            rig.frame(|frame, _| unsafe {
                frame.cast_shadows(&away, SIZE, &[(spot, map.lend(Layout::GENERAL))], order)
            })
            .unwrap();
            assert_same_depth(&unsafe { map.read() }.unwrap(), &rig.own_depth(&View::new(light), None, order));
            assert!(rig.renderer.stats().visible < 80, "the light sees only a part of the crowd");
        }
    });
}

#[test]
fn the_views_of_one_frame_are_what_each_is_alone_with_frames_in_flight() {
    validated(40, |rig| {
        let (mut views, whole) = (
            [camera(), Camera::looking_at(vec3(8.0, 2.0, -3.0), Vec3::Y)].map(View::new),
            rig.target([SIZE[0], 2 * SIZE[1]]),
        );
        views[1].id = 7;
        for _ in 0..4 {
            rig.scene.advance(Duration::from_millis(70));
            let part = |frame: &mut Recording, at: u32| unsafe {
                frame.draw_part(&views[at as usize], &whole.lend(Layout::GENERAL), [0, at * SIZE[1]], SIZE)
            };
            rig.begin(|frame, _| (0..2).try_for_each(|at| part(frame, at))).unwrap();
        }
        let (both, alone) = (unsafe { whole.read::<[u8; 4]>() }.unwrap(), views.map(|view| rig.picture(&view)));
        let differing = both.iter().zip(alone.concat()).filter(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 1));
        assert!(differing.count() == 0 && alone[0] != alone[1]);
    });
}

/// Draws each view into a target of its own in one frame. Returns the pictures, and the counts of poses and skinned vertices.
fn draw_all(rig: &mut Rig, views: &[View]) -> (Vec<Vec<[u8; 4]>>, [u32; 2]) {
    let targets = Vec::from_iter(views.iter().map(|_| rig.target(SIZE)));
    rig.frame(|frame, _| {
        views
            .iter()
            .zip(&targets)
            .try_for_each(|(view, target)| unsafe { frame.draw(view, &target.lend(Layout::GENERAL)) })
    })
    .unwrap();
    let stats = rig.renderer.stats();
    let counts = [stats.poses, stats.skinned_vertices];
    (targets.iter().map(|target| unsafe { target.read() }.unwrap()).collect(), counts)
}

fn numbered(cameras: &[Camera]) -> Vec<View> {
    let view = |(id, &camera): (u32, &Camera)| {
        let mut view = View::new(camera);
        view.id = id;
        view
    };
    (0..).zip(cameras).map(view).collect()
}

#[test]
fn more_views_of_the_same_characters_add_no_posing_or_skinning() {
    for (lod_error_px, antialiasing) in [(1.0, Antialiasing::Fxaa), (0.0, Antialiasing::Temporal)] {
        with_host(|host| {
            let views = numbered(&[camera(); 3]);
            let [one, three] = [&views[..1], &views].map(|views| {
                let rig = &mut Rig::new(host, &host.lent, 200);
                (rig.renderer.settings.lod_error_px, rig.renderer.settings.antialiasing) = (lod_error_px, antialiasing);
                let frames = (0..4).map(|_| {
                    rig.scene.advance(Duration::from_millis(70));
                    draw_all(rig, views)
                });
                frames.last().unwrap()
            });
            assert!(one.1[0] > 50 && three.1 == one.1, "{:?} after {:?}", three.1, one.1);
            assert!(three.0.iter().all(|picture| *picture == one.0[0]));
        });
    }
}

#[test]
fn views_that_share_some_poses_or_have_no_room_to_look_as_they_do_alone() {
    validated(300, |rig| {
        let aside = Camera::looking_at(vec3(3.0, 3.0, 5.0), vec3(-2.0, 0.8, -2.0));
        let behind = Camera::looking_at(vec3(0.0, 3.0, -50.0), vec3(0.0, 0.8, -30.0));
        let views = numbered(&[camera(), aside, behind, camera()]);
        let mut compare = |lod_error_px: f32, memory_budget_mib: u32| {
            (rig.renderer.settings.lod_error_px, rig.renderer.settings.memory_budget_mib) =
                (lod_error_px, memory_budget_mib);
            rig.scene.advance(Duration::from_millis(70));
            let (together, [poses, _]) = draw_all(rig, &views);
            let mut poses_alone = 0;
            for (view, together) in views.iter().zip(together) {
                let (alone, [poses, _]) = draw_all(rig, &[*view]);
                assert!(alone[0] == together, "view {} with {memory_budget_mib} MiB", view.id);
                poses_alone += poses;
            }
            poses as f32 / poses_alone as f32
        };
        assert!((0.3..0.7).contains(&compare(1.0, 256)));
        assert_eq!(compare(0.0, 2), 1.0);
    });
}

#[test]
fn an_application_s_commands_move_characters_into_view_and_set_their_parameters() {
    validated(100, |rig| {
        let (host, view, hero) = (rig.host, View::new(camera()), rig.crowd[25]);
        rig.crowd.iter().for_each(|&it| rig.scene.set_position(it, Vec3::X * 900.0).unwrap());
        let layer = Layer::new("body").state(State::clip("walking", "Walk")).state(State::clip("waving", "Wave"));
        let desc = GraphDesc::new()
            .parameter(Parameter::trigger("wave"))
            .layer(layer.transition(Transition::new("walking", "waving").when("wave")));
        rig.scene.start_graph(hero, &Graph::new(CHARACTER.model(), &desc).unwrap(), 0.0).unwrap();
        rig.picture(&view);
        assert_eq!(rig.renderer.stats().visible, 0);

        let (place, wave) =
            (Pipeline::compute(host, &EXAMPLES_CIRCLE_COMP).unwrap(), rig.scene.parameter_index(hero, "wave").unwrap());
        let written = rig.frame(|frame, commands| unsafe {
            let buffers = frame.characters()?;
            place.bind(commands, &[buffers.transforms], &[0, 100, 2f32.to_bits()]).unwrap();
            host.lent.device.cmd_dispatch(commands, 2, 1, 1);
            host.lent.device.cmd_update_buffer(commands, buffers.parameters, 4 * u64::from(wave), &1f32.to_ne_bytes());
            frame.skin(&view, SIZE, &[], false).map(|_| frame.characters().is_err())
        });
        assert!(written.unwrap() && rig.renderer.stats().visible == 100);
        rig.scene.advance(Duration::from_millis(50));
        let (states, places) = (rig.scene.read_states(hero).unwrap(), rig.scene.read_transforms(&[hero]).unwrap());
        // A frame without a view answers too.
        rig.frame(|_, _| Ok(())).unwrap();
        assert_eq!(&*states.get().unwrap().unwrap()[0], "waving");
        assert!(places.get().unwrap().unwrap()[0].position.xz().abs_diff_eq(vec2(2.0, 0.0), 1e-2));
    });
}
