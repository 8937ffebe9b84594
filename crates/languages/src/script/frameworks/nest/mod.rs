//! NestJS: controllers, and what an application puts before their paths.
//!
//! A controller does not know its application, so both go by the folder that holds their `src`. A
//! full path is the global prefix, the version, the module's path, the controller's and the method's.

mod application;
mod controllers;

use sliver_model::{
    Name,
    wiring::{Router, RouterSetup, Standing},
};
use sliver_resolve::{ExprRef, Rule, Scan};

use super::shared::values::one_or_many;

pub const RULE: Rule = Rule {
    libraries: &["@nestjs/common", "@nestjs/core"],
    read: |scan| {
        controllers::read(scan);
        application::read(scan);
    },
};

/// The parts of an application, each of which is a router.
#[derive(Clone, Copy)]
enum Part {
    /// All of it, inside the global prefix.
    Whole,
    /// What has no version of its own.
    Unversioned,
    /// What has one, if versions are part of paths.
    Versioned,
    /// The same, if versions are told by headers.
    VersionedByHeader,
}

impl Part {
    fn of(self, file: &str) -> Router {
        let part = match self {
            Self::Whole => "whole",
            Self::Unversioned => "unversioned",
            Self::Versioned => "versioned",
            Self::VersionedByHeader => "versioned-by-header",
        };
        Router::Named(Name::from(format!("nest {part} {}", project_of(file))))
    }
}

/// Until something mounts them, the paths of a project start at the top.
fn note_project(scan: &mut Scan) {
    let file = &scan.unit().path;
    scan.application(Part::Whole.of(file));
    scan.application(Part::Unversioned.of(file));
    for part in [Part::Versioned, Part::VersionedByHeader] {
        scan.wiring.routers.push(RouterSetup {
            standing: Standing::Alternative,
            ..RouterSetup::of(part.of(file))
        });
    }
}

fn project_of(file: &str) -> &str {
    if let Some((project, _)) = file.rsplit_once("/src/") {
        return project;
    }
    match file.split_once('/') {
        Some((top, _)) if top != "src" && top != "test" => top,
        _ => "",
    }
}

enum Version {
    /// It is served without one.
    Neutral,
    Known(String),
    Unknown,
}

fn versions<'w>(scan: &mut Scan<'_, 'w>, written: ExprRef<'w>) -> Vec<Version> {
    let mut versions = Vec::new();
    for item in one_or_many(scan, written) {
        versions.push(match scan.text(item) {
            Some(version) => Version::Known(version),
            None if scan.is_from(item, "@nestjs/common.VERSION_NEUTRAL") => Version::Neutral,
            None => Version::Unknown,
        });
    }
    versions
}
