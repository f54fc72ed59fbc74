//! Graphviz's DOT language.

mod lexer;
mod reader;
mod writer;

pub(super) use reader::{begins, read};
pub(super) use writer::write;
