//! What GML and GraphML share: each vertex is declared once, but an edge may name it earlier.

use std::ops::Range;

use super::File;
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::builder::{Builder, SizeLimit};
use crate::graph::quoted;
use crate::graph::texts::Names;
use crate::value::{Edge, Vertex};

pub(super) struct Declared<'a> {
    /// It numbers the ends of edges by first mention until the end, and attributes by declaration.
    pub builder: Builder,
    file: File<'a>,
    /// By first mention, the vertex that an id was declared as, or else where it was mentioned.
    ids: Vec<Result<Vertex, Range<usize>>>,
    count: Vertex,
    /// The first edge that says it is undirected, directed, or neither.
    first_edges: [Option<Range<usize>>; 3],
}

impl<'a> Declared<'a> {
    pub fn new(file: File<'a>, limit: SizeLimit) -> Self {
        Declared {
            builder: Builder::new(false, limit),
            file,
            ids: Vec::new(),
            count: 0,
            first_edges: [None, None, None],
        }
    }

    fn mention(&mut self, id: &str, span: &Range<usize>) -> Result<Vertex> {
        let number = self.builder.vertex(id)?;
        self.ids.resize(self.builder.vertex_count() as usize, Err(span.clone()));
        Ok(number)
    }

    pub fn vertex(&mut self, id: &str, span: Range<usize>) -> Result<Vertex> {
        let number = self.mention(id, &span)?;
        if std::mem::replace(&mut self.ids[number as usize], Ok(self.count)).is_ok() {
            let hint = if id.contains('\u{fffd}') { "save the file as UTF-8" } else { "give each node its own id" };
            return Err(self.file.error(span, format!("two nodes have the id {}", quoted(id))).with_hint(hint).into());
        }
        self.count += 1;
        Ok(self.count - 1)
    }

    pub fn edge(
        &mut self,
        [tail, head]: [&str; 2],
        directed: Option<bool>,
        span: Range<usize>,
    ) -> Result<Option<Edge>> {
        let (tail, head) = (self.mention(tail, &span)?, self.mention(head, &span)?);
        self.first_edges[directed.map_or(2, usize::from)].get_or_insert(span);
        self.builder.edge(tail, head)
    }

    /// Notes the place of a vertex in a drawing whose y grows downwards, as Graphviz would write it.
    pub fn place(&mut self, v: Vertex, x: f64, y: f64) {
        self.builder.vertex_attributes.record_text(v, "pos", &format!("{x},{}", 0.0 - y));
    }

    /// `directed` holds for the edges that do not say.
    pub fn finish(mut self, directed: bool) -> Result<Builder> {
        let [mut plain, mut arc, silent] = self.first_edges;
        let default = if directed { &mut arc } else { &mut plain };
        *default = default.take().or(silent);
        self.builder.directed = match (plain, arc) {
            (Some(plain), Some(arc)) => return Err(mixed(self.file, if directed { plain } else { arc }).into()),
            (None, None) => directed,
            (_, arc) => arc.is_some(),
        };
        let ids = self.builder.names.take().unwrap_or_default();
        let vertices = (0..).zip(self.ids).map(|(number, vertex)| {
            vertex.map_err(|span| self.file.error(span, format!("no node has the id {}", quoted(ids.get(number)))))
        });
        let vertices: Vec<Vertex> = vertices.collect::<Result<_, _>>()?;
        self.builder.renumber(|number| vertices[number as usize]);
        self.builder.names = Some(if vertices.is_sorted() { ids } else { reordered(&ids, &vertices) });
        Ok(self.builder)
    }
}

pub(super) fn mixed(file: File, span: Range<usize>) -> Diagnostic {
    file.error(span, "this graph has both directed and undirected edges")
        .with_hint("make them all alike; two opposite arcs can stand for an undirected edge")
}

fn reordered(names: &Names, places: &[Vertex]) -> Names {
    let mut in_order = vec![""; places.len()];
    for (name, &place) in names.iter().zip(places) {
        in_order[place as usize] = name;
    }
    in_order.into_iter().collect()
}

/// How these formats and their writers spell yes and no.
pub(super) fn truth(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "1" | "true" | "directed" => Some(true),
        "0" | "false" | "undirected" => Some(false),
        _ => None,
    }
}
