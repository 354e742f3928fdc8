//! A list of things that handles name.

use serde::{Deserialize, Serialize};

use crate::handle::{Handle, reserve_serials};
use crate::scene::error::{HandleKind, SceneError};

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Slots<T> {
    items: Vec<Option<(Handle, T)>>,
    free: Vec<usize>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn count(&self) -> usize {
        self.items.len() - self.free.len()
    }

    /// One more than the highest slot that has ever been used.
    pub fn end(&self) -> usize {
        self.items.len()
    }

    /// The slot that the next item will have.
    pub fn next_slot(&self) -> usize {
        self.free.last().copied().unwrap_or(self.items.len())
    }

    pub fn insert(&mut self, item: T) -> Handle {
        let handle = Handle::new(self.free.pop().unwrap_or(self.items.len()), reserve_serials(1));
        self.items.resize_with(self.items.len().max(handle.slot() + 1), || None);
        self.items[handle.slot()] = Some((handle, item));
        handle
    }

    pub fn get(&self, handle: Handle, kind: HandleKind) -> Result<&T, SceneError> {
        let found = self.items.get(handle.slot()).and_then(Option::as_ref).filter(|(own, _)| *own == handle);
        found.map(|(_, item)| item).ok_or(SceneError::StaleHandle { kind })
    }

    pub fn get_mut(&mut self, handle: Handle, kind: HandleKind) -> Result<&mut T, SceneError> {
        let found = self.items.get_mut(handle.slot()).and_then(Option::as_mut).filter(|(own, _)| *own == handle);
        found.map(|(_, item)| item).ok_or(SceneError::StaleHandle { kind })
    }

    pub fn remove(&mut self, handle: Handle, kind: HandleKind) -> Result<T, SceneError> {
        self.get(handle, kind)?;
        self.free.push(handle.slot());
        self.items[handle.slot()].take().map(|(_, item)| item).ok_or(SceneError::StaleHandle { kind })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.items.iter().flatten().map(|(handle, item)| (*handle, item))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        self.items.iter_mut().flatten().map(|(handle, item)| (*handle, item))
    }

    /// The handles of the items of which `holds` is true.
    pub fn handles_where(&self, holds: impl Fn(&T) -> bool) -> Vec<Handle> {
        self.iter().filter(|(_, item)| holds(item)).map(|(handle, _)| handle).collect()
    }
}
