//! Two armies of 20,000 find each other round the rocks between them, fight and fall. After spawning them, the host only answers
//! events. It draws the field to armies.png: cargo run --release -p throng-examples --bin armies [SOLDIERS_A_SIDE] [SECONDS]

use std::error::Error;
use std::time::Duration;

use throng::glam::{Quat, Vec2, Vec3, vec3};
use throng::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use throng::import::Importer;
use throng::model::{Clip, Interpolation, Keys, Track};
use throng::navigation::{Destination, Group, LevelBuilder, Order, Walking};
use throng::{Camera, EventKind, Gpu, Ground, Headless, Model, PreparedModel, Spawn, Terrain, Transform};

type Outcome<T> = Result<T, Box<dyn Error>>;

const RANKS: usize = 40;

/// The built-in character, with a clip in which it strikes and one in which it falls on its back.
fn soldier() -> Outcome<Model> {
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let model = Importer::new().load_bytes("soldier", throng_assets::CHARACTER_GLB, no_files)?;
    let idle = &model.clips()[model.clip("Idle")?.index()];
    let (hips, arm) = (model.joint("Hips")?, model.joint("RightUpperArm")?);
    let times_s = || vec![0.0, 0.5, 0.75, idle.duration_s()];
    let pitch = |joint, from: Quat, angles: [f32; 4]| {
        Track::Rotation(
            joint,
            Keys::new(Interpolation::Linear, times_s(), angles.map(|it| Quat::from_rotation_x(it) * from).to_vec()),
        )
    };
    let mut strike = idle.tracks.clone();
    strike.retain(|track| !matches!(track, Track::Rotation(joint, _) if *joint == arm));
    strike.push(pitch(arm, Quat::from_rotation_z(0.6), [0.0, -2.8, -1.0, 0.0]));
    let heights = [0.95, 0.6, 0.13, 0.13].map(|y| vec3(0.0, y, 0.6 * (y - 0.95))).to_vec();
    let fall = vec![
        pitch(hips, Quat::IDENTITY, [0.0, -0.7, -1.57, -1.57]),
        Track::Position(hips, Keys::new(Interpolation::Linear, times_s(), heights)),
    ];
    Ok(model.with_clip(Clip::new("Strike", strike))?.0.with_clip(Clip::new("Fall", fall))?.0)
}

/// The device feeds it the soldier's speed and the distance to the nearest enemy.
fn behaviour(model: &Model) -> Outcome<Graph> {
    let body = Layer::new("body")
        .state(State::clip("wait", "Idle"))
        .state(State::blend_1d("march", "speed", [("Walk", 1.3), ("Run", 3.2)]).paced_by("speed"))
        .state(State::clip("fight", "Strike").speed(2.0))
        .state(State::clip("fallen", "Fall").once())
        .transition(Transition::from_any("fallen").when("struck"))
        .transition(Transition::new("wait", "fight").when("enemy < 1.3"))
        .transition(Transition::new("march", "fight").when("enemy < 1.3"))
        .transition(Transition::new("fight", "wait").when("enemy > 1.6"))
        .transition(Transition::new("wait", "march").when("speed > 0.25"))
        .transition(Transition::new("march", "wait").when("speed < 0.1"));
    let parameters =
        [Parameter::speed("speed").smoothed(0.1), Parameter::enemy_distance("enemy"), Parameter::trigger("struck")];
    let desc = parameters.into_iter().fold(GraphDesc::new(), GraphDesc::parameter);
    Ok(Graph::new(model, &desc.marker("blow", "Strike", 0.7).layer(body).without_state_events())?)
}

/// A plain with a line of crags along z = 0, which are too steep to climb.
fn field(half_width_m: usize) -> Outcome<Terrain> {
    let columns = 2 * half_width_m + 1;
    let height = |at: usize| {
        let (x, z) = ((at % columns) as f32 - half_width_m as f32, (at / columns) as f32 - 70.0);
        let from_crag_m = Vec2::new(0.5 * (x.rem_euclid(24.0) - 12.0), z).length();
        (7.0 - 2.0 * from_crag_m).clamp(0.0, 3.0 + (1.3 * x).sin())
    };
    Ok(Terrain::new(Vec2::new(-(half_width_m as f32), -70.0), 1.0, columns, (0..columns * 141).map(height).collect())?)
}

fn main() -> Outcome<()> {
    let number = |index: usize, default: usize| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (soldiers, seconds) = (number(1, 20_000)?, number(2, 30)?);
    let files = soldiers.div_ceil(RANKS).max(soldiers.min(30));
    let mut host = Headless::new(&Gpu::new(&Default::default())?, [1280, 720])?;
    let mut scene = host.renderer().new_scene();
    let terrain = field(files * 6 / 10 + 10)?;
    scene.set_level(Some(&LevelBuilder::new().terrain(&terrain).build()?))?;
    (scene.terrain, scene.environment.ground) = (Some(terrain), Some(Ground::new(2000.0)));

    let prepared = PreparedModel::new(&soldier()?)?;
    let (model, graph) = (scene.add_model(&prepared)?, behaviour(prepared.model())?);
    let mut armies = Vec::new();
    for (team, side, color) in [(1, 1.0, vec3(0.8, 0.05, 0.03)), (2, -1.0, vec3(0.05, 0.15, 0.9))] {
        let army = *armies.push_mut(scene.add_group(Group::new().team(team))?);
        for number in 0..soldiers {
            let place =
                vec3((number % files) as f32 - 0.5 * files as f32, 0.0, side * (12.0 + (number / files) as f32)) * 1.2;
            let facing = Quat::from_rotation_arc(Vec3::Z, Vec3::Z * -side);
            let soldier = scene.spawn(model, Spawn::new(Transform::at(place).with_rotation(facing)).tinted(color))?;
            let chance = (number as f32 * 0.618).fract();
            scene.start_graph(soldier, &graph, chance)?;
            scene.join(soldier, army, Walking::at(2.2 + chance).time_gap(0.4))?;
        }
        let enemy = scene.add_destination(Destination::team(3 - team))?;
        scene.order(army, Order::GoTo(enemy))?;
    }

    for _ in 0..10 * seconds {
        scene.advance(Duration::from_millis(100));
        host.simulate(&mut scene)?;
        host.finish()?;
        for blow in scene.take_events().list.into_iter().filter(|event| event.kind == EventKind::Marker) {
            // One blow in three lands, unless either of the two has fallen already.
            let (Some(victim), 0) = (blow.other, blow.time.as_millis() % 3) else { continue };
            if scene.group_of(blow.character)?.is_some() && scene.group_of(victim)?.is_some() {
                scene.trigger(victim, "struck")?;
                scene.stop_steering(victim)?;
            }
        }
    }
    println!(
        "after {seconds} s, {} red and {} blue soldiers stand",
        scene.member_count(armies[0])?,
        scene.member_count(armies[1])?
    );
    host.draw(&mut scene, &Camera::looking_at(vec3(-16.0, 9.0, 11.0), vec3(4.0, 0.0, -1.0)))?;
    Ok(host.read_picture()?.save_png("armies.png")?)
}
