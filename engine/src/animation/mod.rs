//! Animation on the CPU: the plain, exact twins of the pose and skin kernels, and what is measured with them.

pub(crate) mod blend;
pub(crate) mod curve;
mod dual;
pub(crate) mod gait;
mod pose;
mod posed;
mod reach;
mod root;
pub(crate) mod rotation;

pub(crate) use pose::{Locals, Pose, transform_normal};
pub use posed::{PosedModel, PosedPart};
pub(crate) use reach::Reach;
pub use root::RootMotion;
