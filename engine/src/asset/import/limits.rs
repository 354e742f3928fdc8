//! How much a file may ask for, and the running count of it.

use std::cell::Cell;

use glam::{Affine3A, Vec3};

use super::error::{Fault, Result};
use crate::model::Mesh;

/// The most that a file may ask for. Each is checked before the memory is allocated.
///
/// ```
/// let mut limits = throng::import::Limits::default();
/// limits.vertices = 100_000;
/// let importer = throng::import::Importer::new().limits(limits);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of any one file. The default is 1 GiB.
    pub file_bytes: u64,
    /// Vertices in all parts together: a mesh counts once for each node or instance that draws it. 8,388,608.
    pub vertices: usize,
    /// Joints, which include every node and instance of a scene. 65,536.
    pub joints: usize,
    /// Parts: primitives, times the nodes and instances that draw them. 65,536.
    pub parts: usize,
    /// Influences on one vertex. 32.
    pub influences: usize,
    /// Morph targets of one mesh. 1,024.
    pub morph_targets: usize,
    /// An image's width, and its height. 16,384.
    pub image_side: u32,
    /// Everything that is read and decoded, with shared data counted at each use. 8 GiB.
    pub decoded_bytes: u64,
    /// What stops a small file from asking for all of `decoded_bytes`: past a first 256 MiB of geometry and animation
    /// and 1 GiB of pixels, each may grow by this many bytes for each byte of input. 256.
    pub expansion: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 1 << 30,
            vertices: 1 << 23,
            joints: 1 << 16,
            parts: 1 << 16,
            influences: 32,
            morph_targets: 1 << 10,
            image_side: 1 << 14,
            decoded_bytes: 8 << 30,
            expansion: 256,
        }
    }
}

/// Room for a well-compressed mesh of a few million vertices.
const FREE_DATA_BYTES: u64 = 256 << 20;
/// Room for one image of the default largest size, however well it compresses.
const FREE_PIXEL_BYTES: u64 = 1 << 30;

/// What one load has used of its limits.
#[derive(Default)]
pub(super) struct Budget {
    pub limits: Limits,
    input_bytes: Cell<u64>,
    data_bytes: Cell<u64>,
    pixel_bytes: Cell<u64>,
    vertices: Cell<u64>,
    joints: Cell<u64>,
    parts: Cell<u64>,
}

fn add(total: &Cell<u64>, amount: u64) -> u64 {
    total.set(total.get().saturating_add(amount));
    total.get()
}

fn hold(limit: &'static str, unit: &'static str, needed: u64, allowed: u64) -> Result<()> {
    if needed <= allowed { Ok(()) } else { Err(Fault::too_large(limit, unit, needed, allowed)) }
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub fn file(&self, bytes: u64) -> Result<()> {
        hold("file_bytes", "bytes", bytes, self.limits.file_bytes)
    }

    /// Input earns room to expand into.
    pub fn add_input(&self, bytes: usize) {
        add(&self.input_bytes, bytes as u64);
    }

    /// Counts `count` items of `bytes_each`, of anything but pixels.
    pub fn add_data(&self, count: usize, bytes_each: usize) -> Result<()> {
        self.hold_bytes(add(&self.data_bytes, (count as u64).saturating_mul(bytes_each as u64)), FREE_DATA_BYTES)
    }

    /// The most that `add_data` would still accept.
    #[cfg(any(feature = "draco", feature = "fbx"))]
    pub fn data_bytes_left(&self) -> u64 {
        let overall = self.limits.decoded_bytes.saturating_sub(self.pixel_bytes.get());
        overall.min(self.earned(FREE_DATA_BYTES)).saturating_sub(self.data_bytes.get())
    }

    pub fn add_image(&self, width: u32, height: u32) -> Result<()> {
        hold("image_side", "pixels along a side", width.max(height).into(), self.limits.image_side.into())?;
        let bytes = (u64::from(width) * u64::from(height)).saturating_mul(4);
        self.hold_bytes(add(&self.pixel_bytes, bytes), FREE_PIXEL_BYTES)
    }

    /// Checks that `count` more vertices would fit, without counting them yet.
    pub fn room_for_vertices(&self, count: usize) -> Result<()> {
        hold("vertices", "vertices", self.vertices.get().saturating_add(count as u64), self.limits.vertices as u64)
    }

    pub fn add_vertices(&self, count: usize) -> Result<()> {
        add(&self.vertices, count as u64);
        self.room_for_vertices(0)
    }

    pub fn add_joints(&self, count: usize) -> Result<()> {
        hold("joints", "joints", add(&self.joints, count as u64), self.limits.joints as u64)
    }

    pub fn add_parts(&self, count: usize) -> Result<()> {
        hold("parts", "parts", add(&self.parts, count as u64), self.limits.parts as u64)
    }

    /// Counts one part that draws `mesh`, with a skin of so many joints. Parts may share both, but whatever poses or draws the
    /// model pays for each again.
    pub fn add_part(&self, mesh: &Mesh, skin_joints: usize) -> Result<()> {
        self.add_parts(1)?;
        self.add_vertices(mesh.positions.len())?;
        self.add_data(skin_joints, size_of::<Affine3A>())?;
        self.add_data(extra_bytes(mesh), 1)
    }

    pub fn influences(&self, count: usize) -> Result<()> {
        hold("influences", "influences a vertex", count as u64, self.limits.influences as u64)
    }

    pub fn morph_targets(&self, count: usize) -> Result<()> {
        hold("morph_targets", "morph targets", count as u64, self.limits.morph_targets as u64)
    }

    fn earned(&self, free_bytes: u64) -> u64 {
        self.input_bytes.get().saturating_mul(self.limits.expansion).saturating_add(free_bytes)
    }

    fn hold_bytes(&self, pool_bytes: u64, free_bytes: u64) -> Result<()> {
        let total = self.data_bytes.get().saturating_add(self.pixel_bytes.get());
        hold("decoded_bytes", "decoded bytes", total, self.limits.decoded_bytes)?;
        hold("expansion", "decoded bytes from a small input", pool_bytes, self.earned(free_bytes))
    }
}

/// The size of a mesh's lists that the limit on vertices does not bound.
pub(super) fn extra_bytes(mesh: &Mesh) -> usize {
    let offsets = mesh.morph_targets.iter().map(|it| it.positions.len() + it.normals.len() + it.tangents.len());
    let targets = offsets.sum::<usize>() * size_of::<Vec3>() + size_of_val(&mesh.morph_targets[..]);
    targets + size_of_val(&mesh.indices[..]) + size_of_val(&mesh.influences[..])
}
