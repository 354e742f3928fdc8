//! Animation on the CPU: the plain, exact twins of the pose and skin kernels.

mod curve;
mod pose;

pub(crate) use pose::{Pose, transform_normal};
