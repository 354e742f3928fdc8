//! Times the city's frame in Bevy without the crowd, in Throng alone, and with both. Give it a file name to save a picture.
//!
//! The buildings hide most of the crowd, which Throng alone has to draw, so the rows without them are the harder test.
//!
//! cargo run --release --manifest-path integrations/bevy/Cargo.toml --example benchmark [PICTURE.png]

#[allow(dead_code, reason = "its `main` opens a window")]
mod city;

use std::time::{Duration, Instant};

use bevy::camera::{Hdr, RenderTarget};
use bevy::light::{CascadeShadowConfig, DirectionalLightShadowMap};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_throng::prelude::*;
use bevy_throng::throng::{self, Gpu, GpuOptions, Headless, Preparer};
use bevy_throng::{ThrongError, ThrongStats};

const SIZE: [u32; 2] = [1280, 720];
const STEP: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Everyone fades from standing to walking at first, in poses of their own. This is simulated before anything is timed.
const START: Duration = Duration::from_millis(900);
const WARM_UP_FRAMES: usize = 4;
const ROUNDS: usize = 7;

/// The city in a Bevy app that draws to an image, with no frame overlapping the next.
struct City {
    app: App,
    target: Handle<Image>,
}

impl City {
    /// Without a plugin it is Bevy alone.
    fn new(plugin: Option<ThrongPlugin>) -> Result<Self> {
        let mut app = App::new();
        let has_crowd = plugin.map(|plugin| _ = app.add_plugins(plugin).add_systems(Startup, city::people)).is_some();
        let wgpu = WgpuSettings { instance_flags: InstanceFlags::empty(), ..default() };
        let bevy = DefaultPlugins
            .set(RenderPlugin { render_creation: wgpu.into(), synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::log::LogPlugin>()
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        app.add_plugins(bevy)
            .add_systems(Startup, city::city)
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        app.finish();
        app.cleanup();
        let target = Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
        let mut city = Self { target: app.world_mut().add_asset(target), app };
        city.frame()?;
        while has_crowd && city.app.world().resource::<ThrongScene>().character_count() == 0 {
            std::thread::sleep(Duration::from_millis(100));
            city.frame()?;
        }
        let (world, target) = (city.app.world_mut(), RenderTarget::from(city.target.clone()));
        let entity = world.query_filtered::<Entity, With<Camera3d>>().single(world)?;
        world.entity_mut(entity).insert(target);
        world.get_mut::<Projection>(entity).ok_or("the camera has no projection")?.set_changed();
        Ok(city)
    }

    fn simulate_the_start(&mut self) -> Result {
        let world = self.app.world_mut();
        world.resource_mut::<ThrongSettings>().max_ticks_per_frame = 60;
        world.resource_mut::<ThrongScene>().advance(START);
        self.frame()
    }

    /// Leaves only the ground.
    fn remove_buildings(&mut self) {
        let world = self.app.world_mut();
        let mut meshes = world.query_filtered::<(&Transform, &mut Visibility), With<Mesh3d>>();
        for (_, mut visibility) in meshes.iter_mut(world).filter(|(place, _)| place.translation.y > 0.0) {
            *visibility = Visibility::Hidden;
        }
    }

    fn use_hdr_without_msaa(&mut self) -> Result {
        let world = self.app.world_mut();
        let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world)?;
        world.entity_mut(camera).insert((Hdr, Msaa::Off));
        Ok(())
    }

    fn save_picture(&mut self, file: std::ffi::OsString) -> Result {
        let shot = self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(save_to_disk(file)).id();
        while self.app.world().get_entity(shot).is_ok() {
            self.frame()?;
        }
        Ok(())
    }

    fn frame(&mut self) -> Result {
        self.app.update();
        let world = self.app.world_mut();
        world.resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        let error = world.get_resource_mut::<Messages<ThrongError>>().and_then(|mut errors| errors.drain().next());
        error.map_or(Ok(()), |error| Err(error.into()))
    }
}

/// The same crowd, camera, sun and shadows in a host of Throng's own, without the buildings.
struct Alone {
    host: Headless,
    scene: throng::Scene,
    camera: throng::Camera,
}

impl Alone {
    /// Takes the scene out of an app that is not drawn again.
    fn new(mut city: City) -> Result<Self> {
        let world = city.app.world_mut();
        let mut scene = std::mem::take(&mut world.resource_mut::<ThrongScene>().0);
        scene.environment.shadow_distance_m =
            world.query::<&CascadeShadowConfig>().single(world)?.bounds.last().copied();
        let place = *world.query_filtered::<&Transform, With<Camera3d>>().single(world)?;
        let (eye, ahead) = (place.translation, place.translation + *place.forward());
        let mut camera = throng::Camera::looking_at(eye.to_throng(), ahead.to_throng());
        camera.fov_y_rad = PerspectiveProjection::default().fov;
        let mut host = Headless::new(&Gpu::new(&GpuOptions::default())?, SIZE)?;
        host.settings_mut().shadow_map_size = world.resource::<DirectionalLightShadowMap>().size as u32;
        host.simulate(&mut scene)?;
        scene.advance(START);
        host.simulate(&mut scene)?;
        Ok(Self { host, scene, camera })
    }

