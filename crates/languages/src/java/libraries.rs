//! The Java libraries that we have declarations for.

use sliver_resolve::Library;

pub static LIBRARIES: &[&Library] = &[];
