//! Animations as clips, in the file's order.

use glam::{Quat, Vec3};
use gltf::json::animation::{self, Animation, Channel, Property};
use gltf::json::validation::Checked;

use super::accessor::Accessor;
use super::buffers::File;
use super::document::{NO_NODE, get, named, valid};
use super::hierarchy::Hierarchy;
use crate::asset::import::error::{Result, Within, invalid};
use crate::model::{Clip, Interpolation, Keys, ModelBuilder, MorphId, Track};
use crate::{Progress, Transform};

/// Adds a clip for each animation. `morphs` holds the morphs of each node.
pub(super) fn read(
    file: &File,
    hierarchy: &Hierarchy,
    morphs: &[Vec<MorphId>],
    progress: &Progress,
    builder: &mut ModelBuilder,
) -> Result<()> {
    let animations = &file.root.animations;
    // Even an empty clip costs a pose to whatever plays or measures it.
    file.context
        .budget
        .add_data(animations.len(), file.root.nodes.len() * size_of::<Transform>())
        .within(|| "animations")?;
    for (index, json) in animations.iter().enumerate() {
        progress.report(index as f32 / animations.len() as f32)?;
        let element = named("animation", index, &json.name);
        let mut clip = Reader { file, hierarchy, morphs, json, element: &element, tracks: Vec::new() };
        for (index, channel) in json.channels.iter().enumerate() {
            clip.channel(channel).within(|| format!("{element}, channel {index}"))?;
        }
        builder.add_clip(Clip::new(json.name.clone().unwrap_or_else(|| format!("animation_{index}")), clip.tracks));
    }
    Ok(())
}

struct Reader<'a> {
    file: &'a File<'a>,
    hierarchy: &'a Hierarchy,
    morphs: &'a [Vec<MorphId>],
    json: &'a Animation,
    element: &'a str,
    tracks: Vec<Track>,
}

impl Reader<'_> {
    fn channel(&mut self, channel: &Channel) -> Result<()> {
        let node = channel.target.node.value();
        let (Checked::Valid(property), true) = (channel.target.path, node != NO_NODE) else {
            return self.leave_out("that drives no node's translation, rotation, scale or weights");
        };
        get(&self.file.root.nodes, channel.target.node, "target node")?;
        let sampler = get(&self.json.samplers, channel.sampler, "sampler")?;
        let Some(joint) = self.hierarchy.joints[node] else { return Ok(()) };
        let times_s = Accessor::new(self.file, sampler.input.value())?.read::<f32, 1>()?.into_flattened();
        if times_s.is_empty() {
            return self.leave_out("without keys");
        }
        let interpolation = match valid(sampler.interpolation, "interpolation")? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::CubicSpline,
        };
        let output = Accessor::new(self.file, sampler.output.value())?;
        let sampler = Sampler { interpolation, times_s, output };
        self.tracks.push(match property {
            Property::Translation => Track::Position(joint, sampler.keys(Vec3::from_array)?),
            Property::Scale => Track::Scale(joint, sampler.keys(Vec3::from_array)?),
            Property::Rotation => {
                Track::Rotation(joint, Sampler { output: output.fractions(), ..sampler }.keys(Quat::from_array)?)
            }
            Property::MorphTargetWeights => return self.weights(&self.morphs[node], &sampler),
        });
        Ok(())
    }

    /// One channel holds the weights of all a node's morphs, key by key.
    fn weights(&mut self, morphs: &[MorphId], sampler: &Sampler) -> Result<()> {
        if morphs.is_empty() {
            return self.leave_out("for the weights of a node without morph targets");
        }
        sampler.check_count(morphs.len())?;
        let values = sampler.output.fractions().read::<f32, 1>()?.into_flattened();
        self.file.context.budget.add_data(morphs.len(), size_of::<Track>() + size_of_val(&sampler.times_s[..]))?;
        for (target, &morph) in morphs.iter().enumerate() {
            let values = values[target..].iter().step_by(morphs.len()).copied().collect();
            self.tracks.push(Track::Morph(morph, Keys::new(sampler.interpolation, sampler.times_s.clone(), values)));
        }
        Ok(())
    }

    fn leave_out(&self, which: &str) -> Result<()> {
        self.file.context.warn(format!("{}: a channel {which} is left out", self.element));
        Ok(())
    }
}

struct Sampler<'a> {
    interpolation: Interpolation,
    times_s: Vec<f32>,
    output: Accessor<'a>,
}

impl Sampler<'_> {
    fn keys<T, const N: usize>(self, make: impl Fn([f32; N]) -> T) -> Result<Keys<T>> {
        self.check_count(1)?;
        Ok(Keys::new(self.interpolation, self.times_s, self.output.vectors(make)?))
    }

    fn check_count(&self, targets: usize) -> Result<()> {
        let (keys, found) = (self.times_s.len(), self.output.count());
        let needed = keys * targets * if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if found != needed {
            invalid!(Mismatch, "its sampler's output has {found} values, but its {keys} keys need {needed}");
        }
        Ok(())
    }
}
