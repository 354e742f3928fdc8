//! A model as the library keeps it.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use throng::model::ClipId;
use throng::{Model, PreparedModel};

/// Clones share their data.
#[derive(Clone)]
pub struct Loaded {
    pub prepared: PreparedModel,
    /// How many of its clips are its own file's. The rest are from its `clips` and its `motion`.
    own_clips: usize,
    rooted: Arc<Rooted>,
}

/// The same model with its clips' travel as root motion. Few crowds need it, so it is made when the first does.
#[derive(Default)]
struct Rooted {
    model: OnceLock<Model>,
    prepared: OnceLock<PreparedModel>,
}

impl Loaded {
    pub(super) fn new(prepared: PreparedModel, own_clips: usize) -> Self {
        Self { prepared, own_clips, rooted: Arc::default() }
    }

    pub fn model(&self) -> &Model {
        self.prepared.model()
    }

    /// The clips that were added to its own and that move, or all that were added if none does.
    pub fn added_clips(&self) -> Vec<ClipId> {
        let clips = self.model().clips();
        let added = (self.own_clips..clips.len()).map(ClipId::new);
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
        let prepared = PreparedModel::new(self.rooted())?;
        Ok(self.rooted.prepared.get_or_init(|| prepared))
    }
}
