//! The clips of `actions.glb`, a file with the skeleton and no mesh: what spectators and soldiers do.

mod fighting;
mod key;
mod spectating;

use serde_json::json;

use crate::clips::{Clip, KEYS_PER_S};
use crate::glb::{self, Buffer};
use key::Key;

pub fn file() -> Vec<u8> {
    let clips: Vec<_> = spectating::clips().into_iter().chain(fighting::clips()).collect();
    glb::finish(Buffer::default(), Vec::new(), &clips, json!({}))
}

/// A clip whose last key is its first again.
fn looped(name: &'static str, duration_s: f32, key: impl Fn(f32) -> Key) -> Clip {
    crate::clips::sample(name, duration_s, |time_s| key(time_s).pose())
}

/// A clip that passes through each pose at its time, and ends with the last.
fn through(name: &'static str, keys: &[(f32, Key)]) -> Clip {
    let frames = (keys[keys.len() - 1].0 * KEYS_PER_S).round() as usize;
    let poses = (0..=frames).map(|frame| Key::between(keys, frame as f32 / KEYS_PER_S).pose());
    Clip { name, keys: poses.collect(), speed_m_s: None }
}
