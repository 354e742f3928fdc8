//! Hair and beards, in the head's coordinates. Short hair is a shell over the skull, and long hair a curtain that
//! hangs round it. Cut-out cards soften fringes and ends.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3, vec3};

use super::paint::Material::{Hair, HairCards};
use super::paint::{Chart, Paint};
use super::shapes::{Shape, all_skinned, loft, skinned, tube};
use super::{Part, part};
use crate::curve::{cycle, ramp, track};
use crate::face::onto_face;
use crate::head::{Solid, blend, direction, ellipsoid, exit, hairline_deg, skull, to_model};
use crate::mesh::{Vertex, circle};
use crate::weights::{self, Field};

pub fn parts() -> Vec<Part> {
    vec![
        part("HairCrop", shell(&CROP)),
        part("HairQuiff", shell(&QUIFF)),
        part("HairParted", parted()),
        part("HairTousled", tousled()),
        part("HairCurls", curls()),
        part("HairReceding", receding()),
        part("HairBob", bob()),
        part("HairWavy", wavy()),
        part("HairLong", long()),
        part("HairPonytail", ponytail()),
        part("HairBun", bun()),
    ]
}

pub fn beards() -> Vec<Part> {
    let mut full = beard();
    full.add(moustache());
    vec![part("Beard", full), part("Moustache", moustache())]
}

/// An irregular but repeatable number from 0 to 1.
fn scatter(index: usize) -> f32 {
    ((index * index * 7 + index * 11 + 3) % 17) as f32 / 16.0
}

fn strand(point: Vec3, shade: f32, field: Field) -> Vertex {
    Vertex { colour: Vec3::splat(shade), ..skinned(to_model(point), field) }
}

/// Puts the centres of a loft's two caps where they belong: on the crown, or out of sight.
fn move_caps(shape: &mut Shape, centres: [Vec3; 2]) {
    let first = shape.vertices.len() - 2;
    for (vertex, centre) in shape.vertices[first..].iter_mut().zip(centres) {
        vertex.position = to_model(centre);
    }
}

struct Shell {
    solid: Solid,
    /// The hairline's elevation at an azimuth.
    hairline_deg: fn(f32) -> f32,
    /// The depth of the grooves between locks.
    groove: f32,
    /// How far the hair over the brow is combed to the side.
    sweep: f32,
    /// From 0 at the hairline to 1 at the crown.
    rows: &'static [f32],
}

const CROP: Shell = Shell {
    solid: |point| skull(point) - 0.006 - 0.005 * ramp(0.02, 0.09, point.y),
    hairline_deg,
    groove: 0.0,
    sweep: 0.0,
    rows: &[0.025, 0.18, 0.36, 0.54, 0.72, 0.88],
};

const QUIFF: Shell = Shell {
    solid: |point| {
        let top = ellipsoid(point, vec3(-0.012, 0.092, 0.042), vec3(0.076, 0.05, 0.076));
        blend(skull(point) - 0.008, top, 0.025)
    },
    hairline_deg,
    groove: 0.007,
    sweep: 1.2,
    rows: &[0.02, 0.08, 0.16, 0.27, 0.41, 0.57, 0.73, 0.89],
};

/// Hair that is drawn back from the face.
const COMBED: Shell = Shell {
    solid: |point| skull(point) - 0.008 - 0.006 * ramp(0.0, 0.07, point.y),
    hairline_deg: |azimuth_deg| {
        let keys = [(0.0, 41.0), (30.0, 35.0), (58.0, 18.0), (76.0, 0.0), (92.0, 6.0), (120.0, -22.0), (180.0, -36.0)];
        track(&keys, azimuth_deg.abs())
    },
    groove: 0.004,
    sweep: 0.0,
    rows: &[0.04, 0.18, 0.36, 0.54, 0.72, 0.88],
};

const SHELL_COLUMNS: usize = 32;