    fn frame(&mut self) -> Result {
        self.scene.advance(STEP);
        self.host.draw(&mut self.scene, &self.camera)?;
        Ok(self.host.finish().map(drop)?)
    }
}

/// The median milliseconds of each. They take turns, so that a change in the machine's speed falls on all.
fn measure<const N: usize>(mut frames: [&mut dyn FnMut() -> Result; N]) -> Result<[f64; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    for round in 0..WARM_UP_FRAMES + ROUNDS {
        for (frame, times) in frames.iter_mut().zip(&mut times) {
            let started = Instant::now();
            frame()?;
            times.extend((round >= WARM_UP_FRAMES).then(|| started.elapsed().as_secs_f64() * 1e3));
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    }))
}

fn print_row(name: &str, [bevy, both]: &mut [City; 2], alone: &mut Alone) -> Result {
    let [bevy_ms, throng_ms, both_ms] = measure([&mut || bevy.frame(), &mut || alone.frame(), &mut || both.frame()])?;
    let seen = [alone.host.renderer().stats().visible, both.app.world().resource::<ThrongStats>().visible];
    let ratio = both_ms / (bevy_ms + throng_ms);
    println!("| {name} | {bevy_ms:.1} | {throng_ms:.1} | {both_ms:.1} | {ratio:.2} | {} | {} |", seen[0], seen[1]);
    Ok(())
}

/// Those that take over a fiftieth of Throng's time, in the order of the frame.
fn slowest_passes(stats: &throng::FrameStats) -> String {
    let total_ms: f64 = stats.passes.iter().map(|pass| pass.ms).sum();
    let slow = stats.passes.iter().filter(|pass| pass.ms > 0.02 * total_ms);
    let listed = Vec::from_iter(slow.map(|pass| format!("{} {:.0}", pass.name, pass.ms))).join(", ");
    format!("{listed}; {total_ms:.0} in all, for {} triangles and {} poses", stats.triangles, stats.poses)
}

fn main() -> Result {
    // The cache lets the apps, and later runs, share one preparation of the population.
    let cache = std::env::current_exe()?.with_file_name("prepared");
    let plugin = || Some(ThrongPlugin { preparer: Preparer::new().cache(&cache, 1 << 30) });
    let mut alone = Alone::new(City::new(plugin())?)?;
    let mut cities = [City::new(None)?, City::new(plugin())?];
    cities[1].simulate_the_start()?;
    let info = cities[0].app.world().resource::<RenderAdapterInfo>();
    println!("{} x {} on {}, {}\n", SIZE[0], SIZE[1], info.name, info.driver_info);
    println!("| Scene | Bevy ms | Throng ms | Both ms | Ratio to the sum | Visible alone | Visible in Bevy |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    print_row("The city, with Bevy's default camera", &mut cities, &mut alone)?;
    if let Some(file) = std::env::args_os().nth(1) {
        cities[1].save_picture(file)?;
    }
    cities.iter_mut().for_each(City::remove_buildings);
    print_row("No buildings", &mut cities, &mut alone)?;
    cities.iter_mut().try_for_each(City::use_hdr_without_msaa)?;
    print_row("No buildings, HDR, no MSAA", &mut cities, &mut alone)?;
    println!("\nThe last frame's passes in ms, alone: {}", slowest_passes(alone.host.renderer().stats()));
    println!("And in Bevy: {}", slowest_passes(cities[1].app.world().resource::<ThrongStats>()));
    Ok(())
}
