//! The toolchains of the languages that are indexed by name only.

use sliver_model::{Language, Result};

use super::{Description, Package, ProjectFiles, TestRun, Toolchain, test_commands::Invocation};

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
