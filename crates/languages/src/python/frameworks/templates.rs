//! The templates that Python code names: in `render(…)`, in `template_name` and the like.

use std::collections::HashSet;

use sliver_model::{Expr, ExprId, Language};
use sliver_resolve::{DefRef, Rule, Scan};

use crate::html::templates::{LIBRARIES, name_template};

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

fn read(scan: &mut Scan) {
    let mut pages = scan.named_strings();
    pages.retain(|string| crate::detect(string.text, "") == Language::Html);
    if pages.is_empty() {
        return;
    }
    let arguments = template_arguments(scan);
    let holders: HashSet<_> = scan
        .definitions()
        .filter(|def| speaks_of_templates(&def.get().name))
        .filter_map(DefRef::symbol)
        .collect();
    for page in pages {
        // A name without a folder may as well be that of a file to write or to download.
        if page.text.contains('/')
            || arguments.contains(&page.expr.id)
            || holders.contains(&page.place.from)
        {
            name_template(scan, page.place, page.text);
        }
    }
}

/// The values that are given to a function or a keyword which speaks of templates.
fn template_arguments(scan: &Scan) -> HashSet<ExprId> {
    let mut values = HashSet::new();
    for call in scan.calls() {
        let takes_templates = speaks_of_templates(call.name);
        for argument in call.args.all() {
            let (label, value) = match argument.get() {
                Expr::Labelled(label, value) => (label.as_str(), *value),
                _ => ("", argument.id),
            };
            if takes_templates || speaks_of_templates(label) {
                values.insert(value);
            }
        }
    }
    values
}

fn speaks_of_templates(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("template") || name.starts_with("render") || name == "inclusion_tag"
}
