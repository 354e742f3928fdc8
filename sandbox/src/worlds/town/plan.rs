//! The town's grid of blocks. Every other block of every other row is a square, which has a bridge to a terrace north of it.
//!
//! North is -Z. A square and the blocks around it are a district. The first square is at the origin.

use std::f32::consts::FRAC_PI_2;

use throng::Transform;
use throng::glam::{IVec2, Quat, Vec3, ivec2, vec3};

/// The height of the pavements above the land around. A block's own space has them at 0.
pub const PAVEMENT_Y: f32 = 0.3;
/// From a block's middle to its house fronts, to its strip of hedges, to its kerb, and to the middle of the road.
pub const FRONT_M: f32 = 24.0;
pub const VERGE_M: f32 = 30.4;
pub const KERB_M: f32 = 32.0;
pub const ROAD_M: f32 = 36.0;
/// From one block to the next.
pub const PITCH_M: f32 = 2.0 * ROAD_M;

/// The people of one district, who are then one to each 4 m² of its floors.
const DISTRICT_PEOPLE: usize = 2200;

/// The turns that take a block's south side to each of its sides.
pub const SIDES_RAD: [f32; 4] = [0.0, FRAC_PI_2, 2.0 * FRAC_PI_2, -FRAC_PI_2];

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Square,
    Terrace,
    Houses,
}

/// The least and the greatest of the blocks that people walk round.
#[derive(Clone, Copy)]
pub struct Plan {
    pub first: IVec2,
    pub last: IVec2,
}

impl Plan {
    /// As many districts as `count` people need, in about a square.
    pub fn for_people(count: usize) -> Self {
        let districts = count.div_ceil(DISTRICT_PEOPLE).max(1);
        let columns = (districts as f64).sqrt().ceil() as usize;
        let sides = ivec2(columns as i32, districts.div_ceil(columns) as i32);
        let first = -2 * (sides / 2) - 1;
        Self { first, last: first + 2 * sides }
    }

    pub fn capacity(&self) -> usize {
        DISTRICT_PEOPLE * ((self.last - self.first) / 2).element_product() as usize
    }

    /// Its own blocks, and so many rings of others around them.
    pub fn blocks(&self, rings: i32) -> impl Iterator<Item = IVec2> + use<> {
        let (first, last) = (self.first - rings, self.last + rings);
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| ivec2(x, z)))
    }

    /// Which ring a block is in. That is 0 for the town's own.
    pub fn ring_of(&self, block: IVec2) -> i32 {
        (block - block.clamp(self.first, self.last)).abs().max_element()
    }

    pub fn use_of(&self, block: IVec2) -> Use {
        let is_square = |block: IVec2| block % 2 == IVec2::ZERO && self.ring_of(block) == 0;
        match block {
            _ if is_square(block) => Use::Square,
            _ if is_square(block + IVec2::Y) => Use::Terrace,
            _ => Use::Houses,
        }
    }

    pub fn squares(&self) -> impl Iterator<Item = IVec2> {
        self.blocks(0).filter(|&block| self.use_of(block) == Use::Square)
    }
}

pub fn middle_of(block: IVec2) -> Vec3 {
    vec3(block.x as f32 * PITCH_M, PAVEMENT_Y, block.y as f32 * PITCH_M)
}

pub fn place_of(block: IVec2, turn_rad: f32) -> Transform {
    Transform::at(middle_of(block)).with_rotation(Quat::from_rotation_y(turn_rad))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_count_has_room_and_a_square_at_the_origin() {
        for count in [0, 1, 2200, 2201, 7000, 100_000, 1_000_000, 2_000_000] {
            let plan = Plan::for_people(count);
            assert!(plan.use_of(IVec2::ZERO) == Use::Square);
            assert_eq!(plan.squares().count() * DISTRICT_PEOPLE, plan.capacity());
            assert!((count..=2 * count + DISTRICT_PEOPLE).contains(&plan.capacity()), "{count}");
            assert_eq!(Plan::for_people(plan.capacity()).capacity(), plan.capacity());
            assert!(plan.squares().count() <= 1024, "a destination has a box in each district");
        }
    }
}
