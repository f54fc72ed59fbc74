//! The Graph Modelling Language.
//!
//! `label` holds a vertex's name, and keys are plain words, so two additions keep every attribute:
//! `attribute [ name "…" value "…" ]` holds one that cannot be a key, and `labelIsName 1` says that
//! `label` is not also an attribute.

mod lexer;
mod reader;
mod writer;

pub(super) use reader::{begins, read};
pub(super) use writer::write;

const LABEL_IS_NAME: &str = "labelIsName";
