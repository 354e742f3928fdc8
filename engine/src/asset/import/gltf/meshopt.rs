//! Buffer views compressed with `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{cast_slice, cast_slice_mut};
use serde::Deserialize;

use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, InvalidKind, Result, invalid};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    /// The decoder is C++ that asserts its preconditions, so each of them is checked here.
    pub fn decode(&self, context: &Context, bytes: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        context.budget.add_data(count, stride)?;
        // The input is charged too, since views can overlap and decoding takes time for each byte of it.
        context.budget.add_data(bytes.len(), 1)?;
        let triangles = count.is_multiple_of(3);
        match (self.mode, stride) {
            (Mode::Attributes, _) => self.filtered(vertices(bytes, count, stride)?),
            (Mode::Triangles, 2) if triangles => to_bytes(meshopt::decode_index_buffer::<u16>(bytes, count)),
            (Mode::Triangles, 4) if triangles => to_bytes(meshopt::decode_index_buffer::<u32>(bytes, count)),
            (Mode::Indices, 2) => to_bytes(meshopt::decode_index_sequence::<u16>(bytes, count)),
            (Mode::Indices, 4) => to_bytes(meshopt::decode_index_sequence::<u32>(bytes, count)),
            (mode, _) => invalid!(OutOfRange, "{count} elements with a byteStride of {stride} cannot be {mode:?}"),
        }
    }

    fn filtered(&self, mut words: Vec<u32>) -> Result<Vec<u8>> {
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
            (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
            (Filter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
            (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
            (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
            (Filter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
            (filter, stride) => invalid!(OutOfRange, "the filter {filter:?} does not take a byteStride of {stride}"),
        }
        Ok(cast_slice(&words).to_vec())
    }
}

fn damaged(error: meshopt::Error) -> Fault {
    Fault::invalid(InvalidKind::Undecodable, format!("the compressed data is damaged or truncated: {error}"))
}

fn to_bytes<T: bytemuck::Pod>(decoded: meshopt::Result<Vec<T>>) -> Result<Vec<u8>> {
    Ok(cast_slice(&decoded.map_err(damaged)?).to_vec())
}

/// The safe wrapper takes the stride from a type, so each legal stride gets one.
fn vertices(bytes: &[u8], count: usize, stride: usize) -> Result<Vec<u32>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    fn decode<const WORDS: usize>(bytes: &[u8], count: usize) -> Result<Vec<u32>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count).map_err(damaged)?;
        Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
    }

    macro_rules! by_words {
        ($($words:literal)*) => {
            match (stride / 4, stride % 4) {
                $(($words, 0) => decode::<$words>(bytes, count),)*
                _ => invalid!(OutOfRange, "the byteStride of {stride} is not a multiple of 4 from 4 to 256"),
            }
        };
    }
    by_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}
