use std::io::{BufRead, read_to_string};

use flate2::read::GzDecoder;
use include_dir::{Dir, include_dir};

use super::Save;

static FIXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/saves/format_1");

#[test]
fn the_frozen_types_write_back_every_byte_that_release_1_wrote() {
    let saves: Vec<_> =
        FIXTURES.files().filter(|file| file.path().extension() == Some("save".as_ref())).collect();
    assert!(!saves.is_empty());
    for file in saves {
        let (name, mut bytes) = (file.path().display(), file.contents());
        bytes.skip_until(b'\n').unwrap();
        let written = read_to_string(GzDecoder::new(bytes)).unwrap();
        let save: Save =
            serde_json::from_str(&written).unwrap_or_else(|error| panic!("{name}: {error}"));
        let rewritten = serde_json::to_string(&save).unwrap();
        for (before, after) in written.split(',').zip(rewritten.split(',')) {
            assert_eq!(before, after, "in {name}");
        }
        assert_eq!(written.len(), rewritten.len(), "in {name}");
    }
}
