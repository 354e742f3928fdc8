//! A scene as a file describes it. Every command that shows something makes one; `docs/scenes.md` has the format.

mod background;
mod camera;
mod check;
mod count;
mod crowd;
mod demo;
mod error;
mod file;
mod formation;
mod level;
mod light;
pub mod look;
mod model;
mod motion;
mod orders;
mod patch;
mod piece;
mod region;
mod scene;

pub use background::{Background, BackgroundArgs};
pub use camera::{CameraDesc, CameraKey};
pub use crowd::{Carried, CrowdDesc, default_count};
pub use demo::Demo;
pub use error::{At, cause_of, find, require};
pub use file::SceneFile;
pub use formation::Formation;
pub use level::{BarrierDesc, BoxDesc, DestinationDesc, LevelDesc, TerrainDesc};
pub use light::{LightDesc, LightKind};
pub use look::Look;
pub use model::ModelDesc;
pub use motion::{JointOverride, MotionDesc};
pub use orders::OrderDesc;
pub use piece::Piece;
pub use region::{ChangeDesc, RegionDesc};
pub use scene::{PERSON, POPULATION, SceneDesc, Script, built_in_name, free_name};
