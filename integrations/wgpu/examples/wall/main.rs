//! Throng on wgpu's device: wgpu draws a wall, and Throng composes a crowd around it. Writes wgpu.png.
//!
//! cargo run --manifest-path integrations/wgpu/Cargo.toml --example wall assets/character.glb

mod wall;

use throng::embed::{DepthOrder, View};
use throng::glam::{Vec3, vec3};
use throng::{Camera, Ground, Play, PreparedModel, Spawn};
use throng_wgpu::wgpu::{self, TextureFormat, TextureUsages};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [640, 360];
const ORDER: DepthOrder = DepthOrder::Reversed;

fn main() -> Result {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue, mut renderer) = throng_wgpu::request_device(&adapter, &Default::default())?;
    let mut scene = renderer.new_scene();
    scene.environment.ground = Some(Ground::new(100.0));
    let prepared = PreparedModel::load(std::env::args_os().nth(1).ok_or("name a model file")?)?;
    let (model, walk) = (scene.add_model(&prepared)?, Play::new(prepared.model().clip("Walk")?));
    let spawn = |i: u32| Spawn::at(vec3((i % 10) as f32 - 4.5, 0.0, -1.5 * (i / 10) as f32)).tinted(Vec3::Y);
    scene.spawn_many(model, (0..100).map(|i| spawn(i).playing(walk.phase(i as f32 * 0.618))))?;

    let view = View::new(Camera::looking_at(vec3(1.0, 3.0, 6.0), vec3(0.0, 0.8, -2.0)));
    let color = attachment(&device, TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC);
    let depth = attachment(&device, TextureFormat::Depth32Float, TextureUsages::TEXTURE_BINDING);
    renderer.simulate(&mut scene, &view, SIZE)?;
    queue.submit([wall::draw(&device, [&color, &depth], view.clip_from_world(SIZE, ORDER))]);
    renderer.compose(&scene, &view, [color.texture(), depth.texture()], ORDER)?;
    renderer.finish()?;

    let picture = read(&device, &queue, color.texture())?;
    let count = |channel: usize| picture.pixels().filter(|it| it[channel] > it[1 - channel].saturating_add(60)).count();
    println!("{} pixels of the wall and {} of the crowd", count(0), count(1));
    Ok(picture.save("wgpu.png")?)
}

fn attachment(device: &wgpu::Device, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn read(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<image::RgbaImage> {
    let (usage, row) = (wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ, 4 * SIZE[0]);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (row * SIZE[1]).into(),
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = buffer.get_mapped_range(..)?.to_vec();
    Ok(image::RgbaImage::from_raw(SIZE[0], SIZE[1], bytes).ok_or("the buffer is too small")?)
}
