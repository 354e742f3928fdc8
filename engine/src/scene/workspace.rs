//! How much memory it takes to pose one of a scene's actors. `deform/pose/workspace.glsl` has its layout.

use throng_shaders::layout::{IK_GOAL_ROWS, IK_JOINT_ROWS, MAX_LAYERS, MAX_SAMPLES};

/// The most that any actor has needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub(crate) struct WorkspaceShape {
    /// A blend list has a row for each layer and for each sample.
    list_rows: u32,
    pub ik_joints: u32,
}

impl Default for WorkspaceShape {
    /// That of one clip.
    fn default() -> Self {
        Self { list_rows: 2, ik_joints: 0 }
    }
}

impl WorkspaceShape {
    pub(super) fn of_graph(layers: usize) -> Self {
        Self { list_rows: layers as u32 * (1 + MAX_SAMPLES / MAX_LAYERS), ..Self::default() }
    }

    /// It is rounded up, so that it seldom grows.
    pub(super) fn of_fades(fades: usize) -> Self {
        Self { list_rows: (2 + fades as u32).next_multiple_of(4), ..Self::default() }
    }

    pub(super) fn of_ik(joints: usize) -> Self {
        Self { ik_joints: joints as u32, ..Self::default() }
    }

    /// A shape that does for both.
    pub fn max(self, other: Self) -> Self {
        Self { list_rows: self.list_rows.max(other.list_rows), ik_joints: self.ik_joints.max(other.ik_joints) }
    }

    /// In vec4s, with the header.
    pub fn rows(self) -> u32 {
        let ik_rows = if self.ik_joints == 0 { 0 } else { IK_GOAL_ROWS + IK_JOINT_ROWS * self.ik_joints };
        1 + self.list_rows + ik_rows
    }
}
