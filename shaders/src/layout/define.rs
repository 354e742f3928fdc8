//! Declares a struct or a constant once, for both Rust and GLSL.

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

/// A shared struct, as Rust lays it out.
#[derive(Debug)]
pub struct StructLayout {
    /// Its name, which is the same in Rust and GLSL.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// Its fields, in order.
    pub fields: Vec<FieldLayout>,
}

/// A field of a shared struct.
#[derive(Debug)]
pub struct FieldLayout {
    /// Its name, which is the same in Rust and GLSL.
    pub name: &'static str,
    /// Its offset in bytes.
    pub offset: usize,
    /// The GLSL type.
    pub glsl_type: String,
}

/// A shared constant.
#[derive(Debug)]
pub struct Constant {
    /// Its name, which is the same in Rust and GLSL.
    pub name: &'static str,
    /// The GLSL type.
    pub glsl_type: String,
    /// Its value, as a GLSL literal.
    pub literal: String,
}

pub(super) trait GlslType {
    fn glsl_type() -> String;
}

macro_rules! glsl_types {
    ($($rust:ty => $glsl:ident),*) => {$(
        impl GlslType for $rust {
            fn glsl_type() -> String {
                stringify!($glsl).to_owned()
            }
        }
    )*};
}

glsl_types!(u32 => uint, i32 => int, f32 => float, UVec2 => uvec2, UVec4 => uvec4, Vec2 => vec2, Vec3 => vec3, Vec4 => vec4);

impl<T: GlslType, const N: usize> GlslType for [T; N] {
    fn glsl_type() -> String {
        // In GLSL the outer dimension of an array of arrays comes first.
        let element = T::glsl_type();
        let (name, inner_dimensions) = element.split_at(element.find('[').unwrap_or(element.len()));
        format!("{name}[{N}]{inner_dimensions}")
    }
}

/// Takes constants, then structs. Padding must be a field, or the struct does not compile.
macro_rules! shared {
    (
        constants { $($(#[$constant_doc:meta])* $constant:ident: $constant_type:ty = $value:expr;)* }
        $($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*
    ) => {
        $($(#[$constant_doc])* pub const $constant: $constant_type = $value;)*

        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            #[allow(missing_docs, reason = "a field that its name explains has no comment")]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            impl Default for $name {
                fn default() -> Self {
                    bytemuck::Zeroable::zeroed()
                }
            }

            impl super::define::GlslType for $name {
                fn glsl_type() -> String {
                    stringify!($name).to_owned()
                }
            }
        )*

        pub(super) fn constants() -> Vec<super::Constant> {
            vec![$({
                let glsl_type = <$constant_type as super::define::GlslType>::glsl_type();
                let suffix = if glsl_type == "uint" { "u" } else { "" };
                super::Constant { name: stringify!($constant), literal: format!("{:?}{suffix}", $constant), glsl_type }
            }),*]
        }

        pub(super) fn layouts() -> Vec<super::StructLayout> {
            vec![$(super::StructLayout {
                name: stringify!($name),
                size: size_of::<$name>(),
                fields: vec![$(super::FieldLayout {
                    name: stringify!($field),
                    offset: std::mem::offset_of!($name, $field),
                    glsl_type: <$type as super::define::GlslType>::glsl_type(),
                }),*],
            }),*]
        }
    };
}

pub(super) use shared;
