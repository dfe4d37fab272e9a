//! Any text as a domain and then a problem, in PDDL or HDDL. What is imported must have no errors.
#![no_main]

use folkways::for_fuzzing::{import_problem, load};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (domain, problem) = text.split_at(text.rfind("(define").unwrap_or(0));
    match import_problem(domain, problem) {
        Ok(files) => {
            let files = files.each_ref().map(|(name, text)| (*name, text.as_bytes()));
            load(&files).unwrap_or_else(|errors| panic!("{errors}"));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
