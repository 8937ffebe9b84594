//! What several rules have in common.

pub mod file_routes;
pub mod middleware;
pub mod routers;
pub mod values;
