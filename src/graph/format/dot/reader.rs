//! Reads DOT in one pass, without a syntax tree.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::lexer::{Lexer, Token};
use crate::diagnostic::{Error, Result};
use crate::graph::attributes::{Attributes, Key, Text};
use crate::graph::builder::{Builder, SizeLimit};
use crate::graph::format::File;
use crate::value::Vertex;

/// How many more attribute values a file may imply than it has bytes, as `{…} -- {…} [a=1, b=2]` does.
const IMPLIED_VALUES: usize = 50_000_000;

pub(in crate::graph::format) fn begins(file: File) -> bool {
    Lexer::new(file).and_then(|mut lexer| header(&mut lexer)).is_ok_and(|directed| directed.is_some())
}

/// Reads up to the `{`, and tells whether the graph is directed. Without a keyword it is no graph.
fn header(lexer: &mut Lexer) -> Result<Option<bool>> {
    lexer.eat(Token::Strict)?;
    let directed = lexer.eat(Token::Digraph)?;
    if !directed && !lexer.eat(Token::Graph)? {
        return Ok(None);
    }
    if lexer.token == Token::Id {
        lexer.id("a name")?;
    }
    if lexer.token == Token::Mark(b'{') { Ok(Some(directed)) } else { Err(lexer.expected("`{`")) }
}

