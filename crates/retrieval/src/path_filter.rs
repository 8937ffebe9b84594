//! Which files a search covers, given folders, files, globs and exclusions.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use sliver_graph::Graph;
use sliver_model::paths;

const ANY_DEPTH: &str = "**/";
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// The default takes every file.
#[derive(Default)]
pub struct PathFilter {
    /// `None` if no place was asked for, which means all of them.
    places: Option<Vec<Rule>>,
    /// Globs such as `*.ts` that narrow the folders among the places, as ripgrep's `-g` does.
    names: Vec<Rule>,
    excluded: Vec<Rule>,
    unmatched: Vec<String>,
}

enum Rule {
    /// A file, or a folder with all that is in it.
    Path(String),
    Glob(GlobSet),
}

impl PathFilter {
    /// Each entry is a folder, a file or a glob, and excludes if it starts with `!`.
    pub fn new(graph: &Graph, entries: &[impl AsRef<str>]) -> Self {
        let mut filter = Self::default();
        for entry in entries {
            let entry = entry.as_ref().trim();
            match entry.strip_prefix('!') {
                Some(excluded) => filter.excluded.extend(Rule::excluding(graph, excluded)),
                None => filter.include(graph, entry),
            }
        }
        // With no folder to narrow, a glob can only have been meant as one more place.
        if !filter.narrows_a_folder(graph)
            && let Some(places) = &mut filter.places
        {
            places.append(&mut filter.names);
        }
        filter
    }

    pub fn takes(&self, path: &str) -> bool {
        if any_matches(&self.excluded, path) {
            return false;
        }
        let Some(places) = &self.places else {
            return true;
        };
        if places.iter().any(|place| place.is_file(path)) {
            return true;
        }
        any_matches(places, path) && (self.names.is_empty() || any_matches(&self.names, path))
    }

    /// Whether places were asked for, and none of them has a readable file.
    pub fn is_empty(&self) -> bool {
        self.places.as_ref().is_some_and(Vec::is_empty)
    }

    /// Whether some file could be left out.
    pub fn is_selective(&self) -> bool {
        self.places.is_some() || !self.excluded.is_empty()
    }

    /// The entries that match no readable file, as they were typed.
    pub fn unmatched(&self) -> &[String] {
        &self.unmatched
    }

    fn include(&mut self, graph: &Graph, typed: &str) {
        let places = self.places.get_or_insert_default();
        match Rule::find(graph, typed) {
            Some(rule @ Rule::Glob(_)) if is_name_glob(typed) => self.names.push(rule),
            Some(rule) => places.push(rule),
            None => self.unmatched.push(typed.to_owned()),
        }
    }

    fn narrows_a_folder(&self, graph: &Graph) -> bool {
        if self.names.is_empty() {
            return false;
        }
        let places = self.places.as_deref().unwrap_or_default();
        readable_paths(graph).any(|path| {
            let is_around = |place: &Rule| place.matches(path) && !place.is_file(path);
            places.iter().any(is_around) && any_matches(&self.names, path)
        })
    }
}

impl Rule {
    /// The strictest reading of `typed` that matches a readable file.
    fn find(graph: &Graph, typed: &str) -> Option<Self> {
        let path = graph.relative_path(typed)?;
        let mut files = graph.catalog().under(&path);
        if path.is_empty() || files.any(|file| file.status.is_readable()) {
            return Some(Self::Path(path));
        }
        // A file that is there but is not indexed must not be taken for its namesake elsewhere.
        if graph.refusal(typed).is_some() {
            return None;
        }
        // Brackets are also part of folders' names, as in `app/[id]/page.tsx`.
        let plain_brackets = path.replace('[', "[[]");
        let mut globs = Vec::new();
        if path.contains('/') {
            globs.extend([path.clone(), plain_brackets.clone()]);
        }
        globs.push(format!("{ANY_DEPTH}{path}"));
        globs.push(format!("{ANY_DEPTH}{plain_brackets}"));
        globs.dedup();
        let mut rules = globs.iter().filter_map(|glob| Self::glob(glob));
        rules.find(|rule| readable_paths(graph).any(|path| rule.matches(path)))
    }

    /// A bare name is excluded at any depth, as in `.gitignore`.
    fn excluding(graph: &Graph, typed: &str) -> Option<Self> {
        let name = typed.trim_end_matches('/');
        if name.is_empty() {
            return None;
        }
        if name.contains('/') {
            return Self::find(graph, typed);
        }
        Self::find(graph, &format!("{ANY_DEPTH}{name}"))
    }

    /// Matches what the glob does, and all that is in the folders that it matches.
    fn glob(glob: &str) -> Option<Self> {
        let compile = || {
            let mut set = GlobSetBuilder::new();
            for glob in [glob, &format!("{glob}/**")] {
                let mut builder = GlobBuilder::new(glob);
                builder.literal_separator(true).empty_alternates(true);
                set.add(builder.build()?);
            }
            set.build()
        };
        match compile() {
            Ok(set) => Some(Self::Glob(set)),
            Err(error) => {
                tracing::debug!("a path is not taken as a glob: {error}");
                None
            }
        }
    }

    fn matches(&self, path: &str) -> bool {
        match self {
            Self::Path(place) => paths::below(path, place).is_some(),
            Self::Glob(set) => set.is_match(path),
        }
    }

    fn is_file(&self, path: &str) -> bool {
        matches!(self, Self::Path(place) if place == path)
    }
}

fn any_matches(rules: &[Rule], path: &str) -> bool {
    rules.iter().any(|rule| rule.matches(path))
}

/// Whether it says what files are called, and nothing of where they are.
fn is_name_glob(typed: &str) -> bool {
    let name = typed.trim_start_matches(ANY_DEPTH);
    name.contains(WILDCARDS) && !name.contains('/')
}

fn readable_paths<'a>(graph: &Graph<'a>) -> impl Iterator<Item = &'a str> {
    let files = graph.catalog().iter();
    files
        .filter(|file| file.status.is_readable())
        .map(|file| file.path.as_str())
}
