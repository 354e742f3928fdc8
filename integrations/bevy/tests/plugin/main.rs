//! The plugin in a whole Bevy app, with Bevy's defaults, under Vulkan's validation. It is one program, since each link is slow.

mod assets;
mod cameras;
mod characters;
mod lifetime;
mod lighting;
mod motion;
mod occlusion;
mod picking;
mod picture;
mod props;
mod runner;
mod stage;
mod validation;
