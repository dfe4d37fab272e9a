//! The file of a save: a line that vouches for the rest, and then compressed JSON.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::{Compression, Crc};

use super::{Destination, refuse_file};
use crate::base::{Diagnostic, Problem};
use crate::save::{FORMAT, Save, SaveOfFormat1};

const MAGIC: &str = "folkways-save";
const RESTORE: &str = "use another copy of it, or an earlier save";

/// How much JSON a body may unpack to. Without a bound, a small file could fill the memory.
fn most_unpacked(body: &[u8]) -> u64 {
    (64 << 20) + 100 * body.len() as u64
}

fn header(format: u32, body: &[u8]) -> String {
    let mut checksum = Crc::new();
    checksum.update(body);
    format!("{MAGIC} {format} {} {:08x}\n", body.len(), checksum.sum())
}

/// To open anything else, such as a pipe, could wait for ever.
fn plain_file(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

/// Keeps other runs from a save between the look at it and its replacement.
pub struct SaveLock(Option<File>);

impl SaveLock {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        // Windows would keep this run from reading it too.
        let lock = Self(plain_file(path).filter(|_| cfg!(unix)));
        let is_taken = |file: &File| {
            matches!(file.try_lock(), Err(TryLockError::WouldBlock))
                || SaveId::of(file) != SaveId::at(path)
        };
        match lock.0.as_ref().is_some_and(is_taken) {
            true => {
                Err(refuse_file(path, "is being written by another run", "choose another name"))
            }
            false => Ok(lock),
        }
    }
}

impl Drop for SaveLock {
    /// Closing it would not do, while a child process that is starting has it open.
    fn drop(&mut self) {
        _ = self.0.as_ref().map(File::unlock);
    }
}

/// A save's first line, whose length and checksum tell it from any other.
#[derive(Clone, PartialEq)]
pub struct SaveId(Vec<u8>);

impl SaveId {
    /// `None` if there is no save at this path.
    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&plain_file(path)?)
    }

    fn of(file: &File) -> Option<Self> {
        let mut line = Vec::new();
        BufReader::new(file.take(100)).read_until(b'\n', &mut line).ok()?;
        line.starts_with(MAGIC.as_bytes()).then_some(Self(line))
    }
}

pub fn write_save(
    path: &Path,
    destination: Destination,
    content: &Save,
) -> Result<SaveId, Diagnostic> {
    let (bytes, id) = pack_save(Some(path), content)?;
    destination.write(&bytes).map(|()| id)
}

/// An error about a save, which has no path if it is only in memory.
pub fn refuse_save(path: Option<&Path>, why: &str, hint: &str) -> Diagnostic {
    match path {
        Some(path) => refuse_file(path, why, hint),
        None => Problem::unplaced(format!("the data {why}"), hint).resolve(&Default::default()),
    }
}

pub fn pack_save(path: Option<&Path>, content: &Save) -> Result<(Vec<u8>, SaveId), Diagnostic> {
    let compress = || {
        let json = serde_json::to_vec(content)?;
        let pack = |level| {
            let mut packer = flate2::write::GzEncoder::new(Vec::new(), level);
            packer.write_all(&json).and_then(|()| packer.finish())
        };
        let body = pack(Compression::fast())?;
        if json.len() as u64 > most_unpacked(&body) { pack(Compression::none()) } else { Ok(body) }
    };
    let body = compress().map_err(|error| {
        refuse_save(path, &format!("cannot be made: {error}"), "free some memory")
    })?;
    let line = header(FORMAT, &body).into_bytes();
    Ok(([&line[..], &body].concat(), SaveId(line)))
}

pub fn read_save(path: &Path) -> Result<(Save, SaveId), Diagnostic> {
    let is_another_file = path.exists() && SaveId::at(path).is_none();
    let bytes = match is_another_file {
        true if path.is_file() => File::open(path).map(|_| Vec::new()),
        true => Ok(Vec::new()),
        false => std::fs::read(path),
    };
    let bytes = bytes.map_err(|error| {
        let why = format!("cannot be read: {}", error.kind());
        refuse_file(path, why, "check the path and its permissions")
    })?;
    unpack_save(Some(path), &bytes)
}

pub fn unpack_save(path: Option<&Path>, bytes: &[u8]) -> Result<(Save, SaveId), Diagnostic> {
    let refuse = |why: &str, hint| refuse_save(path, why, hint);
    if !bytes.starts_with(MAGIC.as_bytes()) {
        let hint = match path {
            Some(_) => "name a file that `--save` has written",
            None => "give just the bytes that saving gave",
        };
        return Err(refuse("is not a save", hint));
    }
    let (line, body) = bytes
        .split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1));
    let fields: Vec<Option<u64>> =
        String::from_utf8_lossy(line).split_whitespace().map(|field| field.parse().ok()).collect();
    let format = if fields.get(1) == Some(&Some(1)) { 1 } else { FORMAT };
    match fields[1..] {
        [Some(version), ..] if version > FORMAT.into() => {
            let why =
                format!("is a save of format {version}, and this Folkways reads up to {FORMAT}");
            return Err(refuse(&why, "open it with the release that wrote it, or a later one"));
        }
        _ if !line.ends_with(b"\n") => return Err(refuse("has been cut short", RESTORE)),
        [_, Some(length), ..] if length > body.len() as u64 => {
            return Err(refuse(
                &format!("has been cut short: {} of its {length} bytes are there", body.len()),
                RESTORE,
            ));
        }
        _ if line != header(format, body).as_bytes() => {
            return Err(refuse("has been altered: its checksum does not match", RESTORE));
        }
        _ => {}
    }
    let mut json = Vec::new();
    let read =
        flate2::read::GzDecoder::new(body).take(most_unpacked(body) + 1).read_to_end(&mut json);
    if json.len() as u64 > most_unpacked(body) {
        return Err(refuse("unpacks to more than a save of its size can", RESTORE));
    }
    let read = read.and_then(|_| match format {
        1 => Ok(serde_json::from_slice::<SaveOfFormat1>(&json)?.into()),
        _ => Ok(serde_json::from_slice(&json)?),
    });
    read.map(|save| (save, SaveId(line.to_vec()))).map_err(|error| {
        refuse(&format!("is damaged: {}", error.to_string().escape_debug()), RESTORE)
    })
}
