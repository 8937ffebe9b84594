//! Angular's templates, in files of their own and inside a `@Component`.
//!
//! A template imports nothing. It names its component, and the components, directives and pipes
//! that it uses, by global names that no script can have. `modules/angular.rs` finds those.

use sliver_model::{
    DefId, EdgeKind, Expr, ExprId, Facts, ModulePath, Space, Span, UNKNOWN, pattern,
};
use sliver_syntax::{Builder, Node};

use super::{
    Names, Template,
    markup::{self, Attribute, Element, Piece},
};
use crate::script::extract::{
    nodes::{first_argument, is_plain_string, string_content},
    streams::emitted,
};

/// The class whose `templateUrl` is the file that uses this name.
pub const OWN_COMPONENT: &str = "<>";

/// What an attribute is that no class of the repository declares.
const PLAIN_ATTRIBUTE: &str = "<=>";

pub fn element_name(tag: &str) -> String {
    format!("<{tag}>")
}

/// The tag is empty for a selector that fits every element.
pub fn attribute_name(tag: &str, attribute: &str) -> String {
    format!("<{tag}[{attribute}]>")
}

pub fn export_name(export_as: &str) -> String {
    format!("<#{export_as}>")
}

pub fn pipe_name(pipe: &str) -> String {
    format!("<|{pipe}>")
}

/// Whether a name was made by one of the functions above.
pub fn is_template_name(name: &str) -> bool {
    name.starts_with('<')
}

/// Whether an HTML file is an Angular template, by its path or by syntax that only those have.
pub fn is_template(path: &str, text: &str) -> bool {
    if !path.ends_with(".html") || text.contains("{%") {
        return false;
    }
    let is_page = pattern!(r"(?i)<!doctype|<html[\s>]").is_match(text);
    let syntax = pattern!(
        r#"\s(\([\w.]+\)|\[\(?[\w.-]+\)?\]|\*[a-z]\w+)="|@(if|for|switch) ?\(.*\{|<(app-|ng-c|ng-t|router-outlet)"#
    );
    // Newer projects leave `.component` out of their names.
    let is_in_application = path.contains("src/app/") && !path.contains("/templates/");
    !is_page && (path.ends_with(".component.html") || is_in_application || syntax.is_match(text))
}

pub fn extract(text: &str) -> Facts {
    let mut out = Builder::new(text);
    let class = out.shared(Expr::Global(OWN_COMPONENT.into(), Space::VALUE));
    let this = out.instance(class);
    template_of(&mut out, this).read_angular(text);
    out.finish()
}

/// Reads the template and the host bindings in a class's decorator, if that is Angular's.
pub fn read_decorator(out: &mut Builder, class: DefId, call: Node) {
    if !matches!(call.field_text("function"), "Component" | "Directive") {
        return;
    }
    let options = first_argument(call).into_iter().flat_map(Node::children);
    // Other libraries have a `@Component` too.
    let is_angular = matches!(
        out.bound(call.field_text("function"), Space::VALUE),
        Some(&Expr::Member(module, ..)) if is_core(out.interface.expr(module))
    );
    if !is_angular {
        return;
    }
    let this = out.this(class);
    for option in options {
        let Some(value) = option.field("value") else {
            continue;
        };
        match option.field_text("key") {
            "template" if is_plain_string(value) => {
                template_of(out, this).read_angular(string_content(value));
            }
            "templateUrl" if is_plain_string(value) => {
                let file = out.import(&format!("./{}", string_content(value)));
                out.site(EdgeKind::References, file, Span::implied(value.line()));
            }
            "host" => read_host(template_of(out, this), value),
            _ => {}
        }
    }
}

fn is_core(module: &Expr) -> bool {
    matches!(module, Expr::Import(ModulePath::Written(path)) if path == "@angular/core")
}

fn read_host<'t>(mut template: Template<'_, 't>, bindings: Node<'t>) {
    for binding in bindings.children() {
        if let (Some(key), Some(value)) = (binding.field("key"), binding.field("value"))
            && key.unquoted().starts_with(['(', '['])
            && is_plain_string(value)
        {
            template.expression(string_content(value));
        }
    }
}

fn template_of<'a, 't>(out: &'a mut Builder, this: ExprId) -> Template<'a, 't> {
    // It is the framework that ties a template to its class, and no written type.
    let this = out.inferred([this]);
    Template::new(out, Names::MembersOf(this))
}

