//! A graph as it is written: its parameters, markers and layers.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::source::Source;
use super::state::{State, Transition};

/// The version of the file format.
pub(super) const VERSION: i64 = 1;

/// A graph's description, from code or from [TOML](Self::load). Nothing is checked until [`Graph::new`](super::Graph::new).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct GraphDesc {
    #[serde(skip)]
    pub(super) source: Source,
    pub(super) version: i64,
    pub(super) root_motion: bool,
    pub(super) report_states: bool,
    pub(super) parameters: Vec<Parameter>,
    pub(super) markers: Vec<Marker>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marker {
    pub name: String,
    pub clip: String,
    pub time_s: f32,
}

impl Default for GraphDesc {
    fn default() -> Self {
        Self {
            source: Source::default(),
            version: VERSION,
            root_motion: false,
            report_states: true,
            parameters: Vec::new(),
            markers: Vec::new(),
            layers: Vec::new(),
        }
    }
}

impl GraphDesc {
    /// An empty description.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a parameter.
    pub fn parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// Adds a layer above the others. A graph has from one to four.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.layers.push(layer);
        self
    }

    /// Reports an event whenever `clip` passes `time_s` as the strongest clip of a layer's current state.
    pub fn marker(mut self, name: impl Into<String>, clip: impl Into<String>, time_s: f32) -> Self {
        self.markers.push(Marker { name: name.into(), clip: clip.into(), time_s });
        self
    }

    /// The name of each of its markers, which is what an emitter can [wait for](crate::Anchor::Marker).
    pub fn marker_names(&self) -> impl Iterator<Item = &str> {
        self.markers.iter().map(|marker| marker.name.as_str())
    }

    /// Moves the character by the first layer's [root motion](crate::Model::with_root_motion), unless it is steered.
    pub fn with_root_motion(self) -> Self {
        Self { root_motion: true, ..self }
    }

    /// Whether it asks for root motion, and so needs a model that has it.
    pub fn has_root_motion(&self) -> bool {
        self.root_motion
    }

    /// Reports no event when a state is entered.
    pub fn without_state_events(self) -> Self {
        Self { report_states: false, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    Float,
    Bool,
    Trigger,
    Speed,
    Turn,
    EnemyDistance,
    EnemyBearing,
    Density,
    Arrived,
    Blocked,
}

impl Kind {
    /// Whether its values are true and false.
    pub(super) fn is_switch(self) -> bool {
        matches!(self, Self::Bool | Self::Trigger | Self::Arrived | Self::Blocked)
    }
}

/// An input of a graph, of which each character has its own value.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Parameter {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) kind: Kind,
    #[serde(default, deserialize_with = "super::deserialize::number_or_bool")]
    pub(super) initial: f32,
    #[serde(default)]
    pub(super) smoothing_s: f32,
}

impl Parameter {
    fn new(name: impl Into<String>, kind: Kind, initial: f32) -> Self {
        Self { name: name.into(), kind, initial, smoothing_s: 0.0 }
    }

    /// A number, for [`Scene::set_float`](crate::Scene::set_float).
    pub fn float(name: impl Into<String>, initial: f32) -> Self {
        Self::new(name, Kind::Float, initial)
    }

    /// True or false, for [`Scene::set_bool`](crate::Scene::set_bool).
    pub fn bool(name: impl Into<String>, initial: bool) -> Self {
        Self::new(name, Kind::Bool, initial.into())
    }

    /// True from [`Scene::trigger`](crate::Scene::trigger) until a transition has used it.
    pub fn trigger(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Trigger, 0.0)
    }

    /// A float that is a steered character's speed, in model units a second.
    pub fn speed(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Speed, 0.0)
    }

    /// A float that is a steered character's turn to its left, in radians a second.
    pub fn turn(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Turn, 0.0)
    }

    /// A float that is the distance in metres to a [group member](crate::Scene::join)'s nearest enemy, or 1,000 while it sees none.
    pub fn enemy_distance(name: impl Into<String>) -> Self {
        Self::new(name, Kind::EnemyDistance, 0.0)
    }

    /// A float that is the angle to that enemy, to the left, in radians from -pi to pi. It is 0 while there is none.
    pub fn enemy_bearing(name: impl Into<String>) -> Self {
        Self::new(name, Kind::EnemyBearing, 0.0)
    }

    /// A float that is the number of persons a square metre around a steered character on a level, itself included.
    pub fn density(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Density, 0.0)
    }

    /// A bool that is true while a steered character on a level is at its goal, or stands behind others who are.
    pub fn arrived(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Arrived, 0.0)
    }

    /// A bool that is true once a steered character on a level has been held up for a second, and while it has no route.
    pub fn blocked(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Blocked, 0.0)
    }

    /// Makes a float follow its input with this time constant, instead of jumping.
    pub fn smoothed(self, smoothing_s: f32) -> Self {
        Self { smoothing_s, ..self }
    }
}

/// A state machine. The first layer poses the whole character; each other overrides or adds to those below it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Layer {
    pub(super) name: String,
    pub(super) additive: bool,
    pub(super) reference: Option<String>,
    pub(super) weight: f32,
    pub(super) weight_parameter: Option<String>,
    #[serde(deserialize_with = "super::deserialize::dotted_weights")]
    pub(super) mask: BTreeMap<String, f32>,
    pub(super) states: Vec<State>,
    pub(super) transitions: Vec<Transition>,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            name: String::new(),
            additive: false,
            reference: None,
            weight: 1.0,
            weight_parameter: None,
            mask: BTreeMap::new(),
            states: Vec::new(),
            transitions: Vec::new(),
        }
    }
}

impl Layer {
    /// An overriding layer of full weight.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a state. A character starts in the first.
    pub fn state(mut self, state: State) -> Self {
        self.states.push(state);
        self
    }

    /// Adds a transition. Those from any state are tried first, and then the others, each in the order of adding.
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }

    /// Adds each clip's difference from the start of the clip `reference`, or from its own start.
    pub fn additive(self, reference: Option<&str>) -> Self {
        Self { additive: true, reference: reference.map(str::to_owned), ..self }
    }

    /// Gives a morph, or a joint with all below it, a weight from 0 to 1. Once a layer has a mask, the rest have 0.
    pub fn mask(mut self, name: impl Into<String>, weight: f32) -> Self {
        self.mask.insert(name.into(), weight);
        self
    }

    /// Scales the layer's effect by a weight from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Scales the layer's effect by a parameter too, which is clamped to the range from 0 to 1.
    pub fn weighted_by(self, parameter: impl Into<String>) -> Self {
        Self { weight_parameter: Some(parameter.into()), ..self }
    }
}
