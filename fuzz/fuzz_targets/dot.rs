#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| graph_rewrite_fuzz::read_and_convert(bytes, rewrite::Format::Dot));
