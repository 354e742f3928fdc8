//! Names that C may keep.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Mutex, PoisonError};

static NAMES: Mutex<BTreeMap<String, CString>> = Mutex::new(BTreeMap::new());

/// A name as a C string that lasts as long as the library. Each different name is kept once.
pub(crate) fn lasting(name: &str) -> *const c_char {
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if !names.contains_key(name) {
        names.insert(name.to_owned(), CString::new(name.replace('\0', "")).unwrap_or_default());
    }
    names[name].as_ptr()
}
