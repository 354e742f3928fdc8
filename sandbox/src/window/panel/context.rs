//! What the panel shows and edits.

use throng::Renderer;

use crate::window::editor::Editor;
use crate::window::selection::Selection;

/// The window's own settings, which are not a part of the scene. The panel and the keys both set them.
pub struct Toggles {
    pub vsync: bool,
    /// Whether RenderDoc is to capture the next frame.
    pub capture: bool,
    pub freeze_culling: bool,
}

pub struct PanelContext<'a> {
    pub editor: &'a mut Editor,
    pub renderer: &'a Renderer,
    pub toggles: &'a mut Toggles,
    pub selection: &'a mut Option<Selection>,
}
