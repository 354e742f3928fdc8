//! Clips from other files.
