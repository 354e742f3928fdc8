//! Holds the baker to its promises on creatures that are generated from seeds. None of its constants was chosen on those
//! from 201 up.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::audit::Audit;
use super::fixtures::ball;
use super::prepare;
use crate::Transform;
use crate::fixtures::Dice;
use crate::model::{Binding, Clip, Interpolation, Joint, JointId, Keys, Material, Model, ModelBuilder, Part, Track};

struct Maker {
    builder: ModelBuilder,
    dice: Dice,
    tracks: Vec<Track>,
}

impl Maker {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.dice.roll()
    }

    /// An ellipsoid of its own colour, along +Y from a new joint that swings.
    fn segment(
        &mut self,
        parent: Option<JointId>,
        rest: Transform,
        length: f32,
        girth: f32,
        swing_rad: f32,
    ) -> JointId {
        let joint = self.builder.add_joint(Joint::new("segment", parent, rest));
        let color = Vec3::splat(0.1) + 0.8 * self.dice.vector().abs();
        let mut mesh = ball(10, Vec3::Y * length / 2.0, Vec3::new(girth, 0.6 * length, girth * self.between(0.7, 1.3)));
        mesh.material =
            Some(self.builder.add_material(Material { base_color: color.extend(1.0), ..Material::default() }));
        let mesh = self.builder.add_mesh(mesh);
        self.builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
        let phase = self.between(0.0, TAU);
        let times_s: Vec<_> = (0..=8).map(|key| key as f32 / 8.0).collect();
        let turns = times_s
            .iter()
            .map(|time_s| rest.rotation * Quat::from_rotation_x(swing_rad * (phase + TAU * time_s).sin()))
            .collect();
        self.tracks.push(Track::Rotation(joint, Keys::new(Interpolation::Linear, times_s, turns)));
        joint
    }
}

/// A trunk, upright or level, with a head and two or three pairs of limbs, of any build and colours.
fn creature(seed: u64) -> Model {
    let mut maker =
        Maker { builder: ModelBuilder::new(format!("creature {seed}")), dice: Dice(seed), tracks: Vec::new() };
    let (length, girth) = (maker.between(0.5, 1.0), maker.between(0.12, 0.3));
    let lean = Quat::from_rotation_x(if seed.is_multiple_of(2) { 0.0 } else { PI / 2.0 });
    let trunk = maker.segment(None, Transform::at(Vec3::Y).with_rotation(lean), length, girth, 0.1);
    let head = maker.between(0.2, 0.5);
    maker.segment(Some(trunk), Transform::at(Vec3::Y * length), head, head / 2.0, 0.3);
    let pairs = 2 + seed / 2 % 2;
    for pair in 0..pairs {
        let (reach, thickness, splay) = (maker.between(0.25, 0.5), maker.between(0.04, 0.1), maker.between(0.1, 0.7));
        for side in [-1.0, 1.0] {
            let place = Vec3::new(0.8 * side * girth, 0.9 * length * pair as f32 / (pairs - 1) as f32, 0.0);
            let rest = Transform::at(place).with_rotation(lean.inverse() * Quat::from_rotation_z(PI + side * splay));
            let upper = maker.segment(Some(trunk), rest, reach, thickness, 0.6);
            maker.segment(Some(upper), Transform::at(Vec3::Y * reach), reach, thickness, 0.5);
        }
    }
    maker.builder.add_clip(Clip::new("walk", maker.tracks));
    maker.builder.build().unwrap()
}

#[test]
fn generated_creatures_keep_their_shape_area_and_colour() {
    let mut broken = Vec::new();
    // The first has a web between two limbs that too few samples miss.
    for model in [101, 201, 202, 203, 204, 205, 206].map(creature) {
        let (name, geometry) = (model.name(), prepare(&model));
        let audit = Audit::new(&model, &geometry, 0..1, 12);
        let exact = audit.looks(&geometry.lods[0]);
        for (lod, distance) in geometry.lods.iter().zip(audit.distances()).skip(1) {
            // The promise is for a crowd of all headings, so it is the mean over the directions that counts.
            let differences =
                audit.looks(lod).into_iter().zip(exact).map(|(look, exact)| Vec3::from_array(look.against(exact)));
            let [area, _, lit] = (differences.sum::<Vec3>() / exact.len() as f32).to_array();
            let figures = format!(
                "{name}, {} faces: {:.2} of its error, area {area:+.3}, colour {lit:.3}",
                lod.face_count(),
                distance / lod.error
            );
            println!("{figures}");
            let holds = distance <= lod.error && area.abs() <= 0.1 && lit <= 0.1;
            broken.extend((!holds).then_some(figures));
        }
        assert!(geometry.lods.last().unwrap().face_count() <= 64, "{name}");
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
