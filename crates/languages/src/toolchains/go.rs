//! Go modules, and `go test`.

use sliver_model::{Language, Result, paths, pattern};

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const LIBRARIES: &[Library] = &[
    ("gin-gonic/gin", "gin"),
    ("go-chi/chi", "chi"),
    ("labstack/echo", "Echo"),
    ("gofiber/fiber", "Fiber"),
    ("gorilla/mux", "gorilla/mux"),
    ("google.golang.org/grpc", "gRPC"),
    ("spf13/cobra", "Cobra"),
    ("charmbracelet/bubbletea", "Bubble Tea"),
    ("k8s.io/client-go", "Kubernetes"),
    ("gorm.io/gorm", "GORM"),
    ("entgo.io/ent", "ent"),
    ("jmoiron/sqlx", "sqlx"),
    ("jackc/pgx", "PostgreSQL"),
    ("lib/pq", "PostgreSQL"),
];
/// A file with more tests than this is run with its whole package, which is shorter to say.
const MAX_NAMED_TESTS: usize = 6;

pub struct Go;

impl Toolchain for Go {
    fn builds(&self, language: Language) -> bool {
        language == Language::Go
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == "go.mod"
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let manifest = package.folder.text("go.mod")?;
        let is_required = |name: &str| {
            let mut lines = manifest.lines();
            lines.any(|line| {
                line.contains(name) && !line.contains("// indirect") && !line.starts_with("module")
            })
        };
        let mut commands = Vec::new();
        if !manifest.is_empty() {
            commands = vec!["go build ./...".to_owned(), "go test ./...".to_owned()];
        }
        Ok(Description {
            libraries: libraries_among(LIBRARIES, is_required),
            entry_points: package.mains(),
            commands,
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        let manifest = folder.text("go.mod")?;
        // A module is fetched by its path, which then starts with a host.
        let has_host = pattern!(r#"(?m)^module\s+"?[\w-]+\."#).is_match(&manifest);
        // A program that has set some packages apart as internal means the others to be imported.
        let is_only_program =
            folder.has("main.go") && !folder.files.has_folder(&folder.child("internal"));
        if has_host && !is_only_program {
            return Ok(Offer::Everything.into());
        }
        Ok(Publication::default())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        let folder = Folder::of(files, &run.path);
        let module = folder
            .nearest_with(&["go.mod"])
            .unwrap_or(Folder { files, path: "" });
        let package = format!("./{}", module.way_to(paths::parent(&run.path)));
        let cases = if run.cases.is_empty() {
            &run.all_cases
        } else {
            &run.cases
        };
        // `-run` takes neither a benchmark nor the method of a suite.
        let can_name = cases
            .iter()
            .all(|case| case.title() == case.name && !case.name.starts_with("Benchmark"));
        let mut names = Vec::new();
        if can_name && cases.len() <= MAX_NAMED_TESTS {
            names.extend(cases.iter().map(|case| case.name.clone()));
        }
        let style = Style::Joined {
            before: "-run=^(",
            between: "|",
            after: ")$",
        };
        let program = format!("go test {}", quoted(&package));
        Ok(Some(Invocation::new(module, program, style, names)))
    }
}
