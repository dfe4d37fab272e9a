//! Rebuilds the binary when the library's folders change, since they are built into it. It also
//! notes which public repository this source came from, for the workflow that `folkways new` writes,
//! and finds the pages that web/build.ts has made.

use std::path::{Path, PathBuf};
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// `None` for a folder on this machine. A password or a token in the address is left out.
fn public_address(remote: &str) -> Option<String> {
    let (host, path) = match remote.split_once("://") {
        Some(("https" | "ssh", rest)) => rest.split_once('/')?,
        Some(_) => return None,
        None => remote.split_once(':').filter(|(host, _)| host.contains('@'))?,
    };
    let address = format!("{}/{path}", host.rsplit('@').next()?);
    let is_plain =
        address.chars().all(|letter| letter.is_ascii_alphanumeric() || "./_-~:".contains(letter));
    is_plain.then(|| format!("https://{address}"))
}

/// The address, and the latest commit here that is known to be there too.
fn origin() -> Option<(String, String)> {
    // A package that has been unpacked may lie inside someone else's repository.
    Path::new(".git").exists().then_some(())?;
    let remote = git(&["remote", "get-url", "origin"])?;
    // `cargo install --git` builds a clone of its own mirror, which knows where it was fetched from.
    let mirror = Path::new(remote.trim_start_matches("file://")).join("FETCH_HEAD");
    let fetched = std::fs::read_to_string(mirror).unwrap_or_default();
    let address = public_address(fetched.split_whitespace().last().unwrap_or(&remote))?;
    let commit =
        git(&["merge-base", "HEAD", "@{upstream}"]).or_else(|| git(&["rev-parse", "HEAD"]))?;
    Some((address, commit))
}

/// Whether a file is as it was when the pages were built. Each line of their record has its path,
/// its length and a sum of its bytes.
fn is_unchanged(line: &str) -> bool {
    let path = line.split('\t').next().unwrap_or_default();
    println!("cargo::rerun-if-changed={path}");
    let bytes = std::fs::read(path).unwrap_or_default();
    let sum = bytes.iter().fold(0_u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    line == format!("{path}\t{}\t{sum}", bytes.len())
}

/// An expression for engine/cli/publish.rs. Pages from other source would tell another story.
fn pages() -> String {
    let folder = Path::new("web/dist");
    // A package has no such folder, and to watch one that is missing would rebuild it every time.
    if folder.exists() {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    let Ok(sources) = std::fs::read_to_string(folder.join("sources.txt")) else {
        return r#"Err("this Folkways was built without its player for browsers")"#.to_owned();
    };
    if sources.lines().filter(|line| !is_unchanged(line)).count() > 0 {
        return r#"Err("the source has changed since the player for browsers was built")"#
            .to_owned();
    }
    let parts = ["engine.txt", "player.html", "studio.html"].map(|name| {
        format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/dist/{name}"))"#)
    });
    format!("Ok([{}])", parts.join(", "))
}

fn main() {
    if std::env::var_os("CARGO_FEATURE_CLI").is_some() {
        let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
        std::fs::write(out.join("pages.rs"), pages()).expect("Cargo has made the folder");
    }
    for folder in ["kb", "scripts", "scenes", "grammar"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let (address, commit) = origin().unwrap_or_default();
    if !address.is_empty() {
        // So that the commit is that of the source which is compiled.
        println!("cargo::rerun-if-changed=engine");
    }
    println!("cargo::rustc-env=FOLKWAYS_ORIGIN={address}");
    println!("cargo::rustc-env=FOLKWAYS_COMMIT={commit}");
}
