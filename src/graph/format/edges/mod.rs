//! Edge lists, as programs and spreadsheets save them.
//!
//! Two kinds of comment hold what the rows cannot: `# directed`, and `# vertex: "name"`.

mod doubts;
mod layout;
mod reader;
mod rows;
mod writer;

use std::borrow::Cow;

pub(super) use reader::read;
pub(super) use writer::write;

const VERTEX_COMMENT: &str = "vertex:";

/// What a header may call the two ends of an edge.
const END_TITLES: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];

/// Puts an apostrophe before a CSV cell that a spreadsheet would run as a formula.
pub(crate) fn spreadsheet_cell(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`spreadsheet_cell`].
fn cell_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

/// It looks past apostrophes, so that no two texts get the same cell.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) && number(text).is_none()
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `1,5`
fn has_decimal_comma(text: &str) -> bool {
    use super::view::is_digits;
    text.trim_start_matches('-').split_once(',').is_some_and(|(whole, part)| is_digits(whole) && is_digits(part))
}
