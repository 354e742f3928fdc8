//! Marks

use throng::Mark;

use crate::boundary::prelude::*;

/// What a mark draws.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongMarkKind {
    /// A line around what shows of a character and of its attachments.
    Outline,
    /// A circle on the floor around it.
    Ring,
    /// A bar over its head.
    Bar,
}

/// A mark on everyone whose graph has the parameters that it names, while its conditions hold.
#[repr(C)]
pub struct ThrongMarkDesc {
    pub struct_size: usize,
    pub kind: Raw<ThrongMarkKind>,
    /// Conditions as a transition has them, such as "selected" or "health < 1". Those that are not null must all hold.
    pub when: [In<c_char>; 4],
    /// For a bar, the name of the float that fills it.
    pub value: In<c_char>,
    /// The only character that may have it. Default: any.
    pub character: ThrongCharacter,
    /// Default white, and green for a bar.
    pub color: ThrongVec3,
    /// The part of a bar that is not filled. Default dark grey.
    pub empty_color: ThrongVec3,
    /// The value that fills a bar. Default 1.
    pub full: f32,
    /// A line's width or a bar's height. Default 2, and 4 for a bar.
    pub width_px: f32,
    /// A ring's diameter or a bar's length. Default: by the character's size.
    pub size_m: f32,
    /// Where it has faded out. Default: by the character's size on screen.
    pub range_m: f32,
}

impl ThrongMarkDesc {
    fn get(&self) -> Result<Mark> {
        let kinds = [ThrongMarkKind::Outline, ThrongMarkKind::Ring, ThrongMarkKind::Bar];
        let mut mark = match self.kind.choose("kind", kinds.map(|kind| (kind, kind)))? {
            ThrongMarkKind::Outline => Mark::outline(),
            ThrongMarkKind::Ring => Mark::ring(),
            ThrongMarkKind::Bar => Mark::bar(self.value.text("value")?),
        };
        for condition in &self.when {
            mark.when.extend(condition.optional_text("when")?.map(str::to_owned));
        }
        mark.character = (self.character.id != 0).then(|| self.character.into());
        mark.color = self.color.or(mark.color);
        mark.empty_color = self.empty_color.or(mark.empty_color);
        mark.full = self.full.or(mark.full);
        mark.width_px = self.width_px.or(mark.width_px);
        mark.size_m = self.size_m.given();
        mark.range_m = self.range_m.given();
        Ok(mark)
    }
}

/// Adds a mark, for any number of characters. A scene has at most 16. If any graph is running, one must suit it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_mark_add(
    scene: ThrongScene,
    desc: In<ThrongMarkDesc>,
    out_mark: Out<ThrongMark>,
) -> ThrongResult {
    call(|| {
        let (mark, out) = (desc.desc("desc")?.get()?, out_mark.one("out_mark")?);
        out.set(scene.with(|scene| scene.add_mark(mark))?.into())
    })
}

/// Changes a mark.
#[unsafe(no_mangle)]
pub extern "C" fn throng_mark_set(scene: ThrongScene, mark: ThrongMark, desc: In<ThrongMarkDesc>) -> ThrongResult {
    call(|| {
        let changed = desc.desc("desc")?.get()?;
        scene.with(|scene| scene.set_mark(mark.into(), changed))
    })
}

/// Removes a mark.
#[unsafe(no_mangle)]
pub extern "C" fn throng_mark_remove(scene: ThrongScene, mark: ThrongMark) -> ThrongResult {
    call(|| scene.with(|scene| scene.remove_mark(mark.into())))
}
