//! A crowd's `orders` and its `source`.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;

use super::error::{At, require, require_finite, require_not_negative};
use super::level::BoxDesc;

/// It has at most one of `go_to`, `flee_from`, `form_at`, `face` and `tour`. With none, the crowd stands.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct OrderDesc {
    pub at_s: f32,
    /// The name of the cue from which `at_s` counts.
    pub cue: Option<String>,
    /// This and the next two name destinations.
    pub go_to: Option<String>,
    pub flee_from: Option<String>,
    pub form_at: Option<String>,
    pub face: Option<Vec3>,
    /// The names of destinations that each member goes between for ever.
    pub tour: Option<Vec<String>>,
    /// This and the next are for a tour.
    pub shuffled: Option<bool>,
    pub stay_s: Option<f32>,
    /// How far to flee.
    pub distance_m: Option<f32>,
    /// This and the next two are for a formation.
    pub columns: Option<u32>,
    pub spacing_m: Option<f32>,
    pub facing_rad: Option<f32>,
    /// Multiplies the crowd's speeds.
    pub pace: Option<f32>,
}

impl OrderDesc {
    pub(super) fn check(&self) -> Result<()> {
        require_not_negative("at_s", self.at_s)?;
        self.face.iter().try_for_each(|&point| require_finite("face", point))?;
        let kinds = [
            self.go_to.is_some(),
            self.flee_from.is_some(),
            self.form_at.is_some(),
            self.face.is_some(),
            self.tour.is_some(),
        ];
        ensure!(
            kinds.into_iter().filter(|&it| it).count() <= 1,
            "an order has at most one of `go_to`, `flee_from`, `form_at`, `face` and `tour`"
        );
        ensure!(self.distance_m.is_none() || self.flee_from.is_some(), "`distance_m` is for an order with `flee_from`");
        let is_for_tour = self.shuffled.is_some() || self.stay_s.is_some();
        ensure!(!is_for_tour || self.tour.is_some(), "`shuffled` and `stay_s` are for an order with a `tour`");
        if let Some(stops) = &self.tour {
            require((1..=16).contains(&stops.len()), "tour", "from 1 to 16 stops long", stops.len())?;
        }
        let has_rows = self.columns.is_some() || self.spacing_m.is_some() || self.facing_rad.is_some();
        ensure!(
            !has_rows || self.form_at.is_some(),
            "`columns`, `spacing_m` and `facing_rad` are for an order with `form_at`"
        );
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { box = { min = [0, 0, 0], max = [2, 2, 2] }, per_s = 1 }")]
pub struct SourceDesc {
    #[serde(rename = "box")]
    pub zone: BoxDesc,
    pub per_s: f32,
    /// Without it, the source never stops.
    pub total: Option<u64>,
}

impl SourceDesc {
    pub(super) fn check(&self) -> Result<()> {
        self.zone.check().at(&["box"])?;
        require((0.0..=1e5).contains(&self.per_s), "per_s", "from 0 to 100,000", self.per_s)
    }
}
