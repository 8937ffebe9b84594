//! Django and its REST framework.

pub mod models;
mod patterns;
pub mod rest_routers;
mod rest_views;
pub mod settings;
pub mod urls;
mod view_sets;
mod views;
