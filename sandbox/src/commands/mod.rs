//! One file for each command, and one for the four that show a scene.

pub mod bench;
pub mod devices;
pub mod inspect;
pub mod pose;
pub mod prepare;
pub mod scaling;
#[cfg(feature = "selftest")]
pub mod selftest;
pub mod show;
pub mod simulate;
pub mod stress;
