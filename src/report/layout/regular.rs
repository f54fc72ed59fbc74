//! Shapes that everyone draws in the same way. Each takes a connected graph, and may decline it.

use std::f64::consts::{PI, TAU};

use super::{Point, SPACING, Walk};
use crate::graph::Topology;
use crate::value::Vertex;

/// A cycle goes clockwise from the top.
pub(super) fn ring(part: &Topology) -> Option<Vec<Point>> {
    if part.vertices().any(|v| part.neighbours(v).len() != 2) {
        return None;
    }
    let mut points = vec![Point::default(); part.order()];
    let (mut v, mut next) = (0, part.neighbours(0)[0]);
    for place in circle(part.order()) {
        points[v as usize] = place;
        (v, next) = (next, *part.neighbours(next).iter().find(|&&u| u != v)?);
    }
    Some(points)
}

/// Where nearly every pair is joined, no arrangement is clearer than a circle.
pub(super) fn dense(part: &Topology) -> Option<Vec<Point>> {
    let pairs = part.order() * (part.order() - 1) / 2;
    (10 * part.ends().len() >= 9 * pairs).then(|| circle(part.order()).collect())
}

fn circle(count: usize) -> impl Iterator<Item = Point> {
    let radius = (SPACING / 2.0 / (PI / count as f64).sin()).max(1.4 * SPACING);
    (0..count).map(move |i| Point::polar(radius, TAU * (i as f64 / count as f64 - 0.25)))
}

/// In a full grid, the distances to the two ends of one side give a vertex's row and column.
pub(super) fn grid(part: &Topology) -> Option<Vec<Point>> {
    let corners: Vec<Vertex> = part.vertices().filter(|&v| part.neighbours(v).len() == 2).collect();
    let [origin, others @ ..] = <[Vertex; 4]>::try_from(corners).ok()?;
    let left = Walk::new(part, origin);
    others.into_iter().find_map(|corner| {
        let right = Walk::new(part, corner);
        let width = i64::from(left.depth(corner)) + 1;
        let cell = |v: Vertex| {
            let column = (i64::from(left.depth(v)) - i64::from(right.depth(v)) + width - 1) / 2;
            (i64::from(left.depth(v)) - column, column)
        };
        let is_short = |&(v, u): &(Vertex, Vertex)| cell(v).0.abs_diff(cell(u).0) + cell(v).1.abs_diff(cell(u).1) == 1;
        let mut cells: Vec<_> = part.vertices().map(cell).collect();
        let points = cells.iter().map(|&(y, x)| Point { x: x as f64, y: y as f64 }.scaled(SPACING)).collect();
        cells.sort_unstable();
        let is_filled = (0..).zip(cells).all(|(i, cell)| cell == (i / width, i % width));
        (is_filled && part.ends().iter().all(is_short)).then_some(points)
    })
}

/// A grid whose sides are joined, numbered by rows. It is bowed, so that the joins pass between the rows.
pub(super) fn torus(part: &Topology) -> Option<Vec<Point>> {
    let &[1, _, width, _] = part.neighbours(0) else { return None };
    let (order, height) = (part.order() as Vertex, part.order() as Vertex / width);
    let has_its_edges = |v: Vertex| {
        part.are_neighbours(v, v / width * width + (v + 1) % width) && part.are_neighbours(v, (v + width) % order)
    };
    let bow = |at: u32, count: u32| 0.45 * (PI * f64::from(at) / f64::from(count - 1)).sin();
    let place = |v: Vertex| {
        let (row, column) = (v / width, v % width);
        Point { x: f64::from(column) + bow(row, height), y: f64::from(row) + bow(column, width) }.scaled(SPACING)
    };
    let is_torus =
        width * height == order && part.ends().len() == 2 * part.order() && part.vertices().all(has_its_edges);
    is_torus.then(|| part.vertices().map(place).collect())
}
