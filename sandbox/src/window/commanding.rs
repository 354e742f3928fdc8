//! The mouse in a scene that has a player: the left button drags out a box, and a click of the right gives an order.

use throng::glam::{UVec2, Vec2};
use winit::event::{MouseButton, WindowEvent};

use crate::stage::{Pointer, Stage};

/// A right button that is let go farther than this from where it went down has looked around.
const CLICK_PX: f32 = 5.0;

/// Where each button went down, in pixels, while it is held.
#[derive(Clone, Copy, Default)]
pub struct Commanding {
    box_from: Option<Vec2>,
    right_from: Option<Vec2>,
}

/// What the keys that are held make of the left button.
#[derive(Clone, Copy, PartialEq)]
pub enum LeftButton {
    Selects,
    AddsToSelection,
    /// It orbits or drags something, as in any scene.
    IsBusy,
}

/// Returns whether a controller took it. The camera then leaves its path, so that the user has something still to aim at.
fn offer(pointer: Pointer, stage: &mut Stage) -> bool {
    let is_taken = stage.controllers.iter_mut().any(|controller| controller.point(pointer));
    stage.follows_path &= !is_taken;
    is_taken
}

impl Commanding {
    pub fn is_boxing(&self) -> bool {
        self.box_from.is_some()
    }

    pub fn handle(&mut self, event: &WindowEvent, cursor: Vec2, left: LeftButton, stage: &mut Stage, size: [u32; 2]) {
        let size_px = UVec2::from(size).as_vec2().max(Vec2::ONE);
        let corners = |from: Vec2| [from, cursor].map(|pixel| (pixel - 0.5 * size_px) / size_px.y);
        let pointer = match event {
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } if state.is_pressed() => {
                let starts = left != LeftButton::IsBusy && offer(Pointer::Dragging(corners(cursor)), stage);
                self.box_from = starts.then_some(cursor);
                None
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } => self.box_from.take().map(|from| {
                Pointer::Boxed { corners: corners(from), orbit: stage.orbit, adds: left == LeftButton::AddsToSelection }
            }),
            WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => {
                let from = std::mem::replace(&mut self.right_from, state.is_pressed().then_some(cursor));
                let is_click = !state.is_pressed() && from.is_some_and(|from| from.distance(cursor) <= CLICK_PX);
                is_click.then(|| Pointer::Ordered(stage.orbit.ray(cursor, size)))
            }
            WindowEvent::CursorMoved { .. } => self.box_from.map(|from| Pointer::Dragging(corners(from))),
            WindowEvent::Focused(false) => std::mem::take(self).box_from.map(|_| Pointer::Cancelled),
            _ => None,
        };
        if let Some(pointer) = pointer {
            offer(pointer, stage);
        }
    }
}
