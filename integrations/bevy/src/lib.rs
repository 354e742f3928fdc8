//! Throng's crowds in Bevy. `docs/bevy.md` is the guide.
//!
//! Add [`ThrongPlugin`] before Bevy's own plugins, and spawn a [`Crowd`]. All else that Throng can do is on [`ThrongScene`].
//!
//! ```no_run
#![doc = include_str!("../examples/city.rs")]
//! ```
#![allow(clippy::type_complexity, clippy::too_many_arguments, reason = "a system's parameters say what it accesses")]

mod assets;
mod cameras;
mod character;
mod convert;
mod crowd;
pub mod diagnostics;
mod error;
mod events;
mod joint;
mod level;
mod lights;
mod picking;
mod placer;
mod plugin;
mod render;
mod scene;
mod spawning;

pub use assets::{CrowdGraph, CrowdLevel, CrowdModel, LevelSettings, LoadError, built_in};
pub use cameras::CrowdLayers;
pub use character::{Character, Who};
pub use convert::{ToBevy, ToThrong};
pub use crowd::{Crowd, CrowdMembers, Member};
pub use error::ThrongError;
pub use events::CrowdEvent;
pub use joint::OnJoint;
pub use level::ActiveLevel;
pub use plugin::{ThrongPlugin, ThrongSystems};
pub use scene::{ThrongScene, ThrongSettings, ThrongStats};
pub use throng;

/// What most programs use. None of its names is in Bevy's prelude.
pub mod prelude {
    pub use crate::{
        ActiveLevel, Character, Crowd, CrowdEvent, CrowdGraph, CrowdLevel, CrowdMembers, CrowdModel, Member, OnJoint,
        ThrongPlugin, ThrongScene, ThrongSettings, ToBevy, ToThrong, built_in,
    };
}
