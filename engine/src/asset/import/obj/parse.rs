//! Parses an OBJ file's statements into lists.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::statement::{self, Statement};
use crate::Progress;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, InvalidKind, Result, Within, invalid};
use crate::asset::import::text;
use crate::model::Topology;
use crate::text::quoted;

/// Stands for an index that a corner leaves out.
pub(super) const ABSENT: u32 = u32::MAX;

/// How many bytes are read between two checkpoints.
const CHECKPOINT_BYTES: usize = 1 << 18;

/// Statements that have no bearing on what is drawn.
const HARMLESS: &[&str] = &["bevel", "c_interp", "d_interp", "lod", "maplib", "mg", "usemap", "vp"];

#[derive(Default)]
pub(super) struct Obj {
    pub positions: Vec<Vec3>,
    /// The vertex colours as written. This list can be shorter than `positions`.
    pub colors: Vec<Option<Vec3>>,
    /// The texture coordinates, flipped so that V points down.
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub batches: Vec<Batch>,
    pub groups: Names,
    /// The materials that elements use.
    pub materials: Names,
    pub libraries: Names,
}

impl Obj {
    /// Faces without a material get one whose name is empty.
    pub fn give_every_face_a_material(&mut self) {
        for batch in self.batches.iter_mut().filter(|batch| batch.topology == Topology::Triangles) {
            batch.material.get_or_insert_with(|| self.materials.index(""));
        }
    }
}

/// Distinct names, in the order of their first use.
#[derive(Default)]
pub(super) struct Names {
    pub names: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Names {
    fn index(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }
}

/// The elements of one group, material and topology.
pub(super) struct Batch {
    pub group: usize,
    pub material: Option<usize>,
    pub topology: Topology,
    pub elements: Vec<Element>,
    /// The corners of all its elements, one after another.
    pub corners: Vec<Corner>,
}

/// A face, a line of several segments, or a set of points.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub corners: usize,
    /// 0 for a flat face.
    pub smoothing_group: u32,
}

/// Indices into the lists of [`Obj`].
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

pub(super) fn read(context: &Context, text: &str, progress: &Progress) -> Result<Obj> {
    let mut parser = Parser::new(context);
    let (mut read_bytes, mut checkpoint) = (0, 0);
    statement::for_each(text, |statement| {
        read_bytes += statement.keyword.len() + statement.rest.len() + 2;
        if read_bytes >= checkpoint {
            progress.report(read_bytes as f32 / text.len() as f32)?;
            checkpoint = read_bytes + CHECKPOINT_BYTES;
        }
        parser.statement(statement)
    })?;
    // A statement that a line end follows was written whole.
    let last_line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
    parser.cut_short.take_if(|_| text::before_comment(last_line).trim().is_empty());
    parser.finish()
}

struct Parser<'a> {
    context: &'a Context<'a>,
    obj: Obj,
    batches: HashMap<(usize, Option<usize>, Topology), usize>,
    /// The last element's batch, until the group or the material changes.
    batch: Option<usize>,
    group: usize,
    /// The name of the current material.
    material_name: String,
    /// The current material's index, once an element has used it.
    material: Option<usize>,
    smoothing_group: u32,
    /// The highest position, texture coordinate and normal that were named so far. Any of them can be defined later.
    highest: [Reference; 3],
    /// The line of the last statement, if it was an element with too few corners.
    cut_short: Option<usize>,
}

/// An index that a corner names, counted from 1, and the line that it is on.
#[derive(Clone, Copy, Default)]
struct Reference {
    index: usize,
    line: usize,
}

impl<'a> Parser<'a> {
    fn new(context: &'a Context<'a>) -> Self {
        let mut obj = Obj::default();
        let group = obj.groups.index("");
        Self {
            context,
            obj,
            batches: HashMap::new(),
            batch: None,
            group,
            material_name: String::new(),
            material: None,
            smoothing_group: 0,
            highest: [Reference::default(); 3],
            cut_short: None,
        }
    }

    fn statement(&mut self, statement: Statement) -> Result<()> {
        self.cut_short = None;
        match statement.keyword {
            "v" => self.vertex(statement)?,
            "vt" => {
                let [u, v] = self.shading(statement, 1)?;
                self.obj.uvs.push(Vec2::new(u, 1.0 - v));
            }
            "vn" => self.obj.normals.push(self.shading::<3>(statement, 3)?.into()),
            "f" | "fo" => self.element(statement, Topology::Triangles)?,
            "l" => self.element(statement, Topology::Lines)?,
            "p" => self.element(statement, Topology::Points)?,
            "s" => self.smoothing_group = smoothing_group(statement),
            "g" | "o" => {
                self.context.budget.add_data(2, size_of::<String>() + statement.rest.len())?;
                self.group = self.obj.groups.index(statement.rest);
                self.batch = None;
            }
            "usemtl" => {
                statement.rest.clone_into(&mut self.material_name);
                self.material = None;
                self.batch = None;
            }
            "mtllib" => drop(self.obj.libraries.index(statement.rest)),
            keyword if HARMLESS.contains(&keyword) => {}
            keyword => self.context.warn(format!("statements that start with {} are not read", quoted(keyword))),
        }
        Ok(())
    }

    fn vertex(&mut self, statement: Statement) -> Result<()> {
        // A fourth number alone is a weight for curves.
        let ([x, y, z, r, g, b], count) = statement.numbers(3)?;
        self.context.budget.room_for_vertices(self.obj.positions.len() + 1)?;
        if count == 6 {
            self.obj.colors.resize(self.obj.positions.len(), None);
            self.obj.colors.push(Some(Vec3::new(r, g, b)));
        }
        self.obj.positions.push(Vec3::new(x, y, z));
        Ok(())
    }

