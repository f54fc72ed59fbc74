//! Write a distributed algorithm as local rules that relabel a graph, then watch it, simulate it
//! and solve it exactly.

mod chance;
mod diagnostic;
mod engine;
mod graph;
mod limits;
mod policy;
mod program;
mod semantics;
mod syntax;
mod value;

pub use diagnostic::{Diagnostic, Error};
pub use graph::{Format, Graph, Graphs, Loader};
pub use limits::Status;
