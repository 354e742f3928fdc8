//! Every pass of a frame, in order, and nothing else.
//!
//! A frame has three phases. **Simulate** runs once for each scene, **view** once for each of a scene's views, and **finish**
//! once for each scene again. A pass's name here is its label in a debugger and its name in the statistics, and its code is in
//! the folder of `passes/` that its group is named after.

use glam::Vec2;

use super::frame_state::{FrameState, SceneInFrame};
use super::prepared_view::PreparedView;
use super::readback::{SceneReadback, ViewReadback};
use super::scene_state::SceneState;
use super::view_request::Output;
use super::view_setup::ViewSetup;
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{GpuError, Image, Purpose, TransientImage};
use crate::gpu_scene::{ModelStore, Synced};
use crate::passes::deform::{pose, skin};
use crate::passes::post::compose::{self, HostScene};
use crate::passes::post::effect::{Effect, HdrLight};
use crate::passes::raster::host_shadows::HostMap;
use crate::passes::shade::{debug_view, gtao};
use crate::passes::simulate::attachments;
use crate::passes::simulate::particles::{CollisionDepth, ParticleInputs};
use crate::passes::simulate::physics::PhysicsInputs;
use crate::passes::{output, post};
use crate::{Antialiasing, Scene, Settings};

type Recorded = Result<(), GpuError>;

/// The first half of the simulate phase: the scene's changes, then animation graphs and steering. An application's own kernels
/// may move characters after it.
pub(super) fn simulate_actors(
    recorder: &mut Recorder,
    frame: &FrameState,
    state: &mut SceneState,
    models: &mut ModelStore,
    scene: &mut Scene,
) -> Result<Synced, GpuError> {
    recorder.group("simulate actors", |recorder| {
        let mut synced = recorder.pass("upload", |recorder| state.sync(recorder, models, scene, &frame.settings))?;
        let SceneState { gpu, focus, cells, actors, .. } = state;
        let crowd = gpu.crowd(models, focus);
        if let Some(ticks) = &mut synced.actor_ticks {
            recorder.pass("simulate", |recorder| {
                actors.advance(recorder, crowd, ticks, scene, frame.settings.max_events, frame.has_one_view)
            })?;
        }
        recorder.pass("cells", |recorder| cells.update(recorder, crowd, &synced.changes, gpu.summary.moving_count))?;
        if synced.actor_ticks.is_some() {
            recorder.pass("simulate", |recorder| actors.publish(recorder, crowd, cells))?;
        }
        Ok(synced)
    })
}

/// The second half of the simulate phase: all that follows the characters, and spends its effort around a focus.
pub(super) fn simulate_physics(
    recorder: &mut Recorder,
    settings: &Settings,
    state: &mut SceneState,
    models: &ModelStore,
    scene: &Scene,
    synced: &mut Synced,
    collision_depth: CollisionDepth,
) -> Recorded {
    recorder.group("simulate physics", |recorder| {
        if synced.actor_ticks.is_some() {
            recorder.pass("upload", |recorder| state.upload_focus(recorder, settings))?;
        }
        let SceneState { gpu, focus, cells, actors, bodies, cloth, particles, .. } = state;
        let crowd = gpu.crowd(models, focus);
        let physics = PhysicsInputs::new(crowd, &gpu.physics);
        if let (Some(solver), Some(records)) = (&mut *bodies, &gpu.physics.bodies) {
            recorder
                .pass("bodies", |recorder| solver.advance(recorder, physics, records, synced, &scene.bodies, cells))?;
        }
        if attachments::any(scene) {
            recorder.pass("attach", |recorder| attachments::place(recorder, crowd, &gpu.lights, scene))?;
        }
        if let (Some(solver), Some(cloths)) = (cloth, &gpu.physics.cloths) {
            recorder.pass("cloth", |recorder| solver.advance(recorder, physics, cloths, scene))?;
        }
        if let (Some(pool), Some(emitters), Some(emissions)) =
            (particles, &gpu.physics.emitters, synced.emissions.take())
        {
            let inputs = ParticleInputs { physics, emitters, events: &actors.events, depth: collision_depth };
            recorder.pass("particles", |recorder| {
                recorder.spending_on(Purpose::Physics, |recorder| pool.advance(recorder, inputs, emissions, scene))
            })?;
        }
        let has_moved = synced.actor_ticks.is_some() || bodies.is_some();
        recorder.pass("cells", |recorder| cells.refit(recorder, crowd, has_moved))
    })
}

