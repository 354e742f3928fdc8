//! Parses JSON text into the schema's types, and looks things up in them.

use gltf::json::validation::{Checked, USize64};
use gltf::json::{Extras, Index, Root};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::typed::typed;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, InvalidKind, Result, UnsupportedKind, Within, invalid};
use crate::text::{label, quoted, shortened};

/// Stands for the node of a channel that has none, which the schema's types cannot express.
pub(super) const NO_NODE: usize = u32::MAX as usize;

/// What each JSON object or array is charged against the limits. It is about the size of the schema's larger types.
const BYTES_PER_OBJECT: usize = 256;

/// The extensions that are read. Each comes with the cargo feature that it needs, if this build lacks that.
const EXTENSIONS: &[(&str, Option<&str>)] = &[
    ("EXT_mesh_gpu_instancing", None),
    ("EXT_meshopt_compression", None),
    ("EXT_texture_webp", if cfg!(feature = "webp") { None } else { Some("webp") }),
    ("KHR_draco_mesh_compression", if cfg!(feature = "draco") { None } else { Some("draco") }),
    ("KHR_lights_punctual", None),
    ("KHR_materials_emissive_strength", None),
    ("KHR_materials_pbrSpecularGlossiness", None),
    ("KHR_materials_unlit", None),
    ("KHR_mesh_quantization", None),
    ("KHR_meshopt_compression", None),
    ("KHR_texture_basisu", if cfg!(feature = "ktx2") { None } else { Some("ktx2") }),
    ("KHR_texture_transform", None),
    ("MSFT_lod", None),
    ("VRM", None),
    ("VRMC_materials_mtoon", None),
    ("VRMC_vrm", None),
    ("VRMC_vrm_animation", None),
];

pub(super) fn parse(context: &Context, text: &str) -> Result<Root> {
    context.budget.add_data(text.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count(), BYTES_PER_OBJECT)?;
    let strict = if has_wide_integer(text.as_bytes()) { None } else { serde_json::from_str(text).ok() };
    let root: Root = strict.map_or_else(|| parse_leniently(context, text), Ok)?;
    check_version(&root.asset.version)?;
    check_extensions(context, &root)?;
    Ok(root)
}

/// Whether an integer may be past 32 bits. The schema's types would cut such an index down to another, valid one.
fn has_wide_integer(text: &[u8]) -> bool {
    const DIGITS: usize = 10;
    // Every run of that many digits covers an offset that is a multiple of it, so only those offsets are tried.
    (0..text.len()).step_by(DIGITS).any(|at| {
        let before = text[..at].iter().rev().take(DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
        let after = text[at..].iter().take(DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
        before < DIGITS && before + after >= DIGITS && !text[..at - before].ends_with(b".")
    })
}

/// The slow path, for a document that the schema's types refuse. It repairs the mistakes that other readers overlook, and
/// says where any other is.
fn parse_leniently(context: &Context, text: &str) -> Result<Root> {
    context.checkpoint()?;
    context.budget.add_data(text.bytes().filter(|&byte| byte == b',').count(), size_of::<Value>())?;
    let mut root: Value = serde_json::from_str(text).map_err(|error| syntax_fault(text, &error))?;
    match &root["asset"]["version"] {
        Value::String(version) => check_version(version)?,
        Value::Number(version) => check_version(&version.to_string())?,
        _ if root["meshes"].is_object() => return Err(wrong_version("1.0")),
        _ => invalid!(Schema, "is JSON, but not glTF: it has no asset.version"),
    }
    plain_values(&mut root);
    root["asset"] = json!({ "version": "2.0" });
    root["cameras"] = json!([]);
    for scene in objects(&mut root, "scenes") {
        scene.entry("nodes").or_insert(json!([]));
    }
    for mesh in objects(&mut root, "meshes") {
        mesh.entry("primitives").or_insert(json!([]));
    }
    for animation in objects(&mut root, "animations") {
        animation.entry("samplers").or_insert(json!([]));
        let channels = animation.entry("channels").or_insert(json!([])).as_array_mut().into_iter().flatten();
        for target in channels.filter_map(|channel| channel.get_mut("target")?.as_object_mut()) {
            target.entry("node").or_insert(json!(NO_NODE));
        }
    }
    context.checkpoint()?;
    typed(&root)
}

fn objects<'a>(root: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut serde_json::Map<String, Value>> {
    root.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

/// Drops `null` members, and makes `3.0` into `3`, which JSON does not tell apart. An integer past 32 bits becomes a
/// float, which no index takes, unless it is a size. The parser has bounded the depth.
fn plain_values(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(plain_values),
        Value::Object(members) => {
            members.retain(|name, member| !member.is_null() && !refers_to_nothing(name, member));
            let is_size = |name: &str, value: &Value| value.is_u64() && (name == "count" || name.starts_with("byte"));
            members.iter_mut().filter(|(name, value)| !is_size(name, value)).for_each(|(_, value)| plain_values(value));
        }
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|it| it.fract() == 0.0 && it.is_sign_positive()) {
                *value = if whole <= u32::MAX.into() { json!(whole as u32) } else { json!(whole) };
            }
        }
        _ => {}
    }
}

