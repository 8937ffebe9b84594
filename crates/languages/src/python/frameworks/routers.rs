//! Tells the routers of FastAPI and Flask from other values.

use sliver_model::{Expr, wiring::Router};
use sliver_resolve::{ExprRef, Scan};

use super::library_names::LibraryNames;

/// A framework's classes that hold routes.
pub struct RouterClasses {
    pub all: LibraryNames,
    /// Those whose paths start at the top.
    pub applications: LibraryNames,
}

impl RouterClasses {
    /// The router that a value is, or may be if it is a parameter without a type.
    pub fn router<'w>(&self, scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<Router> {
        if !self.all.has(scan, value) && !is_untyped_parameter(scan, value) {
            return None;
        }
        let router = scan.router(value, &[])?;
        // A loader of plugins passes the application where no rule sees it.
        if matches!(router, Router::Parameter(..))
            && (self.applications.has(scan, value) || parameter_name(scan, value) == Some("app"))
        {
            scan.application(router.clone());
        }
        Some(router)
    }
}

pub fn is_untyped_parameter<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> bool {
    matches!(scan.origin(value).get(), Expr::Parameter { .. })
        && scan.class_of(value).is_none()
        && scan.library_path(value).is_none()
}

fn parameter_name<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<&'w str> {
    let origin = scan.origin(value);
    let Expr::Parameter {
        function, index, ..
    } = origin.get()
    else {
        return None;
    };
    let Expr::Function(signature) = scan.definition(origin.at(*function))?.value().get() else {
        return None;
    };
    Some(&signature.params.get(*index as usize)?.name)
}
