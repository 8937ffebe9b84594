//! The toolchains of the languages that are indexed by name only.

use sliver_model::{Language, Result};

use super::{
    Description, Folder, Library, Package, ProjectFiles, TestRun, Toolchain, libraries_among,
    test_commands::Invocation,
};

const GEMS: &[Library] = &[
    ("rails", "Rails"),
    ("sinatra", "Sinatra"),
    ("sidekiq", "Sidekiq"),
];

pub struct Bundler;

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
        let runner = package.test.and_then(|test| ruby_runner(folder, test));
        Ok(Description {
            libraries: libraries_among(GEMS, |name| gems.contains(&format!("gem \"{name}\""))),
            entry_points: Vec::from_iter(folder.first_of(&["config/routes.rb", "config.ru"])),
            commands: Vec::from_iter(runner.map(str::to_owned)),
        })
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        let Some(folder) = Folder::of(files, &run.path).nearest_with(&["Gemfile"]) else {
            return Ok(None);
        };
        let runner = ruby_runner(folder, &run.path);
        Ok(runner.map(|runner| Invocation::of_file(folder, runner, &run.path)))
    }
}

fn ruby_runner(folder: Folder, test: &str) -> Option<&'static str> {
    if folder.way_to(test).starts_with("spec/") {
        Some("bundle exec rspec")
    } else if folder.has("bin/rails") {
        Some("bin/rails test")
    } else {
        None
    }
}

pub struct Native;

impl Toolchain for Native {
    fn builds(&self, language: Language) -> bool {
        matches!(language, Language::C | Language::Cpp)
    }

    fn is_manifest(&self, name: &str) -> bool {
        matches!(name, "CMakeLists.txt" | "meson.build" | "configure.ac")
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let folder = package.folder;
        let commands: &[&str] = if folder.has("CMakeLists.txt") {
            &[
                "cmake -B build && cmake --build build",
                "ctest --test-dir build",
            ]
        } else if folder.has("meson.build") {
            &["meson setup build", "meson test -C build"]
        } else if folder.has("configure.ac") {
            &["autoreconf -i && ./configure && make"]
        } else if folder.has("Makefile") {
            &["make"]
        } else {
            &[]
        };
        Ok(Description {
            libraries: Vec::new(),
            entry_points: package.mains(),
            commands: commands.iter().map(|&command| command.to_owned()).collect(),
        })
    }

    /// Only the build knows which program a file of tests ends up in.
    fn invocation(&self, _: &dyn ProjectFiles, _: &TestRun) -> Result<Option<Invocation>> {
        Ok(None)
    }
}
