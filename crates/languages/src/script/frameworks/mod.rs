//! The rules of frameworks, one in each file.

mod events;
mod express;
mod fastify;
mod fastify_autoload;
mod hono;
mod koa;
mod nest;
mod nest_messages;
mod next;
mod nuxt;
mod queues;
mod requests;
mod shared;
mod sveltekit;

pub use shared::values::promised_value;
use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[
    events::RULE,
    express::RULE,
    fastify::RULE,
    hono::RULE,
    koa::RULE,
    nest::RULE,
    nest_messages::RULE,
    next::RULE,
    nuxt::RULE,
    queues::RULE,
    requests::RULE,
    sveltekit::RULE,
];
