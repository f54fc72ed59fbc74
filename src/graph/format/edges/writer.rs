//! Writes an edge list.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{END_TITLES, VERTEX_COMMENT, spreadsheet_cell};
use crate::graph::format::view::View;

pub(in crate::graph::format) fn write(view: &View, separator: char, out: &mut impl Write) -> io::Result<()> {
    let graph = view.graph;
    let fields: Vec<_> = view.edges.fields.iter().filter(|field| !field.key.is_empty()).collect();
    if graph.is_directed() {
        writeln!(out, "# directed")?;
    } else if fields.iter().any(|field| field.key.eq_ignore_ascii_case("type")) {
        // Or else that column could say otherwise.
        writeln!(out, "# undirected")?;
    }
    if !view.edges_imply_vertices() || graph.vertex("").is_some() {
        for v in graph.topology.vertices() {
            // With these marks escaped, no spreadsheet splits the line and finds a formula.
            let name = serde_json::to_string(&graph.name(v))?.replace(',', "\\u002c").replace(';', "\\u003b");
            writeln!(out, "# {VERTEX_COMMENT} {name}")?;
        }
    }
    // Programs that read plain lists expect no header, so it is written only where it is needed.
    if separator == ',' || !fields.is_empty() || !view.given_names().all(|name| is_plain(name) && !name.is_empty()) {
        write!(out, "source{separator}target")?;
        fields.iter().try_for_each(|field| write!(out, "{separator}{}", cell(&field.key)))?;
        writeln!(out)?;
    }
    for (e, &(tail, head)) in (0..).zip(graph.edges()) {
        write!(out, "{}{separator}{}", cell(&graph.name(tail)), cell(&graph.name(head)))?;
        fields.iter().try_for_each(|field| write!(out, "{separator}{}", cell(&field.value(e).unwrap_or_default())))?;
        writeln!(out)?;
    }
    Ok(())
}

fn is_plain(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '-'))
        && !END_TITLES.as_flattened().iter().any(|title| title.eq_ignore_ascii_case(text))
}

fn cell(text: &str) -> Cow<'_, str> {
    let text = spreadsheet_cell(text);
    if is_plain(&text) { text } else { format!("\"{}\"", text.replace('"', "\"\"")).into() }
}
