//! Bevy and Throng use different versions of `glam`. Their axes and units are the same.

use bevy::math::Affine3A;
use bevy::prelude::*;
use throng::glam;

/// Converts one of Bevy's values to Throng's type for it.
pub trait ToThrong {
    /// Throng's type.
    type Output;
    /// The same value.
    fn to_throng(self) -> Self::Output;
}

/// Converts one of Throng's values to Bevy's type for it.
pub trait ToBevy {
    /// Bevy's type.
    type Output;
    /// The same value.
    fn to_bevy(self) -> Self::Output;
}

macro_rules! both_ways {
    ($($name:ident: |$value:ident| $from:ident($parts:expr);)*) => {$(
        impl ToThrong for $name {
            type Output = glam::$name;
            fn to_throng(self) -> glam::$name {
                let $value = self;
                glam::$name::$from($parts)
            }
        }

        impl ToBevy for glam::$name {
            type Output = $name;
            fn to_bevy(self) -> $name {
                let $value = self;
                $name::$from($parts)
            }
        }
    )*};
}

both_ways! {
    Vec2: |value| from_array(value.to_array());
    Vec3: |value| from_array(value.to_array());
    Quat: |value| from_array(value.to_array());
    Mat3: |value| from_cols_array(&value.to_cols_array());
    Mat4: |value| from_cols_array(&value.to_cols_array());
    Affine3A: |value| from_cols_array(&value.to_cols_array());
}

impl ToThrong for Transform {
    type Output = throng::Transform;
    fn to_throng(self) -> throng::Transform {
        throng::Transform {
            position: self.translation.to_throng(),
            rotation: self.rotation.to_throng(),
            scale: self.scale.to_throng(),
        }
    }
}

impl ToBevy for throng::Transform {
    type Output = Transform;
    fn to_bevy(self) -> Transform {
        Transform {
            translation: self.position.to_bevy(),
            rotation: self.rotation.to_bevy(),
            scale: self.scale.to_bevy(),
        }
    }
}

/// Linear red, green and blue, without alpha.
impl ToThrong for Color {
    type Output = glam::Vec3;
    fn to_throng(self) -> glam::Vec3 {
        self.to_linear().to_f32_array_no_alpha().into()
    }
}
