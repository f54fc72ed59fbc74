//! Short ways to read, write and compare graphs.

use std::process::Command;

use rewrite::{Error, Format, Graph};

pub fn try_read(text: impl AsRef<[u8]>, format: Format) -> Result<Graph, Error> {
    Graph::read("file", text.as_ref(), format)
}

#[track_caller]
pub fn read(text: impl AsRef<[u8]>, format: Format) -> Graph {
    try_read(text, format).unwrap()
}

pub fn generate(spec: &str) -> Graph {
    Graph::generate(spec, 0).unwrap()
}

pub fn written(graph: &Graph, format: Format) -> String {
    let mut bytes = Vec::new();
    graph.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn names(graph: &Graph) -> Vec<String> {
    (0..graph.vertex_count() as u32).map(|v| graph.name(v).into_owned()).collect()
}

/// The edges in order, as in `a-b b-c` or `a>b`.
pub fn edges(graph: &Graph) -> String {
    let mark = if graph.is_directed() { '>' } else { '-' };
    let edges = graph.edges().iter().map(|&(a, b)| format!("{}{mark}{}", graph.name(a), graph.name(b)));
    edges.collect::<Vec<_>>().join(" ")
}

/// One attribute of every vertex, with `_` where there is none.
pub fn vertex_values(graph: &Graph, key: &str) -> Vec<String> {
    (0..graph.vertex_count() as u32).map(|v| graph.vertex_attribute(v, key).unwrap_or("_".into()).into()).collect()
}

pub fn edge_values(graph: &Graph, key: &str) -> Vec<String> {
    (0..graph.edge_count() as u32).map(|e| graph.edge_attribute(e, key).unwrap_or("_".into()).into()).collect()
}

pub fn warnings(graph: &Graph) -> Vec<&str> {
    graph.warnings().iter().map(|warning| warning.message()).collect()
}

/// Asserts that each text is refused as bad input, with these words.
#[track_caller]
pub fn assert_refused(format: Format, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        match try_read(text, format) {
            Ok(graph) => panic!("{text:?} was read as {}", edges(&graph)),
            Err(error) => assert!(error.to_string().contains(words) && !error.is_limit(), "{text:?} gave:\n{error}"),
        }
    }
}

/// The output of another program, which must succeed.
#[track_caller]
pub fn output_of(program: &str, arguments: &[&str], input: &str) -> String {
    let output =
        assert_cmd::Command::from_std(Command::new(program)).args(arguments).write_stdin(input).output().unwrap();
    assert!(output.status.success(), "{program} failed on:\n{input}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
