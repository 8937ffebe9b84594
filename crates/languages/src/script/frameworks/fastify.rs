//! Fastify: `app.get(path, options?, handler)`, `app.route({…})`, hooks, and plugins with prefixes.
//!
//! A plugin's routes belong to its first parameter, which `register` mounts.

use sliver_model::{
    SymbolId,
    wiring::{Endpoint, PathPart, Router, RouterSetup, Standing},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{
    fastify_autoload,
    shared::{
        routers::{Handlers, METHODS, Style, add_endpoint, method_of, mount, path_part},
        values::{
            call_behind, function_of, functions_of, is_object, option, promised_value, unrolled,
        },
    },
};

pub const RULE: Rule = Rule {
    libraries: &["fastify", "fastify-plugin", "@fastify/autoload"],
    read,
};

static STYLE: Style = Style {
    libraries: &["fastify"],
    makers: &["Fastify", "FastifyInstance", "fastify"],
    chained: &[
        "addHook",
        "after",
        "all",
        "decorate",
        "del",
        "delete",
        "get",
        "head",
        "options",
        "patch",
        "post",
        "put",
        "register",
        "route",
        "withTypeProvider",
    ],
    standing,
};

/// A `FastifyInstance` is nearly always a plugin's.
fn standing(library_path: &str) -> Standing {
    if library_path.contains("FastifyInstance") {
        Standing::Part
    } else {
        Standing::Application
    }
}

/// The hooks that run before a handler.
const HOOKS: &[&str] = &["onRequest", "preParsing", "preValidation", "preHandler"];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        match call.name {
            "register" => read_register(scan, &call),
            "route" => read_full_route(scan, &call),
            "addHook" => read_hook(scan, &call),
            name if METHODS.contains(&name) => read_short_route(scan, &call),
            _ => {}
        }
    }
    STYLE.follow_routers(scan);
    fastify_autoload::offer_plugin(scan);
}

fn read_short_route<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(path), Some(second)) = (call.args.at(0), call.args.at(1)) else {
        return;
    };
    let Some(router) = STYLE.receiver_of_route(scan, call) else {
        return;
    };
    let handler = match call.args.at(2) {
        None if is_object(scan, second) => scan.field(second, "handler"),
        third => third.or(Some(second)),
    };
    let handlers = handlers(scan, second, handler);
    let path = path_part(scan.text(path));
    let endpoint = Endpoint::new(call.place.line, router, method_of(call.name), path);
    add_endpoint(scan, endpoint, &handlers);
}

fn read_full_route<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(router) = STYLE.receiver(scan, call) else {
        return;
    };
    for arguments in unrolled(scan, call) {
        let [options] = arguments[..] else {
            continue;
        };
        // Express's `route` takes a path.
        if scan.text(options).is_some() {
            continue;
        }
        let url = scan
            .field(options, "url")
            .or_else(|| scan.field(options, "path"));
        let url = url.and_then(|url| scan.text(url));
        let handler = scan.field(options, "handler");
        let handlers = handlers(scan, options, handler);
        let methods = scan.field(options, "method").map(|it| scan.texts(it));
        for method in methods.unwrap_or(vec![None]) {
            let path = path_part(method.as_ref().and(url.clone()));
            let endpoint = Endpoint::new(call.place.line, router.clone(), method.as_deref(), path);
            add_endpoint(scan, endpoint, &handlers);
        }
    }
}

fn handlers<'w>(
    scan: &mut Scan<'_, 'w>,
    options: ExprRef<'w>,
    handler: Option<ExprRef<'w>>,
) -> Handlers {
    let hooks = HOOKS.iter().filter_map(|hook| scan.field(options, hook));
    let hooks: Vec<_> = hooks.collect();
    Handlers {
        last: Vec::from_iter(handler.and_then(|handler| function_of(scan, handler))),
        middleware: functions_of(scan, &hooks),
    }
}

fn read_hook<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    if let (Some(name), Some(hook)) = (call.args.at(0), call.args.at(1))
        && scan.text(name).is_some_and(|name| HOOKS.contains(&&*name))
        && let Some(router) = STYLE.receiver(scan, call)
    {
        let middleware = functions_of(scan, &[hook]);
        scan.wiring.routers.push(RouterSetup {
            middleware,
            ..RouterSetup::of(router)
        });
    }
}

fn read_register<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(parent) = STYLE.receiver(scan, call) else {
        return;
    };
    for arguments in unrolled(scan, call) {
        let (Some(&registered), options) = (arguments.first(), arguments.get(1).copied()) else {
            continue;
        };
        if fastify_autoload::is_loader(scan, registered) {
            fastify_autoload::load(scan, parent.clone(), options);
        } else if let Some(plugin) = Plugin::of(scan, registered) {
            let prefix = prefix_in(scan, options);
            plugin.mount(scan, parent.clone(), prefix);
        }
    }
}

pub fn prefix_in<'w>(scan: &mut Scan<'_, 'w>, options: Option<ExprRef<'w>>) -> PathPart {
    match option(scan, options, "prefix") {
        Some(written) => path_part(scan.text(written)),
        None => PathPart::EMPTY,
    }
}

pub struct Plugin {
    function: SymbolId,
    /// `fastify-plugin` makes a plugin share its parent's instance, and so ignore a prefix.
    takes_prefix: bool,
}

impl Plugin {
    fn of<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<Self> {
        // `register(import("./routes"))` is given a promise of the module.
        if let Some(module) = scan.module(promised_value(value).unwrap_or(value)) {
            let exported = scan.export(module, "default")?;
            return Self::of_definition(scan, exported);
        }
        Self::wrapped(scan, value).or_else(|| Self::plain(scan.definition(value)?))
    }

    pub fn of_definition<'w>(scan: &mut Scan<'_, 'w>, def: DefRef<'w>) -> Option<Self> {
        let value = ExprRef {
            unit: def.unit,
            id: def.get().value,
        };
        Self::wrapped(scan, value).or_else(|| Self::plain(def))
    }

    fn plain(def: DefRef) -> Option<Self> {
        Some(Self {
            function: def.symbol()?,
            takes_prefix: true,
        })
    }

    fn wrapped<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<Self> {
        let wrapper = call_behind(scan, value)?;
        if !scan.is_from(wrapper.callee, "fastify-plugin") {
            return None;
        }
        Some(Self {
            function: scan.symbol(wrapper.args.at(0)?)?,
            takes_prefix: option(scan, wrapper.args.at(1), "encapsulate").is_some(),
        })
    }

    pub fn mount(self, scan: &mut Scan, parent: Router, prefix: PathPart) {
        let prefix = if self.takes_prefix {
            prefix
        } else {
            PathPart::EMPTY
        };
        mount(scan, parent, prefix, Router::Parameter(self.function, 0));
    }
}
