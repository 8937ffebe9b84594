//! Code that is named by its dotted path in a string, as in `MIDDLEWARE` or `patch("shop.cart.add")`.

use sliver_resolve::{DefRef, Rule, Scan};

pub const RULE: Rule = Rule {
    libraries: &["django", "flask", "fastapi", "celery", "rq"],
    read,
};

/// After its module, a path names a definition and at most one member of that.
const MAX_NAMES_IN_MODULE: usize = 2;

fn read(scan: &mut Scan) {
    for string in scan.named_strings() {
        // `shop.cart` may as well be the name of a route, a permission or a logger.
        let Some((before, last)) = string.text.rsplit_once('.') else {
            continue;
        };
        if !before.contains('.') && !last.starts_with(char::is_uppercase) {
            continue;
        }
        if let Some(named) = definition(scan, string.text).and_then(DefRef::symbol) {
            scan.names(string.place, named, "dotted name");
        }
    }
}

/// What `package.module.Class` or `package.module.Class.member` means in this file.
pub fn definition<'w>(scan: &mut Scan<'_, 'w>, dotted: &str) -> Option<DefRef<'w>> {
    let names: Vec<_> = dotted.split('.').collect();
    if !names.iter().all(|name| is_identifier(name)) {
        return None;
    }
    for in_module in 1..=MAX_NAMES_IN_MODULE.min(names.len() - 1) {
        let (module, inside) = names.split_at(names.len() - in_module);
        let Some(module) = scan.import(&module.join(".")) else {
            continue;
        };
        let outer = scan.export(module, inside[0])?;
        return match inside.get(1) {
            Some(member) if outer.get().kind.is_class_like() => scan.member(outer, member),
            Some(_) => None,
            None => Some(outer),
        };
    }
    None
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
