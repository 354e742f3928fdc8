//! The mouse and the keys that move the camera, or take hold of what is in the scene.

use std::collections::HashSet;

use throng::glam::{Vec2, Vec3, vec3};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::commanding::{Commanding, LeftButton};
use crate::stage::{Orbit, Stage};

/// A button that is let go farther than this from where it went down has dragged.
const CLICK_PX: f32 = 3.0;
const RADIANS_PER_PIXEL: f32 = 0.005;

#[derive(Default)]
pub struct Controls {
    pub keys: HashSet<KeyCode>,
    buttons: HashSet<MouseButton>,
    pub cursor: Option<Vec2>,
    /// The index of the controller whose object is being dragged.
    grabbed: Option<usize>,
    /// Where the left button went down.
    pressed_at: Option<Vec2>,
    commanding: Commanding,
}

fn set_held<T: Eq + std::hash::Hash>(held: &mut HashSet<T>, which: T, pressed: bool) {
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
    pub fn handle(&mut self, event: &WindowEvent, stage: &mut Stage, size: [u32; 2]) -> Option<Request> {
        let request = self.handle_usually(event, stage, size);
        let left = if self.grabbed.is_some() || self.is_commanding() {
            LeftButton::IsBusy
        } else if self.keys.contains(&KeyCode::ShiftLeft) || self.keys.contains(&KeyCode::ShiftRight) {
            LeftButton::AddsToSelection
        } else {
            LeftButton::Selects
        };
        if let Some(cursor) = self.cursor {
            self.commanding.handle(event, cursor, left, stage, size);
        }
        if self.commanding.is_boxing() {
            // The drag is a box, so it neither orbits nor picks.
            self.buttons.remove(&MouseButton::Left);
            self.pressed_at = None;
        }
        request
    }

    fn handle_usually(
        &mut self,
        event: &WindowEvent,
        Stage { orbit, controllers, .. }: &mut Stage,
        size: [u32; 2],
    ) -> Option<Request> {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    set_held(&mut self.keys, key, event.state.is_pressed());
                    // Gaining focus reports the keys that are down, whose real presses may still be in the queue.
                    if event.state.is_pressed() && !event.repeat && !is_synthetic {
                        controllers.iter_mut().for_each(|controller| controller.press(key));
                        return Some(Request::Key(key));
                    }
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                set_held(&mut self.buttons, *button, state.is_pressed());
                if *button == MouseButton::Left {
                    let at = self.cursor.filter(|_| state.is_pressed());
                    self.grabbed = at.and_then(|at| controllers.iter_mut().position(|it| it.grab(orbit.ray(at, size))));
                    let from = std::mem::replace(&mut self.pressed_at, at.filter(|_| self.grabbed.is_none()));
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
                match self.grabbed.and_then(|at| controllers.get_mut(at)) {
                    Some(controller) => controller.drag(orbit.ray(to, size)),
                    None => self.drag(by * RADIANS_PER_PIXEL, orbit),
                }
            }
            // The releases would go to another window.
            WindowEvent::Focused(false) => {
                *self = Self { cursor: self.cursor, commanding: self.commanding, ..Self::default() }
            }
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
            orbit.pan(Vec2::new(-0.3, 0.3) * by);
        }
    }

    /// Whether Control, or a Mac's command key, is down.
    pub fn is_commanding(&self) -> bool {
        [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight]
            .iter()
            .any(|key| self.keys.contains(key))
    }

    /// Moves by the keys that are held, faster the higher the eye is.
    pub fn fly(&self, orbit: &mut Orbit, seconds: f32) {
        let held = |key| f32::from(u8::from(self.keys.contains(&key) && !self.is_commanding()));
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
