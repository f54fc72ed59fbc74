//! Warnings about what is valid but probably not meant.

use super::{Program, Timing};
use crate::diagnostic::{Diagnostic, Span};

impl Program {
    /// The warnings about this file when it runs under the policy of that name.
    pub fn warnings(&self, policy: &str) -> Vec<Diagnostic> {
        let timed = self.rules.iter().find(|rule| !matches!(rule.timing, Timing::Default) && policy != "clocks");
        let ignored = timed.map(|rule| {
            Diagnostic::warning(format!("the policy `{policy}` ignores `rate` and `after`, as in rule `{}`", rule.name))
                .with_hint("only `clocks` reads them")
                .at(&self.source, rule.name_span)
        });
        self.lints.iter().cloned().chain(ignored).collect()
    }
}

pub(super) fn lints(_program: &Program, _label_spans: &[Vec<Span>; 2]) -> Vec<Diagnostic> {
    Vec::new()
}
