//! PHP's rules for names.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{
    Php,
    extract::{GRAMMAR, blade},
};
use crate::naming::{Naming, Occurrence, Shape, Usage, ancestors, parameter_label};

const KEYWORDS: &str = "abstract and array as bool break callable case catch class clone const \
    continue declare default die do echo else elseif empty enddeclare endfor endforeach endif \
    endswitch endwhile eval exit extends false final finally float fn for foreach function global \
    goto if implements include include_once instanceof insteadof int interface isset iterable list \
    match mixed namespace never new null object or parent print private protected public readonly \
    require require_once return self static string switch throw trait true try unset use var void \
    while xor yield";

impl Naming for Php {
    fn tree<'t>(&self, language: Language, text: &'t str) -> Tree<'t> {
        if language == Language::Blade {
            GRAMMAR.parse(text, &blade::code_of(text))
        } else {
            GRAMMAR.parse(text, text.as_bytes())
        }
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        let parent = node.parent();
        if parent.is("variable_name") && !parent.parent().is("scoped_property_access_expression") {
            occurrence.usage = Usage::Variable;
            occurrence.follows = promoted_parameter(node, word).map(Node::end);
        } else if node.field_name() == "name" && parent.is("argument") {
            let arguments = parent.parent();
            occurrence.usage = parameter_label(arguments.parent(), arguments);
        } else if node.is("text") || node.is("program") {
            occurrence.usage = Usage::Text;
        }
    }

    /// A member may be called by a keyword.
    fn reserved_words(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::Method => "",
            Kind::Field | Kind::Property => "this",
            _ => KEYWORDS,
        }
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        shape.kind.is_callable() && name.starts_with("__")
    }

    fn shares_with_supertypes(&self, _member: &Def) -> bool {
        true
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    /// Autoloading finds a class by the name of its file.
    fn names_file_after_type(&self) -> bool {
        true
    }

    fn keeps_spaces_apart(&self) -> bool {
        true
    }
}

/// A parameter that declares a property is also a variable of its constructor.
fn promoted_parameter<'t>(variable: Node<'t>, word: &str) -> Option<Node<'t>> {
    let method = ancestors(variable).find(|outer| outer.is("method_declaration"))?;
    let parameters = method.items("parameters");
    let promoted = parameters.filter(|it| it.is("property_promotion_parameter"));
    let mut names = promoted.filter_map(|it| it.field("name"));
    names.find(|name| name.text().strip_prefix('$') == Some(word) && name.end() != variable.end())
}
