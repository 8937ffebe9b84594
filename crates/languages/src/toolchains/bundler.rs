//! Ruby projects, with RSpec, minitest and the tests of Rails.

use sliver_model::{Kind, Language, Result, Symbol};

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    as_operand, libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const GEMS: &[Library] = &[
    ("rails", "Rails"),
    ("sinatra", "Sinatra"),
    ("sidekiq", "Sidekiq"),
];
/// What the top folder of a project has, if it has no Gemfile.
const OTHER_MARKS: &[&str] = &[".rspec", "Rakefile"];

pub struct Bundler;

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Rspec,
    Rails,
    Minitest,
}

impl Toolchain for Bundler {
    fn builds(&self, language: Language) -> bool {
        language == Language::Ruby
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == "Gemfile"
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let folder = package.folder;
        let gems = folder.text("Gemfile")?.replace('\'', "\"");
        let mut commands = Vec::new();
        if let Some(test) = package.test {
            match runner(folder, test)? {
                Runner::Rspec => commands.push(bundled(folder, "rspec")),
                Runner::Rails => commands.push("bin/rails test".to_owned()),
                Runner::Minitest if folder.has("Rakefile") => {
                    commands.push(bundled(folder, "rake test"));
                }
                Runner::Minitest => {}
            }
        }
        Ok(Description {
            libraries: libraries_among(GEMS, |name| gems.contains(&format!("gem \"{name}\""))),
            entry_points: Vec::from_iter(folder.first_of(&["config/routes.rb", "config.ru"])),
            commands,
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        let files = folder.files.files_in(folder.path);
        if files.iter().any(|path| path.ends_with(".gemspec")) {
            return Ok(Offer::Everything.into());
        }
        Ok(Publication::default())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        let beside = Folder::of(files, &run.path);
        let nearest = beside.nearest_with(&["Gemfile"]);
        let Some(folder) = nearest.or_else(|| beside.nearest_with(OTHER_MARKS)) else {
            return Ok(None);
        };
        let file = as_operand(folder.way_to(&run.path));
        // A class may also hold tests that are blocks, and so only its whole file runs them all.
        let is_method = |case: &Symbol| case.kind == Kind::Method;
        let mut methods: &[Symbol] = &[];
        if run.cases.iter().all(is_method) {
            methods = &run.cases;
        }
        Ok(Some(match runner(folder, &run.path)? {
            Runner::Rspec => Invocation::of_file(folder, bundled(folder, "rspec"), &run.path),
            Runner::Rails if methods.is_empty() => {
                Invocation::of_file(folder, "bin/rails test", &run.path)
            }
            Runner::Rails => {
                let place = |case: &Symbol| format!("{file}:{}", case.lines.first);
                let places = methods.iter().map(place).collect();
                Invocation::new(folder, "bin/rails test", Style::Words, places)
            }
            Runner::Minitest => minitest(folder, &file, methods),
        }))
    }
}

/// Ruby runs one file at a time.
fn minitest(folder: Folder, file: &str, methods: &[Symbol]) -> Invocation {
    let tests = if file.starts_with("spec/") {
        "spec"
    } else {
        "test"
    };
    let program = bundled(folder, &format!("ruby -Ilib -I{tests} {}", quoted(file)));
    let style = Style::Joined {
        before: "--name=/^(",
        between: "|",
        after: ")$/",
    };
    let pattern = |case: &Symbol| case.name.replace('?', "\\?");
    let names = methods.iter().map(pattern).collect();
    Invocation::new(folder, program, style, names)
}

fn runner(folder: Folder, test: &str) -> Result<Runner> {
    let way = folder.way_to(test);
    if way.starts_with("spec/") || way.ends_with("_spec.rb") && !way.starts_with("test/") {
        // Minitest has specs too.
        let setup = folder.text("Gemfile")? + &folder.text("spec/spec_helper.rb")?;
        let setup = setup.to_lowercase();
        if folder.has(".rspec") || setup.contains("rspec") || !setup.contains("minitest") {
            return Ok(Runner::Rspec);
        }
    }
    Ok(if folder.has("bin/rails") {
        Runner::Rails
    } else {
        Runner::Minitest
    })
}

fn bundled(folder: Folder, command: &str) -> String {
    if folder.has("Gemfile") {
        format!("bundle exec {command}")
    } else {
        command.to_owned()
    }
}
