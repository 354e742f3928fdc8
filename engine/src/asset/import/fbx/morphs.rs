//! Blend channels as morphs, and their shapes as sparse targets.
//!
//! A channel with in-between shapes passes through each on its way to the full one. Its own target is the straight way to the full
//! shape, and each in-between becomes a corrective morph for its difference from that.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::convert::vec3;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, invalid};
use crate::model::{ModelBuilder, Morph, MorphId, MorphStop};
use crate::text::quoted;

/// What a target adds to the position and the normal of each control point that it moves.
pub(super) type Offsets = BTreeMap<u32, [Vec3; 2]>;

pub(super) struct Target {
    pub morph: MorphId,
    pub offsets: Offsets,
}

/// The targets of each channel, by its id among the scene's elements. The first is its own.
pub(super) struct Morphs(HashMap<u32, Vec<Target>>);

impl Morphs {
    pub fn read(context: &Context, scene: &ufbx::Scene, builder: &mut ModelBuilder) -> Result<Self> {
        let mut channels = HashMap::new();
        for deformer in &scene.blend_deformers {
            // Maya calls the target "smile" of the deformer "face" "face.smile".
            let prefix = format!("{}.", deformer.element.name);
            for channel in &deformer.channels {
                if let std::collections::hash_map::Entry::Vacant(entry) = channels.entry(channel.element.element_id) {
                    let name = channel.element.name.strip_prefix(&prefix).unwrap_or(&channel.element.name);
                    entry.insert(add_channel(context, name, channel, builder)?);
                }
            }
        }
        Ok(Self(channels))
    }

    pub fn id_of(&self, channel: u32) -> Option<MorphId> {
        Some(self.0.get(&channel)?.first()?.morph)
    }

    /// How many in-between shapes a channel has.
    pub fn in_between_count(&self, channel: u32) -> usize {
        self.0.get(&channel).map_or(0, |targets| targets.len() - 1)
    }

    pub fn targets_of(&self, mesh: &ufbx::Mesh) -> impl Iterator<Item = &Target> {
        let channels = mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels);
        channels.filter_map(|channel| self.0.get(&channel.element.element_id)).flatten()
    }
}

fn add_channel(
    context: &Context,
    name: &str,
    channel: &ufbx::BlendChannel,
    builder: &mut ModelBuilder,
) -> Result<Vec<Target>> {
    context.checkpoint()?;
    let mut shapes: Vec<(f32, &ufbx::BlendShape)> =
        channel.keyframes.iter().map(|key| (key.target_weight as f32, &*key.shape)).collect();
    shapes.retain(|(weight, _)| weight.is_normal());
    shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
    shapes.dedup_by_key(|(weight, _)| *weight);
    if shapes.len() >= Morph::MAX_STOPS {
        invalid!(
            OutOfRange,
            "blend channel {} has {} shapes, and the most is {}",
            quoted(name),
            shapes.len(),
            Morph::MAX_STOPS - 1
        );
    }
    context.budget.add_data(shapes.len() + 1, size_of::<Morph>() + name.len())?;

    let (mut morph, mut own, mut correctives) = (Morph::new(name, channel.weight as f32), Offsets::new(), Vec::new());
    if let Some((&(full_weight, full), in_betweens)) = shapes.split_last() {
        add_shape(context, &mut own, full, 1.0 / full_weight)?;
        for &(weight, shape) in in_betweens {
            let mut offsets = Offsets::new();
            add_shape(context, &mut offsets, shape, 1.0)?;
            add_shape(context, &mut offsets, full, -weight / full_weight)?;
            let corrective = builder.add_morph(Morph::new(format!("{name}@{:.0}%", 100.0 * weight), 0.0));
            morph.stops.push(MorphStop { weight, corrective: Some(corrective) });
            correctives.push(Target { morph: corrective, offsets });
        }
        if !in_betweens.is_empty() {
            morph.stops.extend([0.0, full_weight].map(|weight| MorphStop { weight, corrective: None }));
            morph.stops.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        }
    }
    Ok(std::iter::once(Target { morph: builder.add_morph(morph), offsets: own }).chain(correctives).collect())
}

fn add_shape(context: &Context, offsets: &mut Offsets, shape: &ufbx::BlendShape, weight: f32) -> Result<()> {
    context.budget.add_data(shape.num_offsets, size_of::<(u32, [Vec3; 2])>())?;
    for (at, (&point, &position)) in shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate() {
        let weight = weight * shape.offset_weights.get(at).map_or(1.0, |&painted| painted as f32);
        let normal = shape.normal_offsets.get(at).map(|&normal| vec3(normal)).filter(|normal| normal.is_finite());
        let added = [vec3(position), normal.unwrap_or_default()];
        // Some exporters list every point of the mesh.
        if added != [Vec3::ZERO; 2] {
            let sums = offsets.entry(point).or_default();
            *sums = [0, 1].map(|attribute| sums[attribute] + weight * added[attribute]);
        }
    }
    Ok(())
}
