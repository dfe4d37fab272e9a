//! Opens a map, in whichever of OpenStreetMap's formats it is.

use std::io::Read;
use std::path::Path;

use super::files::{Origin, refuse_file, unreadable};
use super::text;
use crate::base::{Diagnostic, Sources};
use crate::import::{self, Extract};

/// As for a file that is not compressed.
const MAX_UNPACKED: u64 = 256 << 20;
/// How each starts, and what it is.
const OTHER_FORMATS: [(&[u8], &str); 6] = [
    (b"BZh", "compressed with bzip2"),
    (b"\xFD7zXZ", "compressed with xz"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd"),
    (b"PK\x03\x04", "a zip archive"),
    (b"7z\xBC\xAF", "a 7z archive"),
    (b"\xFF\xE0\x04o5", "in the o5m format"),
];

fn unpack(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let mut unpacked = Vec::new();
    match flate2::read::MultiGzDecoder::new(bytes).take(MAX_UNPACKED + 1).read_to_end(&mut unpacked)
    {
        Ok(length) if length as u64 <= MAX_UNPACKED => Ok(unpacked),
        Ok(_) => {
            let why = format!("unpacks to more than {} MiB", MAX_UNPACKED >> 20);
            Err(refuse_file(path, why, "export one neighbourhood or town"))
        }
        Err(error) => {
            Err(refuse_file(path, format!("is damaged or cut short: {error}"), "download it again"))
        }
    }
}

pub fn read_map(path: &Path) -> Result<Extract, Diagnostic> {
    let (file, mut sources) = (Origin::Disk(path.to_owned()), Sources::default());
    let mut bytes = file.read().map_err(|error| unreadable(&file, &error).resolve(&sources))?;
    if bytes.starts_with(b"\x1F\x8B") {
        bytes = unpack(path, &bytes)?;
    }
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(refuse_file(
            path,
            format!("is {format}"),
            "unpack or convert it to `.osm`, `.osm.gz` or `.pbf`",
        ));
    }
    let extract = match bytes.get(6..15) {
        Some(b"OSMHeader") => import::read_pbf(&file.label(), &bytes),
        _ => text::add(&mut sources, file.label(), &bytes)
            .and_then(|id| import::read_xml(id, sources.text(id))),
    };
    extract.map_err(|problem| problem.resolve(&sources))
}

/// `quarter` for `quarter.osm.pbf`.
pub fn map_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".osm").unwrap_or(&stem).to_owned()
}
