//! Turns the locations in a server's answer into places in the index.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Definition, DefinitionResponse, Location};
use sliver_graph::{Destination, Graph, WordAt};
use sliver_model::Result;
use sliver_store::File;

use crate::positions::{Encoding, has_plain_lines};

/// Any other file under the root that is not indexed may be built from one that is.
const DEPENDENCY_FOLDERS: &[&str] = &["node_modules", "site-packages", "vendor"];

pub(crate) fn locations(response: Option<DefinitionResponse>) -> Vec<Location> {
    match response {
        None => Vec::new(),
        Some(DefinitionResponse::Definition(Definition::Location(only))) => vec![only],
        Some(DefinitionResponse::Definition(Definition::LocationList(all))) => all,
        Some(DefinitionResponse::DefinitionLinkList(links)) => links
            .into_iter()
            .map(|link| Location {
                uri: link.target_uri,
                range: link.target_selection_range,
            })
            .collect(),
    }
}

pub(crate) fn destination(
    graph: &Graph,
    location: &Location,
    encoding: Encoding,
    word: &str,
) -> Result<Destination> {
    // A package of a monorepo is often reached through a link in `node_modules`.
    let Some(path) = real_path(location) else {
        return Ok(Destination::Unclear);
    };
    let Some(file) = indexed_file(graph, &path) else {
        return Ok(match path.strip_prefix(graph.workspace.root()) {
            Ok(relative) if !is_dependency(relative) => Destination::Unclear,
            _ => Destination::Library(path),
        });
    };
    let source = graph.source(file.id)?;
    match encoding.find_word(&source, file.language, location.range, word) {
        Some(start) if has_plain_lines(&source) => Ok(Destination::Word(WordAt {
            file: file.id,
            start,
        })),
        _ => Ok(Destination::Unclear),
    }
}

pub(crate) fn indexed_file<'g>(graph: &Graph<'g>, path: &Path) -> Option<&'g File> {
    let relative = path.strip_prefix(graph.workspace.root()).ok()?;
    let steps: Vec<_> = relative.iter().map(|step| step.to_string_lossy()).collect();
    graph.catalog().readable(&steps.join("/"))
}

/// `None` if it names no file that exists.
pub(crate) fn real_path(location: &Location) -> Option<PathBuf> {
    if location.uri.scheme() != "file" {
        return None;
    }
    dunce::canonicalize(location.uri.to_file_path().ok()?).ok()
}

fn is_dependency(relative: &Path) -> bool {
    let is_folder = |step| DEPENDENCY_FOLDERS.iter().any(|folder| step == *folder);
    relative.iter().any(is_folder)
}