/// The view phase.
pub(super) fn view(
    recorder: &mut Recorder,
    setup: ViewSetup,
    output: &Output,
    readback: &mut ViewReadback,
) -> Recorded {
    let (view, picks) = recorder.pass("upload", |recorder| setup.prepare(recorder, output))?;
    recorder.group("visibility", |recorder| visibility(recorder, &view))?;
    match *output {
        Output::Picture { target, offset_px } => {
            opaque_surfaces(recorder, &view, None)?;
            finished_picture(recorder, &view, target, offset_px)?;
        }
        Output::Composed { host } => {
            opaque_surfaces(recorder, &view, Some(host))?;
            light_over_host(recorder, &view, host)?;
        }
        Output::Skinned { .. } => deform_everyone(recorder, &view)?,
        Output::Shadows { maps, .. } => {
            deform_everyone(recorder, &view)?;
            shadows_for_host(recorder, &view, maps)?;
            return recorder.pass("read back", |recorder| readback.record_totals(recorder, &view));
        }
    }
    recorder.pass("read back", |recorder| readback.record(recorder, &view, picks))
}

/// Chooses who is drawn, at which LOD and in whose pose.
fn visibility(recorder: &mut Recorder, view: &PreparedView) -> Recorded {
    if let Some(light_shadows) = &view.state.light_shadows {
        recorder.pass("light shadows", |recorder| {
            light_shadows.assign(recorder, view.crowd, view.scene, &view.state.lights.shadowed, &view.work.totals)
        })?;
    }
    recorder.pass("cells", |recorder| view.cells.cull(recorder, view.crowd, &view.work.totals))?;
    recorder.pass("select", |recorder| {
        if let Some(terrain) = &view.state.terrain {
            terrain.choose(recorder, view.geometry, view.plan.culling())?;
        }
        view.selection().record(recorder, view.cells, &view.state.hi_z.was_occluded)
    })
}

/// Poses and skins what has been listed since it last ran.
fn deform(recorder: &mut Recorder, view: &PreparedView) -> Recorded {
    recorder.pass("pose", |recorder| pose::record(recorder, view.crowd, view.work, view.previous))?;
    recorder.pass("skin", |recorder| skin::record(recorder, view.crowd, view.work))
}

/// For a view without pixels, which has no occlusion test: lists, poses and skins all that culling has left.
fn deform_everyone(recorder: &mut Recorder, view: &PreparedView) -> Recorded {
    recorder.group("visibility", |recorder| recorder.pass("select", |recorder| view.list_late_set(recorder)))?;
    recorder.group("deform", |recorder| deform(recorder, view))
}

/// Fills the G-buffer in two passes around the occlusion test, and the shadow atlas between them. The occluders are skinned first,
/// and the others only if they or their shadows pass that test.
fn opaque_surfaces(recorder: &mut Recorder, view: &PreparedView, host: Option<&HostScene>) -> Recorded {
    recorder.group("deform", |recorder| deform(recorder, view))?;
    recorder.group("raster", |recorder| raster_early(recorder, view, host))?;
    recorder.group("deform", |recorder| deform(recorder, view))?;
    recorder.group("raster", |recorder| {
        shadows(recorder, view)?;
        raster_late(recorder, view)
    })
}

