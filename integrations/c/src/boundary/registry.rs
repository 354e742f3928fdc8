//! The objects that C holds by handle, and their locks.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use super::error::{Error, Result};
use super::result::ThrongResult;

/// A type of object that has handles.
pub(crate) trait Object: Any + Send + Sync {
    /// What messages call it.
    const KIND: &'static str;
}

struct Entry {
    kind: &'static str,
    object: Arc<dyn Any + Send + Sync>,
}

static OBJECTS: RwLock<BTreeMap<u64, Entry>> = RwLock::new(BTreeMap::new());

/// Each id is a generation of its own, so a stale one never names a later object. They start far from small numbers,
/// and from the ids that a scene gives out.
static NEXT_ID: AtomicU64 = AtomicU64::new(0xc000_0000_0000_0001);

pub(crate) fn add<T: Object>(object: T) -> u64 {
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    let entry = Entry { kind: T::KIND, object: Arc::new(object) };
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(id, entry);
    id
}

/// The object stays alive while the result does, even if another thread destroys its handle.
pub(crate) fn get<T: Object>(id: u64) -> Result<Arc<T>> {
    let objects = OBJECTS.read().unwrap_or_else(PoisonError::into_inner);
    let fault = match objects.get(&id) {
        Some(entry) => match entry.object.clone().downcast() {
            Ok(object) => return Ok(object),
            Err(_) => format!("is that of a {}", entry.kind),
        },
        None if id == 0 => "is 0".to_owned(),
        None => format!("has been destroyed, or never was that of a {}", T::KIND),
    };
    Err(Error::new(ThrongResult::BadHandle, format!("the handle of the {} {fault}", T::KIND)))
}

/// `None` for the id 0.
pub(crate) fn optional<T: Object>(id: u64) -> Result<Option<Arc<T>>> {
    (id != 0).then(|| get(id)).transpose()
}

/// As `free` does, it accepts 0.
pub(crate) fn remove<T: Object>(id: u64) -> Result {
    // This outlives the table's lock, so that other threads do not wait while the object is dropped.
    let _object = optional::<T>(id)?;
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
    Ok(())
}

thread_local! {
    static IS_CALLING_BACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs a callback of the application's while locks are held. If it asks for one, it gets an error in place of a
/// deadlock.
pub(crate) fn calling_back<T>(callback: impl FnOnce() -> T) -> T {
    let before = IS_CALLING_BACK.replace(true);
    let result = callback();
    IS_CALLING_BACK.set(before);
    result
}

pub(crate) fn check_not_calling_back() -> Result {
    if IS_CALLING_BACK.get() {
        return Err(Error::new(ThrongResult::Refused, "a scene or a renderer cannot be used from this callback"));
    }
    Ok(())
}

/// Whoever needs both takes a renderer's lock before a scene's.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    check_not_calling_back()?;
    let spoilt = "an earlier call on this object met a bug in Throng, so it can only be destroyed";
    mutex.lock().map_err(|_| Error::new(ThrongResult::Internal, spoilt))
}
