//! Expressions: each gives its value and records the sites inside it.

use sliver_model::{Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{Extractor, USER_MODEL_SETTING, assignments::Assigned, last_name};

/// With a subscript, these make a type, as in `Handler = Callable[[Event], None]`.
const TYPE_CONSTRUCTORS: [&str; 10] = [
    "Annotated",
    "Callable",
    "Dict",
    "Iterable",
    "List",
    "Optional",
    "Sequence",
    "Tuple",
    "Type",
    "Union",
];

/// So do these, unless a variable has their name.
const BUILTIN_GENERICS: [&str; 5] = ["dict", "list", "set", "tuple", "type"];

/// The calls that lead from a collection to its items, in the order in which they are tried.
const WAYS_TO_ITERATE: [&[&str]; 3] = [
    &["__element__"],
    &["__iter__", "__element__"],
    &["__iter__", "__next__"],
];

/// A name or an attribute whose site is yet to be made.
#[derive(Clone, Copy)]
pub(super) struct NamedValue<'t> {
    pub value: ExprId,
    /// The `c` of `a.b.c`.
    pub name: Node<'t>,
}

impl<'t> Extractor<'t> {
    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => match self.named_value(node) {
                Some(named) => self.out.reference(named.value, named.name),
                None => UNKNOWN,
            },
            "call" => self.call(node),
            "string" | "concatenated_string" => self.string(node),
            "none" => NOTHING,
            "integer" | "float" | "true" | "false" => self.out.builtin("int", Vec::new()),
            "assignment" | "augmented_assignment" => self.assignment(node),
            "keyword_argument" => self.value_of(node, "value"),
            "named_expression" => self.named_expression(node),
            "as_pattern" => self.as_pattern(node),
            "lambda" => self.lambda(node, UNKNOWN),
            "parenthesized_expression" | "pair" => self.last_value_in(node),
            "await" => {
                let pending = self.last_value_in(node);
                self.out.awaited(pending)
            }
            "yield" => self.yield_expression(node),
            "tuple" | "expression_list" => {
                let items = self.values_in(node);
                self.out.add(Expr::Tuple(items))
            }
            "list" | "set" | "dictionary" => self.display(node),
            "list_comprehension"
            | "set_comprehension"
            | "generator_expression"
            | "dictionary_comprehension" => self.comprehension(node),
            "boolean_operator" => self.boolean_operator(node),
            "conditional_expression" => self.conditional(node),
            "binary_operator" => self.binary_operator(node),
            "subscript" => self.subscript(node),
            "list_splat" if is_misplaced_star(node) => self.last_value_in(node),
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    pub(super) fn value_of(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        match node.field(field) {
            Some(child) => self.value(child),
            None => UNKNOWN,
        }
    }

