//! Which of a repository's packages its package manager would install in the others.

use globset::GlobBuilder;
use serde_json::{Value, json};
use sliver_model::{paths, pattern};

pub const PNPM_FILE: &str = "pnpm-workspace.yaml";
/// The field of a summary that has the patterns of its workspaces.
pub const WORKSPACES_FIELD: &str = "workspaces";
/// The field that lists the packages which it takes from a folder, by `file:` or `link:`.
pub const LINKED_FIELD: &str = "linked";

/// The manifests that declare workspaces, and the packages that any manifest links to.
pub struct Workspaces {
    declarations: Vec<Declaration>,
    linked: Vec<String>,
}

struct Declaration {
    folder: String,
    patterns: Vec<Pattern>,
}

struct Pattern {
    glob: globset::GlobMatcher,
    is_negated: bool,
}

/// It gives the form of a package.json's summary.
pub fn summarize_pnpm(text: &str) -> Option<String> {
    let list = pattern!(r"(?m)^packages:(.*(?:\n(?:[ \t#-].*)?)*)").captures(text)?;
    let items = pattern!(r"(?m)#.*$").replace_all(&list[1], "");
    let words = pattern!(r#"[^\s'"\[\],]+"#).find_iter(&items);
    let patterns: Vec<_> = words
        .map(|word| word.as_str())
        .filter(|word| *word != "-")
        .collect();
    Some(json!({ WORKSPACES_FIELD: patterns }).to_string())
}

impl Workspaces {
    pub fn new(manifests: &[(&str, Value)]) -> Self {
        let mut workspaces = Self {
            declarations: Vec::new(),
            linked: Vec::new(),
        };
        for (path, json) in manifests {
            workspaces
                .linked
                .extend(strings(&json[LINKED_FIELD]).map(str::to_owned));
            let declared = &json[WORKSPACES_FIELD];
            // Yarn also takes `{"packages": […]}`.
            let listed = declared.get("packages").unwrap_or(declared);
            let patterns: Vec<_> = strings(listed).filter_map(Pattern::new).collect();
            if !patterns.is_empty() {
                let folder = paths::parent(path).to_owned();
                workspaces
                    .declarations
                    .push(Declaration { folder, patterns });
            }
        }
        workspaces
    }

    /// Where no workspaces are declared around a package, some other tool is taken to link it.
    pub fn installs(&self, name: &str, folder: &str) -> bool {
        let mut is_governed = false;
        for declaration in &self.declarations {
            if declaration.folder == folder {
                return true;
            }
            if let Some(inside) = paths::below(folder, &declaration.folder) {
                is_governed = true;
                let last = declaration
                    .patterns
                    .iter()
                    .rfind(|it| it.glob.is_match(inside));
                if last.is_some_and(|pattern| !pattern.is_negated) {
                    return true;
                }
            }
        }
        !is_governed || self.linked.iter().any(|linked| linked == name)
    }
}

impl Pattern {
    fn new(written: &str) -> Option<Self> {
        let glob = written.trim_start_matches('!').trim_start_matches("./");
        let mut builder = GlobBuilder::new(glob.trim_end_matches('/'));
        Some(Self {
            glob: builder
                .literal_separator(true)
                .build()
                .ok()?
                .compile_matcher(),
            is_negated: written.starts_with('!'),
        })
    }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}
