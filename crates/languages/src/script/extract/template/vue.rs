//! Vue's templates: their components, directives, and the variables of loops and slots.

use sliver_model::{DefId, Expr, ExprId, Space, UNKNOWN, pattern};
use sliver_syntax::Builder;

use super::{
    Names, Template,
    markup::{self, Attribute, Element, Piece},
};

/// The name under which the result of `defineProps` is bound.
pub const PROPS: &str = "$props";

/// Whether a component has a template that is written in HTML.
pub fn has_template(text: &str) -> bool {
    pattern!(r#"(?m)^<template(\s+lang=.html.|\s+functional)?\s*>"#).is_match(text)
}

pub fn record_uses(out: &mut Builder, component: DefId, text: &str) {
    let mut template = Template::new(out, Names::Vue(component));
    for piece in markup::pieces(text) {
        match piece {
            Piece::Open(element) => template.vue_element(&element),
            Piece::Close(name) => {
                template.out.explain(name);
                template.leave(name);
            }
            Piece::Interpolation(code) => {
                template.expression(code);
            }
            Piece::BlockStart { .. } | Piece::BlockEnd | Piece::Let { .. } => {}
        }
    }
}

impl<'t> Template<'_, 't> {
    fn vue_element(&mut self, element: &Element<'t>) {
        self.enter(element.name);
        self.component_tag(element.name);
        // The loop's variables are seen by the element's other attributes, and a slot's are not.
        for attribute in element.attributes.iter().filter(|it| it.name == "v-for") {
            self.vue_loop(attribute.value);
        }
        let mut slots = Vec::new();
        for &Attribute { name, value } in &element.attributes {
            if name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope" {
                slots.push(value);
            } else if name.starts_with([':', '@']) || name.starts_with("v-") && name != "v-for" {
                self.expression(value);
            }
        }
        for slot in slots {
            self.declare_untyped(slot);
        }
        if element.is_self_closing {
            self.leave(element.name);
        }
    }

    /// Reads `item in items` or `(item, index) of items`.
    fn vue_loop(&mut self, code: &'t str) {
        let shape = pattern!(r"(?s)^\s*\(?\s*([\w$]*)(.*?)\s(?:in|of)\s(.*)");
        let Some(found) = shape.captures(code) else {
            return;
        };
        let (_, [item, others, items]) = found.extract();
        let items = self.expression(items);
        let element = self.element(items);
        self.declare(item, element);
        self.declare_untyped(others);
    }

    /// A prop, a member of the options' instance, or what a framework imports for the file.
    pub(super) fn undeclared_in_vue(&mut self, name: &str, component: DefId) -> ExprId {
        let mut meanings = Vec::new();
        if self.out.bound(PROPS, Space::VALUE).is_some() {
            let props = self.out.name_at(PROPS, Space::VALUE, u32::MAX);
            meanings.push(self.out.member(props, name, Space::VALUE));
        }
        meanings.push(self.out.name_at(name, Space::VALUE, u32::MAX));
        if self.out.def(component).value.is_known() {
            let options = self.out.shared(Expr::Def(component));
            let instance = self.out.member(options, "__instance__", Space::VALUE);
            let member = self.out.member(instance, name, Space::VALUE);
            // It is tried first. As the last too, it is what an unknown name is taken for.
            meanings.insert(0, member);
            meanings.push(member);
        }
        self.out.add(Expr::FirstFound(meanings))
    }

    /// A template sees what a ref holds.
    pub(super) fn unwrapped_ref(&mut self, value: ExprId) -> ExprId {
        if value == UNKNOWN {
            return UNKNOWN;
        }
        let held = self.out.through(value, &["__unwrapped__"]);
        self.out.add(Expr::FirstFound(vec![held, value]))
    }
}
