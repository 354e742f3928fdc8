//! Keeps the scene's marks as its description has them, and outlines the character that was clicked.

use std::collections::BTreeMap;

use anyhow::Result;
use throng::glam::vec3;
use throng::{CharacterId, Mark, MarkId, Scene};

use crate::desc::{At, MarkDesc, SceneDesc};

#[derive(Default)]
pub struct StageMarks {
    /// What has been added to the scene, by its name in the description.
    described: BTreeMap<String, (MarkDesc, MarkId)>,
    clicked: Option<(CharacterId, MarkId)>,
}

impl StageMarks {
    /// Marks are drawn in the order in which they were added, which is that of their names. So any change adds all of them anew.
    pub(super) fn follow(&mut self, scene: &mut Scene, desc: &SceneDesc) -> Result<()> {
        if self.described.iter().map(|(name, (mark, _))| (name, mark)).eq(&desc.marks) {
            return Ok(());
        }
        self.outline_clicked(scene, None);
        std::mem::take(&mut self.described).into_values().try_for_each(|(_, id)| scene.remove_mark(id))?;
        for (name, mark) in &desc.marks {
            let id = mark.locate(scene.add_mark(mark.mark()?)).at(&["marks", name])?;
            self.described.insert(name.clone(), (mark.clone(), id));
        }
        Ok(())
    }

    /// Outlines this character and no other. A scene that has no room for another mark goes without.
    pub fn outline_clicked(&mut self, scene: &mut Scene, character: Option<CharacterId>) {
        if let Some((_, id)) = self.clicked.take_if(|(outlined, _)| Some(*outlined) != character) {
            scene.remove_mark(id).ok();
        }
        if let (None, Some(character)) = (self.clicked, character) {
            let outline = Mark::outline().only(character).with_color(vec3(1.0, 0.6, 0.05));
            self.clicked = scene.add_mark(outline).ok().map(|id| (character, id));
        }
    }
}