    /// Gives `None`, having read nothing, for anything but a name or an attribute.
    pub(super) fn named_value(&mut self, node: Node<'t>) -> Option<NamedValue<'t>> {
        if is_misplaced_star(node) {
            return self.named_value(node.first()?);
        }
        if node.is("identifier") {
            let value = self.out.name(node, Space::ANY);
            return Some(NamedValue { value, name: node });
        }
        let name = node.field("attribute")?;
        let object = self.value_of(node, "object");
        let mut value = self.out.member(object, name.text(), Space::ANY);
        if name.text() == USER_MODEL_SETTING {
            value = self.user_model_setting(value);
        }
        Some(NamedValue { value, name })
    }

    /// What a loop over `items` yields.
    pub(super) fn element(&mut self, items: ExprId) -> ExprId {
        if items == UNKNOWN {
            return UNKNOWN;
        }
        let ways = WAYS_TO_ITERATE.map(|methods| self.out.through(items, methods));
        self.out.add(Expr::FirstFound(ways.into()))
    }

    fn values_in(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.children().map(|child| self.value(child)).collect()
    }

    fn last_value_in(&mut self, node: Node<'t>) -> ExprId {
        let mut last = UNKNOWN;
        for child in node.children() {
            last = self.value(child);
        }
        last
    }

    /// `[a, b]`, `{a, b}` or `{key: a}`.
    fn display(&mut self, node: Node<'t>) -> ExprId {
        let values = self.values_in(node);
        self.display_of(node, &values)
    }

    /// The type of a display whose children have these values.
    pub(super) fn display_of(&mut self, node: Node<'t>, values: &[ExprId]) -> ExprId {
        let mut items = Vec::new();
        for (child, &item) in node.children().zip(values) {
            // Most displays are tables of strings and numbers, which lead to no symbol.
            let written = child.field("value").unwrap_or(child);
            if !matches!(
                written.kind(),
                "string" | "integer" | "float" | "true" | "false"
            ) {
                items.push(item);
            }
        }
        let item = self.out.either(items);
        self.open_collection(node, item)
    }

    /// `name := value`.
    fn named_expression(&mut self, node: Node<'t>) -> ExprId {
        let value = self.value_of(node, "value");
        if let Some(name) = node.field("name") {
            self.assign(name, Assigned::new(value, node));
        }
        value
    }

    /// `with x as name` and `except X as name`.
    fn as_pattern(&mut self, node: Node<'t>) -> ExprId {
        let Some(subject) = node.first() else {
            return UNKNOWN;
        };
        let value = if node.parent().is("except_clause") {
            self.caught(subject)
        } else {
            let manager = self.value(subject);
            let entered = self.out.through(manager, &["__enter__"]);
            let entered_async = self.out.through(manager, &["__aenter__"]);
            self.out.add(Expr::FirstFound(vec![entered, entered_async]))
        };
        if let Some(alias) = node.field("alias") {
            self.assign(alias, Assigned::new(value, node));
        }
        value
    }

    /// An instance of an exception class, or of any in a tuple of them.
    fn caught(&mut self, classes: Node<'t>) -> ExprId {
        if !classes.is("tuple") {
            let class = self.value(classes);
            return self.out.instance(class);
        }
        let mut alternatives = Vec::new();
        for class in classes.children() {
            alternatives.push(self.caught(class));
        }
        self.out.either(alternatives)
    }

    fn yield_expression(&mut self, node: Node<'t>) -> ExprId {
        let mut item = match node.first() {
            Some(operand) => self.value(operand),
            None => NOTHING,
        };
        if node.has("from") {
            item = self.element(item);
        }
        self.frame.yields.push(item);
        UNKNOWN
    }

    fn comprehension(&mut self, node: Node<'t>) -> ExprId {
        // Its variables are local even in a module or a class, and are used before their clause.
        self.out.enter(ScopeKind::Hoisted);
        let was_function = std::mem::replace(&mut self.frame.is_function, true);
        for clause in node.children().skip(1) {
            self.visit(clause);
        }
        let item = self.value_of(node, "body");
        self.frame.is_function = was_function;
        self.out.leave();
        self.open_collection(node, item)
    }

    /// What a display or a comprehension makes. Anything may be added to it later, so `item` is
    /// only one of the things that it holds.
    fn open_collection(&mut self, node: Node<'t>, item: ExprId) -> ExprId {
        let with_anything = self.collection_of(node, UNKNOWN);
        if !item.is_known() {
            return with_anything;
        }
        let as_written = self.collection_of(node, item);
        self.out.either([as_written, with_anything])
    }

    /// Sets and generators count as lists.
    fn collection_of(&mut self, node: Node<'t>, item: ExprId) -> ExprId {
        if node.kind().starts_with("dictionary") {
            self.out.builtin("dict", vec![UNKNOWN, item])
        } else {
            self.out.builtin("list", vec![item])
        }
    }

    fn boolean_operator(&mut self, node: Node<'t>) -> ExprId {
        let left = self.value_of(node, "left");
        let right = self.value_of(node, "right");
        // `and` gives its left side only when that is false, and so of no further use.
        if node.has("and") {
            return right;
        }
        self.out.either([left, right])
    }

    /// `then if condition else otherwise`.
    fn conditional(&mut self, node: Node<'t>) -> ExprId {
        let parts: Vec<_> = node.children().collect();
        let [then, condition, otherwise] = parts[..] else {
            self.visit_children(node);
            return UNKNOWN;
        };
        self.narrow_where_true(condition, then.start()..then.end());
        let then = self.value(then);
        self.visit(condition);
        let otherwise = self.value(otherwise);
        self.out.either([then, otherwise])
    }

    fn binary_operator(&mut self, node: Node<'t>) -> ExprId {
        let left = self.value_of(node, "left");
        let right = self.value_of(node, "right");
        self.operation(node.field_text("operator"), left, right)
    }

    pub(super) fn operation(&mut self, operator: &str, left: ExprId, right: ExprId) -> ExprId {
        let method = match operator {
            "+" => "__add__",
            "-" => "__sub__",
            "/" => "__truediv__",
            "%" => "__mod__",
            "|" => "__or__",
            "&" => "__and__",
            _ => return UNKNOWN,
        };
        if left == UNKNOWN {
            return UNKNOWN;
        }
        let callee = self.out.member(left, method, Space::ANY);
        self.out.add(Expr::Call {
            callee,
            args: vec![right],
            type_args: Vec::new(),
        })
    }

    fn subscript(&mut self, node: Node<'t>) -> ExprId {
        let head = node.field_text("value");
        let is_builtin_type =
            BUILTIN_GENERICS.contains(&head) && self.out.bound(head, Space::ANY).is_none();
        if is_builtin_type || TYPE_CONSTRUCTORS.contains(&last_name(head)) {
            let instance = self.annotation(node);
            return self.out.add(Expr::ClassOf(instance));
        }
        let container = self.value_of(node, "value");
        self.visit_field(node, "subscript");
        if node.has("slice") {
            return container;
        }
        let item = self.out.through(container, &["__getitem__"]);
        let Ok(position) = node.field_text("subscript").parse() else {
            return item;
        };
        let nth = self.out.add(Expr::Nth(container, position));
        self.out.add(Expr::FirstFound(vec![nth, item]))
    }
}

/// The grammar may read `[*a.b()]` as if the star belonged to `a` alone.
fn is_misplaced_star(node: Node) -> bool {
    node.is("list_splat") && matches!(node.parent().kind(), "attribute" | "call" | "subscript")
}
