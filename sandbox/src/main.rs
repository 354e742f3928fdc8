//! The Throng sandbox.

fn main() {}
