//! `[regions.NAME]`: parts of the world whose walkers are counted, and in which things happen to everyone.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use throng::Region;
use throng::glam::{Quat, Vec3};

use super::error::{At, require_finite, require_not_negative};
use super::level::BoxDesc;

/// It has one of its first three fields.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct RegionDesc {
    #[serde(rename = "box")]
    pub zone: Option<BoxDesc>,
    pub sphere: Option<SphereDesc>,
    pub cone: Option<ConeDesc>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<ChangeDesc>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SphereDesc {
    center: Vec3,
    radius_m: f32,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ConeDesc {
    apex: Vec3,
    direction: Vec3,
    half_angle_rad: f32,
    range_m: f32,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChangeDesc {
    pub at_s: f32,
    pub floats: BTreeMap<String, f32>,
    pub bools: BTreeMap<String, bool>,
    pub trigger: Option<String>,
    /// In newton seconds, as is `outwards`.
    pub impulse: Vec3,
    pub outwards: f32,
}

impl RegionDesc {
    pub fn region(&self) -> Result<Region> {
        Ok(match (self.zone.map(|it| it.zone()), self.sphere, self.cone) {
            (Some(zone), None, None) => {
                Region::Box { center: zone.center, size_m: zone.size_m, rotation: Quat::from_rotation_y(zone.turn_rad) }
            }
            (None, Some(SphereDesc { center, radius_m }), None) => Region::Sphere { center, radius_m },
            (None, None, Some(ConeDesc { apex, direction, half_angle_rad, range_m })) => {
                Region::Cone { apex, direction, half_angle_rad, range_m }
            }
            _ => bail!("a region has just one of `box`, `sphere` and `cone`"),
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        // An empty scene refuses a bad shape as the real one would.
        throng::Scene::new().find_within(&[self.region()?], 0)?;
        for (index, change) in self.changes.iter().enumerate() {
            let check = || {
                require_not_negative("at_s", change.at_s)?;
                require_finite("impulse", change.impulse)?;
                require_finite("outwards", Vec3::splat(change.outwards))
            };
            check().at(&["changes", &index.to_string()])?;
        }
        Ok(())
    }
}
