//! The Rust blocks of the manual of 0.1.0, word for word, each in a function that gives it its variables.
//!
//! The test is that they compile. Change the engine if they do not, and not this file.
#![allow(dead_code, unsafe_code, unused_variables, clippy::too_many_arguments, clippy::undocumented_unsafe_blocks)]

use std::time::Duration;

use anyhow::Result;
use throng::ash::vk;
use throng::curve::{Curve, Easing, Span};
use throng::effect::{Cloth, Effects};
use throng::embed::{HostImage, View};
use throng::glam::{Quat, Vec3, vec3};
use throng::model::{ClipId, JointId, Material, Track};
use throng::motion::{Bone, JointMap, Side};
use throng::*;

/// Stands for the application's physics library.
trait PhysicsLibrary {
    fn step(&mut self, dt: f32);
    fn objects(&self) -> impl Iterator<Item = Object>;
}

struct Object {
    position: Vec3,
    rotation: Quat,
}

fn readme(
    mut host: Headless,
    mut scene: Scene,
    camera: Camera,
    places: impl Iterator<Item = (Vec3, f32)>,
) -> Result<()> {
    let prepared = PreparedModel::load("assets/character.glb")?;
    let (model, walk) = (scene.add_model(&prepared)?, Play::new(prepared.model().clip("Walk")?));
    scene.spawn_many(model, places.map(|(at, phase)| Spawn::at(at).playing(walk.phase(phase))))?;
    host.draw(&mut scene, &camera)?;
    Ok(())
}

fn embedding(
    mut renderer: Renderer,
    mut scene: Scene,
    camera: Camera,
    frame_time: Duration,
    count_noted_for_that_fence: u64,
    commands: vk::CommandBuffer,
    image: vk::Image,
    image_view: vk::ImageView,
    format: vk::Format,
    size: [u32; 2],
    layout_before: vk::ImageLayout,
    layout_after: vk::ImageLayout,
) -> Result<()> {
    // Once a fence says that an earlier frame is done:
    unsafe { renderer.frames_finished(count_noted_for_that_fence) };

    scene.advance(frame_time);
    let view = View::new(camera);
    let target = HostImage::new(image, image_view, format, size, [layout_before, layout_after]);
    let recorded = unsafe { renderer.record(commands, &mut scene, |frame| frame.draw(&view, &target)) };
    let count_to_note = renderer.frames_recorded();
    // Submit `commands` even if `recorded` is an error. If the closure did not run, the image has not been touched.
    Ok(())
}

fn library(
    mut scene: Scene,
    prepared: PreparedModel,
    model: ModelId,
    position: Vec3,
    frame_time: Duration,
) -> Result<()> {
    let walk = Play::new(prepared.model().clip("Walk")?);
    let hero = scene.spawn(model, Spawn::at(position).playing(walk.phase(0.5)).tinted(vec3(0.8, 0.1, 0.1)))?;
    scene.set_speed(hero, -1.0)?;
    scene.advance(frame_time);
    Ok(())
}

fn curves(a: Vec3, b: Vec3, c: Vec3, time_s: f32, joint: JointId) -> Result<()> {
    let path = Curve::through([(0.0, a), (1.5, b), (4.0, c), (6.0, a)], Span::CatmullRom)?.looped();
    let eye = path.sample(time_s);
    let drop = Curve::through([(0.0, Vec3::Y), (1.0, Vec3::ZERO)], Span::Eased(Easing::BounceOut))?;
    let track = Track::Position(joint, drop.to_keys(0.001)?);
    Ok(())
}

fn retargeting(capture: Model, knight: Model) -> Result<()> {
    let mut map = JointMap::guess(&capture, &knight);
    map.set_target(Bone::Hand(Side::Left), Some("hand.l"))?;
    let mut walk = map.retarget(ClipId::new(0))?;
    walk.trim(0.5..1.6)?;
    walk.close_loop(0.3)?;
    let (knight, clip) = knight.with_clip(walk.reduce(0.002)?)?;
    let prepared = PreparedModel::new(&knight)?;
    Ok(())
}

fn effects(
    mut scene: Scene,
    smith: CharacterId,
    hand: JointId,
    prop: CharacterId,
    person: PreparedModel,
) -> Result<()> {
    let effects = Effects::load("effects.toml")?; // or build an Emitter, Body or ClothDesc in Rust
    scene.physics = effects.physics.clone();
    scene.add_emitter_on(effects.emitter("sparks")?, Anchor::Joint(smith, hand))?;
    scene.add_body(prop, effects.body("crate")?)?;

    let cape = Cloth::new(effects.cloth("cape")?, Material::default(), None, Some(person.model()))?;
    let cape = scene.add_cloth(&cape)?;
    let worn = scene.spawn(cape, Spawn::at(Vec3::ZERO))?;
    scene.wear(worn, smith)?;
    Ok(())
}

fn outside_physics(
    mut scene: Scene,
    mut library: impl PhysicsLibrary,
    dt: f32,
    characters: Vec<CharacterId>,
    mut transforms: Vec<Transform>,
) -> Result<()> {
    library.step(dt);
    transforms.clear();
    transforms.extend(library.objects().map(|object| Transform::at(object.position).with_rotation(object.rotation)));
    scene.set_transforms(&characters, &transforms)?;
    Ok(())
}

fn environment(mut scene: Scene, mut host: Headless, gpu: Gpu, sun_direction: Vec3) -> Result<()> {
    scene.environment.set_atmosphere(&Atmosphere::new(sun_direction))?; // or: .sky = Some(Sky::load("park.hdr")?)
    scene.environment.fog = Some(Fog::new(2000.0));
    host.settings_mut().set_quality(Quality::for_device(gpu.info().kind));
    Ok(())
}

fn picking(mut scene: Scene) -> Result<()> {
    let asked = scene.pick([640, 360]);
    // ... once the next frame has finished:
    if let Some(Ok(Some(hit))) = asked.get() {
        println!("{:?} at {}", hit.character(&scene), hit.position());
    }
    Ok(())
}
