//! The side effects that calls into libraries are known to have.

/// Listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Database,
    Files,
    GlobalState,
    Network,
    Processes,
}

impl Effect {
    pub fn label(self) -> &'static str {
        match self {
            Self::Database => "database",
            Self::Files => "files",
            Self::GlobalState => "global state",
            Self::Network => "network",
            Self::Processes => "processes",
        }
    }

    /// The effect of calling the external name at this dotted path, if one is known.
    pub(super) fn of_call(path: &str) -> Option<Self> {
        for (effect, prefixes) in PREFIXES {
            if prefixes
                .split_whitespace()
                .any(|prefix| starts_with_whole(path, prefix))
            {
                return Some(*effect);
            }
        }
        None
    }
}

fn starts_with_whole(path: &str, prefix: &str) -> bool {
    path.strip_prefix(prefix)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

/// How the paths start that have each effect.
const PREFIXES: &[(Effect, &str)] = &[
    (
        Effect::Processes,
        "child_process execa subprocess multiprocessing os/exec os.system os.popen os.fork
         os.kill os.Exit process.exit process.kill sys.exit std.process ProcessBuilder
         System.exit",
    ),
    (
        Effect::Network,
        "http https http2 net tls dns dgram fetch axios undici ws WebSocket XMLHttpRequest
         requests httpx aiohttp urllib.request urllib3 socket smtplib grpc reqwest hyper std.net
         tokio.net java.net.http java.net.Socket okhttp3",
    ),
    (
        Effect::Database,
        "pg mysql mysql2 sqlite3 better-sqlite3 mongodb mongoose redis ioredis knex @prisma
         psycopg psycopg2 MySQLdb pymongo sqlalchemy database/sql rusqlite sqlx diesel java.sql",
    ),
    (
        Effect::Files,
        "fs fs-extra open shutil tempfile glob io.open os.open os.remove os.unlink os.rename
         os.replace os.mkdir os.makedirs os.rmdir os.listdir os.scandir os.walk os.stat os.chmod
         os.Open os.OpenFile os.Create os.ReadFile os.WriteFile os.Remove os.RemoveAll
         os.MkdirAll io/ioutil std.fs tokio.fs java.nio.file.Files java.io.FileInputStream
         java.io.FileOutputStream",
    ),
    (
        Effect::GlobalState,
        "os.environ.setdefault os.environ.update os.putenv os.chdir os.Setenv os.Chdir
         process.chdir localStorage sessionStorage std.env.set_var System.setProperty
         signal.signal",
    ),
];
