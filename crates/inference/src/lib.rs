//! A client for the two calls of an OpenAI-compatible API that we use: embeddings and chat.
//!
//! It is the only crate that opens a connection, and it knows nothing of repositories.

mod address;
mod chat;
mod client;
mod embeddings;
mod failure;

pub use address::BaseUrl;
pub use client::{Client, Patience};
pub use failure::{Cause, Failure};
