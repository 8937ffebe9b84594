//! What a card says of a function's behaviour, read off its text and its calls without a language model.

use sliver_model::{NameForm, Result, Symbol, Unresolved, pattern, shorten};

use crate::Graph;

const MAX_INVARIANTS: usize = 3;

/// External names, by how they start, and the effect that calling one has.
const EFFECTS: &[(&str, &[&str])] = &[
    (
        "processes",
        &[
            "child_process",
            "execa",
            "subprocess",
            "multiprocessing",
            "os/exec",
            "os.system",
            "os.popen",
            "os.fork",
            "os.kill",
            "os.Exit",
            "process.exit",
            "process.kill",
            "sys.exit",
            "std.process",
            "ProcessBuilder",
            "System.exit",
        ],
    ),
    (
        "network",
        &[
            "http",
            "https",
            "http2",
            "net",
            "tls",
            "dns",
            "dgram",
            "fetch",
            "axios",
            "undici",
            "ws",
            "WebSocket",
            "XMLHttpRequest",
            "requests",
            "httpx",
            "aiohttp",
            "urllib.request",
            "urllib3",
            "socket",
            "smtplib",
            "grpc",
            "reqwest",
            "hyper",
            "std.net",
            "tokio.net",
            "java.net.http",
            "java.net.Socket",
            "okhttp3",
        ],
    ),
    (
        "database",
        &[
            "pg",
            "mysql",
            "mysql2",
            "sqlite3",
            "better-sqlite3",
            "mongodb",
            "mongoose",
            "redis",
            "ioredis",
            "knex",
            "@prisma",
            "psycopg",
            "psycopg2",
            "MySQLdb",
            "pymongo",
            "sqlalchemy",
            "database/sql",
            "rusqlite",
            "sqlx",
            "diesel",
            "java.sql",
        ],
    ),
    (
        "files",
        &[
            "fs",
            "fs-extra",
            "open",
            "shutil",
            "tempfile",
            "glob",
            "io.open",
            "os.open",
            "os.remove",
            "os.unlink",
            "os.rename",
            "os.replace",
            "os.mkdir",
            "os.makedirs",
            "os.rmdir",
            "os.listdir",
            "os.scandir",
            "os.walk",
            "os.stat",
            "os.chmod",
            "os.Open",
            "os.OpenFile",
            "os.Create",
            "os.ReadFile",
            "os.WriteFile",
            "os.Remove",
            "os.RemoveAll",
            "os.MkdirAll",
            "io/ioutil",
            "std.fs",
            "tokio.fs",
            "java.nio.file.Files",
            "java.io.FileInputStream",
            "java.io.FileOutputStream",
        ],
    ),
    (
        "global state",
        &[
            "os.environ.setdefault",
            "os.environ.update",
            "os.putenv",
            "os.chdir",
            "os.Setenv",
            "os.Chdir",
            "process.chdir",
            "localStorage",
            "sessionStorage",
            "std.env.set_var",
            "System.setProperty",
            "signal.signal",
        ],
    ),
];

#[derive(Default)]
pub struct Behaviour {
    /// Guards and assertions, as short phrases.
    pub invariants: Vec<String>,
    pub effects: Vec<&'static str>,
    /// The dependencies that it calls into, by name.
    pub external: Vec<String>,
}

impl Graph<'_> {
    pub fn traits(&self, symbol: &Symbol) -> Result<Behaviour> {
        let mut traits = Behaviour::default();
        let calls = self.unresolved_within(symbol)?;
        for call in calls.iter().filter(|call| {
            call.kind == sliver_model::EdgeKind::Calls && call.form == NameForm::Bare
        }) {
            let (name, module) = (
                call.name.as_str(),
                match &call.outcome {
                    Unresolved::External { module } => module.as_str(),
                    _ => "",
                },
            );
            let path = if module.is_empty() {
                name.to_owned()
            } else {
                format!("{module}.{name}")
            };
            let starts = |prefix: &&str| {
                path.strip_prefix(*prefix).is_some_and(|rest| {
                    rest.is_empty() && !call.is_unknown() || rest.starts_with(['.', '/'])
                }) || ["open", "fetch"].contains(prefix) && path == *prefix
            };
            traits.effects.extend(
                EFFECTS
                    .iter()
                    .find(|(_, prefixes)| prefixes.iter().any(starts))
                    .map(|(effect, _)| effect),
            );
            traits.external.extend((!call.is_unknown()).then_some(path));
        }
        if symbol.kind.has_body() {
            let source = self.source(symbol.id.file())?;
            for line in symbol.lines.iter().take(500) {
                let text = source.line(line).trim();
                let above = (symbol.lines.first..line)
                    .rev()
                    .map(|above| source.line(above).trim())
                    .find(|above| !above.starts_with(['/', '#', '*']));
                traits.invariants.extend(
                    invariant(above.unwrap_or_default(), text)
                        .filter(|found| !traits.invariants.contains(found)),
                );
                traits.effects.extend(
                    pattern!(r"^(?:global |(?:globalThis|window|global|process\.env|os\.environ)[.\[][^ ]* = )")
                        .is_match(text)
                        .then_some("global state"),
                );
            }
        }
        traits.invariants.truncate(MAX_INVARIANTS);
        traits.effects.sort_unstable();
        traits.effects.dedup();
        traits.external.sort();
        traits.external.dedup();
        Ok(traits)
    }
}

fn invariant(above: &str, line: &str) -> Option<String> {
    let condition = |text: &str| {
        let condition = text
            .strip_prefix("if")?
            .strip_prefix([' ', '('])?
            .trim_end_matches([' ', '{', ':'])
            .trim();
        let condition = if text.starts_with("if(") || text.starts_with("if (") {
            condition.strip_suffix(')')?.trim_start_matches('(')
        } else {
            condition
        };
        (!condition.is_empty()).then(|| shorten(condition, 50))
    };
    if let Some(asserted) =
        pattern!(r"^(?:assert|debug_assert|invariant)!?[ (]([^,]+)").captures(line)
    {
        return Some(format!(
            "asserts {}",
            shorten(asserted[1].strip_suffix(");").unwrap_or(&asserted[1]), 50)
        ));
    }
    let thrown = pattern!(
        r"^(if.*?)? ?(?:(?:throw new|raise|return Err\() ?([A-Za-z_][.:0-9A-Za-z_]*)|(panic)!?\()"
    )
    .captures(line)?;
    let what = thrown.get(2).map_or("panics".to_owned(), |error| {
        format!("throws {}", error.as_str())
    });
    Some(
        condition(thrown.get(1).map_or(above, |guard| guard.as_str()))
            .map_or(what.clone(), |guard| format!("{what} if {guard}")),
    )
}

#[test]
fn reads_guards_in_several_languages() {
    for (above, line, expected) in [
        (
            "if (!user) {",
            "throw new AuthError('no');",
            Some("throws AuthError if !user"),
        ),
        (
            "",
            "if (n < 0) throw new RangeError()",
            Some("throws RangeError if n < 0"),
        ),
        (
            "if size <= 0:",
            "raise ValueError(size)",
            Some("throws ValueError if size <= 0"),
        ),
        (
            "",
            "assert len(items) > 0, 'empty'",
            Some("asserts len(items) > 0"),
        ),
        (
            "if err != nil {",
            "panic(err)",
            Some("panics if err != nil"),
        ),
        ("", "// we raise Errors here", None),
    ] {
        assert_eq!(invariant(above, line).as_deref(), expected);
    }
}
