//! The slope that joins a terrain's rim to the level ground around it.

use glam::{IVec2, UVec2, Vec2};

/// An apron is about twice as wide as the rim is high, but no more than this many squares.
const WIDEST_SQUARES: f32 = 32.0;

/// Heights in rows along +X.
pub(super) struct Grid {
    pub origin: Vec2,
    pub size: UVec2,
    pub heights: Vec<f32>,
}

impl Grid {
    /// The height at a grid point. Outside the grid, it is that of the nearest point of the rim.
    fn at(&self, place: IVec2) -> f32 {
        let place = place.clamp(IVec2::ZERO, self.size.as_ivec2() - 1).as_uvec2();
        self.heights[(place.y * self.size.x + place.x) as usize]
    }

    /// The rim's largest distance from y = 0.
    fn rim_height_m(&self) -> f32 {
        let last = self.size.as_ivec2() - 1;
        let along_x = (0..=last.x).flat_map(|x| [IVec2::new(x, 0), IVec2::new(x, last.y)]);
        let along_z = (0..=last.y).flat_map(|z| [IVec2::new(0, z), IVec2::new(last.x, z)]);
        along_x.chain(along_z).map(|place| self.at(place).abs()).fold(0.0, f32::max)
    }

    /// The same ground with a rim at y = 0. The apron is made of more heights, so it is drawn, walked on and collided with as
    /// the rest is.
    pub fn with_apron(self, spacing_m: f32) -> Self {
        let width = (2.0 * self.rim_height_m() / spacing_m).ceil().min(WIDEST_SQUARES) as u32;
        if width == 0 {
            return self;
        }
        let size = self.size + 2 * width;
        let last = self.size.as_ivec2() - 1;
        let height = |index: u32| {
            let place = UVec2::new(index % size.x, index / size.x).as_ivec2() - width as i32;
            let outside = (place - place.clamp(IVec2::ZERO, last)).as_vec2().length();
            let left = (1.0 - outside / width as f32).max(0.0);
            self.at(place) * (left * left * (3.0 - 2.0 * left))
        };
        let heights = (0..size.element_product()).map(height).collect();
        Self { origin: self.origin - width as f32 * spacing_m, size, heights }
    }
}
