//! Which seats the supporters of each team take.

use std::f32::consts::PI;

use throng::glam::{Vec3Swizzles, vec3};

use super::plan::{Bowl, FEET_M, SEAT_M};
use crate::random::Rng;
use crate::worlds::world::Start;

/// The share of the seats that go to either team, wherever they are.
const MIXED_SHARE: f32 = 0.1;

/// The first `count` seats that one team fills: the home team's are mostly towards -X, and the front rows fill first.
///
/// The two take them from opposite ends of one list, so they never share a seat while there are enough.
pub fn seats(bowl: &Bowl, is_home: bool, count: usize) -> Vec<Start> {
    let rng = &mut Rng::new(1);
    let mut seats = Vec::new();
    for (tier, section) in bowl.tiers.iter().flat_map(|tier| tier.sections.iter().map(move |section| (tier, section))) {
        for terrace in &tier.terraces {
            for (start_x, in_run) in section.seat_runs(terrace) {
                for x in (0..in_run).map(|seat| start_x + (seat as f32 + 0.5) * SEAT_M) {
                    let position = section.to_world(vec3(x, terrace.y, terrace.z.start + FEET_M));
                    let blur = if rng.unit() < MIXED_SHARE { 100.0 } else { 0.3 };
                    let side = (position.xz().normalize().x + rng.within(blur)).signum();
                    let fills_at = terrace.y * (1.0 + rng.unit()) + rng.unit();
                    // From the home team's first seat up to 0, and on from there to the away team's first.
                    seats.push((side / fills_at, seats.len(), Start { position, facing_rad: section.turn_rad + PI }));
                }
            }
        }
    }
    seats.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    if !is_home {
        seats.reverse();
    }
    seats.truncate(count);
    // Neighbours are spawned together, which suits the device's caches.
    seats.sort_unstable_by_key(|&(_, number, _)| number);
    seats.into_iter().map(|(.., start)| start).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn two_teams_fill_a_bowl_in_any_proportion_without_sharing_a_seat() {
        let bowl = Bowl::seating(1);
        let all = bowl.seat_count();
        for home_count in [all / 2, all - 100] {
            let [home, away] = [seats(&bowl, true, home_count), seats(&bowl, false, all - home_count)];
            let taken = home.iter().chain(&away).map(|start| start.position.to_array().map(f32::to_bits));
            assert_eq!(HashSet::<_>::from_iter(taken).len(), all);
            assert!(away.iter().filter(|start| start.position.x > 0.0).count() * 10 > away.len() * 8);
        }
    }
}
