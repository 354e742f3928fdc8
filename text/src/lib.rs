//! Users' text on its way in, in whatever encoding it was saved, and on its way into messages.
//!
//! This crate is a part of `throng` and changes with it. It is not an interface of its own.

mod encoding;
mod expected;
mod quote;
pub mod toml_file;

pub use encoding::{decode, from_bytes};
pub use expected::without_type_names;
pub use quote::{escaped, quoted, shortened, suggestion};
