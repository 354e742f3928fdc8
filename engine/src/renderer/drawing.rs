//! The passes that draw a posed crowd, in order.

use throng_shaders::layout::{SET_EARLY, SET_LATE, spec};

use super::canvas::{Canvas, Effects};
use super::physical::Physical;
use super::plan::Plan;
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{GpuError, Image, RawBuffer};
use crate::gpu_scene::GpuScene;
use crate::passes::post::compose::Backdrop;
use crate::passes::post::{self, debug_lines as inspect};
use crate::passes::raster::ground::plane;
use crate::passes::raster::hardware::Surfaces;
use crate::passes::shade::lighting::Lighting;
use crate::passes::visibility::select::{self, ViewWork};

pub(super) struct Drawing<'a> {
    pub plan: &'a Plan,
    pub mirror: &'a GpuScene,
    pub work: &'a ViewWork,
    pub canvas: &'a Canvas,
    pub previous_transforms: &'a RawBuffer,
    pub physical: &'a Physical,
}

impl<'a> Drawing<'a> {
    pub fn surfaces(&self) -> Surfaces<'a> {
        Surfaces {
            crowd: self.mirror.crowd(),
            work: self.work,
            previous_transforms: self.previous_transforms,
            blank: &self.canvas.blank,
            specialization: self.plan.surface_specialization(),
            anisotropy: self.plan.settings.anisotropy,
        }
    }

    fn lighting(&self) -> Lighting<'a> {
        Lighting {
            view: &self.mirror.view,
            shadow_maps: &self.canvas.shadow_maps,
            sky: self.mirror.lights.sky().unwrap_or(&self.canvas.blank_sky),
            lights: &self.canvas.lights,
            ambient_occlusion: self.canvas.effects.ambient.as_ref().map(|ambient| &ambient.result),
            specialization: self.plan.lighting,
        }
    }

    pub fn cast_shadows(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let (Canvas { shadow_maps: maps, far, terrain, .. }, surfaces) = (self.canvas, self.surfaces());
        let cast = |recorder: &mut Recorder, cascade| {
            let mut raster = Raster::clearing(&[], Some(maps.layer(cascade)));
            if self.plan.view.software_edge_texels > 0.0 {
                recorder.pass("far shadows", |recorder| far.cast(recorder, &surfaces, maps, cascade))?;
                raster = Raster::continuing(&[], Some(maps.layer(cascade)));
            }
            surfaces.draw_shadows(&mut raster, cascade, None);
            terrain.iter().for_each(|terrain| terrain.draw_shadow(&mut raster, surfaces.crowd, cascade));
            recorder.pass("shadows", |recorder| raster.record(recorder))
        };
        let mut cascades = (0..self.plan.view.cascade_count).zip(["cascade 0", "cascade 1", "cascade 2", "cascade 3"]);
        cascades.try_for_each(|(cascade, name)| recorder.group(name, |recorder| cast(recorder, cascade)))
    }

    /// Starts the G-buffer with an application's depth, the terrain and the large characters that showed last frame.
    pub fn draw_occluders(&self, recorder: &mut Recorder, backdrop: Option<&Backdrop>) -> Result<(), GpuError> {
        let (Canvas { gbuffer, far, terrain, .. }, surfaces) = (self.canvas, self.surfaces());
        let mut raster = if backdrop.is_some() { gbuffer.continuing() } else { gbuffer.clearing() };
        if let Some(backdrop) = backdrop {
            recorder.pass("compose", |recorder| backdrop.import(recorder, &self.mirror.view, gbuffer))?;
        }
        surfaces.draw_opaque(&mut raster, gbuffer, SET_EARLY);
        if let Some(terrain) = terrain {
            terrain.draw(&mut raster, gbuffer, surfaces.crowd, surfaces.specialization & spec::MOTION);
        }
        recorder.pass("gbuffer", |recorder| raster.record(recorder))?;
        if self.plan.view.software_edge_px > 0.0 {
            recorder.pass("far", |recorder| far.rasterise(recorder, &surfaces, SET_EARLY))?;
        }
        Ok(())
    }

    pub fn test_occlusion(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let (Canvas { gbuffer, far, occlusion, .. }, crowd) = (self.canvas, self.mirror.crowd());
        recorder.pass("occlusion", |recorder| {
            occlusion.record(recorder, crowd, self.work, &gbuffer.depth, &far.samples)?;
            select::write_commands(recorder, crowd, self.work, 1)
        })
    }

    /// Completes the G-buffer.
    pub fn draw_rest(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let (Canvas { gbuffer, far, .. }, surfaces) = (self.canvas, self.surfaces());
        let mut raster = gbuffer.continuing();
        surfaces.draw_opaque(&mut raster, gbuffer, SET_LATE);
        if self.plan.view.software_edge_px > 0.0 {
            recorder.pass("far", |recorder| far.rasterise(recorder, &surfaces, SET_LATE))?;
            far.resolve(&mut raster, gbuffer, &surfaces);
        }
        if let Some((ground, terrain)) = &self.plan.ground {
            let view = (&self.plan.view, &self.mirror.view);
            plane::draw(&mut raster, gbuffer, view, (ground, terrain.as_ref()), surfaces.specialization & spec::MOTION);
        }
        recorder.pass("gbuffer", |recorder| raster.record(recorder))
    }

    fn prepare_light(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let Canvas { gbuffer, lights, effects, .. } = self.canvas;
        if self.plan.light_count > 0 {
            recorder.pass("light bins", |recorder| lights.record(recorder, self.mirror, &self.work.totals))?;
        }
        effects.ambient.iter().try_for_each(|it| {
            recorder.pass("ambient occlusion", |recorder| it.record(recorder, &self.mirror.view, gbuffer))
        })
    }

    /// Lays the G-buffer's light, depth and motion over an application's.
    pub fn shade_over(&self, recorder: &mut Recorder, backdrop: &Backdrop<'a>) -> Result<(), GpuError> {
        let gbuffer = &self.canvas.gbuffer;
        self.prepare_light(recorder)?;
        recorder.pass("lighting", |recorder| self.lighting().light_over(recorder, gbuffer, backdrop.light))?;
        self.draw_blended(recorder, backdrop.light)?;
        self.draw_particles(recorder, backdrop.light)?;
        recorder.pass("compose", |recorder| backdrop.export(recorder, &self.mirror.view, gbuffer))
    }

    /// Turns the G-buffer into the picture.
    pub fn shade(&self, recorder: &mut Recorder, target: &Image) -> Result<(), GpuError> {
        let (Canvas { gbuffer, effects, .. }, lighting) = (self.canvas, self.lighting());
        self.prepare_light(recorder)?;
        let toned = effects.toned.as_ref().unwrap_or(target);
        if let Some(view) = self.plan.settings.debug.view {
            recorder.pass("debug view", |recorder| inspect::show(recorder, &lighting, gbuffer, view.code(), target))?;
        } else if let Some(light) = &effects.light {
            recorder.pass("lighting", |recorder| lighting.light(recorder, gbuffer, light, 0))?;
            self.finish_light(recorder, light, toned)?;
        } else {
            let finish = self.plan.tone_switch() | post::encoding(toned);
            recorder.pass("lighting", |recorder| lighting.light(recorder, gbuffer, toned, finish))?;
        }
        effects.toned.iter().try_for_each(|toned| recorder.pass("fxaa", |recorder| post::fxaa(recorder, toned, target)))
    }

    fn draw_blended(&self, recorder: &mut Recorder, light: &'a Image) -> Result<(), GpuError> {
        let (Some(blending), depth) = (&self.canvas.effects.blending, &self.canvas.gbuffer.depth) else {
            return Ok(());
        };
        recorder.pass("transparent", |recorder| {
            blending.record(recorder, (&self.surfaces(), &self.lighting()), (light, depth))
        })
    }

    fn draw_particles(&self, recorder: &mut Recorder, light: &'a Image) -> Result<(), GpuError> {
        let Some(particles) = &self.physical.particles else { return Ok(()) };
        let (lighting, world) = (self.lighting(), &self.physical.shared.world);
        recorder.pass("transparent", |recorder| {
            particles.sort(recorder, &lighting, world)?;
            particles.draw(recorder, (&lighting, world), (light, &self.canvas.gbuffer.depth))
        })
    }

    /// All that comes between lighting and tone mapping, and then that.
    fn finish_light(&self, recorder: &mut Recorder, mut light: &'a Image, toned: &Image) -> Result<(), GpuError> {
        let (Canvas { gbuffer, effects: Effects { temporal, bloom, .. }, .. }, view) = (self.canvas, &self.mirror.view);
        self.draw_blended(recorder, light)?;
        if let Some(temporal) = temporal {
            recorder.pass("anti-aliasing", |recorder| temporal.record(recorder, view, gbuffer, light))?;
            light = &temporal.resolved;
        }
        // They have no motion vectors, so the history would wash them out.
        self.draw_particles(recorder, light)?;
        let bloom =
            bloom.as_ref().map(|bloom| recorder.pass("bloom", |recorder| bloom.record(recorder, light))).transpose()?;
        recorder
            .pass("tone map", |recorder| post::tone_map(recorder, view, (light, bloom), self.plan.tone_switch(), toned))
    }

    pub fn draw_lines(&self, recorder: &mut Recorder, target: &Image) -> Result<(), GpuError> {
        let (Some(lines), debug) = (&self.canvas.lines, self.plan.settings.debug) else { return Ok(()) };
        recorder.pass("debug lines", |recorder| {
            if debug.bounds {
                lines.draw_bounds(recorder, self.mirror.crowd(), self.work, target)?;
            }
            if debug.skeletons {
                lines.draw_skeletons(recorder, self.mirror.crowd(), self.work, target)
            } else {
                Ok(())
            }
        })
    }
}
