//! Why a scene refuses a call, and the checks of values that many calls share.

use std::fmt::{self, Display};

use glam::Vec3;

use crate::Model;
use crate::animation::graph::GraphError;
use crate::asset::level::Misplaced;
use crate::world::zone::Zone;

/// Why a call on a [`Scene`](crate::Scene) was refused. The scene is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The handle names nothing here: what it stood for has been removed or belongs elsewhere, or it was made from bits that
    /// no handle has.
    #[error("{}", .kind.stale_message())]
    StaleHandle {
        /// The type of the handle.
        kind: HandleKind,
    },
    /// A value is out of range, or not finite.
    #[error("{field} must be {rule}, but is {value}")]
    Invalid {
        /// The name of the field or argument.
        field: &'static str,
        /// The values that it may have.
        rule: &'static str,
        /// The value that it was given.
        value: String,
    },
    /// The character's model has no such clip, joint, morph, material or part.
    #[error("{model} has no {kind} {index}; it has {count}")]
    NotInModel {
        /// The model's name.
        model: String,
        /// The kind of item that the index is of.
        kind: ModelItem,
        /// The index that was given.
        index: usize,
        /// How many items of that kind the model has.
        count: usize,
    },
    /// The characters do not fit.
    #[error("{wanted} characters do not fit: the memory budget and the device have room for {limit}")]
    Full {
        /// How many there would be, at least.
        wanted: usize,
        /// How many there can be.
        limit: usize,
    },
    /// The characters that have graphs, IK, steering and the like do not fit.
    #[error("the memory budget and the device have no room to give {actors} characters more than one clip")]
    NoRoomToAnimate {
        /// How many there would be.
        actors: usize,
    },
    /// Something other than characters does not fit.
    #[error("the number of {what} must be at most {limit}, but would be {wanted}")]
    TooMany {
        /// The capacity that is used up.
        what: Capacity,
        /// How many there would be.
        wanted: usize,
        /// How many there can be.
        limit: usize,
    },
    /// The character's graph, IK or wardrobe has nothing of this name that suits the call.
    #[error("this character has no {kind} named {name:?}; it has {known:?}")]
    UnknownName {
        /// What the call needs.
        kind: NameKind,
        /// The name that was given, or that of the id that was given.
        name: String,
        /// The names that would suit the call.
        known: Vec<String>,
    },
    /// A graph, a set of IK goals or a cloth was built for another `Model` than the character's.
    #[error(
        "this was built for another Model ({made_for}) than the character's ({model}), or for another copy of it; build it \
         from the PreparedModel's model()"
    )]
    OtherModel {
        /// The name of the model that it was built for.
        made_for: String,
        /// The name of the character's model.
        model: String,
    },
    /// No character's graph has a parameter of this name that suits the call.
    #[error("no graph that is running has a {kind} named {name:?}; they have {known:?}")]
    InNoGraph {
        /// What the call needs.
        kind: NameKind,
        /// The name that was given.
        name: String,
        /// The names that would suit the call.
        known: Vec<String>,
    },
    /// A mark's condition or value is malformed, or suits none of the scene's graphs.
    #[error("a mark cannot use {}: {cause}", crate::text::quoted(.text))]
    InMark {
        /// The condition, or the name of a bar's float.
        text: String,
        /// What is wrong with it.
        cause: GraphError,
    },
    /// The level has no gate or area of this name.
    #[error("the level has no {kind} named {}; {advice}", crate::text::quoted(.name))]
    NotInLevel {
        /// "gate" or "area".
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The names that it has.
        advice: String,
    },
    /// Nobody can stand at a place of the level.
    #[error("{place:.2} {cause}; the nearest place to stand is {nearest:.2}")]
    Misplaced {
        /// The place that was given.
        place: Vec3,
        /// What is wrong with it.
        cause: Misplaced,
        /// The nearest place where one can stand.
        nearest: Vec3,
    },
    /// A destination's or a source's zone holds no floor.
    #[error("{zone} holds no floor; the nearest place to stand is {nearest:.2}")]
    NoFloorIn {
        /// The zone that was given.
        zone: Zone,
        /// The nearest place where one can stand.
        nearest: Vec3,
    },
    /// The call does not suit what the character or the emitter is doing.
    #[error("{reason}")]
    Refused {
        /// The cause, whose message says what to do.
        reason: Refusal,
    },
    /// The model does not fit the device, beside the scene's other models.
    #[error(
        "{model} is too large for this device: with it, all models' {buffer} take {bytes} bytes, and a buffer holds {limit}"
    )]
    ModelTooLarge {
        /// The model's name.
        model: String,
        /// The name of the buffer, which all models share, that would be too large.
        buffer: &'static str,
        /// The size of that buffer.
        bytes: u64,
        /// The size of the device's largest buffer.
        limit: u64,
    },
}

