#![no_main]

use rewrite::{Experiment, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Rules::parse("fuzz", text).and_then(|rules| Experiment::new(&rules).lint()) {
        Ok(warnings) => graph_rewrite_fuzz::show(&warnings),
        Err(error) => graph_rewrite_fuzz::show(error.diagnostics()),
    }
});
