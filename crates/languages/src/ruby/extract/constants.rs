//! Constants, which are looked up in the classes around them, then in the innermost one's
//! ancestors, and then at the top level.

use sliver_model::{EdgeKind, ExprId, Space, Span, UNKNOWN};
use sliver_resolve::global_key;
use sliver_syntax::Node;

use super::Extractor;

/// Whether a lookup goes through the ancestors of the class around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Ancestors {
    Searched,
    /// For a name that says what those ancestors are.
    Skipped,
}

impl<'t> Extractor<'t> {
    pub(super) fn constant_use(&mut self, node: Node<'t>) -> ExprId {
        let constant = self.constant(node, Ancestors::Searched);
        self.out.reference(constant, last_name(node))
    }

    /// Makes sites of the names before the last `::`, but not of the last one.
    pub(super) fn constant(&mut self, node: Node<'t>, ancestors: Ancestors) -> ExprId {
        let name = last_name(node).text();
        let Some(scope) = node.field("scope") else {
            let mut meanings = Vec::new();
            if node.is("constant") {
                meanings = self.in_nesting(name);
                if let (Some(innermost), Ancestors::Searched) = (self.nesting.last(), ancestors) {
                    let class = self.out.this(innermost.def);
                    meanings.push(self.out.member(class, name, Space::TYPE));
                }
            }
            meanings.push(self.listed(name, Space::TYPE));
            return self.first_found(meanings);
        };
        let outer = if is_constant(scope) {
            let outer = self.constant(scope, ancestors);
            self.out.reference(outer, last_name(scope))
        } else {
            self.value(scope)
        };
        // Rails makes a module of each folder, so the outer names may be defined nowhere.
        let mut meanings = Vec::new();
        if is_constant(node) {
            meanings = self.meanings_of_path(node.text());
        }
        meanings.push(self.out.member(outer, name, Space::TYPE));
        self.first_found(meanings)
    }

    fn in_nesting(&mut self, written: &str) -> Vec<ExprId> {
        let mut meanings = Vec::new();
        for index in (0..self.nesting.len()).rev() {
            let key = global_key::constant(&self.nesting[index].path, written);
            meanings.push(self.listed(&key, Space::TYPE));
        }
        meanings
    }

    fn meanings_of_path(&mut self, written: &str) -> Vec<ExprId> {
        if written.starts_with("::") {
            return vec![self.listed(written, Space::TYPE)];
        }
        let mut meanings = self.in_nesting(written);
        meanings.push(self.listed(&global_key::constant("", written), Space::TYPE));
        meanings
    }

    /// An instance of the class that a string names, or that Rails derives from a name. It is looked
    /// for in every module of the holder's path, and is unknown if the repository lacks it.
    pub(super) fn instance_named(&mut self, written: &str, line: u32) -> ExprId {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        if written.is_empty() || !written.chars().all(is_in_name) {
            return UNKNOWN;
        }
        let mut owner = self.context.path().unwrap_or_default().to_owned();
        if written.starts_with("::") {
            owner.clear();
        }
        let mut meanings = Vec::new();
        loop {
            let key = global_key::constant(&owner, written.trim_start_matches(':'));
            meanings.push(self.listed(&key, Space::TYPE));
            let Some(end) = owner.rfind("::") else { break };
            owner.truncate(end);
        }
        let name = written.rsplit(':').next().unwrap_or(written);
        meanings.push(self.out.member(UNKNOWN, name, Space::TYPE));
        let class = self.first_found(meanings);
        let span = self.out.span_of(name).unwrap_or(Span::implied(line));
        self.out.site(EdgeKind::References, class, span);
        self.out.instance(class)
    }

    /// The path of the constant that a definition names.
    pub(super) fn defined_path(&self, name: Node) -> String {
        let written = name.text();
        if written.starts_with("::") {
            return written.to_owned();
        }
        let mut owner = self.nesting.last().map_or("", |opening| &opening.path);
        // In `module Shop`, `class Shop::Cart` is no `Shop::Shop::Cart`.
        if let Some((first, _)) = written.split_once("::")
            && let Some(at) = format!("{owner}::").rfind(&format!("::{first}::"))
        {
            owner = &owner[..at];
        }
        global_key::constant(owner, written.trim_start_matches("self::"))
    }
}

/// Whether a node is made of the names of constants alone.
pub fn is_constant(node: Node) -> bool {
    node.is("constant")
        || node.is("scope_resolution") && node.field("scope").is_none_or(is_constant)
}

pub fn last_name(constant: Node) -> Node {
    constant.field("name").unwrap_or(constant)
}
