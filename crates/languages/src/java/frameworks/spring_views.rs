//! The views that Spring's controllers name, and the routes that they redirect to.

use sliver_model::wiring::{Endpoint, Place, Router};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::spring::{annotation, is_springs};
use crate::html::thymeleaf::{LIBRARIES, name_view};

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    for returned in &unit.bodies.returns {
        let id = returned.from;
        if returns_views(scan, DefRef { unit, id }) {
            let place = Place {
                from: unit.symbol(Some(id)),
                line: returned.line,
            };
            view(scan, place, scan.expr(returned.value));
        }
    }
    for call in scan.calls_named(&["ModelAndView", "setViewName", "addViewController"]) {
        let Some(first) = call.args.at(0) else {
            continue;
        };
        if !is_springs(scan, call.callee) {
            continue;
        }
        if call.name == "addViewController" {
            view_controller(scan, &call, first);
        } else {
            view(scan, call.place, first);
        }
    }
}

/// With `@ResponseBody`, a string is the response itself.
fn returns_views<'w>(scan: &mut Scan<'_, 'w>, method: DefRef<'w>) -> bool {
    let Some(id) = method.get().parent else {
        return false;
    };
    let class = DefRef { id, ..method };
    annotation(scan, class, &["Controller"]).is_some()
        && annotation(scan, class, &["ResponseBody"]).is_none()
        && annotation(scan, method, &["ResponseBody", "ModelAttribute"]).is_none()
}

fn view<'w>(scan: &mut Scan<'_, 'w>, place: Place, name: ExprRef<'w>) {
    let name = scan.template(name);
    match name.split_once(':') {
        Some(("redirect", url)) => scan.request(place, Some("GET"), url),
        Some(("forward", url)) => scan.request(place, None, url),
        _ => name_view(scan, place, &name),
    }
}

/// A route that only shows a view, and has no handler.
fn view_controller<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, path: ExprRef<'w>) {
    let path = scan.path(Some(path));
    let endpoint = Endpoint::new(call.place.line, Router::Root, Some("GET"), path);
    scan.wiring.endpoints.push(endpoint);
}
