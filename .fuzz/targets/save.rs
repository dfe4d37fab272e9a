//! Any bytes as a save. JSON is packed and given a sound first line, or the checksum would stop it.
#![no_main]

use std::io::Write;
use std::sync::LazyLock;

use folkways::Project;

static SCENES: LazyLock<[Project; 3]> =
    LazyLock::new(|| ["bakery", "burglary", "dinner"].map(|name| Project::load(name).unwrap()));

fn sealed(json: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    let body = packer.write_all(json).and_then(|()| packer.finish()).unwrap();
    let mut checksum = flate2::Crc::new();
    checksum.update(&body);
    let format = if json.ends_with(b"e}") { 2 } else { 1 };
    [format!("folkways-save {format} {} {:08x}\n", body.len(), checksum.sum()).into_bytes(), body]
        .concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("folkways-fuzz-{}.save", std::process::id()));
    std::fs::write(&path, if bytes.starts_with(b"{") { sealed(bytes) } else { bytes.to_vec() })
        .unwrap();
    // The letters after `{"scene":{"built_in":"` choose the scene, so that a save can meet another's.
    let project = match bytes.get(22..24) {
        Some(b"bu") => &SCENES[1],
        Some(b"di") => &SCENES[2],
        _ => &SCENES[0],
    };
    match project.resume(&path) {
        Ok((town, _)) => folkways_fuzz::run(town),
        Err(errors) => assert!(!errors.to_string().is_empty()),
    }
    std::fs::remove_file(path).unwrap();
});
