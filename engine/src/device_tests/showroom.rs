//! Scenes with something of every kind, and the pipelines that they need.

use std::collections::HashSet;

use ash::vk::Format;
use throng_shaders::layout::spec;

use super::*;
use crate::effect::{Body, Cloth, ClothDesc, Emitter};
use crate::fixtures::levels;
use crate::gpu::{Commands, DepthUse, Image, ImageDesc, PipelineDesc, Rect};
use crate::model::{AlphaMode, MaterialId};
use crate::navigation::Level;
use crate::passes::post::compose::HostScene;
use crate::passes::raster::host_shadows::HostMap;
use crate::passes::shade::host_lighting::HostLightInputs;
use crate::renderer::{Output, ViewRequest};
use crate::{Atmosphere, DebugView, Fog, Ground, Light, Quality, RenderError, Renderer, Settings, Steering};

/// Adds something of every kind that takes memory to a scene.
pub(super) fn furnish(scene: &mut Scene) {
    let prepare = |material| {
        PreparedModel::new(&fixtures::still(&mut ModelBuilder::new("ball"), [(fixtures::ball(), material)])).unwrap()
    };
    let glass = Material { alpha_mode: AlphaMode::Blend, base_color: glam::Vec4::splat(0.5), ..Material::default() };
    let models = [PreparedModel::new(&fixtures::tangle(60, 1)).unwrap(), prepare(glass), prepare(Material::default())];
    let mut models = Vec::from_iter(models.iter().map(|model| scene.add_model(model).unwrap()));
    models.push(scene.add_cloth(&Cloth::new(&ClothDesc::default(), Material::default(), None, None).unwrap()).unwrap());
    let all = Vec::from_iter(
        (0..4).map(|at| scene.spawn(models[at], Spawn::at(vec3(at as f32 * 2.0 - 3.0, 1.0, 4.0))).unwrap()),
    );
    scene.steer(all[0], Steering::velocity(Vec3::X)).and(scene.add_body(all[2], Body::default())).unwrap();
    scene.add_emitter(Emitter::at(Vec3::Y)).and(scene.add_light(Light::point(Vec3::Y * 3.0, 9.0))).unwrap();
    (scene.terrain, scene.environment.ground) = (Some(fixtures::hills()), Some(Ground::new(50.0)));
}

/// With the features that make shaders largest: every kind of texture, an outfit, a sky, fog and every force on particles.
fn fullest_scene() -> Scene {
    let mut scene = Scene::new();
    furnish(&mut scene);
    scene.add_model(&PreparedModel::new(&many_models::textured_ball([255; 4], AlphaMode::Opaque)).unwrap()).unwrap();
    let model = scene.add_model(&PreparedModel::new(&golden::balls()).unwrap()).unwrap();
    let dressed = scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
    scene.set_material_tint(dressed, MaterialId::new(0), Vec3::X).unwrap();
    scene.add_emitter(Emitter { hits_depth: true, turbulence: 1.0, additive: false, ..Emitter::at(Vec3::Y) }).unwrap();
    scene.environment.set_atmosphere(&Atmosphere::new(vec3(-0.6, -0.55, -0.5))).unwrap();
    scene.environment.fog = Some(Fog::new(300.0));
    marks::add_every_kind(&mut scene, dressed);
    scene.add_light(Light::point(Vec3::Y * 4.0, 9.0).with_shadows()).unwrap();
    scene
}

