//! Finds the images of textures: in the file, or wherever they have gone since the artist saved it.

use std::collections::HashMap;

use glam::{Affine2, Mat2, Vec2, Vec3Swizzles};

use super::convert::affine;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, InvalidKind, Result, Within};
use crate::asset::import::files::{LONGEST_REFERENCE, file_name};
use crate::asset::import::images::{Encoded, LEFT_OUT};
use crate::model::{ImageId, Texture, Wrap};
use crate::text::quoted;

/// Packs are made with layered or very large pictures, and shipped with copies of these kinds.
const SHIPPED_ENDINGS: [&str; 4] = ["png", "tga", "jpg", "jpeg"];
/// How many of the last folders of the artist's path may have been copied along with the picture.
const COPIED_FOLDERS: usize = 3;

pub(super) struct Textures<'a> {
    context: &'a Context<'a>,
    /// The model's file name without its extension.
    stem: &'a str,
    pub images: Encoded,
    by_file: HashMap<FileKey, Option<ImageId>>,
}

#[derive(PartialEq, Eq, Hash)]
enum FileKey {
    /// `ufbx` numbers the distinct paths.
    Path(u32),
    /// The id of a texture that is embedded without any path.
    Nameless(u32),
}

impl<'a> Textures<'a> {
    pub fn new(context: &'a Context<'a>, stem: &'a str) -> Self {
        Self { context, stem, images: Encoded::default(), by_file: HashMap::new() }
    }

    /// The texture of a material's map. `uv_sets` gathers the names of the material's one or two sets of coordinates.
    pub fn of(&mut self, map: &ufbx::MaterialMap, uv_sets: &mut Vec<String>) -> Result<Option<Texture>> {
        let Some(texture) = map.texture.as_deref().filter(|_| map.texture_enabled) else { return Ok(None) };
        let Some(file) = texture.file_textures.first() else {
            self.context.warn(format!("texture {} is procedural; {LEFT_OUT}", quoted(&texture.element.name)));
            return Ok(None);
        };
        if texture.file_textures.len() > 1 {
            self.context.warn(format!(
                "texture {} has several layers, of which the first is used",
                quoted(&texture.element.name)
            ));
        }
        let Some(image) = self.image(file)? else { return Ok(None) };
        if uv_sets.len() < 2 && !uv_sets.iter().any(|name| **name == *file.uv_set) {
            self.context.budget.add_data(file.uv_set.len(), 1)?;
            uv_sets.push(file.uv_set.to_string());
        }
        let mut texture = Texture::new(image);
        texture.uv_set = uv_sets.iter().position(|name| **name == *file.uv_set).unwrap_or(0);
        texture.uv_transform = uv_transform(file);
        texture.sampler.wrap = [file.wrap_u, file.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        Ok(Some(texture))
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Result<Option<ImageId>> {
        let key = if texture.has_file {
            FileKey::Path(texture.file_index)
        } else {
            FileKey::Nameless(texture.element.typed_id)
        };
        if let Some(&image) = self.by_file.get(&key) {
            return Ok(image);
        }
        let paths = [&*texture.relative_filename, &texture.absolute_filename];
        let paths: Vec<_> = paths.into_iter().filter(|path| (1..=LONGEST_REFERENCE).contains(&path.len())).collect();
        // The artist's folders stay out of the model, and so out of a prepared file that is shipped.
        let name = file_name(paths.first().copied().unwrap_or(&texture.element.name));
        let element = format!("file {}", quoted(name));
        let embedded = if texture.content.is_empty() {
            texture.video.as_ref().map_or(&[][..], |it| &it.content)
        } else {
            &texture.content
        };
        self.context.budget.add_data(embedded.len(), 1)?;
        let image = self.search(embedded, &paths, name, &element).within(|| &element);
        let image = self.context.optional(image, LEFT_OUT)?;
        self.by_file.insert(key, image);
        Ok(image)
    }

    /// Takes the first picture that can be read: the embedded one, or one that `paths` may stand for.
    fn search(&mut self, embedded: &[u8], paths: &[&str], name: &str, element: &str) -> Result<ImageId> {
        let (context, mut first_refusal) = (self.context, None);
        let on_disk =
            places(paths, self.stem).into_iter().filter_map(|place| context.side_file_if_any(&place).transpose());
        for bytes in (!embedded.is_empty()).then(|| Ok(embedded.to_vec())).into_iter().chain(on_disk) {
            match self.images.add(context, element.to_owned(), name, bytes?) {
                Ok(image) => return Ok(image),
                Err(fault) => first_refusal = first_refusal.or(Some(fault.into_warning()?)),
            }
        }
        let not_found = || "is not at its path inside the asset root, nor beside the model or in `textures`".to_owned();
        Err(Fault::invalid(InvalidKind::Undecodable, first_refusal.unwrap_or_else(not_found)))
    }
}

/// Where to look, in order: at the paths, at their last steps below the model, and in the folders that packs use. Then all that
/// again, with other endings.
fn places(paths: &[&str], stem: &str) -> Vec<String> {
    let mut places: Vec<String> = paths.iter().map(|path| path.replace('\\', "/")).collect();
    for path in places.clone() {
        let steps: Vec<_> = path.split('/').filter(|step| !matches!(*step, "" | "." | "..")).collect();
        let tails = (1..=steps.len().min(COPIED_FOLDERS + 1)).rev().map(|count| steps[steps.len() - count..].join("/"));
        places.extend(tails);
        places.extend(
            [&format!("{stem}.fbm"), "textures", "materials", "../textures"]
                .map(|folder| format!("{folder}/{}", file_name(&path))),
        );
    }
    let bare: Vec<_> = places
        .iter()
        .filter_map(|place| Some(place.rsplit_once('.').filter(|(_, ending)| !ending.contains('/'))?.0.to_owned()))
        .collect();
    places.extend(SHIPPED_ENDINGS.iter().flat_map(|ending| bare.iter().map(move |bare| format!("{bare}.{ending}"))));
    let mut seen = std::collections::HashSet::new();
    places.retain(|place| seen.insert(place.clone()));
    places
}

/// The texture's scale, turn and offset, for coordinates whose V points down.
fn uv_transform(texture: &ufbx::Texture) -> Affine2 {
    let given = affine(&texture.texture_to_uv);
    let given =
        Affine2::from_mat2_translation(Mat2::from_cols(given.x_axis.xy(), given.y_axis.xy()), given.translation.xy());
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    Some(flip * given * flip).filter(|it| texture.has_uv_transform && it.is_finite()).unwrap_or(Affine2::IDENTITY)
}
