//! Names the index after the code that shapes it, so that no build ever reads an index made by a different one.

use std::{fs, path::Path};

use xxhash_rust::xxh3::Xxh3Default;

const SHAPING: [&str; 8] = [
    "../model/src",
    "../syntax/src",
    "../resolve/src",
    "../languages/src",
    "../workspace/src",
    "../store/src",
    "src",
    "../../grammars",
];

fn main() {
    let mut hasher = Xxh3Default::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    for folder in SHAPING {
        println!("cargo::rerun-if-changed={folder}");
        hash_tree(Path::new(folder), &mut hasher);
    }
    println!(
        "cargo::rustc-env=INDEX_FINGERPRINT={:08x}",
        hasher.digest() as u32
    );
}

fn hash_tree(path: &Path, hasher: &mut Xxh3Default) {
    if path.is_file() {
        return hasher.update(&fs::read(path).expect("a readable source file"));
    }
    let mut entries: Vec<_> = fs::read_dir(path)
        .expect("a source folder")
        .flatten()
        .map(|entry| entry.path())
        .collect();
    entries.retain(|entry| !entry.ends_with("cases"));
    entries.sort();
    entries.iter().for_each(|entry| hash_tree(entry, hasher));
}