impl<'t> Template<'_, 't> {
    fn read_angular(&mut self, text: &'t str) {
        let pieces = markup::pieces(text);
        self.declare_references(&pieces);
        for piece in pieces {
            match piece {
                Piece::Open(element) => self.angular_element(&element),
                Piece::Close(name) => self.leave(name),
                Piece::Interpolation(code) => {
                    self.expression(code);
                }
                Piece::BlockStart {
                    keyword,
                    parameters,
                } => self.block(keyword, parameters),
                Piece::BlockEnd => self.leave(""),
                Piece::Let { name, value } => {
                    let value = self.expression(value);
                    self.declare(name, value);
                }
            }
        }
    }

    /// A `#name` can be used before its element.
    fn declare_references(&mut self, pieces: &[Piece<'t>]) {
        for piece in pieces {
            let Piece::Open(element) = piece else {
                continue;
            };
            for attribute in &element.attributes {
                let Some(name) = attribute.name.strip_prefix('#') else {
                    continue;
                };
                let class = if attribute.value.is_empty() {
                    self.global(&element_name(element.name))
                } else {
                    self.global(&export_name(attribute.value))
                };
                let value = self.instance_of(class);
                self.declare(name, value);
            }
        }
    }

    fn angular_element(&mut self, element: &Element<'t>) {
        self.enter(element.name);
        let instances = self.selected_instances(element);
        // These declare variables, which the other attributes see.
        for &Attribute { name, value } in &element.attributes {
            if name.starts_with('*') {
                self.structural(value);
            } else if let Some(variable) = name.strip_prefix("let-") {
                self.declare(variable, UNKNOWN);
            }
        }
        for &attribute in &element.attributes {
            self.angular_attribute(attribute, instances);
        }
        if element.is_self_closing || matches!(element.name, "img" | "input" | "br" | "hr") {
            self.leave(element.name);
        }
    }

    /// Records the component and the directives that an element selects, and gives them as one value.
    fn selected_instances(&mut self, element: &Element<'t>) -> ExprId {
        let component = self.global(&element_name(element.name));
        self.site(EdgeKind::References, component, element.name);
        let mut instances = vec![self.instance_of(component)];
        for name in element.attributes.iter().filter_map(bound_name) {
            let selectors = ["", element.name].map(|tag| self.global(&attribute_name(tag, name)));
            let directive = self.out.shared(Expr::FirstFound(selectors.into()));
            if let Some(span) = self.out.span_of(name) {
                self.out
                    .site(EdgeKind::References, directive, Span::implied(span.line));
            }
            instances.push(self.instance_of(directive));
        }
        self.out.both(instances)
    }

    fn angular_attribute(&mut self, attribute: Attribute<'t>, instances: ExprId) {
        let mut member = UNKNOWN;
        if let Some(name) = bound_name(&attribute) {
            member = self.out.member(instances, name, Space::VALUE);
            let plain = self.global(PLAIN_ATTRIBUTE);
            let meaning = self.out.add(Expr::FirstFound(vec![member, plain]));
            self.site(EdgeKind::References, meaning, name);
        }
        if attribute.name.starts_with('(') {
            self.enter(attribute.name);
            let event = emitted(self.out, member);
            self.declare("$event", event);
            self.expression(attribute.value);
            self.leave(attribute.name);
        } else if attribute.name.starts_with('[') {
            self.expression(attribute.value);
        } else {
            for piece in markup::pieces(attribute.value) {
                if let Piece::Interpolation(code) = piece {
                    self.expression(code);
                }
            }
        }
    }

    /// Reads `@for (item of items; track item.id)`, `@if (user(); as user)` and their kin.
    fn block(&mut self, keyword: &str, parameters: &'t str) {
        self.enter("");
        if !matches!(keyword, "defer" | "placeholder" | "loading") {
            self.structural(parameters);
        }
    }

    /// Reads the clauses of a block, or of a directive such as `*ngFor="let a of b; trackBy: c"`.
    fn structural(&mut self, code: &'t str) {
        let mut first_value = None;
        for (index, clause) in code.split(';').map(str::trim).enumerate() {
            let repeat = pattern!(r"(?s)^(?:let\s+)?([\w$]+)\s+of\s(.*)");
            if let Some((_, [item, items])) = repeat.captures(clause).map(|it| it.extract()) {
                let items = self.expression(items);
                let element = self.element(items);
                self.declare(item, element);
            } else if let Some(variables) = clause.strip_prefix("let ") {
                for variable in variables.split(',') {
                    match variable.split_once('=') {
                        Some((name, _)) => self.declare_untyped(name),
                        None => self.declare(variable.trim(), first_value.unwrap_or(UNKNOWN)),
                    }
                }
            } else if let Some(name) = clause.strip_prefix("as ") {
                self.declare(name.trim(), first_value.unwrap_or(UNKNOWN));
            } else {
                let value = self.clause(clause, index == 0);
                first_value.get_or_insert(value);
            }
        }
    }

    /// Reads `value as name`. A clause after the first starts with a key, as `else other` does.
    fn clause(&mut self, clause: &'t str, is_first: bool) -> ExprId {
        let (mut code, name) = match clause.rsplit_once(" as ") {
            Some((code, name)) => (code, Some(name.trim())),
            None => (clause, None),
        };
        if !is_first {
            code = code.trim_start_matches(char::is_alphanumeric);
        }
        let value = self.expression(code);
        if let Some(name) = name {
            self.declare(name, value);
        }
        value
    }

    /// Records `| name`, and gives what it makes of its input.
    pub(super) fn pipe(&mut self, name: &str, input: ExprId) -> ExprId {
        if name == "async" {
            let settled = self.out.through(input, &["__awaited__"]);
            let value = emitted(self.out, input);
            return self.out.add(Expr::FirstFound(vec![value, settled]));
        }
        let class = self.global(&pipe_name(name));
        self.site(EdgeKind::References, class, name);
        let pipe = self.instance_of(class);
        let transform = self.out.member(pipe, "transform", Space::VALUE);
        let call = self.call_of(transform);
        if let Some(span) = self.out.span_of(name) {
            self.out
                .site(EdgeKind::Calls, call, Span::implied(span.line));
        }
        call
    }

    fn global(&mut self, name: &str) -> ExprId {
        self.out.shared(Expr::Global(name.into(), Space::VALUE))
    }

    fn instance_of(&mut self, class: ExprId) -> ExprId {
        let instance = self.out.instance(class);
        self.out.inferred([instance])
    }
}

/// The name in an attribute that may select a directive, or be an input or an output.
fn bound_name<'t>(attribute: &Attribute<'t>) -> Option<&'t str> {
    let name = attribute.name.trim_matches(['*', '[', ']', '(', ')']);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '-');
    (is_plain && !matches!(name, "" | "class" | "style")).then_some(name)
}
