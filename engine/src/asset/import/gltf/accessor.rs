//! Reads accessors. Every use of one goes through here, where its type and its byte ranges are checked.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};

use super::buffers::File;
use super::document::{at, size, valid};
use crate::asset::import::error::{Result, Within, invalid};

/// A type that an accessor's components can be read as.
pub(super) trait Scalar: Copy + Default {
    fn from_float(value: f32) -> Self;
    /// `unit` is the integer that stands for 1 in a normalised accessor.
    fn from_integer(value: i64, unit: Option<f32>) -> Self;
}

impl Scalar for f32 {
    fn from_float(value: f32) -> Self {
        value
    }

    fn from_integer(value: i64, unit: Option<f32>) -> Self {
        unit.map_or(value as f32, |unit| (value as f32 / unit).max(-1.0))
    }
}

/// Components read as indices. A value that cannot be one becomes `u32::MAX`, which is past the end of every list.
impl Scalar for u32 {
    fn from_float(value: f32) -> Self {
        if value >= 0.0 && value.fract() == 0.0 { value as u32 } else { u32::MAX }
    }

    fn from_integer(value: i64, _: Option<f32>) -> Self {
        u32::try_from(value).unwrap_or(u32::MAX)
    }
}

/// How an accessor's elements are laid out in bytes.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub component: ComponentType,
    pub normalized: bool,
    pub count: usize,
    pub offset: usize,
    /// `None` for elements that follow each other directly.
    pub stride: Option<usize>,
}

impl Layout {
    pub fn decode<S: Scalar, const N: usize>(self, bytes: &[u8]) -> Result<Vec<[S; N]>> {
        let integer = |value: i64, unit: f32| S::from_integer(value, self.normalized.then_some(unit));
        match self.component {
            ComponentType::I8 => self.gather(bytes, |it| integer(i8::from_le_bytes(it).into(), 127.0)),
            ComponentType::U8 => self.gather(bytes, |it| integer(u8::from_le_bytes(it).into(), 255.0)),
            ComponentType::I16 => self.gather(bytes, |it| integer(i16::from_le_bytes(it).into(), 32767.0)),
            ComponentType::U16 => self.gather(bytes, |it| integer(u16::from_le_bytes(it).into(), 65535.0)),
            ComponentType::U32 => self.gather(bytes, |it| integer(u32::from_le_bytes(it).into(), u32::MAX as f32)),
            ComponentType::F32 => self.gather(bytes, |it| S::from_float(f32::from_le_bytes(it))),
        }
    }

    fn gather<S, const N: usize, const BYTES: usize>(
        self,
        bytes: &[u8],
        convert: impl Fn([u8; BYTES]) -> S,
    ) -> Result<Vec<[S; N]>> {
        let Self { count, offset, .. } = self;
        let element = N * BYTES;
        let stride = self.stride.unwrap_or(element);
        if stride < element {
            invalid!(OutOfRange, "the byteStride of {stride} is less than the {element} bytes of an element");
        }
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let Some(bytes) = bytes.get(offset..last.saturating_mul(stride).saturating_add(offset).saturating_add(element))
        else {
            let has = bytes.len();
            invalid!(
                OutOfRange,
                "{count} elements {stride} bytes apart from {offset} are out of range: its view has {has} bytes"
            );
        };
        let decode = |bytes: &[u8]| {
            let components = bytes[..element].as_chunks::<BYTES>().0;
            std::array::from_fn(|index| convert(components[index]))
        };
        Ok(bytes.chunks(stride).map(decode).collect())
    }
}

/// An accessor, and whether this use reads its integers as normalised.
#[derive(Clone, Copy)]
pub(super) struct Accessor<'a> {
    file: &'a File<'a>,
    index: usize,
    json: &'a gltf::json::Accessor,
    normalized: bool,
}

impl<'a> Accessor<'a> {
    pub fn new(file: &'a File<'a>, index: usize) -> Result<Self> {
        let json = at(&file.root.accessors, index, "accessor")?;
        Ok(Self { file, index, json, normalized: json.normalized })
    }

    /// Reads integers as normalised, for data where nothing else makes sense. Exporters forget to set the flag.
    pub fn fractions(self) -> Self {
        Self { normalized: true, ..self }
    }

    pub fn count(self) -> usize {
        size(self.json.count)
    }

