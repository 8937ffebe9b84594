//! The `doctor` command, which checks each part by using it, and says how to mend what fails.

mod language_servers;
mod probe;

use std::{
    env::consts::{ARCH, OS},
    path::Path,
};

use sliver_engine::{ModelCheck, Origin, Project, UserFlags, UserSettings};
use sliver_model::{Error, Result};
use sliver_tools::counted;
use sliver_workspace::find_root;

use crate::{Install, setup, streams::Output};

const MEND_INDEX: &str = "Mend what the message names, then run `contextsliver reindex --force`.";
const MEND_WATCHER: &str = "Answers stay fresh without it, but are slower on a large tree. \
                            `start --no-watch` stops trying.";
const MEND_STATE: &str =
    "Recover what you need with sqlite3's .recover, then delete the damaged copy.";
const MEND_SETTINGS: &str = "Mend that file or flag, or name another file with --settings.";
const MEND_MODEL: &str =
    "Check the server, the model's name and the key. Calls are answered without it.";
const MEND_CLIENTS: &str = "Run `contextsliver init`.";
const MEND_COMMAND: &str = "Run `contextsliver init` to point it at this install.";
const MEND_FILE: &str = "Mend the file, then run `contextsliver init`.";

pub fn run(
    root: Option<&Path>,
    flags: &UserFlags,
    install: &Install,
    out: &mut Output,
) -> Result<()> {
    let root = find_root(root)?;
    let mut report = Report { out, failures: 0 };
    let version = env!("CARGO_PKG_VERSION");
    let package = install.package.display();
    report.pass("addon", &format!("{version} for {OS}-{ARCH}, in {package}"))?;
    let settings = check_user_settings(flags, &root, &mut report)?;
    let watches = true;
    let project = Project::open_with(Some(&root), watches, settings)?;
    check_project(&project, &mut report)?;
    check_models(&project, &mut report)?;
    language_servers::check(&project, &mut report)?;
    check_clients(project.root(), &mut report)?;
    match report.failures {
        0 => Ok(()),
        count => Err(Error::Failed(format!("{} failed", counted(count, "check")))),
    }
}

/// Settings that cannot be read turn nothing on, and the other checks go on without them.
fn check_user_settings(
    flags: &UserFlags,
    root: &Path,
    report: &mut Report,
) -> Result<UserSettings> {
    let part = "user settings";
    let settings = match UserSettings::load(flags, root) {
        Ok(settings) => settings,
        Err(error) => {
            report.fail(part, &error.to_string(), MEND_SETTINGS)?;
            return Ok(UserSettings::default());
        }
    };
    if let Some(warning) = settings.warning() {
        report.fail(part, &warning, MEND_SETTINGS)?;
    } else if let Origin::File(file) = &settings.origin {
        report.pass(part, &file.to_string_lossy())?;
    }
    Ok(settings)
}

fn check_project(project: &Project, report: &mut Report) -> Result<()> {
    let health = match project.examine() {
        Ok(health) => health,
        Err(error) => return report.fail("index", &error.to_string(), MEND_INDEX),
    };
    report.pass("index", &health.contents)?;
    match &health.watcher {
        Ok(status) => report.pass("watcher", status)?,
        Err(problem) => report.fail("watcher", problem, MEND_WATCHER)?,
    }
    match health.warnings.first() {
        None => report.pass("state.db", "in use"),
        Some(warning) => report.fail("state.db", warning, MEND_STATE),
    }
}

fn check_models(project: &Project, report: &mut Report) -> Result<()> {
    for ModelCheck { part, outcome } in project.check_models() {
        match outcome {
            Ok(detail) => report.pass(part, &detail)?,
            Err(error) => report.fail(part, &error.to_string(), MEND_MODEL)?,
        }
    }
    Ok(())
}

fn check_clients(root: &Path, report: &mut Report) -> Result<()> {
    let entries = setup::entries(root);
    if entries.is_empty() {
        return report.fail("clients", "no client is set up", MEND_CLIENTS);
    }
    for setup::Entry { file, command } in entries {
        match command {
            Ok(command) => check_command(root, file, &command, report)?,
            Err(problem) => report.fail(file, &problem, MEND_FILE)?,
        }
    }
    Ok(())
}

fn check_command(root: &Path, file: &str, command: &[String], report: &mut Report) -> Result<()> {
    match probe::count_tools(root, command) {
        Ok(count) => report.pass(
            file,
            &format!("starts and lists {}", counted(count, "tool")),
        ),
        Err(problem) => report.fail(file, &problem, MEND_COMMAND),
    }
}

struct Report<'a> {
    out: &'a mut Output,
    failures: usize,
}

impl Report<'_> {
    fn pass(&mut self, part: &str, detail: &str) -> Result<()> {
        self.out.line(format!("ok   {part}: {detail}"))
    }

    fn fail(&mut self, part: &str, problem: &str, remedy: &str) -> Result<()> {
        self.failures += 1;
        self.out
            .line(format!("FAIL {part}: {problem}\n     {remedy}"))
    }
}
