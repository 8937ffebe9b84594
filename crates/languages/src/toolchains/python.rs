//! Python's packages, and its runners: pytest, Django's and unittest.

use sliver_model::{Language, Result, paths, pattern};
use toml::{Table, Value};

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    as_operand, libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const MANIFESTS: &[&str] = &[
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements.txt",
    "Pipfile",
];
const REQUIREMENTS: &[&str] = &[
    "requirements.txt",
    "requirements.in",
    "requirements/base.txt",
    "requirements/default.txt",
    "Pipfile",
];
/// Where else a project asks for pytest, or sets it up.
const TEST_SETTINGS: &[&str] = &[
    "pytest.ini",
    "tox.ini",
    "conftest.py",
    "requirements-dev.txt",
    "requirements_dev.txt",
    "dev-requirements.txt",
    "requirements-test.txt",
    "requirements/dev.txt",
    "requirements/local.txt",
    "requirements/test.txt",
];
const LIBRARIES: &[Library] = &[
    ("django", "Django"),
    ("djangorestframework", "Django REST framework"),
    ("fastapi", "FastAPI"),
    ("flask", "Flask"),
    ("litestar", "Litestar"),
    ("aiohttp", "aiohttp"),
    ("tornado", "Tornado"),
    ("streamlit", "Streamlit"),
    ("strawberry-graphql", "Strawberry"),
    ("sqlmodel", "SQLModel"),
    ("sqlalchemy", "SQLAlchemy"),
    ("flask-sqlalchemy", "SQLAlchemy"),
    ("alembic", "Alembic"),
    ("psycopg", "PostgreSQL"),
    ("psycopg2", "PostgreSQL"),
    ("psycopg2-binary", "PostgreSQL"),
    ("asyncpg", "PostgreSQL"),
    ("celery", "Celery"),
    ("django-rq", "RQ"),
    ("pydantic", "Pydantic"),
    ("torch", "PyTorch"),
    ("tensorflow", "TensorFlow"),
    ("jax", "JAX"),
    ("pandas", "pandas"),
    ("typer", "Typer"),
    ("click", "Click"),
];
const ENTRY_NAMES: &[&str] = &[
    "manage.py",
    "main.py",
    "__main__.py",
    "app.py",
    "server.py",
    "wsgi.py",
];
/// Further down, a file of such a name is some part's own.
const MAX_ENTRY_DEPTH: usize = 2;

pub struct Python;

impl Toolchain for Python {
    fn builds(&self, language: Language) -> bool {
        language == Language::Python
    }