fn shadows(recorder: &mut Recorder, view: &PreparedView) -> Recorded {
    let culled = view.opaque(view.plan.culling());
    let (light_shadows, shadowed) = (view.state.light_shadows.as_ref(), &view.state.lights.shadowed);
    if view.plan.constants.cascade_count > 0 {
        recorder.pass("shadows", |recorder| view.state.shadow_atlas.clear(recorder))?;
    }
    if let Some(light_shadows) = light_shadows {
        recorder.pass("light shadows", |recorder| light_shadows.begin(recorder, view.crowd.view, shadowed))?;
    }
    for index in 0..view.plan.constants.shadow_view_count {
        recorder.group(&format!("shadow view {index}"), |recorder| {
            if culled.has_software_casters() {
                recorder.pass("far shadows", |recorder| culled.draw_software_casters(recorder, index))?;
            }
            recorder.pass("shadows", |recorder| culled.draw_hardware_casters(recorder, index))
        })?;
    }
    if let Some(light_shadows) = light_shadows {
        recorder.pass("light shadows", |recorder| light_shadows.end(recorder, view.crowd.view, shadowed))?;
    }
    Ok(())
}

fn raster_early(recorder: &mut Recorder, view: &PreparedView, host: Option<&HostScene>) -> Recorded {
    let culled = view.opaque(view.plan.culling());
    if let Some(host) = host {
        recorder.pass("compose", |recorder| host.import(recorder, view.crowd.view, &view.state.gbuffer))?;
    }
    recorder.pass("gbuffer", |recorder| culled.draw_early(recorder, host.is_some()))?;
    if culled.has_software_characters() {
        recorder.pass("far", |recorder| view.state.software.draw_early(recorder, view.geometry))?;
    }
    recorder.pass("occlusion", |recorder| {
        view.build_hi_z(recorder)?;
        view.list_late_set(recorder)
    })
}

fn raster_late(recorder: &mut Recorder, view: &PreparedView) -> Recorded {
    let seen = view.opaque(&view.plan.constants);
    if view.plan.frozen.is_some() {
        // The early pass was for the frozen camera. The real one starts the G-buffer again.
        recorder.pass("upload", |recorder| view.state.upload_constants(recorder, &view.plan.constants))?;
        recorder.pass("gbuffer", |recorder| seen.draw_early(recorder, false))?;
    }
    if seen.has_software_characters() {
        recorder.pass("far", |recorder| view.state.software.draw_late(recorder, view.geometry))?;
    }
    recorder.pass("gbuffer", |recorder| seen.draw_late(recorder))
}

/// What lighting needs beyond the G-buffer. It returns the ambient occlusion, if that is on.
fn before_lighting<'a>(
    recorder: &mut Recorder,
    view: &PreparedView<'a>,
) -> Result<Option<TransientImage<'a>>, GpuError> {
    let PreparedView { state, crowd, scene, work, .. } = *view;
    if scene.summary.light_count > 0 {
        recorder.pass("light bins", |recorder| {
            state.lights.record(recorder, crowd, &scene.lights, &work.totals, view.plan.has_light_maps())
        })?;
    }
    let occlusion = |recorder: &mut Recorder| gtao::record(recorder, crowd.view, &state.gbuffer, &state.images);
    (view.plan.settings.ambient_occlusion_m > 0.0).then(|| recorder.pass("ambient occlusion", occlusion)).transpose()
}

/// The passes over the HDR light, between lighting and tone mapping. A new full-screen effect is one more line here.
fn hdr_effects<'a>(view: &'a PreparedView) -> Vec<Effect<'a>> {
    let PreparedView { state, geometry, plan, .. } = view;
    let effects = [
        state.oit.as_ref().map(|oit| {
            Effect::new("transparent", |recorder, light| oit.record(recorder, *geometry, view.lighting(), &light.image))
        }),
        state.taa.as_ref().map(|taa| Effect::new("anti-aliasing", |recorder, light| taa.record(recorder, light))),
        // Particles have no motion vectors, so anti-aliasing would wash them out.
        view.particles.map(|particles| {
            Effect::new("transparent", move |recorder, light| particles.draw(recorder, view.lighting(), &light.image))
        }),
        (plan.settings.bloom > 0.0).then(|| Effect::new("bloom", post::bloom::record)),
    ];
    effects.into_iter().flatten().collect()
}

