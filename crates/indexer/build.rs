//! Names the index after the code that shapes it, so that no build ever reads an index that a
//! different one made.

use std::{fs, io, path::Path};

use xxhash_rust::xxh3::Xxh3Default;

const SHAPING: &[&str] = &[
    "../model/src",
    "../syntax/src",
    "../resolve/src",
    "../languages/src",
    "../workspace/src",
    "../store/src",
    "src",
    "../../grammars",
    // It has the versions of the parsers.
    "../../Cargo.lock",
];

fn main() -> io::Result<()> {
    let mut hasher = Xxh3Default::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    for path in SHAPING {
        println!("cargo::rerun-if-changed={path}");
        hash_tree(Path::new(path), &mut hasher)?;
    }
    let fingerprint = hasher.digest() as u32;
    println!("cargo::rustc-env=INDEX_FINGERPRINT={fingerprint:08x}");
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut Xxh3Default) -> io::Result<()> {
    if path.is_file() {
        hasher.update(&fs::read(path)?);
        return Ok(());
    }
    let mut entries = Vec::new();
    for entry in fs::read_dir(path)? {
        entries.push(entry?.path());
    }
    entries.sort();
    for entry in entries {
        // Test cases do not shape the index.
        if !entry.ends_with("cases") {
            hash_tree(&entry, hasher)?;
        }
    }
    Ok(())
}
