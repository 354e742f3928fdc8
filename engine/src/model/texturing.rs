//! Giving a model another base colour texture.

use std::collections::BTreeSet;

use glam::Vec4;

use super::{Image, Material, MaterialId, Model, ModelBuilder, ModelError, Texture};

impl Model {
    /// A copy with `image` as the base colour of the given materials, or with `None` of every mesh. It is for the packs that ship
    /// one model and many pictures to dress it in.
    ///
    /// The materials' own colours, and their meshes' vertex colours, become white. Their alpha, and the way that an earlier texture
    /// lay on the mesh, stay. An image that is no longer used shrinks to a texel. An id that is none of the model's is passed
    /// over. It fails if the image's size does not fit its bytes.
    pub fn with_texture(&self, image: Image, materials: Option<&[MaterialId]>) -> Result<Self, ModelError> {
        let mut builder = ModelBuilder::from(self);
        let image = builder.add_image(image);
        if materials.is_none() && self.meshes().iter().any(|mesh| mesh.material.is_none()) {
            let material = builder.add_material(Material::default());
            builder.0.meshes.iter_mut().for_each(|mesh| mesh.material = mesh.material.or(Some(material)));
        }
        let is_dressed = |id: MaterialId| materials.is_none_or(|materials| materials.contains(&id));
        for (index, material) in builder.0.materials.iter_mut().enumerate() {
            if is_dressed(MaterialId::new(index)) {
                let earlier = material.base_color_texture.unwrap_or(Texture::new(image));
                material.base_color_texture = Some(Texture { image, ..earlier });
                material.base_color = Vec4::ONE.with_w(material.base_color.w);
                // A palette's mask was the alpha of the earlier texture.
                material.masked_region = None;
            }
        }
        let data = &mut builder.0;
        for mesh in data.meshes.iter_mut().filter(|mesh| mesh.material.is_some_and(is_dressed)) {
            mesh.colors.iter_mut().for_each(|color| *color = Vec4::ONE.with_w(color.w));
        }
        let images_of = |materials: &[Material]| {
            BTreeSet::from_iter(materials.iter().flat_map(Material::textures).map(|it| it.image))
        };
        for unused in images_of(self.materials()).difference(&images_of(&data.materials)) {
            std::sync::Arc::make_mut(&mut data.images)[unused.index()] = Image::new("unused", 1, 1, vec![u8::MAX; 4]);
            data.transcoded.remove(unused);
        }
        builder.build()
    }
}
