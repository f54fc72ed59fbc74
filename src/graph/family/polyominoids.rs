//! All polyominoids of one size.
//!
//! Rules read `x` and `y`, so two polyominoids are the same only if sliding one gives the other.
//! Turned and mirrored copies are all listed. Two points side by side need not be joined.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::Graph;
use crate::graph::generate::{Point, SIDES};
use crate::value::Vertex;

/// Its points in order, of which the first is (0, 0), each with one bit for each side that has an edge.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Polyominoid(Vec<(Point, u8)>);

/// Every polyominoid has a leaf, or a corner of one cell, without which it is still one.
pub(super) fn all(n: usize) -> impl Iterator<Item = Graph> {
    let mut level = BTreeSet::from([Polyominoid(vec![((0, 0), 0)])]);
    for _ in 1..n {
        let mut grown = BTreeSet::new();
        grown.extend(level.iter().flat_map(Polyominoid::extensions));
        level = grown;
    }
    let mut shapes = Vec::from_iter(level);
    shapes.sort_by_cached_key(|shape| shape.0.iter().map(|(_, sides)| sides.count_ones()).sum::<u32>());
    shapes.into_iter().map(|shape| shape.graph())
}

fn beside((x, y): Point, side: usize) -> Point {
    (x + SIDES[side % 4].0, y + SIDES[side % 4].1)
}

fn bit(side: usize) -> u8 {
    1 << (side % 4)
}

impl Polyominoid {
    fn find(&self, point: Point) -> Option<usize> {
        self.0.binary_search_by_key(&point, |&(point, _)| point).ok()
    }

    fn has_edge(&self, point: Point, side: usize) -> bool {
        self.find(point).is_some_and(|v| self.0[v].1 & bit(side) != 0)
    }

    fn extensions(&self) -> Vec<Polyominoid> {
        let mut extensions = Vec::new();
        for &(old, _) in &self.0 {
            for side in (0..4).filter(|&side| self.find(beside(old, side + 2)).is_none()) {
                let new = beside(old, side + 2);
                extensions.push(self.with(new, &[side]));
                if self.has_edge(old, side + 1) && self.has_edge(beside(new, side + 1), side) {
                    extensions.push(self.with(new, &[side, side + 1]));
                }
            }
        }
        extensions
    }

    fn with(&self, new: Point, sides: &[usize]) -> Self {
        let mut points: BTreeMap<Point, u8> = self.0.iter().copied().collect();
        for &side in sides {
            *points.entry(new).or_default() |= bit(side);
            *points.entry(beside(new, side)).or_default() |= bit(side + 2);
        }
        let origin = new.min((0, 0));
        Polyominoid(points.into_iter().map(|((x, y), sides)| ((x - origin.0, y - origin.1), sides)).collect())
    }

    fn graph(&self) -> Graph {
        let points: Vec<Point> = self.0.iter().map(|&(point, _)| point).collect();
        let edges_from = |(v, &point): (Vertex, &Point)| {
            let sides = (0..2).filter(move |&side| self.has_edge(point, side));
            sides.filter_map(move |side| Some((v, self.find(beside(point, side))? as Vertex)))
        };
        Graph::numbered(points.len(), (0..).zip(&points).flat_map(edges_from).collect(), false).placed_at(&points)
    }
}
