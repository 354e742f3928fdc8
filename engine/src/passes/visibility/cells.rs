//! Culls characters 64 at a time.
//!
//! A cell is a run of an order of the slots, with a sphere around its characters. Sorting that order by position makes
//! the spheres small. It only affects speed, so it is redone rarely, while a cell is refitted whenever one of its
//! characters changes. Refitting also packs each character's bounds, which are all that the views' culling reads of it.

use throng_shaders as shaders;
use throng_shaders::layout::{
    Cell, CellParams, ChangedSlots, CharacterBounds, DispatchArgs, GROUP_SIZE, SORT_GRID_BITS, ViewTotals,
};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{CharacterChanges, Crowd};
use crate::passes::counting_sort::SortBins;

/// A crowd that keeps moving is sorted again this often.
const FRAMES_BETWEEN_SORTS: u32 = 64;

pub(crate) struct Cells {
    /// The slot at each place.
    pub order: Buffer<u32>,
    /// Those of the character at each place.
    pub character_bounds: Buffer<CharacterBounds>,
    pub visible: Buffer<u32>,
    /// One workgroup for each visible cell.
    pub groups: Buffer<DispatchArgs>,
    pub params: CellParams,
    /// The place of each slot.
    pub places: Buffer<u32>,
    /// Not 0 for each cell that must be refitted.
    pub stale: Buffer<u32>,
    pub cells: Buffer<Cell>,
    changed: Buffer<ChangedSlots>,
    extent: Buffer<u32>,
    squares: SortBins,
    /// Whether the host has marked any cell since the last refit.
    has_stale: bool,
    /// That of the models' tables when the characters' bounds were taken from them.
    tables_version: u64,
    moves_since_sort: u32,
    frames_since_sort: u32,
}

