//! Which of a model's own parts each part of an authored LOD stands for, so that hiding one hides it at every distance.

use std::collections::{HashMap, HashSet};

use super::lod_groups::stem_of;
use super::{AuthoredLod, Model, Part, PartId};

impl Model {
    /// For each of the LOD's parts, the replaced one that has its material, and if several have, its name too. `None` unless that
    /// accounts for every part on both sides; the artist has then merged, dropped or added some.
    pub(crate) fn counterparts(&self, lod: &AuthoredLod) -> Option<Vec<PartId>> {
        let material_of = |part: &Part| self.meshes()[part.mesh.index()].material;
        let (mut by_material, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for &id in &lod.replaces {
            let part = &self.parts()[id.index()];
            by_material.entry(material_of(part)).or_default().push(id);
            by_name.entry((material_of(part), stem_of(&self.0, part))).or_default().push(id);
        }
        let only = |ids: Option<&Vec<PartId>>| ids.filter(|ids| ids.len() == 1).map(|ids| ids[0]);
        let counterpart = |part: &Part| {
            only(by_material.get(&material_of(part)))
                .or_else(|| only(by_name.get(&(material_of(part), stem_of(&self.0, part)))))
                .or(only(Some(&lod.replaces)))
        };
        let counterparts = lod.parts.iter().map(counterpart).collect::<Option<Vec<_>>>()?;
        let found: HashSet<_> = counterparts.iter().collect();
        lod.replaces.iter().all(|id| found.contains(id)).then_some(counterparts)
    }

    /// The authored LODs once some of its parts have been taken out. `new_ids` has each part's new id, if it stays. An LOD that
    /// may show a removed part is dropped.
    pub(super) fn authored_lods_with(&self, new_ids: &[Option<PartId>]) -> Vec<AuthoredLod> {
        let renumber = |lod: &AuthoredLod| {
            let replaces: Vec<_> = lod.replaces.iter().filter_map(|id| new_ids[id.index()]).collect();
            if replaces.len() == lod.replaces.len() {
                return Some(AuthoredLod::new(replaces, lod.parts.clone()));
            }
            let kept = lod.parts.iter().zip(self.counterparts(lod)?).filter(|(_, id)| new_ids[id.index()].is_some());
            Some(AuthoredLod::new(replaces, kept.map(|(part, _)| part.clone()).collect()))
        };
        self.authored_lods().iter().filter_map(renumber).filter(|lod| !lod.replaces.is_empty()).collect()
    }
}
