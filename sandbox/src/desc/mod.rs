//! A scene as a file describes it. Every command that shows something makes one; `docs/scenes.md` has the format.

mod background;
mod camera;
mod check;
mod crowd;
mod error;
mod file;
mod formation;
mod light;
pub mod look;
mod model;
mod motion;
mod patch;
mod piece;
mod scene;

pub use background::{Background, BackgroundArgs};
pub use camera::{CameraDesc, CameraKey};
pub use crowd::{Carried, CrowdDesc};
pub use error::{At, cause_of, find, require};
pub use file::SceneFile;
pub use formation::Formation;
pub use light::{LightDesc, LightKind};
pub use look::Look;
pub use model::ModelDesc;
pub use motion::{JointOverride, MotionDesc};
pub use piece::Piece;
pub use scene::{PERSON, POPULATION, SceneDesc, Script, built_in_name, free_name};