fn shell(style: &Shell) -> Shape {
    let vertex = |column: usize, rise: f32| {
        let azimuth_deg = 360.0 * column as f32 / SHELL_COLUMNS as f32 - 180.0;
        let upright = direction(azimuth_deg, (style.hairline_deg)(azimuth_deg).lerp(90.0, rise));
        let ray = (upright - Vec3::X * style.sweep * rise * (1.0 - rise) * upright.z.max(0.0)).normalize();
        if rise == 0.0 {
            return strand(exit(skull, Vec3::ZERO, ray) - ray * 0.003, 0.75, weights::head);
        }
        let groove = (column % 2) as f32 * scatter(column) * ramp(1.0, 0.5, rise);
        let depth = style.groove * groove * ramp(-0.1, 0.5, ray.y);
        let shade = 0.8.lerp(1.0, ramp(-0.3, 0.7, ray.y)) - 40.0 * style.groove * groove;
        strand(exit(style.solid, Vec3::ZERO, ray) - ray * depth, shade, weights::head)
    };
    let rows = [0.0].iter().chain(style.rows);
    let mut shape =
        loft(rows.map(|&rise| (0..SHELL_COLUMNS).map(|column| vertex(column, rise)).collect()), |_| Hair.plain());
    move_caps(&mut shape, [Vec3::ZERO, exit(style.solid, Vec3::ZERO, Vec3::Y)]);
    shape.smooth()
}

/// A strip of cut-out strands, from the pair of points at its root to the pair at its tips.
fn card(rungs: &[[Vec3; 2]], shade: f32, field: Field) -> Shape {
    let mut shape = Shape::default();
    // Shading a card like the rounded mass beneath it keeps it from standing out as a flat sheet.
    let vertex = |point: Vec3| Vertex {
        normal: Some(point.with_y(point.y.max(0.0)).normalize()),
        ..strand(point, shade, field)
    };
    let rungs: Vec<_> = rungs.iter().map(|rung| shape.push_all(rung.map(vertex))).collect();
    let v = |rung: usize| 0.02 + 0.96 * rung as f32 / (rungs.len() - 1) as f32;
    for (index, pair) in rungs.windows(2).enumerate() {
        let chart = Chart::Card { from_v: v(index), to_v: v(index + 1) };
        shape.strip(&pair[0], &pair[1], Paint { chart, ..HairCards.plain() });
    }
    shape
}

/// A card that grows out of `solid` and falls over it, from one elevation to a lower one, drifting round the head.
fn lock(solid: Solid, azimuth_deg: f32, [root_deg, tip_deg]: [f32; 2], drift_deg: f32, lift: f32) -> Shape {
    let rungs = [(0.0, -0.002), (0.33, 0.004), (0.66, 0.7 * lift + 0.002), (1.0, lift)].map(|(fall, height)| {
        [15.0, -15.0].map(|edge_deg| {
            let ray = direction(azimuth_deg + edge_deg + drift_deg * fall, root_deg.lerp(tip_deg, fall));
            exit(solid, Vec3::ZERO, ray) + ray * height
        })
    });
    card(&rungs, 0.95, weights::head)
}

/// Raises `count` evenly spread mounds on a shell, and darkens the hollows between them.
fn clump(mut shape: Shape, count: usize, height_m: f32) -> Shape {
    let golden_angle = PI * (3.0 - 5f32.sqrt());
    let summit = |index: usize| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let level = Vec2::from_angle(golden_angle * index as f32) * (1.0 - y * y).sqrt();
        vec3(level.x, y, level.y)
    };
    // The radius of a disc with each mound's share of the unit sphere.
    let reach = 2.0 / (count as f32).sqrt();
    // The first two rows are the hairline, which stays in place.
    for vertex in shape.vertices.iter_mut().skip(2 * SHELL_COLUMNS) {
        let ray = (vertex.position - to_model(Vec3::ZERO)).normalize_or_zero();
        let nearest = (0..count).map(|index| summit(index).distance(ray)).fold(reach, f32::min);
        let rise = 1.0 - (nearest / reach).powi(2);
        vertex.position += ray * height_m * rise;
        vertex.colour *= 0.65 + 0.35 * rise;
        vertex.normal = None;
    }
    shape.smooth()
}

