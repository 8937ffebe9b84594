//! Composer's packages, with PHPUnit or Pest.

use sliver_model::{Language, Result, paths, pattern};

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    as_operand, libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const MANIFEST: &str = "composer.json";
const CONFIGURATIONS: &[&str] = &["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
const LIBRARIES: &[Library] = &[
    ("laravel/framework", "Laravel"),
    ("symfony/framework-bundle", "Symfony"),
];
const PEST: &str = "vendor/bin/pest";
/// A pattern that PHPUnit matches against `Namespace\Class::method`.
const FILTER: Style = Style::Joined {
    before: r"--filter=/\b(",
    between: "|",
    after: r")\b/",
};

pub struct Composer;

impl Toolchain for Composer {
    fn builds(&self, language: Language) -> bool {
        language == Language::Php
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == MANIFEST
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let folder = package.folder;
        let manifest = folder.text(MANIFEST)?;
        Ok(Description {
            libraries: libraries_among(LIBRARIES, |name| manifest.contains(name)),
            entry_points: Vec::from_iter(folder.first_of(&["public/index.php", "index.php"])),
            commands: Vec::from_iter(runner(folder)?.map(str::to_owned)),
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        if pattern!(r#""type"\s*:\s*"project""#).is_match(&folder.text(MANIFEST)?) {
            return Ok(Publication::default());
        }
        Ok(Offer::Everything.into())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        // The packages of one repository often share the runner at its top.
        for folder in Folder::of(files, &run.path).upwards() {
            if folder.has(MANIFEST)
                && let Some(runner) = runner(folder)?
            {
                return Ok(Some(invocation(folder, runner, run)));
            }
        }
        Ok(None)
    }
}

fn runner(folder: Folder) -> Result<Option<&'static str>> {
    let manifest = folder.text(MANIFEST)?;
    let requires = |package: &str| manifest.contains(&format!("\"{package}\""));
    Ok(if requires("pestphp/pest") {
        Some(PEST)
    } else if requires("phpunit/phpunit") {
        Some("vendor/bin/phpunit")
    } else if requires("symfony/phpunit-bridge") {
        Some("vendor/bin/simple-phpunit")
    } else if folder.has_any(CONFIGURATIONS) {
        Some("vendor/bin/phpunit")
    } else {
        None
    })
}

/// Older versions of PHPUnit take one path and ignore the rest, so tests are chosen by name.
fn invocation(folder: Folder, runner: &str, run: &TestRun) -> Invocation {
    if runner == PEST {
        return Invocation::of_file(folder, runner, &run.path);
    }
    let mut selectors = Vec::new();
    for case in &run.cases {
        selectors.push(case.title().replace('.', "::"));
    }
    if !folder.has_any(CONFIGURATIONS) {
        // Nothing else tells it where the tests are.
        let path = quoted(&as_operand(folder.way_to(&run.path)));
        return Invocation::new(folder, format!("{runner} {path}"), FILTER, selectors);
    }
    if selectors.is_empty() {
        selectors.push(regex::escape(paths::stem(&run.path)));
    }
    for selector in &mut selectors {
        // The tests of an abstract class run under the names of its subclasses.
        if let Some((class, method)) = selector.split_once("::")
            && (!class.ends_with("Test") || class.starts_with("Abstract"))
        {
            *selector = method.to_owned();
        }
    }
    Invocation::new(folder, runner, FILTER, selectors)
}
