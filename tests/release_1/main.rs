//! Programs that were written for release 1, which must compile against every later library.
//!
//! If one stops compiling, mend the library and not the program.

mod api;
mod snippets;

/// Copies of release 1's `examples` folder, byte for byte. Later lints and layouts do not apply.
#[allow(warnings, clippy::all)]
#[rustfmt::skip]
mod examples {
    mod commands;
    #[cfg(feature = "view")]
    mod game;
    mod headless;
}
