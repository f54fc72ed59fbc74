//! All trees of one size, without keeping any.
//!
//! A rooted tree is the depths of its vertices in preorder, with the greater of two sibling subtrees
//! first. Beyer and Hedetniemi's rule steps through those sequences; the trees wanted are those
//! rooted at a centroid.

use std::iter;

use crate::graph::Graph;
use crate::value::Vertex;

pub(super) fn all(n: usize) -> impl Iterator<Item = Graph> {
    let mut depths: Vec<u8> = (0..n as u8).collect();
    let mut is_done = false;
    iter::from_fn(move || {
        while !is_done {
            let tree = is_chosen_root(&depths).then(|| graph(&depths));
            is_done = !step(&mut depths);
            if tree.is_some() {
                return tree;
            }
        }
        None
    })
}

/// Moves on to the next smaller rooted tree. The star is the last.
fn step(depths: &mut [u8]) -> bool {
    let Some(last) = depths.iter().rposition(|&depth| depth > 1) else { return false };
    let period = last - parent(depths, last);
    for v in last..depths.len() {
        depths[v] = depths[v - period];
    }
    true
}

fn parent(depths: &[u8], v: usize) -> usize {
    depths[..v].iter().rposition(|&depth| depth < depths[v]).unwrap_or(0)
}

/// Whether the root is a centroid and, if there are two, the one with the greater half.
fn is_chosen_root(depths: &[u8]) -> bool {
    let mut start = 1;
    depths[1..].chunk_by(|_, &next| next > 1).all(|branch| {
        let rest = depths[..start].iter().chain(&depths[start + branch.len()..]).copied();
        start += branch.len();
        2 * branch.len() < depths.len()
            || 2 * branch.len() == depths.len() && rest.ge(branch.iter().map(|depth| depth - 1))
    })
}

fn graph(depths: &[u8]) -> Graph {
    let ends = (1..depths.len()).map(|v| (parent(depths, v) as Vertex, v as Vertex));
    Graph::numbered(depths.len(), ends.collect(), false)
}
