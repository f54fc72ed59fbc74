//! The file formats.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, io};

use super::{Graph, quoted};
use crate::diagnostic::{Diagnostic, Error, Result};

/// A format of graph files. It parses from its name or from an extension, in any letter case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Graphviz's language: `.dot`, `.gv`.
    #[default]
    Dot,
    /// The Graph Modelling Language: `.gml`.
    Gml,
    /// GraphML: `.graphml`.
    GraphMl,
    /// One edge on each line: `.edges`, `.txt`, `.tsv`. Written with tabs.
    Edges,
    /// An edge list that is written with commas: `.csv`.
    Csv,
    /// nauty's graph6, sparse6 and digraph6: `.g6`, `.s6`, `.d6`.
    Graph6,
}

impl Format {
    /// Each format's name, then its other spellings.
    const SPELLINGS: [(Format, &[&str]); 6] = [
        (Format::Dot, &["dot", "gv"]),
        (Format::Gml, &["gml"]),
        (Format::GraphMl, &["graphml"]),
        (Format::Edges, &["edges", "txt", "tsv", "edgelist"]),
        (Format::Csv, &["csv"]),
        (Format::Graph6, &["graph6", "g6", "sparse6", "s6", "digraph6", "d6"]),
    ];

    /// The format that a file's extension stands for.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        path.as_ref().extension()?.to_str()?.parse().ok()
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let fits = |spellings: &[&str]| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(word));
        let found = Self::SPELLINGS.iter().find(|(_, spellings)| fits(spellings));
        found.map(|&(format, _)| format).ok_or_else(|| {
            let names = Self::SPELLINGS.map(|(_, spellings)| spellings[0]);
            let error = Diagnostic::error(format!("there is no graph format called {}", quoted(word)));
            error.with_hint(format!("use one of {}", names.join(", "))).suggesting(word, names).into()
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::SPELLINGS[*self as usize].1[0])
    }
}

/// An attribute to write: its name, and its value for each vertex or edge that has one.
pub(crate) struct Field<'a> {
    key: Cow<'a, str>,
    value: Box<dyn Fn(u32) -> Option<Cow<'a, str>> + 'a>,
}

impl<'a> Field<'a> {
    pub fn new<T: Into<Cow<'a, str>>>(key: impl Into<Cow<'a, str>>, value: impl Fn(u32) -> Option<T> + 'a) -> Self {
        Field { key: key.into(), value: Box::new(move |item| value(item).map(T::into)) }
    }
}

impl Graph {
    /// Writes the graph with further attributes, which replace those of the same name.
    pub(crate) fn write_with<'a>(
        &'a self,
        _output: impl io::Write,
        format: Format,
        _vertex_fields: Vec<Field<'a>>,
        _edge_fields: Vec<Field<'a>>,
    ) -> io::Result<()> {
        Err(io::Error::other(format!("{format} cannot be written yet")))
    }
}

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
pub(crate) fn decode(name: &str, input: impl io::Read) -> Result<String> {
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
    io::read_to_string(decoder).map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")).into())
}

/// Puts an apostrophe before a CSV cell that a spreadsheet would run as a formula.
pub(crate) fn spreadsheet_cell(text: &str) -> Cow<'_, str> {
    let runs = text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if runs && !text.parse().is_ok_and(f64::is_finite) { format!("'{text}").into() } else { text.into() }
}
