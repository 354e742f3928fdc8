//! The scenes that are built into the sandbox.

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use throng::text::{quoted, suggestion};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Demo {
    /// Steer a character over hills, through idle, walk, run, sprint and jump
    States,
    /// Drag the targets of an arm, a gaze, a tentacle and a pair of feet
    Ik,
    /// Every easing and kind of curve, plotted
    Easing,
    /// One clip on figures of other proportions
    Retarget,
    /// A crowd at night, carrying 2,000 torches
    Lights,
    /// Fire, smoke, sparks, rain, and dust at every footfall
    Particles,
    /// Thousands of tumbling props, under plots of three integrators' energy
    Bodies,
    /// Flags, and capes on a crowd
    Cloth,
    /// A queue at a door, two streams that cross it, and a stair
    Routes,
    /// Streets, crossings, a bridge and a square, by day and by night
    Town,
    /// Two armies at a gate, under your orders
    Battle,
    /// A full stadium under floodlights, with a wave
    Stadium,
}

impl Demo {
    /// Its scene file.
    pub(super) fn text(self) -> &'static str {
        match self {
            Self::States => include_str!("../../scenes/states.toml"),
            Self::Ik => include_str!("../../scenes/ik.toml"),
            Self::Easing => include_str!("../../scenes/easing.toml"),
            Self::Retarget => include_str!("../../scenes/retarget.toml"),
            Self::Lights => include_str!("../../scenes/lights.toml"),
            Self::Particles => include_str!("../../scenes/particles.toml"),
            Self::Bodies => include_str!("../../scenes/bodies.toml"),
            Self::Cloth => include_str!("../../scenes/cloth.toml"),
            Self::Routes => include_str!("../../scenes/routes.toml"),
            Self::Town => include_str!("../../scenes/town.toml"),
            Self::Battle => include_str!("../../scenes/battle.toml"),
            Self::Stadium => include_str!("../../scenes/stadium.toml"),
        }
    }

    /// The demo that `demo NAME` shows.
    pub(super) fn named(name: &str) -> Result<Self> {
        Self::from_str(name, false).map_err(|_| {
            let known = Vec::from_iter(Self::value_variants().iter().filter_map(Self::to_possible_value));
            let hint = suggestion(name, known.iter().map(|value| value.get_name()));
            anyhow!("there is no demo named {}; {hint}", quoted(name))
        })
    }
}
