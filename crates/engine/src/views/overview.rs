//! The source as groups of files, with the strongest links between them.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashMap;
use serde::Serialize;
use sliver_graph::Graph;
use sliver_model::{Result, Role, paths};
use sliver_store::File;

/// More than this cannot be taken in at a glance.
const MAX_GROUPS: usize = 40;
const MAX_LINKS_PER_GROUP: usize = 3;
/// A folder that holds more of the files than this is opened, since one big circle says nothing.
const DOMINANT_PERCENT: usize = 70;

#[derive(Clone, Copy)]
pub enum Grouping<'a> {
    ByFolder,
    ByCommunity,
    /// The files of the community of this name, each on its own.
    FilesOf(&'a str),
}

#[derive(Serialize)]
pub struct Overview {
    /// How many groups there are, drawn or not.
    total: usize,
    nodes: Vec<Node>,
    links: Vec<Link>,
}

#[derive(Serialize)]
struct Node {
    id: String,
    kind: &'static str,
    files: usize,
    tokens: usize,
    is_test: bool,
}

#[derive(Serialize)]
struct Link {
    from: String,
    to: String,
    sites: u32,
}

struct Group<'a> {
    id: String,
    files: Vec<&'a File>,
}

pub fn draw(graph: &Graph, path: &str, grouping: Grouping) -> Result<Overview> {
    let mut groups = group(graph, path.trim_end_matches('/'), grouping);
    let total = groups.len();
    groups.sort_by_cached_key(|group| Reverse(group.tokens()));
    groups.truncate(MAX_GROUPS);
    Ok(Overview {
        total,
        nodes: groups.iter().map(|group| group.node(grouping)).collect(),
        links: links(graph, &groups)?,
    })
}

fn group<'a>(graph: &Graph<'a>, path: &str, grouping: Grouping) -> Vec<Group<'a>> {
    let catalog = graph.catalog();
    let is_drawn = |file: &&File| file.status.is_readable() && !file.language.is_prose();
    let files: Vec<_> = catalog.under(path).filter(is_drawn).collect();
    let opened = open_dominant_folders(&files, path);
    let mut groups = BTreeMap::<&str, Vec<&File>>::new();
    for file in files {
        let centre = file.community.and_then(|centre| catalog.get(centre));
        let community = centre.map(|centre| centre.path.as_str());
        let id = match (grouping, community) {
            (Grouping::ByFolder, _) => entry_for(&file.path, opened),
            (Grouping::ByCommunity, Some(community)) => community,
            (Grouping::FilesOf(wanted), Some(community)) if community == wanted => &file.path,
            _ => continue,
        };
        groups.entry(id).or_default().push(file);
    }
    groups
        .into_iter()
        .map(|(id, files)| Group {
            id: id.to_owned(),
            files,
        })
        .collect()
}

/// The deepest folder to open. `files` are sorted, so a dominant folder holds the middle one.
fn open_dominant_folders<'a>(files: &[&'a File], mut opened: &'a str) -> &'a str {
    let Some(middle) = files.get(files.len() / 2) else {
        return opened;
    };
    loop {
        let entry = entry_for(&middle.path, opened);
        let inside = files
            .iter()
            .filter(|file| paths::below(&file.path, entry).is_some());
        if middle.path == *entry || inside.count() * 100 <= files.len() * DOMINANT_PERCENT {
            return opened;
        }
        opened = entry;
    }
}

/// The file or closed folder that stands for `path`, when `opened` and all above it are open.
fn entry_for<'a>(path: &'a str, opened: &str) -> &'a str {
    let is_open = |folder: &str| paths::below(opened, folder).is_some();
    let closed = paths::ancestors(path).take_while(|folder| !is_open(folder));
    closed.last().unwrap_or(path)
}

impl Group<'_> {
    fn tokens(&self) -> usize {
        self.files.iter().map(|file| file.estimated_tokens()).sum()
    }

    fn node(&self, grouping: Grouping) -> Node {
        let kind = match grouping {
            Grouping::ByCommunity => "community",
            _ if self.files[0].path == *self.id => "file",
            _ => "folder",
        };
        Node {
            id: self.id.clone(),
            kind,
            files: self.files.len(),
            tokens: self.tokens(),
            is_test: self.files.iter().all(|file| file.role >= Role::Test),
        }
    }
}

fn links(graph: &Graph, groups: &[Group]) -> Result<Vec<Link>> {
    let mut group_of = FxHashMap::default();
    for (index, group) in groups.iter().enumerate() {
        group_of.extend(group.files.iter().map(|file| (file.id, index)));
    }
    // For each group, how many sites lead from it to each other one.
    let mut sites = vec![BTreeMap::<usize, u32>::new(); groups.len()];
    for link in graph.file_links()? {
        if let (Some(&from), Some(&to)) = (group_of.get(&link.from), group_of.get(&link.to))
            && from != to
        {
            *sites[from].entry(to).or_default() += link.edges;
        }
    }
    let mut links = Vec::new();
    for (from, targets) in groups.iter().zip(sites) {
        let mut strongest: Vec<_> = targets.into_iter().collect();
        strongest.sort_by_key(|&(_, sites)| Reverse(sites));
        for (to, sites) in strongest.into_iter().take(MAX_LINKS_PER_GROUP) {
            links.push(Link {
                from: from.id.clone(),
                to: groups[to].id.clone(),
                sites,
            });
        }
    }
    Ok(links)
}
