//! Answers as text, CSV and graph files. Users' names stay text in all of them.

mod check;
mod csv;
mod diagnostic;
mod estimate;
mod exact;
mod run;
mod series;
mod step;
pub(crate) mod sweep;
pub(crate) mod text;
mod violation;

use csv::Sheet;
pub(crate) use series::Series;
