//! Calls, and the ways to construct an object.

use sliver_model::{EdgeKind, Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, NAMESPACE_MEMBER, declarators::is_const, names::Path};
use crate::cfamily::{Dialect, preprocess::is_keyword};

const MAX_ARGUMENTS_SEARCHED: usize = 2;
const CASTS: &[&str] = &[
    "const_cast",
    "dynamic_cast",
    "reinterpret_cast",
    "static_cast",
];

impl<'t> Extractor<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(mut callee) = node.field("function") else {
            return UNKNOWN;
        };
        // `(*handler)(…)` calls the handler, and `(max)(…)` keeps a macro from expanding.
        while (callee.is("parenthesized_expression")
            || callee.is("pointer_expression") && callee.has("*"))
            && let Some(inner) = callee.first()
        {
            callee = inner;
        }
        let path = match callee.kind() {
            "field_expression" => callee.field("field").map(Path::of),
            "identifier" | "qualified_identifier" | "template_function" => Some(Path::of(callee)),
            _ => None,
        };
        let Some(path) = path else {
            return self.call_of_value(node, callee);
        };
        let word = path.name.text();
        if CASTS.contains(&word) || is_keyword(word, self.dialect) {
            let written = self.type_args(path.type_args);
            self.arguments(node, UNKNOWN);
            let target = written.first().copied().unwrap_or(UNKNOWN);
            if path.type_args.and_then(Node::first).is_some_and(is_const) {
                return self.constant(target);
            }
            return target;
        }
        let mut named = if callee.is("field_expression") {
            self.member(callee, &path, Space::METHOD)
        } else if matches!(self.out.bound(word, Space::VALUE), Some(Expr::Local(_))) {
            self.meaning(&path, Space::VALUE.or(self.callee_space()))
        } else {
            self.meaning(&path, self.callee_space())
        };
        let type_args = self.type_args(path.type_args);
        let args = self.arguments(node, UNKNOWN);
        let is_bare = !callee.is("field_expression") && !path.is_qualified();
        if is_bare && self.dialect == Dialect::Cpp && self.out.bound(word, Space::VALUE).is_none() {
            named = self.or_beside_arguments(named, word, &args);
        }
        let call = self.call_of(named, args, type_args);
        self.out.site(EdgeKind::Calls, call, path.name.span())
    }

    /// A function that is not in scope is looked for in the namespaces of its first arguments.
    fn or_beside_arguments(&mut self, in_scope: ExprId, word: &str, args: &[ExprId]) -> ExprId {
        let mut meanings = vec![in_scope];
        for &arg in args
            .iter()
            .filter(|arg| arg.is_known())
            .take(MAX_ARGUMENTS_SEARCHED)
        {
            let namespace = self.out.member(arg, NAMESPACE_MEMBER, Space::VALUE);
            meanings.push(self.out.member(namespace, word, Space::METHOD));
        }
        if meanings.len() == 1 {
            return in_scope;
        }
        // A name that is found nowhere goes by its last meaning.
        meanings.push(in_scope);
        self.out.add(Expr::FirstFound(meanings))
    }

    /// In C++ a type can be called too.
    pub(super) fn callee_space(&self) -> Space {
        match self.dialect {
            Dialect::C => Space::METHOD,
            Dialect::Cpp => Space::METHOD.or(Space::TYPE),
        }
    }

    fn call_of_value(&mut self, node: Node<'t>, callee: Node<'t>) -> ExprId {
        if callee.is("primitive_type") {
            self.arguments(node, UNKNOWN);
            return self.type_of(callee);
        }
        let function = self.value(callee);
        let args = self.arguments(node, UNKNOWN);
        self.call_of(function, args, Vec::new())
    }

    pub(super) fn call_of(
        &mut self,
        callee: ExprId,
        args: Vec<ExprId>,
        type_args: Vec<ExprId>,
    ) -> ExprId {
        self.out.add(Expr::Call {
            callee,
            args,
            type_args,
        })
    }

    fn arguments(&mut self, node: Node<'t>, expected: ExprId) -> Vec<ExprId> {
        match node.field("arguments") {
            Some(list) => self.initializer(list, expected),
            None => Vec::new(),
        }
    }

    pub(super) fn new_expression(&mut self, node: Node<'t>) -> ExprId {
        self.visit_field(node, "placement");
        let instance = self.type_in(node);
        self.visit_field(node, "declarator");
        let args = self.arguments(node, instance);
        if let Some(class) = node.field("type") {
            self.construction(instance, args, Path::of(class).name);
        }
        self.pointer_to(instance)
    }

    /// `Point{1, 2}`, or C's `(struct point){1, 2}`, which runs no code.
    pub(super) fn braced_construction(&mut self, node: Node<'t>) -> ExprId {
        let instance = self.type_in(node);
        if let (Some(class), Some(list)) = (node.field("type"), node.field("value")) {
            let args = self.initializer(list, instance);
            self.construction(instance, args, Path::of(class).name);
        }
        instance
    }

    /// Turns the use of a type's name into a call of it.
    pub(super) fn construction(&mut self, instance: ExprId, args: Vec<ExprId>, name: Node<'t>) {
        let Expr::Type(callee, type_args) = self.out.interface.expr(instance).clone() else {
            return;
        };
        if name.kind().ends_with("identifier") {
            let call = self.call_of(callee, args, type_args);
            self.out.turn_into_call(callee, call, name.span());
        }
    }
}
