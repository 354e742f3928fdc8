//! C's pointers. The header has them as `const T *` and `T *`.
//!
//! Only C can make one. It promises that each is null or valid during the call: for one value, for a string, or for as
//! many elements as the count beside it says. That count is the only one that this crate gives to the methods here.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use super::error::{Error, Result};
use super::result::ThrongResult;

/// A pointer to read through.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> Copy for In<T> {}

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A pointer to write through. What it points to need not be initialised.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// An [`Out`] that has been checked, so that a call can refuse a bad one before it changes anything.
pub(crate) struct Place<T> {
    start: *mut T,
    count: usize,
}

fn check<T>(pointer: *const T, count: usize, name: &str) -> Result {
    if count == 0 {
        Ok(())
    } else if pointer.is_null() {
        Err(Error::new(ThrongResult::NullPointer, format!("{name} is null")))
    } else if !pointer.is_aligned() {
        Err(Error::invalid(format!("{name} is not aligned to {} bytes", align_of::<T>())))
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        Err(Error::invalid(format!("{name} cannot have {count} elements")))
    } else {
        Ok(())
    }
}

/// For a struct that starts with its size. Nothing more of it is read unless that is right.
fn check_size<T>(pointer: *const T, name: &str) -> Result {
    check(pointer, 1, name)?;
    // SAFETY: it is aligned and not null, and every version of the struct starts with this field.
    let size = unsafe { pointer.cast::<usize>().read() };
    if size == size_of::<T>() {
        return Ok(());
    }
    let type_name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    let message = format!(
        "{name}->struct_size is {size}, but sizeof({type_name}) is {}; set it, and compile with this library's header",
        size_of::<T>()
    );
    Err(Error::new(ThrongResult::StructSize, message))
}

impl<T> In<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// It may be null if `count` is 0.
    pub(crate) fn slice(&self, count: usize, name: &str) -> Result<&[T]> {
        check(self.0, count, name)?;
        // SAFETY: it has been checked, and C has promised that many elements. Any bits are valid in the interface's
        // types.
        Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0, count) } })
    }

    /// Empty if it is null.
    pub(crate) fn optional_slice(&self, count: usize, name: &str) -> Result<&[T]> {
        self.slice(if self.is_null() { 0 } else { count }, name)
    }

    pub(crate) fn one(&self, name: &str) -> Result<&T> {
        Ok(&self.slice(1, name)?[0])
    }

    /// A struct that starts with its size.
    pub(crate) fn desc(&self, name: &str) -> Result<&T> {
        check_size(self.0, name)?;
        self.one(name)
    }

    pub(crate) fn optional_desc(&self, name: &str) -> Result<Option<&T>> {
        (!self.is_null()).then(|| self.desc(name)).transpose()
    }

    /// The struct, or if it is null one that is all zeroes.
    pub(crate) fn desc_or_zero(&self, name: &str) -> Result<T>
    where
        T: Copy,
    {
        // SAFETY: any bits are valid in the interface's types, which are all that C can point to.
        Ok(self.optional_desc(name)?.copied().unwrap_or(unsafe { std::mem::zeroed() }))
    }
}

impl In<c_void> {
    pub(crate) fn bytes(&self, size: usize, name: &str) -> Result<&[u8]> {
        let start = self.0.cast::<u8>();
        check(start, size, name)?;
        // SAFETY: it has been checked, and C has promised that many bytes.
        Ok(if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, size) } })
    }
}

impl In<c_char> {
    fn c_str(&self, name: &str) -> Result<&CStr> {
        check(self.0, 1, name)?;
        // SAFETY: it is not null, and C has promised a string.
        Ok(unsafe { CStr::from_ptr(self.0) })
    }

    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        self.c_str(name)?.to_str().map_err(|_| Error::invalid(format!("{name} is not UTF-8")))
    }

    pub(crate) fn optional_text(&self, name: &str) -> Result<Option<&str>> {
        (!self.is_null()).then(|| self.text(name)).transpose()
    }

    #[cfg(unix)]
    pub(crate) fn path(&self, name: &str) -> Result<&Path> {
        use std::os::unix::ffi::OsStrExt;
        Ok(Path::new(std::ffi::OsStr::from_bytes(self.c_str(name)?.to_bytes())))
    }

    #[cfg(not(unix))]
    pub(crate) fn path(&self, name: &str) -> Result<&Path> {
        self.text(name).map(Path::new)
    }

    pub(crate) fn optional_path(&self, name: &str) -> Result<Option<&Path>> {
        (!self.is_null()).then(|| self.path(name)).transpose()
    }
}

impl<T> Out<T> {
    /// It may be null if `count` is 0.
    pub(crate) fn array(&self, count: usize, name: &str) -> Result<Place<T>> {
        check(self.0, count, name)?;
        Ok(Place { start: self.0, count })
    }

    /// If it is null, what is written there is dropped.
    pub(crate) fn optional_array(&self, count: usize, name: &str) -> Result<Place<T>> {
        self.array(if self.0.is_null() { 0 } else { count }, name)
    }

    pub(crate) fn one(&self, name: &str) -> Result<Place<T>> {
        self.array(1, name)
    }

    /// A struct that starts with its size, which the caller has set.
    pub(crate) fn sized(&self, name: &str) -> Result<Place<T>> {
        check_size(self.0, name)?;
        self.one(name)
    }

    /// For a value that is read and then written.
    pub(crate) fn as_in(&self) -> In<T> {
        In(self.0)
    }
}

impl<T> Place<T> {
    /// Writes as many of `values` as there is room for, and takes no more than those from the iterator.
    pub fn fill(self, values: impl IntoIterator<Item = T>) {
        for (index, value) in (0..self.count).zip(values) {
            // SAFETY: the pointer has been checked, and C has promised room for `count` elements.
            unsafe { self.start.add(index).write(value) };
        }
    }

    /// Writes all of `values`, or fails if they do not fit.
    pub fn fill_all(self, values: impl ExactSizeIterator<Item = T>) -> Result {
        if values.len() > self.count {
            let message = format!("there are {} results, but the capacity is {}", values.len(), self.count);
            return Err(Error::new(ThrongResult::Limit, message));
        }
        self.fill(values);
        Ok(())
    }

    /// Ends a call by writing its result.
    pub fn set(self, value: T) -> Result {
        self.fill([value]);
        Ok(())
    }
}
