//! What crosses between C and Rust, and how it is checked.

pub(crate) mod error;
pub(crate) mod handles;
pub(crate) mod math;
pub(crate) mod names;
pub(crate) mod pointer;
pub(crate) mod raw;
pub(crate) mod registry;
pub(crate) mod result;

/// What every file of entry points needs.
pub(crate) mod prelude {
    pub(crate) use std::ffi::c_char;

    pub(crate) use super::error::{Error, Result, call};
    pub(crate) use super::handles::*;
    pub(crate) use super::math::*;
    pub(crate) use super::names::lasting;
    pub(crate) use super::pointer::{In, Out};
    pub(crate) use super::raw::{OrDefault, Raw};
    pub(crate) use super::registry::{self, Object};
    pub(crate) use super::result::ThrongResult;
}