/// The cause of a [`SceneError::Refused`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The call needs a character that runs a graph.
    #[error("this character runs no graph; call start_graph first")]
    NoGraph,
    /// The call controls a single clip, and the character runs a graph.
    #[error("this character runs a graph, which decides what it plays")]
    RunsGraph,
    /// The call needs a scene that has a level.
    #[error("this scene has no level; call set_level first")]
    NoLevel,
    /// The call needs a member of a group.
    #[error("this character is in no group; call join first")]
    NoGroup,
    /// The call needs a character that has IK goals.
    #[error("this character has no IK goals; call set_ik first")]
    NoIk,
    /// The call needs a character whose model has a wardrobe.
    #[error("this character's model has no wardrobe; load a wardrobe file, or call Model::with_wardrobe")]
    NoWardrobe,
    /// The character's model is never posed.
    #[error("this model has no skin, clip or morph, so its joints are fixed")]
    FixedJoints,
    /// The CPU cannot compute the pose or the place of a character that the device animates or moves.
    #[error(
        "only the device knows this of a character that it animates or moves; ask with read_joint or read_transforms"
    )]
    OnlyOnDevice,
    /// An attached character was to be steered.
    #[error("an attached character cannot be steered; detach it first")]
    SteerAttached,
    /// A body was to be steered.
    #[error("a body cannot be steered; remove its body first")]
    SteerBody,
    /// A body was to be attached.
    #[error("a body cannot be attached; remove its body first")]
    AttachBody,
    /// A character was to be attached to itself, or to one of its own attachments.
    #[error("a character cannot ride on itself, or on what rides on it")]
    AttachmentCycle,
    /// A character that steering, root motion or a parent moves was to get a body.
    #[error("a character that is steered or attached cannot be a body; set_transform or detach frees it")]
    BodyOnMovedCharacter,
    /// The call needs a character that has a body.
    #[error("this character is no body; call add_body first")]
    NoBody,
    /// The character that was to be worn is no cloth, or its cloth was made for no wearer.
    #[error("only a cloth that was made with a wearer and a joint can be worn")]
    NotWearable,
    /// The host asked for a burst from an emitter that is anchored to a marker.
    #[error("an emitter on a marker bursts only at that marker")]
    BurstOnMarker,
    /// An emitter of [`Shape::Surface`](crate::effect::Shape::Surface) has no triangles to emit from.
    #[error(
        "a surface emitter must be on a whole character, not on a joint or a marker, and its model needs triangles"
    )]
    NoSurface,
    /// An emitter's sprite only [names](crate::effect::Sprite::name) its file.
    #[error("the sprite only names its file; load it first, as Effects::load does")]
    SpriteNotLoaded,
    /// The frame that was to read back a result failed, or the scene was dropped before it was drawn.
    #[error("the frame that would have read this back never finished")]
    FrameNotFinished,
}

impl SceneError {
    pub(super) fn in_mark(text: &str, cause: GraphError) -> Self {
        Self::InMark { text: text.to_owned(), cause }
    }
}

impl From<Refusal> for SceneError {
    fn from(reason: Refusal) -> Self {
        Self::Refused { reason }
    }
}

/// The type of the handle in a [`SceneError::StaleHandle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HandleKind {
    /// A [`CharacterId`](crate::CharacterId).
    Character,
    /// A [`ModelId`](crate::ModelId).
    Model,
    /// An [`EmitterId`](crate::EmitterId).
    Emitter,
    /// A [`LightId`](crate::LightId).
    Light,
    /// A [`DestinationId`](crate::navigation::DestinationId).
    Destination,
    /// A [`GroupId`](crate::navigation::GroupId).
    Group,
    /// A [`ObstacleId`](crate::navigation::ObstacleId).
    Obstacle,
    /// A [`SourceId`](crate::navigation::SourceId).
    Source,
    /// A [`ParameterId`](crate::graph::ParameterId) that is not of the character's graph.
    Parameter,
    /// A [`GoalId`](crate::ik::GoalId) that is not of the character's set of IK goals.
    Goal,
    /// A [`MarkId`](crate::MarkId).
    Mark,
}

impl HandleKind {
    fn stale_message(self) -> &'static str {
        match self {
            Self::Character => "this character has been removed, or belongs to another scene",
            Self::Model => "this model has been removed, or belongs to another scene",
            Self::Emitter => "this emitter has been removed, or belongs to another scene",
            Self::Light => "this light has been removed, or belongs to another scene",
            Self::Mark => "this mark has been removed, or belongs to another scene",
            Self::Destination => "this destination has been removed, or belongs to another level",
            Self::Group => "this group has been removed, or belongs to another level",
            Self::Obstacle => "this obstacle has been removed, or belongs to another level",
            Self::Source => "this source has been removed, or belongs to another level",
            Self::Parameter => "this parameter id is of another Graph than the one that the character runs",
            Self::Goal => "this goal id is of another Ik than the one that the character has",
        }
    }
}

/// The kind of item in a [`SceneError::NotInModel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say all")]
pub enum ModelItem {
    Clip,
    Joint,
    Morph,
    Material,
    Part,
}

