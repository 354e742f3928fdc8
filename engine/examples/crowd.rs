//! Draws 10,000 of a model to crowd.png: cargo run --release -p throng --example crowd assets/character.glb

use throng::glam::{Vec3, vec3};
use throng::{Camera, Gpu, Ground, Headless, Play, PreparedModel, Spawn};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut host = Headless::new(&Gpu::new(&Default::default())?, [1280, 720])?;
    let mut scene = host.renderer().new_scene();
    scene.environment.ground = Some(Ground::new(400.0));

    let prepared = PreparedModel::load(std::env::args_os().nth(1).ok_or("name a model file")?)?;
    let (model, walk) = (scene.add_model(&prepared)?, Play::new(prepared.model().clip("Walk")?));
    let place = |i: u32| vec3((i % 100) as f32 - 50.0, 0.0, -((i / 100) as f32)) * 1.5;
    scene.spawn_many(model, (0..10_000).map(|i| Spawn::at(place(i)).playing(walk.phase(i as f32 * 0.618))))?;

    host.draw(&mut scene, &Camera::looking_at(vec3(0.0, 4.0, 6.0), Vec3::NEG_Z * 8.0))?;
    Ok(host.read_picture()?.save_png("crowd.png")?)
}
