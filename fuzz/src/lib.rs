//! What the fuzz targets share.

use rewrite::{Diagnostic, Format, Graph, Loader};

/// Renders messages, which cuts the input at their spans, and checks that they cannot steer a terminal.
pub fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let text = diagnostic.to_string();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}

/// Reads `bytes`. If they are a graph, it must survive each writer and its reader.
pub fn read_and_convert(bytes: &[u8], format: Format) {
    let graph = match Loader::new().max_edges(2000).read("fuzz", bytes, format) {
        Ok(graph) => graph,
        Err(error) => return show(error.diagnostics()),
    };
    show(graph.warnings());
    for format in [Format::Dot, Format::Gml, Format::GraphMl, Format::Edges, Format::Csv] {
        let mut text = Vec::new();
        graph.write(&mut text, format).expect("what was read can be written");
        let copy = Graph::read("copy", &text[..], format).expect("what was written can be read");
        // `Debug` shows the direction, the names and the edges.
        assert_eq!(format!("{copy:?}"), format!("{graph:?}"), "as {format}");
    }
}
