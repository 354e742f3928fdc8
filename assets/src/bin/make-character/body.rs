//! Puts the figure together. From the neck to the fingertips and soles it is one closed surface, on which the clothes
//! are steps and changes of material, with nothing beneath them. The collar, the head and its features are small
//! closed shells of their own.

use crate::material::Material;
use crate::mesh::Mesh;
use crate::subdivide::subdivide;
use crate::{clothes, face, hand, head, shoe};

pub fn build() -> Mesh {
    let mut cage = Mesh::default();
    let openings = clothes::torso(&mut cage);
    let cuff = clothes::sleeve(&mut cage, openings.arm);
    hand::build(&mut cage, cuff, Material::Skin);
    let hem = clothes::trouser_leg(&mut cage, openings.leg);
    shoe::build(&mut cage, hem);
    cage.mirror();

    let mut mesh = subdivide(&cage);
    head::build(&mut mesh);
    face::build(&mut mesh);
    mesh
}
