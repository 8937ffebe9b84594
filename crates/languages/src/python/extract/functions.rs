//! Functions, methods, properties and lambdas.

use sliver_model::{DefId, Expr, ExprId, Kind, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{
    Extractor, Frame,
    definitions::Decorators,
    parameters::{Context, is_router_type},
};

/// These take the class as their first argument, without `@classmethod`.
const IMPLICIT_CLASS_METHODS: [&str; 3] = ["__new__", "__init_subclass__", "__class_getitem__"];

impl<'t> Extractor<'t> {
    pub(super) fn function(&mut self, node: Node<'t>) {
        let name = node.field_text("name");
        let decorators = Decorators::of(node);
        let kind = self.function_kind(name, decorators);
        let continued = self.continued_function(name, decorators);
        let def = match continued {
            Some(def) => {
                self.out.explain(name);
                if !is_accessor(decorators) {
                    self.read_docstring(def, node);
                }
                def
            }
            None => self.define(node, kind),
        };
        self.mark_if_test(def, decorators);

        let outer = self.out.own(def);
        self.decorate(def, decorators);
        self.pending_fixtures = self.fixture_parameters(def, node);
        let signature = self.decorated_signature(node, decorators);
        self.provide_fixture(def, node, signature.returns);
        if self.out.interface.def(def).is_test {
            self.use_marked_fixtures(node);
        }
        self.out.owner = outer;

        if kind != Kind::Property {
            let function = self.out.function(signature);
            self.out.add_signature(def, function, node.lines());
        } else if continued.is_some() {
            self.out.def(def).lines.last = node.lines().last;
        } else {
            self.out.def(def).value = signature.returns;
        }
        if continued.is_none() {
            self.bind_definition(def, node);
        }
    }

    /// `expected` is the type that the lambda's place asks for, which types its parameters.
    pub(super) fn lambda(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let signature = self.callable(node, Context::Callback(expected));
        self.out.function(signature)
    }

    /// The class whose body is being read, outside its methods.
    pub(super) fn declaring_class(&self) -> Option<DefId> {
        if self.frame.is_function {
            return None;
        }
        self.frame.class
    }

    fn function_kind(&self, name: &str, decorators: Decorators) -> Kind {
        if self.declaring_class().is_none() {
            Kind::Function
        } else if decorators.has("property") || is_accessor(decorators) {
            Kind::Property
        } else if name == "__init__" {
            Kind::Constructor
        } else {
            Kind::Method
        }
    }

    /// The symbol that a definition is one more part of: a setter joins the property just above it,
    /// and a function joins its `@overload`s.
    fn continued_function(&self, name: &str, decorators: Decorators) -> Option<DefId> {
        if !self.out.is_bound_here(name) {
            return None;
        }
        let earlier = self.out.bound_def(name, Space::ANY)?;
        if !is_accessor(decorators) && !self.out.awaits_body(earlier) {
            return None;
        }
        let since = &self.out.interface.defs[earlier.index() + 1..];
        if since.iter().any(|def| def.parent == self.out.owner) {
            return None;
        }
        Some(earlier)
    }

    /// Marks what pytest or unittest would collect, and the class that groups it.
    fn mark_if_test(&mut self, def: DefId, decorators: Decorators) {
        let function = self.out.interface.def(def);
        let is_candidate = function.name.starts_with("test")
            && function.kind != Kind::Property
            && !self.frame.is_function
            && !decorators.has("fixture");
        if !is_candidate {
            return;
        }
        if let Some(class) = self.frame.class {
            // Any base may lead to `TestCase`, through files that cannot be seen from here.
            let class = self.out.def(class);
            if class.supertypes.is_empty() && !class.name.contains("Test") {
                return;
            }
            class.is_test = true;
        }
        self.out.def(def).is_test = true;
    }

    fn decorated_signature(&mut self, node: Node<'t>, decorators: Decorators) -> Signature {
        let context = self.context_of(node.field_text("name"), decorators);
        let mut signature = self.callable(node, context);
        signature.is_abstract = decorators.has("overload");
        if decorators.has("contextmanager") {
            let held = self.element(signature.returns);
            signature.returns = self.out.builtin("ContextManager", vec![held]);
        }
        signature
    }

    fn context_of(&mut self, name: &str, decorators: Decorators) -> Context {
        let Some(class) = self.declaring_class() else {
            return Context::Function;
        };
        if decorators.has("staticmethod") {
            return Context::Function;
        }
        let instance = self.out.this(class);
        if decorators.has("classmethod") || IMPLICIT_CLASS_METHODS.contains(&name) {
            Context::Method(self.out.add(Expr::ClassOf(instance)))
        } else {
            Context::Method(instance)
        }
    }

    /// Reads the parameters and the body of a function or a lambda.
    fn callable(&mut self, node: Node<'t>, context: Context) -> Signature {
        // Defaults and annotations see the type parameters, but not the other parameters.
        self.out.enter(ScopeKind::Block);
        let type_params = self.type_params(node);
        let parameters = self.parameters(node, context);
        let written_return = node
            .field("return_type")
            .map(|written| self.annotation(written));

        self.out.enter(ScopeKind::Function);
        self.declare_parameters(&parameters);
        let frame = self.function_body(node, parameters.receiver_name());
        self.out.leave();
        self.out.leave();

        let returns = match written_return {
            // Rules need to know which router it is that the function makes.
            Some(written) if is_router_type(node.field_text("return_type")) => {
                self.out.both(frame.returns.into_iter().chain([written]))
            }
            Some(written) => written,
            None => self.inferred_return(frame),
        };
        Signature {
            type_params,
            returns,
            ..parameters.into_signature()
        }
    }

    /// Reads a body in a frame of its own, and gives that frame.
    fn function_body(&mut self, node: Node<'t>, receiver: Option<&'t str>) -> Frame<'t> {
        let frame = Frame {
            class: self.frame.class,
            is_function: true,
            receiver: receiver.or(self.frame.receiver),
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = self.value_of(node, "body");
        if node.is("lambda") {
            self.frame.returns.push(result);
        }
        std::mem::replace(&mut self.frame, outer)
    }

    fn inferred_return(&mut self, frame: Frame) -> ExprId {
        if !frame.yields.is_empty() {
            let item = self.out.inferred(frame.yields);
            return self.out.builtin("Iterator", vec![item]);
        }
        // If the result of such a function is used, it is that of an override.
        if frame.returns.is_empty() {
            return UNKNOWN;
        }
        self.out.inferred(frame.returns)
    }
}

fn is_accessor(decorators: Decorators) -> bool {
    decorators.has(".setter") || decorators.has(".deleter")
}
