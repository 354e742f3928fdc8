//! Times crowds that find their way through a town to 16 destinations: a tick of 100,000 beside one of plain steering, and then a
//! million in a town of 2 x 2 km. `tick` or `million` as an argument runs one of the two.

use std::collections::HashSet;
use std::error::Error;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use throng::glam::{Quat, Vec3, vec3};
use throng::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use throng::import::Importer;
use throng::model::{Binding, Joint, Mesh, ModelBuilder, Part};
use throng::navigation::{Destination, Group, Level, LevelBuilder, Order, Walking, Zone};
use throng::{
    Camera, CharacterId, EventKind, Gpu, GpuOptions, Headless, PreparedModel, Scene, Spawn, Steering, Transform,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// From one crossing to the next.
const BLOCK_M: f32 = 40.0;
const DESTINATIONS: usize = 16;
const TICK: Duration = Duration::from_nanos(16_666_667);
const ROUNDS: usize = 9;

fn add_box(mesh: &mut Mesh, center: Vec3, size_m: Vec3, turn_rad: f32) {
    let first = mesh.positions.len() as u32;
    let corner = |at: u32| vec3((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32) - 0.5;
    mesh.positions.extend((0..8).map(|at| center + Quat::from_rotation_y(turn_rad) * (corner(at) * size_m)));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    mesh.indices
        .extend(faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(|corner: u32| first + corner));
}

/// So many blocks a side, each with a building that is a little askew. The first has a yard instead, with a gate.
fn town(blocks: usize) -> Outcome<Level> {
    let (mut mesh, mut dice, side_m) = (Mesh::default(), SplitMix64::seed_from_u64(2), blocks as f32 * BLOCK_M);
    add_box(&mut mesh, vec3(0.5 * side_m, -0.5, 0.5 * side_m), vec3(side_m, 1.0, side_m), 0.0);
    for block in 1..blocks * blocks {
        let size_m = vec3(dice.random_range(22.0..30.0), dice.random_range(6.0..20.0), dice.random_range(22.0..30.0));
        let center = (vec3((block % blocks) as f32, 0.0, (block / blocks) as f32) + 0.5) * BLOCK_M;
        add_box(&mut mesh, center.with_y(0.5 * size_m.y), size_m, dice.random_range(-0.15..0.15));
    }
    for (x, z, turn_rad) in [(20.0, 15.0, 0.0), (20.0, 25.0, 0.0), (15.0, 20.0, std::f32::consts::FRAC_PI_2)] {
        add_box(&mut mesh, vec3(x, 1.5, z), vec3(10.4, 3.0, 0.4), turn_rad);
    }
    let mut builder = ModelBuilder::new("town");
    let (root, mesh) = (builder.add_joint(Joint::new("town", None, Transform::IDENTITY)), builder.add_mesh(mesh));
    builder.add_part(Part::new(mesh, Binding::Rigid(root)));
    let gate = Zone::around(vec3(25.0, 1.5, 20.0), vec3(0.4, 3.0, 10.4));
    Ok(LevelBuilder::new().model(&builder.build()?, Transform::IDENTITY).gate("yard", gate).build()?)
}

/// Crossings that are spread over the whole town.
fn destination(number: usize, blocks: usize) -> Vec3 {
    ((vec3((number % 4) as f32, 0.0, (number / 4) as f32) + 0.5) * blocks as f32 / 4.0).round().with_y(0.0) * BLOCK_M
}

/// So many places in the streets, evenly spread. The first 16 are in the yard.
fn places(level: &Level, blocks: usize, count: usize) -> Vec<Vec3> {
    let across = (1.5 * (count as f32).sqrt()) as usize;
    let grid = (0..across * across).map(|at| vec3((at % across) as f32 + 0.5, 0.0, (at / across) as f32 + 0.5));
    let points =
        grid.map(|cell| cell * blocks as f32 * BLOCK_M / across as f32).filter(|point| point.x.max(point.z) > BLOCK_M);
    let streets: Vec<_> = points.filter_map(|point| level.stand_at(point).ok()).collect();
    let yard = (0..DESTINATIONS).map(|at| vec3(16.0 + (at % 4) as f32 * 0.7, 0.0, 17.0 + (at / 4) as f32 * 2.0));
    yard.chain((DESTINATIONS..count).map(|at| streets[at * streets.len() / count])).collect()
}

struct Crowd {
    host: Headless,
    scene: Scene,
    characters: Vec<CharacterId>,
}

impl Crowd {
    /// Without a level, they are steered straight at their destinations.
    fn new(gpu: &Gpu, person: &PreparedModel, level: Option<&Level>, blocks: usize, places: &[Vec3]) -> Outcome<Self> {
        let mut host = Headless::new(gpu, [1280, 720])?;
        host.settings_mut().device_memory_mib = Some(2048);
        let (mut scene, mut dice) = (host.renderer().new_scene(), SplitMix64::seed_from_u64(1));
        scene.set_level(level)?;
        let mut groups = Vec::new();
        for number in (0..DESTINATIONS).filter(|_| level.is_some()) {
            let exit = Destination::zones([Zone::around(destination(number, blocks), Vec3::splat(8.0))]).leaving();
            let (exit, group) = (scene.add_destination(exit)?, scene.add_group(Group::new())?);
            scene.order(*groups.push_mut(group), Order::GoTo(exit))?;
        }
        let body = Layer::new("body")
            .state(State::blend_1d("move", "speed", [("Walk", 1.3), ("Run", 3.2)]).paced_by("speed"))
            .state(State::clip("idle", "Idle"))
            .transition(Transition::new("idle", "move").when("speed > 0.15"))
            .transition(Transition::new("move", "idle").when("speed < 0.05"));
        let graph =
            GraphDesc::new().parameter(Parameter::speed("speed").smoothed(0.1)).layer(body).without_state_events();
        let (graph, model) = (Graph::new(person.model(), &graph)?, scene.add_model(person)?);
        let characters = scene.spawn_many(model, places.iter().map(|&place| Spawn::at(place)))?;
        for (index, &character) in characters.iter().enumerate() {
            let number = if index < DESTINATIONS { index } else { dice.random_range(0..DESTINATIONS) };
            let speed_m_s = dice.random_range(1.19..1.49);
            scene.start_graph(character, &graph, dice.random())?;
            match groups.get(number) {
                Some(&group) => scene.join(character, group, Walking::at(speed_m_s))?,
                None => scene.steer(character, Steering::goal(destination(number, blocks), speed_m_s).radius(0.25))?,
            }
        }
        Ok(Self { host, scene, characters })
    }

    /// Runs so many ticks, six to a frame. Returns the milliseconds of the pass `simulate` for each tick, and the host's for each frame.
    fn run(&mut self, ticks: u32) -> Outcome<[f64; 2]> {
        let (mut device_ms, mut host_ms) = (0.0, Vec::new());
        for _ in 0..ticks / 6 {
            let started = Instant::now();
            self.scene.advance(6 * TICK);
            let advance_ms = started.elapsed().as_secs_f64() * 1e3;
            self.host.simulate(&mut self.scene)?;
            let stats = self.host.finish()?;
            device_ms += stats.passes.iter().filter(|pass| pass.name == "simulate").map(|pass| pass.ms).sum::<f64>();
            host_ms.push(advance_ms + stats.host_ms);
        }
        Ok([device_ms / f64::from(ticks), median(host_ms.into_iter())])
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn tick(gpu: &Gpu, person: &PreparedModel) -> Outcome<()> {
    let (blocks, level) = (16, town(16)?);
    let places = places(&level, blocks, 100_000);
    let (mut plain, mut routed) =
        (Crowd::new(gpu, person, None, blocks, &places)?, Crowd::new(gpu, person, Some(&level), blocks, &places)?);
    plain.run(180).and(routed.run(180))?;
    // In turns, so that a change in the machine's speed falls on both. A turn spans a whole solve of the flow fields.
    let rounds = (0..ROUNDS).map(|_| Ok([plain.run(60)?, routed.run(60)?])).collect::<Outcome<Vec<_>>>()?;
    let [plain_ms, routed_ms, host_ms] =
        [(0, 0), (1, 0), (1, 1)].map(|(crowd, time)| median(rounds.iter().map(|it| it[crowd][time])));
    let ratio = median(rounds.iter().map(|[plain, routed]| routed[0] / plain[0]));
    println!(
        "100,000 in 640 x 640 m: a tick takes {routed_ms:.1} ms, against {plain_ms:.1} for plain steering: {ratio:.2} times"
    );
    println!("  the host takes {host_ms:.2} ms for six ticks");
    Ok(())
}

fn million(gpu: &Gpu, person: &PreparedModel) -> Outcome<()> {
    let (blocks, started) = (50, Instant::now());
    let level = town(blocks)?;
    println!(
        "2 x 2 km: {} polygons, {} MiB, built in {:.0?}",
        level.polygon_count(),
        level.mesh_bytes() >> 20,
        started.elapsed()
    );
    for count in [10_000, 1_000_000] {
        let places = places(&level, blocks, count);
        let mut crowd = Crowd::new(gpu, person, Some(&level), blocks, &places)?;
        crowd.run(120)?;
        let [tick_ms, host_ms] = crowd.run(120)?;
        let stranded = crowd.scene.take_events().list.iter().filter(|event| event.kind == EventKind::Stranded).count();

        // Those in the yard learn that they are shut in only when their destinations' fields have been solved for the whole town.
        crowd.scene.set_gate("yard", false)?;
        let (closed_at, mut waiting) =
            (crowd.scene.time(), crowd.characters[..DESTINATIONS].iter().copied().collect::<HashSet<_>>());
        while !waiting.is_empty() && crowd.scene.time() < closed_at + Duration::from_secs(10) {
            crowd.run(6)?;
            crowd
                .scene
                .take_events()
                .list
                .iter()
                .filter(|it| it.kind == EventKind::Stranded)
                .for_each(|it| _ = waiting.remove(&it.character));
        }
        let rerouted = crowd.scene.time() - closed_at;

        let present = crowd.characters.iter().zip(&places).filter(|(character, _)| crowd.scene.contains(**character));
        let (present, starts): (Vec<CharacterId>, Vec<Vec3>) = present.unzip();
        let ends = crowd.scene.read_transforms(&present)?;
        crowd
            .host
            .draw(&mut crowd.scene, &Camera::looking_at(vec3(1000.0, 30.0, 1000.0), vec3(1040.0, 0.0, 1000.0)))?;
        let memory_mib = crowd.host.finish()?.device_memory_bytes >> 20;
        let ends = ends.get().ok_or("nothing was read back")?.map_err(Clone::clone)?;
        let gone_m = median(ends.iter().zip(starts).map(|(end, start)| end.position.distance(start).into()));
        println!(
            "{count}: a tick takes {tick_ms:.1} ms, and the host {host_ms:.2} ms for six; {memory_mib} MiB with a picture"
        );
        println!(
            "  {stranded} stranded, a median of {gone_m:.1} m gone in {:.1?}; new routes {rerouted:.1?} after a gate closed",
            crowd.scene.time()
        );
    }
    Ok(())
}

fn main() -> Outcome<()> {
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let person = PreparedModel::new(&Importer::new().load_bytes(
        "built-in character",
        throng_assets::CHARACTER_GLB,
        no_files,
    )?)?;
    let gpu = Gpu::new(&GpuOptions::default())?;
    println!("on {}", gpu.info().name);
    let is_asked = |name: &str| std::env::args().any(|argument| argument == name);
    if !is_asked("million") {
        tick(&gpu, &person)?;
    }
    if !is_asked("tick") {
        million(&gpu, &person)?;
    }
    Ok(())
}
