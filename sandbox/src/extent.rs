//! Bounding boxes of posed models.

use throng::glam::Vec3;
use throng::model::{ClipId, Topology};
use throng::{Model, PosedModel};

/// A box in model space.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

impl Extent {
    /// Stands in for the box of a model that spans nothing.
    pub const UNIT: Self = Self { low: Vec3::splat(-0.5), high: Vec3::splat(0.5) };

    /// The box around `points`, if they span anything.
    pub fn of(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        let grow = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
        let (low, high) = points.filter(|point| point.is_finite()).fold((Vec3::MAX, Vec3::MIN), grow);
        ((high - low).max_element() > 0.0).then_some(Self { low, high })
    }

    /// The box around all that a pose shows. Parts that are hidden by a scale of 0 do not count.
    pub fn of_pose(model: &Model, pose: &PosedModel) -> Option<Self> {
        Self::of(shown(model, pose, true))
    }

    /// The boxes around the surface at several times of a clip, or at rest. There is at least one. Lines and
    /// points count only if there is no surface, since they are often an exporter's helpers.
    pub fn through(model: &Model, clip: Option<ClipId>) -> Vec<Self> {
        Self::in_steps(model, clip, 11)
    }

    /// As [`through`](Self::through), with this many steps from the clip's start to its end.
    pub fn in_steps(model: &Model, clip: Option<ClipId>, steps: u8) -> Vec<Self> {
        let of = |pose: PosedModel| Self::of(shown(model, &pose, false)).or_else(|| Self::of_pose(model, &pose));
        let at = |clip: ClipId, sample| {
            model.pose(clip, model.clips()[clip.index()].duration_s() * f32::from(sample) / f32::from(steps))
        };
        let samples: Vec<_> = (0..=steps).filter_map(|sample| of(at(clip?, sample)?)).collect();
        if samples.is_empty() { vec![of(model.rest_pose()).unwrap_or(Self::UNIT)] } else { samples }
    }

    /// The box of median size, which a clip's travel or its growing from nothing does not affect.
    pub fn typical(samples: &[Self]) -> Self {
        let mut sorted = samples.to_vec();
        sorted.sort_by(|a, b| a.longest_side().total_cmp(&b.longest_side()));
        sorted[sorted.len() / 2]
    }

    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The same box, moved so that its [`foot`](Self::foot) is here.
    pub fn stood_at(self, foot: Vec3) -> Self {
        Self { low: self.low + foot - self.foot(), high: self.high + foot - self.foot() }
    }

    pub fn size(self) -> Vec3 {
        self.high - self.low
    }

    pub fn longest_side(self) -> f32 {
        self.size().max_element()
    }

    /// The middle of its bottom face.
    pub fn foot(self) -> Vec3 {
        self.low.midpoint(self.high).with_y(self.low.y)
    }
}

/// With a wardrobe, one look stands for all. Together its parts may reach much farther than anyone's do.
fn shown<'a>(model: &'a Model, pose: &'a PosedModel, hairlines: bool) -> impl Iterator<Item = Vec3> + 'a {
    model.parts_of_look(0).into_iter().flat_map(move |part| {
        let (posed, mesh) = (&pose.parts[part.index()], &model.meshes()[model.parts()[part.index()].mesh.index()]);
        let place = |at: &u32| posed.positions[*at as usize];
        let shows = move |corners: &&[u32]| match mesh.topology {
            Topology::Triangles => corners.iter().any(|corner| place(corner) != place(&corners[0])),
            Topology::Lines | Topology::Points => hairlines,
        };
        mesh.indices.chunks(mesh.topology.corners()).filter(shows).flatten().map(place)
    })
}

#[cfg(test)]
mod tests {
    use throng::Transform;
    use throng::model::{Binding, Clip, Interpolation, Joint, Keys, Mesh, ModelBuilder, Part, Track};

    use super::*;

    #[test]
    fn growing_from_nothing_and_a_hidden_prop_do_not_change_a_model_s_size() {
        let mut builder = ModelBuilder::new("pop");
        let mesh = builder.add_mesh(Mesh::triangles("", Vec3::AXES.to_vec(), vec![0, 1, 2]));
        let joints = [Transform::IDENTITY, Transform::at(Vec3::Y * -30.0).with_scale(0.0)]
            .map(|rest| builder.add_joint(Joint::new("", None, rest)));
        joints.iter().for_each(|&joint| builder.add_part(Part::new(mesh, Binding::Rigid(joint))));
        let keys = Keys::new(Interpolation::Linear, vec![0.0, 0.2, 1.0], [0.001, 2.0, 2.0].map(Vec3::splat).to_vec());
        let clip = builder.add_clip(Clip::new("grow", vec![Track::Scale(joints[0], keys)]));
        let typical = Extent::typical(&Extent::through(&builder.build().unwrap(), Some(clip)));
        assert!(typical.low == Vec3::ZERO && typical.high.abs_diff_eq(Vec3::splat(2.0), 1e-5), "{typical:?}");
    }
}
