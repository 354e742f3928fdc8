//! `builtin:stadium`.

use throng::glam::vec3;

use super::world::World;
use crate::scenery::{Paint, Scenery, Shape};

pub struct Stadium;

impl World for Stadium {
    fn capacity_for(&self, count: usize) -> usize {
        count.next_power_of_two().max(1024)
    }

    fn build(&self, capacity: usize, scenery: &mut Scenery) {
        let reach_m = (capacity as f32).sqrt();
        let ground = Shape::block(vec3(-reach_m, -1.0, -reach_m), vec3(reach_m, 0.0, reach_m));
        scenery.solid(ground, Paint::matt(0.2, 0.2, 0.2));
    }
}
