//! Reads the text files that people edit, and puts their words safely into messages.
//!
//! The engine reads its own formats with these functions. A tool that has a format of its own, as the sandbox has scene
//! files, can use them to accept the same encodings and to give the same kind of errors.
//!
//! ```
//! use throng::text::suggestion;
//!
//! assert_eq!(suggestion("walks", ["idle", "walk"]), "did you mean \"walk\"?");
//! ```

mod encoding;
mod expected;
mod quote;
pub mod toml_file;
mod warnings;

pub use encoding::{ENCODING_ADVICE, decode};
pub use expected::without_type_names;
pub use quote::{escaped, quoted, shortened, suggestion};
pub(crate) use quote::{label, listed};
pub(crate) use warnings::Warnings;
