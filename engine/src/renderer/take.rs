//! A frame of a scene between its beginning and its end.

use super::budget::Budget;
use super::plan::Plan;
use super::stats::Readback;
use super::{Output, Sequence, Settings};
use crate::gpu::Access;
use crate::gpu::recorder::Recorder;
use crate::{GpuError, Scene};

pub(crate) struct Take<'a> {
    pub frame: Recorder<'a>,
    pub sequence: &'a mut Sequence,
    pub scene: &'a mut Scene,
    pub settings: &'a Settings,
    pub(super) readback: &'a mut Readback,
    pub(super) budget: Budget,
    /// After which nothing is known of the sequence's state.
    pub(super) failure: Option<GpuError>,
}

impl Take<'_> {
    pub fn check(&self) -> Result<(), GpuError> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    pub fn view(&mut self, plan: Plan, output: &Output) -> Result<(), GpuError> {
        self.check()?;
        self.failure =
            self.sequence.view(&mut self.frame, self.scene, (plan, self.budget), output, self.readback).err();
        self.check()
    }

    /// Lets an application write the transforms and the actors' words, unless a view has used them.
    pub fn lend_characters(&mut self) -> Result<(), GpuError> {
        self.check()?;
        if self.sequence.progress.has_view {
            return Err(GpuError::Invalid { field: "the characters", rule: "written before the frame's first view" });
        }
        self.sequence.cells.touch_all(&mut self.frame);
        let mirror = &self.sequence.mirror;
        self.frame.lend([&*mirror.characters.transforms, &mirror.actors.arena], Access::ANY);
        Ok(())
    }
}
