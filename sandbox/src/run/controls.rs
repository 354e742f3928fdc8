//! The camera, and the mouse and keys that move it.

use std::collections::HashSet;

use throng::Camera;
use throng::glam::{EulerRot, Quat, UVec2, Vec2, Vec3, vec3};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::{Ray, Stage};

pub const HELP: &str = "left drag orbits, right drag looks around, middle drag pans, the wheel zooms; \
                        W A S D Q E fly (Shift is faster); Space pauses; Escape quits";

/// A button that is let go farther than this from where it went down has dragged.
const CLICK_PX: f32 = 3.0;
const RADIANS_PER_PIXEL: f32 = 0.005;
/// Just short of straight up or down, where yaw means nothing.
const STEEPEST_RAD: f32 = 1.55;

/// An eye, and a point ahead of it to orbit around. Flying takes the point along, so the two ways mix freely.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    eye: Vec3,
    yaw_rad: f32,
    pitch_rad: f32,
    distance_m: f32,
    /// The target keeps its size on screen.
    pub orthographic: bool,
}

impl Orbit {
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        let (yaw_rad, pitch_rad, _) = Camera::looking_at(eye, target).rotation.to_euler(EulerRot::YXZ);
        Self { eye, yaw_rad, pitch_rad, distance_m: eye.distance(target), orthographic: false }
    }

    pub fn camera(&self) -> Camera {
        let mut camera = Camera::looking_at(self.eye, self.target());
        (camera.rotation, camera.near_m) = (self.rotation(), (0.02 * self.distance_m).min(0.1));
        if !self.orthographic {
            return camera;
        }
        // From far enough back that the bottom of the picture starts above the ground.
        let half_m = self.distance_m * (camera.fov_y_rad / 2.0).tan();
        let back_m = (half_m * self.pitch_rad.cos() - self.eye.y) / (-self.pitch_rad).sin().max(0.1);
        camera.position += camera.rotation * Vec3::Z * (back_m.max(0.0) + 0.2 * self.distance_m);
        camera.orthographic(2.0 * half_m)
    }

    /// Moves up and away, to see what was seen from outside.
    pub fn step_back(&mut self) {
        self.orbit(Vec2::new(0.0, 0.6), 3.0);
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw_rad, self.pitch_rad, 0.0)
    }

    /// Through a pixel of a picture of `size`.
    fn ray(&self, pixel: Vec2, size: [u32; 2]) -> Ray {
        let size = UVec2::from(size).as_vec2().max(Vec2::ONE);
        let (camera, aside) = (self.camera(), ((2.0 * pixel - size) / size.y * Vec2::new(1.0, -1.0)).extend(0.0));
        let (eye, way) = match camera.orthographic_height_m {
            Some(height_m) => (aside * height_m / 2.0, Vec3::NEG_Z),
            None => (Vec3::ZERO, (aside * (camera.fov_y_rad / 2.0).tan() - Vec3::Z).normalize()),
        };
        Ray { eye: camera.position + camera.rotation * eye, way: camera.rotation * way }
    }

    /// Moves the eye and its target alike.
    pub fn shift(&mut self, by: Vec3) {
        self.eye += by;
    }

    fn target(&self) -> Vec3 {
        self.eye + self.rotation() * Vec3::NEG_Z * self.distance_m
    }

    fn look(&mut self, by_rad: Vec2) {
        self.yaw_rad -= by_rad.x;
        self.pitch_rad = (self.pitch_rad - by_rad.y).clamp(-STEEPEST_RAD, STEEPEST_RAD);
    }

    fn orbit(&mut self, by_rad: Vec2, zoom: f32) {
        let target = self.target();
        self.look(by_rad);
        self.distance_m = (self.distance_m * zoom).clamp(0.05, 1e5);
        self.eye += target - self.target();
    }
}

#[derive(Default)]
pub struct Controls {
    pub keys: HashSet<KeyCode>,
    buttons: HashSet<MouseButton>,
    cursor: Option<Vec2>,
    /// Whether the left button holds something of the director's.
    grabbed: bool,
    /// Where the left button went down.
    pressed_at: Option<Vec2>,
}

