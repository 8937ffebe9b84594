//! OpenAPI Generator's axios clients make a request in one function, and send it in another. The
//! first has `new URL(path, DUMMY_BASE_URL)`, and sets the `headers` of options that hold the method.

use std::collections::HashMap;

use sliver_model::{
    Expr, SymbolId,
    route_path::{self, HOLE},
};
use sliver_resolve::{CallSite, Scan};

use super::{clients::written_name, urls::urls_of};
use crate::script::frameworks::shared::values::as_written;

pub fn makes_url(call: &CallSite) -> bool {
    let base = call.args.at(1).filter(|_| call.name == "URL");
    base.and_then(|base| written_name(as_written(base))) == Some("DUMMY_BASE_URL")
}

/// `calls` are those for which [`makes_url`] holds.
pub fn read<'w>(scan: &mut Scan<'_, 'w>, calls: &[CallSite<'w>]) {
    if calls.is_empty() {
        return;
    }
    let methods = methods_by_function(scan);
    for call in calls {
        let method = methods.get(&call.place.from).map(String::as_str);
        for path in urls_of(scan, call.call) {
            scan.request(call.place, method, &route_path::join(HOLE, &path));
        }
    }
}

fn methods_by_function(scan: &mut Scan) -> HashMap<SymbolId, String> {
    let unit = scan.unit();
    let mut methods = HashMap::new();
    for site in &unit.bodies.sites {
        if let Expr::Member(options, name, _) = scan.expr(site.expr).get()
            && name == "headers"
            && let Some(written) = scan.field(scan.expr(*options), "method")
            && let Some(method) = scan.text(written)
        {
            methods.insert(unit.symbol(site.from), method);
        }
    }
    methods
}
