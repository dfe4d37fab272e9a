//! The file of a save: a line that vouches for the rest, and then compressed JSON.

use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use flate2::{Compression, Crc};

use super::files::{self, Origin, ProjectFolder, Sort};
use super::loader::{Loaded, Loader};
use super::{Destination, text};
use crate::base::{Diagnostic, Problem, Sources};
use crate::save::{FORMAT, Provenance, Save, SaveOfFormat1};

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

pub fn refuse_save(path: &Path, why: &str, hint: &str) -> Diagnostic {
    Problem::unplaced(format!("`{}` {why}", path.display()), hint).resolve(&Sources::default())
}

/// A save may replace an earlier one unasked, but no other file.
pub fn save_destination(path: &Path, may_replace: bool) -> Result<Destination, Diagnostic> {
    let mut start = [0; MAGIC.len()];
    let is_a_save = path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MAGIC.as_bytes();
    Destination::new(path, may_replace || is_a_save)
}

pub fn write_save(path: &Path, may_replace: bool, content: &Save) -> Result<(), Diagnostic> {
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
    save_destination(path, may_replace)?.write(&[header(FORMAT, &body).as_bytes(), &body].concat())
}

pub fn read_save(path: &Path) -> Result<Save, Diagnostic> {
    let refuse = |why: &str, hint| refuse_save(path, why, hint);
    let bytes = if path.exists() && !path.is_file() { Ok(Vec::new()) } else { std::fs::read(path) };
    let bytes = bytes.map_err(|error| {
        refuse(&format!("cannot be read: {}", error.kind()), "check the path and its permissions")
    })?;
    if !bytes.starts_with(MAGIC.as_bytes()) {
        return Err(refuse("is not a save", "name a file that `--save` has written"));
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
    read.map_err(|error| {
        refuse(&format!("is damaged: {}", error.to_string().escape_debug()), RESTORE)
    })
}

fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn folder_of(path: &Path) -> PathBuf {
    let folder = files::or_here(path.parent().unwrap_or(path));
    folder.canonicalize().unwrap_or(folder.to_owned())
}

fn real_path(path: &Path) -> PathBuf {
    folder_of(path).join(path.file_name().unwrap_or_default())
}

impl Provenance {
    pub fn of(loaded: &Loaded, save: &Path) -> Self {
        let uses_memory = loaded.files.iter().any(|file| matches!(file.0, Origin::Memory(..)));
        let scene = match loaded.scene() {
            Origin::Disk(path) => real_path(path),
            Origin::Library(_, name) if !uses_memory => return Self::BuiltIn(portable(name)),
            Origin::Library(..) | Origin::Memory(..) => return Self::of_memory(loaded),
        };
        let texts = loaded.files.iter().filter_map(|(origin, bytes)| match origin {
            Origin::Disk(path) => Some((real_path(path), text::decode(bytes).0)),
            Origin::Library(..) | Origin::Memory(..) => None,
        });
        let (texts, root): (Vec<_>, _) = (texts.collect(), Origin::Disk(scene.clone()).root());
        let base = root
            .ancestors()
            .find(|base| texts.iter().all(|(path, _)| path.starts_with(base)))
            .unwrap_or(&root);
        let copy =
            |(path, text): (PathBuf, _)| (portable(path.strip_prefix(base).unwrap_or(&path)), text);
        let path = pathdiff::diff_paths(&scene, folder_of(save)).unwrap_or(scene);
        Self::Disk { path: portable(&path), copies: texts.into_iter().map(copy).collect() }
    }

    /// Its path leads to no scene, so the save opens with its copies.
    fn of_memory(loaded: &Loaded) -> Self {
        let copies = loaded.files.iter().filter_map(|(origin, bytes)| {
            let path = match origin {
                Origin::Memory(_, path) => files::normalize(path),
                Origin::Library(Sort::Scene, name) => Path::new(Sort::Scene.folder()).join(name),
                Origin::Library(..) | Origin::Disk(_) => return None,
            };
            Some((portable(&path), text::decode(bytes).0))
        });
        Self::Disk { path: "(in memory)".to_owned(), copies: copies.collect() }
    }

    /// The scene as it is now, or if it is gone, as it was.
    pub fn load(
        &self,
        save: &Path,
        seed: u64,
        population: Option<u32>,
    ) -> Result<Loaded, Vec<Diagnostic>> {
        // A stranger's save must not get any other file shown in an error.
        let is_a_scene = |path: &Path| Sort::of(path) == Some(Sort::Scene);
        let (path, copies) = match self {
            Self::BuiltIn(name) if is_a_scene(Path::new(name)) => {
                let name = Path::new(name).file_name().unwrap_or_default();
                return super::load(Path::new(name), Some(seed), population);
            }
            Self::BuiltIn(_) => return Err(vec![refuse_save(save, "names no scene", RESTORE)]),
            Self::Disk { path, copies } => {
                (files::normalize(&save.parent().unwrap_or(save).join(path)), copies)
            }
        };
        if is_a_scene(&path) && path.is_file() {
            return super::load(&path, Some(seed), population);
        }
        let unpack = || -> std::io::Result<_> {
            let (folder, mut paths) = (tempfile::tempdir()?, Vec::new());
            for (name, text) in copies {
                let inside = Path::new(name)
                    .components()
                    .filter(|part| matches!(part, Component::Normal(_)));
                let path = paths.push_mut(folder.path().join(inside.collect::<PathBuf>()));
                std::fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
                std::fs::write(path, text)?;
            }
            Ok((paths.into_iter().next().ok_or(std::io::ErrorKind::NotFound)?, folder))
        };
        let hint = "to resume with the files as they are now, name the scene as well";
        let (scene, folder) = unpack().map_err(|_| vec![refuse_save(&path, "is gone", hint)])?;
        let origin = Origin::Disk(scene);
        let loader = Loader::new(ProjectFolder::of(&origin)).within(&[folder.path().to_owned()]);
        let mut loaded = loader.with_population(population).load(&origin, Some(seed)).0?;
        let message = format!(
            "`{}` is not there, so the save's own copies of the files are used",
            path.display()
        );
        loaded
            .warnings
            .push(Problem::unplaced(message, hint).into_warning().resolve(&Sources::default()));
        Ok(loaded)
    }
}
