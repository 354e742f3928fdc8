//! How large a model is.

use throng::glam::Vec3;
use throng::model::ClipId;
use throng::{Model, PosedModel};

/// A box in model space.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

impl Extent {
    /// Around `points`; a unit box if they span nothing.
    pub fn of(points: impl Iterator<Item = Vec3>) -> Self {
        let grow = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
        let (low, high) = points.filter(|point| point.is_finite()).fold((Vec3::MAX, Vec3::MIN), grow);
        match (high - low).max_element() {
            longest if longest > 0.0 => Self { low, high },
            0.0 => Self { low: low - 0.5, high: high + 0.5 },
            _ => Self { low: Vec3::splat(-0.5), high: Vec3::splat(0.5) },
        }
    }

    /// Around what is drawn at `samples` moments of a clip, or at rest.
    pub fn of_model(model: &Model, clip: Option<ClipId>, samples: u32) -> Self {
        let at = |clip: ClipId, sample: u32| {
            model.pose(clip, model.clips()[clip.index()].duration_s() * sample as f32 / samples as f32)
        };
        let poses: Vec<PosedModel> = match clip {
            Some(clip) => (0..samples).filter_map(|sample| at(clip, sample)).collect(),
            None => vec![model.rest_pose()],
        };
        let parts = poses.iter().flat_map(|pose| pose.parts.iter().zip(model.parts()));
        Self::of(parts.flat_map(|(posed, part)| {
            model.meshes()[part.mesh.index()].indices.iter().map(|&at| posed.positions[at as usize])
        }))
    }

    pub fn size(self) -> Vec3 {
        self.high - self.low
    }

    /// The middle of its bottom face.
    pub fn foot(self) -> Vec3 {
        self.low.midpoint(self.high).with_y(self.low.y)
    }
}
