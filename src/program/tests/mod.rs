//! The front end, from text to a program or to what is wrong with it.

mod errors;
mod limits;
mod lints;
mod shape;

use super::Program;
use crate::diagnostic::{Result, Source};

/// Names for the one-line cases to use. It comes last, so that a case is on line 1.
const PRELUDE: &str = "
labels A, B
edge labels Idle, Tree
var x = 0
var y = 0
var parent: vertex = nil
edge var cost = 1
message Token(id: int)";

fn compile(text: &str) -> Result<Program> {
    Program::compile(Source::new("test.rules", text), &[])
}

fn with_prelude(text: &str) -> Result<Program> {
    compile(&format!("{text}{PRELUDE}"))
}

/// Each case, followed by what is said about it.
fn transcript(cases: &[&str], say: impl Fn(&str) -> String) -> String {
    cases.iter().map(|case| format!("════ {}\n{}\n\n", case.replace('\n', "\n════ "), say(case))).collect()
}
