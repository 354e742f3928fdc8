//! Checks geometry that was read from a file, so that nothing after it needs to: every index is in range, on the host and on the
//! device. Numbers that only make a wrong picture are left to the file's checksum.

use super::{Geometry, Lod, MAX_LODS, Owner};
use crate::model::Model;

type Checked = Result<(), &'static str>;

fn require(holds: bool, what: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(what) }
}

impl Geometry {
    /// Whether it can be `model`'s. The error says what is wrong.
    pub fn check(&self, model: &Model) -> Checked {
        let most_parted = if model.wardrobe().is_some() { 0 } else { MAX_LODS - 1 };
        require(
            (1..=MAX_LODS).contains(&self.lods.len()) && self.parted_lods.len() <= most_parted,
            "the number of LODs",
        )?;
        require(self.bounds.len() == model.clips().len() + 1, "the number of bounds")?;
        require(self.palette.iter().all(|entry| entry.joint.index() < model.joints().len()), "a palette entry")?;
        let mut textures = self.pipeline_keys.iter().flat_map(|key| key.textures()).filter_map(|(texture, _)| texture);
        require(textures.all(|it| it.image.index() < model.images().len() && it.uv_set < 2), "a texture")?;
        self.all_lods().try_for_each(|lod| self.check_lod(lod, model))?;
        require(self.lods[0].error == 0.0 && !self.lods[0].merged, "the exact LOD")?;
        let parted = self.lods[..1].iter().chain(&self.parted_lods).zip(&self.parted_lods);
        for (finer, coarser) in self.lods.iter().zip(&self.lods[1..]).chain(parted) {
            let is_coarser = coarser.error > finer.error && (1..finer.vertices.len()).contains(&coarser.vertices.len());
            require(is_coarser && coarser.error.is_finite(), "the order of the LODs")?;
        }
        let lengths = model.parts().iter().map(|part| model.meshes()[part.mesh.index()].positions.len());
        let is_in_range = |&index: &u32| (index as usize) < self.lods[0].vertices.len();
        let fits = lengths.eq(self.exact_vertices.iter().map(Vec::len))
            && self.exact_vertices.iter().flatten().all(is_in_range);
        require(fits, "the parts' vertices")
    }

    fn check_lod(&self, lod: &Lod, model: &Model) -> Checked {
        require(lod.indices.len() == self.pipeline_keys.len(), "the number of index lists")?;
        for (list, key) in lod.indices.iter().zip(&self.pipeline_keys) {
            require(list.len().is_multiple_of(key.topology.corners()), "the length of an index list")?;
            require(list.iter().all(|&index| (index as usize) < lod.vertices.len()), "an index")?;
        }
        // Each vertex's ranges follow those of the one before.
        let (mut influences, mut morphs) = (0, 0);
        for vertex in &lod.vertices {
            require(
                vertex.influences.start == influences && vertex.influences.end > influences,
                "a vertex's influences",
            )?;
            require(vertex.morphs.start == morphs && vertex.morphs.end >= morphs, "a vertex's morph offsets")?;
            influences = vertex.influences.end;
            morphs = vertex.morphs.end;
            let Owner { part, materials, .. } = vertex.owner;
            let has_materials = materials.iter().all(|&material| usize::from(material) <= model.materials().len());
            require(usize::from(part) <= model.parts().len() && has_materials, "a vertex's part or material")?;
        }
        require(
            influences as usize == lod.influences.len() && morphs as usize == lod.morphs.len(),
            "the length of a list",
        )?;
        require(lod.influences.iter().all(|it| (it.entry as usize) < self.palette.len()), "an influence's joint")?;
        let sums_to_one = |vertex| {
            let weights = lod.influences_of(vertex).iter().map(|influence| influence.weight);
            weights.clone().all(|weight| weight >= 0.0) && (weights.sum::<f32>() - 1.0).abs() < 1e-3
        };
        require(lod.vertices.iter().all(sums_to_one), "a vertex's weights")?;
        require(lod.morphs.iter().all(|offset| offset.morph.index() < model.morphs().len()), "a morph")
    }
}