impl Display for ModelItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Clip => "clip",
            Self::Joint => "joint",
            Self::Morph => "morph",
            Self::Material => "material",
            Self::Part => "part",
        })
    }
}

/// What the call that returned a [`SceneError::UnknownName`] needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// A parameter of kind `float`, `speed` or `turn`.
    Float,
    /// A parameter of kind `bool` or `trigger`.
    BoolOrTrigger,
    /// A parameter of kind `trigger`.
    Trigger,
    /// A parameter of any kind.
    Parameter,
    /// An IK goal.
    Goal,
    /// A slot of its wardrobe.
    Slot,
    /// A choice in that slot.
    Choice,
}

impl Display for NameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Float => "float",
            Self::BoolOrTrigger => "bool or trigger",
            Self::Trigger => "trigger",
            Self::Parameter => "parameter",
            Self::Goal => "goal",
            Self::Slot => "slot",
            Self::Choice => "choice",
        })
    }
}

/// What a [`SceneError::TooMany`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capacity {
    /// Lights, with those that characters' models bring. They must fit one buffer of the device.
    Lights,
    /// Bodies, which must fit one buffer.
    Bodies,
    /// Emitters, of which a scene has at most 65,536.
    Emitters,
    /// Different sprites in use, of which a scene has at most 64.
    Sprites,
    /// The morph weights of all characters that override any, which must fit one buffer.
    MorphWeights,
    /// The material tints, hidden parts and looks of all characters that have any, which must fit one buffer.
    OutfitItems,
    /// The corners of a level's polygons, which must fit one buffer.
    LevelCorners,
    /// Destinations: at most 256, whose flow fields must fit one buffer.
    Destinations,
    /// Obstacles near one another: at most 64 within a few metres.
    Obstacles,
    /// Marks, of which a scene has at most 16.
    Marks,
}

impl Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lights => "lights, those of characters' models included,",
            Self::Bodies => "bodies",
            Self::LevelCorners => "corners in a level's navigation mesh",
            Self::Destinations => "destinations in this level",
            Self::Obstacles => "obstacles within a few metres",
            Self::Emitters => "emitters",
            Self::Marks => "marks",
            Self::Sprites => "sprites",
            Self::MorphWeights => "characters' own morph weights",
            Self::OutfitItems => "characters' material tints and parts",
        })
    }
}

/// Returns [`SceneError::Invalid`] unless `holds`. The value is formatted only on failure.
#[inline]
pub(crate) fn require(
    holds: bool,
    field: &'static str,
    rule: &'static str,
    value: impl Display,
) -> Result<(), SceneError> {
    #[cold]
    fn invalid(field: &'static str, rule: &'static str, value: &dyn Display) -> SceneError {
        SceneError::Invalid { field, rule, value: value.to_string() }
    }
    if holds { Ok(()) } else { Err(invalid(field, rule, &value)) }
}

pub(crate) fn not_negative(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.is_finite() && value >= 0.0, field, "finite and not negative", value)
}

pub(crate) fn positive(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.is_finite() && value > 0.0, field, "finite and positive", value)
}

pub(super) fn blend_weight(weight: f32) -> Result<(), SceneError> {
    require((0.0..=1.0).contains(&weight), "a weight", "from 0 to 1", weight)
}

/// Checks a linear RGB colour, which may be brighter than 1.
pub(crate) fn hdr_color(field: &'static str, color: Vec3) -> Result<(), SceneError> {
    require(color.is_finite() && color.min_element() >= 0.0, field, "finite and not negative", color)
}

pub(crate) fn direction(field: &'static str, vector: Vec3) -> Result<(), SceneError> {
    require(vector.try_normalize().is_some(), field, "finite and not zero", vector)
}

pub(super) fn within_capacity(what: Capacity, wanted: usize, limit: usize) -> Result<(), SceneError> {
    if wanted <= limit { Ok(()) } else { Err(SceneError::TooMany { what, wanted, limit }) }
}

/// Checks that `model` has an item of this kind at `index`.
pub(super) fn in_model(model: &Model, kind: ModelItem, index: usize) -> Result<(), SceneError> {
    let count = match kind {
        ModelItem::Clip => model.clips().len(),
        ModelItem::Joint => model.joints().len(),
        ModelItem::Morph => model.morphs().len(),
        ModelItem::Material => model.materials().len(),
        ModelItem::Part => model.parts().len(),
    };
    if index < count {
        Ok(())
    } else {
        Err(SceneError::NotInModel { model: model.name().to_owned(), kind, index, count })
    }
}

/// Checks that a graph, a set of goals or a cloth that was `made_for` one model may be used with `model`.
pub(super) fn same_model(made_for: &Model, model: &Model) -> Result<(), SceneError> {
    if made_for.is(model) {
        Ok(())
    } else {
        Err(SceneError::OtherModel { made_for: made_for.name().to_owned(), model: model.name().to_owned() })
    }
}
