//! `demo easing`: a plot of every easing and of every other kind of span, each with a ball that follows it.

use anyhow::Result;
use throng::curve::{Curve, Easing, Key, Span};
use throng::glam::{Vec2, Vec3, vec2, vec3};
use throng::model::Mesh;
use throng::{CharacterId, Model, PreparedModel, Scene, Spawn};

use super::setup::{Started, add_one, facing};
use crate::library::shapes::{add_stroke, marker, rigid, unlit};
use crate::stage::{Controller, FrameInput, add_model};

const COLUMNS: usize = 6;
/// A plot is a unit square. Its cell has room for the elastic easings' overshoot.
const CELL: Vec2 = vec2(1.45, 1.75);
const SAMPLES: usize = 161;
/// The balls cross their plots in this time, and then wait for `WAIT_S`.
const CROSSING_S: f64 = 2.0;
const WAIT_S: f64 = 0.5;
/// The keys of the spans' plots.
const KEYS: [(f32, f32); 4] = [(0.0, 0.0), (0.3, 0.8), (0.65, 0.3), (1.0, 1.0)];

/// The named curves, each of which runs from 0 to 1 in a second. The easings come first.
fn plots() -> Result<Vec<(String, Curve<f32>)>> {
    let eased = Easing::ALL
        .iter()
        .map(|&easing| (easing.to_string(), Curve::through([(0.0, 0.0), (1.0, 1.0)], Span::Eased(easing))));
    let handles = Span::Bezier { leaving: (0.9, 0.0), arriving: (0.1, 1.0) };
    let others = [
        ("step keys", Curve::through(KEYS, Span::Step)),
        ("linear keys", Curve::through(KEYS, Span::Linear)),
        ("catmull-rom keys", Curve::through(KEYS, Span::CatmullRom)),
        ("hermite keys", Curve::through(KEYS, Span::Hermite { leaving: 4.0, arriving: 4.0 })),
        ("bezier handles", Curve::new([Key::new(0.0, 0.0, handles), Key::new(1.0, 1.0, Span::Step)])),
    ];
    eased.chain(others.map(|(name, curve)| (name.to_owned(), curve))).map(|(name, curve)| Ok((name, curve?))).collect()
}

/// A point of a plot in the world.
fn place(plot: usize, time_s: f32, value: f32) -> Vec3 {
    (vec2((plot % COLUMNS) as f32, -((plot / COLUMNS) as f32)) * CELL + vec2(time_s, value)).extend(0.0)
}

pub fn models() -> Result<Vec<Model>> {
    let [mut frames, mut easings, mut spans]: [Mesh; 3] = Default::default();
    for (plot, (_, curve)) in plots()?.iter().enumerate() {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        add_stroke(&mut frames, &corners.map(|(x, y)| place(plot, x, y).with_z(-0.01)), 0.02);
        let point = |(at, value): (usize, f32)| place(plot, at as f32 / (SAMPLES - 1) as f32, value);
        let points: Vec<_> = curve.bake(SAMPLES).into_iter().enumerate().map(point).collect();
        add_stroke(if plot < Easing::ALL.len() { &mut easings } else { &mut spans }, &points, 0.03);
    }
    let pieces = [(frames, Vec3::splat(0.1)), (easings, vec3(0.1, 0.6, 1.0)), (spans, vec3(0.2, 0.9, 0.3))];
    Ok(vec![rigid("plots", pieces.map(|(mesh, color)| (mesh, unlit(color))))?, marker(0.07)?])
}

pub fn build(scene: &mut Scene, models: &[PreparedModel], aspect: f32) -> Result<Started> {
    let (names, curves): (Vec<_>, Vec<_>) = plots()?.into_iter().unzip();
    eprintln!("the plots, with time to the right:");
    for row in names.chunks(COLUMNS) {
        eprintln!("  {}", row.iter().map(|name| format!("{name:18}")).collect::<String>().trim_end());
    }
    add_one(scene, &models[0], Spawn::at(Vec3::ZERO))?;
    let balls = add_model(scene, &models[1], curves.iter().map(|_| Spawn::at(Vec3::ZERO).tinted(vec3(1.0, 0.1, 0.0))))?;

    let rows = curves.len().div_ceil(COLUMNS);
    let middle = place(0, 0.0, 1.0).midpoint(place(rows * COLUMNS - 1, 1.0, 0.0));
    Ok(Started::new(
        facing(middle, CELL * vec2(COLUMNS as f32, rows as f32), 0.0, aspect),
        Balls { balls, names, curves },
    ))
}

struct Balls {
    balls: Vec<CharacterId>,
    names: Vec<String>,
    curves: Vec<Curve<f32>>,
}

impl Controller for Balls {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        let time_s = (input.time.as_secs_f64() % (CROSSING_S + WAIT_S) / CROSSING_S).min(1.0) as f32;
        for (plot, (&ball, curve)) in self.balls.iter().zip(&self.curves).enumerate() {
            scene.set_position(ball, place(plot, time_s, curve.sample(time_s)))?;
        }
        Ok(())
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        for (row, names) in (1..).zip(self.names.chunks(COLUMNS)) {
            ui.label(format!("Row {row}: {}", names.join(", ")));
        }
    }
}
