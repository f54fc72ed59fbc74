//! The meaning of the language, written plainly: match everything, walk the tree.

mod act;
mod clock;
mod error;
mod evaluate;
mod explain;
mod matching;
mod plain;
mod start;
mod state;
mod world;

pub(crate) use act::{Place, check_clashes, check_stored_vertex};
pub(crate) use clock::{Clock, check_rate};
pub(crate) use error::{Origin, RunError};
pub(crate) use explain::{Evidence, evidence, why_not};
pub(crate) use matching::{Scope, each_match, range};
pub(crate) use plain::Plain;
pub(crate) use start::{Overrides, Starter};
pub(crate) use state::{Letter, State};
pub(crate) use world::{Agenda, Application, Change, Event, RealOf, Step, View, World};

use crate::graph::{Graph, Topology};
use crate::program::Program;

/// A program on a graph.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance<'a> {
    pub program: &'a Program,
    pub graph: &'a Graph,
}

impl<'a> Instance<'a> {
    pub fn topology(&self) -> &'a Topology {
        self.graph.topology()
    }
}
