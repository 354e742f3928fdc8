//! What the player sees over the picture: the box that is being dragged out, and a ring where an order points.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Rect, Shape, Stroke, StrokeKind};
use throng::glam::{Vec2, Vec3, vec3};

use super::squads::Command;
use crate::plot::Figure;
use crate::stage::Orbit;

const GREEN: Color32 = Color32::from_rgb(150, 255, 130);
const RED: Color32 = Color32::from_rgb(255, 80, 60);
/// The ring closes on its point in this time.
const RING_S: f32 = 1.0;
/// Its radius at the start, as a share of its distance from the eye.
const RING_SIZE: f32 = 0.06;
const RING_CORNERS: u8 = 32;

/// Its points are as [`Orbit::project`] gives them.
#[derive(Default)]
pub struct Feedback {
    /// Two opposite corners.
    pub drag: Option<[Vec2; 2]>,
    /// The latest order, with the time since it was given.
    pub order: Option<(Command, f32)>,
    ring: Option<(Vec<Vec2>, Color32)>,
}

impl Feedback {
    pub fn advance(&mut self, step_s: f32, orbit: &Orbit) {
        let Some((command, age_s)) = &mut self.order else { return };
        *age_s += step_s;
        let left = 1.0 - *age_s / RING_S;
        let around = |point: Vec3| {
            let radius_m = RING_SIZE * point.distance(orbit.eye) * (0.3 + 0.7 * left * left);
            let corners =
                (0..RING_CORNERS).map(|corner| Vec2::from_angle(TAU * f32::from(corner) / f32::from(RING_CORNERS)));
            corners.map(|unit| orbit.project(point + radius_m * vec3(unit.x, 0.0, unit.y))).collect::<Option<_>>()
        };
        self.ring = match *command {
            Command::GoTo(point) if left > 0.0 => around(point).zip(Some(GREEN)),
            Command::Attack(_, Some(point)) if left > 0.0 => around(point).zip(Some(RED)),
            _ => None,
        };
    }
}

impl Figure for Feedback {
    fn draw(&self, painter: &Painter) {
        let picture = painter.ctx().content_rect();
        let placed = |point: Vec2| picture.center() + egui::vec2(point.x, point.y) * picture.height();
        if let Some([from, to]) = self.drag {
            let rect = Rect::from_two_pos(placed(from), placed(to));
            painter.rect(rect, 0.0, GREEN.gamma_multiply(0.14), Stroke::new(2.0_f32, GREEN), StrokeKind::Middle);
        }
        if let Some((corners, color)) = &self.ring {
            painter
                .add(Shape::closed_line(corners.iter().copied().map(placed).collect(), Stroke::new(3.0_f32, *color)));
        }
    }
}
