//! Calls, their arguments, and references to functions.

use sliver_model::{EdgeKind, Expr, ExprId, Purpose, Signature, Space, TRAILING_LABEL, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, name_of};

/// The kinds of argument that are a lambda, or may give one.
const TYPED_BY_PLACE: &[&str] = &[
    "anonymous_function",
    "elvis_expression",
    "if_expression",
    "lambda_literal",
    "parenthesized_expression",
    "prefix_expression",
    "when_expression",
];
/// The methods of libraries that give an instance of the class which they are passed.
const FACTORIES: &[&str] = &[
    "create",
    "fromJson",
    "getBean",
    "getMapper",
    "mock",
    "readValue",
];
/// The grammar reads `a + b<T>()` as a call of `a + b`.
const MISREAD_AS_CALLEE: &[&str] = &[
    "additive_expression",
    "check_expression",
    "comparison_expression",
    "conjunction_expression",
    "disjunction_expression",
    "elvis_expression",
    "equality_expression",
    "infix_expression",
    "multiplicative_expression",
    "prefix_expression",
    "range_expression",
    "spread_expression",
];

/// A call whose arguments are being read.
struct Pending<'t> {
    id: ExprId,
    /// The name of the function, which labels its lambdas.
    name: &'t str,
    /// The class whose properties the labels of the arguments name, if they do.
    labelled_class: Option<ExprId>,
    /// The type that the call's own place asks for.
    context: ExprId,
    args: Vec<ExprId>,
}

impl Extractor {
    pub(super) fn call(&mut self, node: Node, expected: ExprId) -> ExprId {
        let (Some(mut target), Some(suffix)) = (node.first(), node.child("call_suffix")) else {
            self.visit_children(node);
            return UNKNOWN;
        };
        let mut suffixes = vec![suffix];
        // A lambda that follows a comment is read as a second call.
        if !suffix.has("value_arguments")
            && let Some(earlier) = target
                .child("call_suffix")
                .filter(|it| !it.has("annotated_lambda"))
            && let Some(inner) = target.first()
        {
            suffixes.insert(0, earlier);
            target = inner;
        }
        let target = self.last_operand(target);
        let id = self.out.reserve();
        let (callee, name) = self.callee(target, id);
        let mut call = Pending {
            id,
            name: name.map_or("", name_of),
            labelled_class: None,
            context: expected,
            args: Vec::new(),
        };
        if call.name.starts_with(char::is_uppercase) {
            call.labelled_class = Some(callee);
        } else if call.name == "copy" {
            call.labelled_class = Some(id);
        }
        let type_args = self.type_args(suffixes[0]);
        for suffix in suffixes {
            self.arguments(suffix, &mut call);
        }
        let args = call.args;
        let is_list = matches!(call.name, "arrayOf" | "listOf")
            && args.iter().all(|&it| self.out.is_text(it));
        let names_class = FACTORIES.contains(&call.name) && node.text().ends_with("::class.java)");
        let class = args.last().copied().filter(|_| names_class);
        let items = is_list.then(|| args.clone());
        self.out.set(
            id,
            Expr::Call {
                callee,
                args,
                type_args,
            },
        );
        if let Some(name) = name {
            self.name_site(EdgeKind::Calls, id, name);
        }
        match (items, class) {
            (Some(items), _) => self.out.listed(items, id),
            (_, Some(class)) => self.made_from_class(id, class),
            _ => id,
        }
    }

    /// The result of a call such as `retrofit.create(Api::class.java)`, if it is a library's.
    fn made_from_class(&mut self, call: ExprId, class: ExprId) -> ExprId {
        let instance = self.out.through(class, &["cast"]);
        let inferred = self.out.inferred([instance]);
        self.out.add(Expr::FirstFound(vec![call, inferred]))
    }