/// Neat and short, with a fringe that is combed to one side.
fn parted() -> Shape {
    shell(&Shell {
        solid: |point| {
            let side_of_parting = ramp(0.0, 0.016, (point.x - 0.04).abs());
            skull(point) - 0.008 - 0.016 * ramp(0.02, 0.08, point.y) * (0.35 + 0.65 * side_of_parting)
        },
        hairline_deg: |azimuth_deg| {
            let fringe = [(-62.0, 0.0), (-38.0, -13.0), (0.0, -5.0), (28.0, 4.0), (50.0, 0.0)];
            hairline_deg(azimuth_deg) + track(&fringe, azimuth_deg)
        },
        groove: 0.004,
        sweep: 0.0,
        ..QUIFF
    })
}

fn tousled() -> Shape {
    const MOP: Shell = Shell {
        solid: |point| skull(point) - 0.007 - 0.01 * ramp(0.02, 0.1, point.y),
        sweep: 0.0,
        groove: 0.003,
        ..QUIFF
    };
    let mut shape = clump(shell(&MOP), 40, 0.012);
    for index in 0..16 {
        let azimuth_deg = 360.0 * index as f32 / 16.0 - 180.0;
        let over_brow_deg = 18.0 * ramp(70.0, 40.0, azimuth_deg.abs());
        let tip_deg = hairline_deg(azimuth_deg) - over_brow_deg - 4.0 - 6.0 * scatter(index);
        shape.add(lock(MOP.solid, azimuth_deg + 8.0, [tip_deg + 44.0, tip_deg], -10.0, 0.002));
    }
    shape
}

fn curls() -> Shape {
    const CLOUD: Shell = Shell {
        solid: |point| ellipsoid(point, vec3(0.0, 0.04, -0.016), vec3(0.116, 0.11, 0.123)).min(skull(point) - 0.006),
        rows: &[0.04, 0.11, 0.19, 0.28, 0.37, 0.46, 0.55, 0.64, 0.73, 0.82, 0.91],
        groove: 0.0,
        ..COMBED
    };
    clump(shell(&CLOUD), 80, 0.016)
}

/// A horseshoe round the back of a bald head.
fn receding() -> Shape {
    let ring = |column: usize| {
        let azimuth_deg = 68.0 + 14.0 * column as f32;
        let from_front_deg = 180.0 - (180.0 - azimuth_deg).abs();
        let (low_deg, high_deg) =
            (hairline_deg(from_front_deg), track(&[(68.0, 16.0), (95.0, 36.0), (180.0, 28.0)], from_front_deg));
        let fullness = ramp(60.0, 85.0, from_front_deg);
        let section = [(0.0, -0.003), (0.1, 0.006), (0.45, 0.011), (0.8, 0.009), (1.0, -0.002), (0.5, -0.03)];
        let vertex = |(rise, height): (f32, f32)| {
            let ray = direction(azimuth_deg, low_deg.lerp(high_deg, rise));
            let point = exit(skull, Vec3::ZERO, ray) + ray * height.min(height * fullness);
            strand(point, 1.0 - 0.2 * scatter(column), weights::head)
        };
        section.map(vertex).to_vec()
    };
    loft((0..=16).map(ring), |_| Hair.plain()).smooth()
}

/// A level section of a curtain: an arc round the back of the head that leaves the face open.
#[derive(Clone, Copy)]
struct Drape {
    y: f32,
    centre_z: f32,
    half_width: f32,
    half_depth: f32,
    /// The azimuths, from straight ahead, at which the hair begins on the left and on the right.
    open_deg: [f32; 2],
}

const fn drape(y: f32, centre_z: f32, half_width: f32, half_depth: f32, open_deg: [f32; 2]) -> Drape {
    Drape { y, centre_z, half_width, half_depth, open_deg }
}

impl Drape {
    /// `round` goes from 0 at the left edge to 1 at the right.
    fn point(&self, round: f32, scale: f32) -> Vec3 {
        let unit = Vec2::from_angle(self.open_deg[0].lerp(360.0 - self.open_deg[1], round).to_radians()) * scale;
        vec3(self.half_width * unit.y, self.y, self.centre_z + self.half_depth * unit.x)
    }
}

