//! The source as groups of files, with the strongest links between them.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use sliver_graph::Graph;
use sliver_model::{FileId, Result, Role, paths};
use sliver_store::File;

/// More than this cannot be taken in at a glance.
const USUAL_LIMIT: usize = 40;
/// A group has this many arrows out, and the strongest one in, so that none that is used looks idle.
const MAX_LINKS_OUT: usize = 3;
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
    /// How many files outside it use it, wherever in the repository they are.
    users: usize,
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

pub fn draw(
    graph: &Graph,
    path: &str,
    grouping: Grouping,
    limit: Option<usize>,
) -> Result<Overview> {
    let mut groups = group(graph, path.trim_end_matches('/'), grouping);
    let total = groups.len();
    groups.sort_by_cached_key(|group| (group.is_test(), Reverse(group.tokens())));
    groups.truncate(limit.unwrap_or(USUAL_LIMIT));
    let traffic = Traffic::between(graph, &groups)?;
    let mut nodes = Vec::new();
    for (group, users) in groups.iter().zip(&traffic.users) {
        nodes.push(group.node(grouping, users.len()));
    }
    Ok(Overview {
        total,
        nodes,
        links: traffic.strongest_links(&groups),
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
        // A file that uses no other, and that none uses, is a community by itself.
        let community = centre.unwrap_or(file).path.as_str();
        let id = match grouping {
            Grouping::ByFolder => entry_for(&file.path, opened),
            Grouping::ByCommunity => community,
            Grouping::FilesOf(wanted) if community == wanted => &file.path,
            Grouping::FilesOf(_) => continue,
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

    fn is_test(&self) -> bool {
        self.files.iter().all(|file| file.role >= Role::Test)
    }

    fn node(&self, grouping: Grouping, users: usize) -> Node {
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
            is_test: self.is_test(),
            users,
        }
    }
}

/// How the groups use each other. A group is known by its position.
struct Traffic {
    /// The number of sites from one group to another.
    sites: BTreeMap<(usize, usize), u32>,
    users: Vec<FxHashSet<FileId>>,
}

impl Traffic {
    fn between(graph: &Graph, groups: &[Group]) -> Result<Self> {
        let mut group_of = FxHashMap::default();
        for (index, group) in groups.iter().enumerate() {
            group_of.extend(group.files.iter().map(|file| (file.id, index)));
        }
        let mut traffic = Self {
            sites: BTreeMap::new(),
            users: vec![FxHashSet::default(); groups.len()],
        };
        for link in graph.file_links()? {
            let from = group_of.get(&link.from);
            let Some(&to) = group_of.get(&link.to).filter(|&to| Some(to) != from) else {
                continue;
            };
            traffic.users[to].insert(link.from);
            if let Some(&from) = from {
                *traffic.sites.entry((from, to)).or_default() += link.edges;
            }
        }
        Ok(traffic)
    }

    fn strongest_links(&self, groups: &[Group]) -> Vec<Link> {
        let mut strongest: Vec<_> = self.sites.iter().collect();
        strongest.sort_by_key(|&(_, &sites)| Reverse(sites));
        let mut arrows_out = vec![0; groups.len()];
        let mut has_arrow_in = vec![false; groups.len()];
        let mut links = Vec::new();
        for (&(from, to), &sites) in strongest {
            if arrows_out[from] < MAX_LINKS_OUT || !has_arrow_in[to] {
                arrows_out[from] += 1;
                has_arrow_in[to] = true;
                links.push(Link {
                    from: groups[from].id.clone(),
                    to: groups[to].id.clone(),
                    sites,
                });
            }
        }
        links
    }
}
