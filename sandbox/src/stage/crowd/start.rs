//! Where a crowd starts if a file or a box says that, and not a formation.

use anyhow::{Result, anyhow, bail};
use throng::Scene;
use throng::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use throng::navigation::Level;

use super::formation::Place;
use crate::desc::{BoxDesc, CrowdDesc};
use crate::library::PlaceRow;
use crate::output::{grouped, shown};
use crate::random::Rng;

/// A box's floors are looked for at heights this far apart. A floor is found from a metre above or below.
const STOREY_M: f32 = 1.5;

fn rng_of(seed: u64, number: usize) -> Rng {
    Rng::stream(seed, (number as u64) << 8)
}

/// Lifts a place that is under a level's terrain onto it.
pub fn above_terrain(place: Vec3, scene: &Scene) -> Vec3 {
    let terrain = scene.terrain.as_ref().filter(|_| scene.level().is_some());
    terrain.map_or(place, |terrain| place.with_y(place.y.max(terrain.height_at(place))))
}

/// On a level, each has to be a place where one can stand.
pub fn of_rows(rows: &[PlaceRow], desc: &CrowdDesc, scene: &Scene, seed: u64) -> Result<Vec<(Place, Rng)>> {
    let place = |(number, row): (usize, &PlaceRow)| {
        let mut position = above_terrain(desc.position + row.position, scene);
        if let Some(level) = scene.level().filter(|_| desc.takes_orders()) {
            position = level.stand_at(position).map_err(|cause| {
                let (file, nearest) =
                    (shown(desc.places.as_deref().unwrap_or("".as_ref())), level.nearest_floor(position));
                anyhow!("{file}: line {}: {position:.2} {cause}; the nearest place to stand is {nearest:.2}", row.line)
            })?;
        }
        Ok((Place { position, facing_rad: row.facing_rad.or(desc.facing_rad).unwrap_or(0.0) }, rng_of(seed, number)))
    };
    rows.iter().enumerate().map(place).collect()
}

/// Spreads so many evenly over the floors of a box, on the widest jittered grid that has room for them. Only floor
/// that `suits` counts.
pub fn within(
    zone: &BoxDesc,
    count: usize,
    desc: &CrowdDesc,
    level: &Level,
    seed: u64,
    suits: impl Fn(Vec3) -> bool,
) -> Result<Vec<(Place, Rng)>> {
    let zone = zone.zone();
    let [low, high] = level.bounds();
    // A box that is far larger than the level counts only as far as that reaches.
    let size_m = zone.size_m.min(Vec3::splat(2.0 * zone.center.distance(low).max(zone.center.distance(high))));
    let least_m = 2.05 * desc.radius_m.unwrap_or(level.walker_shape().radius_m).max(0.05);
    let mut spacing_m = (size_m.xz().element_product() / count.max(1) as f32).sqrt().max(least_m);
    loop {
        let (cells, rng) =
            ((size_m.xz() / spacing_m).ceil().as_uvec2().max(throng::glam::UVec2::ONE), &mut Rng::stream(seed, 5));
        let (bottom, top) = ((zone.center.y - 0.5 * size_m.y).max(low.y), (zone.center.y + 0.5 * size_m.y).min(high.y));
        let mut spots = Vec::new();
        for cell in (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| vec3(x as f32, 0.0, z as f32))) {
            let jitter = vec3(rng.within(1.0), 0.0, rng.within(1.0)) * 0.5 * (spacing_m - least_m);
            let local = (cell + 0.5 - 0.5 * cells.as_vec2().extend(0.0).xzy()).with_y(0.0) * spacing_m + jitter;
            let point = zone.center + Quat::from_rotation_y(zone.turn_rad) * local;
            let heights =
                (0..=((top - bottom) / STOREY_M).ceil() as u32).map(|storey| bottom + storey as f32 * STOREY_M);
            let mut found: Vec<_> = heights.filter_map(|y| level.stand_at(point.with_y(y)).ok()).collect();
            found.dedup_by(|a, b| (a.y - b.y).abs() < 0.5);
            let is_inside = local.xz().abs().cmple(0.5 * size_m.xz()).all();
            let fits = |spot: &Vec3| {
                is_inside && spot.xz().distance(point.xz()) < 0.02 && (bottom - 0.4..=top + 0.05).contains(&spot.y)
            };
            spots.extend(found.into_iter().filter(fits).filter(|&spot| suits(spot)));
        }
        if spots.len() >= count {
            let place = |number: usize| Place {
                position: spots[number * spots.len() / count],
                facing_rad: desc.facing_rad.unwrap_or(0.0),
            };
            return Ok((0..count).map(|number| (place(number), rng_of(seed, number))).collect());
        }
        if spacing_m <= least_m {
            let nearest = level.nearest_floor(zone.center);
            bail!(
                "{zone} has room on its floors for {} of the {}; the nearest place to stand is {nearest:.2}",
                grouped(spots.len()),
                grouped(count)
            );
        }
        spacing_m = (spacing_m * (0.97 * (spots.len() as f32 / count as f32).sqrt()).max(0.5)).max(least_m);
    }
}
