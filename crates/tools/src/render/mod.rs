//! The pieces that replies are written from. They know no tool.

pub mod annotations;
pub mod block;
pub mod closing;
pub mod cycle_list;
pub mod dependencies;
pub mod hits;
pub mod library;
mod list_query;
pub mod lists;
pub mod miss;
pub mod notes;
pub mod opening;
pub mod outline;
pub mod passages;
mod renderer;
pub mod route_list;
pub mod routes;
pub mod settled;
pub mod sites;
pub mod skeleton;
pub mod source;
pub mod symbols;
pub mod tests;
pub mod tree;
pub mod unused_list;
pub mod uses;
mod writer;

pub use renderer::{Render, Renderer};
pub use writer::ReplyWriter;
