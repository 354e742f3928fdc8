//! Where each character of a crowd starts.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use throng::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::area::CLEARING_M;
use crate::desc::{CrowdDesc, Formation, require};
use crate::random::Rng;

/// The width of a ring that is not given one.
pub const DEFAULT_LANE_M: f32 = 1.2;

#[derive(Clone, Copy)]
pub struct Place {
    pub position: Vec3,
    pub facing_rad: f32,
}

/// All that the places of a formation depend on.
pub struct Layout<'a> {
    pub desc: &'a CrowdDesc,
    pub count: usize,
    /// The size of the crowd's largest model.
    pub size_m: Vec3,
    pub fountains: &'a [Vec2],
    pub seed: u64,
}

/// Gives the character of this number its offset from the crowd's position, and its facing in radians.
type Rule = Box<dyn FnMut(usize, &mut Rng) -> (Vec2, f32)>;

fn length(field: &str, metres: f32, least_m: f32) -> Result<f32> {
    require((least_m..=1e4).contains(&metres), field, &format!("from {least_m} to 10,000"), metres).map(|()| metres)
}

/// The offset at this radius and bearing from +Z, and the facing from there towards the middle.
fn around(radius_m: f32, bearing_rad: f32) -> (Vec2, f32) {
    (vec2(bearing_rad.sin(), bearing_rad.cos()) * radius_m, bearing_rad + PI)
}

fn grid(count: usize, columns: usize, spacing_m: Vec2) -> Rule {
    let last = vec2(columns.min(count) as f32, count.div_ceil(columns) as f32) - 1.0;
    Box::new(move |at, _| ((last / 2.0 - vec2(last.x - (at % columns) as f32, (at / columns) as f32)) * spacing_m, 0.0))
}

/// The rule fills one ring after another, so it must be called with the numbers in order.
fn rings(count: usize, first_m: f32, spacing_m: f32, lane_m: f32) -> Rule {
    let mut radius_m = first_m - lane_m;
    let mut ring = 0..0;
    Box::new(move |at, _| {
        if at == ring.end {
            radius_m += lane_m;
            ring = at..count.min(at + ((TAU * radius_m / spacing_m) as usize).clamp(1, count));
        }
        around(radius_m, (at - ring.start) as f32 * TAU / ring.len() as f32)
    })
}

/// The offset from the middle of a row of `count` places, for the one that is filled in this turn. They fill from the middle out.
fn from_middle(turn: usize, count: usize) -> f32 {
    let steps = turn.div_ceil(2) as f32 * if turn % 2 == 1 { 1.0 } else { -1.0 };
    steps - if count.is_multiple_of(2) { 0.5 } else { 0.0 }
}

fn companies([files, ranks]: [usize; 2], abreast: usize, spacing_m: f32, gap_m: f32, facing_rad: f32) -> Rule {
    let pitch_m = vec2(files as f32, ranks as f32) * spacing_m + gap_m;
    Box::new(move |at, _| {
        let (company, rank) = (at / (files * ranks), at / files % ranks);
        let front = vec2(from_middle(company % abreast, abreast), -((company / abreast) as f32)) * pitch_m;
        let within = vec2(from_middle(at % files, files), -(rank as f32)) * spacing_m;
        (Vec2::from_angle(-facing_rad).rotate(front + within), facing_rad)
    })
}

