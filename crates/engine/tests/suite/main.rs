//! Tests of the whole engine through [`sliver_engine::Project`], on real folders.

mod arguments;
mod failures;
mod fixtures;
mod hostile;
mod incremental;
mod large_inputs;
mod ledger;
mod long_files;
mod python_applications;
mod released;
mod replies;
mod search;
mod support;
