//! Tests of the binary and of the public library. They are one crate, since each further one costs a link.
#![cfg(feature = "cli")]

mod cases;
mod check;
mod errors;
mod exact;
mod exact_random;
mod graph_dot;
mod graph_edges;
mod graph_families;
mod graph_generators;
mod graph_markup;
mod graph_round_trip;
mod graph_samples;
mod graph_support;
mod language;
mod lint;
mod pictures;
mod random_rules;
mod studio;
mod support;
