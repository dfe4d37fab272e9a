//! Any bytes as a scene. One that loads must also load with its comments taken out, as in a save.
#![no_main]

use folkways::for_fuzzing::{bare_scene, load};
use folkways_fuzz::{has_a_large_number, run_or_print};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if has_a_large_number(bytes) {
        return;
    }
    let loaded = load(&[("scene.yaml", bytes)]);
    if loaded.is_ok() {
        let bare = bare_scene(bytes);
        assert!(bare.as_bytes() == bytes || load(&[("scene.yaml", bare.as_bytes())]).is_ok());
    }
    run_or_print(loaded);
});
