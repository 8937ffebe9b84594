//! Classes and functions.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Param, Signature, Space, UNKNOWN};

use super::{Frame, Python};
use sliver_syntax::{Node, ScopeKind, comments};

impl<'t> Python<'t> {
    fn define(&mut self, node: Node<'t>, kind: Kind) -> DefId {
        let whole = Some(node.parent())
            .filter(|parent| parent.is("decorated_definition"))
            .unwrap_or(node);
        let header_end = node
            .tokens()
            .find(|token| token.is_comment() || token.is("block"));
        let def = self
            .out
            .define(node.field_text("name"), kind, Space::ANY, whole, header_end);
        self.docstring(def, node);
        def
    }

    fn docstring(&mut self, def: DefId, node: Node<'t>) {
        let string = node
            .items("body")
            .next()
            .and_then(Node::first)
            .filter(|first| first.is("string"));
        if let Some(content) = string.and_then(|string| string.child("string_content")) {
            self.out.def(def).doc = comments::first_paragraph(content.text().lines());
        }
    }

    fn decorators(node: Node<'t>) -> impl Iterator<Item = Node<'t>> + Clone {
        let decorated = Some(node.parent()).filter(|parent| parent.is("decorated_definition"));
        decorated
            .into_iter()
            .flat_map(Node::children)
            .filter(|child| child.is("decorator"))
            .filter_map(Node::first)
    }

    pub(super) fn class(&mut self, node: Node<'t>) {
        let def = self.define(node, Kind::Class);
        let outer = self.out.own(def);
        Self::decorators(node).for_each(|decorator| self.visit(decorator));
        self.out.enter(ScopeKind::Block);
        self.out.def(def).type_params = self.type_params(node);
        for base in node.items("superclasses") {
            if matches!(base.kind(), "identifier" | "attribute" | "subscript") {
                self.base_class(def, base);
            } else {
                let made = self.value(base);
                if base.is("call") {
                    let supertype = self.out.instance(made);
                    self.out.def(def).supertypes.push(supertype);
                }
            }
        }
        self.out.enter(ScopeKind::ClassBody);
        let frame = std::mem::replace(
            &mut self.frame,
            Frame {
                class: Some(def),
                ..Frame::default()
            },
        );
        node.fields("body").for_each(|body| self.visit(body));
        self.frame = frame;
        if node.field_text("superclasses").contains("NamedTuple") {
            self.unpack_as_fields(def);
        }
        self.out.leave();
        self.out.leave();
        self.out.owner = outer;
        let named = self.out.shared(Expr::Def(def));
        self.out.bind_from(
            node.field_text("name"),
            named,
            node.field("body").map_or(node.end(), Node::start),
        );
    }

    fn unpack_as_fields(&mut self, class: DefId) {
        let fields = self.out.interface.defs[class.index()..]
            .iter()
            .filter(|def| def.parent == Some(class) && def.kind == Kind::Field);
        let items = self
            .out
            .add(Expr::Tuple(fields.map(|field| field.value).collect()));
        let mut record = sliver_model::Record::default();
        record.push("__items__", Space::VALUE, items);
        self.out.def(class).value = self.out.record(record);
    }

    fn base_class(&mut self, class: DefId, base: Node<'t>) {
        let mark = self.out.mark();
        let supertype = self.annotation(base);
        let head = base
            .field("value")
            .unwrap_or(base)
            .text()
            .rsplit('.')
            .next()
            .unwrap_or_default();
        let declares = matches!(head, "Generic" | "Protocol");
        if let Expr::Type(_, args) = self.out.interface.expr(supertype).clone()
            && !args.is_empty()
            && (declares || self.out.interface.def(class).type_params.is_empty())
        {
            self.out.def(class).type_params = args;
        }
        if !declares && !matches!(head, "object" | "ABC") {
            self.out.inherit(class, EdgeKind::Extends, supertype, mark);
        }
    }

    pub(super) fn function(&mut self, node: Node<'t>) {
        let name = node.field_text("name");
        let decorated = |ending: &str| {
            Self::decorators(node).any(|decorator| decorator.text().ends_with(ending))
        };
        let class = self.frame.class.filter(|_| !self.frame.is_function);
        let is_accessor = decorated(".setter") || decorated(".deleter");
        let kind = match class {
            None => Kind::Function,
            _ if decorated("property") || is_accessor => Kind::Property,
            _ if name == "__init__" => Kind::Constructor,
            _ => Kind::Method,
        };
        let adjoins = |def: DefId| {
            self.out.interface.defs[def.index() + 1..]
                .iter()
                .all(|later| later.parent != self.out.owner)
        };
        let earlier = self.out.bound_def(name, Space::ANY).filter(|&def| {
            self.out.is_bound_here(name)
                && (is_accessor || self.out.awaits_body(def))
                && adjoins(def)
        });
        let def = earlier.unwrap_or_else(|| self.define(node, kind));
        if earlier.is_some() && !is_accessor {
            self.docstring(def, node);
        }
        let outer = self.out.own(def);
        Self::decorators(node)
            .filter(|_| !is_accessor)
            .for_each(|decorator| self.visit(decorator));
        let on_class = decorated("classmethod")
            || matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
        let receiver = class.filter(|_| !decorated("staticmethod")).map(|class| {
            let this = self.out.this(class);
            if on_class {
                self.out.add(Expr::ClassOf(this))
            } else {
                this
            }
        });
        let mut signature = self.callable(node, receiver, UNKNOWN);
        signature.is_abstract = decorated("overload");
        if decorated("contextmanager") {
            let held = self.element(signature.returns);
            signature.returns = self.out.builtin("ContextManager", vec![held]);
        }
        self.out.owner = outer;
        if kind != Kind::Property {
            let function = self.out.function(signature);
            self.out.add_signature(def, function, node.lines());
        } else if earlier.is_some() {
            self.out.def(def).lines.last = node.lines().last;
        } else {
            self.out.def(def).value = signature.returns;
        }
        if earlier.is_none() {
            let named = self.out.shared(Expr::Def(def));
            self.out.bind_from(
                name,
                named,
                node.field("body").map_or(node.end(), Node::start),
            );
        }
    }

    /// Reads the parameters and the body of a function or a lambda.
    pub(super) fn callable(
        &mut self,
        node: Node<'t>,
        mut receiver: Option<ExprId>,
        expected: ExprId,
    ) -> Signature {
        // Defaults and annotations belong to the scope around the function.
        self.out.enter(ScopeKind::Block);
        let mut signature = Signature {
            type_params: self.type_params(node),
            ..Signature::default()
        };
        let mut frame = Frame {
            class: self.frame.class,
            is_function: true,
            receiver: self.frame.receiver,
            ..Frame::default()
        };
        let mut variables = Vec::new();
        for parameter in node.items("parameters") {
            let Some(name) = [parameter]
                .into_iter()
                .chain(parameter.descendants())
                .find(|inner| inner.is("identifier"))
            else {
                continue;
            };
            let written = parameter
                .field("type")
                .map(|written| self.annotation(written));
            self.value_of(parameter, "value");
            let stars = parameter.text().chars().take_while(|&c| c == '*').count();
            let value = match (receiver.take().filter(|_| stars == 0), stars) {
                (Some(this), _) => {
                    frame.receiver = name.text();
                    this
                }
                (None, 0) => {
                    let value = written
                        .unwrap_or_else(|| self.out.param_of(expected, signature.params.len()));
                    signature.params.push(Param {
                        name: Default::default(),
                        value: written.unwrap_or(UNKNOWN),
                        is_optional: true,
                    });
                    value
                }
                (None, 1) => self.out.builtin("list", vec![written.unwrap_or(UNKNOWN)]),
                (None, _) => self
                    .out
                    .builtin("dict", vec![UNKNOWN, written.unwrap_or(UNKNOWN)]),
            };
            variables.push((name.text(), value, written.is_some()));
        }
        let written = node
            .field("return_type")
            .map(|written| self.annotation(written));
        self.out.enter(ScopeKind::Function);
        for (name, value, is_typed) in variables {
            match self.out.interface.expr(value) {
                // `cls(…)` is a call of the class.
                Expr::ClassOf(_) if name == frame.receiver => {
                    self.out.bind(name, Space::ANY, value)
                }
                _ => self
                    .out
                    .variable(name, value, 0, sliver_syntax::Typing::fixed_if(is_typed)),
            }
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = self.value_of(node, "body");
        let Frame {
            mut returns,
            yields,
            ..
        } = std::mem::replace(&mut self.frame, outer);
        self.out.leave();
        self.out.leave();
        returns.extend(node.is("lambda").then_some(result));
        signature.returns = written.unwrap_or_else(|| match yields.is_empty() {
            true => self.out.inferred(returns),
            false => {
                let item = self.out.inferred(yields);
                self.out.builtin("Iterator", vec![item])
            }
        });
        signature
    }
}
