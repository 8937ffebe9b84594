//! Names and members: `a`, `a.b` and `a["b"]`, which are what a site can be a use of.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, ModulePath, Space, Span, UNKNOWN, shorten};
use sliver_syntax::Node;

use super::{
    Script,
    nodes::{is_plain_string, name_span},
    streams::store_value,
};

/// A computed key, such as `[Symbol.iterator]`, is matched by this much of its text.
const MAX_COMPUTED_KEY_CHARS: usize = 60;

/// A name or a member that has no site yet.
pub struct Path {
    pub value: ExprId,
    /// The `c` of `a.b.c`.
    pub span: Span,
}

impl<'t> Script<'t> {
    /// Reads a name or a member whose value is taken.
    pub(super) fn reference(&mut self, node: Node<'t>) -> ExprId {
        if self.is_svelte
            && node.is("identifier")
            && let Some(value) = store_value(&mut self.out, node.text())
        {
            return value;
        }
        let path = self.path(node);
        self.out.site(EdgeKind::References, path.value, path.span)
    }

    /// Reads a node for which [`is_path`] holds, and leaves it to the caller to make its site.
    pub(super) fn path(&mut self, node: Node<'t>) -> Path {
        let name = node.field("property").or(node.field("index"));
        let span = name_span(name.unwrap_or(node));
        let value = if self.is_own_module(node) {
            self.out.explain(node.text());
            self.out.module(ModulePath::Own)
        } else if node.is("super") {
            self.value(node)
        } else if node.text() == "this.constructor" && self.is_in_class() {
            // Which class this is depends on the instance, so it names no one symbol.
            let class = self.out.add(Expr::ClassOf(self.frame.receiver.this));
            self.out.add(Expr::Local(class))
        } else if let Some(name) = name {
            let object = match node.field("object") {
                Some(object) => self.value_keeping_url(object, UNKNOWN),
                None => UNKNOWN,
            };
            self.out.member(object, name.unquoted(), Space::VALUE)
        } else {
            self.frame.reads_arguments |= node.text() == "arguments";
            self.out.name(node, Space::VALUE)
        };
        Path { value, span }
    }

    /// A constructor function may assign its own `constructor`, which is then an ordinary member.
    fn is_in_class(&self) -> bool {
        let class = self.frame.receiver.class;
        class.is_some_and(|class| self.out.interface.def(class).kind == Kind::Class)
    }

    /// The key of `object[key]`, if it is always the same, as a symbol that a module declares is.
    pub(super) fn constant_key(&self, node: Node<'t>) -> Option<Node<'t>> {
        let key = node.field("index")?;
        let is_constant = match key.kind() {
            "identifier" => matches!(
                self.out.bound(key.text(), Space::VALUE),
                Some(Expr::Def(_) | Expr::Member(..))
            ),
            "member_expression" => key.field_text("object") == "Symbol",
            _ => false,
        };
        is_constant.then_some(key)
    }

    /// Reads `object[index]`.
    pub(super) fn subscript(&mut self, node: Node<'t>) -> ExprId {
        let object = self.value_of(node, "object");
        let Some(index) = node.field("index") else {
            return UNKNOWN;
        };
        let exact = if let Ok(position) = index.text().parse() {
            self.out.add(Expr::Nth(object, position))
        } else if is_plain_string(index) {
            self.read_member(object, index)
        } else {
            self.value(index);
            self.out.member(object, &computed_name(index), Space::VALUE)
        };
        let any = self.out.through(object, &["__getitem__"]);
        self.out.add(Expr::FirstFound(vec![exact, any]))
    }

    /// Records a read of the member that `name` names, in quotes or not.
    pub(super) fn read_member(&mut self, object: ExprId, name: Node<'t>) -> ExprId {
        let member = self.out.member(object, name.unquoted(), Space::VALUE);
        self.out.site(EdgeKind::References, member, name_span(name))
    }

    /// Reads the expression in a member's name, if that is computed: `[key]`.
    pub(super) fn computed_key(&mut self, key: Node<'t>) {
        if key.is("computed_property_name") {
            self.visit_children(key);
        }
    }
}

/// Whether an expression ends in a written name.
pub fn is_path(node: Node) -> bool {
    match node.kind() {
        "identifier" | "member_expression" | "super" => true,
        "subscript_expression" => node.field("index").is_some_and(is_plain_string),
        _ => false,
    }
}

/// The name of the member that is declared as `[key]`.
pub fn computed_name(key: Node) -> String {
    format!("[{}]", shorten(key.text(), MAX_COMPUTED_KEY_CHARS))
}

#[test]
fn a_site_spans_its_name_alone() {
    let code = "import { a as b } from './m';\n(b.c as d.E)['f'](this.#g);";
    let sites = super::typescript(code).bodies.sites;
    let mut spans: Vec<_> = sites.iter().map(|site| site.span).collect();
    spans.sort_by_key(|span| span.start);
    let written: Vec<_> = spans
        .iter()
        .map(|span| &code[span.start as usize..span.end() as usize])
        .collect();
    assert_eq!(written, ["a", "./m", "b", "c", "d", "E", "f", "g"]);
}
