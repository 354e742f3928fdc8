//! Throng's C interface. `docs/c.md` is the guide, and `include/throng.h` is made from these files by
//! `tests/header.rs`.
//!
//! The doc comments of the public items are the header's comments, so they speak of C. `boundary` has the types through
//! which C's pointers, enums and handles are checked. Beyond it, only the calls that take Vulkan's handles are
//! `unsafe`.
#![allow(unsafe_code, reason = "every function is exported by name, and C vouches for its pointers")]

mod assets;
mod boundary;
mod navigation;
mod render;
mod scene;
mod vulkan;
