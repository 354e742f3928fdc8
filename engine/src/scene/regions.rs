//! Questions about who is where, and changes to everyone in a region. The device does both.

use glam::{Quat, Vec3};
use throng_shaders::layout::{RegionChange, VOLUME_BOX, VOLUME_CONE, VOLUME_RAY, VOLUME_SPHERE, Volume};

use super::Scene;
use super::error::{NameKind, SceneError, direction, require};
use super::found::Found;
use super::graphs::suits;
use super::pending::{Pending, Responder};
use super::picking::Hit;
use super::readback::{RayRequest, RegionRequest};
use super::transforms::check_position;

/// The most regions or rays in one request, and the most characters that one may find.
const MOST_QUERIES: usize = 1 << 15;
const MOST_FOUND: usize = 1 << 23;

/// A part of the world. A character is within it if its origin is, which for a walker is between its feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub enum Region {
    Sphere {
        center: Vec3,
        radius_m: f32,
    },
    Box {
        center: Vec3,
        size_m: Vec3,
        rotation: Quat,
    },
    /// All within `range_m` of the apex and within `half_angle_rad` of the direction, as a field of view.
    Cone {
        apex: Vec3,
        direction: Vec3,
        half_angle_rad: f32,
        range_m: f32,
    },
}

/// A stretch of a line, for [`Scene::cast_rays`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub from: Vec3,
    /// It need not be a unit vector.
    pub direction: Vec3,
    /// How far it goes.
    pub length_m: f32,
}

fn check_length(field: &'static str, metres: f32) -> Result<(), SceneError> {
    require((0.0..=1e9).contains(&metres), field, "from 0 to 1e9", metres)
}

impl Region {
    fn pack(&self) -> Result<Volume, SceneError> {
        let round = |kind, center, reach_m, turn| Volume { center, kind, size: Vec3::splat(reach_m), reach_m, turn };
        let volume = match *self {
            Self::Sphere { center, radius_m } => {
                check_length("radius_m", radius_m).map(|()| round(VOLUME_SPHERE, center, radius_m, glam::Vec4::ZERO))?
            }
            Self::Box { center, size_m, rotation } => {
                size_m.to_array().into_iter().try_for_each(|side_m| check_length("size_m", side_m))?;
                require(
                    rotation.length_squared().is_normal(),
                    "rotation",
                    "a finite quaternion that is not zero",
                    rotation,
                )?;
                Volume {
                    size: 0.5 * size_m,
                    ..round(VOLUME_BOX, center, 0.5 * size_m.length(), rotation.normalize().into())
                }
            }
            Self::Cone { apex, direction: axis, half_angle_rad, range_m } => {
                direction("direction", axis)?;
                check_length("range_m", range_m)?;
                require(
                    (0.0..=std::f32::consts::PI).contains(&half_angle_rad),
                    "half_angle_rad",
                    "from 0 to pi",
                    half_angle_rad,
                )?;
                round(VOLUME_CONE, apex, range_m, axis.normalize().extend(half_angle_rad.cos()))
            }
        };
        check_position("a region's position", volume.center).map(|()| volume)
    }
}

impl Scene {
    /// Asks who is in each of these regions when the next frame is drawn, with room for `most` characters in all. Hidden
    /// characters and scenery are never found.
    pub fn find_within(&mut self, regions: &[Region], most: usize) -> Result<Pending<Found>, SceneError> {
        require(regions.len() <= MOST_QUERIES, "the number of regions", "at most 32,768", regions.len())?;
        let volumes = regions.iter().map(Region::pack).collect::<Result<Vec<_>, _>>()?;
        let most = most.min(regions.len().saturating_mul(self.character_limit()));
        require(most <= MOST_FOUND, "the room for characters found", "at most 8 million", most)?;
        let (responder, pending) = Responder::new();
        self.readback.region_requests.push(RegionRequest { volumes, most, responder });
        Ok(pending)
    }

