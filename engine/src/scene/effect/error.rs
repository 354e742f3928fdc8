//! What is wrong with an effect.

use crate::asset::import::ImageFileError;
use crate::asset::prepare::PrepareError;
use crate::model::{ModelError, UnknownName};
use crate::scene::error::SceneError;
use crate::text::toml_file::TomlError;
use crate::text::{escaped, quoted};

/// Why an effect cannot be read or built. The message names the file, the line, the element and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{location}{defect}")]
pub struct EffectError {
    /// The start of the message: the file, the line and the keys, each followed by a colon.
    location: String,
    defect: Box<EffectDefect>,
    keys: Vec<String>,
}

/// What is wrong with an effect, as [`EffectError::defect`] gives it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectDefect {
    /// The file cannot be read, or is not an effects file's TOML.
    #[error(transparent)]
    File(TomlError),
    /// A value is out of range, as a [`SceneError::Invalid`] says.
    #[error(transparent)]
    Value(SceneError),
    /// The effects have no emitter, body or cloth of the name that was asked for.
    #[error("there is no {kind} named {}; there are {known:?}", quoted(.name))]
    #[non_exhaustive]
    UnknownName {
        /// "emitter", "body" or "cloth".
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A sprite's picture is empty or too large, or has not 4 bytes for each pixel.
    #[error("a sprite needs 4 bytes a pixel and sides from 1 to 8,192, but has {bytes} for {width} x {height}")]
    #[non_exhaustive]
    SpriteSize {
        /// The picture's width in pixels.
        width: u32,
        /// Its height in pixels.
        height: u32,
        /// The length of its data.
        bytes: usize,
    },
    /// A sprite's file cannot be read or decoded.
    #[error("{}: {cause}", escaped(.file))]
    #[non_exhaustive]
    SpriteFile {
        /// The file's path.
        file: String,
        /// What the file system or the decoder said.
        cause: ImageFileError,
    },
    /// An effects file names a sprite that is not in its folder or below.
    #[error("the sprite {} is outside the file's folder", quoted(.file))]
    #[non_exhaustive]
    SpriteOutsideFolder {
        /// The path that the file gives.
        file: String,
    },
    /// Effects that were read from text name a sprite.
    #[error("text has no folder to find a sprite in; load it as a file, or set the sprite afterwards")]
    SpriteInText,
    /// A cloth names a joint, and was given no wearer.
    #[error("the cloth names the joint {joint:?}, so it needs a wearer")]
    #[non_exhaustive]
    NoWearer {
        /// The joint's name.
        joint: String,
    },
    /// The wearer has no joint of a name that the cloth gives.
    #[error(transparent)]
    NotInModel(#[from] UnknownName),
    /// A joint that the cloth names has a scale of zero in the wearer's rest pose.
    #[error("the joint {joint:?} has no size at rest")]
    #[non_exhaustive]
    JointWithoutSize {
        /// The joint's name.
        joint: String,
    },
    /// A cloth uses more joints than its kernel has room for.
    #[error("a cloth's pins and capsules may name at most 16 joints")]
    TooManyJoints,
    /// A cloth's material or picture does not make a model.
    #[error(transparent)]
    Model(ModelError),
    /// A cloth's model cannot be prepared, for the reason given.
    #[error("{0}")]
    NotPrepared(PrepareError),
}

impl EffectError {
    /// What is wrong, without where.
    pub fn defect(&self) -> &EffectDefect {
        &self.defect
    }

    /// The keys and indices that lead to the wrong value in a file, such as `bodies`, `crate` and `mass_kg`. They are whole in
    /// an error of [`Effects::check`](super::Effects::check) or of reading a file.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// Puts `outer` before the keys so far.
    pub(super) fn under(mut self, outer: &[&str]) -> Self {
        self.keys.splice(..0, outer.iter().map(|&key| key.to_owned()));
        self
    }

    /// Puts `outer`, which is a file or a place in one, before the location so far.
    pub(super) fn within(self, outer: &str) -> Self {
        Self { location: format!("{outer}: {}", self.location), ..self }
    }
}

impl From<EffectDefect> for EffectError {
    fn from(defect: EffectDefect) -> Self {
        Self { location: String::new(), defect: Box::new(defect), keys: Vec::new() }
    }
}

impl From<SceneError> for EffectError {
    fn from(error: SceneError) -> Self {
        // The checks of effects end each field's description with its keys, as in "a pin's at.point".
        let keys: Vec<_> = match error {
            SceneError::Invalid { field, .. } => field.rsplit(' ').next().unwrap_or(field).split('.').collect(),
            _ => Vec::new(),
        };
        Self::from(EffectDefect::Value(error)).under(&keys)
    }
}
