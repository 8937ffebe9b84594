//! The classes that are registered with the service container or the pipeline, which makes and
//! runs them.

use sliver_model::Expr;
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

pub const RULE: Rule = Rule {
    libraries: &[],
    read,
};

const LIFETIMES: &[&str] = &["Scoped", "Singleton", "Transient"];
const OTHER_REGISTRATIONS: &[&str] = &[
    "AddDbContext",
    "AddDbContextFactory",
    "AddDbContextPool",
    "AddHttpClient",
];

/// A registration after which the framework calls some methods of the class.
struct Runner {
    registration: &'static str,
    methods: &'static [&'static str],
    rule: &'static str,
}

const RUNNERS: &[Runner] = &[
    Runner {
        registration: "AddHostedService",
        methods: &["ExecuteAsync", "StartAsync", "StopAsync"],
        rule: "hosted service",
    },
    Runner {
        registration: "UseMiddleware",
        methods: &["Invoke", "InvokeAsync"],
        rule: "middleware",
    },
    Runner {
        registration: "UseStartup",
        methods: &["Configure", "ConfigureServices"],
        rule: "startup",
    },
];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        let runner = RUNNERS.iter().find(|it| it.registration == call.name);
        if runner.is_none() && !is_registration(call.name) {
            continue;
        }
        let Some(class) = implementation(&call).and_then(|it| scan.class_of(it)) else {
            continue;
        };
        if let Some(symbol) = class.symbol() {
            scan.runs(call.place, symbol, "injection");
        }
        let Some(runner) = runner else { continue };
        for name in runner.methods {
            if let Some(method) = scan.member(class, name).and_then(|it| it.symbol()) {
                scan.runs(call.place, method, runner.rule);
            }
        }
    }
}

fn is_registration(name: &str) -> bool {
    let lifetime = name.trim_start_matches("Try").strip_prefix("Add");
    lifetime.is_some_and(|it| LIFETIMES.contains(&it.trim_start_matches("Keyed")))
        || OTHER_REGISTRATIONS.contains(&name)
}

/// The last type argument. A lone one that comes with a factory or an instance is only the service.
fn implementation<'w>(call: &CallSite<'w>) -> Option<ExprRef<'w>> {
    let Expr::Call {
        type_args, args, ..
    } = call.call.get()
    else {
        return None;
    };
    let has_lifetime = LIFETIMES.iter().any(|it| call.name.ends_with(it));
    if has_lifetime && type_args.len() == 1 && !args.is_empty() {
        return None;
    }
    Some(call.call.at(*type_args.last()?))
}
