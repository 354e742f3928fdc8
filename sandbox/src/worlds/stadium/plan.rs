//! The layout of the bowl: tiers round the pitch, each a ring of wedge-shaped sections with an aisle between each two.
//!
//! A section has a space of its own. Its origin is the middle of its front edge, +Z leads away from the pitch, and heights
//! are the world's.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};

/// The height of the pitch. It is a little above the endless ground, which would otherwise be hidden.
pub const GROUND_Y: f32 = 0.1;
/// The front of the stands is a rectangle with round corners. These are the centre of one corner, and its radius.
const CORNER: Vec2 = vec2(46.0, 27.0);
const CORNER_RADIUS_M: f32 = 14.0;

pub const ROW_M: f32 = 0.95;
pub const SEAT_M: f32 = 0.55;
/// How far the feet of someone who sits are from the front of the row.
pub const FEET_M: f32 = 0.33;
pub const HALF_AISLE_M: f32 = 0.7;
const GANGWAY_M: f32 = 2.4;
/// The tunnel that leads from each section's gangway through the rows behind it, known as a vomitory.
pub const HALF_TUNNEL_M: f32 = 1.2;
pub const TUNNEL_HEIGHT_M: f32 = 2.25;
pub const WALL_M: f32 = 0.2;

/// A tier has at least enough rows behind its gangway to cover its tunnels.
const ROWS_BEHIND_GANGWAY: usize = 8;
const FEWEST_ROWS: usize = ROWS_BEHIND_GANGWAY + 2;
const MOST_ROWS: usize = 1024;
const MOST_ROWS_IN_TIER: usize = 28;
const SECTION_M: f32 = 12.5;
/// Each section has an exit, and a destination has at most 1,024 boxes.
const MOST_SECTIONS: f32 = 900.0;
/// How far a tier juts out over the one below, and how high above its last row.
pub const OVERHANG_M: f32 = 1.0;
pub const STOREY_M: f32 = 4.2;

/// A line that runs up a section: its x at the front, and what each metre of z adds to that.
#[derive(Clone, Copy)]
pub struct Edge(pub f32, pub f32);

impl Edge {
    pub fn x_at(self, z: f32) -> f32 {
        self.0 + self.1 * z
    }

    pub fn shifted(self, by_m: f32) -> Self {
        Self(self.0 + by_m, self.1)
    }
}

pub struct Section {
    pub origin: Vec3,
    pub turn_rad: f32,
    /// Where it meets its neighbours, in the middle of an aisle: towards -X, and towards +X.
    pub edges: [Edge; 2],
}

impl Section {
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.origin + Quat::from_rotation_y(self.turn_rad) * local
    }

    /// The stretches of a terrace: all of it, or the two beside the tunnel. They end `inset_m` short of the section's edges.
    pub fn stretches(&self, terrace: &Terrace, inset_m: f32) -> Vec<[Edge; 2]> {
        let [low, high] = [self.edges[0].shifted(inset_m), self.edges[1].shifted(-inset_m)];
        let wall = HALF_TUNNEL_M + WALL_M;
        match terrace.kind {
            Kind::RowBesideTunnel => vec![[low, Edge(-wall, 0.0)], [Edge(wall, 0.0), high]],
            _ => vec![[low, high]],
        }
    }

    /// For each unbroken run of seats on a terrace, the x at which it starts and the number of its seats.
    pub fn seat_runs(&self, terrace: &Terrace) -> impl Iterator<Item = (f32, usize)> {
        let run = |edges: [Edge; 2]| {
            let [low, high] = edges.map(|edge| edge.x_at(terrace.z.start + FEET_M));
            let count = ((high - low) / SEAT_M) as usize;
            (low.midpoint(high) - 0.5 * count as f32 * SEAT_M, count)
        };
        self.stretches(terrace, HALF_AISLE_M).into_iter().filter(|_| terrace.kind != Kind::Gangway).map(run)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Row,
    Gangway,
    RowBesideTunnel,
}

/// One level of a tier.
pub struct Terrace {
    pub kind: Kind,
    pub z: Range<f32>,
    pub y: f32,
}

pub struct Tier {
    pub sections: Vec<Section>,
    /// From the front. Each is `rise_m` above the one before.
    pub terraces: Vec<Terrace>,
    pub rise_m: f32,
    /// The index of the gangway among the terraces.
    pub gangway: usize,
}

impl Tier {
    pub fn gangway(&self) -> &Terrace {
        &self.terraces[self.gangway]
    }

    /// The first row that passes over the tunnels.
    pub fn bridge(&self) -> &Terrace {
        &self.terraces[self.gangway + 1 + rows_beside_tunnel(self.rise_m)]
    }

    pub fn last(&self) -> &Terrace {
        &self.terraces[self.terraces.len() - 1]
    }
}

fn rows_beside_tunnel(rise_m: f32) -> usize {
    (TUNNEL_HEIGHT_M / rise_m) as usize
}

pub struct Bowl {
    /// From the lowest.
    pub tiers: Vec<Tier>,
    /// How far the back of the last row is behind the front of the first.
    pub depth_m: f32,
}

impl Bowl {
    /// The bowl of the fewest rows that seats so many.
    pub fn seating(count: usize) -> Self {
        let rows = Vec::from_iter(FEWEST_ROWS..MOST_ROWS);
        // A row seats over 400, so no more than these need be tried.
        let enough = &rows[..rows.len().min(count / 400 + 1)];
        Self::of_rows(FEWEST_ROWS + enough.partition_point(|&rows| Self::of_rows(rows).seat_count() < count))
    }

