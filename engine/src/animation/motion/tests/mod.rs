mod borrowing;
mod cleaning;
mod corpus;
mod figure;
mod inputs;
mod naming;
mod remake;
mod retargeting;

use std::sync::LazyLock;

use glam::Vec3;

use super::{Bone, JointMap, Motion};
use crate::animation::Pose;
use crate::model::{Clip, ClipId, Model};

/// The built-in character.
fn character() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
        crate::asset::import::Importer::new().load_bytes("character", throng_assets::CHARACTER_GLB, no_files).unwrap()
    });
    &MODEL
}

/// A model with one clip to look at.
struct Played {
    model: Model,
    clip: ClipId,
    map: JointMap,
}

impl Played {
    fn own(model: &Model, clip: ClipId) -> Self {
        Self { model: model.clone(), clip, map: JointMap::guess(model, model) }
    }

    fn new(model: &Model, clip: Clip) -> Self {
        let (model, clip) = model.with_clip(clip).unwrap();
        Self::own(&model, clip)
    }

    /// Retargeted as a humanoid's, even where the skeleton is the same.
    fn on(&self, target: &Model) -> Self {
        Self::new(
            target,
            JointMap::guess(&self.model, target).as_humanoid(&self.model.clips()[self.clip.index()]).unwrap().to_clip(),
        )
    }

    /// Through the one call that applications make.
    fn lent_to(&self, target: &Model) -> Self {
        let model = target.with_clips_from([&self.model]).unwrap();
        Self::own(&model, ClipId::new(target.clips().len() + self.clip.index()))
    }

    fn motion(&self) -> Motion {
        Motion::new(&self.model, self.clip).unwrap()
    }

    fn duration_s(&self) -> f32 {
        self.model.clips()[self.clip.index()].duration_s()
    }

    /// `steps` even steps from the start to the end.
    fn times_s(&self, steps: u16) -> impl Iterator<Item = f32> {
        (0..=steps).map(move |step| self.duration_s() * f32::from(step) / f32::from(steps))
    }

    fn place(&self, bone: Bone, time_s: f32) -> Vec3 {
        let pose = Pose::sample(&self.model, Some(self.clip), time_s);
        pose.model_from_joint[self.map.source(bone).unwrap().index()].translation.into()
    }

    fn joint(&self, name: &str, time_s: f32) -> Vec3 {
        let pose = Pose::sample(&self.model, Some(self.clip), time_s);
        pose.model_from_joint[self.model.joint(name).unwrap().index()].translation.into()
    }

    fn direction(&self, from: Bone, to: Bone, time_s: f32) -> Vec3 {
        (self.place(to, time_s) - self.place(from, time_s)).normalize()
    }

    fn skin(&self, time_s: f32) -> Vec<Vec3> {
        self.model.pose(self.clip, time_s).unwrap().parts.into_iter().flat_map(|part| part.positions).collect()
    }

    fn lowest(&self, time_s: f32) -> f32 {
        self.skin(time_s).iter().map(|vertex| vertex.y).fold(f32::MAX, f32::min)
    }
}

/// Not a number if any point is not, which no bound then admits.
fn furthest(one: &[Vec3], other: &[Vec3]) -> f32 {
    assert!(!one.is_empty() && one.len() == other.len(), "{} points against {}", one.len(), other.len());
    one.iter().zip(other).map(|(one, other)| one.distance(*other).abs()).max_by(f32::total_cmp).unwrap()
}

/// How far apart the joints of two models with the same list of joints get, in the course of the second's clip.
fn joint_gap(one: &Played, other: &Played) -> f32 {
    let places = |of: &Played| -> Vec<Vec3> {
        let poses = other.times_s(7).map(|time_s| Pose::sample(&of.model, Some(of.clip), time_s));
        poses.flat_map(|pose| pose.model_from_joint).map(|joint| joint.translation.into()).collect()
    };
    furthest(&places(one), &places(other))
}
