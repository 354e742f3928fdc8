//! What a pipeline is made from.

use ash::vk;
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::{Paging, Shader};

/// How a draw uses the depth attachment. Throng's depth is reversed: the greater value is nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum DepthUse {
    /// Tests depth and writes it.
    #[default]
    Write,
    /// Tests depth without writing it.
    Test,
    /// Tests and writes an application's depth, in which the lesser value is nearer.
    WriteLesser,
    /// Writes depth without a test.
    Replace,
}

/// What is added to a caster's depth, as by `vkCmdSetDepthBias`. To move it away from the light, both are positive under
/// standard depth, and negative under reversed depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// In the smallest steps of the map's format.
    pub constant: f32,
    /// Times the most that the depth changes from one texel to the next.
    pub slope: f32,
}

/// How a fragment's colour meets what is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Blend {
    #[default]
    Replace,
    /// The colour is premultiplied, so an alpha of 0 adds it.
    Over,
}

/// The fixed-function state of a draw. The default is opaque triangles, without culling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RasterState {
    pub topology: vk::PrimitiveTopology,
    pub cull: vk::CullModeFlags,
    /// It applies only if there is a depth attachment.
    pub depth: DepthUse,
    pub blend: Blend,
    /// Whether a depth bias is set while it is recorded.
    pub has_depth_bias: bool,
}

impl RasterState {
    const OPAQUE: Self = Self {
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        cull: vk::CullModeFlags::NONE,
        depth: DepthUse::Write,
        blend: Blend::Replace,
        has_depth_bias: false,
    };

    /// Triangles of either facing, with premultiplied alpha.
    pub const BLENDED: Self = Self { blend: Blend::Over, ..Self::OPAQUE };
}

impl Default for RasterState {
    fn default() -> Self {
        Self::OPAQUE
    }
}

/// The formats of the attachments that a pipeline draws to. Unused ones are `UNDEFINED`, and come last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Formats {
    pub colors: [vk::Format; 4],
    pub depth: vk::Format,
    pub samples: u32,
}

/// All that a pipeline is made from, and so its key in the pipeline cache.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PipelineDesc {
    /// A compute shader, or the vertex shader of `fragment`.
    pub shader: &'static Shader,
    pub fragment: Option<&'static Shader>,
    pub specialization: Specialization,
    pub state: RasterState,
    pub formats: Formats,
    /// The bindings whose buffers pass the binding range.
    pub pagings: Vec<Paging>,
}

impl PipelineDesc {
    /// A kernel with every constant false.
    pub fn compute(shader: &'static Shader) -> Self {
        Self {
            shader,
            fragment: None,
            specialization: spec::NONE,
            state: RasterState::default(),
            formats: Formats::default(),
            pagings: Vec::new(),
        }
    }

    /// Each shader with its stage.
    pub fn shaders(&self) -> impl Iterator<Item = (&'static Shader, vk::ShaderStageFlags)> + use<> {
        use vk::ShaderStageFlags as Stage;
        let first = (self.shader, if self.fragment.is_some() { Stage::VERTEX } else { Stage::COMPUTE });
        std::iter::once(first).chain(self.fragment.map(|fragment| (fragment, Stage::FRAGMENT)))
    }

    /// Whether it indexes the texture table.
    pub fn is_bindless(&self) -> bool {
        self.fragment.is_some_and(|fragment| fragment.interface().is_bindless)
    }

    /// Makes the constants that its shaders lack false, so that equal pipelines have equal descriptions.
    pub fn drop_unused_constants(&mut self) {
        let used = self.shaders().fold(spec::NONE, |used, (shader, _)| used | shader.interface().constants);
        self.specialization = self.specialization & used;
    }

    pub fn name(&self) -> String {
        let shader_name = self.fragment.unwrap_or(self.shader).name;
        match self.specialization {
            spec::NONE => shader_name.to_owned(),
            constants => format!("{shader_name} ({})", constants.names()),
        }
    }
}
