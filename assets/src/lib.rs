//! Throng's built-in character.

/// A stylised adult as a binary glTF file: about 1.75 m tall, standing on y = 0 in an A-pose and facing +Z.
///
/// Its clips are `Idle`, `Walk`, `Run`, `Sprint`, `Jump` and `Wave`, in that order. All play in place and loop. The
/// three gaits start as the left heel strikes, so they blend in phase, and give their ground speed as `speed_m_s` in
/// their `extras`. Each material's `extras` give a `tint_weight`: the share of a character's tint that it takes.
///
/// `cargo run -p throng-assets --bin make-character` makes the file again.
pub const CHARACTER_GLB: &[u8] = include_bytes!("../character.glb");
