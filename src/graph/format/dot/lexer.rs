//! The tokens of DOT.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;

use crate::diagnostic::{Error, Result};
use crate::graph::format::File;
use crate::graph::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A word, a numeral, or a string in quotes or angle brackets.
    Id,
    Strict,
    Graph,
    Digraph,
    Subgraph,
    Node,
    Edge,
    /// `--`
    Line,
    /// `->`
    Arrow,
    /// Any other character, which is ASCII.
    Mark(u8),
    End,
}

pub(super) fn keyword(word: &str) -> Option<Token> {
    const KEYWORDS: [(&str, Token); 6] = [
        ("strict", Token::Strict),
        ("graph", Token::Graph),
        ("digraph", Token::Digraph),
        ("subgraph", Token::Subgraph),
        ("node", Token::Node),
        ("edge", Token::Edge),
    ];
    KEYWORDS.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).map(|&(_, token)| token)
}

/// Stands on one token at a time.
pub(super) struct Lexer<'a> {
    pub token: Token,
    file: File<'a>,
    start: usize,
    end: usize,
    /// What the token means, if it is a [`Token::Id`].
    id: Cow<'a, str>,
}

impl<'a> Lexer<'a> {
    pub fn new(file: File<'a>) -> Result<Self> {
        let mut lexer = Lexer { token: Token::End, file, start: 0, end: 0, id: "".into() };
        lexer.advance().map(|()| lexer)
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let error = self.file.expected(self.span(), wanted);
        match self.token {
            Token::End | Token::Id | Token::Line | Token::Arrow => error.into(),
            Token::Mark(b'{' | b'}' | b'[' | b']' | b';' | b',' | b'=') => error.into(),
            Token::Mark(_) => error.with_hint("a name or value with this character needs double quotes").into(),
            _ => error.with_hint("this is a keyword; as a name it needs double quotes").into(),
        }
    }

    /// Steps over `token` if it is there.
    #[inline]
    pub fn eat(&mut self, token: Token) -> Result<bool> {
        if self.token == token { self.advance().map(|()| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(Token::Mark(mark))? { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(mark)))) }
    }

    /// Takes a name or a value, with any strings that `+` joins to it.
    #[inline]
    pub fn id(&mut self, wanted: &str) -> Result<Cow<'a, str>> {
        if self.token != Token::Id {
            return Err(self.expected(wanted));
        }
        let is_string = self.is_string();
        let mut id = mem::take(&mut self.id);
        self.advance()?;
        while is_string && self.eat(Token::Mark(b'+'))? {
            if !self.is_string() {
                return Err(self.expected("a string in double quotes"));
            }
            id.to_mut().push_str(&self.id);
            self.advance()?;
        }
        Ok(id)
    }

    fn is_string(&self) -> bool {
        matches!(self.file.text.as_bytes().get(self.start), Some(b'"' | b'<'))
    }

    pub fn advance(&mut self) -> Result<()> {
        self.skip_blanks()?;
        let (token, length) = match self.file.text.as_bytes()[self.start..] {
            [] => (Token::End, 0),
            [b'-', b'-', ..] => (Token::Line, 2),
            [b'-', b'>', ..] => (Token::Arrow, 2),
            [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..] => {
                (Token::Id, self.numeral()?)
            }
            [b'"', ..] => (Token::Id, self.string()?),
            [b'<', ..] => (Token::Id, self.html()?),
            [first, ..] if first.is_ascii() && !first.is_ascii_alphabetic() && first != b'_' => (Token::Mark(first), 1),
            _ => {
                self.id = self.rest()[..word_length(self.rest())].into();
                (keyword(&self.id).unwrap_or(Token::Id), self.id.len())
            }
        };
        (self.token, self.end) = (token, self.start + length);
        Ok(())
    }

    fn rest(&self) -> &'a str {
        &self.file.text[self.start..]
    }

    fn skip_blanks(&mut self) -> Result<()> {
        self.start = self.end;
        loop {
            self.start += match self.file.text.as_bytes()[self.start..] {
                [b' ' | b'\t'..=b'\r', ..] => 1,
                [b'#', ..] | [b'/', b'/', ..] => self.rest().find(['\n', '\r']).unwrap_or(self.rest().len()),
                [b'/', b'*', ..] => 4 + self.rest()[2..].find("*/").ok_or_else(|| self.unclosed(2))?,
                [0x80..=0xff, ..] if self.rest().starts_with(is_blank) => {
                    self.rest().chars().next().map_or(1, char::len_utf8)
                }
                _ => return Ok(()),
            };
        }
    }

    fn unclosed(&self, length: usize) -> Error {
        self.file.unclosed(self.start..self.start + length).into()
    }

    fn numeral(&mut self) -> Result<usize> {
        let rest = self.rest();
        let digits_from =
            |start: usize| start + rest.as_bytes()[start..].iter().take_while(|b| b.is_ascii_digit()).count();
        let mut length = digits_from(usize::from(rest.starts_with('-')));
        if rest[length..].starts_with('.') {
            length = digits_from(length + 1);
        }
        // Graphviz would cut `2a` or `10.0.0.1` in two, which is never what the writer meant.
        if rest[length..].starts_with(|c| c == '.' || is_letter(c)) {
            length += rest[length..].find(|c| c != '.' && !is_letter(c)).unwrap_or(rest.len() - length);
            let message = format!("{} starts as a number but is not one", quoted(&rest[..length]));
            return Err(self
                .file
                .error(self.start..self.start + length, message)
                .with_hint("put it in double quotes")
                .into());
        }
        self.id = rest[..length].into();
        Ok(length)
    }

    /// Only `\"` and a backslash at the end of a line are escapes. `\\` stays as it is.
    fn string(&mut self) -> Result<usize> {
        let rest = self.rest();
        let (mut unescaped, mut copied, mut at) = (String::new(), 1, 1);
        loop {
            let (dropped, length) = match rest.as_bytes()[at..] {
                [] => return Err(self.unclosed(1)),
                [b'"', ..] => break,
                [b'\\', b'"', ..] => (1, 2),
                [b'\\', b'\r', b'\n', ..] => (3, 3),
                [b'\\', b'\n' | b'\r', ..] => (2, 2),
                [b'\\', b'\\', ..] => (0, 2),
                _ => (0, 1),
            };
            if dropped > 0 {
                unescaped.push_str(&rest[copied..at]);
                copied = at + dropped;
            }
            at += length;
        }
        self.id = if copied == 1 { rest[1..at].into() } else { (unescaped + &rest[copied..at]).into() };
        Ok(at + 1)
    }

    fn html(&mut self) -> Result<usize> {
        let mut depth = 0isize;
        let last = self.rest().bytes().position(|byte| {
            depth += isize::from(byte == b'<') - isize::from(byte == b'>');
            depth == 0
        });
        let last = last.ok_or_else(|| self.unclosed(1))?;
        self.id = self.rest()[1..last].into();
        Ok(last + 1)
    }
}

/// Text pasted from a page brings no-break spaces, and joined files bring byte order marks.
fn is_blank(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{feff}')
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_letter(c)).unwrap_or(text.len())
}