    fn is_manifest(&self, name: &str) -> bool {
        MANIFESTS.contains(&name)
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let folder = package.folder;
        let project: Table = folder.text("pyproject.toml")?.parse().unwrap_or_default();
        let project = Value::Table(project);
        let required = requirements(folder, &project)?;
        let mut commands = Vec::new();
        if let Some(test) = package.test {
            let (runner, home) = runner(folder.files, test)?;
            let program = runner.program(home);
            match paths::below(home.path, folder.path) {
                Some("") | None => commands.push(program),
                Some(inner) => {
                    commands.push(format!("cd {} && {program}", quoted(&as_operand(inner))))
                }
            }
        }
        Ok(Description {
            libraries: libraries_among(LIBRARIES, |name| required.iter().any(|each| each == name)),
            entry_points: entry_points(package, &project),
            commands,
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        // Applications have a pyproject.toml too, but seldom a way to be built or a place in an index.
        let project = folder.text("pyproject.toml")?;
        let is_built = pattern!(r"(?m)^(\[build-system\]|classifiers\b)").is_match(&project);
        let is_kept_private =
            pattern!(r"Private ::|package(-mode)?\s*=\s*false").is_match(&project);
        if (is_built || folder.has("setup.py")) && !is_kept_private {
            return Ok(Offer::Everything.into());
        }
        Ok(Publication::default())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        let (runner, home) = runner(files, &run.path)?;
        let path = home.way_to(&run.path);
        let (file, separator) = match runner {
            Runner::Pytest => (path.to_owned(), "::"),
            Runner::Django | Runner::Unittest => {
                let module = paths::module_path(path).trim_end_matches(".py");
                (module.replace('/', "."), ".")
            }
        };
        let file = as_operand(&file);
        let mut selectors = Vec::new();
        for case in &run.cases {
            selectors.push(format!(
                "{file}{separator}{}",
                case.title().replace('.', separator)
            ));
        }
        if selectors.is_empty() {
            selectors.push(file);
        }
        Ok(Some(Invocation::new(
            home,
            runner.program(home),
            Style::Words,
            selectors,
        )))
    }
}

#[derive(Clone, Copy)]
enum Runner {
    Pytest,
    Django,
    Unittest,
}

impl Runner {
    fn program(self, home: Folder) -> String {
        let managers = [
            ("uv.lock", "uv run "),
            ("poetry.lock", "poetry run "),
            ("pdm.lock", "pdm run "),
            ("Pipfile", "pipenv run "),
        ];
        let manager = managers
            .iter()
            .find(|(lock, _)| home.nearest_with(&[lock]).is_some());
        // Unlike `pytest`, `python -m pytest` can import from the folder that it is run in.
        let arguments = match self {
            Self::Pytest => "-m pytest",
            Self::Django => "manage.py test",
            Self::Unittest => "-m unittest",
        };
        format!(
            "{}python {arguments}",
            manager.map_or("", |(_, prefix)| prefix)
        )
    }
}

/// The runner of a test file, and the folder to start it in.
fn runner<'a>(files: &'a dyn ProjectFiles, test: &'a str) -> Result<(Runner, Folder<'a>)> {
    let folder = Folder::of(files, test);
    let mut settings = String::new();
    for above in folder.upwards() {
        for name in MANIFESTS.iter().chain(TEST_SETTINGS) {
            settings += &above.text(name)?;
        }
    }
    let text = files.text(test)?;
    let is_for_pytest = text.contains("import pytest") || !text.contains("class ");
    if let Some(site) = folder.nearest_with(&["manage.py"])
        && site.text("manage.py")?.contains("django")
        && !pattern!(r"pytest[-_]django|\[(tool[.:])?pytest").is_match(&settings)
        && !is_for_pytest
    {
        return Ok((Runner::Django, site));
    }
    let is_home =
        |folder: &Folder| folder.has_any(&["pytest.ini", "manage.py"]) || folder.has_any(MANIFESTS);
    let home = folder
        .upwards()
        .find(is_home)
        .unwrap_or(Folder { files, path: "" });
    let has_pytest = settings.contains("pytest")
        || folder
            .nearest_with(&["pytest.ini", "conftest.py"])
            .is_some();
    if !has_pytest && !is_for_pytest && text.contains("unittest") {
        return Ok((Runner::Unittest, home));
    }
    Ok((Runner::Pytest, home))
}

/// The names of what a package needs in order to run, in lower case.
fn requirements(folder: Folder, project: &Value) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if let Some(Value::Array(listed)) = nested(project, &["project", "dependencies"]) {
        lines.extend(listed.iter().filter_map(Value::as_str).map(str::to_owned));
    }
    if let Some(Value::Table(listed)) = nested(project, &["tool", "poetry", "dependencies"]) {
        lines.extend(listed.keys().cloned());
    }
    for name in REQUIREMENTS {
        lines.extend(folder.text(name)?.lines().map(str::to_owned));
    }
    for name in ["setup.py", "setup.cfg"] {
        let text = folder.text(name)?;
        if let Some(list) =
            pattern!(r"(?s)install_requires\s*=(.*?)(\],?\n|\n\S|\z)").captures(&text)
        {
            lines.extend(list[1].split(['\n', ',']).map(str::to_owned));
        }
    }
    let names = lines
        .iter()
        .filter_map(|line| pattern!(r#"^[\s\["']*([\w.-]+)"#).captures(line));
    Ok(names
        .map(|name| name[1].to_lowercase().replace('_', "-"))
        .collect())
}

fn entry_points(package: &Package, project: &Value) -> Vec<String> {
    let folder = package.folder;
    let mut found = Vec::new();
    for keys in [&["project", "scripts"][..], &["tool", "poetry", "scripts"]] {
        let Some(Value::Table(scripts)) = nested(project, keys) else {
            continue;
        };
        for function in scripts.values().filter_map(Value::as_str) {
            let module = function
                .split(':')
                .next()
                .unwrap_or(function)
                .replace('.', "/");
            let spellings = ["", "src/"]
                .map(|top| [".py", "/__init__.py"].map(|end| format!("{top}{module}{end}")));
            let path = spellings
                .as_flattened()
                .iter()
                .find(|path| folder.has(path));
            found.extend(path.map(|path| folder.child(path)));
        }
    }
    let near_top = || {
        let sources = package.sources.iter().map(|file| file.path);
        sources.take_while(|path| folder.way_to(path).matches('/').count() <= MAX_ENTRY_DEPTH)
    };
    for path in near_top() {
        let beside = Folder::of(folder.files, path);
        let is_root_of_urls =
            paths::file_name(path) == "urls.py" && beside.has_any(&["wsgi.py", "asgi.py"]);
        let is_named_so = ENTRY_NAMES.contains(&paths::file_name(path));
        let is_first_of_name = found
            .iter()
            .all(|other| paths::file_name(other) != paths::file_name(path));
        if is_root_of_urls || is_named_so && is_first_of_name {
            found.push(path.to_owned());
        }
    }
    if found.is_empty() {
        let top_package = near_top().find(|path| paths::file_name(path) == "__init__.py");
        found.extend(top_package.map(str::to_owned));
    }
    found
}

fn nested<'a>(table: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(table, |table, key| table.get(key))
}
