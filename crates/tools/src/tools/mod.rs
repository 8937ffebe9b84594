//! One module for each tool: its `TOOL`, its `Args` with their `run`, and a result that renders.

pub mod blast;
pub mod context;
pub mod delta;
pub mod grep;
pub mod map;
pub mod memory;
pub mod read;
pub mod reindex;
pub mod rename;
pub mod search;
pub mod status;
pub mod task;
