//! The fixed graph that rules run on: its topology, names and attributes.

mod topology;

use std::borrow::Cow;

pub(crate) use topology::{Adjacency, Hop, Topology};

use crate::value::{Edge, Vertex};

/// A graph with named vertices, without loops or parallel edges.
#[derive(Clone, Debug)]
pub struct Graph {
    topology: Topology,
}

impl Graph {
    /// A graph whose vertices are named 0…n−1, from edges that hold no loop and no twin.
    pub(crate) fn numbered(order: usize, ends: Vec<(Vertex, Vertex)>, directed: bool) -> Self {
        Graph { topology: Topology::new(order, ends, directed) }
    }

    pub(crate) fn topology(&self) -> &Topology {
        &self.topology
    }

    pub(crate) fn name(&self, v: Vertex) -> Cow<'_, str> {
        v.to_string().into()
    }

    /// The value that the graph file gives to an attribute of a vertex.
    pub(crate) fn vertex_attribute(&self, _v: Vertex, _key: &str) -> Option<Cow<'_, str>> {
        None
    }

    /// The value that the graph file gives to an attribute of an edge.
    pub(crate) fn edge_attribute(&self, _e: Edge, _key: &str) -> Option<Cow<'_, str>> {
        None
    }
}
