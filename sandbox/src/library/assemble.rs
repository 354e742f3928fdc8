//! Makes the model that a description asks for out of its files.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
use throng::import::{Importer, clip_files, load_image};
use throng::model::Skinning;
use throng::{Model, Progress};

use super::cache::{Stamp, lock};
use super::import::{import, import_clips, importer, with_clips};
use super::{Library, bones, built_in, hidden, motion, shapes};
use crate::desc::{At, ModelDesc, built_in_name};
use crate::files::note_input;
use crate::output::shown;

impl Library {
    /// Each file is stamped in `files` before it is read.
    pub(super) fn assemble(&self, desc: &ModelDesc, progress: Progress, files: &mut Vec<Stamp>) -> Result<Model> {
        let importer = importer(self.asset_root.as_deref()).progress(progress);
        let mut model = match (&desc.file, &desc.pieces[..]) {
            (Some(path), []) => open(path, &importer, files).at(&["file"])?,
            (None, [_, ..]) => shapes::of_pieces(&desc.pieces).at(&["pieces"])?,
            _ => bail!("a model needs either a `file` or `pieces`"),
        };
        model = with_clips(model, &desc.clips, |path| self.clips_at(path, &importer, files)).at(&["clips"])?;
        if let Some(motion) = &desc.motion {
            let source =
                motion.file.as_deref().map(|path| open(path, &importer, files)).transpose().at(&["motion", "file"])?;
            model = motion::apply(motion, &model, source.as_ref()).at(&["motion"])?;
        }
        if model.parts().is_empty() {
            model = bones::with_bones(&model)?;
        }
        model = hidden::without(model, &desc.hidden_meshes).at(&["hidden_meshes"])?;
        model = dressed(model, desc, files)?;
        if desc.dual_quaternion && model.skinning() != Skinning::DualQuaternion {
            model = model.with_skinning(Skinning::DualQuaternion);
        }
        Ok(model)
    }

    /// The file of clips at `path`, or the files of the pack there.
    pub(super) fn clips_at(&self, path: &Path, importer: &Importer, files: &mut Vec<Stamp>) -> Result<Vec<Model>> {
        if let Some(name) = built_in_name(path) {
            return Ok(vec![built_in::model(name)?]);
        }
        let read = Mutex::default();
        let models = self.clips.get(path.to_owned(), &read, |files| {
            let listed = clip_files(path);
            if !listed.as_ref().is_ok_and(|listed| listed == &[path]) {
                // The folder changes when a file is added to it or taken out.
                files.push(Stamp::of(if path.is_dir() { path } else { crate::files::folder_of(path) }));
            }
            files.extend(listed?.iter().map(|file| Stamp::of(file)));
            let models = import_clips(path, importer)?;
            files.extend(models.iter().flat_map(Model::side_files).map(|file| Stamp::of(file)));
            Ok(models)
        });
        files.append(&mut lock(&read));
        models
    }
}

pub(super) fn open(path: &Path, importer: &Importer, files: &mut Vec<Stamp>) -> Result<Model> {
    if let Some(name) = built_in_name(path) {
        return built_in::model(name);
    }
    files.push(Stamp::of(path));
    let model = import(path, importer)?;
    files.extend(model.side_files().iter().map(|side_file| Stamp::of(side_file)));
    Ok(model)
}

/// `model` in the description's `texture`, if that has one.
fn dressed(model: Model, desc: &ModelDesc, files: &mut Vec<Stamp>) -> Result<Model> {
    let materials = desc.texture_materials.iter().map(|name| Ok(model.material(name)?)).collect::<Result<Vec<_>>>();
    let materials = materials.at(&["texture_materials"])?;
    let Some(path) = &desc.texture else {
        return if materials.is_empty() {
            Ok(model)
        } else {
            Err(anyhow!("there is no `texture` for them")).at(&["texture_materials"])
        };
    };
    let mut read = || {
        if let Some(name) = built_in_name(path) {
            return built_in::picture(name);
        }
        note_input(&files.push_mut(Stamp::of(path)).path)?;
        let mut image = load_image(path).map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        // A prepared file holds the name, and should not hold the folders of whoever made it.
        image.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(image)
    };
    let image = read().at(&["texture"])?;
    if model.meshes().iter().all(|mesh| mesh.uvs[0].is_empty()) {
        let name = crate::output::escaped(model.name());
        return Err(anyhow!("{name} has no texture coordinates to lay {} on; export it with its UVs", shown(path)))
            .at(&["texture"]);
    }
    Ok(model.with_texture(image, Some(&materials[..]).filter(|materials| !materials.is_empty()))?)
}