pub(in crate::graph::format) fn read(file: File, limit: SizeLimit) -> Result<Builder> {
    let mut lexer = Lexer::new(file)?;
    let Some(directed) = header(&mut lexer)? else {
        let hint = "DOT looks like `graph { a -- b }`; for an edge list, add `--format edges`";
        return Err(file.expected(lexer.span(), "`graph` or `digraph`").with_hint(hint).into());
    };
    let mut reader = Reader {
        file,
        lexer,
        builder: Builder::new(directed, limit),
        mentions: Vec::new(),
        subgraphs: vec![Subgraph::default()],
        named: HashMap::new(),
        open: Vec::new(),
        values_left: IMPLIED_VALUES + file.text.len(),
    };
    reader.block(0)?;
    while reader.lexer.eat(Token::Mark(b';'))? {}
    match reader.lexer.token {
        Token::End => Ok(reader.builder),
        Token::Strict | Token::Graph | Token::Digraph => Err(file.second_graph(reader.lexer.span()).into()),
        _ => Err(file.expected(reader.lexer.span(), "nothing after the graph's last `}`").into()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Vertex,
    Edge,
}

/// A subgraph with a name can be opened again, and then still has its vertices and defaults.
#[derive(Default)]
struct Subgraph {
    /// Sorted and without repeats. Those in `unsorted` are still to be added.
    members: Vec<Vertex>,
    unsorted: SmallVec<[Range<usize>; 1]>,
    defaults: Vec<(Kind, Key, Text)>,
}

/// A pair of braces that the reader is inside.
struct Scope {
    subgraph: usize,
    /// The defaults to put back at the `}`.
    outer_defaults: IndexMap<(Kind, Key), Option<Text>>,
}

/// One side of an edge statement.
enum Operand {
    /// `a` or `a, b`, as a range of the mentions.
    List(Range<usize>),
    Subgraph(usize),
}

type Values = SmallVec<[(Key, Text); 4]>;

struct Reader<'a> {
    file: File<'a>,
    lexer: Lexer<'a>,
    builder: Builder,
    /// Each vertex as often as it is named, so that what a pair of braces holds is one range.
    mentions: Vec<Vertex>,
    subgraphs: Vec<Subgraph>,
    /// Subgraphs by their parent and name.
    named: HashMap<(usize, Cow<'a, str>), usize>,
    open: Vec<Scope>,
    values_left: usize,
}

impl Reader<'_> {
    /// `{ statements }`
    fn block(&mut self, subgraph: usize) -> Result<()> {
        let opening = self.lexer.span();
        self.file.check_depth(self.open.len(), opening.clone())?;
        self.lexer.expect(b'{')?;
        self.open.push(Scope { subgraph, outer_defaults: IndexMap::new() });
        let own_defaults = std::mem::take(&mut self.subgraphs[subgraph].defaults);
        // A default costs about four values: it is stored here and again where it ends.
        self.spend_values(4 * own_defaults.len(), &opening)?;
        own_defaults.into_iter().for_each(|(kind, key, text)| self.set_default(kind, key, text));
        while !self.lexer.eat(Token::Mark(b'}'))? {
            if self.lexer.token == Token::End {
                return Err(self.file.unclosed(opening).into());
            }
            let (mentions, subgraphs) = (self.mentions.len(), self.subgraphs.len());
            let may_reopen = self.statement()? && !self.named.is_empty();
            // Nothing can refer to an outermost statement again, except by a subgraph's name.
            if self.open.len() == 1 && !may_reopen {
                self.mentions.truncate(mentions);
                self.subgraphs.truncate(subgraphs);
            }
        }
        for ((kind, key), outer) in self.open.pop().into_iter().flat_map(|scope| scope.outer_defaults) {
            let own = self.switch_default(kind, key, outer);
            self.subgraphs[subgraph].defaults.extend(own.map(|text| (kind, key, text)));
        }
        Ok(())
    }

    /// Tells whether the statement held a subgraph.
    fn statement(&mut self) -> Result<bool> {
        let start = self.lexer.span();
        let first = match self.lexer.token {
            Token::Mark(b';') => return self.lexer.advance().map(|()| false),
            Token::Graph => return self.defaults(None).map(|()| false),
            Token::Node => return self.defaults(Some(Kind::Vertex)).map(|()| false),
            Token::Edge => return self.defaults(Some(Kind::Edge)).map(|()| false),
            Token::Subgraph | Token::Mark(b'{') => self.subgraph()?,
            _ => {
                let name = self.lexer.id("a name")?;
                if self.lexer.eat(Token::Mark(b'='))? {
                    return self.lexer.id("a value").map(|_| false);
                }
                self.list(&name)?
            }
        };
        let mut operands = SmallVec::<[Operand; 4]>::new();
        operands.push(first);
        while self.edge_operator()? {
            operands.push(self.operand()?);
        }
        match &operands[..] {
            [Operand::List(list)] => self.describe_vertices(list.clone(), &start)?,
            [Operand::Subgraph(_)] => drop(self.attribute_lists(None)?),
            _ => self.join(&operands, &start)?,
        }
        Ok(operands.iter().any(|operand| matches!(operand, Operand::Subgraph(_))))
    }

    fn edge_operator(&mut self) -> Result<bool> {
        let (message, hint) = match (self.lexer.token, self.builder.directed) {
            (Token::Line, false) | (Token::Arrow, true) => return self.lexer.advance().map(|()| true),
            (Token::Line, true) => ("`--` in a directed graph", "write `->`, or start the file with `graph`"),
            (Token::Arrow, false) => ("`->` in an undirected graph", "write `--`, or start the file with `digraph`"),
            _ => return Ok(false),
        };
        Err(self.file.error(self.lexer.span(), message).with_hint(hint).into())
    }

    fn operand(&mut self) -> Result<Operand> {
        if matches!(self.lexer.token, Token::Subgraph | Token::Mark(b'{')) {
            return self.subgraph();
        }
        let name = self.lexer.id("a vertex")?;
        self.list(&name)
    }

    /// `a:port, b`, of which the first name is read already.
    fn list(&mut self, first: &str) -> Result<Operand> {
        let start = self.mentions.len();
        self.mentions.push(self.builder.vertex(first)?);
        loop {
            if self.lexer.eat(Token::Mark(b':'))? {
                self.lexer.id("a port")?;
            } else if self.lexer.eat(Token::Mark(b','))? {
                self.mentions.push(self.builder.vertex(&self.lexer.id("a vertex")?)?);
            } else {
                return Ok(Operand::List(start..self.mentions.len()));
            }
        }
    }

    fn subgraph(&mut self) -> Result<Operand> {
        let mut subgraph = self.subgraphs.len();
        if self.lexer.eat(Token::Subgraph)? && self.lexer.token == Token::Id {
            let parent = self.open.last().map_or(0, |scope| scope.subgraph);
            subgraph = *self.named.entry((parent, self.lexer.id("a name")?)).or_insert(subgraph);
        }
        if subgraph == self.subgraphs.len() {
            self.subgraphs.push(Subgraph::default());
        }
        let start = self.mentions.len();
        self.block(subgraph)?;
        if start < self.mentions.len() {
            self.subgraphs[subgraph].unsorted.push(start..self.mentions.len());
        }
        Ok(Operand::Subgraph(subgraph))
    }

    /// `[a=1, b=2][c=3]`, or nothing. Those of a graph, which has no kind, are dropped.
    fn attribute_lists(&mut self, kind: Option<Kind>) -> Result<Values> {
        let mut values = Values::new();
        while self.lexer.eat(Token::Mark(b'['))? {
            while !self.lexer.eat(Token::Mark(b']'))? {
                let key = self.lexer.id("an attribute or `]`")?;
                self.lexer.expect(b'=')?;
                let value = self.lexer.id("a value")?;
                if let Some(attributes) = kind.map(|kind| self.attributes(kind)) {
                    values.push((attributes.key(&key), attributes.text(&value)));
                }
                while self.lexer.eat(Token::Mark(b','))? || self.lexer.eat(Token::Mark(b';'))? {}
            }
        }
        Ok(values)
    }

    fn attributes(&mut self, kind: Kind) -> &mut Attributes {
        match kind {
            Kind::Vertex => &mut self.builder.vertex_attributes,
            Kind::Edge => &mut self.builder.edge_attributes,
        }
    }

    /// `node [a=1]`
    fn defaults(&mut self, kind: Option<Kind>) -> Result<()> {
        let keyword = self.lexer.span();
        self.lexer.advance()?;
        if self.lexer.token != Token::Mark(b'[') {
            let error = self.file.error(keyword, "expected `[` after this keyword");
            return Err(error.with_hint("as a name it needs double quotes").into());
        }
        let values = self.attribute_lists(kind)?;
        if let Some(kind) = kind {
            values.into_iter().for_each(|(key, text)| self.set_default(kind, key, text));
        }
        Ok(())
    }

    /// Sets a default until the end of the innermost braces.
    fn set_default(&mut self, kind: Kind, key: Key, text: Text) {
        let outer = self.switch_default(kind, key, Some(text));
        if let Some(scope) = self.open.last_mut() {
            scope.outer_defaults.entry((kind, key)).or_insert(outer);
        }
    }

    /// A default holds only for what is made after it.
    fn switch_default(&mut self, kind: Kind, key: Key, text: Option<Text>) -> Option<Text> {
        let next = if kind == Kind::Vertex { self.builder.vertex_count() } else { self.builder.edge_count() };
        self.attributes(kind).set_default(next, key, text)
    }

    fn spend_values(&mut self, count: usize, span: &Range<usize>) -> Result<()> {
        self.values_left = self.values_left.checked_sub(count).ok_or_else(|| {
            let message = format!("reached the limit of {IMPLIED_VALUES} attribute values that a file only implies");
            let hint = "set them once, as a default such as `edge [weight=2]`";
            Error::limit(self.file.error(span.clone(), message).with_hint(hint))
        })?;
        Ok(())
    }

    fn describe_vertices(&mut self, list: Range<usize>, span: &Range<usize>) -> Result<()> {
        let values = self.attribute_lists(Some(Kind::Vertex))?;
        self.spend_values(list.len().saturating_mul(values.len()), span)?;
        for &v in &self.mentions[list] {
            values.iter().for_each(|&(key, text)| self.builder.vertex_attributes.record(v, key, text));
        }
        Ok(())
    }

    /// Joins every vertex of each operand to every vertex of the next, after counting those edges.
    fn join(&mut self, operands: &[Operand], span: &Range<usize>) -> Result<()> {
        let values = self.attribute_lists(Some(Kind::Edge))?;
        let mut count = 0usize;
        for pair in operands.windows(2) {
            if !pair.iter().any(|operand| self.is_empty(operand)) {
                count = count.saturating_add(self.size(&pair[0]).saturating_mul(self.size(&pair[1])));
            }
        }
        self.builder.expect_edges(count)?;
        self.spend_values(count.saturating_mul(values.len()), span)?;
        let vertices = |operand: &Operand| match operand {
            Operand::List(list) => &self.mentions[list.clone()],
            &Operand::Subgraph(subgraph) => &self.subgraphs[subgraph].members[..],
        };
        for pair in operands.windows(2).filter(|pair| !vertices(&pair[1]).is_empty()) {
            for &tail in vertices(&pair[0]) {
                for &head in vertices(&pair[1]) {
                    if let Some(edge) = self.builder.edge(tail, head)? {
                        values.iter().for_each(|&(key, text)| self.builder.edge_attributes.record(edge, key, text));
                    }
                }
            }
        }
        Ok(())
    }

    fn is_empty(&self, operand: &Operand) -> bool {
        let &Operand::Subgraph(subgraph) = operand else { return false };
        self.subgraphs[subgraph].members.is_empty() && self.subgraphs[subgraph].unsorted.is_empty()
    }

    /// The number of an operand's vertices. It brings the members of a subgraph up to date.
    fn size(&mut self, operand: &Operand) -> usize {
        let Subgraph { members, unsorted, .. } = match operand {
            Operand::List(list) => return list.len(),
            &Operand::Subgraph(subgraph) => &mut self.subgraphs[subgraph],
        };
        if !unsorted.is_empty() {
            members.extend(unsorted.drain(..).flat_map(|range| &self.mentions[range]));
            members.sort();
            members.dedup();
        }
        members.len()
    }
}
