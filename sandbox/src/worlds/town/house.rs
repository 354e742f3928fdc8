//! Rows of houses, no two alike.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::front::{self, GROUND_FLOOR_M, pane, relief, window};
use super::paints::{ACCENTS, BRICK, PLASTER, TILES, TRIM, one_of};
use crate::random::Rng;
use crate::scenery::{Paint, Scenery, Shape};

pub const DEPTH_M: f32 = 11.0;
const STOREY_M: f32 = 3.0;
const WINDOW_M: Vec2 = vec2(1.05, 1.7);

const PLASTERS: [Vec3; 9] = [
    vec3(0.8, 0.5, 0.16),
    vec3(0.78, 0.68, 0.48),
    vec3(0.7, 0.26, 0.14),
    vec3(0.3, 0.46, 0.56),
    vec3(0.8, 0.48, 0.38),
    vec3(0.42, 0.52, 0.34),
    vec3(0.82, 0.66, 0.28),
    vec3(0.8, 0.76, 0.68),
    vec3(0.5, 0.1, 0.07),
];
const BRICKS: [Vec3; 2] = [vec3(0.46, 0.16, 0.09), vec3(0.3, 0.13, 0.09)];
const ROOFS: [Vec3; 5] = [
    vec3(0.52, 0.15, 0.06),
    vec3(0.42, 0.11, 0.05),
    vec3(0.56, 0.22, 0.09),
    vec3(0.27, 0.1, 0.06),
    vec3(0.1, 0.115, 0.15),
];

/// Its front runs from x = 0 to `width_m` and faces +Z.
struct House {
    width_m: f32,
    storeys: u32,
    wall: Paint,
    tiles: Paint,
    shutters: Option<Paint>,
}

/// Houses side by side around x = 0, with their fronts at z = 0. If it `has_ends`, those are fronts too.
pub fn row(scenery: &mut Scenery, length_m: f32, has_ends: bool, rng: &mut Rng) {
    let count = (length_m / 8.0).round() as usize;
    let mut edges = Vec::from_iter((0..=count).map(|edge| length_m * (edge as f32 / count as f32 - 0.5)));
    edges[1..count].iter_mut().for_each(|edge| *edge += rng.within(1.0));
    let mut plaster = rng.whole() as usize % PLASTERS.len();
    for (index, ends) in edges.windows(2).enumerate() {
        // Neighbours never have the same colour.
        plaster = (plaster + 1 + rng.whole() as usize % 3) % PLASTERS.len();
        let brick = (rng.unit() < 0.2).then(|| Paint { color: one_of(&BRICKS, rng).color, ..BRICK });
        let house = House {
            width_m: ends[1] - ends[0],
            storeys: 2 + rng.whole() % 2 + u32::from(rng.unit() < 0.2),
            wall: brick.unwrap_or(Paint { color: PLASTERS[plaster], ..PLASTER }),
            tiles: Paint { color: one_of(&ROOFS, rng).color, ..TILES },
            shutters: (rng.unit() < 0.4).then(|| one_of(&ACCENTS, rng).shaded(1.4)),
        };
        scenery.place(Vec3::X * ends[0], 0.0, |scenery| {
            house.draw(scenery, rng);
            if has_ends && index == 0 {
                scenery.place(Vec3::NEG_Z * DEPTH_M, -FRAC_PI_2, |scenery| house.front(scenery, DEPTH_M, rng));
            }
            if has_ends && index + 1 == count {
                scenery.place(Vec3::X * house.width_m, FRAC_PI_2, |scenery| house.front(scenery, DEPTH_M, rng));
            }
        });
    }
}

/// A pitched roof that stands on the origin with its ridge along x, and its gables.
pub fn roof(scenery: &mut Scenery, size_m: Vec3, wall: Paint, tiles: Paint) {
    scenery.draw(Shape::gable(size_m), wall);
    for side in [-1.0, 1.0] {
        let ridge = vec3(-0.5 * size_m.x - 0.15, size_m.y, 0.0);
        let eave = ridge + 1.06 * vec3(0.0, -size_m.y, 0.5 * side * size_m.z);
        let outline = [ridge, eave, eave + Vec3::Y * 0.22, ridge + Vec3::Y * 0.22];
        scenery.draw(Shape::prism(&outline, Vec3::X * (size_m.x + 0.3)), tiles);
    }
}

/// The x of the middle of each bay of a wall.
fn bays_of(width_m: f32) -> impl ExactSizeIterator<Item = f32> {
    let bays = (width_m / 2.3) as u32;
    (0..bays).map(move |bay| width_m * (bay as f32 + 0.5) / bays as f32)
}

impl House {
    fn height_m(&self) -> f32 {
        GROUND_FLOOR_M + STOREY_M * self.storeys as f32 + 0.3
    }

    fn sills(&self) -> impl Iterator<Item = f32> + use<> {
        (0..self.storeys).map(|storey| GROUND_FLOOR_M + STOREY_M * storey as f32 + 0.75)
    }

