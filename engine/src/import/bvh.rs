use crate::import::context::Context;
use crate::import::error::{Fault, Result};
use crate::model::ModelBuilder;

pub(super) fn read(_: &Context, _: &str, _: &str, _: &mut ModelBuilder) -> Result<()> {
    Err(Fault::unsupported("only glTF is read so far"))
}
