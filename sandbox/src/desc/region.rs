//! `[regions.NAME]`: parts of the world whose walkers are counted, and in which things happen to everyone.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use throng::Region;
use throng::glam::{Affine3A, Quat, Vec3};

use super::error::{At, require, require_finite, require_not_negative};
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
    /// The name of the cue from which `at_s` counts.
    pub cue: Option<String>,
    pub floats: BTreeMap<String, f32>,
    pub bools: BTreeMap<String, bool>,
    pub trigger: Option<String>,
    /// In newton seconds, as is `outwards`.
    pub impulse: Vec3,
    pub outwards: f32,
    /// For so long, `bools` hold within the region, and are the opposite outside it and afterwards.
    pub for_s: Option<f32>,
    /// This and the next two move the region while the change lasts. It turns from +Z towards +X.
    pub velocity_m_s: Vec3,
    pub turn_rad_s: f32,
    pub pivot: Vec3,
}

impl ChangeDesc {
    fn moves(&self) -> bool {
        self.velocity_m_s != Vec3::ZERO || self.turn_rad_s != 0.0
    }

    /// What has become of the region so long after the change began.
    pub fn motion(&self, elapsed_s: f32) -> Affine3A {
        let turn = Quat::from_rotation_y(self.turn_rad_s * elapsed_s);
        Affine3A::from_rotation_translation(turn, self.pivot - turn * self.pivot + self.velocity_m_s * elapsed_s)
    }

    fn check(&self) -> Result<()> {
        require_not_negative("at_s", self.at_s)?;
        require_finite("impulse", self.impulse)?;
        require_finite("outwards", Vec3::splat(self.outwards))?;
        let Some(for_s) = self.for_s else {
            ensure!(!self.moves(), "`velocity_m_s` and `turn_rad_s` are for a change that lasts, with `for_s`");
            return Ok(());
        };
        require(for_s > 0.0 && for_s <= 1e6, "for_s", "over 0, and at most 1e6", for_s)?;
        ensure!(!self.bools.is_empty(), "only `bools` last, so a change with `for_s` needs some");
        require(self.turn_rad_s.abs() <= 100.0, "turn_rad_s", "from -100 to 100", self.turn_rad_s)?;
        for (key, vector, most) in [("velocity_m_s", self.velocity_m_s, 1e3), ("pivot", self.pivot, 1e6)] {
            let rule = format!("finite, within {most}");
            require(vector.abs().cmple(Vec3::splat(most)).all(), key, &rule, vector.to_array())?;
        }
        Ok(())
    }
}

impl RegionDesc {
    /// Whether any of its changes moves it.
    pub fn moves(&self) -> bool {
        self.changes.iter().any(ChangeDesc::moves)
    }

    pub fn region(&self) -> Result<Region> {
        self.moved(Affine3A::IDENTITY)
    }

    /// `motion` only turns and shifts.
    pub fn moved(&self, motion: Affine3A) -> Result<Region> {
        let (moved, turn) = (|point| motion.transform_point3(point), Quat::from_affine3a(&motion));
        Ok(match (self.zone.map(|it| it.zone()), self.sphere, self.cone) {
            (Some(zone), None, None) => {
                let rotation = turn * Quat::from_rotation_y(zone.turn_rad);
                Region::Box { center: moved(zone.center), size_m: zone.size_m, rotation }
            }
            (None, Some(SphereDesc { center, radius_m }), None) => Region::Sphere { center: moved(center), radius_m },
            (None, None, Some(ConeDesc { apex, direction, half_angle_rad, range_m })) => {
                Region::Cone { apex: moved(apex), direction: turn * direction, half_angle_rad, range_m }
            }
            _ => bail!("a region has just one of `box`, `sphere` and `cone`"),
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        // An empty scene refuses a bad shape as the real one would.
        throng::Scene::new().find_within(&[self.region()?], 0)?;
        for (index, change) in self.changes.iter().enumerate() {
            change.check().at(&["changes", &index.to_string()])?;
            // It moves in a straight line, so if it starts and ends within the scene's limits, it stays there.
            let at_end = self.moved(change.motion(change.for_s.unwrap_or(0.0)))?;
            throng::Scene::new().find_within(&[at_end], 0).at(&["changes", &index.to_string()])?;
        }
        Ok(())
    }
}
