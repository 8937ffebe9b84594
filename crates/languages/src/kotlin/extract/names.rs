//! Names in expressions, and the implicit receivers that they may be members of.

use sliver_model::{
    EdgeKind, Expr, ExprId, NOTHING, Name, Purpose, Search, Space, UNKNOWN, Undeclared,
};
use sliver_syntax::{Builder, Node};

use super::{Extractor, name_of};

/// No real code has more around it, and each lambda lists them anew.
const MAX_RECEIVERS: usize = 24;
/// How the names of packages start that are told from variables without a class in them.
const PACKAGE_ROOTS: &[&str] = &[
    "android", "androidx", "com", "java", "javax", "kotlin", "kotlinx", "org",
];
/// A longer qualifier is a chain of calls.
const MAX_PACKAGE_BYTES: usize = 120;

/// The implicit receivers at a place, the innermost last.
#[derive(Clone)]
pub struct Receivers {
    all: Vec<Receiver>,
    /// The same as an expression, the innermost first.
    tuple: ExprId,
    this: ExprId,
}

#[derive(Clone)]
struct Receiver {
    value: ExprId,
    /// What follows `this@`. A class itself, which offers its companion, has none.
    label: Option<Name>,
}

impl Receivers {
    pub fn none(out: &mut Builder) -> Self {
        Self {
            all: Vec::new(),
            tuple: out.shared(Expr::Tuple(Vec::new())),
            this: UNKNOWN,
        }
    }

    pub fn this(&self) -> ExprId {
        self.this
    }

    pub fn labelled(&self, label: &str) -> ExprId {
        let mut all = self.all.iter();
        let found = all.rfind(|it| it.label.as_deref() == Some(label));
        found.map_or(UNKNOWN, |receiver| receiver.value)
    }

    pub fn push(&mut self, value: ExprId, label: &str, out: &mut Builder) {
        self.this = value;
        self.add(value, Some(label.into()), out);
    }

    pub fn push_class(&mut self, class: ExprId, out: &mut Builder) {
        self.add(class, None, out);
    }

    /// Adds the receiver that a lambda has if its type, `expected`, says so.
    pub fn push_lambda(&mut self, expected: ExprId, label: &str, out: &mut Builder) {
        let given = |otherwise| Expr::Given {
            function: expected,
            what: Undeclared::Receiver,
            otherwise,
        };
        self.this = out.add(given(self.this));
        let own = out.add(given(NOTHING));
        self.add(own, Some(label.into()), out);
    }

    /// A nested class has no instance of those around it.
    pub fn keep_only_classes(&mut self, out: &mut Builder) {
        self.all.retain(|receiver| receiver.label.is_none());
        self.this = UNKNOWN;
        self.list(out);
    }

    fn add(&mut self, value: ExprId, label: Option<Name>, out: &mut Builder) {
        if self.all.len() == MAX_RECEIVERS {
            // The outermost are those of the class, which matter most.
            self.all.remove(MAX_RECEIVERS / 2);
        }
        self.all.push(Receiver { value, label });
        self.list(out);
    }

    fn list(&mut self, out: &mut Builder) {
        let values = self.all.iter().rev().map(|receiver| receiver.value);
        self.tuple = out.add(Expr::Tuple(values.collect()));
    }
}

impl Extractor {
    /// Reads or writes a name that stands alone.
    pub(super) fn identifier(&mut self, node: Node, purpose: Purpose) -> ExprId {
        let name = name_of(node);
        if let Some(value) = self.local(name) {
            self.out.explain(name);
            return self.out.add(Expr::Local(value));
        }
        let found = self.search(node, None, purpose);
        self.name_site(EdgeKind::References, found, node)
    }

    /// The value of the local variable or the parameter of this name.
    pub(super) fn local(&self, name: &str) -> Option<ExprId> {
        match self.out.bound(name, Space::VALUE)? {
            Expr::Local(value) => Some(*value),
            _ => None,
        }
    }

    pub(super) fn search(
        &mut self,
        name: Node,
        receiver: Option<ExprId>,
        purpose: Purpose,
    ) -> ExprId {
        let mut receivers = self.receivers.tuple;
        if let Some(narrowed) = self.cast_at("this", name.start())
            && let Expr::Tuple(all) = self.out.interface.expr(receivers)
        {
            let with_cast = [&[narrowed], &all[..]].concat();
            receivers = self.out.shared(Expr::Tuple(with_cast));
        }
        self.search_for(name_of(name), receiver, purpose, receivers)
    }

    /// The result of a call that an operator stands for. It is no site, since it has no name.
    pub(super) fn operator(&mut self, name: &str, receiver: ExprId, args: Vec<ExprId>) -> ExprId {
        if !receiver.is_known() {
            return UNKNOWN;
        }
        let call = self.out.reserve();
        let callee = self.search_for(
            name,
            Some(receiver),
            Purpose::Call(call),
            self.receivers.tuple,
        );
        let type_args = Vec::new();
        self.out.set(
            call,
            Expr::Call {
                callee,
                args,
                type_args,
            },
        );
        call
    }

    fn search_for(
        &mut self,
        name: &str,
        receiver: Option<ExprId>,
        purpose: Purpose,
        implicit_receivers: ExprId,
    ) -> ExprId {
        let search = Search {
            name: name.into(),
            purpose,
            receiver,
            implicit_receivers,
            locals: self.locals_named(name, purpose),
            imports: self.imports.get(name).cloned().unwrap_or_default(),
            packages: self.packages,
        };
        self.out.add(Expr::Search(Box::new(search)))
    }

    fn locals_named(&mut self, name: &str, purpose: Purpose) -> Vec<ExprId> {
        let mut locals = Vec::new();
        let is_call = matches!(purpose, Purpose::Call(_));
        if is_call && let Some(value) = self.local(name) {
            locals.push(self.out.add(Expr::Local(value)));
        }
        if is_call || purpose == Purpose::Reference {
            let function = self.out.bound_def(name, Space::METHOD);
            locals.extend(function.map(|def| self.out.shared(Expr::Def(def))));
        }
        // A constructor's property, or a class inside a function.
        for space in [Space::VALUE, Space::TYPE] {
            if let Some(def) = self.out.bound_def(name, space)
                && self.out.interface.def(def).parent.is_some()
                && (space == Space::TYPE || self.receivers.this() == UNKNOWN)
            {
                locals.push(self.out.shared(Expr::Def(def)));
            }
        }
        locals
    }

    /// The value before a dot, which may be the name of a package.
    pub(super) fn qualifier_of(&mut self, node: Node, member: Node) -> ExprId {
        let value = self.value(node);
        let text = node.text();
        let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_');
        if text.len() > MAX_PACKAGE_BYTES || !text.chars().all(is_allowed) {
            return value;
        }
        let root = text.split('.').next().unwrap_or_default();
        let name = name_of(member);
        let names_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let own_root = self.out.interface.package.split('.').next();
        let is_likely =
            names_class || PACKAGE_ROOTS.contains(&root) || own_root == Some(root) && root != text;
        if !is_likely || matches!(root, "this" | "super" | "it") || self.local(root).is_some() {
            return value;
        }
        let package = self.out.import(text);
        self.out.add(Expr::FirstFound(vec![value, package]))
    }

    /// Records a use of a name, whose span is that between any backticks.
    pub(super) fn name_site(&mut self, kind: EdgeKind, value: ExprId, name: Node) -> ExprId {
        let mut span = name.span();
        if name.text().starts_with('`') && span.length > 2 {
            span.start += 1;
            span.length -= 2;
        }
        self.out.site(kind, value, span)
    }
}
