//! Tests of the binary and of the public library. They are one crate, since each further one costs a link.
#![cfg(feature = "cli")]

mod support;
