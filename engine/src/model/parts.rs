//! Finding a model's parts by name.

use super::{Binding, Model, Part, PartId, UnknownName};

impl Model {
    /// The parts whose mesh has this name, or that are rigid on a joint of this name. A glTF mesh makes one part for each
    /// of its materials.
    pub fn parts_named(&self, name: &str) -> Result<Vec<PartId>, UnknownName> {
        let names = |part: &Part| {
            let joint =
                if let Binding::Rigid(joint) = part.binding { Some(&self.joints()[joint.index()].name) } else { None };
            joint.into_iter().chain([&self.meshes()[part.mesh.index()].name])
        };
        self.find("part", name, self.parts().iter().flat_map(names))?;
        let named = self.parts().iter().enumerate().filter(|(_, part)| names(part).any(|own| own == name));
        Ok(named.map(|(index, _)| PartId::new(index)).collect())
    }
}
