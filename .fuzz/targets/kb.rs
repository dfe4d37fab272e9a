//! Any bytes as a KB. A file that parses must keep its meaning when it is formatted, and when its
//! comments are taken out.
#![no_main]

use folkways::for_fuzzing::{load, rewritten_kb};
use folkways_fuzz::{has_a_large_number, run_or_print};

const SCENE: &[u8] =
    b"use: rules\nplaces: {inn: Place}\nthings: {ann: {is: Agent, at: inn}, bo: Agent}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rewritten = rewritten_kb(bytes);
    if let Some([tidy, bare]) = &rewritten {
        assert_eq!(rewritten_kb(tidy.as_bytes()).map(|[again, _]| again).as_ref(), Some(tidy));
        assert!(rewritten_kb(bare.as_bytes()).is_some());
    }
    // To load is far slower than to parse, and most inputs do not parse.
    if (rewritten.is_some() || bytes.len().is_multiple_of(16)) && !has_a_large_number(bytes) {
        run_or_print(load(&[("scene.yaml", SCENE), ("rules.kb", bytes)]));
    }
});