impl Layout<'_> {
    pub fn default_spacing_m(&self) -> f32 {
        1.2 + 0.45 * self.size_m.xz().max_element()
    }

    fn rule(&self) -> Result<Rule> {
        let count = self.count;
        let jitter = if self.desc.vary { 0.3 } else { 0.0 };
        let across = (count as f64).sqrt().ceil().max(1.0) as usize;
        let spacing = |given_m: Option<f32>| length("spacing_m", given_m.unwrap_or(self.default_spacing_m()), 0.01);
        Ok(match self.desc.formation {
            Formation::Rows { spacing_m } => {
                let spacing_m = spacing(spacing_m)?;
                Box::new(move |at, rng| {
                    let cell = vec2((at % across) as f32 - (across - 1) as f32 / 2.0, -((at / across) as f32));
                    ((cell + vec2(rng.within(jitter), rng.within(jitter))) * spacing_m, 0.0)
                })
            }
            Formation::Grid { spacing_m, columns } => {
                require(columns != Some(0), "columns", "at least 1", 0)?;
                grid(count, columns.unwrap_or(across), Vec2::splat(spacing(spacing_m)?))
            }
            Formation::Companies { files, ranks, spacing_m, gap_m, abreast } => {
                for (key, value) in [("files", files), ("ranks", ranks), ("abreast", abreast.unwrap_or(1))] {
                    require((1..=10_000).contains(&value), key, "from 1 to 10,000", value)?;
                }
                let spacing_m = spacing(spacing_m)?;
                let gap_m = length("gap_m", gap_m.unwrap_or(3.0 * spacing_m), 0.0)?;
                let abreast = abreast.unwrap_or(count.div_ceil(files * ranks).max(1));
                companies([files, ranks], abreast, spacing_m, gap_m, self.desc.facing_rad.unwrap_or(0.0))
            }
            Formation::Showcase {} => grid(count, across, self.size_m.xz() + 0.4),
            Formation::Rings { radius_m, spacing_m, lane_m } => {
                let lane_m = length("lane_m", lane_m.unwrap_or(DEFAULT_LANE_M), 0.01)?;
                rings(count, length("radius_m", radius_m, 0.0)?, spacing(spacing_m)?, lane_m)
            }
            Formation::Spiral { radius_m, spacing_m } => {
                let radius_m = length("radius_m", radius_m, 0.0)?;
                let spacing_m = spacing(spacing_m)?;
                Box::new(move |at, rng| {
                    let out_m = (radius_m * radius_m + at as f32 * spacing_m * spacing_m / PI).sqrt();
                    let (place, facing_rad) = around(out_m, (at as f64 * 0.381_966_011_25).fract() as f32 * TAU);
                    (place + vec2(rng.within(jitter), rng.within(jitter)) * 0.8 * spacing_m, facing_rad)
                })
            }
        })
    }

    /// Each place, with the random generator for the character that stands there.
    pub fn places(&self) -> Result<impl Iterator<Item = (Place, Rng)>> {
        let mut rule = self.rule()?;
        let desc = self.desc;
        let fountains = if matches!(desc.formation, Formation::Rows { .. }) { self.fountains } else { &[] };
        let place = move |at: usize| {
            let mut rng = Rng::stream(self.seed, (at as u64) << 8);
            let (offset, facing_rad) = rule(at, &mut rng);
            let position = desc.position + vec3(offset.x, 0.0, offset.y);
            let is_clear = fountains.iter().all(|fountain| fountain.distance(position.xz()) > CLEARING_M);
            is_clear.then_some((Place { position, facing_rad: desc.facing_rad.unwrap_or(facing_rad) }, rng))
        };
        Ok((0..).filter_map(place).take(self.count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(formation: Formation, count: usize) -> Vec<Vec2> {
        let desc = CrowdDesc { formation, vary: false, position: Vec3::X * 10.0, ..CrowdDesc::default() };
        let layout = Layout { desc: &desc, count, size_m: Vec3::ONE, fountains: &[vec2(10.0, 0.0)], seed: 0 };
        layout.places().unwrap().map(|(place, _)| (place.position.xz() * 100.0).round() / 100.0).collect()
    }

    #[test]
    fn companies_fill_from_the_middle_of_the_front() {
        let formation =
            Formation::Companies { files: 3, ranks: 2, spacing_m: Some(1.0), gap_m: Some(2.0), abreast: Some(2) };
        let all = places(formation, 13);
        assert_eq!(all[..4], [vec2(7.5, 0.0), vec2(8.5, 0.0), vec2(6.5, 0.0), vec2(7.5, -1.0)]);
        assert_eq!([all[6], all[12]], [vec2(12.5, 0.0), vec2(7.5, -4.0)]);
    }

    #[test]
    fn a_grid_is_centred_rows_avoid_a_fountain_and_the_last_ring_spreads_the_rest() {
        let grid = places(Formation::Grid { spacing_m: Some(2.0), columns: Some(2) }, 4);
        assert_eq!(grid, [vec2(9.0, 1.0), vec2(11.0, 1.0), vec2(9.0, -1.0), vec2(11.0, -1.0)]);
        assert_eq!(places(Formation::Rows { spacing_m: Some(3.0) }, 1), [vec2(10.0, -3.0)]);
        let rings = places(Formation::Rings { radius_m: 1.0, spacing_m: Some(1.5), lane_m: Some(2.0) }, 6);
        assert_eq!([rings[1], rings[4], rings[5]], [vec2(11.0, 0.0), vec2(10.0, 3.0), vec2(10.0, -3.0)]);
    }
}
