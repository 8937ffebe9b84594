//! The aliases that a config declares, in the forms that Vite, webpack and their kin take.

use serde::{Deserialize, Serialize};
use sliver_model::{paths, pattern};
use sliver_syntax::Node;

use super::literals::Literals;

#[derive(Serialize, Deserialize)]
pub struct Alias {
    /// Empty for a folder in which any specifier is looked for.
    pub name: String,
    /// A file or a folder of the repository.
    target: String,
    /// Whether it stands only for a whole specifier, and not for the start of one.
    is_exact: bool,
}

impl Alias {
    pub fn of_folder(name: &str, target: String) -> Self {
        Self {
            name: name.to_owned(),
            target,
            is_exact: false,
        }
    }

    /// The path that a specifier means, if this alias applies to it.
    pub fn apply(&self, specifier: &str) -> Option<String> {
        let rest = paths::below(specifier, &self.name)?;
        if self.is_exact && !rest.is_empty() {
            return None;
        }
        paths::join(&self.target, rest)
    }
}

pub fn declared(literals: &Literals, tool: &str) -> Vec<Alias> {
    let mut reader = Reader {
        literals,
        takes_bare_paths: tool == "svelte",
        aliases: Vec::new(),
    };
    for list in literals.options("alias") {
        reader.list(list);
    }
    for node in literals.nodes() {
        match node.kind() {
            "assignment_expression" => reader.assignment(node),
            "call_expression" => reader.chained_set(node),
            _ => {}
        }
    }
    for resolve in literals.options("resolve") {
        if let Some(folders) = literals.option(resolve, "modules") {
            reader.search_paths(folders);
        }
    }
    reader.aliases
}

/// SvelteKit's `$lib`, which `kit.files.lib` can move.
pub fn of_svelte_kit(literals: &Literals) -> Option<Alias> {
    let mut files = literals.options("files");
    let written = match files.find_map(|files| literals.option(files, "lib")) {
        Some(moved) => literals.string(moved)?,
        None => "src/lib".to_owned(),
    };
    Some(Alias::of_folder("$lib", literals.place(&written)?))
}

struct Reader<'a, 't> {
    literals: &'a Literals<'t>,
    /// Whether `src/lib` is a path. To a bundler it is a file of the package `src`.
    takes_bare_paths: bool,
    aliases: Vec<Alias>,
}

impl<'t> Reader<'_, 't> {
    /// Reads `{ name: target }` or `[{ find, replacement }]`.
    fn list(&mut self, list: Node<'t>) {
        for entry in list.children() {
            if entry.is("pair") {
                self.add(entry.field("key"), entry.field("value"));
            } else if entry.is("object") {
                let option = |name| self.literals.option(entry, name);
                self.add(option("find"), option("replacement"));
            }
        }
    }

    /// Reads webpack's `resolve.modules`.
    fn search_paths(&mut self, folders: Node<'t>) {
        for folder in folders.children() {
            if let Some(written) = self.literals.string(folder)
                && !written.contains("node_modules")
                && let Some(target) = self.literals.place(&written)
            {
                self.aliases.push(Alias::of_folder("", target));
            }
        }
    }

    /// Reads `config.resolve.alias = {…}` or `config.resolve.alias[name] = target`.
    fn assignment(&mut self, node: Node<'t>) {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return;
        };
        if left.text().ends_with(".alias") {
            self.list(self.literals.followed(right));
        } else if left.field_text("object").ends_with(".alias") {
            self.add(left.field("index").or(left.field("property")), Some(right));
        }
    }

    /// Reads one link of `config.resolve.alias.set(name, target).set(…)`.
    fn chained_set(&mut self, call: Node<'t>) {
        let Some(callee) = call.field("function") else {
            return;
        };
        if callee.field_text("property") == "set" && callee.text().contains(".alias") {
            let mut args = call.items("arguments");
            self.add(args.next(), args.next());
        }
    }

    fn add(&mut self, key: Option<Node<'t>>, value: Option<Node<'t>>) {
        if let (Some(key), Some(value)) = (key, value) {
            self.aliases.extend(self.alias(key, value));
        }
    }

    fn alias(&self, key: Node<'t>, value: Node<'t>) -> Option<Alias> {
        let written = self.literals.string(value)?;
        let is_path = self.takes_bare_paths || Literals::is_path(&written);
        if !is_path || written.contains("node_modules") {
            return None;
        }
        let key = match key.kind() {
            "regex" => plain_pattern(key.field_text("pattern"))?,
            "string" | "property_identifier" => key.unquoted().to_owned(),
            _ => return None,
        };
        let name = key.trim_end_matches(['$', '*', '/']);
        if name.is_empty() {
            return None;
        }
        let target = written.trim_end_matches("$1").trim_end_matches('*');
        Some(Alias {
            name: name.to_owned(),
            target: self.literals.place(target)?,
            is_exact: key.ends_with('$'),
        })
    }
}

/// What a regular expression such as `^@\/(.*)` says, as a key in webpack's form.
fn plain_pattern(regex: &str) -> Option<String> {
    let shape = pattern!(r"^\^?((?:[-\w@~#]|\\[/.$])+)(?:(\$)|\(\.[*+]\??\)\$?)?$");
    let found = shape.captures(regex)?;
    let end = found.get(2).map_or("", |end| end.as_str());
    Some(found[1].replace('\\', "") + end)
}
