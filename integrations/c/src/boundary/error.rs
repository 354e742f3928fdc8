//! How an error or a panic becomes a result code and a message.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::{GpuError, Misuse, RenderError, SceneError};

use super::result::ThrongResult;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) struct Error {
    result: ThrongResult,
    message: String,
}

impl Error {
    pub fn new(result: ThrongResult, message: impl Display) -> Self {
        Self { result, message: message.to_string() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ThrongResult::InvalidArgument, message)
    }

    pub fn asset(message: impl Display) -> Self {
        Self::new(ThrongResult::Asset, message)
    }

    /// Says which element of an array is at fault.
    pub fn at(self, array: &str, index: usize) -> Self {
        Self { message: format!("{array}[{index}]: {}", self.message), ..self }
    }
}

/// Runs the body of an entry point. No panic gets past it.
pub(crate) fn call<F: FnOnce() -> Result>(body: F) -> ThrongResult {
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return ThrongResult::Ok,
        Ok(Err(error)) => error,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Error::new(ThrongResult::Internal, format!("a bug in Throng: {}", text.unwrap_or("a panic")))
        }
    };
    // A closure's type is named after the function that it is written in.
    let function = std::any::type_name::<F>().rsplit("::").find(|name| !name.starts_with('{')).unwrap_or("throng");
    error.result.saying(&format!("{function}: {}", error.message))
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        use SceneError::*;
        let result = match error {
            StaleHandle { .. } => ThrongResult::BadHandle,
            UnknownName { .. } | InNoGraph { .. } | NotInLevel { .. } => ThrongResult::UnknownName,
            Full { .. } | NoRoomToAnimate { .. } | TooMany { .. } | ModelTooLarge { .. } => ThrongResult::Limit,
            Refused { .. } => ThrongResult::Refused,
            _ => ThrongResult::InvalidArgument,
        };
        Self::new(result, error)
    }
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        use GpuError::*;
        let result = match error {
            NoDriver { .. } | Unfit { .. } | HostUnfit { .. } | NoSuchDevice { .. } | NoValidationLayer => {
                ThrongResult::Unsupported
            }
            TooLarge { .. } => ThrongResult::Limit,
            Invalid { cause: Misuse::NullHandle { .. } } => ThrongResult::NullPointer,
            EmptyTarget | Invalid { .. } => ThrongResult::InvalidArgument,
            OutOfMemory { .. } => ThrongResult::OutOfMemory,
            DeviceLost => ThrongResult::DeviceLost,
            _ => ThrongResult::Vulkan,
        };
        Self::new(result, error)
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::Scene(error) => error.into(),
            RenderError::Gpu(error) => error.into(),
            other => Self::new(ThrongResult::Vulkan, other),
        }
    }
}

impl From<throng::model::UnknownName> for Error {
    fn from(error: throng::model::UnknownName) -> Self {
        Self::new(ThrongResult::UnknownName, error)
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::sync::Mutex;

    use super::*;
    use crate::boundary::registry::lock;
    use crate::boundary::result::throng_error_message;

    #[test]
    fn a_panic_becomes_a_result_and_spoils_only_what_was_locked() {
        let [used, other] = [Mutex::new(0), Mutex::new(0)];
        let result = call(|| {
            let number = lock(&used)?;
            panic!("{number} is broken")
        });
        assert_eq!(result, ThrongResult::Internal);
        // SAFETY: it is a string that lasts until the next failure.
        let message = unsafe { CStr::from_ptr(throng_error_message()) }.to_str().unwrap();
        assert!(message.ends_with("a bug in Throng: 0 is broken"), "{message}");
        assert_eq!(call(|| lock(&used).map(drop)), ThrongResult::Internal);
        assert_eq!(call(|| lock(&other).map(drop)), ThrongResult::Ok);
    }
}
