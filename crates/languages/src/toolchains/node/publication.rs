//! What a package.json lets other packages import.

use serde_json::Value;
use sliver_model::{Result, pattern};

use super::{Manifest, source_of, with_extension};
use crate::toolchains::{Folder, Offer, Publication};

const ENTRY_FIELDS: &[&str] = &[
    "browser", "exports", "main", "module", "source", "svelte", "types", "typings",
];
/// Where the source of a bundle nearly always starts.
const USUAL_INDEXES: &[&str] = &["src/index", "src/lib/index", "lib/index", "index"];

pub(super) fn of(folder: Folder) -> Result<Publication> {
    let Manifest(manifest) = Manifest::of(folder)?;
    let targets = targets(&manifest);
    if manifest["private"] == true || targets.is_empty() {
        return Ok(Publication::default());
    }
    let mut publication = Publication::from(Offer::Members);
    let mut is_source_missing = false;
    for target in targets {
        let declaration = pattern!(r"\.d\.[cm]?ts$");
        if target.contains('*') || target.ends_with('/') {
            if !declaration.is_match(target) {
                return Ok(Offer::Everything.into());
            }
            publication.offer = Offer::MembersAndTypes;
            continue;
        }
        let built = pattern!(r"\.(d\.[cm]?ts|[cm]js)$").replace(target, ".js");
        match source_of(folder, &built).or_else(|| source_of(folder, target)) {
            Some(source) => publication.entries.push(source),
            // A bundle named `index` is made from the usual file, and any other from one unknown.
            None if pattern!(r"(^|/)index\.").is_match(&built) => {
                let mut usual = USUAL_INDEXES.iter();
                let index = usual.find_map(|stem| with_extension(folder, stem));
                is_source_missing |= index.is_none() && built.contains('/');
                publication.entries.extend(index);
            }
            None => is_source_missing |= built.ends_with(".js"),
        }
    }
    if is_source_missing {
        publication.offer = Offer::Everything;
    }
    Ok(publication)
}

/// Every path in the fields that name entries, under whatever conditions.
fn targets(manifest: &Value) -> Vec<&str> {
    let mut pending: Vec<_> = ENTRY_FIELDS.iter().map(|field| &manifest[field]).collect();
    let mut targets = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::String(target) => targets.push(target.as_str()),
            Value::Array(alternatives) => pending.extend(alternatives),
            Value::Object(conditions) => pending.extend(conditions.values()),
            _ => {}
        }
    }
    targets
}
