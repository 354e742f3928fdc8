//! The MOTION section.

use glam::{Quat, Vec3};

use super::hierarchy::{Animated, Property};
use super::words::Words;
use crate::Transform;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, invalid};
use crate::asset::import::text;
use crate::model::{Interpolation, Keys, Track};

/// How many values are read between two checkpoints.
const CHECKPOINT_VALUES: usize = 1 << 14;

/// Reads what follows the word MOTION.
pub(super) fn read(context: &Context, words: &mut Words, joints: &[Animated]) -> Result<Vec<Track>> {
    let (frames, frame_time_s) = header(words)?;
    let columns: usize = joints.iter().map(|joint| joint.channels.len()).sum();
    let room = frames.min(words.max_words.checked_div(columns).unwrap_or(0));
    context.budget.add_data(room, joints.len() * size_of::<Transform>())?;
    let mut curves: Vec<Curves> = joints.iter().map(|joint| Curves::new(joint, room)).collect();
    let mut row = Vec::with_capacity(columns);
    let mut rows = 0;
    let mut values = 0;
    let mut lines = Lines::default();
    while let Some(word) = words.next() {
        if values % CHECKPOINT_VALUES == 0 {
            context.progress.report(rows as f32 / frames as f32)?;
        }
        if row.len() == columns {
            invalid!(Mismatch, "there are values, but no joint has a channel");
        }
        row.push(text::number(word)?);
        values += 1;
        lines.add_value(words, columns);
        if row.len() == columns {
            if rows < frames {
                add_frame(&row, joints, &mut curves);
            }
            rows += 1;
            row.clear();
        }
    }
    lines.check(words, frames, columns, values)?;
    if columns > 0 && rows < frames {
        invalid!(
            Truncated,
            "the file is truncated: {frames} frames of {columns} channels are declared, but it has {values} values"
        );
    } else if !row.is_empty() {
        invalid!(Mismatch, "the motion has {values} values, which do not make whole frames of {columns} channels");
    } else if rows > frames {
        context.warn(format!("there are {rows} frames, but {frames} are declared; the rest are left out"));
    }
    let times_s: Vec<f32> =
        (0..rows.min(frames)).map(|frame| (frame as f64 * f64::from(frame_time_s)) as f32).collect();
    Ok(joints.iter().zip(curves).flat_map(|(joint, curves)| curves.tracks(joint, &times_s)).flatten().collect())
}

/// How the values lie on lines. A frame can be wrapped, so only the whole section shows whether a line is wrong.
#[derive(Default)]
struct Lines {
    count: usize,
    values_on_line: usize,
    /// The first line that is not exactly one frame, and how many values it has.
    misfit: Option<(usize, usize)>,
}

impl Lines {
    fn add_value(&mut self, words: &Words, columns: usize) {
        self.values_on_line += 1;
        if words.is_at_line_end() {
            let values = std::mem::take(&mut self.values_on_line);
            self.count += 1;
            self.misfit = self.misfit.or((values != columns).then_some((words.line, values)));
        }
    }

    /// Refuses a line that is not one frame, if lines are meant to be frames. They are if there are as many lines as frames,
    /// or if that line is too long in a section whose values do not add up.
    fn check(&self, words: &mut Words, frames: usize, columns: usize, values: usize) -> Result<()> {
        let Some((line, found)) = self.misfit else { return Ok(()) };
        let is_cut = line == words.line && found < columns;
        let is_too_long = found > columns && !found.is_multiple_of(columns) && values != frames.saturating_mul(columns);
        if is_too_long || (self.count == frames && !is_cut) {
            words.line = line;
            invalid!(Mismatch, "the frame has {found} values, but the joints have {columns} channels");
        }
        Ok(())
    }
}

fn header(words: &mut Words) -> Result<(usize, f32)> {
    words.marks = &[':'];
    ["Frames", ":"].iter().try_for_each(|keyword| words.keyword(keyword))?;
    let frames = words.count("the number of frames")?;
    ["Frame", "Time", ":"].iter().try_for_each(|keyword| words.keyword(keyword))?;
    let frame_time_s = words.number("the frame time")?;
    if frames > 1 && frame_time_s <= 0.0 {
        invalid!(OutOfRange, "the frame time is {frame_time_s}, but must be more than 0");
    }
    words.marks = &[];
    Ok((frames, frame_time_s))
}

fn add_frame(mut row: &[f32], joints: &[Animated], curves: &mut [Curves]) {
    for (joint, curves) in joints.iter().zip(curves) {
        let (own, rest) = row.split_at(joint.channels.len());
        curves.add(joint, own);
        row = rest;
    }
}

/// One joint's values, frame by frame. A list stays empty if no channel drives it.
struct Curves {
    positions: Vec<Vec3>,
    rotations: Vec<Quat>,
    scales: Vec<Vec3>,
}

impl Curves {
    fn new(joint: &Animated, frames: usize) -> Self {
        let room = |wanted| if joint.channels.iter().any(|&(property, _)| property == wanted) { frames } else { 0 };
        Self {
            positions: Vec::with_capacity(room(Property::Position)),
            rotations: Vec::with_capacity(room(Property::Rotation)),
            scales: Vec::with_capacity(room(Property::Scale)),
        }
    }

    /// A position channel replaces that component of the offset, and rotations multiply in the order listed.
    fn add(&mut self, joint: &Animated, values: &[f32]) {
        let (mut position, mut rotation, mut scale) = (None, None, None);
        for (&(property, axis), &value) in joint.channels.iter().zip(values) {
            match property {
                Property::Position => position.get_or_insert(joint.offset)[axis] = value,
                Property::Scale => scale.get_or_insert(Vec3::ONE)[axis] = value,
                Property::Rotation => {
                    let turn = Quat::from_axis_angle(Vec3::AXES[axis], (value % 360.0).to_radians());
                    *rotation.get_or_insert(Quat::IDENTITY) *= turn;
                }
            }
        }
        self.positions.extend(position);
        self.rotations.extend(rotation);
        self.scales.extend(scale);
    }

    fn tracks(self, joint: &Animated, times_s: &[f32]) -> [Option<Track>; 3] {
        let Some(id) = joint.id else { return [None, None, None] };
        [
            keys(times_s, self.positions).map(|keys| Track::Position(id, keys)),
            keys(times_s, self.rotations).map(|keys| Track::Rotation(id, keys)),
            keys(times_s, self.scales).map(|keys| Track::Scale(id, keys)),
        ]
    }
}

fn keys<T>(times_s: &[f32], values: Vec<T>) -> Option<Keys<T>> {
    (!values.is_empty()).then(|| Keys::new(Interpolation::Linear, times_s.to_vec(), values))
}
