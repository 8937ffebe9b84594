//! The rules of frameworks, one in each file.

mod class_views;
mod depends;
mod django;
mod dotted_names;
mod fastapi;
mod flask;
mod flask_restful;
mod library_names;
mod pytest;
mod requests;
mod routers;
mod signals;
mod starlette;
mod tasks;
mod templates;

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[
    depends::RULE,
    django::models::RULE,
    django::rest_routers::RULE,
    django::settings::RULE,
    django::urls::RULE,
    dotted_names::RULE,
    fastapi::RULE,
    flask::RULE,
    flask_restful::RULE,
    pytest::RULE,
    requests::RULE,
    signals::RULE,
    starlette::RULE,
    tasks::RULE,
    templates::RULE,
];
