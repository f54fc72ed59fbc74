//! Reads the rows of an edge list into a graph.

use super::layout::Layout;
use super::rows::{Row, Rows, dictionary_entries};
use super::{VERTEX_COMMENT, cell_text, doubts, has_decimal_comma, number};
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::attributes::Key;
use crate::graph::builder::{Builder, SizeLimit};
use crate::graph::format::{File, declared};
use crate::graph::quoted;
use crate::value::{Edge, Vertex};

pub(in crate::graph::format) fn read(file: File, limit: SizeLimit) -> Result<Builder> {
    let layout = Layout::of(file)?;
    if layout.header.is_none() {
        doubts::refuse_other_tables(file, &layout)?;
    }
    let mut rows = Rows::new(file, layout.separator);
    let mut reader = Reader::new(file, layout, limit)?;
    let mut row = Row::default();
    while rows.read(&mut row)? {
        match row.comment {
            Some(comment) => reader.comment(&row, comment)?,
            None if row.cells.is_empty() || reader.is_heading(&row) => {}
            None => reader.edge(&row)?,
        }
    }
    Ok(reader.finish())
}

struct Reader<'a> {
    file: File<'a>,
    layout: Layout<'a>,
    builder: Builder,
    /// The attribute that each column of the header holds.
    keys: Vec<Option<Key>>,
    /// Gephi's column that says `Directed`, `Undirected` or `Mutual`.
    type_column: Option<usize>,
    directed: Option<bool>,
    /// KONECT numbers each side of a bipartite graph from 1.
    has_two_sides: bool,
    first: Option<Row<'a>>,
    rows: usize,
    /// The first row that may not mean what it was read as. One warning is enough.
    doubt: Option<Diagnostic>,
    thousands: Option<Diagnostic>,
    has_decimal_commas: bool,
    has_decimal_points: bool,
    is_uneven: bool,
}

impl<'a> Reader<'a> {
    fn new(file: File<'a>, layout: Layout<'a>, limit: SizeLimit) -> Result<Self> {
        let mut builder = Builder::new(false, limit);
        builder.edge_attributes.ignores_case = true;
        let Row { cells: titles, span, .. } = layout.header.clone().unwrap_or_default();
        let mut keys = Vec::new();
        let mut seen = hashbrown::HashSet::new();
        for (column, title) in titles.iter().enumerate() {
            let is_attribute = !layout.ends.contains(&column) && !title.is_empty();
            if is_attribute && !seen.insert(title) {
                return Err(file.error(span, format!("two columns are called {}", quoted(title))).into());
            }
            keys.push(is_attribute.then(|| builder.edge_attributes.key(cell_text(title))));
        }
        let type_column = titles.iter().position(|title| title.eq_ignore_ascii_case("type"));
        Ok(Reader {
            file,
            layout,
            builder,
            keys,
            type_column,
            directed: None,
            has_two_sides: false,
            first: None,
            rows: 0,
            doubt: None,
            thousands: None,
            has_decimal_commas: false,
            has_decimal_points: false,
            is_uneven: false,
        })
    }

    /// Above the first edge, a comment may describe the graph, in our words or those of SNAP or KONECT.
    fn comment(&mut self, row: &Row, comment: &str) -> Result<()> {
        doubts::refuse_error_value(self.file, row, &self.file.text[row.span.clone()])?;
        if self.doubt.is_none() {
            self.doubt = doubts::commented_edge(self.file, &self.layout, row)
                .or_else(|| doubts::list_of_vertices(self.file, row, &self.builder));
        }
        if self.first.is_some() {
            return Ok(());
        }
        if let Some(Ok(name)) = comment.strip_prefix(VERTEX_COMMENT).map(serde_json::from_str::<String>) {
            return self.builder.vertex(&name).map(drop);
        }
        let comment = comment.to_lowercase();
        let mut words = comment.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let directed = match (words.next(), words.next()) {
            (Some("directed"), None | Some("graph")) | (Some("asym"), Some(_)) => true,
            (Some("undirected"), None | Some("graph")) => false,
            (Some("bip"), Some(_)) => {
                self.has_two_sides = true;
                false
            }
            _ => return Ok(()),
        };
        (self.directed, self.type_column) = (Some(directed), None);
        Ok(())
    }

    /// Whether this is a title or the header, which comes again where files were joined.
    fn is_heading(&self, row: &Row) -> bool {
        let text = |row: &Row| &self.file.text[row.span.clone()];
        row.span.start < self.layout.start
            || self.layout.header.as_ref().is_some_and(|header| text(row) == text(header))
    }

    fn edge(&mut self, row: &Row<'a>) -> Result<()> {
        let (tail, head) = (self.vertex(row, 0)?, self.vertex(row, 1)?);
        self.check_columns(row)?;
        self.note_direction(row)?;
        self.rows += 1;
        if let Some(edge) = self.builder.edge(tail, head)? {
            self.describe(edge, row);
        }
        Ok(())
    }

