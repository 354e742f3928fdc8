//! What stands for an application's own renderer in these examples: a little raw Vulkan, and a crowd to draw.
#![allow(unsafe_code, reason = "an application that embeds Throng calls Vulkan itself")]

mod host;
mod image;
mod pipeline;

pub use host::Host;
pub use image::Image;
pub use pipeline::Pipeline;
use throng::glam::vec3;
use throng::{Camera, CharacterId, Play, PreparedModel, Scene, Spawn};

/// A result with any kind of error.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The size of the examples' pictures, in pixels.
pub const SIZE: [u32; 2] = [640, 360];

/// Throng's built-in character.
pub fn character() -> Result<PreparedModel> {
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let model = throng::import::Importer::new().load_bytes("character", throng_assets::CHARACTER_GLB, no_files)?;
    Ok(PreparedModel::new(&model)?)
}

/// Rows of ten walkers, from the origin towards -Z.
pub fn walkers(scene: &mut Scene, prepared: &PreparedModel, count: u32) -> Result<Vec<CharacterId>> {
    let model = scene.add_model(prepared)?;
    let walk = Play::new(prepared.model().clip("Walk")?);
    let spawn = |i: u32| {
        let place = vec3((i % 10) as f32 - 4.5, 0.0, -1.5 * (i / 10) as f32);
        let blue = (i as f32 * 0.382).fract();
        Spawn::at(place).playing(walk.phase(i as f32 * 0.618)).tinted(vec3(0.1, 0.8 - 0.6 * blue, blue))
    };
    Ok(scene.spawn_many(model, (0..count).map(spawn))?)
}

/// A camera that looks at the [`walkers`] from the front, and has a far plane.
pub fn camera() -> Camera {
    let mut camera = Camera::looking_at(vec3(1.0, 3.0, 6.0), vec3(0.0, 0.8, -2.0));
    camera.near_m = 0.5;
    camera.far_m = 200.0;
    camera
}
