//! Tests on a device, with core and synchronisation validation. A message, a leak or a missing device fails them.
//!
//! Those that `selftest.rs` lists are marked `#[cfg_attr(test, test)]`, so that they are a part of the library too.

#[cfg(test)]
mod amd;
mod attachments;
mod blending;
mod bodies;
mod capacity;
mod changes;
mod cloth;
mod compression;
mod emitting;
#[cfg(test)]
mod extremes;
#[cfg(test)]
mod far_from_origin;
#[cfg(test)]
mod faults;
mod golden;
mod graphs;
mod inspecting;
mod kernels;
mod light_shadows;
mod lights;
mod lod;
#[cfg(test)]
mod lod_error;
mod many_models;
mod marks;
#[cfg(test)]
mod materials;
#[cfg(test)]
mod memory;
mod motion;
#[cfg(test)]
mod odd_rigs;
#[cfg(test)]
mod outfits;
mod paging;
mod particles;
#[cfg(test)]
mod pictures;
mod posing;
#[cfg(test)]
mod post;
mod radiance;
#[cfg(test)]
mod scenes;
mod selection;
pub mod selftest;
mod setup;
mod shading;
#[cfg(test)]
mod shared_clips;
#[cfg(test)]
mod showroom;
mod sprites;
mod steering;
#[cfg(test)]
mod time_outs;
#[cfg(test)]
mod tooling;
#[cfg(test)]
mod tracking;
mod walking;
#[cfg(test)]
mod wardrobe_lods;
mod wardrobes;
#[cfg(test)]
mod warm_up;
#[cfg(test)]
mod world;

use std::time::Duration;

use bytemuck::Pod;
use glam::{Vec3, vec3};

use crate::fixtures::{self, Dice};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, HostBuffer};
use crate::model::{ClipId, Material, Mesh, ModelBuilder};
use crate::renderer::{DeviceState, SceneState, Shared, ViewState};
use crate::{
    Camera, CharacterId, FrameStats, Gpu, GpuError, GpuOptions, Headless, Model, ModelId, Picture, Play, PreparedModel,
    Scene, Spawn, Transform,
};

use radiance::{Radiance, assert_close, ray};
use setup::note;

const SIZE: [u32; 2] = [320, 180];

/// A host and its scene, which has no shadows.
struct Rig {
    host: Headless,
    scene: Scene,
}

/// The renderer's state for the scene and the view that it drew last.
struct LastFrame<'a> {
    scene: &'a SceneState,
    /// `None` if the scene has only been simulated.
    view: Option<&'a mut ViewState>,
    shared: &'a Shared,
}

/// What validation said, up to and including the device's destruction.
fn messages_of(options: &GpuOptions, test: impl FnOnce(&mut Rig)) -> Vec<String> {
    let setup = setup::current();
    let gpu = Gpu::new(options).unwrap_or_else(|error| panic!("{error}"));
    let (host, log) = (Headless::new(&gpu, SIZE).unwrap(), gpu.validation_log());
    let mut rig = Rig { scene: host.renderer().new_scene(), host };
    rig.scene.environment.shadow_distance_m = None;
    rig.host.settings_mut().shadow_map_size = 512;
    rig.host.settings_mut().shaders = setup.shaders.clone();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&mut rig)));
    setup.findings().shaders.extend(rig.host.renderer().shaders_used().map(|shader| shader.name));
    drop((rig, gpu));
    if let Err(panic) = outcome {
        log.messages().into_iter().take(3).for_each(note);
        std::panic::resume_unwind(panic);
    }
    log.messages()
}

fn validated(test: impl FnOnce(&mut Rig)) {
    validated_on(&setup::current().options, test);
}

/// On a device that pretends this, in place of whatever the other tests' does.
fn pretending(words: &str, test: impl FnOnce(&mut Rig)) {
    let mut options = setup::current().options;
    let no_optional_features = options.pretend.no_optional_features;
    options.pretend = words.parse().unwrap();
    options.pretend.no_optional_features = no_optional_features;
    validated_on(&options, test);
}

fn validated_on(options: &GpuOptions, test: impl FnOnce(&mut Rig)) {
    let messages = messages_of(options, test);
    assert!(messages.is_empty(), "{}", messages[..messages.len().min(3)].join("\n"));
}

impl Rig {
    fn add(&mut self, model: &Model) -> ModelId {
        self.scene.add_model(&PreparedModel::new(model).unwrap()).unwrap()
    }

    /// A character at the origin, of a new model of one mesh.
    fn place(&mut self, mesh: Mesh, material: Material) -> CharacterId {
        let model = self.add(&fixtures::still(&mut ModelBuilder::new("piece"), [(mesh, material)]));
        self.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap()
    }

    /// Leaves no sun, ambient light or background, and draws every character exactly.
    fn darken(&mut self) {
        let environment = &mut self.scene.environment;
        [environment.sun_light, environment.ambient_above, environment.ambient_below, environment.background] =
            [Vec3::ZERO; 4];
        self.host.settings_mut().lod_error_px = 0.0;
    }

