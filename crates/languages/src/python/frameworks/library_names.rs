//! Recognizes a library's classes and functions. A Python library offers each by several paths, so
//! only the package and the last name are compared.

use sliver_resolve::{CallSite, ExprRef, Scan, is_within};

/// Some names that any of some packages may have.
pub struct LibraryNames {
    pub packages: &'static [&'static str],
    pub names: &'static [&'static str],
}

impl LibraryNames {
    pub fn has_path(&self, path: &str) -> bool {
        self.names.contains(&last_name(path))
            && self.packages.iter().any(|package| is_within(path, package))
    }

    /// Whether an expression is one of these, or an instance or a subclass of one.
    pub fn has<'w>(&self, scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> bool {
        let paths = library_paths(scan, expr);
        paths.iter().any(|path| self.has_path(path))
    }

    /// The file's calls of these functions.
    pub fn calls<'w>(&self, scan: &mut Scan<'_, 'w>) -> Vec<CallSite<'w>> {
        let mut calls = scan.calls_named(self.names);
        calls.retain(|call| self.has(scan, call.callee));
        calls
    }

    /// The file's calls of these classes, and of the repository's subclasses of them.
    pub fn constructions<'w>(&self, scan: &mut Scan<'_, 'w>) -> Vec<CallSite<'w>> {
        let mut found = Vec::new();
        for call in scan.calls() {
            if call.name.starts_with(char::is_uppercase) && self.has(scan, call.callee) {
                found.push(call);
            }
        }
        found
    }
}

/// What a value is in its library, or for one of the repository's classes, what its bases are.
pub fn library_paths<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Vec<String> {
    match scan.class_of(expr) {
        Some(class) => scan.library_bases(class),
        None => scan.library_path(expr).into_iter().collect(),
    }
}

/// The `c` of `a.b.c`.
pub fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}
