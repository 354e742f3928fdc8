//! Takes (animation stacks), baked into linear keys.

use glam::{Quat, Vec3};

use super::convert::{quat, vec3};
use super::document::{allocator, fault};
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, Within};
use crate::model::{Clip, Interpolation, JointId, Keys, MorphId, Track};
use crate::text::label;
use crate::{Progress, Transform};

/// Cubic curves and Euler angles are sampled this often. Curves that already have a key at each frame keep those.
const SAMPLES_PER_S: f64 = 120.0;
/// The most samples between two keys. With fewer, a slow turn of many seconds cuts its corners.
const MAX_SAMPLES_PER_KEY: usize = 1024;

/// A take before the joints are numbered.
pub(super) struct Take {
    name: String,
    pub nodes: Vec<NodeKeys>,
    /// Each blend channel's id among the scene's elements, and its weight.
    pub weights: Vec<(u32, Keys<f32>)>,
}

pub(super) struct NodeKeys {
    /// Its index among the scene's nodes.
    pub node: usize,
    position: Keys<Vec3>,
    rotation: Keys<Quat>,
    pub scale: Keys<Vec3>,
}

/// Every take in the file's order, the empty ones too.
pub(super) fn bake(context: &Context, scene: &ufbx::Scene, progress: &Progress) -> Result<Vec<Take>> {
    let count = scene.anim_stacks.len();
    // Baking a take visits every element, and even an empty clip costs a pose to whatever plays or measures it.
    context.budget.add_data(count, scene.elements.len() * size_of::<Transform>()).within(|| "takes")?;
    let bake = |(index, stack): (usize, &ufbx::AnimStack)| {
        progress.report(index as f32 / count as f32)?;
        let name =
            if stack.element.name.is_empty() { format!("animation_{index}") } else { stack.element.name.to_string() };
        bake_one(context, scene, stack, name).within(|| label("take", index, &stack.element.name))
    };
    (&scene.anim_stacks).into_iter().enumerate().map(bake).collect()
}

fn bake_one(context: &Context, scene: &ufbx::Scene, stack: &ufbx::AnimStack, name: String) -> Result<Take> {
    let options = ufbx::BakeOpts {
        resample_rate: SAMPLES_PER_S,
        max_keyframe_segments: MAX_SAMPLES_PER_KEY,
        temp_allocator: allocator(context),
        result_allocator: allocator(context),
        ..ufbx::BakeOpts::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| fault(context, &error))?;
    context.budget.add_data(baked.metadata.result_memory_used, 1)?;
    let span = if stack.time_begin < stack.time_end {
        Span { begin_s: stack.time_begin, end_s: stack.time_end }
    } else {
        Span { begin_s: baked.key_time_min, end_s: baked.key_time_max.max(baked.key_time_min) }
    };
    let vectors =
        |keys: &[ufbx::BakedVec3]| span.keys(keys.iter().map(|key| (key.time, vec3(key.value))).collect(), Vec3::lerp);
    let node_keys = |node: &ufbx::BakedNode| NodeKeys {
        node: node.typed_id as usize,
        position: vectors(&node.translation_keys),
        rotation: span.keys(node.rotation_keys.iter().map(|key| (key.time, quat(key.value))).collect(), Quat::slerp),
        scale: vectors(&node.scale_keys),
    };
    let weight_keys = |element: &ufbx::BakedElement| {
        let percent = element.props.iter().find(|property| property.name == "DeformPercent")?;
        let keys = percent.keys.iter().map(|key| (key.time, key.value.x as f32 / 100.0));
        Some((element.element_id, span.keys(keys.collect(), glam::FloatExt::lerp)))
    };
    Ok(Take {
        name,
        nodes: baked.nodes.iter().map(node_keys).collect(),
        weights: baked.elements.iter().filter_map(weight_keys).collect(),
    })
}

/// The stretch of the file's time that a take plays. Its curves may go on before and after it.
#[derive(Clone, Copy)]
struct Span {
    begin_s: f64,
    end_s: f64,
}

impl Span {
    /// The keys within it, with one at each of its ends, and timed from its start.
    fn keys<T: Copy>(self, keys: Vec<(f64, T)>, blend: impl Fn(T, T, f32) -> T) -> Keys<T> {
        let sample = |time_s: f64| {
            let next = keys.partition_point(|key| key.0 <= time_s);
            let value = match (keys[..next].last(), keys.get(next)) {
                (Some(from), Some(to)) if from.0 < time_s => {
                    blend(from.1, to.1, ((time_s - from.0) / (to.0 - from.0)) as f32)
                }
                (from, to) => from.or(to)?.1,
            };
            Some((time_s, value))
        };
        let inner = keys.iter().copied().filter(|key| self.begin_s < key.0 && key.0 < self.end_s);
        let all = sample(self.begin_s).into_iter().chain(inner).chain(sample(self.end_s));
        let (times_s, values) = all.map(|(time_s, value)| ((time_s - self.begin_s) as f32, value)).unzip();
        Keys::new(Interpolation::Linear, times_s, values)
    }
}

impl Take {
    /// What has no joint or no morph is left out.
    pub fn into_clip(
        self,
        joint_of: impl Fn(usize) -> Option<JointId>,
        morph_of: impl Fn(u32) -> Option<MorphId>,
    ) -> Clip {
        let mut tracks = Vec::new();
        for NodeKeys { node, position, rotation, scale } in self.nodes {
            let Some(joint) = joint_of(node) else { continue };
            tracks.extend([
                Track::Position(joint, position),
                Track::Rotation(joint, rotation),
                Track::Scale(joint, scale),
            ]);
        }
        tracks.extend(
            self.weights.into_iter().filter_map(|(channel, keys)| Some(Track::Morph(morph_of(channel)?, keys))),
        );
        tracks.retain(|track| !track.times_s().is_empty());
        // Exporters bake every property of every joint at every frame, and most never change.
        for track in tracks.iter_mut().filter(|track| !track.varies()) {
            match track {
                Track::Position(_, keys) | Track::Scale(_, keys) => *keys = Keys::constant(keys.values[0]),
                Track::Rotation(_, keys) => *keys = Keys::constant(keys.values[0]),
                Track::Morph(_, keys) => *keys = Keys::constant(keys.values[0]),
            }
        }
        Clip::new(self.name, tracks)
    }
}
