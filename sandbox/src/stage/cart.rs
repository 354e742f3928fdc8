//! An obstacle that follows a path until the user drags it.

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use throng::navigation::{ObstacleId, Zone};
use throng::{CharacterId, Scene};

use super::controller::{Controller, FrameInput};
use super::orbit::Ray;
use crate::desc::BarrierDesc;

/// The speed along a path, unless the file gives one.
const SPEED_M_S: f32 = 0.8;
/// It follows the pointer no faster than this, so that people can get out of its way.
const DRAG_M_S: f32 = 6.0;
/// The radius of its tightest turn.
const TURN_M: f32 = 2.5;

pub(super) struct Cart {
    obstacle: ObstacleId,
    zone: Zone,
    /// What shows it, and how far above the box's middle that has its origin.
    body: CharacterId,
    origin_height_m: f32,
    /// The x and z of a loop, and the index of the point that it is making for.
    path: Vec<Vec2>,
    next: usize,
    speed_m_s: f32,
    is_draggable: bool,
    /// From its middle to where it was last taken hold of.
    grip: Vec3,
    /// Where the user has dragged it to.
    dragged_to: Option<Vec2>,
}

impl Cart {
    pub fn new(desc: &BarrierDesc, obstacle: ObstacleId, body: CharacterId, scene: &Scene) -> Result<Self> {
        let zone = desc.zone.zone();
        Ok(Self {
            obstacle,
            zone,
            body,
            origin_height_m: scene.position(body)?.y - zone.center.y,
            path: desc.path.clone(),
            next: 0,
            speed_m_s: desc.speed_m_s.unwrap_or(SPEED_M_S),
            is_draggable: desc.draggable,
            grip: Vec3::ZERO,
            dragged_to: None,
        })
    }

    /// Goes up to `most_m` towards a place, and turns its own +Z that way. Returns whether it has got there.
    fn approach(&mut self, place: Vec2, most_m: f32) -> bool {
        let offset = place - self.zone.center.xz();
        let step = offset.clamp_length_max(most_m);
        if let Some(way) = step.try_normalize() {
            let most_rad = step.length() / TURN_M;
            self.zone.turn_rad += Vec2::from_angle(self.zone.turn_rad).angle_to(way.yx()).clamp(-most_rad, most_rad);
            self.zone.center += step.extend(0.0).xzy();
        }
        offset.length() <= most_m
    }
}

impl Controller for Cart {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        let before = self.zone;
        if let Some(place) = self.dragged_to {
            self.approach(place, DRAG_M_S * input.step_s);
        } else if let Some(&place) = self.path.get(self.next)
            && self.approach(place, self.speed_m_s * input.step_s)
        {
            self.next = (self.next + 1) % self.path.len();
        }
        if self.zone != before {
            scene.set_obstacle(self.obstacle, self.zone)?;
            scene.set_position(self.body, self.zone.center + Vec3::Y * self.origin_height_m)?;
            scene.set_rotation(self.body, Quat::from_rotation_y(self.zone.turn_rad))?;
        }
        Ok(())
    }

    fn grab(&mut self, ray: Ray) -> bool {
        let Some(distance_m) = distance_to(self.zone, &ray).filter(|_| self.is_draggable) else { return false };
        self.grip = ray.origin + ray.direction * distance_m - self.zone.center;
        self.dragged_to = Some(self.zone.center.xz());
        true
    }

    fn drag(&mut self, Ray { origin, direction }: Ray) {
        let distance_m = (self.zone.center.y + self.grip.y - origin.y) / direction.y;
        if (0.0..1e3).contains(&distance_m) {
            self.dragged_to = Some((origin + direction * distance_m - self.grip).xz());
        }
    }

    fn status(&self) -> Option<String> {
        let place = self.dragged_to.filter(|place| place.distance(self.zone.center.xz()) < 0.01)?;
        Some(format!("obstacle at {:.0}, {:.0}", place.x, place.y))
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        if self.is_draggable {
            ui.label("Drag the obstacle with the left button.");
        }
        if self.dragged_to.is_some() && !self.path.is_empty() && ui.button("Send it back to its path").clicked() {
            self.dragged_to = None;
        }
    }
}

/// How far a ray goes until it meets a box, by the slab test.
fn distance_to(zone: Zone, ray: &Ray) -> Option<f32> {
    let box_from_world = Quat::from_rotation_y(-zone.turn_rad);
    let (origin, direction) = (box_from_world * (ray.origin - zone.center), box_from_world * ray.direction);
    let [low, high] = [-0.5, 0.5].map(|side| (side * zone.size_m - origin) / direction);
    let (enters_m, leaves_m) = (low.min(high).max_element(), low.max(high).min_element());
    (0.0..=leaves_m).contains(&enters_m).then_some(enters_m)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use throng::glam::vec3;

    use super::*;

    #[test]
    fn a_ray_meets_a_turned_box_only_ahead_of_it() {
        let zone = Zone::around(vec3(10.0, 1.0, 0.0), vec3(2.0, 2.0, 6.0)).turned(FRAC_PI_2);
        let from = |z: f32, direction| distance_to(zone, &Ray { origin: vec3(0.0, 1.0, z), direction });
        assert!((from(0.5, Vec3::X).unwrap() - 7.0).abs() < 1e-4);
        assert_eq!([from(1.5, Vec3::X), from(0.5, Vec3::NEG_X)], [None, None]);
    }
}
