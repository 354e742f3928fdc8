//! Regions

use throng::Region;

use crate::boundary::prelude::*;

/// The shape of a region.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongShape {
    Sphere,
    Box,
    Cone,
}

/// A part of the world. A character is within it if its origin is, which for a walker is between its feet.
#[repr(C)]
pub struct ThrongRegion {
    pub shape: Raw<ThrongShape>,
    /// Of a cone, the apex.
    pub center: ThrongVec3,
    /// Of a sphere, or how far a cone reaches.
    pub radius_m: f32,
    /// Of a box.
    pub size_m: ThrongVec3,
    /// Of a box.
    pub rotation: ThrongQuat,
    /// Of a cone.
    pub direction: ThrongVec3,
    /// Of a cone.
    pub half_angle_rad: f32,
}

impl ThrongRegion {
    pub(super) fn get(&self) -> Result<Region> {
        let Self { radius_m, half_angle_rad, .. } = *self;
        let (center, direction) = (self.center.into(), self.direction.into());
        self.shape.choose(
            "shape",
            [
                (ThrongShape::Sphere, Region::Sphere { center, radius_m }),
                (ThrongShape::Box, Region::Box { center, size_m: self.size_m.into(), rotation: self.rotation.into() }),
                (ThrongShape::Cone, Region::Cone { apex: center, direction, half_angle_rad, range_m: radius_m }),
            ],
        )
    }
}

/// As throng_set_float(), for everyone in a region whose graph has the float. The device finds them, and the host looks
/// at nobody.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_float_within(
    scene: ThrongScene,
    region: In<ThrongRegion>,
    name: In<c_char>,
    value: f32,
) -> ThrongResult {
    call(|| {
        let (region, name) = (region.one("region")?.get()?, name.text("name")?);
        scene.with(|scene| scene.set_float_within(region, name, value))
    })
}

/// The same for throng_set_bool().
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_bool_within(
    scene: ThrongScene,
    region: In<ThrongRegion>,
    name: In<c_char>,
    value: Raw<bool>,
) -> ThrongResult {
    call(|| {
        let (region, name) = (region.one("region")?.get()?, name.text("name")?);
        scene.with(|scene| scene.set_bool_within(region, name, value.get()))
    })
}

/// Pushes every walker in a region, in newton seconds: by `impulse`, and by `outwards` more away from the region's
/// centre. A walker counts as 75 kg.
#[unsafe(no_mangle)]
pub extern "C" fn throng_apply_impulse_within(
    scene: ThrongScene,
    region: In<ThrongRegion>,
    impulse: ThrongVec3,
    outwards: f32,
) -> ThrongResult {
    call(|| {
        let region = region.one("region")?.get()?;
        scene.with(|scene| scene.apply_impulse_within(region, impulse.into(), outwards))
    })
}
