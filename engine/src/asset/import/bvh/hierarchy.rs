//! The HIERARCHY section.

use glam::Vec3;

use super::words::Words;
use crate::Transform;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, invalid};
use crate::model::{Joint, JointId, ModelBuilder};
use crate::text::quoted;

/// Position, rotation and scale on three axes each.
const MAX_CHANNELS: usize = 9;

/// A joint, and its columns in each frame.
pub(super) struct Animated {
    /// `None` for an end site.
    pub id: Option<JointId>,
    pub offset: Vec3,
    /// What each column drives: a property, and its axis.
    pub channels: Vec<(Property, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

/// Reads up to and including the word MOTION. Returns the joints that have channels, in the order of their columns, or
/// `None` if the file ends with its skeleton.
pub(super) fn read(context: &Context, words: &mut Words, builder: &mut ModelBuilder) -> Result<Option<Vec<Animated>>> {
    let (mut joints, mut animated) = (Vec::<Joint>::new(), Vec::new());
    // What each open brace belongs to: a joint, or `None` for an end site.
    let mut open: Vec<Option<usize>> = Vec::new();
    let has_motion = loop {
        let word =
            if open.is_empty() && !joints.is_empty() { words.next() } else { Some(words.need("a joint's end")?) };
        let Some(word) = word else { break false };
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            ("HIERARCHY", None) => {}
            ("MOTION", None) if !joints.is_empty() => break true,
            ("ROOT", None) | ("JOINT", Some(Some(_))) => {
                context.budget.add_joints(1)?;
                let parent = open.last().copied().flatten().map(JointId::new);
                open.push(Some(joints.len()));
                joints.push(Joint::new(opening(words)?, parent, Transform::IDENTITY));
            }
            ("END" | "ENDSITE", Some(Some(_))) => {
                opening(words)?;
                open.push(None);
            }
            ("OFFSET", Some(owner)) => {
                let mut offset = Vec3::ZERO;
                for axis in 0..3 {
                    offset[axis] = words.number("an offset")?;
                }
                if let Some(joint) = owner {
                    joints[joint].rest.position = offset;
                }
            }
            ("CHANNELS", Some(owner)) => {
                if owner.is_none() {
                    context.warn("an end site has channels, which are left out");
                }
                animated.push((owner, channels(context, words)?));
            }
            ("}", Some(_)) => drop(open.pop()),
            (_, None) => invalid!(Syntax, "expected ROOT or MOTION, but found {}", quoted(word)),
            _ => invalid!(Syntax, "expected OFFSET, CHANNELS, JOINT, End Site or }}, but found {}", quoted(word)),
        }
    };
    let offsets: Vec<_> = joints.iter().map(|joint| joint.rest.position).collect();
    let ids: Vec<_> = joints.into_iter().map(|joint| builder.add_joint(joint)).collect();
    let animated = animated.into_iter().map(|(joint, channels)| Animated {
        id: joint.map(|joint| ids[joint]),
        offset: joint.map_or(Vec3::ZERO, |joint| offsets[joint]),
        channels,
    });
    Ok(has_motion.then(|| animated.collect()))
}

/// A name and the brace after it.
fn opening<'a>(words: &mut Words<'a>) -> Result<&'a str> {
    let name = words.name();
    words.keyword("{").map(|()| name)
}

fn channels(context: &Context, words: &mut Words) -> Result<Vec<(Property, usize)>> {
    context.checkpoint()?;
    context.budget.add_data(1, size_of::<Animated>())?;
    let count = words.count("the number of channels")?;
    if count > MAX_CHANNELS {
        invalid!(OutOfRange, "a joint cannot have {count} channels: there are only {MAX_CHANNELS}");
    }
    (0..count).map(|_| channel(words.need("a channel")?)).collect()
}

fn channel(word: &str) -> Result<(Property, usize)> {
    Ok(match word.to_ascii_lowercase().as_bytes() {
        [axis @ b'x'..=b'z', rest @ ..] if rest == b"position" => (Property::Position, usize::from(axis - b'x')),
        [axis @ b'x'..=b'z', rest @ ..] if rest == b"rotation" => (Property::Rotation, usize::from(axis - b'x')),
        [axis @ b'x'..=b'z', rest @ ..] if rest == b"scale" => (Property::Scale, usize::from(axis - b'x')),
        _ => invalid!(Syntax, "expected a channel such as Xposition or Zrotation, but found {}", quoted(word)),
    })
}
