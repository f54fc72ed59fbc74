//! Breadth-first walks, from which every layout reads the shape of a graph.

use crate::graph::Topology;
use crate::value::Vertex;

const UNREACHED: u32 = u32::MAX;

/// A walk over a connected graph.
pub(super) struct Walk {
    /// Nearest first, so parents come before their children.
    pub order: Vec<Vertex>,
    depths: Vec<u32>,
}

impl Walk {
    pub fn new(topology: &Topology, root: Vertex) -> Self {
        let mut depths = vec![UNREACHED; topology.order()];
        Walk { order: reach(topology, root, &mut depths), depths }
    }

    /// From one end of a long shortest path, which in a tree is a longest path.
    pub fn from_rim(topology: &Topology) -> Self {
        Walk::new(topology, Walk::new(topology, 0).farthest())
    }

    pub fn depth(&self, v: Vertex) -> u32 {
        self.depths[v as usize]
    }

    pub fn farthest(&self) -> Vertex {
        self.order[self.order.len() - 1]
    }

    pub fn height(&self) -> u32 {
        self.depth(self.farthest())
    }
}

fn reach(topology: &Topology, root: Vertex, depths: &mut [u32]) -> Vec<Vertex> {
    let (mut order, mut next) = (vec![root], 0);
    depths[root as usize] = 0;
    while let Some(&v) = order.get(next) {
        for &u in topology.neighbours(v) {
            if depths[u as usize] == UNREACHED {
                depths[u as usize] = depths[v as usize] + 1;
                order.push(u);
            }
        }
        next += 1;
    }
    order
}

/// The vertices of each component in order, and the component as an undirected graph of its own.
pub(super) fn components(topology: &Topology) -> Vec<(Vec<Vertex>, Topology)> {
    let mut depths = vec![UNREACHED; topology.order()];
    let component = |root: Vertex| {
        let mut members = (depths[root as usize] == UNREACHED).then(|| reach(topology, root, &mut depths))?;
        members.sort_unstable();
        let rank = |v: Vertex| members.partition_point(|&member| member < v) as Vertex;
        let edges_up = |&v: &Vertex| topology.neighbours(v).iter().filter(move |&&u| v < u).map(move |&u| (v, u));
        let ends = members.iter().flat_map(edges_up).map(|(v, u)| (rank(v), rank(u))).collect();
        let part = Topology::new(members.len(), ends, false);
        Some((members, part))
    };
    topology.vertices().filter_map(component).collect()
}