fn hold<T: Eq + std::hash::Hash>(held: &mut HashSet<T>, which: T, pressed: bool) {
    if pressed {
        held.insert(which)
    } else {
        held.remove(&which)
    };
}

/// What an event asks of the window.
pub enum Request {
    Key(KeyCode),
    Pick([u32; 2]),
}

impl Controls {
    pub fn handle(
        &mut self,
        event: &WindowEvent,
        Stage { orbit, director }: &mut Stage,
        size: [u32; 2],
    ) -> Option<Request> {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    hold(&mut self.keys, key, event.state.is_pressed());
                    // Gaining focus reports the keys that are down, whose real presses may still be in the queue.
                    if event.state.is_pressed() && !event.repeat && !is_synthetic {
                        director.press(key);
                        orbit.orthographic ^= key == KeyCode::KeyO;
                        return Some(Request::Key(key));
                    }
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                hold(&mut self.buttons, *button, state.is_pressed());
                if *button == MouseButton::Left {
                    self.grabbed =
                        state.is_pressed() && self.cursor.is_some_and(|at| director.grab(orbit.ray(at, size)));
                    let from = std::mem::replace(&mut self.pressed_at, self.cursor.filter(|_| state.is_pressed()));
                    let clicked = from.zip(self.cursor).filter(|(from, to)| from.distance(*to) <= CLICK_PX);
                    return clicked.map(|(at, _)| Request::Pick(at.as_uvec2().into()));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match *delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                orbit.orbit(Vec2::ZERO, 0.88f32.powf(notches));
            }
            WindowEvent::CursorMoved { position, .. } => {
                let to = Vec2::new(position.x as f32, position.y as f32);
                let by = self.cursor.replace(to).map_or(Vec2::ZERO, |from| to - from);
                if self.grabbed { director.drag(orbit.ray(to, size)) } else { self.drag(by * RADIANS_PER_PIXEL, orbit) }
            }
            // The releases would go to another window.
            WindowEvent::Focused(false) => *self = Self::default(),
            _ => (),
        }
        None
    }

    fn drag(&self, by: Vec2, orbit: &mut Orbit) {
        if self.buttons.contains(&MouseButton::Left) {
            orbit.orbit(by, 1.0);
        } else if self.buttons.contains(&MouseButton::Right) {
            orbit.look(0.6 * by);
        } else if self.buttons.contains(&MouseButton::Middle) {
            orbit.eye += orbit.rotation() * vec3(-by.x, by.y, 0.0) * 0.3 * orbit.distance_m;
        }
    }

    /// Moves by the keys that are held, faster the higher the eye is.
    pub fn fly(&self, orbit: &mut Orbit, seconds: f32) {
        let held = |key| f32::from(u8::from(self.keys.contains(&key)));
        let along = orbit.rotation()
            * vec3(held(KeyCode::KeyD) - held(KeyCode::KeyA), 0.0, held(KeyCode::KeyS) - held(KeyCode::KeyW));
        let speed_m_s =
            (2.0 + orbit.eye.y.abs()) * (1.0 + 4.0 * held(KeyCode::ShiftLeft).max(held(KeyCode::ShiftRight)));
        orbit.eye += (along + Vec3::Y * (held(KeyCode::KeyE) - held(KeyCode::KeyQ))) * speed_m_s * seconds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orbiting_keeps_the_target_and_flying_takes_it_along() {
        let mut orbit = Orbit::new(vec3(0.0, 1.0, 5.0), Vec3::Y);
        orbit.orbit(Vec2::new(-std::f32::consts::FRAC_PI_2, 0.0), 0.4);
        assert!(
            orbit.eye.abs_diff_eq(vec3(2.0, 1.0, 0.0), 1e-5) && orbit.target().abs_diff_eq(Vec3::Y, 1e-5),
            "{orbit:?}"
        );
        Controls { keys: [KeyCode::KeyW].into(), ..Controls::default() }.fly(&mut orbit, 1.0);
        assert!(orbit.target().abs_diff_eq(vec3(-3.0, 1.0, 0.0), 1e-5), "{orbit:?}");
    }
}
