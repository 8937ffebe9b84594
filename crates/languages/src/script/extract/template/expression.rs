//! The expressions of a template. Only their chains of names, calls and indexes are followed.

use sliver_model::{EdgeKind, Expr, ExprId, Record, Space, UNKNOWN, pattern};

use super::{Names, Template};
use crate::script::extract::streams::store_value;

const KEYWORDS: &[&str] = &[
    "$any",
    "$event",
    "as",
    "async",
    "await",
    "const",
    "else",
    "false",
    "function",
    "if",
    "in",
    "instanceof",
    "let",
    "new",
    "null",
    "of",
    "return",
    "true",
    "typeof",
    "undefined",
    "void",
];

/// What has been read inside one pair of brackets, or outside of all.
#[derive(Default)]
struct Level<'t> {
    opener: &'t str,
    /// The value of the call or the index that these brackets end. A group has that of its content.
    result: Option<ExprId>,
    /// The value of the chain that the latest token ended.
    chain: Option<ExprId>,
    has_operator: bool,
    /// The entries of an object that have ended, and the key of the one being read.
    entries: Record,
    key: Option<&'t str>,
}

impl Level<'_> {
    fn end_entry(&mut self) {
        if let Some(key) = self.key.take() {
            self.entries.push(key, Space::VALUE, self.value());
        }
        self.chain = None;
    }

    fn value(&self) -> ExprId {
        match self.chain {
            Some(chain) if !self.has_operator => chain,
            _ => UNKNOWN,
        }
    }
}

impl<'t> Template<'_, 't> {
    /// Records the sites of an expression, and gives its value if it is one chain.
    pub(super) fn expression(&mut self, code: &'t str) -> ExprId {
        let outer_locals = self.locals.len();
        for found in pattern!(r"(\([^()]*\)|[\w$]+)\s*=>").captures_iter(code) {
            self.declare_untyped(found.get(1).map_or("", |parameters| parameters.as_str()));
        }
        let tokens = tokens(code);
        let mut level = Level::default();
        let mut outer_levels = Vec::new();
        for (at, &token) in tokens.iter().enumerate() {
            match token {
                "(" | "[" | "{" => {
                    let inner = self.opened(token, level.chain);
                    outer_levels.push(std::mem::replace(&mut level, inner));
                }
                ")" | "]" | "}" => {
                    let mut value = level.result.unwrap_or(level.value());
                    level.end_entry();
                    if !level.entries.fields.is_empty() {
                        value = self.out.record(level.entries);
                    }
                    level = outer_levels.pop().unwrap_or_default();
                    level.chain = Some(value);
                }
                "," if level.opener == "{" => level.end_entry(),
                ":" if level.opener == "{" && level.key.is_none() => {
                    level.key = Some(tokens[at - 1]);
                    level.chain = None;
                    level.has_operator = false;
                }
                "." | "?." => {}
                "!" if level.chain.is_some() => {}
                "|" if self.names.has_pipes() => {}
                _ if is_name(token) => {
                    level.chain = self.name(&tokens[..at], token, &tokens[at + 1..], &level);
                }
                _ => {
                    level.chain = None;
                    level.has_operator = true;
                }
            }
        }
        self.locals.truncate(outer_locals);
        level.value()
    }

    /// The level that a bracket opens after `chain`. The name before a call has made it a call.
    fn opened(&mut self, opener: &'t str, chain: Option<ExprId>) -> Level<'t> {
        let result = match (opener, chain) {
            ("(", Some(call)) if matches!(self.out.interface.expr(call), Expr::Call { .. }) => {
                Some(call)
            }
            ("(", None) => None,
            ("[", Some(object)) => Some(self.out.through(object, &["__getitem__"])),
            _ => Some(UNKNOWN),
        };
        Level {
            opener,
            result,
            ..Level::default()
        }
    }

    fn name(
        &mut self,
        before: &[&str],
        name: &'t str,
        after: &[&str],
        level: &Level,
    ) -> Option<ExprId> {
        let is_call = matches!(after, ["(", ..] | ["?.", "(", ..]);
        let value = match before.last().copied() {
            Some("." | "?.") => {
                let object = level.chain.unwrap_or(UNKNOWN);
                self.out.member(object, name, Space::VALUE)
            }
            Some("|") if self.names.has_pipes() => return Some(self.pipe(name, level.value())),
            Some("{" | ",") if level.opener == "{" && after.first() == Some(&":") => return None,
            _ if KEYWORDS.contains(&name) && self.local(name).is_none() => return None,
            _ if self.names == Names::Svelte
                && let Some(value) = store_value(self.out, name) =>
            {
                return Some(value);
            }
            _ => match (self.local(name), self.names) {
                (Some(local), _) => {
                    self.out.explain(name);
                    return Some(local);
                }
                (None, Names::MembersOf(this)) if name == "this" => return Some(this),
                (None, _) => self.root(name, is_call)?,
            },
        };
        if is_call {
            let call = self.call_of(value);
            self.site(EdgeKind::Calls, call, name);
            return Some(call);
        }
        self.site(EdgeKind::References, value, name);
        if matches!(self.names, Names::Vue(_)) && before.last().is_none_or(|it| !it.ends_with('.'))
        {
            return Some(self.unwrapped_ref(value));
        }
        Some(value)
    }

    /// What a name means that starts a chain, and is no variable of the template.
    fn root(&mut self, name: &str, is_call: bool) -> Option<ExprId> {
        if let Names::MembersOf(this) = self.names {
            return Some(self.out.member(this, name, Space::VALUE));
        }
        if let Names::Vue(component) = self.names {
            return Some(self.vue_name(name, component));
        }
        if self.out.bound(name, Space::VALUE).is_some() {
            return Some(self.out.name_at(name, Space::VALUE, u32::MAX));
        }
        if is_call {
            return Some(self.out.member(UNKNOWN, name, Space::VALUE));
        }
        None
    }
}

impl Names {
    fn has_pipes(self) -> bool {
        matches!(self, Self::MembersOf(_))
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

/// A template string gives its quote, and the tokens of what it substitutes.
fn tokens(code: &str) -> Vec<&str> {
    let token = pattern!(
        r#"(?sx) '[^']*' | "[^"]*" | `[^`]*` | /\*.*?\*/ | <!--.*?--> | &[a-z]+;
            | (?:\?\?|\|\|) \s* \[\] | [0-9][\w.]* | [\w$]+ | \.\.\. | \?\. | \|\| | != | \S"#
    );
    let mut tokens = Vec::new();
    for found in token.find_iter(code).map(|found| found.as_str()) {
        // An empty list to fall back on changes no type.
        if found.ends_with("[]") {
            continue;
        }
        if !found.starts_with('`') {
            tokens.push(found);
            continue;
        }
        for substitution in pattern!(r"\$\{[^}]*").find_iter(found) {
            let inner = &substitution.as_str()["${".len()..];
            tokens.push("`");
            tokens.extend(token.find_iter(inner).map(|found| found.as_str()));
        }
        tokens.push("`");
    }
    tokens
}
