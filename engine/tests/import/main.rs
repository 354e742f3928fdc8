//! Building models and importing files, through the public interface.

mod broken;
mod builder;
mod bvh;
mod encoded;
#[cfg(feature = "fbx")]
mod fbx;
mod fixture;
mod geometry;
mod limits;
mod lods;
mod materials;
mod morphs;
mod mtl;
mod obj;
mod packs;
mod prepared;
mod properties;
mod scenes;
mod side_files;
mod wardrobes;