    fn draw(&self, scenery: &mut Scenery, rng: &mut Rng) {
        scenery.draw(Shape::block(vec3(0.0, 0.0, -DEPTH_M), vec3(self.width_m, self.height_m(), 0.0)), self.wall);
        self.front(scenery, self.width_m, rng);
        scenery.place(vec3(self.width_m, 0.0, -DEPTH_M), PI, |scenery| {
            for sill in self.sills().flat_map(|y| bays_of(self.width_m).map(move |x| vec2(x - WINDOW_M.x / 2.0, y))) {
                scenery.draw(Shape::panel(sill - 0.1, sill + WINDOW_M + 0.1, 0.03), TRIM);
                scenery.draw(Shape::panel(sill, sill + WINDOW_M, 0.05), pane(rng));
            }
        });
        scenery.place(vec3(self.width_m / 2.0, self.height_m(), -DEPTH_M / 2.0), 0.0, |scenery| {
            let rise_m = if rng.unit() < 0.45 { self.gable(scenery, rng) } else { self.dormers(scenery, rng) };
            scenery.place(vec3(rng.within(1.5), 0.0, -1.0 - rng.unit()), 0.0, |scenery| {
                scenery.draw(Shape::standing(vec3(1.1, rise_m + 1.0, 0.65)), Paint { color: BRICKS[0], ..BRICK });
                scenery.draw(Shape::standing(vec3(1.3, 0.15, 0.85)).at(Vec3::Y * (rise_m + 1.0)), TRIM.shaded(0.6));
            });
        });
    }

    fn front(&self, scenery: &mut Scenery, width_m: f32, rng: &mut Rng) {
        if rng.unit() < 0.75 {
            front::shop(scenery, width_m, rng);
        } else {
            front::dwelling(scenery, width_m, bays_of(width_m).len() as u32, rng);
        }
        scenery.draw(relief(vec2(0.0, GROUND_FLOOR_M - 0.2), vec2(width_m, GROUND_FLOOR_M), 0.12), TRIM);
        scenery.draw(relief(vec2(0.0, self.height_m() - 0.35), vec2(width_m, self.height_m()), 0.25), TRIM);
        let has_balcony = rng.unit() < 0.3;
        if has_balcony {
            front::balcony(scenery, vec2(width_m / 2.0, GROUND_FLOOR_M + STOREY_M + 0.3), width_m - 2.0);
        }
        let has_flowers = !has_balcony && rng.unit() < 0.5;
        for sill in self.sills().flat_map(|y| bays_of(width_m).map(move |x| vec2(x, y))) {
            window(scenery, sill, WINDOW_M, pane(rng));
            self.shutters.into_iter().for_each(|paint| front::shutters(scenery, sill, WINDOW_M, paint));
            if has_flowers && rng.unit() < 0.5 {
                front::window_box(scenery, sill, rng);
            }
        }
    }

    /// A roof around the origin whose gable faces the street, and may be stepped. Returns its height.
    fn gable(&self, scenery: &mut Scenery, rng: &mut Rng) -> f32 {
        let rise_m = self.width_m * (0.6 + rng.within(0.08));
        let is_stepped = rng.unit() < 0.5;
        let size_m = vec3(DEPTH_M - if is_stepped { 0.5 } else { 0.0 }, rise_m, self.width_m / 1.07);
        scenery.place(Vec3::ZERO, FRAC_PI_2, |scenery| roof(scenery, size_m, self.wall, self.tiles));
        scenery.draw(
            Shape::floor(-vec2(self.width_m, DEPTH_M) / 2.0, vec2(self.width_m, DEPTH_M) / 2.0, 0.03),
            self.tiles,
        );
        scenery.place(Vec3::Z * DEPTH_M / 2.0, 0.0, |scenery| {
            for step in (0..5).filter(|_| is_stepped) {
                let (half_m, tread_m) = (self.width_m * (0.5 - 0.1 * step as f32), (rise_m + 0.6) / 5.0);
                let (low, high) =
                    (vec3(-half_m, tread_m * step as f32, -0.45), vec3(half_m, tread_m * (step + 1) as f32, 0.0));
                scenery.draw(Shape::block(low, high), self.wall);
                scenery.draw(Shape::block(low.with_y(high.y) - 0.06, high + 0.06).at(Vec3::Y * 0.05), TRIM);
            }
            window(scenery, vec2(0.0, 0.6), vec2(0.95, 1.4), pane(rng));
        });
        rise_m
    }

    /// A roof around the origin whose eaves face the street. Returns its height.
    fn dormers(&self, scenery: &mut Scenery, rng: &mut Rng) -> f32 {
        let rise_m = 4.4 + rng.within(0.6);
        roof(scenery, vec3(self.width_m - 0.02, rise_m, DEPTH_M), self.wall, self.tiles);
        for x in [-0.22, 0.22].map(|share| share * self.width_m) {
            scenery.place(vec3(x, 0.6, DEPTH_M / 2.0 - 0.9), 0.0, |scenery| {
                scenery.draw(Shape::block(vec3(-0.75, 0.0, -2.6), vec3(0.75, 1.5, 0.0)), self.wall);
                scenery.draw(Shape::panel(vec2(-0.55, 0.3), vec2(0.55, 1.45), 0.03), TRIM);
                scenery.draw(Shape::panel(vec2(-0.43, 0.42), vec2(0.43, 1.35), 0.05), pane(rng));
                let cap = |scenery: &mut Scenery| roof(scenery, vec3(3.2, 0.55, 1.6), TRIM, self.tiles);
                scenery.place(vec3(0.0, 1.5, -1.6), FRAC_PI_2, cap);
            });
        }
        rise_m
    }
}
