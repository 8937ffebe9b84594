//! What C# and its frameworks may use although no code names it.

use sliver_model::{Kind, Symbol, pattern};

use super::CSharp;
use crate::{
    liveness::{Declared, Liveness, has_modifier},
    loading::Loading,
};

impl Liveness for CSharp {
    fn is_visible(&self, declared: &Declared) -> bool {
        declared.owner.is_some_and(|it| it.kind == Kind::Interface)
            || has_modifier(declared.symbol, "public")
            || has_modifier(declared.symbol, "protected")
    }

    /// What hosts, middleware pipelines, message buses and design-time tools look for.
    fn is_entry_point(&self, declared: &Declared) -> bool {
        let hooks = pattern!(
            r"^(Main|Program|Startup\w*|Configure\w*|Create\w*HostBuilder|(Invoke|Handle|Consume)(Async)?|Application_\w+)$"
        );
        hooks.is_match(&declared.symbol.name)
    }

    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        // Generated code may be the other part, and scanning finds classes by their names.
        let is_open = |it: &Symbol| {
            has_modifier(it, "partial")
                || pattern!("(Controller|ViewComponent|Attribute)$").is_match(&it.name)
        };
        // A container may register every class that has some supertype.
        let has_supertype = symbol.kind.is_class_like() && symbol.signature.contains(':');
        // Queries, initializers, `await` and serializers call these by their pattern.
        let patterns = pattern!(
            r"^(Add|Cast|GetPinnableReference|GetResult|Group(By|Join)|Join|MoveNextAsync|(Order|Then)By(Descending)?|PrintMembers|Select(Many)?|ShouldSerialize\w+|Slice|Where|Append(Literal|Formatted))$"
        );
        // Extension methods are called without naming their class.
        let is_static_class = symbol.kind == Kind::Class && has_modifier(symbol, "static");
        symbol.kind == Kind::Property
            || is_static_class
            || has_supertype
            || has_modifier(symbol, "override")
            || is_open(symbol)
            || declared.owner.is_some_and(is_open)
            || patterns.is_match(&symbol.name)
    }

    fn inert_attributes(&self) -> &'static [&'static str] {
        &["MethodImpl", "Obsolete", "Pure"]
    }
}

impl Loading for CSharp {
    fn allows_circles(&self) -> bool {
        true
    }
}
