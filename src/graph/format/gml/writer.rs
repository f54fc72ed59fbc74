//! Writes GML, in ASCII as its specification asks.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use super::LABEL_IS_NAME;
use crate::graph::format::view::{View, is_plain_number};

pub(in crate::graph::format) fn write(view: &View, out: &mut impl Write) -> io::Result<()> {
    let graph = view.graph;
    let vertices = graph.topology.vertices();
    writeln!(out, "graph [\n  directed {}", u8::from(graph.is_directed()))?;
    let label = view.vertices.field("label");
    let label_repeats_name = label.is_some_and(|label| vertices.clone().all(|v| label.value(v) == Some(graph.name(v))));
    if !label_repeats_name {
        writeln!(out, "  {LABEL_IS_NAME} 1")?;
    }
    for v in vertices {
        writeln!(out, "  node [\n    id {v}\n    label {}", Quoted(&graph.name(v)))?;
        for (key, value) in view.vertices.row(v).filter(|&(key, _)| key != "label" || !label_repeats_name) {
            attribute(key, &value, &["id", "label", "graphics", "attribute"], out)?;
        }
        let is_placed = ["pos", "x"].iter().any(|key| graph.vertex_attribute(v, key).is_some());
        if let Some((x, y)) = graph.position(v).filter(|_| is_placed) {
            writeln!(out, "    graphics [ x {x:.4} y {y:.4} ]")?;
        }
        writeln!(out, "  ]")?;
    }
    for (e, (source, target)) in (0..).zip(graph.edges()) {
        writeln!(out, "  edge [\n    source {source}\n    target {target}")?;
        for (key, value) in view.edges.row(e) {
            attribute(key, &value, &["source", "target", "directed", "graphics", "attribute"], out)?;
        }
        writeln!(out, "  ]")?;
    }
    writeln!(out, "]")
}

fn attribute(key: &str, value: &str, reserved: &[&str], out: &mut impl Write) -> io::Result<()> {
    let is_key = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !reserved.iter().any(|word| word.eq_ignore_ascii_case(key));
    match (is_key, is_plain_number(value)) {
        (true, true) => writeln!(out, "    {key} {value}"),
        (true, false) => writeln!(out, "    {key} {}", Quoted(value)),
        (false, _) => writeln!(out, "    attribute [ name {} value {} ]", Quoted(key), Quoted(value)),
    }
}

struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' => f.write_str("&quot;")?,
                '&' => f.write_str("&amp;")?,
                ' '..='~' => f.write_char(c)?,
                _ => write!(f, "&#{};", u32::from(c))?,
            }
        }
        f.write_char('"')
    }
}
