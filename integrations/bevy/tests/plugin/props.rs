//! Boxes that either Bevy or Throng draws. Bevy's picture of a box is the reference for Throng's.

use std::fmt::Write;

use bevy::prelude::*;
use bevy_throng::prelude::*;

use crate::stage::Stage;

pub const RED: Color = Color::linear_rgb(0.8, 0.0, 0.0);
pub const GREEN: Color = Color::linear_rgb(0.0, 0.8, 0.0);
pub const GREY: Color = Color::linear_rgb(0.6, 0.6, 0.6);
const ROUGHNESS: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drawer {
    Bevy,
    Throng,
}

pub fn block(center: Vec3, size: Vec3) -> Transform {
    Transform::from_translation(center).with_scale(size)
}

/// An OBJ file of unit cubes with these transforms, and with the material `paint` of a library.
pub fn obj(library: Option<&str>, cubes: &[Transform]) -> String {
    let mut text = library.map_or_else(String::new, |library| format!("mtllib {library}\nusemtl paint\n"));
    for cube in cubes {
        for triangle in Mesh::from(Cuboid::from_length(1.0)).triangles().unwrap() {
            for Vec3 { x, y, z } in
                triangle.vertices.map(|corner| cube.transform_point(corner)).map(|it| it.to_array().into())
            {
                writeln!(text, "v {x} {y} {z}").unwrap();
            }
            text += "f -3 -2 -1\n";
        }
    }
    text
}

pub fn mtl(color: Color) -> String {
    let LinearRgba { red, green, blue, .. } = color.into();
    format!("newmtl paint\nKd {red} {green} {blue}\nPr {ROUGHNESS}\nPm 0\n")
}

impl Stage {
    /// A white unit cube around its origin.
    pub fn cube_model(&mut self) -> Handle<CrowdModel> {
        let (text, library) = (obj(Some("white.mtl"), &[Transform::IDENTITY]), mtl(Color::WHITE));
        let importer = bevy_throng::throng::import::Importer::new();
        let model = importer.load_bytes("cube", text.as_bytes(), |_| Ok(library.clone().into())).unwrap();
        self.world().add_asset(CrowdModel(crate::stage::plugin().preparer.prepare(&model).unwrap()))
    }

    pub fn cube(&mut self, drawer: Drawer, color: Color, place: Transform) -> Entity {
        if drawer == Drawer::Throng {
            let model = self.cube_model();
            return self.crowd(Crowd::new(model, [Member::new(place).tinted(color)]));
        }
        let mesh = self.world().add_asset::<Mesh>(Cuboid::from_length(1.0));
        let material = self
            .world()
            .add_asset::<StandardMaterial>(StandardMaterial { perceptual_roughness: ROUGHNESS, ..color.into() });
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material), place))
    }

    /// Ambient light in which every side of a box is bright.
    pub fn flood(&mut self) {
        self.world().insert_resource(GlobalAmbientLight { brightness: 2000.0, ..default() });
    }

    /// Pictures of the same box, drawn by Bevy and then by Throng.
    pub fn both_ways(&mut self, name: &str, color: Color, place: Transform) -> [crate::picture::Picture; 2] {
        [Drawer::Bevy, Drawer::Throng].map(|drawer| {
            let cube = self.cube(drawer, color, place);
            let picture = self.picture(&format!("{name} {drawer:?}"));
            self.world().despawn(cube);
            picture
        })
    }
}
