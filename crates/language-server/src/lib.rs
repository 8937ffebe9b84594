//! Asks the language servers that the person has named where a name is defined.
//!
//! [`LanguageServers`] lives as long as a root, and starts each server when it is first needed. One
//! call puts its questions through an [`Inquiry`], which keeps the time limit. What an answer means
//! for a symbol is for the graph to say.

mod ancestry;
mod answers;
mod connection;
mod documents;
mod failure;
mod inquiry;
mod launch;
mod locations;
mod positions;
mod precautions;
mod process;
mod servers;
mod session;
mod settings;

pub use failure::Failure;
pub use inquiry::Inquiry;
pub use servers::{Checked, LanguageServers};
pub use settings::{LanguageServerFlag, LanguageServerSettings};
