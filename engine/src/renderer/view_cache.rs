//! Finds each view's state, and frees those that are no longer drawn.

use super::scene_state::SceneId;
use super::view_state::{ViewKey, ViewState};
use crate::gpu::{Device, GpuError};

/// A view that has not been drawn for this many frames gives back its images.
pub(super) const LINGER_FRAMES: u64 = 120;

/// An application that shows many scenes in turn through one view id has images for this many. Past that, a scene takes over
/// those of the one that was drawn longest ago, and starts its anti-aliasing afresh.
const MOST_SCENES_PER_ID: usize = 4;

struct Entry {
    key: ViewKey,
    /// The number of the last frame that drew it.
    drawn_in: u64,
    state: ViewState,
}

pub(crate) struct ViewCache {
    /// In the order in which they were last drawn.
    entries: Vec<Entry>,
    /// For all views without pixels, which keep nothing from frame to frame. It is never drawn to.
    pub(super) without_pixels: ViewState,
}

impl ViewCache {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self { entries: Vec::new(), without_pixels: ViewState::new(device)? })
    }

    pub(super) fn get(&self, key: ViewKey) -> Option<&ViewState> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.state)
    }

    /// The last view with pixels that was drawn.
    pub fn last(&mut self) -> Option<&mut ViewState> {
        self.entries.last_mut().map(|entry| &mut entry.state)
    }

    /// The state of a view that frame number `frame` is about to draw. `is_alive` tells whether a scene is still there.
    pub(super) fn for_drawing(
        &mut self,
        device: &Device,
        key: ViewKey,
        frame: u64,
        is_alive: impl Fn(SceneId) -> bool,
    ) -> Result<&mut ViewState, GpuError> {
        let state = if let Some(index) = self.entries.iter().position(|entry| entry.key == key) {
            self.entries.remove(index).state
        } else if let Some(index) = self.spare_for(key.id, frame, is_alive) {
            let mut state = self.entries.remove(index).state;
            state.forget_history();
            state
        } else {
            ViewState::new(device)?
        };
        Ok(&mut self.entries.push_mut(Entry { key, drawn_in: frame, state }).state)
    }

    /// The index of another scene's view of this id that may be taken over.
    fn spare_for(&self, id: u32, frame: u64, is_alive: impl Fn(SceneId) -> bool) -> Option<usize> {
        let is_crowded = self.entries.iter().filter(|entry| entry.key.id == id).count() >= MOST_SCENES_PER_ID;
        let orphan = self.entries.iter().position(|entry| entry.key.id == id && !is_alive(entry.key.scene));
        orphan.or_else(|| {
            self.entries.iter().position(|entry| is_crowded && entry.key.id == id && entry.drawn_in != frame)
        })
    }

    pub(super) fn forget_history(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.state.forget_history());
    }

    /// Ends frame number `frame`. The last view stays however old it is, since its G-buffer can still be read.
    pub(super) fn end_frame(&mut self, frame: u64) {
        for entry in self.entries.iter_mut().filter(|entry| entry.drawn_in == frame) {
            entry.state.end_frame();
        }
        let last = self.entries.last().map(|entry| entry.key);
        self.entries.retain(|entry| entry.drawn_in + LINGER_FRAMES > frame || Some(entry.key) == last);
    }
}
