//! Vue's templates: their components, directives, and the variables of loops and slots.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Record, Space, Span, UNKNOWN, pattern};
use sliver_syntax::{Builder, Node};

use super::{
    Names, Template,
    markup::{self, Attribute, Element, Piece},
    pascal_case,
};
use crate::script::extract::{Script, nodes::first_argument, options::add_constructor};

/// The name under which the result of `defineProps` is bound.
const PROPS: &str = "$props";
/// The name under which the components that have a `ref` attribute are bound, as one record.
pub const REFS: &str = "$refs";
/// The name under which the argument of `defineExpose` is bound.
const EXPOSED: &str = "$exposed";

/// The global name of a component that an application registers. No script can write it.
fn registered_name(component: &str) -> String {
    format!("component {component}")
}

impl<'t> Script<'t> {
    /// The type of the component that `useTemplateRef("name")` holds, if `node` is such a call.
    pub fn template_ref(&mut self, node: Node<'t>) -> Option<ExprId> {
        if node.field_text("function") != "useTemplateRef" {
            return None;
        }
        let name = first_argument(node)?.unquoted();
        let refs = self.out.name_at(REFS, Space::VALUE, u32::MAX);
        Some(self.out.member(refs, name, Space::VALUE))
    }

    /// Records what the call `node`, whose result is `call`, makes known to templates.
    pub fn note_for_templates(&mut self, node: Node<'t>, call: ExprId, args: &[ExprId]) {
        match (node.field_text("function"), args) {
            ("defineProps", _) => self.out.bind(PROPS, Space::VALUE, call),
            ("defineExpose", &[exposed]) => self.out.bind(EXPOSED, Space::VALUE, exposed),
            (callee, &[_, component]) if callee.ends_with(".component") => {
                if let Some(name) = first_argument(node).filter(|name| name.is("string")) {
                    let name = registered_name(&pascal_case(name.unquoted()));
                    let globals = &mut self.out.interface.globals;
                    globals.push(&name, Space::VALUE, component);
                }
            }
            _ => {}
        }
    }
}

/// Makes what `<script setup>` exposes the members of the component's instances.
pub fn expose(out: &mut Builder, component: DefId) {
    if out.bound(EXPOSED, Space::VALUE).is_none() {
        return;
    }
    let exposed = out.name_at(EXPOSED, Space::VALUE, u32::MAX);
    let instance = out.builtin("__Unwrapped__", vec![exposed]);
    let mut class = Record::default();
    add_constructor(out, &mut class, instance);
    out.def(component).value = out.record(class);
}

/// `markup` is the file's `text`, with blanks in place of its scripts, styles and comments.
pub fn record_uses(out: &mut Builder, component: DefId, text: &str, markup: &str) {
    let mut template = Template::new(out, Names::Vue(component));
    if pattern!(r"<template\s+lang=.(pug|jade)").is_match(markup) {
        return template.read_by_patterns(text, markup);
    }
    let mut refs = Record::default();
    for piece in markup::pieces(text) {
        match piece {
            Piece::Open(element) => template.vue_element(&element, &mut refs),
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
    let refs = out.record(refs);
    out.bind(REFS, Space::VALUE, refs);
}

impl<'t> Template<'_, 't> {
    fn vue_element(&mut self, element: &Element<'t>, refs: &mut Record) {
        self.enter(element.name);
        if let Some(component) = self.component_tag(element.name)
            && let Some(name) = element.attributes.iter().find(|it| it.name == "ref")
        {
            let instance = self.out.instance(component);
            refs.push(name.value, Space::VALUE, self.out.inferred([instance]));
        }
        // The loop's variables are seen by the element's other attributes, and a slot's are not.
        for attribute in element.attributes.iter().filter(|it| it.name == "v-for") {
            self.vue_loop(attribute.value);
        }
        let mut slots = Vec::new();
        for &Attribute { name, value } in &element.attributes {
            if name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope" {
                slots.push(value);
            } else if name.starts_with([':', '@']) || name.starts_with("v-") && name != "v-for" {
                self.directive(name);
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

    /// Records `v-focus` as a use of the script's `vFocus`.
    fn directive(&mut self, attribute: &'t str) {
        let Some(written) = attribute.strip_prefix("v-") else {
            return;
        };
        let written = written.split([':', '.']).next().unwrap_or_default();
        let name = format!("v{}", pascal_case(written));
        if self.out.bound(&name, Space::VALUE).is_some()
            && let Some(span) = self.out.span_of(written)
        {
            let directive = self.out.name_at(&name, Space::VALUE, u32::MAX);
            self.out
                .site(EdgeKind::References, directive, Span::implied(span.line));
        }
    }

    /// A component that the script does not declare: one of the option `components`, one that a
    /// framework imports, or one of the whole application.
    pub(super) fn registered_component(&mut self, name: &str, tag: &str, owner: DefId) -> ExprId {
        let mut meanings = Vec::new();
        if self.out.def(owner).value.is_known() {
            let options = self.out.shared(Expr::Def(owner));
            let components = self.out.member(options, "components", Space::VALUE);
            for key in [name, tag] {
                meanings.push(self.out.member(components, key, Space::VALUE));
            }
        }
        let registered = Expr::Global(registered_name(name).into(), Space::VALUE);
        meanings.push(self.out.shared(registered));
        meanings.push(self.out.name_at(name, Space::VALUE, u32::MAX));
        self.out.add(Expr::FirstFound(meanings))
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

    /// A member of the options' instance, a prop, or what the script declares or a framework imports.
    pub(super) fn vue_name(&mut self, name: &str, component: DefId) -> ExprId {
        let is_declared = self.out.bound(name, Space::VALUE).is_some();
        let has_options = self.out.def(component).value.is_known();
        let in_script = self.out.name_at(name, Space::VALUE, u32::MAX);
        if is_declared && !has_options {
            return in_script;
        }
        let mut meanings = Vec::new();
        if !is_declared && self.out.bound(PROPS, Space::VALUE).is_some() {
            let props = self.out.name_at(PROPS, Space::VALUE, u32::MAX);
            meanings.push(self.out.member(props, name, Space::VALUE));
        }
        meanings.push(in_script);
        if has_options {
            let options = self.out.shared(Expr::Def(component));
            let filters = self.out.member(options, "filters", Space::VALUE);
            let filter = self.out.member(filters, name, Space::VALUE);
            let instance = self.out.instance(options);
            let member = self.out.member(instance, name, Space::VALUE);
            meanings.splice(..0, [member, filter]);
            // The last meaning is what a name is taken for if none is found.
            if !is_declared {
                meanings.push(member);
            }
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
