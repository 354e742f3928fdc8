//! Parses MTL files.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::statement::{self, Statement};
use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, Result, Within, invalid};
use crate::asset::import::files::{LONGEST_REFERENCE, file_name};
use crate::asset::import::images::Channel;
use crate::asset::import::text;
use crate::text::quoted;

/// Texture statements that a material has no place for.
const UNREAD_MAPS: &[&str] =
    &["map_Ka", "map_Ks", "map_Ns", "map_Pr", "map_Pm", "map_Ps", "map_Tr", "map_refl", "refl", "disp", "decal"];

/// One material, as its statements give it.
#[derive(Default)]
pub(super) struct Definition {
    pub ambient: Option<Vec3>,
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub shininess: Option<f32>,
    pub opacity: Option<f32>,
    pub transparency: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: Option<f32>,
    pub diffuse_map: Option<Map>,
    pub emissive_map: Option<Map>,
    pub opacity_map: Option<Map>,
    pub bump_map: Option<Map>,
    pub unread_maps: Vec<&'static str>,
    /// The material's first broken statement.
    fault: Option<Fault>,
}

/// A texture statement.
pub(super) struct Map {
    /// The MTL file's folder, as the model names it: empty, or with its last slash.
    pub folder: String,
    pub file: String,
    pub offset: Vec2,
    pub scale: Vec2,
    pub bump_scale: f32,
    pub clamp: bool,
    /// The channel that a scalar map, such as `map_d`, is read from.
    pub channel: Option<Channel>,
    /// A scalar map's value is this plus `gain` times the image's.
    pub base: f32,
    pub gain: f32,
}

fn channel_named(letter: &str) -> Option<Channel> {
    match letter.to_ascii_lowercase().as_str() {
        "r" => Some(Channel::Red),
        "g" => Some(Channel::Green),
        "b" => Some(Channel::Blue),
        "m" | "a" => Some(Channel::Matte),
        "l" => Some(Channel::Luminance),
        _ => None,
    }
}

/// The materials of all of a model's MTL files.
#[derive(Default)]
pub(super) struct Library {
    definitions: Vec<Definition>,
    by_name: HashMap<String, usize>,
    by_lower_case: HashMap<String, usize>,
}

impl Library {
    /// Reads the files that one `mtllib` statement lists, and returns whether all were found.
    pub fn add_files(&mut self, context: &Context, list: &str) -> Result<bool> {
        let mut complete = true;
        for file in file_names(list) {
            match context.optional(context.movable_file(file), "its materials get default values")? {
                Some(bytes) => self.add(context, file, &bytes)?,
                None => complete = false,
            }
        }
        Ok(complete)
    }

    pub fn add(&mut self, context: &Context, file: &str, bytes: &[u8]) -> Result<()> {
        let folder = &file[..file.len() - file_name(file).len()];
        let first = self.definitions.len();
        let read = statement::for_each(&text::decode(bytes), |statement| {
            if let Some(map) = Map::named_by(statement, folder) {
                context.name_file(&format!("{folder}{}", map.file));
            }
            if statement.keyword == "newmtl" {
                context.checkpoint()?;
                context.budget.add_data(1, size_of::<Definition>() + 4 * folder.len())?;
                self.by_name.insert(statement.rest.to_owned(), self.definitions.len());
                self.by_lower_case.insert(statement.rest.to_lowercase(), self.definitions.len());
                self.definitions.push(Definition::default());
            } else if let Some(definition) = self.definitions[first..].last_mut().filter(|it| it.fault.is_none()) {
                let read = definition.read(statement, folder);
                definition.fault = read.within(|| format!("file {}, line {}", quoted(file), statement.line)).err();
            }
            Ok(())
        });
        read.within(|| format!("file {}", quoted(file)))
    }

    /// A broken statement is an error in a material that is `used`, and a warning in any other.
    pub fn report_faults(&mut self, context: &Context, used: &[String]) -> Result<()> {
        for name in used {
            self.index(name).and_then(|index| self.definitions[index].fault.take()).map_or(Ok(()), Err)?;
        }
        let mut faults = self.definitions.iter_mut().filter_map(|definition| definition.fault.take());
        faults.try_for_each(|fault| context.optional::<()>(Err(fault), "no face has that material").map(drop))
    }

    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.index(name).map(|index| &self.definitions[index])
    }

    /// The empty name stands for no material.
    fn index(&self, name: &str) -> Option<usize> {
        let index = self.by_name.get(name).or_else(|| self.by_lower_case.get(&name.to_lowercase()));
        index.copied().filter(|_| !name.is_empty())
    }
}

/// Splits an `mtllib` statement into names. Spaces both divide the names and occur in them, so a name runs to its extension.
fn file_names(list: &str) -> Vec<&str> {
    let lower = list.to_ascii_lowercase();
    let mut start = 0;
    let ends = lower.match_indices(".mtl").map(|(at, extension)| at + extension.len());
    let ends = ends.filter(|&end| list[end..].starts_with(|c: char| c.is_whitespace() || c == '"'));
    let names = ends.chain([list.len()]).map(|end| &list[std::mem::replace(&mut start, end)..end]);
    let names = names.map(|name| name.trim_matches(|c: char| c.is_whitespace() || c == '"'));
    names
        .enumerate()
        .take_while(|(index, name)| *index == 0 || !name.starts_with('#'))
        .map(|it| it.1)
        .filter(|name| !name.is_empty())
        .collect()
}

