//! GraphML, with the labels and geometry that yEd adds.

mod reader;
mod writer;

pub(super) use reader::read;
pub(super) use writer::write;
