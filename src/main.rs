//! The `rewrite` command.

fn main() {}
