//! A model as the library keeps it.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use throng::model::ClipId;
use throng::{Model, PreparedModel, Preparer};

/// Clones share their data.
#[derive(Clone)]
pub struct Loaded {
    pub prepared: PreparedModel,
    /// What prepared it.
    preparer: Preparer,
    rooted: Arc<Rooted>,
}

/// The same model with its clips' travel as root motion. Few crowds need it, so it is made when the first does.
#[derive(Default)]
struct Rooted {
    model: OnceLock<Model>,
    prepared: OnceLock<PreparedModel>,
}

impl Loaded {
    pub(super) fn new(prepared: PreparedModel, preparer: Preparer) -> Self {
        Self { prepared, preparer, rooted: Arc::default() }
    }

    pub fn model(&self) -> &Model {
        self.prepared.model()
    }

    /// The clips that it got from other files and that move, or all that were added if none does.
    pub fn added_clips(&self) -> Vec<ClipId> {
        let clips = self.model().clips();
        let added = (self.model().own_clip_count()..clips.len()).map(ClipId::new);
        let moving: Vec<_> = added.clone().filter(|clip| clips[clip.index()].moves()).collect();
        if moving.is_empty() { added.collect() } else { moving }
    }

    /// The model with root motion.
    pub fn rooted(&self) -> &Model {
        self.rooted.model.get_or_init(|| self.model().with_found_root_motion())
    }

    pub fn rooted_and_prepared(&self) -> Result<&PreparedModel> {
        if let Some(prepared) = self.rooted.prepared.get() {
            return Ok(prepared);
        }
        let prepared = self.preparer.prepare(self.rooted())?;
        Ok(self.rooted.prepared.get_or_init(|| prepared))
    }
}
