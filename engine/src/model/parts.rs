//! Finding a model's parts by name, and taking them out.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Binding, Data, JointId, Model, Part, PartId, UnknownName};

impl Data {
    pub(super) fn node_of(&self, part: &Part) -> Option<JointId> {
        match (part.source, part.binding) {
            // A part may have been copied from a model with more joints.
            (Some(source), _) if source.joint.index() < self.joints.len() => Some(source.joint),
            (_, Binding::Rigid(joint)) => Some(joint),
            (_, Binding::Skinned(_)) => None,
        }
    }
}

impl Model {
    /// The joint that stands for a part in an editor's outline: the node that holds its mesh.
    pub fn node_of(&self, part: &Part) -> Option<JointId> {
        self.0.node_of(part)
    }

    fn names_of(&self, part: &Part) -> impl Iterator<Item = &str> {
        let node = self.node_of(part).map(|joint| self.joints()[joint.index()].name.as_str());
        node.into_iter().chain([self.meshes()[part.mesh.index()].name.as_str()]).filter(|name| !name.is_empty())
    }

    /// Every name that [`parts_named`](Self::parts_named) takes, once each.
    pub fn part_names(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.parts().iter().flat_map(|part| self.names_of(part)).filter(|&name| seen.insert(name)).collect()
    }

    /// The parts whose [node](Self::node_of) or mesh has this name. A glTF mesh makes one part for each of its materials.
    pub fn parts_named(&self, name: &str) -> Result<Vec<PartId>, UnknownName> {
        let named = self.parts().iter().enumerate().filter(|(_, part)| self.names_of(part).any(|own| own == name));
        let parts: Vec<_> = named.map(|(index, _)| PartId::new(index)).collect();
        if parts.is_empty() {
            let known: Vec<_> = self.part_names().into_iter().map(str::to_owned).collect();
            self.find("part", name, known.iter())?;
        }
        Ok(parts)
    }

    /// A copy that lacks these parts. Once it is prepared, they are in none of its LODs and cost nothing to draw.
    ///
    /// The other parts keep their order and are numbered anew. Every other id stays valid.
    #[must_use]
    pub fn without_parts(&self, removed: &[PartId]) -> Self {
        let removed: HashSet<_> = removed.iter().map(|part| part.index()).collect();
        let (mut parts, mut new_ids) = (Vec::new(), Vec::new());
        for (index, part) in self.parts().iter().enumerate() {
            let stays = !removed.contains(&index);
            new_ids.push(stays.then(|| PartId::new(parts.len())));
            parts.extend(stays.then(|| part.clone()));
        }
        let authored_lods = self.authored_lods_with(&new_ids);
        let mut data = Data { parts, authored_lods, ..Data::clone(&self.0) };
        data.wardrobe.iter_mut().for_each(|wardrobe| wardrobe.renumber_parts(&new_ids));
        if data.authored_lods.len() < self.authored_lods().len() {
            data.warnings
                .push("authored LODs that may show a removed part are dropped, and generated ones take their place");
        }
        Self(Arc::new(data))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::model::{Joint, Mesh, ModelBuilder};
    use crate::{PreparedModel, Transform};

    #[test]
    fn parts_that_are_taken_out_are_in_no_lod() {
        let mut builder = ModelBuilder::new("knight");
        for (node, mesh, height) in [("Helmet", "Cube.001", 50.0), ("Body", "Cube.002", 0.0)] {
            let joint = builder.add_joint(Joint::new(node, None, Transform::at(Vec3::Y * height)));
            let mesh = builder.add_mesh(Mesh::triangles(mesh, Vec3::AXES.to_vec(), vec![0, 1, 2]));
            builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
        }
        let knight = builder.build().unwrap();
        let helmet = knight.parts_named("Helmet").unwrap();
        assert_eq!(helmet, knight.parts_named("Cube.001").unwrap());

        let bare = knight.without_parts(&helmet);
        assert_eq!(bare.part_names(), ["Body", "Cube.002"]);
        assert_eq!(bare.joints(), knight.joints());
        assert!(bare.parts_named("Helmet").unwrap_err().to_string().contains("no part named \"Helmet\""));
        let most_triangles = |model| PreparedModel::new(model).unwrap().levels().iter().map(|it| it.triangles).max();
        assert_eq!([most_triangles(&knight), most_triangles(&bare)], [Some(2), Some(1)]);
    }
}
