//! Declarators, which wrap a name in the pointers, arrays and parameters that make its type.

use sliver_model::{Expr, ExprId, Param, Signature, UNKNOWN};
use sliver_syntax::{Nesting, Node, Typing};

use super::{Extractor, names::Path};

#[derive(Clone, Copy)]
pub enum Layer<'t> {
    Pointer,
    Reference,
    Array { size: Option<Node<'t>> },
    Function(Node<'t>),
}

#[derive(Default)]
pub struct Declarator<'t> {
    pub name: Option<Node<'t>>,
    /// In the order in which they apply to the written type.
    pub layers: Vec<Layer<'t>>,
    pub value: Option<Node<'t>>,
}

impl<'t> Declarator<'t> {
    pub fn of(mut next: Option<Node<'t>>) -> Self {
        let mut declarator = Self::default();
        while let Some(node) = next {
            next = node.field("declarator");
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => declarator.value = node.field("value"),
                "pointer_declarator" | "pointer_type_declarator" => {
                    declarator.layers.push(Layer::Pointer);
                }
                "array_declarator" => declarator.layers.push(Layer::Array {
                    size: node.field("size"),
                }),
                "function_declarator" => declarator.layers.push(Layer::Function(node)),
                "reference_declarator" => {
                    declarator.layers.push(Layer::Reference);
                    next = node.first();
                }
                "parenthesized_declarator" => next = node.children().last(),
                "attributed_declarator" | "variadic_declarator" => next = node.first(),
                _ => {
                    declarator.name = Some(node);
                    let name = Path::of(node).name;
                    // `operator bool() const` holds its own parameters.
                    if name.is("operator_cast") {
                        let inner = Self::of(name.field("declarator"));
                        declarator.layers.extend(inner.layers);
                    }
                    break;
                }
            }
        }
        declarator
    }

    /// The node with its parameters, if it declares a function and no pointer to one.
    pub fn function(&self) -> Option<Node<'t>> {
        match self.layers.last() {
            Some(&Layer::Function(function)) => Some(function),
            _ => None,
        }
    }
}

impl<'t> Extractor<'t> {
    /// A pointer to a function is called as the function is, and so has its type.
    pub(super) fn wrapped(&mut self, base: ExprId, layers: &[Layer<'t>]) -> ExprId {
        let mut wrapped = base;
        for &layer in layers {
            let is_function = matches!(self.out.interface.expr(wrapped), Expr::Function(_));
            wrapped = match layer {
                Layer::Reference => wrapped,
                Layer::Pointer if is_function => wrapped,
                Layer::Pointer => self.pointer_to(wrapped),
                Layer::Array { size } => {
                    self.value_of(size);
                    self.pointer_to(wrapped)
                }
                Layer::Function(function) => {
                    let mut signature = self.in_block(|this| this.parameters(function));
                    signature.returns = wrapped;
                    self.out.function(signature)
                }
            };
        }
        wrapped
    }

    /// Declares the parameters of a function in the current scope.
    pub(super) fn parameters(&mut self, function: Node<'t>) -> Signature {
        let mut signature = Signature::default();
        for node in parameter_nodes(function) {
            signature.is_variadic |= node.kind().starts_with("variadic") || node.is("...");
            signature.params.push(self.parameter(node));
        }
        signature
    }

    /// Marks a value whose methods are the `const` ones.
    pub(super) fn constant(&mut self, value: ExprId) -> ExprId {
        self.out.add(Expr::Borrowed {
            value,
            is_mutable: false,
        })
    }

    fn parameter(&mut self, node: Node<'t>) -> Param {
        let base = self.type_in(node);
        let declarator = Declarator::of(node.field("declarator"));
        let written = self.wrapped(base, &declarator.layers);
        let name = match declarator.name {
            Some(name) => name.text().trim(),
            // An old-style definition lists only names.
            None if node.is("identifier") => node.text(),
            None => "",
        };
        self.visit_field(node, "default_value");
        let held = if is_const(node) {
            self.constant(written)
        } else {
            written
        };
        self.out.variable(name, held, node.start(), Typing::Fixed);
        let value = match declarator.layers.last() {
            Some(Layer::Reference) if written != UNKNOWN => self.out.add(Expr::Borrowed {
                value: written,
                is_mutable: !is_const(node),
            }),
            _ => written,
        };
        Param {
            name: name.into(),
            value,
            is_optional: node.field("default_value").is_some(),
        }
    }
}

pub fn parameter_nodes<'t>(function: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let tokens = function
        .field("parameters")
        .into_iter()
        .flat_map(Node::tokens);
    tokens.filter(|node| !node.is(",") && !node.is_comment() && node.text() != "void")
}

pub fn is_const(node: Node) -> bool {
    has_word(node, "const")
}

/// Whether one of a declaration's own specifiers is this word.
pub fn has_word(node: Node, word: &str) -> bool {
    node.tokens().any(|token| token.text() == word)
}
