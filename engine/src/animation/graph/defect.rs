//! The ways in which a graph can be wrong.

use glam::Vec2;
use throng_shaders::layout::MAX_LAYERS;

use crate::model::UnknownName;
use crate::text::quoted;
use crate::text::toml_file::TomlError;

/// What is wrong with a graph, as [`GraphError::defect`](super::GraphError::defect) gives it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphDefect {
    /// The file cannot be read, or is not a graph's TOML.
    #[error(transparent)]
    File(TomlError),
    /// The model has no clip of a name that the graph gives.
    #[error(transparent)]
    NotInModel(#[from] UnknownName),
    /// The graph refers to a parameter or a state that it lacks, or masks a joint or a morph that the model lacks.
    #[error("there is no {kind} named {}; there are {known:?}", quoted(.name))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for.
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// Two layers, two parameters or two states of one layer have the same name.
    #[error("two {kind}s are named {}", quoted(.name))]
    #[non_exhaustive]
    DuplicateName {
        /// "layer", "parameter" or "state".
        kind: &'static str,
        /// The name that they share.
        name: String,
    },
    /// A number is outside its range.
    #[error("{key} must be from {min} to {max}, but is {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// The number's key in a file.
        key: &'static str,
        /// Its value.
        value: f32,
        /// The least value that it may have.
        min: f32,
        /// The largest value that it may have.
        max: f32,
    },
    /// The graph has this many layers, which is none or too many.
    #[error("a graph has from 1 to {MAX_LAYERS} layers, not {0}")]
    LayerCount(usize),
    /// Two clips of a blend are both at this point.
    #[error("two clips are at {0}")]
    CoincidentClips(Vec2),
    /// A condition compares with this text, which is not a finite number.
    #[error("{} is not a number", quoted(.0))]
    NotANumber(String),
    /// A condition has this operator, which is not known.
    #[error("{} is not one of <, <=, >, >= and ==", quoted(.0))]
    UnknownOperator(String),
    /// The graph asks for root motion, and the model has none.
    #[error("root motion needs a model from Model::with_root_motion")]
    RootMotionMissing,
    /// A bool or a trigger has an initial value other than true or false, or is smoothed.
    #[error("a bool or a trigger is true or false, and is not smoothed")]
    SwitchValue,
    /// A trigger is used where a number is needed.
    #[error("a trigger can only be a condition")]
    TriggerAsNumber,
    /// The first layer has a mask or a weight, or is additive.
    #[error("the first layer poses everything, so it has no mask or weight and is not additive")]
    PartialFirstLayer,
    /// A layer has a reference clip, but is not additive.
    #[error("only an additive layer has a reference")]
    ReferenceWithoutAdditive,
    /// A layer has no state.
    #[error("it needs a state")]
    NoStates,
    /// A transition has neither a condition nor an exit phase.
    #[error("it needs a condition or an exit phase, or it would be taken at once")]
    Unconditional,
    /// A state has both one clip and a blend.
    #[error("it has either a clip or a blend of clips")]
    ClipAndBlend,
    /// A blend lacks its parameter, or has too few or too many clips.
    #[error("a blend needs a parameter x, and from 1 to 64 clips")]
    IncompleteBlend,
    /// A clip of a one-dimensional blend has a second coordinate.
    #[error("a clip has a y, but the blend has no parameter y")]
    UnusedY,
    /// A clip of a blend that plays once has a phase.
    #[error("only a looping blend's clips have a phase")]
    PhaseWithoutLoop,
    /// A state has more or fewer ground speeds than clips.
    #[error("ground_speeds needs one number for each clip")]
    GroundSpeedCount,
    /// A state is paced by a speed, but its clips stay on the spot.
    #[error("it is paced, but none of its clips covers any ground")]
    NoStride,
    /// A condition has `&&` or `||`.
    #[error("write a list for \"and\", or two transitions for \"or\"")]
    CompoundCondition,
    /// A condition names a float without comparing it.
    #[error("a float must be compared with a number, as in \"speed > 0.5\"")]
    FloatNotCompared,
    /// A condition compares a bool or a trigger with a number.
    #[error("a bool or a trigger is not compared; write its name, or ! and its name")]
    SwitchCompared,
    /// The graph has too many parameters.
    #[error("a graph has at most 256 parameters")]
    TooManyParameters,
    /// A layer has too many states.
    #[error("a layer has at most 1,024 states")]
    TooManyStates,
    /// A state has too many alternatives.
    #[error("a state has at most 32 alternatives")]
    TooManyAlternatives,
    /// The graph has too many transitions, counting one from any state once for each state.
    #[error("a graph has at most 65,535 ways from one state to another")]
    TooManyTransitions,
}
