//! What marks cost while there are none, what they outlast, and where else they are drawn.

use ash::vk::Format;
use glam::Vec4;

use super::*;
use crate::gpu::recorder::Raster;
use crate::gpu::{DepthUse, Image, ImageDesc, Rect};
use crate::passes::post::compose::HostScene;
use crate::passes::shade::host_lighting::HostLightInputs;
use crate::renderer::{Output, ViewRequest};

fn above() -> Camera {
    Camera::looking_at(vec3(2.0, 3.0, 5.0), Vec3::ZERO)
}

/// A cube on the ground, for which all of [`add_for_graphs`] hold.
fn add_hurt_and_selected(rig: &mut Rig) -> CharacterId {
    let (model, [cube]) = rig.add_black_cubes([Vec3::Y * 0.5]);
    rig.scene.environment.ground = Some(Ground::new(200.0));
    let parameters = [Parameter::bool("selected", true), Parameter::float("health", 0.5)];
    rig.scene.start_graph(cube, &graph_of(&model, parameters), 0.0).unwrap();
    cube
}

fn areas(radiance: &Radiance) -> [f32; 3] {
    [RED, GREEN, BLUE].map(|channel| area(radiance, channel))
}

#[test]
fn without_marks_there_is_no_pass_shader_or_memory_and_with_them_no_upload() {
    validated(|rig| {
        let cube = add_hurt_and_selected(rig);
        let costs = |rig: &mut Rig| {
            let stats = [(); 4].map(|()| rig.draw(&above()))[3].clone();
            let has_pass = stats.passes.iter().any(|pass| pass.name == "marks");
            (has_pass, stats.dispatches, rig.host.renderer().device().memory_use().picture, stats.upload_bytes)
        };
        let without = costs(rig);
        assert!(!without.0 && !rig.host.renderer().shaders_used().any(|shader| shader.name.contains("marks")));

        let marks = [Mark::outline().only(cube), Mark::ring().when("selected"), Mark::bar("health")];
        let ids = marks.map(|mark| rig.scene.add_mark(mark).unwrap());
        let settings = rig.host.settings().clone();
        rig.host.warm_up(&rig.scene, &settings).unwrap().wait().unwrap();
        assert_eq!(rig.draw(&above()).pipelines_made, 0);
        let with = costs(rig);
        assert!(with.0 && with.1 == without.1 + 1 && with.2 > without.2);
        assert_eq!(with.3, without.3 + 32, "only the two indirect draws are reset");

        ids.into_iter().for_each(|id| rig.scene.remove_mark(id).unwrap());
        assert_eq!(costs(rig), without);
    });
}

#[test]
fn marks_outlast_a_restore_and_a_renderer_but_not_their_only_character() {
    validated(|rig| {
        let cube = add_hurt_and_selected(rig);
        add_for_graphs(&mut rig.scene);
        let snapshot = rig.scene.snapshot();
        let marked = areas(&rig.radiance(&above()));
        assert!(marked.iter().all(|&area| area > 50.0), "{marked:?}");

        rig.scene.set_bool(cube, "selected", false).unwrap();
        assert_eq!(area(&rig.radiance(&above()), RED), 0.0);
        rig.scene.restore(snapshot.get().unwrap().unwrap()).unwrap();
        assert_eq!(areas(&rig.radiance(&above())), marked);
        let settings = rig.host.settings().clone();
        rig.host = Headless::new(&rig.host.renderer().gpu().clone(), SIZE).unwrap();
        *rig.host.settings_mut() = settings;
        assert_eq!(areas(&rig.radiance(&above())), marked);

        rig.scene.add_mark(Mark::outline().only(cube).with_color(Vec3::X)).unwrap();
        let model = rig.scene.model_of(cube).unwrap();
        rig.scene.despawn(cube).and(rig.scene.spawn(model, Spawn::at(Vec3::Y)).map(drop)).unwrap();
        assert_eq!(areas(&rig.radiance(&above())), [0.0; 3], "its slot is another's now");
    });
}

#[test]
fn a_composition_has_the_marks_that_a_picture_has() {
    validated(|rig| {
        add_hurt_and_selected(rig);
        add_for_graphs(&mut rig.scene);
        let expected = areas(&rig.radiance(&above()));
        // The second is a viewport of a larger image, which Throng does not draw into directly.
        for left in [0, 40] {
            let size = [SIZE[0] + left, SIZE[1]];
            let image =
                |format| Image::new(rig.host.renderer().device(), "host's", ImageDesc::attachment(size, format));
            let [light, depth] = [Format::R32G32B32A32_SFLOAT, Format::D32_SFLOAT].map(|it| image(it).unwrap());
            rig.reach_in(|recorder, _| Raster::clearing(&[light.view()], Some(depth.view())).record(recorder));
            let host = HostScene {
                light: &light,
                depth: &depth,
                motion: None,
                viewport: Rect { origin: [left, 0], size: SIZE },
                depth_line: Vec2::Y * above().near_m,
                depth_test: DepthUse::Write,
                motion_scale: Vec2::ONE,
                lighting: HostLightInputs {
                    constants: &Default::default(),
                    specialization: Default::default(),
                    shadow_images: [None; 2],
                    cube_maps: [None; 2],
                    exposure: None,
                },
            };
            let request = ViewRequest { id: 1, camera: above(), size: SIZE, jitter_px: Vec2::ZERO };
            let composed = rig.host.submit(|renderer, commands, _| {
                renderer.simulate_actors(commands, &mut rig.scene)?;
                renderer.simulate_physics(commands, &rig.scene, None)?;
                renderer.view(commands, &rig.scene, &request, &Output::Composed { host: &host })?;
                Ok(renderer.finish(commands)?)
            });
            composed.unwrap();
            let texels = rig.reach_in(|recorder, _| recorder.read_back_image(&light))[0].to_vec::<Vec4>();
            let in_viewport = texels.chunks(size[0] as usize).flat_map(|row| &row[left as usize..]);
            let found = areas(&Radiance(in_viewport.map(|texel| texel.truncate()).collect()));
            assert!(found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() < 0.002), "{found:?}, {expected:?}");
        }
    });
}