impl Cells {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            order: Buffer::new(device, "cell order", 0)?,
            character_bounds: Buffer::new(device, "character bounds", 0)?,
            visible: Buffer::new(device, "visible cells", 0)?,
            groups: Buffer::new(device, "cell groups", 1)?,
            params: CellParams::default(),
            places: Buffer::new(device, "cell places", 0)?,
            cells: Buffer::new(device, "cells", 0)?,
            stale: Buffer::new(device, "stale cells", 0)?,
            changed: Buffer::new(device, "changed slots", 0)?,
            extent: Buffer::new(device, "crowd extent", 4)?,
            has_stale: false,
            squares: SortBins::new(device, "sort squares", 1 << (2 * SORT_GRID_BITS))?,
            tables_version: 0,
            moves_since_sort: 0,
            frames_since_sort: 0,
        })
    }

    /// Takes note of the slots that have changed, and of how many `actors` may move on the device.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        changes: &CharacterChanges,
        actors: u32,
    ) -> Result<(), GpuError> {
        let (slots, capacity) = (crowd.characters.slot_count, crowd.characters.capacity());
        let changed = &changes.bounds;
        let change_count: u32 = changed.iter().map(|slots| slots.mask.count_ones()).sum();
        let regrown = self.order.resize(capacity)?.is_some() || slots < self.params.slot_count;
        self.places.resize(capacity)?;
        self.character_bounds.resize(capacity)?;
        let cell_count = capacity.div_ceil(GROUP_SIZE as usize);
        self.cells.resize(cell_count)?;
        self.stale.resize(cell_count)?;
        self.visible.resize(cell_count)?;
        self.params.slot_count = slots;
        self.moves_since_sort = self.moves_since_sort.saturating_add(changes.move_count + actors);
        self.frames_since_sort = self.frames_since_sort.saturating_add(1);

        let scrambled = self.moves_since_sort > slots / 4 && self.frames_since_sort >= FRAMES_BETWEEN_SORTS;
        let sort = regrown || scrambled || slots - self.params.sorted_count > slots / 4;
        if sort {
            self.sort(recorder, crowd)?;
        }
        let has_new_tables = std::mem::replace(&mut self.tables_version, crowd.models.version) != crowd.models.version;
        self.has_stale |= sort || has_new_tables || change_count > 0;
        if sort || has_new_tables || change_count > slots / 16 {
            recorder.fill(&[&self.stale], 1);
        } else if change_count > 0 {
            recorder.replace(&mut self.changed, changed)?;
            Call::compute(&shaders::VISIBILITY_CELLS_TOUCH_COMP)
                .read("changed", &self.changed)
                .read("places", &self.places)
                .write("stale", &self.stale)
                .push(&CellParams { argument: changed.len() as u32, ..self.params })
                .dispatch(recorder, changed.len() as u32)?;
        }
        Ok(())
    }

    /// Any character may have been moved on the device.
    pub fn touch_all(&mut self, recorder: &mut Recorder) {
        self.moves_since_sort = self.moves_since_sort.saturating_add(self.params.slot_count);
        self.has_stale = true;
        recorder.fill(&[&self.stale], 1);
    }

    fn sort(&mut self, recorder: &mut Recorder, Crowd { characters, .. }: Crowd) -> Result<(), GpuError> {
        let slots = self.params.slot_count;
        (self.params.sorted_count, self.moves_since_sort, self.frames_since_sort) = (slots, 0, 0);
        recorder.fill(&[&self.extent, &self.squares.counts], 0);
        Call::compute(&shaders::VISIBILITY_CELLS_EXTENT_COMP)
            .read("transforms", &characters.transforms)
            .read("headers", &characters.headers)
            .write("extent", &self.extent)
            .push(&self.params)
            .dispatch(recorder, slots.div_ceil(GROUP_SIZE))?;
        let sort = Call::compute(&shaders::VISIBILITY_CELLS_SORT_COMP)
            .read("transforms", &characters.transforms)
            .read("extent", &self.extent)
            .write("squares", &self.squares.counts)
            .write("order", &self.order)
            .write("places", &self.places);
        sort.clone().push(&self.params).dispatch(recorder, slots)?;
        self.squares.prefix_sum(recorder)?;
        sort.push(&CellParams { argument: 1, ..self.params }).dispatch(recorder, slots)
    }

    /// Empties the list of visible cells.
    pub fn begin_view(&self, recorder: &mut Recorder) {
        recorder.fill(&[&self.groups], 0);
    }

    /// Refits the stale cells. Those that the host has not marked can only be stale if the device `has_moved` characters.
    pub fn refit(&mut self, recorder: &mut Recorder, crowd: Crowd, has_moved: bool) -> Result<(), GpuError> {
        if !std::mem::take(&mut self.has_stale) && !has_moved {
            return Ok(());
        }
        Call::compute(&shaders::VISIBILITY_CELLS_REFIT_COMP)
            .read("transforms", &crowd.characters.transforms)
            .read("headers", &crowd.characters.headers)
            .read("models", &crowd.models.infos.buffer)
            .read("playbacks", &crowd.characters.playbacks)
            .read("clips", &crowd.models.clips.buffer)
            .read("actors", &crowd.actors.records)
            .write("order", &self.order)
            .write("places", &self.places)
            .write("character_bounds", &self.character_bounds)
            .write("stale", &self.stale)
            .write("cells", &self.cells)
            .push(&self.params)
            .dispatch(recorder, self.params.slot_count)
    }

    /// Lists the cells that the view needs.
    pub fn cull(&self, recorder: &mut Recorder, crowd: Crowd, totals: &Buffer<ViewTotals>) -> Result<(), GpuError> {
        Call::compute(&shaders::VISIBILITY_CELLS_CULL_COMP)
            .read("view", crowd.view)
            .read("cells", &self.cells)
            .write("visible_cells", &self.visible)
            .write("totals", totals)
            .write("cell_groups", &self.groups)
            .push(&self.params)
            .dispatch(recorder, self.params.slot_count.div_ceil(GROUP_SIZE))
    }
}
