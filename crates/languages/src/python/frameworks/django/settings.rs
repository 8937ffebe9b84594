//! Django's settings: `settings.DEBUG` names the constant in the settings' module.

use sliver_model::{
    Expr, Kind,
    wiring::{Place, Router, RouterSetup, Standing},
};
use sliver_resolve::{DefRef, ExprRef, Rule, Scan};

use crate::python::modules::{ROOT_URLS_SETTING, main_settings};

pub const RULE: Rule = Rule {
    libraries: &["django"],
    read,
};

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    let mut folders_and_file = unit.path.rsplit('/').take(2);
    let is_settings = folders_and_file.any(|name| name.contains("settings"));
    for constant in unit.children(None) {
        if constant.get().name == ROOT_URLS_SETTING {
            read_root(scan, constant);
        }
        if is_settings
            && constant.get().kind == Kind::Constant
            && let Some(symbol) = constant.symbol()
        {
            scan.provides(&key(&constant.get().name), symbol);
        }
    }
    for site in &unit.bodies.sites {
        if let Some(name) = setting_name(scan, scan.expr(site.expr)) {
            let place = Place {
                from: unit.symbol(site.from),
                line: site.span.line,
            };
            scan.names_nearest(place, &key(name), "settings");
        }
    }
}

/// The `DEBUG` of `settings.DEBUG`.
pub fn setting_name<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<&'w str> {
    let Expr::Member(owner, name, _) = expr.get() else {
        return None;
    };
    if name.contains(char::is_lowercase) {
        return None;
    }
    let path = scan.library_path(expr.at(*owner))?;
    (path == "django.conf.settings").then_some(name.as_str())
}

/// The value of `settings.NAME`, if the main settings give it one.
pub fn setting_value<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<ExprRef<'w>> {
    let name = setting_name(scan, expr)?;
    match scan.in_package(&main_settings(), name)[..] {
        [setting] => Some(setting.value()),
        _ => None,
    }
}

fn read_root<'w>(scan: &mut Scan<'_, 'w>, setting: DefRef<'w>) {
    if let Some(module) = scan.text(setting.value())
        && let Some(module) = scan.import(&module)
        && let Some(patterns) = scan.export(module, "urlpatterns").and_then(DefRef::symbol)
    {
        scan.wiring.routers.push(RouterSetup {
            standing: Standing::Entry,
            ..RouterSetup::of(Router::Symbol(patterns))
        });
    }
}

fn key(name: &str) -> String {
    format!("setting:{name}")
}
