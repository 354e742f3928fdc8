//! Primitives compressed with `KHR_draco_mesh_compression`.

use std::collections::HashMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};
use gltf::json::accessor::ComponentType;
use serde::Deserialize;

use super::accessor::{Accessor, Layout, Scalar};
use super::buffers::File;
use super::document::extension;
use crate::asset::import::error::{Fault, InvalidKind, Result, Within, contained, invalid};

const NAME: &str = "KHR_draco_mesh_compression";

/// The decoder's corner tables take several times what a face's indices do.
const BYTES_PER_FACE: usize = 48;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: usize,
    attributes: HashMap<String, u32>,
}

/// A decoded primitive.
pub(super) struct Draco {
    mesh: Mesh,
    attributes: HashMap<String, u32>,
}

impl Draco {
    /// `None` if the primitive is not compressed.
    pub fn decode(file: &File, primitive: &gltf::json::mesh::Primitive) -> Result<Option<Self>> {
        let Some(Extension { buffer_view, attributes }) = extension(&primitive.extensions, NAME)? else {
            return Ok(None);
        };
        let mesh = decode_view(file, buffer_view).within(|| NAME)?;
        Ok(Some(Self { mesh, attributes }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute `name`, or `None` if it is not among the compressed ones.
    pub fn attribute<S: Scalar, const N: usize>(
        &self,
        file: &File,
        name: &str,
        accessor: Accessor,
    ) -> Result<Option<Vec<[S; N]>>> {
        let Some(&id) = self.attributes.get(name) else { return Ok(None) };
        let Some(attribute) = self.mesh.attribute_by_unique_id(id) else {
            invalid!(Undecodable, "the Draco data has no attribute {id}")
        };
        if usize::from(attribute.num_components()) != N {
            invalid!(
                Mismatch,
                "the Draco attribute has {} components, but this use needs {N}",
                attribute.num_components()
            );
        }
        let points = self.mesh.num_points();
        let stride = usize::try_from(attribute.byte_stride()).ok();
        file.context.budget.add_data(points, size_of::<[S; N]>())?;
        let (component, normalized) = (component(attribute.data_type())?, accessor.is_normalized());
        let values: Vec<[S; N]> = Layout { component, normalized, count: attribute.size(), offset: 0, stride }
            .decode(attribute.buffer().data())?;
        let value = |point| values.get(attribute.mapped_index(PointIndex(point as u32)).0 as usize).copied();
        let values = (0..points).map(value).collect::<Option<_>>();
        values
            .map(Some)
            .ok_or_else(|| Fault::invalid(InvalidKind::Undecodable, "the Draco data is damaged: a vertex has no value"))
    }
}

fn decode_view(file: &File, view: usize) -> Result<Mesh> {
    let (bytes, budget) = (file.view(view)?, &file.context.budget);
    budget.add_data(bytes.len(), 1)?;
    let limits = DecodeLimits::default()
        .with_max_points(budget.limits.vertices as u64)
        .with_max_faces(budget.data_bytes_left() / BYTES_PER_FACE as u64)
        .with_max_decoded_bytes(budget.data_bytes_left());
    let mesh = contained(|| {
        let mut mesh = Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        decoded.map(|()| mesh).map_err(|error| {
            Fault::invalid(InvalidKind::Undecodable, format!("the Draco data cannot be decoded: {error}"))
        })
    })?;
    budget.room_for_vertices(mesh.num_points())?;
    budget.add_data(mesh.num_faces(), BYTES_PER_FACE)?;
    (0..mesh.num_attributes()).try_for_each(|id| budget.add_data(mesh.attribute(id).buffer().data().len(), 1))?;
    Ok(mesh)
}

fn component(data_type: DataType) -> Result<ComponentType> {
    Ok(match data_type {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 | DataType::Int32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        other => invalid!(Undecodable, "the Draco attribute has the type {other:?}, which glTF does not have"),
    })
}