    #[cfg(feature = "draco")]
    pub fn is_normalized(self) -> bool {
        self.normalized
    }

    pub fn has_data(self) -> bool {
        self.json.buffer_view.is_some() || self.json.sparse.is_some()
    }

    pub fn is_type(self, expected: Type) -> bool {
        valid(self.json.type_, "type").is_ok_and(|found| found == expected)
    }

    /// How many components each element has, if its type is one that glTF defines.
    pub fn components(self) -> Option<usize> {
        valid(self.json.type_, "type").ok().map(|found| found.multiplicity())
    }

    /// Every element, of `N` components each.
    pub fn read<S: Scalar, const N: usize>(self) -> Result<Vec<[S; N]>> {
        self.elements().within(|| format!("accessor {}", self.index))
    }

    /// Every element as a vector or quaternion.
    pub fn vectors<T, const N: usize>(self, make: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
        Ok(self.read()?.into_iter().map(make).collect())
    }

    fn elements<S: Scalar, const N: usize>(self) -> Result<Vec<[S; N]>> {
        let expected = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4].get(N - 1).copied().unwrap_or(Type::Mat4);
        let found = valid(self.json.type_, "type")?;
        if found != expected {
            invalid!(Mismatch, "its type is {}, but this use needs {}", type_name(found), type_name(expected));
        }
        let (count, layout) = (self.count(), self.layout()?);
        self.file.context.checkpoint()?;
        self.file.context.budget.add_data(count, size_of::<[S; N]>())?;
        let mut elements = match self.json.buffer_view {
            Some(view) => self.in_view(view.value(), Layout { offset: size(self.json.byte_offset), ..layout })?,
            None => vec![[S::default(); N]; count],
        };
        if let Some(sparse) = &self.json.sparse {
            for (index, value) in self.replacements(sparse, layout).within(|| "sparse")? {
                elements[index as usize] = value;
            }
        }
        Ok(elements)
    }

    fn in_view<S: Scalar, const N: usize>(self, view: usize, layout: Layout) -> Result<Vec<[S; N]>> {
        let bytes = self.file.view(view)?;
        let stride = self.file.root.buffer_views[view].byte_stride.map(|it| it.0).filter(|&stride| stride > 0);
        Layout { stride, ..layout }.decode(bytes)
    }

    /// The elements that the sparse data replaces, each with its index.
    fn replacements<S: Scalar, const N: usize>(self, sparse: &Sparse, layout: Layout) -> Result<Vec<(u32, [S; N])>> {
        let (count, total) = (size(sparse.count), self.count());
        if count > total {
            invalid!(OutOfRange, "its count of {count} is out of range: the accessor has {total} elements");
        }
        self.file.context.budget.add_data(count, size_of::<(u32, [S; N])>())?;
        let (indices, values) = (&sparse.indices, &sparse.values);
        let component = valid(indices.component_type, "componentType")?.0;
        let indices = Layout { component, count, offset: size(indices.byte_offset), ..layout }
            .decode::<u32, 1>(self.file.view(indices.buffer_view.value())?)?;
        if let Some([index]) = indices.iter().find(|[index]| *index as usize >= total) {
            invalid!(OutOfRange, "index {index} is out of range: the accessor has {total} elements");
        }
        let values = Layout { count, offset: size(values.byte_offset), ..layout }
            .decode(self.file.view(values.buffer_view.value())?)?;
        Ok(indices.into_flattened().into_iter().zip(values).collect())
    }

    fn layout(self) -> Result<Layout> {
        let component = valid(self.json.component_type, "componentType")?.0;
        Ok(Layout { component, normalized: self.normalized, count: self.count(), offset: 0, stride: None })
    }

    /// Whether it is all zeros, but for its sparse data if it has any.
    pub fn is_sparse(self) -> bool {
        self.json.buffer_view.is_none()
    }

    /// The sparse data of an accessor of three components, as indices and values.
    pub fn sparse_vectors(self) -> Result<Vec<(u32, [f32; 3])>> {
        let Some(sparse) = &self.json.sparse else { return Ok(Vec::new()) };
        self.file.context.checkpoint()?;
        let read = || self.replacements(sparse, self.layout()?).within(|| "sparse");
        read().within(|| format!("accessor {}", self.index))
    }
}

fn type_name(of: Type) -> String {
    format!("{of:?}").to_uppercase()
}