    fn vertex(&mut self, row: &Row, end: usize) -> Result<Vertex> {
        let name = cell_text(row.cell(self.layout.ends[end]));
        if name.is_empty() {
            return self.builder.names.as_ref().and_then(|names| names.find("")).ok_or_else(|| {
                let message = format!("this row does not name two vertices, apart by {}", self.layout.separator_name());
                let hint = "each row is one edge; start a title with `#`, and write a lone vertex as `# vertex: \"a\"` at the top";
                self.file.error(row.span.clone(), message).with_hint(hint).into()
            });
        }
        if name.starts_with('#') && !row.has_quotes(self.file) {
            doubts::refuse_error_value(self.file, row, name)?;
        }
        if self.has_two_sides {
            self.builder.vertex(&format!("{}{name}", ["L", "R"][end]))
        } else {
            self.builder.vertex(name)
        }
    }

    fn check_columns(&mut self, row: &Row<'a>) -> Result<()> {
        let first = self.first.get_or_insert_with(|| row.clone());
        let separator = self.layout.separator;
        if self.layout.header.is_some() && row.cells.len() > self.keys.len() {
            let message = format!("this row has {} columns, but the header has {}", row.cells.len(), self.keys.len());
            let hint =
                format!("name every column, and put a cell that holds {} in quotes", self.layout.separator_name());
            return Err(self.file.error(row.span.clone(), message).with_hint(hint).into());
        }
        if self.layout.header.is_none() {
            doubts::refuse_marks(self.file, separator, row)?;
        }
        if self.layout.header.is_none() && row.cells.len() != first.cells.len() && !self.is_uneven {
            self.builder.warnings.push(doubts::uneven(self.file, separator, first, row)?);
            self.is_uneven = true;
        }
        if self.doubt.is_none() {
            self.doubt = match self.layout.header {
                Some(_) => doubts::second_table(self.file, row),
                None => doubts::dropped_words(self.file, row),
            };
        }
        if separator == b';' {
            row.cells.iter().skip(2).for_each(|cell| self.note_decimal_mark(row, cell));
        }
        Ok(())
    }

    fn note_decimal_mark(&mut self, row: &Row, cell: &str) {
        self.has_decimal_commas |= has_decimal_comma(cell);
        match cell.contains('.') && number(cell).is_some() {
            true if doubts::may_be_grouped(cell) => {
                self.thousands.get_or_insert_with(|| doubts::thousands(self.file, row, cell));
            }
            has_point => self.has_decimal_points |= has_point,
        }
    }

    fn note_direction(&mut self, row: &Row) -> Result<()> {
        let kind = self.type_column.map_or("", |column| row.cell(column));
        let directed = kind.eq_ignore_ascii_case("directed");
        let undirected = kind.eq_ignore_ascii_case("undirected") || kind.eq_ignore_ascii_case("mutual");
        if (directed || undirected) && *self.directed.get_or_insert(directed) != directed {
            return Err(declared::mixed(self.file, row.span.clone()).into());
        }
        Ok(())
    }

    fn describe(&mut self, edge: Edge, row: &Row) {
        let attributes = &mut self.builder.edge_attributes;
        // A spreadsheet separates by semicolons where the comma is its decimal mark.
        let value =
            |cell: &'_ str| (self.layout.separator == b';' && has_decimal_comma(cell)).then(|| cell.replace(',', "."));
        for (key, cell) in self.keys.iter().zip(&row.cells) {
            if let Some(key) = key.filter(|_| !cell.is_empty()) {
                let text = attributes.text(value(cell).as_deref().unwrap_or(cell_text(cell)));
                attributes.record(edge, key, text);
            }
        }
        let third = row.cell(2);
        if self.layout.header.is_none() && (number(third).is_some() || has_decimal_comma(third)) {
            attributes.record_text(edge, "weight", value(third).as_deref().unwrap_or(third));
        }
        for (key, value) in row.dictionary.into_iter().flat_map(dictionary_entries) {
            attributes.record_text(edge, key, value);
        }
    }

    fn finish(mut self) -> Builder {
        if let (None, Some(first)) = (&self.layout.header, &self.first) {
            self.builder.warnings.extend(doubts::first_row(self.file, first, self.rows, &self.builder));
        }
        let twins = doubts::twins(self.file, &self.builder);
        self.builder.warnings.extend(self.doubt.into_iter().chain(twins));
        self.builder.warnings.extend(self.thousands.filter(|_| self.has_decimal_commas || !self.has_decimal_points));
        self.builder.directed = self.directed == Some(true);
        self.builder
    }
}
