//! The templates that Python code names: in `render(…)`, in `template_name` and the like.

use sliver_model::{Expr, Language};
use sliver_resolve::{NamedString, Rule, Scan};

use crate::html::templates::{LIBRARIES, name_template};

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

fn read(scan: &mut Scan) {
    for string in scan.named_strings() {
        let is_page = crate::detect(string.text, "") == Language::Html;
        // A name without a folder may as well be that of a file to write or to download.
        if is_page && (string.text.contains('/') || is_given_as_template(scan, &string)) {
            name_template(scan, string.place, string.text);
        }
    }
}

/// Whether the call, the keyword or the variable that gets a string speaks of templates.
fn is_given_as_template(scan: &Scan, string: &NamedString) -> bool {
    for call in scan.calls() {
        for argument in call.args.all() {
            let is_given = match argument.get() {
                Expr::Labelled(label, value) => {
                    *value == string.expr.id && (is_telling(label) || is_telling(call.name))
                }
                _ => argument.id == string.expr.id && is_telling(call.name),
            };
            if is_given {
                return true;
            }
        }
    }
    scan.definitions()
        .any(|def| def.symbol() == Some(string.place.from) && is_telling(&def.get().name))
}

fn is_telling(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("template") || name.starts_with("render") || name == "inclusion_tag"
}
