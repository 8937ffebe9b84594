//! One module per tool. Each writes to the call's page and never counts tokens itself.

pub mod blast;
pub mod context;
pub mod delta;
pub mod map;
pub mod memory;
pub mod read;
pub mod search;
pub mod status;
pub mod task;
