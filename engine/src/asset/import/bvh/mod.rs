//! Biovision motion capture: a skeleton and one clip.

mod hierarchy;
mod motion;
mod words;

use super::context::Context;
use super::error::{Result, Within};
use crate::model::{Clip, ModelBuilder};

pub(super) fn read(context: &Context, name: &str, text: &str, builder: &mut ModelBuilder) -> Result<()> {
    let mut words = words::Words::new(text);
    let read = hierarchy::read(context, &mut words, builder)
        .and_then(|joints| joints.map(|joints| motion::read(context, &mut words, &joints)).transpose());
    if let Some(tracks) = read.within(|| format!("line {}", words.line))? {
        builder.add_clip(Clip::new(name, tracks));
    } else {
        context.warn("the file has no MOTION section, and may be truncated; only its skeleton is read");
    }
    Ok(())
}
