//! The Python libraries that we have declarations for.

use sliver_resolve::Library;

use crate::libraries::library;

pub static LIBRARIES: &[&Library] = &[
    library!(
        Python,
        "python/libraries/django_shortcuts.txt",
        ["django.shortcuts"]
    ),
    library!(
        Python,
        "python/libraries/pydantic.txt",
        ["pydantic", "pydantic.main", "pydantic.v1"]
    ),
];
