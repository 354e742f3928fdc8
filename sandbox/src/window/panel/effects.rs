//! Emitters, and the world that particles, bodies and cloth move in.

use egui::{DragValue, Ui};
use throng::effect::{Emitter, Interval, Shape};
use throng::glam::Vec3;

use super::widgets::{color, section, slider, vector};
use crate::desc::free_name;
use crate::window::editor::Editor;

/// The number of particles that the button "Burst" makes.
const BURST: u32 = 500;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let desc = &mut editor.file.desc;
    let mut removed = None;
    let mut burst = None;
    vector(ui, "gravity", &mut desc.physics.gravity);
    vector(ui, "wind", &mut desc.physics.wind);
    slider(ui, "gusts", &mut desc.physics.gustiness, 0.0..=2.0);
    for (name, emitter) in &mut desc.emitters {
        section(ui, &format!("Emitter: {name}"), false, |ui| {
            emission(ui, emitter);
            motion(ui, emitter);
            look(ui, emitter);
            ui.horizontal(|ui| {
                if ui.button("Burst").clicked() {
                    burst = Some(name.clone());
                }
                if ui.button("Remove").clicked() {
                    removed = Some(name.clone());
                }
            });
        });
    }
    if let Some(name) = removed {
        desc.remove_emitter(&name);
    }
    if ui.button("Add an emitter").clicked() {
        desc.emitters
            .insert(free_name(&desc.emitters, "emitter"), Emitter::at(editor.stage.orbit.target().with_y(0.0)));
    }
    if let Some(Err(error)) = burst.map(|name| editor.stage.burst(&name, BURST)) {
        editor.notify(Err(error));
    }
}

/// The two ends of an interval. Moving one past the other takes the other along.
fn span(ui: &mut Ui, label: &str, span: &mut Interval, floor: f32) {
    ui.horizontal(|ui| {
        let speed = 0.01 * span.most.abs().max(0.1);
        let mut end = |value: &mut f32| {
            let drag = DragValue::new(value).speed(speed).range(floor..=1000.0).clamp_existing_to_range(false);
            ui.add(drag.update_while_editing(false)).changed()
        };
        if end(&mut span.least) {
            span.most = span.most.max(span.least);
        }
        if end(&mut span.most) {
            span.least = span.least.min(span.most);
        }
        ui.label(label);
    });
}

fn emission(ui: &mut Ui, emitter: &mut Emitter) {
    slider(ui, "a second", &mut emitter.rate_per_s, 0.0..=200_000.0);
    ui.add(DragValue::new(&mut emitter.burst).prefix("bursts of ").update_while_editing(false));
    slider(ui, "every, s", &mut emitter.burst_every_s, 0.0..=10.0);
    vector(ui, "position", &mut emitter.position);
    vector(ui, "direction", &mut emitter.direction);
    match &mut emitter.shape {
        Shape::Cone { angle_rad } => drop(slider(ui, "cone, rad", angle_rad, 0.0..=std::f32::consts::PI)),
        Shape::Sphere { radius_m } | Shape::Disc { radius_m } => drop(slider(ui, "radius, m", radius_m, 0.0..=10.0)),
        Shape::Box { size_m } => vector(ui, "box, m", size_m),
        _ => (),
    }
    span(ui, "speed, m/s", &mut emitter.speed_m_s, 0.0);
    span(ui, "life, s", &mut emitter.lifetime_s, 0.0);
}

fn motion(ui: &mut Ui, emitter: &mut Emitter) {
    slider(ui, "gravity", &mut emitter.gravity_scale, -2.0..=2.0);
    slider(ui, "drag", &mut emitter.drag_per_s, 0.0..=10.0);
    slider(ui, "turbulence", &mut emitter.turbulence, 0.0..=15.0);
    slider(ui, "bounce", &mut emitter.restitution, 0.0..=1.0);
    ui.horizontal_wrapped(|ui| {
        ui.label("hits");
        ui.checkbox(&mut emitter.hits_ground, "ground");
        ui.checkbox(&mut emitter.hits_colliders, "colliders");
        ui.checkbox(&mut emitter.hits_depth, "depth buffer");
        ui.checkbox(&mut emitter.dies_on_hit, "and dies");
    });
}

fn look(ui: &mut Ui, emitter: &mut Emitter) {
    span(ui, "size, m", &mut emitter.size_m, 0.0);
    span(ui, "spin, rad/s", &mut emitter.spin_rad_s, -1000.0);
    slider(ui, "stretch, s", &mut emitter.stretch_s, 0.0..=0.2);
    slider(ui, "softness, m", &mut emitter.softness_m, 0.0..=2.0);
    ui.horizontal_wrapped(|ui| {
        for (_, rgba) in &mut emitter.colors {
            let mut rgb: Vec3 = rgba.truncate();
            color(ui, &mut rgb);
            *rgba = rgb.extend(rgba.w);
        }
        ui.checkbox(&mut emitter.lit, "lit");
        ui.checkbox(&mut emitter.additive, "additive");
    });
}