/// Hair that hangs from the crown through `rows`, with cards of length `tips` along its lower edge.
fn curtain(rows: &[Drape], tips: f32, field: Field) -> Shape {
    const COLUMNS: usize = 24;
    let ring = |row: &Drape| {
        let outer = (0..=COLUMNS).map(|column| {
            let groove = (column % 2) as f32 * (0.4 + 0.6 * scatter(column));
            let point = row.point(column as f32 / COLUMNS as f32, 1.0 - 0.05 * groove * ramp(0.12, 0.0, row.y));
            strand(point, 0.85.lerp(1.0, ramp(-0.05, 0.08, row.y)) - 0.25 * groove, field)
        });
        let inner = [1.0, 0.75, 0.5, 0.25, 0.0].map(|round| strand(row.point(round, 0.66), 0.55, field));
        outer.chain(inner).collect()
    };
    let mut shape = loft(rows.iter().map(ring), |_| Hair.plain());
    let (above, hem) = (rows[rows.len() - 2], rows[rows.len() - 1]);
    move_caps(&mut shape, [vec3(0.0, rows[0].y + 0.003, rows[0].centre_z), above.point(0.5, 0.7)]);
    let mut shape = shape.smooth();
    for column in (0..COLUMNS).step_by(2) {
        let edges = [column + 2, column].map(|edge| edge as f32 / COLUMNS as f32);
        let roots = edges.map(|round| above.point(round, 0.92));
        let ends = edges.map(|round| hem.point(round, 0.96) - Vec3::Y * tips);
        shape.add(card(&[roots, edges.map(|round| hem.point(round, 0.99)), ends], 0.78, field));
    }
    shape
}

fn bob() -> Shape {
    let rows = [
        drape(0.128, -0.005, 0.028, 0.031, [0.2, 0.2]),
        drape(0.112, -0.005, 0.061, 0.068, [0.2, 0.2]),
        drape(0.085, -0.005, 0.088, 0.097, [8.0, 8.0]),
        drape(0.05, -0.005, 0.105, 0.113, [36.0, 36.0]),
        drape(0.01, -0.005, 0.114, 0.119, [52.0, 52.0]),
        drape(-0.03, -0.004, 0.117, 0.119, [55.0, 55.0]),
        drape(-0.065, -0.002, 0.113, 0.113, [56.0, 56.0]),
        drape(-0.088, 0.0, 0.1, 0.101, [56.0, 56.0]),
    ];
    let mut shape = curtain(&rows, 0.018, weights::head);
    // Two layers of cards make a full fringe.
    for (azimuth_deg, lift) in [(-30.0, -0.002), (0.0, -0.002), (30.0, -0.002), (-15.0, -0.007), (15.0, -0.007)] {
        let solid: Solid = |point| skull(point) - 0.008;
        shape.add(lock(solid, azimuth_deg, [62.0, 7.0], 0.1 * azimuth_deg, lift + 0.01));
    }
    shape
}

/// Loose waves to the shoulders, parted on the right.
fn wavy() -> Shape {
    let rows = [
        drape(0.131, -0.005, 0.03, 0.033, [-20.0, 22.0]),
        drape(0.116, -0.005, 0.066, 0.071, [-20.0, 22.0]),
        drape(0.087, -0.005, 0.094, 0.101, [-18.0, 23.0]),
        drape(0.058, -0.005, 0.108, 0.114, [14.0, 40.0]),
        drape(0.025, -0.005, 0.113, 0.119, [46.0, 53.0]),
        drape(-0.01, -0.008, 0.128, 0.129, [57.0, 60.0]),
        drape(-0.04, -0.01, 0.122, 0.121, [60.0, 62.0]),
        drape(-0.072, -0.014, 0.138, 0.131, [68.0, 68.0]),
        drape(-0.1, -0.018, 0.124, 0.117, [68.0, 68.0]),
        drape(-0.122, -0.022, 0.132, 0.12, [76.0, 76.0]),
    ];
    curtain(&rows, 0.026, weights::long_hair)
}

