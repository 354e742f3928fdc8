//! Typed positions in a model's lists.

macro_rules! ids {
    ($($name:ident => $list:ident,)*) => {$(
        #[doc = concat!("A position in [`Model::", stringify!($list), "`](crate::Model::", stringify!($list), ").")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
        pub struct $name(u32);

        impl $name {
            /// The id of the element at `index`. Whatever takes the id checks that there is one.
            pub const fn new(index: usize) -> Self {
                Self(if index > u32::MAX as usize { u32::MAX } else { index as u32 })
            }

            /// The element's position in its list.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    ClipId => clips,
    ImageId => images,
    JointId => joints,
    MaterialId => materials,
    MeshId => meshes,
    MorphId => morphs,
    PartId => parts,
    SkinId => skins,
}
