//! Maven and Gradle.

use sliver_model::{Language, Result, paths};

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    as_operand, libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const POM: &str = "pom.xml";
const MANIFESTS: &[&str] = &[
    POM,
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
];
const GRADLE_ROOTS: &[&str] = &["settings.gradle", "settings.gradle.kts", "gradlew"];
/// What a manifest holds if it builds a program, and not a library.
const APPLICATION_MARKS: &[&str] = &[
    "<packaging>war",
    "com.android.application",
    "mainClass",
    "quarkus-maven-plugin",
    "spring-boot-maven-plugin",
    "org.springframework.boot'",
    "org.springframework.boot\"",
];
const LIBRARIES: &[Library] = &[
    ("org.springframework.boot", "Spring Boot"),
    ("io.quarkus", "Quarkus"),
    ("io.micronaut", "Micronaut"),
    ("io.ktor", "Ktor"),
    ("com.android", "Android"),
    ("starter-data-jpa", "Spring Data JPA"),
    ("starter-security", "Spring Security"),
    ("hibernate-core", "Hibernate"),
    ("mybatis", "MyBatis"),
    ("thymeleaf", "Thymeleaf"),
    ("lombok", "Lombok"),
];

pub struct Jvm;

impl Toolchain for Jvm {
    fn builds(&self, language: Language) -> bool {
        matches!(language, Language::Java | Language::Kotlin)
    }

    fn is_manifest(&self, name: &str) -> bool {
        MANIFESTS.contains(&name)
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let folder = package.folder;
        let mut manifests = String::new();
        for name in MANIFESTS {
            manifests += &folder.text(name)?;
        }
        let mut commands = Vec::new();
        if folder.has(POM) {
            commands.extend(["package", "test"].map(|goal| format!("{} {goal}", maven(folder))));
        } else if folder.has_any(MANIFESTS) {
            commands.extend(["build", "test"].map(|task| format!("{} {task}", gradle(folder))));
        }
        Ok(Description {
            libraries: libraries_among(LIBRARIES, |name| manifests.contains(name)),
            entry_points: package.mains(),
            commands,
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        for name in MANIFESTS {
            let manifest = folder.text(name)?;
            if APPLICATION_MARKS.iter().any(|mark| manifest.contains(mark)) {
                return Ok(Publication::default());
            }
        }
        Ok(Offer::Everything.into())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        let Some(module) = Folder::of(files, &run.path).nearest_with(MANIFESTS) else {
            return Ok(None);
        };
        if module.has(POM) {
            Ok(Some(maven_invocation(module, run)))
        } else {
            Ok(Some(gradle_invocation(module, run)))
        }
    }
}

fn maven(folder: Folder) -> &'static str {
    if folder.has("mvnw") { "./mvnw" } else { "mvn" }
}

fn gradle(folder: Folder) -> &'static str {
    if folder.has("gradlew") {
        "./gradlew"
    } else {
        "gradle"
    }
}

fn maven_invocation(module: Folder, run: &TestRun) -> Invocation {
    let root = module
        .upwards()
        .filter(|folder| folder.has(POM))
        .last()
        .unwrap_or(module);
    let mut program = format!("{} test", maven(root));
    if root.path != module.path {
        // The modules that it needs are built too, and have none of these tests.
        let module = quoted(&as_operand(root.way_to(module.path)));
        program += &format!(" -pl {module} -am -Dsurefire.failIfNoSpecifiedTests=false");
    }
    let style = Style::Joined {
        before: "-Dtest=",
        between: ",",
        after: "",
    };
    Invocation::new(root, program, style, selectors(run, '#'))
}

fn gradle_invocation(module: Folder, run: &TestRun) -> Invocation {
    let root = module.nearest_with(GRADLE_ROOTS).unwrap_or(module);
    // A source set such as `src/integrationTest` is run by the task of its name.
    let source_set = module
        .way_to(&run.path)
        .strip_prefix("src/")
        .and_then(|rest| rest.split('/').next());
    let task = source_set
        .filter(|name| name.ends_with("Test"))
        .unwrap_or("test");
    let mut program = gradle(root).to_owned();
    if root.path != module.path {
        // A project's name need not be that of its folder.
        program += &format!(" -p {}", quoted(&as_operand(root.way_to(module.path))));
    }
    program += &format!(
        " {}",
        quoted(&format!(
            "{}{task}",
            if root.path == module.path { ":" } else { "" }
        ))
    );
    Invocation::new(
        root,
        program,
        Style::Repeated("--tests"),
        selectors(run, '.'),
    )
}

/// `Outer$Inner`, and a method after `separator`.
fn selectors(run: &TestRun, separator: char) -> Vec<String> {
    if run.cases.is_empty() {
        return vec![paths::stem(&run.path).to_owned()];
    }
    let mut selectors = Vec::new();
    for case in &run.cases {
        selectors.push(match case.title().rsplit_once('.') {
            Some((class, method)) if case.kind.is_callable() => {
                format!("{}{separator}{method}", class.replace('.', "$"))
            }
            _ => case.title().replace('.', "$"),
        });
    }
    selectors
}
