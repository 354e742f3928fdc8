//! Questions about a picture.

use bevy::prelude::*;

pub struct Picture(pub Image);

pub const RED: usize = 0;
pub const GREEN: usize = 1;

/// Whether one channel is well above the other two.
pub fn is_mostly(channel: usize, pixel: IVec3) -> bool {
    (1..3).all(|other| pixel[channel] > pixel[(channel + other) % 3] + 40)
}

impl Picture {
    /// In sRGB, from 0 to 255.
    pub fn at(&self, pixel: UVec2) -> IVec3 {
        let bytes = self.0.pixel_bytes(pixel.extend(0)).unwrap();
        IVec3::from_array([0, 1, 2].map(|channel| bytes[channel].into()))
    }

    pub fn pixels(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.0.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
    }

    pub fn mostly(&self, channel: usize) -> Vec<UVec2> {
        self.pixels().filter(|&pixel| is_mostly(channel, self.at(pixel))).collect()
    }

    /// The box around the pixels that are mostly of one channel.
    #[track_caller]
    pub fn bounds(&self, channel: usize) -> URect {
        let pixels = self.mostly(channel);
        assert!(!pixels.is_empty(), "no pixel is mostly of channel {channel}");
        pixels.iter().fold(URect::from_corners(pixels[0], pixels[0]), |bounds, &pixel| bounds.union_point(pixel))
    }

    /// How many pixels differ from the other picture's by more than `tolerance` in any channel.
    pub fn differences(&self, other: &Self, tolerance: i32) -> usize {
        assert_eq!(self.0.size(), other.0.size());
        self.pixels().filter(|&pixel| (self.at(pixel) - other.at(pixel)).abs().max_element() > tolerance).count()
    }
}

/// Where a camera shows a place in the world.
pub fn pixel_of(world: &World, camera: Entity, place: Vec3) -> UVec2 {
    let (camera, transform) = (world.get::<Camera>(camera).unwrap(), world.get(camera).unwrap());
    camera.world_to_viewport(transform, place).unwrap().as_uvec2()
}