impl Definition {
    fn read(&mut self, statement: Statement, folder: &str) -> Result<()> {
        match statement.keyword {
            "ka" => self.ambient = color(statement)?,
            "kd" => self.diffuse = color(statement)?,
            "ks" => self.specular = color(statement)?,
            "ke" => self.emissive = color(statement)?,
            "ns" => self.shininess = factor(statement)?,
            "d" => self.opacity = factor(statement)?,
            "tr" => self.transparency = factor(statement)?,
            "pr" => self.roughness = factor(statement)?,
            "pm" => self.metallic = factor(statement)?,
            "map_kd" => self.diffuse_map = Map::read(statement.rest, folder)?,
            "map_ke" => self.emissive_map = Map::read(statement.rest, folder)?,
            "map_d" => self.opacity_map = Map::read(statement.rest, folder)?,
            "map_bump" | "bump" | "norm" | "map_kn" => self.bump_map = Map::read(statement.rest, folder)?,
            keyword => self.unread_maps.extend(UNREAD_MAPS.iter().find(|it| it.eq_ignore_ascii_case(keyword))),
        }
        Ok(())
    }
}

/// One number is a grey. Colours given as a spectrum or in CIE XYZ are passed over.
fn color(statement: Statement) -> Result<Option<Vec3>> {
    if statement.words().next().is_none_or(|word| ["spectral", "xyz"].iter().any(|it| word.eq_ignore_ascii_case(it))) {
        return Ok(None);
    }
    let (values, count) = statement.numbers(1)?;
    Ok(Some(if count < 3 { Vec3::splat(values[0]) } else { values.into() }))
}

fn factor(statement: Statement) -> Result<Option<f32>> {
    statement.words().find(|word| !word.eq_ignore_ascii_case("-halo")).map(text::number).transpose()
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl Map {
    /// The map of any texture statement, even of one that a material has no place for.
    fn named_by(statement: Statement, folder: &str) -> Option<Self> {
        let keyword = statement.keyword;
        let is_map = keyword.starts_with("map_") || ["bump", "norm", "refl", "disp", "decal"].contains(&keyword);
        if is_map { Self::read(statement.rest, folder).ok()? } else { None }
    }

    /// Options can come before and after the file's name, which can have spaces.
    fn read(mut rest: &str, folder: &str) -> Result<Option<Self>> {
        if rest.len() > LONGEST_REFERENCE {
            invalid!(FileName, "the name is too long to be a file's");
        }
        let mut map = Self {
            folder: folder.to_owned(),
            file: String::new(),
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            bump_scale: 1.0,
            clamp: false,
            channel: None,
            base: 0.0,
            gain: 1.0,
        };
        let mut ends_here = false;
        while !rest.is_empty() {
            let (word, after) = first_word(rest);
            if let Some(after) = map.option(word, after)? {
                rest = after;
                ends_here = !map.file.is_empty();
            } else if ends_here || (word == "#" && has_extension(&map.file)) {
                break;
            } else {
                map.file.push_str(&rest[..rest.len() - after.len()]);
                rest = after;
            }
        }
        map.file = map.file.trim().trim_matches('"').to_owned();
        Ok(Some(map).filter(|map| !map.file.is_empty()))
    }

    /// If `word` is an option, applies it and returns what follows its arguments.
    fn option<'a>(&mut self, word: &str, mut rest: &'a str) -> Result<Option<&'a str>> {
        match word.to_ascii_lowercase().as_str() {
            "-o" => self.offset = Vec3::from(numbers(&mut rest, [0.0; 3])?).truncate(),
            "-s" => self.scale = Vec3::from(numbers(&mut rest, [1.0; 3])?).truncate(),
            "-bm" => [self.bump_scale] = numbers(&mut rest, [1.0])?,
            "-mm" => [self.base, self.gain] = numbers(&mut rest, [0.0, 1.0])?,
            "-imfchan" => {
                let (letter, after) = first_word(rest);
                self.channel = channel_named(letter);
                rest = after;
            }
            "-t" | "-boost" | "-texres" => drop(numbers(&mut rest, [0.0; 3])?),
            "-clamp" => {
                let (switch, after) = first_word(rest);
                self.clamp = switch.eq_ignore_ascii_case("on");
                rest = after;
            }
            "-blendu" | "-blendv" | "-cc" | "-type" | "-colorspace" => rest = first_word(rest).1,
            _ => return Ok(None),
        }
        Ok(Some(rest))
    }
}

fn has_extension(name: &str) -> bool {
    name.trim_end().rsplit_once('.').is_some_and(|(_, extension)| matches!(extension.len(), 3 | 4))
}

/// Takes up to `N` numbers from the start of `rest`, in place of `values`.
fn numbers<const N: usize>(rest: &mut &str, mut values: [f32; N]) -> Result<[f32; N]> {
    for value in &mut values {
        let (word, after) = first_word(rest);
        if word.replacen(',', ".", 1).parse::<f32>().is_err() {
            break;
        }
        *value = text::number(word)?;
        *rest = after;
    }
    Ok(values)
}
