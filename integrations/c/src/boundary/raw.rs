//! Values as C gives them: enums and bools of any bits, and zeroes that stand for defaults.

use std::mem::{MaybeUninit, transmute_copy};

use throng::glam::Vec3;

use super::error::{Error, Result};
use super::math::{THRONG_ZERO, ThrongVec3};

/// An enum or a bool that may hold any number. The header has it as the plain type.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Raw<T: Copy>(MaybeUninit<T>);

impl Raw<bool> {
    /// Any number but 0 is true.
    pub(crate) fn get(self) -> bool {
        // SAFETY: only C makes one, and it has initialised the byte.
        unsafe { transmute_copy::<Self, u8>(&self) != 0 }
    }
}

impl<E: Copy> Raw<E> {
    /// What goes with its variant of a `#[repr(u32)]` enum.
    pub(crate) fn choose<T, const N: usize>(self, name: &str, options: [(E, T); N]) -> Result<T> {
        const { assert!(size_of::<E>() == size_of::<u32>()) };
        // SAFETY: it has four bytes, which C has initialised.
        let number = unsafe { transmute_copy::<Self, u32>(&self) };
        // SAFETY: such an enum has four bytes and no padding.
        let found = options.into_iter().find(|(variant, _)| unsafe { transmute_copy::<E, u32>(variant) } == number);
        let type_name = std::any::type_name::<E>().rsplit("::").next().unwrap_or_default();
        found
            .map(|(_, value)| value)
            .ok_or_else(|| Error::invalid(format!("{name} is {number}, which is no {type_name}")))
    }

    /// Its variant, of these.
    pub(crate) fn among<const N: usize>(self, name: &str, variants: [E; N]) -> Result<E> {
        self.choose(name, variants.map(|variant| (variant, variant)))
    }
}

/// A field in which zero stands for a default.
pub(crate) trait OrDefault: Sized {
    type Value;

    /// `None` for zero.
    fn given(self) -> Option<Self::Value>;

    fn or(self, default: Self::Value) -> Self::Value {
        self.given().unwrap_or(default)
    }

    /// Calls a builder's method with the value, if one is given.
    fn apply<B>(self, builder: B, method: impl FnOnce(B, Self::Value) -> B) -> B {
        match self.given() {
            Some(value) => method(builder, value),
            None => builder,
        }
    }
}

impl OrDefault for u32 {
    type Value = Self;

    fn given(self) -> Option<Self> {
        (self != 0).then_some(self)
    }
}

impl OrDefault for f32 {
    type Value = Self;

    fn given(self) -> Option<Self> {
        (self != 0.0).then_some(if self == THRONG_ZERO { 0.0 } else { self })
    }
}

impl OrDefault for ThrongVec3 {
    type Value = Vec3;

    fn given(self) -> Option<Vec3> {
        let vector = Vec3::from(self);
        (vector != Vec3::ZERO).then(|| vector.map(|value| value.or(0.0)))
    }
}
