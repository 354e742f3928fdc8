//! Results and versions

use std::cell::RefCell;
use std::ffi::{CString, c_char};

/// The version of this header: major * 1000000 + minor * 1000 + patch.
pub const THRONG_VERSION: u32 = 1000;

/// What a call returns. Only THRONG_RESULT_OK is 0, and throng_error_message() explains any other. Later versions may
/// add more.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThrongResult {
    /// It is done.
    Ok = 0,
    /// A query's answer has not arrived. Ask again after a later frame has finished.
    NotReady = 1,
    /// A pointer or a Vulkan handle that the call needs is null.
    NullPointer = 2,
    /// A `struct_size` is not the size of its struct.
    StructSize = 3,
    /// A handle is 0, has been destroyed, is of another kind, or belongs to another scene.
    BadHandle = 4,
    /// A value is out of range, is not finite, or does not go with the others.
    InvalidArgument = 5,
    /// Nothing has that name. The message suggests those that would do.
    UnknownName = 6,
    /// The call does not suit what the object is doing, such as setting a parameter of a character without a graph.
    Refused = 7,
    /// A limit has been reached, or an array is too short for the result.
    Limit = 8,
    /// A file or other data could not be read, understood or written.
    Asset = 9,
    /// There is no Vulkan driver, or the device lacks something.
    Unsupported = 10,
    /// The device has no memory left. Lower a budget or a size, and draw again.
    OutOfMemory = 11,
    /// The driver has reset the device. Scenes are whole: make a new renderer, and draw them with that.
    DeviceLost = 12,
    /// Any other failure of a Vulkan call, or a message of the validation layer.
    Vulkan = 13,
    /// The library does not match the header.
    Version = 14,
    /// A bug in Throng. The scene and the renderer that were in use can only be destroyed.
    Internal = 15,
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

impl ThrongResult {
    /// Notes the message for this thread, unless the thread is ending.
    pub(crate) fn saying(self, message: &str) -> Self {
        let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
        let _ = MESSAGE.try_with(|last| last.replace(message));
        self
    }
}

/// The message of this thread's last call that failed, or "". It lasts until this thread's next call that fails.
#[unsafe(no_mangle)]
pub extern "C" fn throng_error_message() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The version of the library, in the form of THRONG_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn throng_version() -> u32 {
    THRONG_VERSION
}

/// Call this first, with THRONG_VERSION. It fails unless the library has the header's major and minor version, and is
/// no older.
#[unsafe(no_mangle)]
pub extern "C" fn throng_check_version(header_version: u32) -> ThrongResult {
    if header_version / 1000 == THRONG_VERSION / 1000 && header_version <= THRONG_VERSION {
        return ThrongResult::Ok;
    }
    let [header, library] = [header_version, THRONG_VERSION].map(dotted);
    ThrongResult::Version.saying(&format!(
        "throng_check_version: the program has the header of Throng {header}, but the library is {library}"
    ))
}

fn dotted(version: u32) -> String {
    format!("{}.{}.{}", version / 1_000_000, version / 1000 % 1000, version % 1000)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_crates() {
        assert_eq!(super::dotted(super::THRONG_VERSION), env!("CARGO_PKG_VERSION"));
    }
}
