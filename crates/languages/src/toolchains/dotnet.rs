//! .NET projects, and `dotnet test`.

use sliver_model::{Kind, Language, Result, paths, without_ordinal};

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    as_operand, libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const PACKAGES: &[Library] = &[
    ("Sdk.Web", "ASP.NET Core"),
    ("Microsoft.AspNetCore", "ASP.NET Core"),
    ("EntityFrameworkCore", "Entity Framework"),
];

/// What a project file holds if it builds a program, and not a library.
const APPLICATION_MARKS: &[&str] = &["Exe</OutputType>", "Sdk.Web", "Sdk.Worker"];

pub struct DotNet;

impl Toolchain for DotNet {
    fn builds(&self, language: Language) -> bool {
        language == Language::CSharp
    }

    fn is_manifest(&self, name: &str) -> bool {
        matches!(paths::extension(name), "sln" | "slnx" | "csproj")
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let folder = package.folder;
        let project = match projects_in(folder).first() {
            Some(path) => folder.files.text(path)?,
            None => String::new(),
        };
        Ok(Description {
            libraries: libraries_among(PACKAGES, |name| project.contains(name)),
            entry_points: Vec::from_iter(folder.first_of(&["Program.cs"])),
            commands: vec!["dotnet build".to_owned(), "dotnet test".to_owned()],
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        for path in projects_in(folder) {
            let project = folder.files.text(&path)?;
            if APPLICATION_MARKS.iter().any(|mark| project.contains(mark)) {
                return Ok(Publication::default());
            }
        }
        Ok(Offer::Everything.into())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        for folder in Folder::of(files, &run.path).upwards() {
            let projects = projects_in(folder);
            let Some(first) = projects.first() else {
                continue;
            };
            let mut program = "dotnet test".to_owned();
            // With several projects or solutions in a folder, it has to be told which is meant.
            let all = files.files_in(folder.path);
            if all.iter().filter(|path| self.is_manifest(path)).count() > 1 {
                let for_tests = projects
                    .iter()
                    .find(|path| paths::file_name(path).contains("Test"));
                let name = paths::file_name(for_tests.unwrap_or(first));
                program += &format!(" {}", quoted(&as_operand(name)));
            }
            let style = Style::Joined {
                before: "--filter=",
                between: "|",
                after: "",
            };
            return Ok(Some(Invocation::new(
                folder,
                program,
                style,
                selectors(run),
            )));
        }
        Ok(None)
    }
}

fn projects_in(folder: Folder) -> Vec<String> {
    let mut files = folder.files.files_in(folder.path);
    files.retain(|path| paths::extension(path) == "csproj");
    files
}

/// A filter with no operator takes each test whose full name contains it. The class of a case is
/// named without those around it, which runners join with a `+`.
fn selectors(run: &TestRun) -> Vec<String> {
    let is_whole_file = run.cases.is_empty();
    let cases = if is_whole_file {
        &run.all_cases
    } else {
        &run.cases
    };
    let mut selectors = Vec::new();
    for case in cases {
        let mut names = without_ordinal(&case.qualified).rsplit('.');
        let own = names.next().unwrap_or_default();
        let selector = match names.next() {
            _ if case.kind != Kind::Method => own.to_owned(),
            Some(class) if is_whole_file => class.to_owned(),
            Some(class) => format!("{class}.{own}"),
            None => own.to_owned(),
        };
        if !selectors.contains(&selector) {
            selectors.push(selector);
        }
    }
    if selectors.is_empty() {
        selectors.push(paths::stem(&run.path).to_owned());
    }
    selectors
}
