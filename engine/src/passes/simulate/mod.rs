//! What moves on the fixed tick, once for each scene whatever its views.

pub(crate) mod actors;
pub(crate) mod attachments;
pub(crate) mod bodies;
pub(crate) mod cloth;
pub(crate) mod particles;
pub(crate) mod physics;
pub(crate) mod walkers;