    /// Runs `test` with the hardware rasteriser alone, and then with the software rasteriser, which must draw
    /// something.
    fn with_both_rasterisers(&mut self, mut test: impl FnMut(&mut Self)) {
        for far_edge_px in [0.0, 32.0] {
            self.host.settings_mut().far_edge_px = far_edge_px;
            test(self);
            assert_eq!(self.host.renderer().stats().far > 0, far_edge_px > 0.0);
        }
    }

    /// The built-in character at random places within `reach_m`, playing random clips at random phases.
    fn scatter(&mut self, count: usize, reach_m: f32) -> Vec<CharacterId> {
        let (model, dice) = (self.scene.add_model(fixtures::character()).unwrap(), &mut Dice(count as u64));
        let spawn = |_| {
            let rotation = glam::Quat::from_rotation_y(dice.roll() * 6.3);
            let transform =
                Transform { position: dice.vector().with_y(0.0) * reach_m, rotation, scale: 1.0 + 0.2 * dice.vector() };
            let play =
                Play::new(ClipId::new((dice.roll() * 6.0) as usize)).phase(dice.roll()).speed(4.0 * dice.roll() - 2.0);
            Spawn::new(transform).playing(play).tinted(dice.vector().abs())
        };
        self.scene.spawn_many(model, (0..count).map(spawn)).unwrap()
    }

    fn draw(&mut self, camera: &Camera) -> FrameStats {
        self.host.draw(&mut self.scene, camera).unwrap();
        self.host.finish().unwrap().clone()
    }

    fn picture(&mut self, camera: &Camera) -> Picture {
        self.draw(camera);
        self.host.read_picture().unwrap()
    }

    fn mask(&mut self, camera: &Camera) -> Vec<bool> {
        self.draw(camera);
        self.host.read_mask().unwrap().rgba.iter().step_by(4).map(|&red| red != 0).collect()
    }

    /// Draws a frame that sees nobody, and returns where the device has these characters.
    fn transforms(&mut self, characters: &[CharacterId]) -> Vec<Transform> {
        let answer = self.scene.read_transforms(characters).unwrap();
        self.draw(&skywards());
        answer.get().unwrap().unwrap().clone()
    }

    /// Moves the clock to frame `number` of `rate` a second, counting from `start`.
    fn go_to(&mut self, start: Duration, number: u32, rate: u32) {
        self.scene.advance(start + Duration::from_secs(number.into()) / rate - self.scene.time());
    }

    /// Draws the next frame of 60 a second, which sees nobody.
    fn tick(&mut self) -> FrameStats {
        self.go_to(Duration::ZERO, (self.scene.time().as_secs_f64() * 60.0).round() as u32 + 1, 60);
        self.draw(&skywards())
    }

    /// Makes frames cheap, for a test that needs thousands.
    fn shrink(&mut self) {
        self.host.resize([16, 9]).unwrap();
    }

    /// Gives the physics a terrain, a wind, and one of each kind of collider and field.
    fn clutter(&mut self) {
        use crate::effect::{Collider, Field};
        self.scene.terrain = Some(fixtures::hills());
        let physics = &mut self.scene.physics;
        physics.wind = vec3(2.0, 0.0, -1.0);
        physics.colliders = vec![
            Collider::Sphere { center: vec3(1.0, 2.0, 0.0), radius_m: 0.7 },
            Collider::Capsule { from: vec3(-2.0, 1.0, 1.0), to: vec3(0.0, 2.0, 2.0), radius_m: 0.4 },
            Collider::Box { center: vec3(-1.0, 1.5, -1.0), size_m: vec3(2.0, 1.0, 1.5), rotation: Dice(3).rotation() },
        ];
        physics.fields = vec![
            Field::Attractor { center: Vec3::Y * 4.0, radius_m: 5.0, pull: 6.0 },
            Field::Vortex { center: Vec3::X, radius_m: 6.0, axis: vec3(0.2, 1.0, 0.0), whirl: 8.0, pull: 2.0 },
        ];
    }

    /// Records commands of the test's own after the last frame, and waits for them.
    fn reach_in<T>(&mut self, record: impl FnOnce(&mut Recorder, LastFrame) -> Result<T, GpuError>) -> T {
        let outcome = self.host.submit(|renderer, commands, _| {
            Ok(renderer.record_alone(commands, |recorder, DeviceState { scenes, views, shared, .. }| {
                record(recorder, LastFrame { scene: scenes.last().unwrap(), view: views.last(), shared })
            })?)
        });
        self.host.finish().unwrap();
        outcome.unwrap()
    }