/// Turns the G-buffer into all of `target`, or into the part of it at `offset_px`.
fn finished_picture(
    recorder: &mut Recorder,
    view: &PreparedView,
    target: &Image,
    offset_px: Option<[u32; 2]>,
) -> Recorded {
    let PreparedView { state, plan, crowd, work, .. } = *view;
    let has_fxaa = plan.settings.antialiasing == Antialiasing::Fxaa;
    let part = view.picture_image(recorder, offset_px.is_some(), "part of the target", plan.target_size, target)?;
    let before_fxaa = view.picture_image(recorder, has_fxaa, "tone-mapped picture", plan.size, target)?;
    let picture = part.as_deref().unwrap_or(target);
    let tone_mapped = before_fxaa.as_deref().unwrap_or(picture);
    let effects = hdr_effects(view);

    let light = recorder.group("shade", |recorder| {
        let ambient_occlusion = before_lighting(recorder, view)?;
        let lighting = view.lighting().with_ambient_occlusion(ambient_occlusion.as_deref());
        if let Some(shown) = plan.settings.debug.view {
            recorder.pass("debug view", |recorder| debug_view::record(recorder, lighting, shown.code(), picture))?;
            Ok(None)
        } else if effects.is_empty() && !crowd.models.features.has_blending && tone_mapped.desc.size == plan.size {
            recorder
                .pass("lighting", |recorder| lighting.light_and_tone_map(recorder, plan.tone_mapper(), tone_mapped))?;
            Ok(None)
        } else {
            let light = HdrLight::new(recorder.device, crowd.view, &state.gbuffer, &state.images)?;
            recorder.pass("lighting", |recorder| lighting.light(recorder, &light.image))?;
            Ok::<_, GpuError>(Some(light))
        }
    })?;

    recorder.group("post", |recorder| {
        if let Some(mut light) = light {
            for effect in &effects {
                effect.record(recorder, &mut light)?;
            }
            recorder.pass("tone map", |recorder| {
                post::tone_map::record(recorder, &light, plan.tone_mapper(), tone_mapped)
            })?;
        }
        let marks = view.marks(plan.target_size, plan.constants.jitter_px);
        if let Some(marks) = marks {
            // Outlines have the steps of the G-buffer's edges, which FXAA smooths. Rings and bars are smooth already.
            recorder.pass("marks", |recorder| {
                marks.list(recorder, work)?;
                marks.draw_outlines(recorder, tone_mapped)
            })?;
        }
        if has_fxaa {
            recorder.pass("fxaa", |recorder| {
                post::fxaa::record(recorder, crowd.view, &state.gbuffer.depth, &state.images, tone_mapped, picture)
            })?;
        }
        if let Some(marks) = marks {
            recorder.pass("marks", |recorder| {
                marks.draw_rings(recorder, picture)?;
                marks.draw_bars(recorder, picture)
            })?;
        }
        if plan.settings.debug.navigation_mesh && crowd.actors.level.corner_count() > 0 {
            recorder.pass("debug lines", |recorder| {
                post::debug_lines::draw_navigation_mesh(recorder, crowd, &state.gbuffer, picture)
            })?;
        }
        if let Some(lines) = state.debug_lines.as_ref().filter(|_| plan.settings.debug.bounds) {
            recorder.pass("debug lines", |recorder| lines.draw_bounds(recorder, crowd, view.cells, work, picture))?;
        }
        if let Some(lines) = state.debug_lines.as_ref().filter(|_| plan.settings.debug.skeletons) {
            recorder.pass("debug lines", |recorder| lines.draw_skeletons(recorder, crowd, work, picture))?;
        }
        // An overlay is laid out for a whole target, so a part has none.
        match (offset_px, &view.scene.overlay) {
            (Some(offset_px), _) => {
                recorder.pass("compose", |recorder| compose::place(recorder, picture, offset_px, target))
            }
            (None, Some(buffers)) => {
                recorder.pass("overlay", |recorder| post::overlay::record(recorder, buffers, target))
            }
            (None, None) => Ok(()),
        }
    })
}

