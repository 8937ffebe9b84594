//! The URLs that an argument may be, with a hole for each part that is not known.

use sliver_model::{Expr, pattern, route_path::HOLE};
use sliver_resolve::{CallSite, ExprRef, Scan};

use crate::script::frameworks::shared::values::call_behind;

/// How many values are looked at for one URL. A variable that is assigned from itself forms a circle.
const MAX_VALUES: usize = 24;

/// Looks through branches, `new URL(path)`, `path.replace(…)` and functions that make a URL.
pub fn urls_of<'w>(scan: &mut Scan<'_, 'w>, argument: ExprRef<'w>) -> Vec<String> {
    let mut urls = Vec::new();
    let mut pending = vec![argument];
    for _ in 0..MAX_VALUES {
        let Some(value) = pending.pop() else {
            break;
        };
        let value = scan.origin(value);
        if let Expr::Either(branches) = value.get() {
            pending.extend(branches.iter().rev().map(|&branch| value.at(branch)));
        } else if let Some(call) = call_behind(scan, value) {
            match call.name {
                "replace" | "toString" => pending.extend(call.receiver),
                "URL" | "Request" => pending.extend(call.args.at(0)),
                _ => match path_given_to(scan, &call) {
                    Some(path) => urls.push(format!("{HOLE}{path}")),
                    None => pending.extend(scan.returned_by(call.callee)),
                },
            }
        } else {
            urls.push(scan.template(value));
        }
    }
    urls.retain(|url| url != HOLE);
    urls.iter().map(|url| without_query(url)).collect()
}

/// A function such as `apiUrl("/items")` puts some base before its argument.
fn path_given_to<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<String> {
    let path = scan.template(call.args.at(0)?);
    path.starts_with('/').then_some(path)
}

/// What is appended to a whole segment is a query, as in `/items${search}`.
fn without_query(url: &str) -> String {
    let query = pattern!(r"([A-Za-z])(\{\})+$");
    query.replace(url, "$1").into_owned()
}
