//! Turns chosen tests into as few shell commands as run them.

use sliver_model::{Language, RelPath, Result, Symbol};

use super::{Folder, ProjectFiles, TOOLCHAINS, as_operand, quoted};

/// Tests to run in one file.
#[derive(Clone)]
pub struct TestRun {
    pub path: RelPath,
    pub language: Language,
    /// Test cases, or classes or modules of them. With none, the whole file is meant.
    pub cases: Vec<Symbol>,
    /// All the test cases of the file, for a runner that cannot select a file.
    pub all_cases: Vec<Symbol>,
}

pub struct TestCommand {
    /// To be run in the root. There is none if the runner is unknown.
    pub line: Option<String>,
    /// What the line does not show, as targets: its files, or with no line the tests themselves.
    pub targets: Vec<String>,
}

/// A runner's command line for some tests of one file.
pub(super) struct Invocation {
    folder: String,
    /// Quoted already.
    program: String,
    style: Style,
    /// Not quoted yet.
    selectors: Vec<String>,
}

/// How a runner takes several selectors.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Words,
    /// Each after this option.
    Repeated(&'static str),
    /// As one word.
    Joined {
        before: &'static str,
        between: &'static str,
        after: &'static str,
    },
}

impl Invocation {
    pub fn new(
        folder: Folder,
        program: impl Into<String>,
        style: Style,
        selectors: Vec<String>,
    ) -> Self {
        Self {
            folder: folder.path.to_owned(),
            program: program.into(),
            style,
            selectors,
        }
    }

    /// For a runner that takes the path of a file.
    pub fn of_file(folder: Folder, program: impl Into<String>, path: &str) -> Self {
        let selectors = vec![as_operand(folder.way_to(path))];
        Self::new(folder, program, Style::Words, selectors)
    }

    fn can_join(&self, other: &Self) -> bool {
        self.folder == other.folder && self.program == other.program && self.style == other.style
    }

    fn join(&mut self, other: Self) {
        // With no selector a command runs everything, which covers the other's tests.
        if self.selectors.is_empty() || other.selectors.is_empty() {
            self.selectors.clear();
        } else {
            self.selectors.extend(other.selectors);
        }
    }

    fn line(&self) -> String {
        let mut words = vec![self.program.clone()];
        let each = self.selectors.iter().map(|selector| quoted(selector));
        match self.style {
            Style::Words => words.extend(each),
            Style::Repeated(option) => words.extend(each.map(|word| format!("{option} {word}"))),
            Style::Joined { .. } if self.selectors.is_empty() => {}
            Style::Joined {
                before,
                between,
                after,
            } => {
                let joined = self.selectors.join(between);
                words.push(quoted(&format!("{before}{joined}{after}")));
            }
        }
        let command = words.join(" ");
        if self.folder.is_empty() {
            return command;
        }
        // The subshell leaves the next command in the root too.
        format!("(cd {} && {command})", quoted(&as_operand(&self.folder)))
    }
}

/// The commands keep the order of `runs`, as far as joining them allows.
pub fn test_commands(files: &dyn ProjectFiles, runs: &[TestRun]) -> Result<Vec<TestCommand>> {
    let mut groups: Vec<(Invocation, Vec<&RelPath>)> = Vec::new();
    let mut without_runner = Vec::new();
    for run in runs {
        let Some(invocation) = invocation(files, run)? else {
            if run.cases.is_empty() {
                without_runner.push(run.path.to_string());
            }
            without_runner.extend(run.cases.iter().map(Symbol::public_id));
            continue;
        };
        match groups
            .iter_mut()
            .find(|(first, _)| first.can_join(&invocation))
        {
            Some((first, paths)) => {
                first.join(invocation);
                paths.push(&run.path);
            }
            None => groups.push((invocation, vec![&run.path])),
        }
    }
    let mut commands = Vec::new();
    for (invocation, mut paths) in groups {
        let line = invocation.line();
        let folder = Folder {
            files,
            path: &invocation.folder,
        };
        paths.retain(|path| !line.contains(folder.way_to(path)));
        commands.push(TestCommand {
            line: Some(line),
            targets: paths.iter().map(|path| path.to_string()).collect(),
        });
    }
    if !without_runner.is_empty() {
        commands.push(TestCommand {
            line: None,
            targets: without_runner,
        });
    }
    Ok(commands)
}

fn invocation(files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
    match TOOLCHAINS
        .iter()
        .find(|toolchain| toolchain.builds(run.language))
    {
        Some(toolchain) => toolchain.invocation(files, run),
        None => Ok(None),
    }
}
