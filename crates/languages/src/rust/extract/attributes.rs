//! Attributes: their arguments, the sites in them, and what they say about tests.

use sliver_model::{Attribute, DefId, Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, paths::last_segment, tokens::split_at_commas};

/// The compiler's own attributes whose arguments never name an item.
const WITHOUT_ITEMS: &[&str] = &[
    "allow", "cfg", "deny", "doc", "expect", "feature", "forbid", "inline", "repr", "warn",
];

/// The last segments of the attributes that make a function a test case.
const TEST_MARKS: &[&str] = &[
    "quickcheck",
    "rstest",
    "test",
    "test_case",
    "wasm_bindgen_test",
];

/// The `cfg` conditions that do not hold in a default build for a Unix system.
const UNUSUAL_BUILDS: &[&str] = &[
    "(loom)",
    "(miri)",
    "(not(feature = \"alloc\"))",
    "(not(feature = \"std\"))",
    "(not(unix))",
    "(target_arch = \"wasm32\")",
    "(target_os = \"windows\")",
    "(windows)",
];

impl Extractor {
    /// Gives a definition the attributes that stand above `node`.
    pub(super) fn attach_attributes(&mut self, def: DefId, node: Node) {
        for written in attributes_above(node) {
            let attribute = self.owned_by(def, |this| this.attribute(written));
            let def = self.out.def(def);
            def.is_test |= marks_test(written, def.kind);
            if matches!(&*attribute.name, "proc_macro" | "proc_macro_attribute") {
                def.space = def.space.or(Space::MACRO);
            }
            def.attributes.push(attribute);
        }
    }

    /// Reads the sites in the attributes above something that is not a definition.
    pub(super) fn visit_attributes(&mut self, node: Node) {
        for written in attributes_above(node) {
            self.attribute(written);
        }
    }

    pub(super) fn attribute(&mut self, written: Node) -> Attribute {
        let path = written.first().unwrap_or(written);
        let mut target = UNKNOWN;
        let mut args = Vec::new();
        if WITHOUT_ITEMS.contains(&path.text()) {
            self.explain_names(written);
        } else {
            target = self.referenced_path(path, Space::MACRO);
        }
        if let Some(value) = written.field("value") {
            args.push(self.argument(value));
        }
        if let Some(list) = written.field("arguments") {
            args = self.attribute_arguments(list);
        }
        Attribute {
            name: path.text().into(),
            target,
            args,
        }
    }

    fn attribute_arguments(&mut self, list: Node) -> Vec<ExprId> {
        let mut args = Vec::new();
        for tokens in split_at_commas(list) {
            args.push(self.attribute_argument(&tokens));
        }
        args
    }

    /// A word in lower case is taken as a setting of the attribute, unless it is a setting's value.
    fn attribute_argument(&mut self, tokens: &[Node]) -> ExprId {
        match *tokens {
            [key, equals, ref value @ ..] if equals.is("=") => {
                let value = self.read_tokens(value);
                self.out.labelled(key.text(), value)
            }
            [key, list] if is_setting(key) && list.is("token_tree") => {
                let nested = self.attribute_arguments(list);
                let nested = self.out.add(Expr::Tuple(nested));
                self.out.labelled(key.text(), nested)
            }
            [key] if is_setting(key) => self.out.labelled(key.text(), UNKNOWN),
            // The lints of a tool, such as `clippy::all`.
            [tool, ..] if matches!(tool.text(), "clippy" | "rustdoc") => UNKNOWN,
            _ => self.read_tokens(tokens),
        }
    }
}

/// The `attribute` nodes above an item, in the order in which they are written.
pub fn attributes_above(item: Node) -> Vec<Node> {
    let mut attributes = Vec::new();
    let mut previous = item.previous();
    while let Some(above) = previous {
        if above.is("attribute_item") {
            attributes.extend(above.first());
        } else if !above.is_comment() {
            break;
        }
        previous = above.previous();
    }
    attributes.reverse();
    attributes
}

pub fn is_for_unusual_build(item: Node) -> bool {
    attributes_above(item).iter().any(|attribute| {
        let condition = attribute.text().strip_prefix("cfg");
        condition.is_some_and(|condition| UNUSUAL_BUILDS.contains(&condition))
    })
}

fn is_setting(token: Node) -> bool {
    token.text().starts_with(char::is_lowercase)
}

fn marks_test(attribute: Node, kind: Kind) -> bool {
    let Some(path) = attribute.first() else {
        return false;
    };
    match kind {
        Kind::Function => TEST_MARKS.contains(&last_segment(path).text()),
        Kind::Module => {
            path.text() == "cfg" && attribute.field("arguments").is_some_and(requires_test)
        }
        _ => false,
    }
}

/// Whether a list of `cfg` conditions holds only under test, as `(all(test, unix))` does.
fn requires_test(conditions: Node) -> bool {
    let conditions = split_at_commas(conditions);
    conditions.iter().any(|condition| match condition[..] {
        [word] => word.text() == "test",
        [word, nested] => word.text() == "all" && requires_test(nested),
        _ => false,
    })
}
