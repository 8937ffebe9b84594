//! pytest's fixtures: the functions that provide them, and the places that ask for them.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Provider, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, definitions::Decorators, last_name, parameters::name_of};

impl<'t> Extractor<'t> {
    /// Records a function as a provider, if it is a fixture.
    pub(super) fn provide_fixture(&mut self, def: DefId, function: Node<'t>, returns: ExprId) {
        let mut decorators = Decorators::of(function).expressions();
        let Some(decorator) = decorators.find(|&decorator| callee(decorator).ends_with("fixture"))
        else {
            return;
        };
        let name = match keyword(decorator, "name") {
            Some(stated) => strings_in(stated).next(),
            None => Some(function.field_text("name")),
        };
        let Some(name) = name else { return };
        let value = if function.fields("body").any(yields) {
            self.element(returns)
        } else {
            returns
        };
        self.out.interface.providers.push(Provider {
            function: def,
            name: name.into(),
            value,
            is_automatic: keyword(decorator, "autouse").is_some_and(|flag| flag.is("true")),
        });
    }

    /// The parameters that pytest fills with fixtures, if the function is a test or a fixture.
    pub(super) fn fixture_parameters(&self, def: DefId, function: Node<'t>) -> Vec<&'t str> {
        let decorators = Decorators::of(function);
        if !self.out.interface.def(def).is_test && !decorators.has("fixture") {
            return Vec::new();
        }
        let marks = self.marks_on(function);
        let has_receiver = self.declaring_class().is_some() && !decorators.has("staticmethod");
        let mocks = marks.iter().filter(|&&mark| passes_mock(mark)).count();
        let mut names = Vec::new();
        for parameter in function
            .items("parameters")
            .skip(usize::from(has_receiver) + mocks)
        {
            if let Some(name) = name_of(parameter)
                && parameter.field("value").is_none()
                && !parameter.text().starts_with('*')
                && !marks.iter().any(|&mark| passes_argument(mark, name))
            {
                names.push(name);
            }
        }
        names
    }

    /// Asks for the fixtures that the `usefixtures` marks of a test name.
    pub(super) fn use_marked_fixtures(&mut self, function: Node<'t>) {
        for mark in self.marks_on(function) {
            if last_name(callee(mark)) == "usefixtures" {
                for name in strings_in(mark) {
                    self.request_fixture(name);
                }
            }
        }
    }

    /// Gives `None` unless the call is `request.getfixturevalue("name")`.
    pub(super) fn fixture_by_call(&mut self, call: Node<'t>) -> Option<ExprId> {
        if !callee(call).ends_with(".getfixturevalue") {
            return None;
        }
        let argument = call.items("arguments").next()?;
        if !argument.is("string") || argument.has("interpolation") {
            return None;
        }
        let fixture = self.request_fixture(strings_in(argument).next()?);
        Some(self.out.add(Expr::Local(fixture)))
    }

    /// The fixture of this name, for the function that is being read.
    pub(super) fn request_fixture(&mut self, name: &'t str) -> ExprId {
        let (Some(asker), Some(span)) = (self.out.owner, self.out.span_of(name)) else {
            return UNKNOWN;
        };
        let asker = self.out.shared(Expr::Def(asker));
        let fixture = self.out.add(Expr::Injected {
            name: name.into(),
            asker,
        });
        self.out.site(EdgeKind::References, fixture, span)
    }

    /// Reads an assignment to one of the variables that pytest looks for.
    pub(super) fn pytest_variable(&mut self, name: &str, value: Node<'t>) {
        if name == "pytest_plugins" {
            for plugin in strings_in(value) {
                let module = self.out.import(plugin);
                self.out.interface.provider_modules.push(module);
            }
        } else if name == "pytestmark" && self.frame.class.is_none() {
            if value.is("call") {
                self.module_marks.push(value);
            } else {
                self.module_marks.extend(value.children());
            }
        }
    }

    /// The decorators of a function and of the classes around it, and the marks of its module.
    fn marks_on(&self, function: Node<'t>) -> Vec<Node<'t>> {
        let mut marks = self.module_marks.clone();
        let mut node = function;
        while !node.is("root") {
            if matches!(node.kind(), "function_definition" | "class_definition") {
                marks.extend(Decorators::of(node).expressions());
            }
            node = node.parent();
        }
        marks
    }
}

/// The `a.b` of `a.b(c)`, or of `a.b`.
fn callee(call: Node<'_>) -> &str {
    call.field("function").unwrap_or(call).text()
}

fn keyword<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut arguments = call.items("arguments");
    let found = arguments.find(|arg| arg.is("keyword_argument") && arg.field_text("name") == name);
    found?.field("value")
}

fn strings_in(node: Node<'_>) -> impl Iterator<Item = &str> {
    let contents = node.descendants().filter(|part| part.is("string_content"));
    contents.map(Node::text)
}

/// Whether a function's own code yields, and not only that of a function inside it.
fn yields(body: Node) -> bool {
    body.descendants()
        .filter(|node| node.is("yield"))
        .any(|mut node| {
            while node.start() > body.start() && !node.is("function_definition") {
                node = node.parent();
            }
            !node.is("function_definition")
        })
}

/// Whether a decorator is a `patch` that passes its mock as one of the first arguments.
fn passes_mock(decorator: Node) -> bool {
    let name = callee(decorator);
    let arguments_before_new = if last_name(name) == "patch" {
        1
    } else if name.ends_with("patch.object") {
        2
    } else {
        return false;
    };
    let positional = decorator
        .items("arguments")
        .filter(|arg| !arg.is("keyword_argument"));
    positional.count() <= arguments_before_new && keyword(decorator, "new").is_none()
}

/// Whether a mark gives this parameter its values. With `indirect`, those go to its fixture.
fn passes_argument(mark: Node, name: &str) -> bool {
    match last_name(callee(mark)) {
        "given" => keyword(mark, name).is_some(),
        "parametrize" => {
            let Some(names) = keyword(mark, "argnames").or(mark.items("arguments").next()) else {
                return false;
            };
            let is_indirect = keyword(mark, "indirect")
                .is_some_and(|indirect| indirect.is("true") || lists(indirect, name));
            // Names that are not written out may be any.
            let may_be_named = lists(names, name) || strings_in(names).next().is_none();
            may_be_named && !is_indirect
        }
        _ => false,
    }
}

/// Whether a name is in `"a, b"` or in `["a", "b"]`.
fn lists(names: Node, name: &str) -> bool {
    let mut listed = strings_in(names).flat_map(|text| text.split(','));
    listed.any(|listed| listed.trim() == name)
}
