//! The types that can be animated by a curve.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::animation::sampling::Animated;

/// What a [`Curve`](super::Curve) can hold: `f32`, [`Vec2`], [`Vec3`], [`Vec4`] for a linear colour, and [`Quat`].
pub trait Value: Animated {}

impl Value for f32 {}
impl Value for Vec2 {}
impl Value for Vec3 {}
impl Value for Vec4 {}
impl Value for Quat {}
