//! What a model has

use throng::model::Slot;
use throng::{Model, PreparedModel};

use crate::boundary::prelude::*;

/// A list of a model's named things.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongList {
    Clips,
    Joints,
    Materials,
    Parts,
    Images,
    /// Those of its wardrobe, palettes included. Without a wardrobe there are none.
    Slots,
    /// What was repaired or passed over while it was read.
    Warnings,
}

/// A picture of a model: 8-bit RGBA with straight alpha, row by row from the top.
#[repr(C)]
pub struct ThrongPixels {
    pub width: u32,
    pub height: u32,
    /// It lasts until the model's handle is destroyed.
    pub rgba: *const u8,
}

/// Lists the names of a model's clips, its joints or the like.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_names(
    model: ThrongModel,
    list: Raw<ThrongList>,
    out_names: Out<*const c_char>,
    capacity: usize,
    out_count: Out<usize>,
) -> ThrongResult {
    call(|| {
        use ThrongList::*;
        let prepared = registry::get::<PreparedModel>(model.id)?;
        let model = prepared.model();
        let names: Vec<&str> = match list.among("list", [Clips, Joints, Materials, Parts, Images, Slots, Warnings])? {
            Clips => model.clips().iter().map(|clip| clip.name.as_str()).collect(),
            Joints => model.joints().iter().map(|joint| joint.name.as_str()).collect(),
            Materials => model.materials().iter().map(|material| material.name.as_str()).collect(),
            Parts => model.part_names(),
            Images => model.images().iter().map(|image| image.name.as_str()).collect(),
            Slots => slots(model).iter().map(|slot| slot.name.as_str()).collect(),
            Warnings => model.warnings().iter().map(String::as_str).collect(),
        };
        list_names(&names, out_names, capacity, out_count)
    })
}

/// Lists the choices in a slot of a model's wardrobe.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_choices(
    model: ThrongModel,
    slot: In<c_char>,
    out_names: Out<*const c_char>,
    capacity: usize,
    out_count: Out<usize>,
) -> ThrongResult {
    call(|| {
        let (prepared, name) = (registry::get::<PreparedModel>(model.id)?, slot.text("slot")?);
        let slots = slots(prepared.model());
        let slot = slots.iter().find(|slot| slot.name == name).ok_or_else(|| {
            let known: Vec<_> = slots.iter().map(|slot| &slot.name).collect();
            Error::new(ThrongResult::UnknownName, format!("the model has no slot named {name:?}; it has {known:?}"))
        })?;
        let names: Vec<_> = slot.choices.iter().map(|choice| choice.name.as_str()).collect();
        list_names(&names, out_names, capacity, out_count)
    })
}

/// How long a clip is.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_clip_duration(
    model: ThrongModel,
    clip: In<c_char>,
    out_duration_s: Out<f32>,
) -> ThrongResult {
    call(|| {
        let prepared = registry::get::<PreparedModel>(model.id)?;
        let clip = prepared.model().clip(clip.text("clip")?)?;
        out_duration_s.one("out_duration_s")?.set(prepared.model().clips()[clip.index()].duration_s())
    })
}

/// One of THRONG_LIST_IMAGES, to upload for pipelines of your own.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_image(
    model: ThrongModel,
    index: u32,
    out_pixels: Out<ThrongPixels>,
) -> ThrongResult {
    call(|| {
        let prepared = registry::get::<PreparedModel>(model.id)?;
        let images = prepared.model().images();
        let image = images
            .get(index as usize)
            .ok_or_else(|| Error::invalid(format!("index is {index}, but the model has {} images", images.len())))?;
        let pixels = ThrongPixels { width: image.width, height: image.height, rgba: image.rgba.as_ptr() };
        out_pixels.one("out_pixels")?.set(pixels)
    })
}

fn slots(model: &Model) -> &[Slot] {
    model.wardrobe().map_or(&[], |wardrobe| wardrobe.slots())
}

fn list_names(names: &[&str], out_names: Out<*const c_char>, capacity: usize, out_count: Out<usize>) -> Result {
    let count = out_count.one("out_count")?;
    out_names.array(capacity, "out_names")?.fill(names.iter().map(|name| lasting(name)));
    count.set(names.len())
}