/// Records a frame that draws a picture, a part of one, an application's shadow map and two compositions: a plain one, and a
/// multisampled one under all of an application's lighting.
fn record_every_output(renderer: &mut Renderer, commands: &Commands, scene: &mut Scene) -> Result<(), RenderError> {
    let image = |format, samples| {
        let mut image = Image::new(renderer.device(), "target", ImageDesc::attachment(SIZE, format))?;
        image.samples = samples;
        Ok::<_, RenderError>(image)
    };
    let (picture, motion) = (image(Format::R8G8B8A8_SRGB, 1)?, image(Format::R16G16_SFLOAT, 1)?);
    let light_and_depth = |samples| {
        Ok::<_, RenderError>([image(Format::R16G16B16A16_SFLOAT, samples)?, image(Format::D32_SFLOAT, samples)?])
    };
    let (plain, multisampled) = (light_and_depth(1)?, light_and_depth(4)?);
    let (rect, constants) = (Rect { origin: [0; 2], size: SIZE }, Default::default());
    let all_lighting = spec::HOST_SHADOWS | spec::HOST_AMBIENT | spec::HOST_CUBE_MAPS | spec::DISTANCE_FOG;
    let hosts =
        [(&plain, spec::NONE), (&multisampled, all_lighting)].map(|([light, depth], specialization)| HostScene {
            light,
            depth,
            motion: Some(&motion),
            viewport: rect,
            depth_line: glam::Vec2::Y,
            depth_test: DepthUse::Write,
            motion_scale: glam::Vec2::ONE,
            lighting: HostLightInputs {
                constants: &constants,
                specialization,
                shadow_images: [None; 2],
                cube_maps: [None; 2],
                exposure: None,
            },
        });
    let map = HostMap::new(&Default::default(), &plain[1], rect, DepthUse::WriteLesser, Default::default());
    let outputs = [
        Output::Picture { target: &picture, offset_px: None },
        Output::Picture { target: &picture, offset_px: Some([0; 2]) },
        Output::Composed { host: &hosts[0] },
        Output::Composed { host: &hosts[1] },
        Output::Shadows { shadow_views: &[Default::default()], maps: &[map] },
    ];
    renderer.simulate_actors(commands, scene)?;
    renderer.simulate_physics(commands, scene, None)?;
    for (id, output) in (0..).zip(&outputs) {
        let request = ViewRequest { id, camera: street(), size: SIZE, jitter_px: glam::Vec2::ZERO };
        renderer.view(commands, scene, &request, output)?;
    }
    Ok(renderer.finish(commands)?)
}

/// Pipelines that use every shader of the engine between them, at its plainest and at its fullest.
pub(super) fn every_pipeline(renderer: &Renderer) -> Vec<PipelineDesc> {
    let of_quality = |quality| {
        let mut settings = Settings::default();
        settings.set_quality(quality);
        settings
    };
    let mut debugging = of_quality(Quality::Plain);
    debugging.debug.view = Some(DebugView::Normal);
    debugging.debug.bounds = true;
    debugging.debug.skeletons = true;
    let mut plain = Scene::new();
    furnish(&mut plain);
    let mut textured = Scene::new();
    for (alpha, alpha_mode) in [(255, AlphaMode::Opaque), (0, AlphaMode::Mask(0.5)), (90, AlphaMode::Blend)] {
        let ball = many_models::textured_ball([255, 0, 0, alpha], alpha_mode);
        textured.add_model(&PreparedModel::new(&ball).unwrap()).unwrap();
    }
    debugging.debug.navigation_mesh = true;
    let mut on_level = fullest_scene();
    on_level.set_level(Some(&Level::new(&levels::model_of(&levels::two_doors())).unwrap())).unwrap();
    let cases = [
        (&plain, of_quality(Quality::Low)),
        (&textured, of_quality(Quality::Low)),
        (&plain, debugging.clone()),
        (&on_level, debugging),
        (&plain, of_quality(Quality::High)),
        (&fullest_scene(), of_quality(Quality::High)),
    ];

    let mut descs = HashSet::new();
    for (scene, settings) in cases {
        descs.extend(renderer.pipelines_for(scene, &settings, record_every_output).unwrap());
    }
    descs.insert(PipelineDesc::compute(&throng_shaders::RASTER_SOFTWARE_CAMERA_32_COMP));
    let used: HashSet<_> = descs.iter().flat_map(PipelineDesc::shaders).map(|(shader, _)| shader.name).collect();
    let is_beyond_device = |name: &str| {
        (name.ends_with("camera_64.comp") && !renderer.device().has_64_bit_atomics())
            || (name.ends_with("bindless.frag") && !renderer.device().has_descriptor_indexing())
    };
    let is_engine_s =
        |name: &&str| !name.starts_with("benchmarks/") && !name.starts_with("examples/") && !is_beyond_device(name);
    let names = throng_shaders::ALL.iter().map(|shader| shader.name);
    let unused: Vec<_> = names.filter(is_engine_s).filter(|name| !used.contains(name)).collect();
    assert!(unused.is_empty(), "no scene here uses {unused:?}");
    descs.into_iter().collect()
}