    /// Asks what each of these rays meets first when the next frame is drawn: one of the level's triangles, or the box that bounds
    /// a character through its clip. A ray passes out of a character that it starts in.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Pending<Vec<Option<Hit>>>, SceneError> {
        require(rays.len() <= MOST_QUERIES, "the number of rays", "at most 32,768", rays.len())?;
        let pack = |ray: &Ray| {
            check_position("a ray's start", ray.from)?;
            direction("direction", ray.direction)?;
            check_length("length_m", ray.length_m)?;
            let to_level_m = self.level().and_then(|level| level.cast_ray(ray.from, ray.direction, ray.length_m));
            let (reach_m, turn) = (to_level_m.unwrap_or(ray.length_m), ray.direction.normalize().extend(0.0));
            Ok((
                Volume { center: ray.from, kind: VOLUME_RAY, size: Vec3::splat(reach_m), reach_m, turn },
                to_level_m.is_some(),
            ))
        };
        let (volumes, ends_on_level) = rays.iter().map(pack).collect::<Result<_, SceneError>>()?;
        let (responder, pending) = Responder::new();
        self.readback.ray_requests.push(RayRequest { volumes, ends_on_level, responder });
        Ok(pending)
    }

    /// As [`set_float`](Self::set_float), for everyone in a region whose graph has a float of this name. The device looks at every
    /// animated character, and the host at none, so [`float`](Self::float) does not show the change.
    pub fn set_float_within(&mut self, region: Region, name: &str, value: f32) -> Result<(), SceneError> {
        require(value.abs() <= 1e6, "a parameter", "from -1e6 to 1e6", value)?;
        self.set_parameter_within(region, NameKind::Float, name, value)
    }

    /// The same for [`set_bool`](Self::set_bool).
    pub fn set_bool_within(&mut self, region: Region, name: &str, value: bool) -> Result<(), SceneError> {
        self.set_parameter_within(region, NameKind::BoolOrTrigger, name, value.into())
    }

    /// The same for [`trigger`](Self::trigger).
    pub fn trigger_within(&mut self, region: Region, name: &str) -> Result<(), SceneError> {
        self.set_parameter_within(region, NameKind::Trigger, name, 1.0)
    }

    fn set_parameter_within(
        &mut self,
        region: Region,
        needs: NameKind,
        name: &str,
        value: f32,
    ) -> Result<(), SceneError> {
        let volume = region.pack()?;
        let graphs = || {
            self.actors
                .graphs()
                .flat_map(|(offset, graph)| (0..).zip(&graph.0.inputs).map(move |input| (offset, input)))
        };
        let suitable = || graphs().filter(|(_, (_, input))| suits(input.kind, needs));
        let change =
            |(graph, (parameter, _))| RegionChange { volume, graph, parameter, value, ..RegionChange::default() };
        let changes: Vec<_> = suitable().filter(|(_, (_, input))| input.name == name).map(change).collect();
        if changes.is_empty() && graphs().next().is_some() {
            let known = std::collections::BTreeSet::from_iter(suitable().map(|(_, (_, input))| input.name.clone()));
            return Err(SceneError::InNoGraph {
                kind: needs,
                name: name.to_owned(),
                known: known.into_iter().collect(),
            });
        }
        let tick = self.ticks();
        self.actors.region_changes.extend(changes.into_iter().map(|change| (tick, change)));
        Ok(())
    }

    /// Gives every body and every walker in a region an impulse, in newton seconds: `impulse`, and `outwards` more away from the
    /// region's centre or apex. A walker counts as 75 kg, and slides along its floor.
    pub fn apply_impulse_within(&mut self, region: Region, impulse: Vec3, outwards: f32) -> Result<(), SceneError> {
        require(impulse.abs().cmple(Vec3::splat(1e9)).all(), "impulse", "finite, within 1e9", impulse)?;
        require(outwards.abs() <= 1e9, "outwards", "finite, within 1e9", outwards)?;
        let change =
            (self.ticks(), RegionChange { volume: region.pack()?, impulse, outwards, ..RegionChange::default() });
        if self.navigation.is_some() && self.actors.count() > 0 {
            self.actors.region_changes.push_back(change);
        }
        if self.bodies.count() > 0 {
            self.bodies.region_changes.push_back(change);
        }
        Ok(())
    }
}
