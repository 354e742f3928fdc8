mod cleaning;
mod corpus;
mod figure;
mod naming;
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
        crate::import::Importer::new().load_bytes("character", throng_assets::CHARACTER_GLB, no_files).unwrap()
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

    fn on(&self, target: &Model) -> Self {
        Self::new(target, JointMap::guess(&self.model, target).retarget(self.clip).unwrap().to_clip())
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

fn furthest(one: &[Vec3], other: &[Vec3]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one.distance(*other)).fold(0.0, f32::max)
}
