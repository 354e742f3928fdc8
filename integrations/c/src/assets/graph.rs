//! Loading animation graphs

use throng::PreparedModel;
use throng::graph::{Graph, GraphDesc};

use crate::boundary::prelude::*;

/// A graph in the TOML of docs/animation.md. Give exactly one of `path` and `text`.
#[repr(C)]
pub struct ThrongGraphDesc {
    pub struct_size: usize,
    /// Whose clips and joints it names.
    pub model: ThrongModel,
    pub path: In<c_char>,
    pub text: In<c_char>,
}

impl Object for Graph {
    const KIND: &'static str = "graph";
}

/// Reads a graph, and checks it against its model.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_load(desc: In<ThrongGraphDesc>, out_graph: Out<ThrongGraph>) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_graph.one("out_graph")?);
        let prepared = registry::get::<PreparedModel>(desc.model.id)?;
        let parsed = match (desc.path.optional_path("path")?, desc.text.optional_text("text")?) {
            (Some(path), None) => GraphDesc::load(path),
            (None, Some(text)) => GraphDesc::from_toml(text),
            _ => return Err(Error::invalid("give exactly one of path and text")),
        };
        let graph = parsed.and_then(|parsed| Graph::new(prepared.model(), &parsed)).map_err(Error::asset)?;
        out.set(ThrongGraph { id: registry::add(graph) })
    })
}

/// Gives up the handle. Those who run the graph go on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_destroy(graph: ThrongGraph) -> ThrongResult {
    call(|| registry::remove::<Graph>(graph.id))
}