    fn last_operand<'t>(&mut self, mut node: Node<'t>) -> Node<'t> {
        while MISREAD_AS_CALLEE.contains(&node.kind())
            && let Some(last) = node.children().last()
        {
            let others: Vec<_> = node.children().filter(|&it| it != last).collect();
            match others[..] {
                [left, name] if node.is("infix_expression") => {
                    self.infix_call(left, name, None);
                }
                _ => others.into_iter().for_each(|operand| self.visit(operand)),
            }
            node = last;
        }
        node
    }

    /// What is called, and its name if it has one.
    fn callee<'t>(&mut self, target: Node<'t>, call: ExprId) -> (ExprId, Option<Node<'t>>) {
        if target.is("simple_identifier") {
            return (self.search(target, None, Purpose::Call(call)), Some(target));
        }
        if target.is("navigation_expression")
            && let Some(object) = target.first()
            && let Some(name) = target
                .child("navigation_suffix")
                .and_then(|it| it.child("simple_identifier"))
        {
            let receiver = self.qualifier_of(object, name);
            return (
                self.search(name, Some(receiver), Purpose::Call(call)),
                Some(name),
            );
        }
        (self.value(target), None)
    }

    /// `left name right`.
    pub(super) fn infix_call(&mut self, left: Node, name: Node, right: Option<Node>) -> ExprId {
        let receiver = self.value(left);
        let id = self.out.reserve();
        let callee = self.search(name, Some(receiver), Purpose::Call(id));
        let argument = match right {
            Some(right) => self.argument(right, name_of(name), id, 0),
            None => UNKNOWN,
        };
        self.out.set(
            id,
            Expr::Call {
                callee,
                args: vec![argument],
                type_args: Vec::new(),
            },
        );
        self.name_site(EdgeKind::Calls, id, name)
    }

    /// A call of a constructor that is known without a search, with the arguments in `node`.
    pub(super) fn construction(&mut self, class: ExprId, node: Node) -> ExprId {
        self.construction_with(class, Vec::new(), node)
    }

    pub(super) fn construction_with(
        &mut self,
        callee: ExprId,
        type_args: Vec<ExprId>,
        node: Node,
    ) -> ExprId {
        let mut call = Pending {
            id: self.out.reserve(),
            name: "",
            labelled_class: Some(callee),
            context: UNKNOWN,
            args: Vec::new(),
        };
        self.arguments(node, &mut call);
        let args = call.args;
        self.out.set(
            call.id,
            Expr::New {
                callee,
                args,
                type_args,
            },
        );
        call.id
    }

    fn arguments(&mut self, node: Node, call: &mut Pending) {
        for argument in node
            .child("value_arguments")
            .into_iter()
            .flat_map(Node::children)
        {
            let Some(expression) = argument.children().last() else {
                continue;
            };
            self.optional_value(argument.child("annotation"), UNKNOWN);
            let mut value = self.argument(expression, call.name, call.id, call.args.len());
            if argument.has("*") {
                value = self.out.spread(value);
            }
            if argument.has("=")
                && let Some(label) = argument.child("simple_identifier")
            {
                match call.labelled_class {
                    Some(class) => self.label_site(label, class, Space::LABEL),
                    None => self.out.explain(name_of(label)),
                }
                value = self.out.labelled(name_of(label), value);
            }
            call.args.push(value);
        }
        if let Some(trailing) = node.child("annotated_lambda")
            && let Some(lambda) = trailing.child("lambda_literal")
        {
            let label = trailing
                .child("label")
                .map_or(call.name, |it| it.text().trim_end_matches('@'));
            let expected = self
                .out
                .expected_within(call.id, call.args.len(), call.context);
            let value = self.lambda(lambda, label, expected);
            call.args.push(self.out.labelled(TRAILING_LABEL, value));
        }
    }

    fn argument(&mut self, node: Node, label: &str, call: ExprId, index: usize) -> ExprId {
        if !TYPED_BY_PLACE.contains(&node.kind()) {
            return self.value(node);
        }
        let expected = self.out.expected(call, index);
        if node.is("lambda_literal") {
            return self.lambda(node, label, expected);
        }
        self.value_expecting(node, expected)
    }

    /// The label of an argument is a use of the property that the parameter declares, if it does.
    pub(super) fn label_site(&mut self, label: Node, class: ExprId, space: Space) {
        let instance = self.out.instance(class);
        let property = self.out.member(instance, name_of(label), space);
        let parameter = self.out.shared(Expr::Local(UNKNOWN));
        let meaning = self.out.add(Expr::FirstFound(vec![property, parameter]));
        self.name_site(EdgeKind::References, meaning, label);
    }

    /// `owner::name`, or without a name, `owner::class`.
    pub(super) fn callable_reference(
        &mut self,
        owner: Option<ExprId>,
        name: Option<Node>,
    ) -> ExprId {
        let Some(name) = name.filter(|it| it.text() != "class") else {
            let instance = self.out.instance(owner.unwrap_or(UNKNOWN));
            return self.out.builtin("KClass", vec![instance]);
        };
        let named = self.search(name, owner, Purpose::Reference);
        self.name_site(EdgeKind::References, named, name);
        let result = self.out.call(named);
        let returns = self.out.add(Expr::FirstFound(vec![result, named]));
        self.out.function(Signature {
            returns,
            is_variadic: true,
            ..Signature::default()
        })
    }
}
