//! Depth 3: your own pipelines
//!
//! Your vertex shader includes throng_vertex.glsl, and has no vertex input. Compile it again when you upgrade Throng.

use std::ffi::CString;
use std::sync::LazyLock;

use throng::embed::{Draw, IndirectDraws, Recording, ShadowView, VERTEX_BINDINGS, VERTEX_GLSL};

use super::frame::record_view;
use super::material::ThrongVkMaterial;
use super::types::*;
use super::view::ThrongView;
use crate::boundary::prelude::*;

/// How many storage buffers throng_vertex.glsl declares.
pub const THRONG_VERTEX_BINDINGS: usize = 10;

/// The most views from lights in one call.
pub const THRONG_MAX_SHADOW_VIEWS: usize = 16;

const _: () = assert!(THRONG_VERTEX_BINDINGS == VERTEX_BINDINGS as usize);

/// A view from a light. Everyone within its sides casts, so if it is orthographic, clamp their depth.
#[repr(C)]
pub struct ThrongShadowView {
    pub clip_from_world: ThrongMat4,
    /// That of its map, which the casters' LODs follow.
    pub width: u32,
    pub height: u32,
}

/// The views to skin for.
#[repr(C)]
pub struct ThrongVkSkinDesc {
    pub struct_size: usize,
    pub commands: VkCommandBuffer,
    /// With the size of its picture.
    pub view: ThrongView,
    pub width: u32,
    pub height: u32,
    pub shadow_views: In<ThrongShadowView>,
    pub shadow_view_count: usize,
    /// Makes throng_previous_position() work.
    pub motion: Raw<bool>,
}

/// The arguments of one vkCmdDrawIndexedIndirect.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongVkIndirect {
    pub buffer: VkBuffer,
    pub offset: u64,
    pub count: u32,
    pub stride: u32,
}

/// All of one model's surfaces that can be drawn with one pipeline and one set of textures. Its buffers are ready for
/// any command to read. What they hold lasts until the renderer records again, and the handles until the frame has
/// finished.
#[repr(C)]
pub struct ThrongVkDraw {
    pub struct_size: usize,
    /// 0 for a level's scenery.
    pub model: ThrongModel,
    /// Among that model's draws. It is the same in every frame, so the two are a key for a pipeline and its textures.
    pub index: u32,
    /// Front faces are counter-clockwise under throng_view_get_matrix().
    pub topology: VkPrimitiveTopology,
    pub material: ThrongVkMaterial,
    /// To be bound whole, as storage buffers, at the bindings from 0.
    pub buffers: [VkBuffer; THRONG_VERTEX_BINDINGS],
    /// Of VK_INDEX_TYPE_UINT32, from offset 0.
    pub indices: VkBuffer,
    /// What the camera sees.
    pub camera: ThrongVkIndirect,
    /// What casts into each of the shadow views.
    pub shadows: [ThrongVkIndirect; THRONG_MAX_SHADOW_VIEWS],
}

/// The text of throng_vertex.glsl, which is also installed in share/throng.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vertex_glsl() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| CString::new(VERTEX_GLSL).unwrap_or_default());
    TEXT.as_ptr()
}

/// Selects, poses and skins everyone in view, and draws nothing. Get and record the draws before your next throng_vk_
/// call that is not throng_vk_get_draw().
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_skin(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    desc: In<ThrongVkSkinDesc>,
    out_draw_count: Out<usize>,
) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_draw_count.one("out_draw_count")?);
        renderer.with_state(|state| {
            let draws = record_view(state, scene, desc.commands, |frame| desc.record(frame))?;
            state.draws = scene
                .with_state(|scene| Ok(draws.into_iter().map(|draw| (scene.handle_of(draw.model), draw)).collect()))?;
            out.set(state.draws.len())
        })
    })
}

/// One of the draws that throng_vk_skin() has just counted.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_get_draw(
    renderer: ThrongRenderer,
    index: usize,
    out_draw: Out<ThrongVkDraw>,
) -> ThrongResult {
    call(|| {
        let out = out_draw.sized("out_draw")?;
        renderer.with_state(|state| {
            let missing = || Error::invalid(format!("index is {index}, but there are {} draws now", state.draws.len()));
            let (model, draw) = state.draws.get(index).ok_or_else(missing)?;
            out.set(ThrongVkDraw::of(*model, draw))
        })
    })
}

impl ThrongVkSkinDesc {
    pub(super) fn record(&self, frame: &mut Recording) -> Result<Vec<Draw>> {
        let convert = |view: &ThrongShadowView| ShadowView::new(view.clip_from_world.into(), [view.width, view.height]);
        let shadow_views: Vec<_> =
            self.shadow_views.slice(self.shadow_view_count, "shadow_views")?.iter().map(convert).collect();
        Ok(frame.skin(&self.view.get(), [self.width, self.height], &shadow_views, self.motion.get())?)
    }
}

impl ThrongVkDraw {
    fn of(model: ThrongModel, draw: &Draw) -> Self {
        use throng::model::Topology;
        let indirect =
            |&IndirectDraws { buffer, offset, count, stride, .. }| ThrongVkIndirect { buffer, offset, count, stride };
        Self {
            struct_size: size_of::<Self>(),
            model,
            index: draw.index,
            topology: match draw.topology {
                Topology::Triangles => VkPrimitiveTopology::TRIANGLE_LIST,
                Topology::Lines => VkPrimitiveTopology::LINE_LIST,
                Topology::Points => VkPrimitiveTopology::POINT_LIST,
            },
            material: ThrongVkMaterial::of(&draw.material),
            buffers: std::array::from_fn(|binding| draw.buffers[binding]),
            indices: draw.indices,
            camera: indirect(&draw.camera),
            shadows: std::array::from_fn(|view| draw.shadows.get(view).map(indirect).unwrap_or_default()),
        }
    }
}
