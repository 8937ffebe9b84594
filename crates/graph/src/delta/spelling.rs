//! Spells expressions of the facts, so that those of two versions of a file can be compared.

use sliver_model::{Def, Expr, ExprId, Interface, Signature};

/// Deeper than any type that people write.
const MAX_DEPTH: u32 = 8;

/// The signature as it is displayed or, if that is cut, as the facts have it.
pub(super) fn whole_signature(interface: &Interface, def: &Def) -> String {
    let is_function = matches!(
        interface.expr(def.value),
        Expr::Function(_) | Expr::Overloads(_)
    );
    if is_function && def.signature.ends_with('…') {
        return format!("{}{}", def.name, spell(interface, def.value, MAX_DEPTH));
    }
    def.signature.clone()
}

/// A type or a signature, in no language's own syntax. What is not written out gives nothing.
fn spell(interface: &Interface, id: ExprId, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        return String::new();
    };
    let one = |id: ExprId| spell(interface, id, depth);
    let all = |ids: &[ExprId], between: &str| {
        let spelt: Vec<_> = ids.iter().map(|&id| one(id)).collect();
        spelt.join(between)
    };
    match interface.expr(id) {
        Expr::Global(name, _) | Expr::Member(_, name, _) | Expr::TypeParam { name, .. } => {
            name.to_string()
        }
        Expr::Def(def) => interface.def(*def).name.to_string(),
        Expr::Alias(inner) | Expr::Local(inner) | Expr::ClassOf(inner) => one(*inner),
        Expr::Parameter { value, .. } | Expr::Typed { written: value, .. } => one(*value),
        Expr::FirstFound(ids) => ids.first().map(|&first| one(first)).unwrap_or_default(),
        Expr::Either(ids) => all(ids, " | "),
        Expr::Overloads(ids) => all(ids, "; "),
        Expr::Tuple(ids) => format!("[{}]", all(ids, ", ")),
        Expr::Type(name, args) if args.is_empty() => one(*name),
        Expr::Type(name, args) => format!("{}<{}>", one(*name), all(args, ", ")),
        Expr::Function(signature) => spell_signature(interface, signature, depth),
        Expr::Record(record) => {
            let fields = record
                .fields
                .iter()
                .map(|field| annotated(&field.name, &one(field.value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        _ => String::new(),
    }
}

fn spell_signature(interface: &Interface, signature: &Signature, depth: u32) -> String {
    let mut params = Vec::new();
    for param in &signature.params {
        let mark = if param.is_optional { "?" } else { "" };
        let name = format!("{}{mark}", param.name);
        params.push(annotated(&name, &spell(interface, param.value, depth)));
    }
    if let Some(last) = params.last_mut()
        && signature.is_variadic
    {
        last.insert_str(0, "...");
    }
    let head = format!("({})", params.join(", "));
    annotated(&head, &spell(interface, signature.returns, depth))
}

fn annotated(name: &str, written_type: &str) -> String {
    if written_type.is_empty() {
        return name.to_owned();
    }
    format!("{name}: {written_type}")
}
