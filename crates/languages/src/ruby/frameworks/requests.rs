//! What leads to a route: its `_path` and `_url` helpers, and the requests of tests.

use sliver_resolve::{CallSite, DefRef, Rule, Scan};

use super::{LIBRARIES, controller, routes::VERBS};
use crate::ruby::conventions::test_folder;

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

fn read(scan: &mut Scan) {
    let is_test = test_folder(&scan.unit().path).is_some();
    let mut requested = rustc_hash::FxHashSet::default();
    let calls: Vec<_> = scan.calls().collect();
    // A request comes after the helper in its arguments, and says more than that.
    for &call in calls.iter().rev() {
        if is_test && (VERBS.contains(&call.name) || call.name == "visit") {
            if let Some(target) = call.args.at(0) {
                requested.insert(target.id);
                request(scan, call);
            }
        } else if !requested.contains(&call.call.id)
            && let Some(name) = route_name(scan, call)
        {
            scan.request_by_name(call.place, None, name);
        }
    }
}

fn request<'w>(scan: &mut Scan<'_, 'w>, call: CallSite<'w>) -> Option<()> {
    let method = if call.name == "visit" {
        "get"
    } else {
        call.name
    };
    let target = scan.origin(call.args.at(0)?);
    if let Some(helper) = CallSite::of(target, call.place) {
        let name = route_name(scan, helper)?;
        scan.request_by_name(call.place, Some(method), name);
        scan.request_by_name(call.place, Some(method), &with_method(method, name));
        return Some(());
    }
    let url = scan.template(target);
    if url.starts_with('/') {
        scan.request(call.place, Some(method), &url);
        return Some(());
    }
    // The test of a controller names its actions: `get :index`.
    let (_, file) = scan.unit().path.split_once("/controllers/")?;
    let class = controller(scan, file.rsplit_once("_controller_")?.0)?;
    let action = scan.member(class, &url).and_then(DefRef::symbol)?;
    scan.runs(call.place, action, "action");
    Some(())
}

/// The name of a route that shares its helper with an earlier one. A link leads to that one alone.
pub fn with_method(method: &str, name: &str) -> String {
    format!("{method} {name}")
}

fn route_name<'w>(scan: &mut Scan<'_, 'w>, call: CallSite<'w>) -> Option<&'w str> {
    let name = call.name.strip_suffix("_path");
    let name = name.or(call.name.strip_suffix("_url"))?;
    let is_helper = scan.definition(call.callee).is_none()
        && call.receiver.is_none_or(|receiver| {
            let class = scan.class_of(receiver);
            class.is_none_or(|class| {
                !scan
                    .library_bases(class)
                    .iter()
                    .any(|base| base == "ActiveRecord.Base")
            })
        });
    is_helper.then_some(name)
}
