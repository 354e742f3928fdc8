//! Tells formats apart by their content.

use std::borrow::Cow;

use super::error::{Fault, Result, UnsupportedKind, invalid};
use super::text;
use crate::asset::container;

pub(super) enum Format<'a> {
    Glb(&'a [u8]),
    Gltf(Cow<'a, str>),
    Obj(Cow<'a, str>),
    Bvh(Cow<'a, str>),
    /// Binary, or text as UTF-8.
    #[cfg_attr(not(feature = "fbx"), expect(dead_code))]
    Fbx(Cow<'a, [u8]>),
    Prepared(&'a [u8]),
    Wardrobe(Cow<'a, str>),
}

const OBJ_KEYWORDS: &[&str] = &["v", "vn", "vt", "f", "mtllib"];
const BVH_KEYWORDS: &[&str] = &["HIERARCHY", "ROOT"];

const CONVERT: &str = "export it as glTF 2.0 or FBX, from Blender for example";
const UNPACK: &str = "unpack it, and open the model inside";
const PICK: &str = "open the model that uses it";

/// What people open by mistake: how it starts, what it is, and what to do.
const OTHERS: &[(&[u8], &str, &str)] = &[
    (b"BLENDER", "a Blender file", CONVERT),
    (b"PXR-USDC", "a USD file", CONVERT),
    (b"#usda", "a USD file", CONVERT),
    (b"ply", "a PLY file", CONVERT),
    (b"solid", "an STL file", CONVERT),
    (b"PMX ", "a PMX file", CONVERT),
    (b"DRACO", "a bare Draco file", CONVERT),
    (b"{\\rtf", "a rich-text document", "save it as plain text"),
    (b"<?xml", "an XML file, such as COLLADA", CONVERT),
    (b"<", "a web page or other markup", "download the raw file instead"),
    (b"PK\x03\x04", "a ZIP archive", UNPACK),
    (b"\x1f\x8b", "a gzip archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"\x89PNG", "a PNG image", PICK),
    (b"\xff\xd8\xff", "a JPEG image", PICK),
];

pub(super) fn recognise(bytes: &[u8]) -> Result<Format<'_>> {
    if bytes.starts_with(b"glTF") {
        return Ok(Format::Glb(bytes));
    }
    if bytes.starts_with(b"Kaydara FBX") {
        return Ok(Format::Fbx(bytes.into()));
    }
    // Without the two bytes that a transfer as text spoils, so that the message can say that it is damaged.
    if bytes.get(1..).is_some_and(|rest| rest.starts_with(&container::MAGIC[1..7])) {
        return Ok(Format::Prepared(bytes));
    }
    refuse_others(bytes)?;
    // Any large binary file has a line that starts with "v" somewhere.
    if is_binary(bytes) {
        return Err(Fault::unsupported(
            UnsupportedKind::Format,
            format!("{UNKNOWN}; {}", crate::text::ENCODING_ADVICE),
        ));
    }
    let text = text::decode(bytes);
    let start = text.trim_start();
    if start.is_empty() {
        invalid!(Empty, "the file is empty");
    }
    refuse_others(start.as_bytes())?;
    if start.starts_with('{') {
        return Ok(Format::Gltf(text));
    }
    if is_fbx(start) {
        // Its comments end only with a line feed.
        return Ok(Format::Fbx(start.replace('\r', "\n").into_bytes().into()));
    }
    // The first line that only OBJ, only BVH or only a wardrobe has decides.
    let telling_line = text::lines(start)
        .find(|(_, line)| starts_with(line, OBJ_KEYWORDS) || starts_with(line, BVH_KEYWORDS) || is_of_wardrobe(line));
    if let Some((_, line)) = telling_line {
        if is_of_wardrobe(line) {
            return Ok(Format::Wardrobe(text));
        }
        let is_obj = starts_with(line, OBJ_KEYWORDS);
        return Ok(if is_obj { Format::Obj(text) } else { Format::Bvh(text) });
    }
    if text::lines(start).any(|(_, line)| starts_with(line, &["newmtl"])) {
        return Err(other("an MTL file", PICK));
    }
    if start.contains("\"asset\"") {
        invalid!(Syntax, "looks like glTF, but has a comment or other text before its first \"{{\"; remove that");
    }
    Err(Fault::unsupported(UnsupportedKind::Format, UNKNOWN))
}

fn is_of_wardrobe(line: &str) -> bool {
    let is_any_of = |word: &str, keys: &[&str]| keys.iter().any(|key| word.trim().eq_ignore_ascii_case(key));
    match line.strip_prefix("[[") {
        Some(header) => {
            header.split_once("]]").is_some_and(|(key, _)| is_any_of(key, &["bodies", "slots", "palettes"]))
        }
        None => line.split_once('=').is_some_and(|(key, _)| is_any_of(key, &["files"])),
    }
}

fn is_fbx(text: &str) -> bool {
    let first_statement = text::lines(text).find(|(_, line)| !line.is_empty() && !line.starts_with(';'));
    text.starts_with("; FBX") || first_statement.is_some_and(|(_, line)| line.starts_with("FBXHeaderExtension"))
}

/// Whether the line's first word is one of `keywords`, in any case.
fn starts_with(line: &str, keywords: &[&str]) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    keywords.iter().any(|keyword| first.eq_ignore_ascii_case(keyword))
}

/// Whether the file starts with too many control codes to be text. A ninth of random bytes are such codes, and a text file
/// has a stray one at most.
fn is_binary(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(1024)]);
    let codes = start.bytes().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    codes > 2 + start.len() / 32
}

const UNKNOWN: &str = "is not a glTF, GLB, FBX, OBJ or BVH file, or is truncated before its first element";

fn other(what: &str, advice: &str) -> Fault {
    Fault::unsupported(UnsupportedKind::Format, format!("is {what}, not glTF, FBX, OBJ or BVH; {advice}"))
}

fn refuse_others(bytes: &[u8]) -> Result<()> {
    refuse_lfs_pointer(bytes)?;
    OTHERS
        .iter()
        .find(|(magic, ..)| bytes.starts_with(magic))
        .map_or(Ok(()), |(_, what, advice)| Err(other(what, advice)))
}

pub(super) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        invalid!(LfsPointer, "is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    Ok(())
}
