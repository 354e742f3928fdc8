//! Keeps what was made from files until those change.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::Result;

use crate::files::note_input;

/// A file's time of modification and its size at one moment, or that it was missing.
#[derive(Clone, PartialEq)]
pub struct Stamp {
    pub path: PathBuf,
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let state = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        Self { path: path.to_owned(), state }
    }

    pub fn now(&self) -> Self {
        Self::of(&self.path)
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Item<K, V> {
    key: K,
    value: V,
    files: Vec<Stamp>,
    /// Whether it has been asked for since the last sweep.
    is_used: bool,
}

pub(super) struct Cache<K, V>(Mutex<Vec<Item<K, V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Cache<K, V> {
    /// The value for `key`, which is made anew if it is missing or if one of its files has changed.
    ///
    /// `make` stamps each file before it reads it. The stamps go to `read` as well, even if it fails, and their files are
    /// noted as inputs.
    pub fn get(&self, key: K, read: &Mutex<Vec<Stamp>>, make: impl FnOnce(&mut Vec<Stamp>) -> Result<V>) -> Result<V> {
        let is_fresh = |item: &&mut Item<K, V>| item.key == key && item.files.iter().all(|stamp| stamp.now() == *stamp);
        if let Some(item) = lock(&self.0).iter_mut().find(is_fresh) {
            item.is_used = true;
            lock(read).extend_from_slice(&item.files);
            return Ok(item.value.clone());
        }
        let mut files = Vec::new();
        let made = make(&mut files);
        lock(read).extend_from_slice(&files);
        files.iter().try_for_each(|stamp| note_input(&stamp.path))?;
        let value = made?;
        lock(&self.0).push(Item { key, value: value.clone(), files, is_used: true });
        Ok(value)
    }

    pub fn keep_only(&self, key: &K) {
        lock(&self.0).retain(|item| item.key == *key);
    }

    /// Lets go of what has not been asked for since the last sweep.
    pub fn sweep(&self) {
        lock(&self.0).retain_mut(|item| std::mem::take(&mut item.is_used));
    }
}