    fn of_rows(rows: usize) -> Self {
        let tier_count = rows.div_ceil(MOST_ROWS_IN_TIER);
        let section_m = SECTION_M.max(tier_count as f32 * 4.0 * quarter_m(0.55 * rows as f32) / MOST_SECTIONS);
        let (mut tiers, mut offset_m, mut y) = (Vec::new(), 0.0, GROUND_Y + 1.3);
        for number in 0..tier_count {
            let rows = (rows + tier_count - 1 - number) / tier_count;
            // Higher tiers are steeper, so that all see over the heads in front.
            let rise_m = [0.4, 0.48, 0.57][number.min(2)];
            let gangway = (rows * 4 / 9).min(rows - ROWS_BEHIND_GANGWAY);
            let mut z = 0.0;
            let terrace = |index: usize| {
                let (kind, depth_m) = match index.checked_sub(gangway) {
                    Some(0) => (Kind::Gangway, GANGWAY_M),
                    Some(behind) if behind <= rows_beside_tunnel(rise_m) => (Kind::RowBesideTunnel, ROW_M),
                    _ => (Kind::Row, ROW_M),
                };
                z += depth_m;
                Terrace { kind, z: z - depth_m..z, y: y + index as f32 * rise_m }
            };
            let terraces = (0..=rows).map(terrace).collect();
            let tier = Tier { sections: ring(offset_m, z, section_m), terraces, rise_m, gangway };
            (offset_m, y) = (offset_m + z - OVERHANG_M, tier.last().y + STOREY_M);
            tiers.push(tier);
        }
        Self { tiers, depth_m: offset_m + OVERHANG_M }
    }

    pub fn top(&self) -> &Tier {
        &self.tiers[self.tiers.len() - 1]
    }

    pub fn seat_count(&self) -> usize {
        let of_tier = |tier: &Tier| -> usize {
            let runs =
                tier.sections.iter().flat_map(|section| tier.terraces.iter().flat_map(|it| section.seat_runs(it)));
            runs.map(|(_, count)| count).sum()
        };
        self.tiers.iter().map(of_tier).sum()
    }

    /// The point that is so far behind the front row, in the corner where x and z are positive.
    pub fn corner(offset_m: f32) -> Vec2 {
        CORNER + Vec2::ONE.normalize() * (CORNER_RADIUS_M + offset_m)
    }
}

/// A quarter of the length of the outline that is `offset_m` behind the front row.
fn quarter_m(offset_m: f32) -> f32 {
    CORNER.x + CORNER.y + FRAC_PI_2 * (CORNER_RADIUS_M + offset_m)
}

/// The sections of a tier, which are of one width half way up.
fn ring(offset_m: f32, depth_m: f32, section_m: f32) -> Vec<Section> {
    let (middle_m, radius_m) = (offset_m + 0.5 * depth_m, CORNER_RADIUS_M + offset_m + 0.5 * depth_m);
    let in_quarter = (quarter_m(middle_m) / section_m).round() as usize;
    let point = |index: usize| {
        let (quarter, step) = (index / in_quarter % 4, index % in_quarter);
        let along_m = quarter_m(middle_m) * [step, in_quarter - step][quarter % 2] as f32 / in_quarter as f32;
        let angle = ((along_m - CORNER.x) / radius_m).clamp(0.0, FRAC_PI_2);
        let straight = vec2(along_m.min(CORNER.x), CORNER.y.min(quarter_m(middle_m) - along_m));
        let signs = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(-1.0, 1.0)][quarter];
        (straight + radius_m * vec2(angle.sin(), angle.cos())) * signs
    };
    let section = |index: usize| {
        let [before, from, to, after] = [0, 1, 2, 3].map(|step| point(index + step));
        let (outwards, half_m) = ((to - from).perp().normalize(), 0.5 * from.distance(to));
        // Neighbours meet on the line that halves the angle between them.
        let edge = |other: Vec2, side: f32| {
            let flare = (0.5 * other.perp_dot(to - from).abs().atan2(other.dot(to - from))).tan();
            Edge(side * (half_m - 0.5 * depth_m * flare), side * flare)
        };
        let front = from.midpoint(to) - 0.5 * depth_m * outwards;
        Section {
            origin: vec3(front.x, 0.0, front.y),
            turn_rad: outwards.x.atan2(outwards.y),
            edges: [edge(from - before, -1.0), edge(after - to, 1.0)],
        }
    };
    (0..4 * in_quarter).map(section).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bowl_seats_its_count_with_little_to_spare_and_its_sections_meet() {
        for count in [7000, 20_000, 80_000, 2_000_000] {
            let bowl = Bowl::seating(count);
            let seats = bowl.seat_count();
            assert!((count..count + 1000 + count / 100).contains(&seats), "{seats} seats for {count}");
            assert!(bowl.tiers.iter().map(|tier| tier.sections.len()).sum::<usize>() < 1024);
            for tier in &bowl.tiers {
                let z = tier.last().z.end;
                for (section, next) in tier.sections.iter().zip(tier.sections.iter().cycle().skip(1)) {
                    let corner =
                        |section: &Section, side: usize| section.to_world(vec3(section.edges[side].x_at(z), 0.0, z));
                    assert!(corner(section, 1).distance(corner(next, 0)) < 0.005, "{count}");
                }
            }
        }
    }
}
