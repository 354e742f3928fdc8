//! Animation on the CPU: the plain, exact twins of the pose and skin kernels.

pub(crate) mod curve;
mod pose;
mod posed;

pub(crate) use pose::{Pose, transform_normal};
pub use posed::{PosedModel, PosedPart};
