//! Lights

use throng::Light;
use throng::glam::Vec3;

use super::state::{SceneState, model_of};
use crate::boundary::prelude::*;

/// The shapes of glTF's punctual lights.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongLightKind {
    Point,
    Spot,
    Directional,
}

/// A punctual light.
#[repr(C)]
pub struct ThrongLightDesc {
    pub struct_size: usize,
    pub kind: Raw<ThrongLightKind>,
    /// In the world, or in the space of the joint that it is attached to.
    pub position: ThrongVec3,
    /// The way that a spot or a directional light shines. Default: down.
    pub direction: ThrongVec3,
    /// Default white.
    pub color: ThrongVec3,
    /// Lux for a directional light, and candela for the others. At 0 it is dark.
    pub intensity: f32,
    /// Where it has faded out. A light costs by the pixels in its range, so give it one. Default: as far as it can be
    /// seen.
    pub range_m: f32,
    /// The angle from a spot's axis at which it starts to fade.
    pub inner_rad: f32,
    /// The angle at which it is dark. Default pi / 4.
    pub outer_rad: f32,
    /// Whether a spot or a point of a scene asks for shadows, within `max_shadow_maps` of the settings.
    pub casts_shadows: Raw<bool>,
}

impl ThrongLightDesc {
    pub(crate) fn get(&self) -> Result<Light> {
        let (position, direction) = (self.position.into(), self.direction.or(Vec3::NEG_Y));
        let cone_rad = [self.inner_rad, self.outer_rad.or(std::f32::consts::FRAC_PI_4)];
        let mut light = self.kind.choose(
            "kind",
            [
                (ThrongLightKind::Point, Light::point(position, self.intensity)),
                (ThrongLightKind::Spot, Light::spot(position, direction, self.intensity, cone_rad)),
                (ThrongLightKind::Directional, Light::directional(direction, self.intensity)),
            ],
        )?;
        light.casts_shadows = self.casts_shadows.get();
        Ok(self.range_m.apply(self.color.apply(light, Light::colored), Light::with_range))
    }
}

/// Adds a light. Thousands are cheap while each has a small range.
#[unsafe(no_mangle)]
pub extern "C" fn throng_light_add(
    scene: ThrongScene,
    desc: In<ThrongLightDesc>,
    out_light: Out<ThrongLight>,
) -> ThrongResult {
    call(|| {
        let (light, out) = (desc.desc("desc")?.get()?, out_light.one("out_light")?);
        out.set(scene.with(|scene| scene.add_light(light))?.into())
    })
}

/// Changes a light. It stays on its joint, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn throng_light_set(scene: ThrongScene, light: ThrongLight, desc: In<ThrongLightDesc>) -> ThrongResult {
    call(|| {
        let changed = desc.desc("desc")?.get()?;
        scene.with(|scene| scene.set_light(light.into(), changed))
    })
}

/// Hangs a light on a joint, with whose character it is hidden and removed. The character 0 takes it off again.
#[unsafe(no_mangle)]
pub extern "C" fn throng_light_attach(
    scene: ThrongScene,
    light: ThrongLight,
    character: ThrongCharacter,
    joint: In<c_char>,
) -> ThrongResult {
    call(|| {
        scene.with_state(|SceneState { scene, .. }| {
            if character.id == 0 {
                return Ok(scene.detach_light(light.into())?);
            }
            let joint = model_of(scene, character.into())?.joint(joint.text("joint")?)?;
            Ok(scene.attach_light(light.into(), character.into(), joint)?)
        })
    })
}

/// Removes a light.
#[unsafe(no_mangle)]
pub extern "C" fn throng_light_remove(scene: ThrongScene, light: ThrongLight) -> ThrongResult {
    call(|| scene.with(|scene| scene.remove_light(light.into())))
}
