//! Adds clips to a model: a single one, or all those of other files.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{Vec3, vec3};
use rayon::prelude::*;

use super::map::Transfer;
use super::{Bone, JointMap, MotionError, Side};
use crate::animation::Pose;
use crate::model::{Clip, ClipId, JointId, Model, ModelBuilder, ModelError};
use crate::text::{listed, quoted};

impl Model {
    /// A copy of the model with `clip` after its own clips, and that clip's id. The model's other ids stay valid. To add
    /// many clips with one copy, start a [`ModelBuilder`] from the model.
    ///
    /// A clip that came out of another model is bound by the names of its joints and morphs, and the error names those
    /// that cannot be. Only [`with_clips_from`](Self::with_clips_from) and a [`JointMap`] retarget.
    pub fn with_clip(&self, clip: Clip) -> Result<(Self, ClipId), ModelError> {
        let mut builder = ModelBuilder::from(self);
        let clip = builder.add_clip(clip);
        Ok((builder.build()?, clip))
    }

    /// A copy of the model with the clips of `sources` after its own, in order, but for empty ones. The model's ids stay valid.
    ///
    /// On the same skeleton, humanoid or not, a clip is bound by name and keeps its keys. Between other humanoids it is
    /// [retargeted](JointMap::retarget). What can be neither is an error that names the joints.
    ///
    /// If just one of a source's clips moves, it takes the name of its file: `run.glb` adds `run`. An earlier clip that
    /// has a new clip's name gives it up and gets a number, as in `Walk.001`.
    ///
    /// ```no_run
    /// use throng::import::load;
    ///
    /// let knight = load("Knight.glb")?.with_clips_from([&load("dance.bvh")?, &load("fights.glb")?])?;
    /// let dance = knight.clip("dance")?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_clips_from<'a>(&self, sources: impl IntoIterator<Item = &'a Self>) -> Result<Self, MotionError> {
        let sources = Vec::from_iter(sources);
        let target = self.with_scale_joints_of(&sources)?;
        let mut builder = ModelBuilder::from(&target);
        builder.begin_borrowed_clips();
        for source in sources {
            add_clips(&mut builder, source, &target)?;
        }
        let model = builder.build()?;
        let has_root_motion = !self.root_path(ClipId::new(0)).is_empty();
        Ok(if has_root_motion { model.with_found_root_motion() } else { model })
    }
}

fn add_clips(builder: &mut ModelBuilder, source: &Model, target: &Model) -> Result<(), MotionError> {
    if source.clips().is_empty() {
        return Err(MotionError::NoClips { model: source.name().to_owned() });
    }
    let map = JointMap::guess(source, target);
    // Many FBX files begin with an empty take.
    let has_tracks = |clip: &usize| !source.clips()[*clip].tracks.is_empty();
    let mut indices: Vec<_> = (0..source.clips().len()).filter(has_tracks).collect();
    if indices.is_empty() {
        indices.push(0);
    }
    let names = clip_names(source, &indices);
    let transfers: Vec<_> = indices.par_iter().map(|&index| map.transfer(ClipId::new(index))).collect();
    make_room_for(&names, builder.clips_mut());
    let mut all_left_out = Vec::new();
    for (index, (transfer, name)) in indices.into_iter().zip(transfers.into_iter().zip(names)) {
        let tracks = match transfer? {
            Transfer::ByName { clip, left_out } => {
                all_left_out.extend(left_out);
                clip.tracks
            }
            Transfer::Retargeted(motion) => motion.clip.tracks,
        };
        let clip = builder.add_clip(Clip::new(name, tracks));
        let path = source.root_path(ClipId::new(index));
        if !path.is_empty() {
            // The third component is a turn, which is the same at any size.
            let scale = travel_scale(&map, source, target);
            builder.set_root_path(clip, path.iter().map(|&sum| sum * vec3(scale, scale, 1.0)).collect());
        }
    }
    all_left_out.sort();
    all_left_out.dedup();
    if !all_left_out.is_empty() {
        let (file, names) = (quoted(source.name()), listed(&all_left_out));
        builder.add_warning(&format!("the clips of {file} also move {names}, which this model lacks"));
    }
    Ok(())
}

/// The names that a source's clips get. Motion libraries give every clip the same name, such as `mixamo.com`, and some
/// add a still T-pose to each file, so a file's only moving clip is named after the file.
fn clip_names(source: &Model, indices: &[usize]) -> Vec<String> {
    let mut names: Vec<_> = indices.iter().map(|&clip| source.clips()[clip].name.clone()).collect();
    let moving: Vec<_> =
        (0..names.len()).filter(|&clip| names.len() == 1 || source.clips()[indices[clip]].moves()).collect();
    if let (&[only], Some(stem)) = (&moving[..], Path::new(source.name()).file_stem()) {
        let name = stem.to_string_lossy().into_owned();
        names.iter_mut().filter(|other| **other == name).for_each(|other| other.push_str(".still"));
        names[only] = name;
    }
    names
}

/// Appends a number to each of the `earlier` clips that has one of the new `names`.
fn make_room_for(names: &[String], earlier: &mut [Clip]) {
    let wanted: HashSet<_> = names.iter().collect();
    let mut taken: HashSet<_> = earlier.iter().map(|clip| clip.name.clone()).chain(names.iter().cloned()).collect();
    let mut last_numbers = HashMap::<String, usize>::new();
    for clip in earlier.iter_mut().filter(|clip| wanted.contains(&clip.name)) {
        let (stem, number) = (clip.name.clone(), last_numbers.entry(clip.name.clone()).or_default());
        while !taken.insert(clip.name.clone()) {
            *number += 1;
            clip.name = format!("{stem}.{number:03}");
        }
    }
}

/// The ratio of the target's size to the source's: by the length of a leg or, without one, by the skeleton's height.
fn travel_scale(map: &JointMap, source: &Model, target: &Model) -> f32 {
    let measure = |model: &Model, leg: Option<[JointId; 3]>| {
        let joints = Pose::sample(model, None, 0.0).model_from_joint;
        let heights = || joints.iter().map(|joint| joint.translation.y);
        match leg.map(|leg| leg.map(|joint| Vec3::from(joints[joint.index()].translation))) {
            Some([hip, knee, ankle]) => hip.distance(knee) + knee.distance(ankle),
            None => heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min),
        }
    };
    let leg = |joint: fn(&JointMap, Bone) -> Option<JointId>| {
        let [hip, knee, ankle] = Bone::leg(Side::Left).map(|bone| joint(map, bone));
        Some([hip?, knee?, ankle?])
    };
    let (source_leg, target_leg) = leg(JointMap::source).zip(leg(JointMap::target)).unzip();
    Some(measure(target, target_leg) / measure(source, source_leg)).filter(|scale| scale.is_normal()).unwrap_or(1.0)
}
