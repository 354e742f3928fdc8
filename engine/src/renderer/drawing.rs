//! The passes that draw a posed crowd, in order.

use throng_shaders::layout::{SET_EARLY, SET_LATE, switch};

use super::canvas::{Canvas, Effects};
use super::physical::Physical;
use super::plan::Plan;
use crate::frame::{Frame, Raster};
use crate::gpu::{GpuError, Image, RawBuffer};
use crate::mirror::Mirror;
use crate::passes::compose::Backdrop;
use crate::passes::ground::plane;
use crate::passes::lighting::Lighting;
use crate::passes::select::{self, Work};
use crate::passes::surface::Surfaces;
use crate::passes::{inspect, post};

pub(super) struct Drawing<'a> {
    pub plan: &'a Plan,
    pub mirror: &'a Mirror,
    pub work: &'a Work,
    pub canvas: &'a Canvas,
    pub transforms_before: &'a RawBuffer,
    pub physical: &'a Physical,
}

impl<'a> Drawing<'a> {
    pub fn surfaces(&self) -> Surfaces<'a> {
        Surfaces {
            crowd: self.mirror.crowd(),
            work: self.work,
            transforms_before: self.transforms_before,
            blank: &self.canvas.blank,
            switches: self.plan.surface_switches(),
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
            switches: self.plan.lighting,
        }
    }

    pub fn cast_shadows(&self, frame: &mut Frame) -> Result<(), GpuError> {
        let (Canvas { shadow_maps: maps, far, terrain, .. }, surfaces) = (self.canvas, self.surfaces());
        let cast = |frame: &mut Frame, cascade| {
            let mut raster = Raster::clearing(&[], Some(maps.layer(cascade)));
            if self.plan.view.far_edge_texels > 0.0 {
                frame.pass("far shadows", |frame| far.cast(frame, &surfaces, maps, cascade))?;
                raster = Raster::continuing(&[], Some(maps.layer(cascade)));
            }
            surfaces.draw_shadows(&mut raster, cascade, None);
            terrain.iter().for_each(|terrain| terrain.draw_shadow(&mut raster, surfaces.crowd, cascade));
            frame.pass("shadows", |frame| raster.record(frame))
        };
        let mut cascades = (0..self.plan.view.cascade_count).zip(["cascade 0", "cascade 1", "cascade 2", "cascade 3"]);
        cascades.try_for_each(|(cascade, name)| frame.group(name, |frame| cast(frame, cascade)))
    }

    /// Starts the G-buffer with an application's depth, the terrain and the large characters that showed last frame.
    pub fn draw_occluders(&self, frame: &mut Frame, backdrop: Option<&Backdrop>) -> Result<(), GpuError> {
        let (Canvas { gbuffer, far, terrain, .. }, surfaces) = (self.canvas, self.surfaces());
        let mut raster = if backdrop.is_some() { gbuffer.continuing() } else { gbuffer.clearing() };
        if let Some(backdrop) = backdrop {
            frame.pass("compose", |frame| backdrop.import(frame, &self.mirror.view, gbuffer))?;
        }
        surfaces.draw_opaque(&mut raster, gbuffer, SET_EARLY);
        if let Some(terrain) = terrain {
            terrain.draw(&mut raster, gbuffer, surfaces.crowd, surfaces.switches & switch::MOTION);
        }
        frame.pass("gbuffer", |frame| raster.record(frame))?;
        if self.plan.view.far_edge_px > 0.0 {
            frame.pass("far", |frame| far.rasterise(frame, &surfaces, SET_EARLY))?;
        }
        Ok(())
    }

    pub fn test_occlusion(&self, frame: &mut Frame) -> Result<(), GpuError> {
        let (Canvas { gbuffer, far, occlusion, .. }, crowd) = (self.canvas, self.mirror.crowd());
        frame.pass("occlusion", |frame| {
            occlusion.record(frame, crowd, self.work, &gbuffer.depth, &far.samples)?;
            select::write_commands(frame, crowd, self.work, 1)
        })
    }

    /// Completes the G-buffer.
    pub fn draw_rest(&self, frame: &mut Frame) -> Result<(), GpuError> {
        let (Canvas { gbuffer, far, .. }, surfaces) = (self.canvas, self.surfaces());
        let mut raster = gbuffer.continuing();
        surfaces.draw_opaque(&mut raster, gbuffer, SET_LATE);
        if self.plan.view.far_edge_px > 0.0 {
            frame.pass("far", |frame| far.rasterise(frame, &surfaces, SET_LATE))?;
            far.resolve(&mut raster, gbuffer, &surfaces);
        }
        if let Some((ground, terrain)) = &self.plan.ground {
            let view = (&self.plan.view, &self.mirror.view);
            plane::draw(&mut raster, gbuffer, view, (ground, terrain.as_ref()), surfaces.switches & switch::MOTION);
        }
        frame.pass("gbuffer", |frame| raster.record(frame))
    }

    fn prepare_light(&self, frame: &mut Frame) -> Result<(), GpuError> {
        let Canvas { gbuffer, lights, effects, .. } = self.canvas;
        if self.plan.light_count > 0 {
            frame.pass("light bins", |frame| lights.record(frame, self.mirror, &self.work.tally))?;
        }
        effects
            .ambient
            .iter()
            .try_for_each(|it| frame.pass("ambient occlusion", |frame| it.record(frame, &self.mirror.view, gbuffer)))
    }

    /// Lays the G-buffer's light, depth and motion over an application's.
    pub fn shade_over(&self, frame: &mut Frame, backdrop: &Backdrop<'a>) -> Result<(), GpuError> {
        let gbuffer = &self.canvas.gbuffer;
        self.prepare_light(frame)?;
        frame.pass("lighting", |frame| self.lighting().light_over(frame, gbuffer, backdrop.light))?;
        self.draw_blended(frame, backdrop.light)?;
        self.draw_particles(frame, backdrop.light)?;
        frame.pass("compose", |frame| backdrop.export(frame, &self.mirror.view, gbuffer))
    }

    /// Turns the G-buffer into the picture.
    pub fn shade(&self, frame: &mut Frame, target: &Image) -> Result<(), GpuError> {
        let (Canvas { gbuffer, effects, .. }, lighting) = (self.canvas, self.lighting());
        self.prepare_light(frame)?;
        let toned = effects.toned.as_ref().unwrap_or(target);
        if let Some(view) = self.plan.settings.debug.view {
            frame.pass("debug view", |frame| inspect::show(frame, &lighting, gbuffer, view.code(), target))?;
        } else if let Some(light) = &effects.light {
            frame.pass("lighting", |frame| lighting.light(frame, gbuffer, light, 0))?;
            self.finish_light(frame, light, toned)?;
        } else {
            let finish = self.plan.tone_switch() | post::encoding(toned);
            frame.pass("lighting", |frame| lighting.light(frame, gbuffer, toned, finish))?;
        }
        effects.toned.iter().try_for_each(|toned| frame.pass("fxaa", |frame| post::fxaa(frame, toned, target)))
    }

    fn draw_blended(&self, frame: &mut Frame, light: &'a Image) -> Result<(), GpuError> {
        let (Some(blending), depth) = (&self.canvas.effects.blending, &self.canvas.gbuffer.depth) else {
            return Ok(());
        };
        frame.pass("transparent", |frame| blending.record(frame, (&self.surfaces(), &self.lighting()), (light, depth)))
    }

    fn draw_particles(&self, frame: &mut Frame, light: &'a Image) -> Result<(), GpuError> {
        let Some(particles) = &self.physical.particles else { return Ok(()) };
        let (lighting, world) = (self.lighting(), &self.physical.shared.world);
        frame.pass("transparent", |frame| {
            particles.sort(frame, &lighting, world)?;
            particles.draw(frame, (&lighting, world), (light, &self.canvas.gbuffer.depth))
        })
    }

    /// All that comes between lighting and tone mapping, and then that.
    fn finish_light(&self, frame: &mut Frame, mut light: &'a Image, toned: &Image) -> Result<(), GpuError> {
        let (Canvas { gbuffer, effects: Effects { temporal, bloom, .. }, .. }, view) = (self.canvas, &self.mirror.view);
        self.draw_blended(frame, light)?;
        if let Some(temporal) = temporal {
            frame.pass("anti-aliasing", |frame| temporal.record(frame, view, gbuffer, light))?;
            light = &temporal.resolved;
        }
        // They have no motion vectors, so the history would wash them out.
        self.draw_particles(frame, light)?;
        let bloom = bloom.as_ref().map(|bloom| frame.pass("bloom", |frame| bloom.record(frame, light))).transpose()?;
        frame.pass("tone map", |frame| post::tone_map(frame, view, (light, bloom), self.plan.tone_switch(), toned))
    }

    pub fn draw_lines(&self, frame: &mut Frame, target: &Image) -> Result<(), GpuError> {
        let (Some(lines), debug) = (&self.canvas.lines, self.plan.settings.debug) else { return Ok(()) };
        frame.pass("debug lines", |frame| {
            if debug.bounds {
                lines.draw_bounds(frame, self.mirror.crowd(), self.work, target)?;
            }
            if debug.skeletons { lines.draw_skeletons(frame, self.mirror.crowd(), self.work, target) } else { Ok(()) }
        })
    }
}
