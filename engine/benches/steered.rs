//! Times 100,000 steered characters with a graph and foot IK, beside the same crowd looping one clip.

use std::error::Error;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use throng::glam::{Quat, Vec2, Vec3, vec3};
use throng::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use throng::ik::{Goal, Ik};
use throng::import::Importer;
use throng::{
    Camera, FrameStats, Gpu, GpuOptions, Headless, Model, Play, PreparedModel, Scene, Spawn, Steering, Terrain,
    Transform,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const COUNT: usize = 100_000;
const SIDE: usize = COUNT.isqrt() + 1;
const WIDTH_M: f32 = 2.0 * SIDE as f32;
/// Each character gets a new goal this often.
const FRAMES_A_GOAL: usize = 600;
const ROUNDS: usize = 15;

/// Swells of a quarter of a metre, which hide nobody, with slopes of up to 13%.
fn terrain() -> Outcome<Terrain> {
    let side = WIDTH_M as usize + 1;
    let height = |at: usize| 0.125 * (((at % side) as f32 * 0.8).sin() + ((at / side) as f32 * 0.7).sin());
    Ok(Terrain::new(Vec2::splat(-0.5 * WIDTH_M), 1.0, side, (0..side * side).map(height).collect())?)
}

fn graph(model: &Model) -> Outcome<Graph> {
    let body = Layer::new("body")
        .state(State::blend_1d("move", "speed", [("Walk", 1.3), ("Run", 3.2), ("Sprint", 6.0)]).paced_by("speed"))
        .state(State::clip("idle", "Idle"))
        .transition(Transition::new("idle", "move").when("speed > 0.15"))
        .transition(Transition::new("move", "idle").when("speed < 0.05"));
    Ok(Graph::new(model, &GraphDesc::new().parameter(Parameter::speed("speed").smoothed(0.1)).layer(body))?)
}

/// A tenth stand, a fifth run, and the rest walk at their own speeds.
fn errand(from: Vec3, dice: &mut SplitMix64) -> Steering {
    let speed_m_s = match dice.random::<f32>() {
        ..0.1 => 0.0,
        ..0.3 => 2.0 + 2.0 * dice.random::<f32>(),
        _ => 1.0 + 0.6 * dice.random::<f32>(),
    };
    Steering::goal(from + vec3(dice.random::<f32>() - 0.5, 0.0, dice.random::<f32>() - 0.5) * 30.0, speed_m_s)
}

struct Crowd {
    host: Headless,
    scene: Scene,
    /// Each steered character, with where it started.
    steered: Vec<(throng::CharacterId, Vec3)>,
    dice: SplitMix64,
    frames: usize,
}

impl Crowd {
    fn new(gpu: &Gpu, prepared: &PreparedModel, steered: bool) -> Outcome<Self> {
        let (host, mut dice, model) =
            (Headless::new(gpu, [1280, 720])?, SplitMix64::seed_from_u64(1), prepared.model());
        let (mut scene, terrain, walk) = (host.renderer().new_scene(), terrain()?, Play::new(model.clip("Walk")?));
        let place = |at: usize| vec3((at % SIDE) as f32, 0.0, (at / SIDE) as f32) * 2.0 - vec3(0.5, 0.0, 0.5) * WIDTH_M;
        let spawn = |at: usize| {
            let transform = Transform::at(place(at).with_y(terrain.height_at(place(at))));
            Spawn::new(transform.with_rotation(Quat::from_rotation_y(6.3 * dice.random::<f32>())))
                .playing(walk.phase(dice.random::<f32>()))
        };
        let id = scene.add_model(prepared)?;
        let characters = scene.spawn_many(id, (0..COUNT).map(spawn))?;
        (scene.terrain, scene.environment.shadow_distance_m) = (Some(terrain), None);
        let steered: Vec<_> = characters.into_iter().zip((0..).map(place)).filter(|_| steered).collect();
        let legs = [["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"], ["RightUpperLeg", "RightLowerLeg", "RightFoot"]];
        let (graph, ik) = (graph(model)?, Ik::new(model, [("feet", Goal::feet("Hips", &legs))])?);
        for &(character, place) in &steered {
            scene.start_graph(character, &graph, dice.random::<f32>())?;
            scene.set_ik(character, Some(&ik))?;
            scene.steer(character, errand(place, &mut dice))?;
        }
        scene.advance(Duration::from_secs(1));
        Ok(Self { host, scene, steered, dice, frames: 0 })
    }

    /// The frame's time and the host's, new goals and events included.
    fn frame(&mut self, camera: &Camera) -> Outcome<([f64; 2], FrameStats)> {
        let started = Instant::now();
        self.frames += 1;
        for &(character, place) in self.steered.iter().skip(self.frames % FRAMES_A_GOAL).step_by(FRAMES_A_GOAL) {
            self.scene.steer(character, errand(place, &mut self.dice))?;
        }
        self.scene.take_events();
        self.scene.advance(Duration::from_secs(1) / 60);
        let update_ms = started.elapsed().as_secs_f64() * 1e3;
        self.host.draw(&mut self.scene, camera)?;
        let stats = self.host.finish()?.clone();
        Ok(([started.elapsed().as_secs_f64() * 1e3, update_ms + stats.host_ms], stats))
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn main() -> Outcome<()> {
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let prepared = PreparedModel::new(&Importer::new().load_bytes(
        "built-in character",
        throng_assets::CHARACTER_GLB,
        no_files,
    )?)?;
    let gpu = Gpu::new(&GpuOptions::default())?;
    let (mut looping, mut steered) = (Crowd::new(&gpu, &prepared, false)?, Crowd::new(&gpu, &prepared, true)?);
    println!(
        "\n| Camera | Looping ms | Steered ms | Ratio | Host ms | Poses | IK solves | Degraded | Steered passes, ms |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|---|");
    let street = Camera::looking_at(vec3(0.0, 2.5, 0.5 * WIDTH_M + 3.0), Vec3::Y);
    let overview = Camera::looking_at(vec3(0.0, 0.5 * WIDTH_M + 2.0, 0.9 * WIDTH_M + 3.0), Vec3::ZERO);
    for (name, camera) in [("street", street), ("overview", overview)] {
        // In turns, so that a change in the machine's speed falls on both.
        let rounds = (0..ROUNDS + 2).map(|_| Ok([looping.frame(&camera)?, steered.frame(&camera)?]));
        let rounds = rounds.collect::<Outcome<Vec<_>>>()?.split_off(2);
        let [before, after, host] =
            [(0, 0), (1, 0), (1, 1)].map(|(crowd, time)| median(rounds.iter().map(|round| round[crowd].0[time])));
        let FrameStats { poses, ik_solves, degraded, passes, .. } = &rounds[ROUNDS - 1][1].1;
        let passes: Vec<_> = passes
            .iter()
            .filter(|pass| pass.ms > 0.04 * after)
            .map(|pass| format!("{} {:.1}", pass.name, pass.ms))
            .collect();
        let (ratio, passes) = (after / before, passes.join(", "));
        println!(
            "| {name} | {before:.1} | {after:.1} | {ratio:.2} | {host:.2} | {poses} | {ik_solves} | {degraded} | {passes} |"
        );
    }
    Ok(())
}