    /// One of the renderer's buffers, as the last frame left it.
    fn download<T: Pod>(&mut self, which: impl for<'a> FnOnce(&'a LastFrame) -> &'a Buffer<T>) -> Vec<T> {
        let copy = self.reach_in(|recorder, last| {
            let buffer = which(&last);
            let copy = HostBuffer::for_readback(recorder.device, "test", buffer.bytes() as usize)?;
            recorder.read_back(buffer, &copy);
            Ok(copy)
        });
        copy.to_vec()
    }
}

fn street() -> Camera {
    Camera::looking_at(vec3(0.0, 3.0, 12.0), Vec3::Y)
}

/// A camera that faces [`fixtures::square`], which fills most of the picture's height.
fn head_on() -> Camera {
    Camera::looking_at(Vec3::Z * 2.0, Vec3::ZERO)
}

fn skywards() -> Camera {
    Camera::looking_at(Vec3::Y * 1e4, vec3(0.0, 2e4, 1.0))
}

/// The farthest apart that any vertex or joint of two poses is.
fn apart(a: &crate::PosedModel, b: &crate::PosedModel) -> f32 {
    let vertices = a.parts.iter().zip(&b.parts).flat_map(|(a, b)| a.positions.iter().zip(&b.positions));
    let joints = a.model_from_joint.iter().zip(&b.model_from_joint).map(|(a, b)| a.translation.distance(b.translation));
    vertices
        .map(|(a, b)| a.distance(*b))
        .chain(joints)
        .fold(0.0, |most, next| if next <= most { most } else { next.min(f32::MAX) })
}

/// The built-in character's legs.
fn feet() -> crate::animation::ik::Goal {
    crate::animation::ik::Goal::feet(
        "Hips",
        &[["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"], ["RightUpperLeg", "RightLowerLeg", "RightFoot"]],
    )
}

fn count(mask: &[bool]) -> usize {
    mask.iter().filter(|&&covered| covered).count()
}

fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    std::array::from_fn(|channel| picture.rgba[4 * (y * picture.size[0] + x) as usize + channel])
}

/// The pixels that differ by more than `tolerance` in any channel.
fn differing(a: &Picture, b: &Picture, tolerance: u8) -> usize {
    let pairs = a.rgba.chunks(4).zip(b.rgba.chunks(4));
    pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance)).count()
}

#[test]
fn the_harness_notices_a_missing_barrier() {
    let messages = messages_of(&GpuOptions { validate: true, ..GpuOptions::default() }, |rig| {
        let careless = rig.host.submit(|renderer, commands, _| {
            Ok(renderer.record_alone(commands, |frame, _| {
                let buffer = Buffer::<u32>::new(frame.device, "unguarded", 1 << 16)?;
                let block_sums = frame.buffer_of("block sums", &[0u32])?;
                frame.careless = true;
                frame.fill(&[&buffer], 0);
                crate::gpu::recorder::Call::compute(&throng_shaders::COMMON_SCAN_SPREAD_COMP)
                    .write("counts", &buffer)
                    .read("block_sums", &block_sums)
                    .push(&1u32)
                    .dispatch(frame, 1)
            })?)
        });
        careless.unwrap();
    });
    assert!(
        messages.iter().any(|message| message.contains("AFTER_WRITE") && message.contains("unguarded")),
        "{messages:?}"
    );
}

#[test]
fn gpu_assisted_validation_notices_a_write_out_of_range() {
    let messages = messages_of(&GpuOptions { validate: true, gpu_assisted: true, ..GpuOptions::default() }, |rig| {
        let written = rig.host.submit(|renderer, commands, _| {
            Ok(renderer.record_alone(commands, |recorder, _| {
                // One word, for the element at index 9 of 4.
                let changes = recorder.buffer_of("changes", &[9u32, 1])?;
                let short = Buffer::<u32>::new(recorder.device, "short", 4)?;
                crate::gpu::recorder::Call::compute(&throng_shaders::GPU_SCENE_SCATTER_COMP)
                    .read("changes", &changes)
                    .write("field", &short)
                    .push(&[1u32, 1])
                    .dispatch(recorder, 1)
            })?)
        });
        written.unwrap();
        rig.host.finish().unwrap();
    });
    assert!(messages.iter().any(|message| message.contains("out of bounds")), "{messages:?}");
}

/// The mean light from the covered pixels. Tone mapping is undone first: it darkens dim colours unevenly, so it would
/// count a fine pattern and its blur as different colours.
fn mean_color(picture: &Picture, mask: &[bool]) -> Vec3 {
    let decode = |byte: u8| crate::srgb::linear_from_srgb(f32::from(byte) / 255.0);
    let light = |pixel: &[u8]| {
        let shown = Vec3::from_array([0, 1, 2].map(|channel| decode(pixel[channel])));
        let darkest = shown.min_element();
        shown + if darkest < 0.04 { (0.16 * darkest).sqrt() - darkest } else { 0.04 }
    };
    let covered = picture.rgba.chunks(4).zip(mask).filter(|(_, covered)| **covered);
    covered.map(|(pixel, _)| light(pixel)).sum::<Vec3>() / count(mask) as f32
}