/// Early VRM exporters write -1 for a reference to nothing.
fn refers_to_nothing(name: &str, value: &Value) -> bool {
    const ATTRIBUTES: &[&str] = &["POSITION", "NORMAL", "TANGENT", "TEXCOORD_", "COLOR_", "JOINTS_", "WEIGHTS_"];
    const OTHERS: &str =
        "bufferView camera indices inverseBindMatrices material mesh node sampler scene skeleton skin source";
    if name.ends_with("Texture") {
        return value["index"] == -1;
    }
    *value == -1 && (ATTRIBUTES.iter().any(|it| name.starts_with(it)) || OTHERS.split(' ').any(|it| it == name))
}

fn syntax_fault(text: &str, error: &serde_json::Error) -> Fault {
    if error.is_eof() {
        return Fault::invalid(InvalidKind::Truncated, format!("the file is truncated: {error}"));
    }
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let near = |from: usize, to: usize| &line[line.floor_char_boundary(from)..line.floor_char_boundary(to)];
    let (before, after) = (error.column().saturating_sub(1), error.column() + 12);
    let hint = match near(before.saturating_sub(1), after).as_bytes() {
        [_, b'N', b'a', b'N', ..] | [_, b'I', b'n', b'f', ..] => "; numbers must be finite",
        [b',', b'0'..=b'9', ..] => "; this may be a decimal comma",
        _ if error.to_string().contains("out of range") => "; numbers must be finite",
        _ => "",
    };
    Fault::invalid(
        InvalidKind::Json { line: error.line(), column: error.column() },
        format!("invalid JSON: {error}, near {}{hint}", quoted(near(before.saturating_sub(30), after))),
    )
}

fn check_version(version: &str) -> Result<()> {
    if version.trim().split('.').next() == Some("2") { Ok(()) } else { Err(wrong_version(version)) }
}

pub(super) fn wrong_version(version: &str) -> Fault {
    let version = shortened(version, 20);
    Fault::unsupported(
        UnsupportedKind::Version,
        format!("is glTF {version}, and only version 2 is read; export it again as glTF 2.0"),
    )
}

fn check_extensions(context: &Context, root: &Root) -> Result<()> {
    let lack = |name: &str| match EXTENSIONS.iter().find(|(known, _)| *known == name) {
        Some((_, None)) => Ok(()),
        Some((_, Some(feature))) => Err(Fault::needs_feature(name, feature)),
        None => Err(Fault::unsupported(
            UnsupportedKind::Extension,
            format!("the extension {} is not supported", quoted(name)),
        )),
    };
    root.extensions_required.iter().try_for_each(|name| lack(name)).within(|| "extensionsRequired")?;
    root.extensions_used.iter().try_for_each(|name| context.optional(lack(name), "it is ignored").map(drop))
}

/// All of an element's extensions, by name.
///
/// This goes through JSON because the `gltf` crate moves an extension out of its catch-all map as soon as any crate in
/// the build turns on that extension's feature.
pub(super) fn all_extensions(extensions: &Option<impl Serialize>) -> serde_json::Map<String, Value> {
    let Ok(Value::Object(mut all)) = serde_json::to_value(extensions) else { return serde_json::Map::new() };
    all.retain(|_, value| !value.is_null());
    all
}

/// One of an element's extensions.
pub(super) fn extension<T: DeserializeOwned>(extensions: &Option<impl Serialize>, name: &str) -> Result<Option<T>> {
    all_extensions(extensions).remove(name).map(|value| parse_extension(value, name)).transpose()
}

pub(super) fn parse_extension<T: DeserializeOwned>(mut value: Value, name: &str) -> Result<T> {
    plain_values(&mut value);
    typed(&value).within(|| name)
}

/// An element's `extras`, if they have the shape of `T`. They are free-form, so any other shape is no fault.
pub(super) fn extras<T: DeserializeOwned>(extras: &Extras) -> Option<T> {
    serde_json::from_str(extras.as_ref()?.get()).ok()
}

/// The element at `index`, or an error that calls it a `kind`.
pub(super) fn at<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| {
        Fault::invalid(InvalidKind::OutOfRange, format!("{kind} {index} is out of range: there are {}", list.len()))
    })
}

/// Like [`at`], for the schema's typed indices.
pub(super) fn get<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T> {
    at(list, index.value(), kind)
}

pub(super) fn valid<T>(value: Checked<T>, field: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => invalid!(Schema, "its {field} is not one that glTF defines"),
    }
}

/// A count or an offset. One that does not fit a `usize` saturates, and so fails every later check.
pub(super) fn size(value: impl Into<Option<USize64>>) -> usize {
    value.into().map_or(0, |USize64(value)| usize::try_from(value).unwrap_or(usize::MAX))
}

pub(super) fn named(kind: &str, index: usize, name: &Option<String>) -> String {
    label(kind, index, name.as_deref().unwrap_or_default())
}