/// Lays the G-buffer's light, depth and motion over an application's, which then does its own post-processing.
fn light_over_host(recorder: &mut Recorder, view: &PreparedView, host: &HostScene) -> Recorded {
    let PreparedView { state, crowd, plan, .. } = *view;
    recorder.group("shade", |recorder| {
        let ambient_occlusion = before_lighting(recorder, view)?;
        let lighting = view.lighting().with_ambient_occlusion(ambient_occlusion.as_deref()).with_host(&host.lighting);
        // The application's anti-aliasing comes after the marks, so they keep its jitter.
        let marks = view.marks(plan.size, Vec2::ZERO);
        let transparency = |recorder: &mut Recorder, light: &Image| {
            if let Some(oit) = &state.oit {
                recorder.pass("transparent", |recorder| oit.record(recorder, view.geometry, lighting, light))?;
            }
            if let Some(particles) = view.particles {
                recorder.pass("transparent", |recorder| particles.draw(recorder, lighting, light))?;
            }
            let Some(marks) = &marks else { return Ok(()) };
            recorder.pass("marks", |recorder| {
                marks.list(recorder, view.work)?;
                marks.draw_outlines(recorder, light)?;
                marks.draw_rings(recorder, light)?;
                marks.draw_bars(recorder, light)
            })
        };
        if host.is_direct() {
            recorder.pass("lighting", |recorder| lighting.light_over(recorder, host.light))?;
            transparency(recorder, host.light)?;
        } else {
            let light = state.images.get(recorder.device, "light", output::hdr_desc(plan.size))?;
            recorder.pass("lighting", |recorder| lighting.light_over(recorder, &light))?;
            recorder.pass("compose", |recorder| host.merge(recorder, crowd.view, &state.gbuffer, &light))?;
            if state.oit.is_some() || view.particles.is_some() || marks.is_some() {
                recorder.pass("transparent", |recorder| Raster::clearing(&[light.view()], None).record(recorder))?;
                transparency(recorder, &light)?;
                recorder.pass("compose", |recorder| host.blend(recorder, &light))?;
            }
        }
        recorder.pass("compose", |recorder| host.export(recorder, crowd.view, &state.gbuffer))
    })
}

/// Adds the casters of each shadow view to an application's own map.
fn shadows_for_host(recorder: &mut Recorder, view: &PreparedView, maps: &[HostMap]) -> Recorded {
    let constants = &view.plan.constants;
    let software = (constants.software_edge_texels > 0.0).then_some(&view.state.software_shadows);
    recorder.group("raster", |recorder| {
        for (index, map) in (0..).zip(maps) {
            if let Some(software) = software {
                recorder.pass("far shadows", |recorder| {
                    map.draw_software_casters(recorder, software, view.geometry, index)
                })?;
            }
            recorder.pass("shadows", |recorder| {
                map.draw_hardware_casters(recorder, software, view.geometry, constants, index)
            })?;
        }
        Ok(())
    })
}

/// A window's frame is drawn to an image of its own, so that the swapchain's is needed only for this.
#[cfg(feature = "window")]
pub(super) fn present(recorder: &mut Recorder, picture: &Image, target: &Image) -> Recorded {
    recorder.group("post", |recorder| recorder.pass("present", |recorder| compose::replace(recorder, picture, target)))
}

/// The finish phase: what goes back to the host, and what the next frame's motion vectors start from.
pub(super) fn finish(
    recorder: &mut Recorder,
    state: &mut SceneState,
    models: &ModelStore,
    in_frame: SceneInFrame,
    readback: &mut SceneReadback,
) -> Recorded {
    recorder.group("finish", |recorder| {
        if in_frame.has_readback() {
            recorder.pass("read back", |recorder| readback.record(recorder, state, models, in_frame.synced))?;
        }
        if in_frame.demand.is_some_and(|demand| demand.motion) {
            recorder.pass("history", |recorder| state.gpu.keep_as_previous(recorder))?;
        }
        Ok(())
    })
}