fn long() -> Shape {
    let rows = [
        drape(0.128, -0.005, 0.028, 0.031, [24.0, -16.0]),
        drape(0.112, -0.005, 0.061, 0.068, [23.0, -17.0]),
        drape(0.085, -0.005, 0.088, 0.097, [23.0, -16.0]),
        drape(0.06, -0.005, 0.101, 0.11, [36.0, 10.0]),
        drape(0.032, -0.005, 0.109, 0.117, [50.0, 41.0]),
        drape(-0.015, -0.006, 0.116, 0.119, [60.0, 57.0]),
        drape(-0.07, -0.012, 0.112, 0.113, [65.0, 63.0]),
        drape(-0.125, -0.024, 0.116, 0.107, [78.0, 76.0]),
        drape(-0.175, -0.046, 0.112, 0.098, [105.0, 105.0]),
        drape(-0.225, -0.066, 0.098, 0.084, [116.0, 116.0]),
    ];
    curtain(&rows, 0.055, weights::long_hair)
}

/// A round bundle of hair through points with radii, streaked along its length.
fn bundle(path: &[(Vec3, f32)]) -> Shape {
    const COLUMNS: usize = 10;
    let path: Vec<_> = path.iter().map(|&(point, radius)| (to_model(point), radius)).collect();
    let mut shape = tube(&path, COLUMNS, Vec3::X, weights::head, Hair.plain());
    for (index, vertex) in shape.vertices.iter_mut().enumerate() {
        vertex.colour *= 1.0 - 0.35 * scatter(index % COLUMNS);
    }
    shape
}

fn ponytail() -> Shape {
    let mut shape = shell(&COMBED);
    shape.add(bundle(&[
        (vec3(0.0, 0.005, -0.1), 0.026),
        (vec3(0.0, 0.008, -0.124), 0.016),
        (vec3(0.0, 0.0, -0.148), 0.029),
        (vec3(0.0, -0.035, -0.165), 0.036),
        (vec3(0.0, -0.085, -0.165), 0.032),
        (vec3(0.0, -0.135, -0.16), 0.02),
        (vec3(0.0, -0.175, -0.168), 0.004),
    ]));
    for (azimuth_deg, drift_deg) in [(-22.0, -34.0), (0.0, -38.0), (34.0, 24.0)] {
        shape.add(lock(COMBED.solid, azimuth_deg, [60.0, 14.0], drift_deg, 0.001));
    }
    shape
}

fn bun() -> Shape {
    let mut shape = shell(&COMBED);
    let profile = [(0.11, 0.024), (0.128, 0.036), (0.146, 0.048), (0.166, 0.046), (0.182, 0.033), (0.19, 0.014)];
    shape.add(bundle(&profile.map(|(distance, radius)| (direction(180.0, 46.0) * distance, radius))));
    shape
}

/// Runs from one sideburn under the mouth to the other.
fn beard() -> Shape {
    let ring = |column: i32| {
        let azimuth_deg = 11.5 * column as f32;
        let top_deg =
            track(&[(0.0, -42.0), (14.0, -41.0), (26.0, -29.0), (50.0, -24.0), (72.0, -6.0)], azimuth_deg.abs());
        let bottom_deg = track(&[(0.0, -74.0), (50.0, -68.0), (81.0, -40.0)], azimuth_deg.abs());
        let fullness = ramp(95.0, 30.0, azimuth_deg.abs());
        let section =
            [(0.0, -0.002), (0.07, 0.004), (0.3, 0.01), (0.52, 0.015), (0.78, 0.011), (1.0, -0.002), (0.5, -0.03)];
        let vertex = |(fall, height): (f32, f32)| {
            let ray = direction(azimuth_deg, top_deg.lerp(bottom_deg, fall));
            let point = exit(skull, Vec3::ZERO, ray) + ray * height.min(height * fullness + 0.002);
            strand(point, 0.8 + 0.08 * cycle(0.5 * column as f32, 0.0), weights::head)
        };
        section.map(vertex).to_vec()
    };
    loft((-7..=7).map(ring), |_| Hair.plain()).smooth()
}

fn moustache() -> Shape {
    let ring = |column: i32| {
        let across = column as f32 / 3.0;
        let (y, radius) = (-49.0 - 9.0 * across * across, 6.5 - 4.0 * across * across);
        let point = |unit: Vec2| to_model(onto_face(vec3(31.0 * across, y + radius * unit.x, 1.5 + radius * unit.y)));
        all_skinned(circle(6).map(point), weights::head)
    };
    loft((-3..=3).map(ring), |_| Hair.shaded(0.8)).smooth()
}
