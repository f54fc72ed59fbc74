//! To and from petgraph.

use petgraph::EdgeType;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeReferences, NodeIndexable, NodeRef};

use super::builder::{Builder, SizeLimit};
use super::{Graph, quoted};
use crate::diagnostic::{Diagnostic, Result};

impl Graph {
    /// Copies any of petgraph's graphs, with its nodes in order and named by `name`.
    ///
    /// Self-loops are dropped and parallel edges merged. It fails if two nodes get the same name.
    ///
    /// ```
    /// let mut towns = petgraph::graph::UnGraph::<(&str, u32), ()>::default();
    /// let (bern, basel) = (towns.add_node(("Bern", 3)), towns.add_node(("Basel", 2)));
    /// towns.add_edge(bern, basel, ());
    ///
    /// let mut graph = rewrite::Graph::from_petgraph(&towns, |_, (name, _)| name.to_string())?;
    /// for (v, (_, share)) in (0..).zip(towns.node_weights()) {
    ///     graph.set_vertex_attribute(v, "share", share);
    /// }
    /// assert_eq!(graph.vertex_attribute(graph.vertex("Basel").unwrap(), "share").unwrap(), "2");
    /// # Ok::<(), rewrite::Error>(())
    /// ```
    pub fn from_petgraph<G>(source: G, mut name: impl FnMut(G::NodeId, &G::NodeWeight) -> String) -> Result<Self>
    where
        G: IntoNodeReferences + IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let mut builder = Builder::new(source.is_directed(), SizeLimit::HIGHEST);
        let mut vertices = vec![0; source.node_bound()];
        for node in source.node_references() {
            let name = name(node.id(), node.weight());
            let taken = || Diagnostic::error(format!("two nodes are named {}", quoted(&name)));
            vertices[source.to_index(node.id())] = builder.new_vertex(&name)?.ok_or_else(taken)?;
        }
        for edge in source.edge_references() {
            builder.edge(vertices[source.to_index(edge.source())], vertices[source.to_index(edge.target())])?;
        }
        Ok(builder.finish("the graph"))
    }

    /// A copy with the same numbers for vertices and edges, and the names as node weights.
    ///
    /// Each edge is copied once, tail first. [`Graph::is_directed`] tells which `Ty` fits.
    pub fn to_petgraph<Ty: EdgeType>(&self) -> petgraph::Graph<String, (), Ty> {
        let mut copy = petgraph::Graph::with_capacity(self.vertex_count(), self.edge_count());
        for v in self.topology.vertices() {
            copy.add_node(self.name(v).into_owned());
        }
        for &(tail, head) in self.edges() {
            copy.add_edge(NodeIndex::from(tail), NodeIndex::from(head), ());
        }
        copy
    }
}
