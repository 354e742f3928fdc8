//! Composing into images whose pixels are not Throng's one for one: multisampled ones, and viewports.

use throng::effect::Emitter;
use throng_shaders::EXAMPLES_BOX_VERT;

use super::*;

const FORMAT: Format = Format::R32G32B32A32_SFLOAT;

/// The application's scene: a slanted red bar in front of the crowd, over pure blue.
fn bar_over_blue<'a>(host: &'a Host, view: &View, samples: u32, order: DepthOrder) -> [Image<'a>; 2] {
    let images = [FORMAT, Format::D32_SFLOAT].map(|format| Image::multisampled(host, SIZE, format, samples).unwrap());
    let pipeline = Pipeline::graphics(host, &EXAMPLES_BOX_VERT, &images[0], order).unwrap();
    let world_from_box = Mat4::from_translation(vec3(0.0, 1.0, 1.0))
        * Mat4::from_rotation_z(0.1)
        * Mat4::from_scale(vec3(20.0, 0.3, 0.01));
    let push =
        [&(view.clip_from_world(SIZE, order) * world_from_box).to_cols_array()[..], &[1.0, 0.0, 0.0, 1.0]].concat();
    let drawn = host.submit(|commands| unsafe {
        host.render(commands, &images[0], &images[1], [0.0, 0.0, 1.0, 1.0], order, || {
            pipeline.bind(commands, &[], &push)?;
            host.lent.device.cmd_draw(commands, 36, 1, 0, 0);
            Ok(())
        })
    });
    drawn.map(|()| images).unwrap()
}

/// A puff of smoke among the walkers.
fn add_smoke(rig: &mut Rig) {
    let mut smoke = Emitter::at(vec3(0.0, 2.0, 0.0));
    (smoke.rate_per_s, smoke.burst, smoke.lifetime_s) = (0.0, 20, 9.0.into());
    rig.scene.add_emitter(smoke).unwrap();
    rig.scene.advance(Duration::from_millis(300));
    rig.frame(|_, _| Ok(())).unwrap();
}

#[test]
fn a_multisampled_scene_keeps_its_smooth_edges_in_front_of_the_crowd() {
    validated(40, |rig| {
        // All of Throng's pixels are pure green, and its ground is behind all of the bar.
        let environment = &mut rig.scene.environment;
        environment.ground = Some(throng::Ground::new(100.0));
        [environment.sun_light, environment.ambient_above, environment.ambient_below] = [Vec3::Y; 3];
        let view = View::new(camera());
        for order in ORDERS {
            let [single, multiple] = [1, 4].map(|samples| {
                let images = bar_over_blue(rig.host, &view, samples, order);
                rig.frame(|frame, _| unsafe { frame.compose(&view, &composition(&images, order)) }).unwrap();
                if samples == 1 { light_of(&images[0]) } else { light_of(&images[0].resolved().unwrap()) }
            });
            let mut edges = 0;
            for (single, multiple) in single.iter().zip(multiple) {
                if multiple.x > 0.0 && multiple.x < 0.7 {
                    assert!(multiple.y > 0.0 && multiple.z == 0.0, "the background shows at the edge: {multiple}");
                    edges += 1;
                } else if multiple.x == single.x {
                    assert!(multiple.abs_diff_eq(*single, 2e-3), "{multiple}, not {single}");
                }
            }
            assert!(edges > SIZE[0], "{edges}");
        }
    });
}

#[test]
fn a_viewport_gets_what_whole_images_would_and_motion_takes_the_application_s_units() {
    validated(40, |rig| {
        add_smoke(rig);
        let (order, large, offset) = (DepthOrder::Standard, [300, 200], [37, 21]);
        let [whole, part] = [(0, SIZE), (1, large)].map(|(id, size)| {
            let mut view = View::new(camera());
            view.id = id;
            let mut draw = |view: &View| {
                let (images, [motion, _]) = (rig.blank(size, order), rig.blank(size, order));
                let mut scene = with_motion(&images, motion.lend(Layout::GENERAL));
                if size == large {
                    scene.viewport = Some(Viewport { offset, size: SIZE });
                    scene.motion_scale = vec2(-0.5, 0.25);
                }
                rig.frame(|frame, _| unsafe { frame.compose(view, &scene) }).unwrap();
                let [color, motion] = [&images[0], &motion].map(|image| unsafe { image.read::<[f32; 4]>() }.unwrap());
                let depth = unsafe { images[1].read::<f32>() }.unwrap();
                Vec::from_iter((0..depth.len()).map(|at| (color[at], depth[at], vec2(motion[at][0], motion[at][1]))))
            };
            draw(&view);
            view.camera.position += vec3(0.1, 0.1, 0.0);
            draw(&view)
        });
        assert!(whole.iter().filter(|(color, depth, _)| *depth == 1.0 && color[1] > 0.01).count() > 20, "smoke shows");
        assert!(whole.iter().filter(|(.., motion)| motion.abs().min_element() > 0.5).count() > 1000);
        for (index, &(color, depth, motion)) in (0u32..).zip(&part) {
            let [x, y] = [(index % large[0]).wrapping_sub(offset[0]), (index / large[0]).wrapping_sub(offset[1])];
            let is_inside = x < SIZE[0] && y < SIZE[1];
            let wanted = if is_inside { whole[(y * SIZE[0] + x) as usize] } else { ([0.0; 4], 1.0, vec2(0.0, 0.0)) };
            let is_alike = color.iter().zip(wanted.0).all(|(a, b)| (a - b).abs() < 0.02 * b.max(1.0));
            assert!(is_alike && depth == wanted.1, "{color:?} and {depth}, not {wanted:?}");
            assert!(motion.abs_diff_eq(wanted.2 * vec2(-0.5, 0.25), 1e-3), "{motion}, not {wanted:?}");
        }
    });
}

#[test]
fn particles_blend_into_a_multisampled_scene_and_samples_that_differ_are_refused() {
    validated(0, |rig| {
        add_smoke(rig);
        let (view, order) = (View::new(camera()), DepthOrder::Reversed);
        let [single, multiple] = [1, 4].map(|samples| bar_over_blue(rig.host, &view, samples, order));
        for images in [&single, &multiple] {
            rig.frame(|frame, _| unsafe { frame.compose(&view, &composition(images, order)) }).unwrap();
        }
        let green =
            [light_of(&single[0]), light_of(&multiple[0].resolved().unwrap())].map(|it| it.iter().sum::<Vec3>().y);
        assert!(green[0] > 5.0 && (green[1] / green[0] - 1.0).abs() < 0.05, "{green:?}");

        let mixed = Composition::new(multiple[0].lend(Layout::GENERAL), single[1].lend(Layout::GENERAL), order);
        let error = rig.frame(|frame, _| unsafe { frame.compose(&view, &mixed) }).unwrap_err();
        assert!(error.to_string().contains("as many as the colour"), "{error}");
    });
}
