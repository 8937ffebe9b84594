//! Attributes, such as `[HttpGet("{id}", Name = "Get")]`, and the tests that they mark.

use sliver_model::{Attribute, DefId, Expr, ExprId, Space};
use sliver_syntax::Node;

use super::{
    Extractor, operands,
    types::{simple_name, type_arg_nodes},
    word,
};

const SUFFIX: &str = "Attribute";
/// What NUnit and MSTest mark a test case with.
const TEST_ATTRIBUTES: &[&str] = &["Test", "TestCase", "TestCaseSource"];
/// Projects derive their own from these, such as `SkippableFact` and `DataTestMethod`.
const TEST_ATTRIBUTE_ENDINGS: &[&str] = &["Fact", "Theory", "TestMethod"];

impl Extractor {
    pub(super) fn annotate(&mut self, def: DefId, declaration: Node) {
        for node in attributes_of(declaration) {
            if let Some(attribute) = self.attribute(node) {
                self.out.def(def).attributes.push(attribute);
            }
        }
    }

    /// Reads the attributes of something that is no definition.
    pub(super) fn visit_attributes(&mut self, declaration: Node) {
        for node in attributes_of(declaration) {
            self.attribute(node);
        }
    }

    pub(super) fn attribute(&mut self, node: Node) -> Option<Attribute> {
        let written = node.field("name")?;
        let target = self.attribute_class(written);
        let mut args = Vec::new();
        for argument in node
            .child("attribute_argument_list")
            .into_iter()
            .flat_map(Node::children)
        {
            args.extend(self.attribute_argument(target, argument));
        }
        let name = word(simple_name(written));
        Some(Attribute {
            name: name.strip_suffix(SUFFIX).unwrap_or(name).into(),
            target,
            args,
        })
    }

    /// Marks a test case, and the class that groups it.
    pub(super) fn mark_if_test(&mut self, def: DefId) {
        let method = self.out.interface.def(def);
        let is_test = method.attributes.iter().any(|Attribute { name, .. }| {
            TEST_ATTRIBUTES.contains(&name.as_str())
                || TEST_ATTRIBUTE_ENDINGS.iter().any(|end| name.ends_with(end))
        });
        if let Some(class) = method.parent.filter(|_| is_test) {
            self.out.def(def).is_test = true;
            self.out.def(class).is_test = true;
        }
    }

    /// `[Cached]` means `CachedAttribute` if there is one.
    fn attribute_class(&mut self, written: Node) -> ExprId {
        let name = simple_name(written);
        let space = Space::TYPE.with_arity(type_arg_nodes(written).count());
        let mark = self.out.mark();
        let long = self.type_spelled(written, &format!("{}{SUFFIX}", word(name)), space);
        self.out.drop_sites_since(mark);
        let short = self.type_spelled(written, word(name), space);
        self.type_args(written);
        let class = self.out.add(Expr::FirstFound(vec![long, short]));
        self.out.reference(class, name)
    }

    fn attribute_argument(&mut self, class: ExprId, argument: Node) -> Option<ExprId> {
        let mut given = operands(argument).last()?;
        let mut label = argument.field("name");
        let mut is_property = argument.has("=");
        if given.is("assignment_expression") {
            (label, given, is_property) = (given.field("left"), given.field("right")?, true);
        }
        let value = self.with_text(given);
        let Some(label) = label else {
            return Some(value);
        };
        if is_property {
            let instance = self.out.instance(class);
            self.member_reference(instance, label);
        }
        Some(self.out.labelled(word(label), value))
    }
}

fn attributes_of(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = declaration
        .children()
        .take_while(|it| it.is("attribute_list"));
    lists
        .flat_map(Node::children)
        .filter(|it| it.is("attribute"))
}
