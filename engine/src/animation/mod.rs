//! Animation without a device: curves, graphs, IK goals and retargeting, and the CPU references of the pose and skin
//! kernels.

pub(crate) mod blend;
pub mod curve;
mod dual;
pub(crate) mod gait;
pub mod graph;
pub mod ik;
pub mod motion;
mod pose;
mod posed;
mod reach;
mod root;
pub(crate) mod rotation;
pub(crate) mod sampling;

pub(crate) use pose::{Locals, Pose, transform_normal};
pub use posed::{PosedModel, PosedPart};
pub(crate) use reach::Reach;
pub use root::RootMotion;
