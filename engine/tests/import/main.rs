//! Building models and importing files, through the public interface.

mod broken;
mod builder;
mod bvh;
mod encoded;
mod fixture;
mod geometry;
mod limits;
mod materials;
mod mtl;
mod obj;
mod properties;
mod scenes;
mod side_files;
