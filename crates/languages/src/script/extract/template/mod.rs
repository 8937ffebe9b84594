//! The names that the templates of Angular, Vue, Svelte and Astro use.
//!
//! No grammar reads templates, so their tags and expressions are found by patterns. What these miss
//! stays a mention.

pub mod angular;
mod expression;
mod markup;
pub mod svelte;
pub mod vue;

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Space, UNKNOWN, pattern};
use sliver_syntax::Builder;

/// The state of the reading of one template.
struct Template<'a, 't> {
    out: &'a mut Builder,
    names: Names,
    /// The template's own variables that are in scope, the innermost last.
    locals: Vec<Local<'t>>,
    /// The elements and blocks that are open.
    scopes: Vec<Scope<'t>>,
}

/// What a name means that is none of the template's own variables.
#[derive(Clone, Copy, PartialEq)]
enum Names {
    /// A member of this instance, as in Angular.
    MembersOf(ExprId),
    /// What the script declares, or else what the component has or its framework imports.
    Vue(DefId),
    /// What the script declares. Other words may be the keywords of a syntax that is not read.
    Declared,
    /// What the script declares, or with a `$` the value of one of its stores.
    Svelte,
}

struct Local<'t> {
    name: &'t str,
    value: ExprId,
}

struct Scope<'t> {
    /// The element's name. A block has none.
    element: &'t str,
    outer_locals: usize,
}

/// Reads a template whose expressions stand in braces. `markup` is the file's `text`, with blanks in
/// place of its scripts, styles and comments.
pub fn record_uses(out: &mut Builder, text: &str, markup: &str) {
    Template::new(out, Names::Declared).read_by_patterns(text, markup);
}

impl<'a, 't> Template<'a, 't> {
    fn new(out: &'a mut Builder, names: Names) -> Self {
        Self {
            out,
            names,
            locals: Vec::new(),
            scopes: Vec::new(),
        }
    }

    /// Finds tags and expressions without following the nesting, as in Astro and Pug.
    fn read_by_patterns(&mut self, text: &'t str, markup: &str) {
        let uses = pattern!(
            r#"(?x) < (?<tag>[A-Za-z][-.0-9A-Za-z]*)
                | </ (?<closing_tag>[A-Z][0-9A-Za-z]*) >
                | \{ (?<braced>[^{}<]*)
                | [\s(] (?:[@:\#]|v-) [^\s=]* =" (?<directive>[^"]*) ""#
        );
        for found in uses.captures_iter(markup) {
            if let Some(name) = found.name("tag") {
                self.component_tag(&text[name.range()]);
            } else if let Some(name) = found.name("closing_tag") {
                self.out.explain(&text[name.range()]);
            } else if let Some(code) = found.name("braced").or(found.name("directive")) {
                self.expression(&text[code.range()]);
            }
        }
    }

    fn enter(&mut self, element: &'t str) {
        self.scopes.push(Scope {
            element,
            outer_locals: self.locals.len(),
        });
    }

    /// Closes the innermost scope of this name, and those inside it, such as an `<input>`'s.
    fn leave(&mut self, element: &str) {
        if let Some(at) = self.scopes.iter().rposition(|it| it.element == element) {
            self.locals.truncate(self.scopes[at].outer_locals);
            self.scopes.truncate(at);
        }
    }

    fn declare(&mut self, name: &'t str, value: ExprId) {
        self.out.explain(name);
        let value = self.out.add(Expr::Local(value));
        self.locals.push(Local { name, value });
    }

    /// Declares each word of a pattern such as `{ row, index }`, with no type.
    fn declare_untyped(&mut self, pattern: &'t str) {
        for word in pattern!(r"([A-Za-z_$][\w$]*)(\s*:)?").captures_iter(pattern) {
            if let (Some(name), None) = (word.get(1), word.get(2)) {
                self.declare(name.as_str(), UNKNOWN);
            }
        }
    }

    /// Declares a name with its value, or else the words of a pattern.
    fn declare_pattern(&mut self, pattern: &'t str, value: ExprId) {
        if pattern.contains(['{', '[', ':']) {
            self.declare_untyped(pattern);
        } else {
            self.declare(pattern.trim(), value);
        }
    }

    fn local(&self, name: &str) -> Option<ExprId> {
        let local = self.locals.iter().rfind(|local| local.name == name)?;
        Some(local.value)
    }

    /// Records a tag that names a component as the script would, and gives that component.
    fn component_tag(&mut self, name: &'t str) -> Option<ExprId> {
        let mut parts = name.split('.');
        let mut last = parts.next().unwrap_or_default();
        if !name.contains(|c: char| c == '-' || c == '.' || c.is_uppercase()) {
            return None;
        }
        let first = if last == name {
            pascal_case(name)
        } else {
            last.to_owned()
        };
        let mut value = match (self.local(last), self.names) {
            (Some(local), _) => local,
            (None, Names::Vue(owner)) if self.out.bound(&first, Space::VALUE).is_none() => {
                self.registered_component(&first, last, owner)
            }
            (None, _) => self.out.name_at(&first, Space::VALUE, u32::MAX),
        };
        for part in parts {
            self.site(EdgeKind::References, value, last);
            value = self.out.member(value, part, Space::VALUE);
            last = part;
        }
        let call = self.call_of(value);
        self.site(EdgeKind::Calls, call, last);
        Some(value)
    }

    fn call_of(&mut self, callee: ExprId) -> ExprId {
        // The patterns do not count arguments.
        let args = vec![self.out.spread(UNKNOWN)];
        self.out.add(Expr::Call {
            callee,
            args,
            type_args: Vec::new(),
        })
    }

    fn site(&mut self, kind: EdgeKind, expr: ExprId, name: &str) {
        if let Some(span) = self.out.span_of(name) {
            self.out.site(kind, expr, span);
        }
    }

    /// What a loop over `items` gives.
    fn element(&mut self, items: ExprId) -> ExprId {
        self.out.through(items, &["__element__"])
    }
}

/// The tag `user-card` means the component `UserCard`.
pub fn pascal_case(tag: &str) -> String {
    let mut name = String::new();
    for word in tag.split(['-', '_']) {
        let mut letters = word.chars();
        if let Some(first) = letters.next() {
            name.push(first.to_ascii_uppercase());
            name.push_str(letters.as_str());
        }
    }
    name
}
