//! Methods, their parameters, and where they are listed.

use sliver_model::{DefId, Expr, ExprId, Kind, NOTHING, Param, Signature, Space, UNKNOWN};
use sliver_resolve::{
    Side,
    global_key::{self, CLASS_MIXIN},
};
use sliver_syntax::Node;

use super::{Context, Extractor, Frame, Holder, Position};
use crate::ruby::{VIEW_HELPERS, yielded};

impl<'t> Extractor<'t> {
    pub(super) fn method(&mut self, node: Node<'t>) -> ExprId {
        let Some(object) = node.field("object") else {
            return self.method_on(node, self.context.defines_on);
        };
        if self.is_holder(object) {
            return self.method_on(node, Side::Static);
        }
        if object.is("self") {
            // The rest of this method or example can call it.
            let context = Context {
                holder: Holder::TopLevel,
                ..self.context.clone()
            };
            return self.within(context, |this| this.method_on(node, Side::Instance));
        }
        let earlier = self.value(object);
        // What is defined only where it is missing is mostly the library's own.
        let is_stand_in = node.parent().parent().is("unless");
        if !is_stand_in && let Some(context) = self.reopened(object, earlier) {
            return self.within(context, |this| this.method_on(node, Side::Static));
        }
        // `def body.close` gives one object a method.
        let extended = self.nameless_class(earlier, |this| this.method_on(node, Side::Instance));
        if self.variables.get(object.text()).is_some() {
            self.variables.set(object.text(), extended);
        }
        NOTHING
    }

    fn method_on(&mut self, node: Node<'t>, side: Side) -> ExprId {
        let Some(name) = node.field("name") else {
            return self.sequence(node);
        };
        let kind = match name.text() {
            "initialize" if node.is("method") => Kind::Constructor,
            _ => Kind::Method,
        };
        let parameters = node.field("parameters");
        let def = self.define(name.text(), kind, node, parameters.unwrap_or(name).end());
        self.mark_if_test(def);
        // Of the methods for different platforms, the first is the one for the usual platform.
        let key = global_key::member(self.context.path().unwrap_or_default(), side, name.text());
        let usual = self
            .lately_listed(&key)
            .filter(|_| node.parent().is("else"));
        self.apart(|this| this.method_body(def, name.text(), side, parameters, node.field("body")));
        if let Some(usual) = usual {
            self.list_method(name.text(), side, usual);
        }
        NOTHING
    }

    /// Reads what a `def` or a block makes a method of, and lists that.
    pub(super) fn method_body(
        &mut self,
        def: DefId,
        name: &'t str,
        side: Side,
        parameters: Option<Node<'t>>,
        body: Option<Node<'t>>,
    ) {
        let context = Context {
            runs_on: side,
            defines_on: Side::Instance,
            position: Position::Method,
            method: Some(name),
            outer_call: UNKNOWN,
            ..self.context.clone()
        };
        let outer_frame = std::mem::take(&mut self.frame);
        let outer = self.out.own(def);
        let (mut signature, last) = self.within(context, |this| {
            let signature = this.parameters(parameters, &[]);
            (signature, body.map_or(NOTHING, |body| this.value(body)))
        });
        self.out.owner = outer;
        let Frame { returns, yields } = std::mem::replace(&mut self.frame, outer_frame);
        signature.returns = self.out.inferred([last].into_iter().chain(returns));
        self.out.def(def).value = self.out.function(signature);
        self.list_definition(def, name, side);
        for (position, values) in yields.into_iter().enumerate() {
            let value = self.out.inferred(values);
            if value.is_known() {
                self.list_method(&yielded(name, position), side, value);
            }
        }
    }

    pub(super) fn list_definition(&mut self, def: DefId, name: &str, side: Side) {
        self.out.def(def).is_static = side == Side::Static;
        self.out.def(def).is_member = self.context.path().is_some();
        let named = self.out.shared(Expr::Def(def));
        self.list_method(name, side, named);
    }

    /// Gives the holder a method.
    pub(super) fn list_method(&mut self, name: &str, side: Side, value: ExprId) {
        let path = match self.context.holder.clone() {
            Holder::Named(path) => path,
            Holder::Nameless => {
                if let Some(holder) = self.nameless.last_mut() {
                    holder.methods.push(name, Space::METHOD, value);
                }
                return self.out.bind(name, Space::METHOD, value);
            }
            Holder::TopLevel => {
                if self.context.position == Position::Body {
                    self.list(&global_key::member("", Side::Instance, name), value);
                }
                return self.out.bind(name, Space::METHOD, value);
            }
        };
        if side == Side::Static && self.context.is_for_includer {
            let mixin = global_key::constant(&path, CLASS_MIXIN);
            return self.list(&global_key::member(&mixin, Side::Instance, name), value);
        }
        let key = global_key::member(&path, side, name);
        self.list(&key, value);
        if side == Side::Static {
            return;
        }
        if self.context.defines_on_both {
            self.list(&global_key::member(&path, Side::Static, name), value);
        }
        if self.is_in_helper() {
            self.list(&global_key::member(VIEW_HELPERS, side, name), value);
        }
    }

    /// Rails mixes all of its helpers into every view, and so into each other.
    pub(super) fn is_in_helper(&self) -> bool {
        let is_module = |def| self.out.interface.def(def).kind == Kind::Module;
        self.context
            .path()
            .is_some_and(|path| path.ends_with("Helper"))
            && self.nesting.last().is_some_and(|last| is_module(last.def))
    }

    /// Declares the parameters of a method or a block. `given` has the values of the first ones.
    pub(super) fn parameters(&mut self, list: Option<Node<'t>>, given: &[ExprId]) -> Signature {
        let mut signature = Signature::default();
        for (position, node) in list.into_iter().flat_map(Node::children).enumerate() {
            let name = match node.kind() {
                "identifier" => node.text(),
                _ => node.field_text("name"),
            };
            let value = match node.field("value") {
                Some(default) => {
                    let default = self.value(default);
                    self.out.inferred([default, UNKNOWN])
                }
                None if node.is("identifier") => given.get(position).copied().unwrap_or(UNKNOWN),
                None => UNKNOWN,
            };
            if node.is("destructured_parameter") {
                self.parameters(Some(node), &[]);
            } else if !name.is_empty() {
                self.declare(name, value);
            }
            if node.is("block_parameter") {
                continue;
            }
            let repeats = node.kind().contains("splat") || node.is("forward_parameter");
            signature.is_variadic = repeats;
            signature.params.push(Param {
                name: name.into(),
                value: UNKNOWN,
                is_optional: repeats || node.field("value").is_some(),
            });
        }
        signature
    }

    /// A method that is written nowhere, and gives this value.
    pub(super) fn giving(&mut self, returns: ExprId) -> ExprId {
        self.out.function(Signature {
            returns,
            ..Signature::default()
        })
    }
}