    /// Numbers that only affect shading. Exporters write NaN in those of degenerate faces, where it never shows.
    fn shading<const N: usize>(&self, statement: Statement, least: usize) -> Result<[f32; N]> {
        self.context.budget.add_data(1, size_of::<[f32; N]>())?;
        statement.numbers(least).map(|(values, _)| values).or_else(|fault| {
            if !statement.words().any(text::is_non_finite) {
                return Err(fault);
            }
            self.context.warn(format!("values of {} that are not finite were set to 0", statement.keyword));
            Ok([0.0; N])
        })
    }

    fn element(&mut self, statement: Statement, topology: Topology) -> Result<()> {
        if statement.words().nth(topology.corners() - 1).is_none() {
            self.context.warn("elements with too few corners are left out");
            self.cut_short = Some(statement.line);
            return Ok(());
        }
        let batch = self.batch(topology)?;
        let mut corners = 0;
        for word in statement.words() {
            let corner = self.corner(word, statement.line)?;
            self.obj.batches[batch].corners.push(corner);
            corners += 1;
        }
        self.obj.batches[batch].elements.push(Element { corners, smoothing_group: self.smoothing_group });
        self.context.budget.add_data(corners, size_of::<Corner>() + size_of::<[u32; 3]>())
    }

    fn batch(&mut self, topology: Topology) -> Result<usize> {
        if let Some(batch) = self.batch.filter(|&batch| self.obj.batches[batch].topology == topology) {
            return Ok(batch);
        }
        if !self.material_name.is_empty() {
            self.material.get_or_insert_with(|| self.obj.materials.index(&self.material_name));
        }
        let (group, material) = (self.group, self.material);
        let batch = *self.batches.entry((group, material, topology)).or_insert(self.obj.batches.len());
        if batch == self.obj.batches.len() {
            self.context.budget.add_parts(1)?;
            self.obj.batches.push(Batch { group, material, topology, elements: Vec::new(), corners: Vec::new() });
        }
        Ok(*self.batch.insert(batch))
    }

    /// Parses a corner: `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&mut self, word: &str, line: usize) -> Result<Corner> {
        let mut indices = [ABSENT; 3];
        let counts = self.counts();
        for (list, field) in word.splitn(3, '/').enumerate() {
            // Some exporters write 0 for an index that they leave out.
            if list > 0 && matches!(field, "" | "0") {
                continue;
            }
            let Ok(written) = field.parse::<i64>() else {
                invalid!(Syntax, "{} is not a corner such as 1, 1/2 or 1/2/3", quoted(word))
            };
            let from_one = if written < 0 { written + counts[list] as i64 + 1 } else { written };
            if !(1..i64::from(ABSENT)).contains(&from_one) {
                return Err(out_of_range(list, written, counts[list]));
            }
            if from_one as usize > self.highest[list].index {
                self.highest[list] = Reference { index: from_one as usize, line };
            }
            indices[list] = from_one as u32 - 1;
        }
        let [position, uv, normal] = indices;
        Ok(Corner { position, uv, normal })
    }

    fn counts(&self) -> [usize; 3] {
        [self.obj.positions.len(), self.obj.uvs.len(), self.obj.normals.len()]
    }

    fn finish(mut self) -> Result<Obj> {
        if let Some(line) = self.cut_short {
            return Err(Fault::invalid(
                InvalidKind::Truncated,
                "the file is truncated: its last element has too few corners",
            ))
            .within(|| format!("line {line}"));
        }
        for (list, count) in self.counts().into_iter().enumerate() {
            let Reference { index: highest, line } = self.highest[list];
            if highest > count && (list == 0 || count > 0) {
                return Err(out_of_range(list, highest as i64, count)).within(|| format!("line {line}"));
            } else if highest > count {
                self.context.warn(format!("faces have {} indices, but the file has no such list", LISTS[list]));
                for corner in self.obj.batches.iter_mut().flat_map(|batch| &mut batch.corners) {
                    let index = if list == 1 { &mut corner.uv } else { &mut corner.normal };
                    *index = ABSENT;
                }
            }
        }
        if self.obj.batches.is_empty() {
            self.all_as_points()?;
        }
        // These are the largest lists, and they are still held while the meshes are made.
        self.obj.batches.iter_mut().for_each(|batch| batch.corners.shrink_to_fit());
        Ok(self.obj)
    }

    fn all_as_points(&mut self) -> Result<()> {
        let count = self.obj.positions.len();
        if count == 0 {
            invalid!(Empty, "the file has no vertices; it may be truncated");
        }
        self.context.warn("the file has no faces, and may be truncated; its vertices are drawn as points");
        let batch = self.batch(Topology::Points)?;
        let batch = &mut self.obj.batches[batch];
        batch.corners = (0..count as u32).map(|position| Corner { position, uv: ABSENT, normal: ABSENT }).collect();
        batch.elements.push(Element { corners: count, smoothing_group: 0 });
        Ok(())
    }
}

const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

fn out_of_range(list: usize, index: i64, count: usize) -> Fault {
    Fault::invalid(
        InvalidKind::OutOfRange,
        format!("{} index {index} is out of range: there are {count}, counted from 1", LISTS[list]),
    )
}

fn smoothing_group(statement: Statement) -> u32 {
    let word = statement.words().next().unwrap_or("off");
    word.parse().unwrap_or(u32::from(!["off", "null"].iter().any(|off| word.eq_ignore_ascii_case(off))))
}
