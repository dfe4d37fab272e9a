//! The library's folders are built into the binary, so a change to them must rebuild it.

fn main() {
    for folder in ["kb", "scripts", "scenes", "grammar"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
