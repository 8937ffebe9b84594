//! The one error type, and the exit code of each kind.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use crate::RelPath;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NotFound(String),
    /// The policy forbids it.
    #[error("{0}")]
    Denied(String),
    /// Bad arguments, flags or settings.
    #[error("{0}")]
    Usage(String),
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    /// Input or output that is no file's: a pipe, a port, another program.
    #[error("{name}: {source}")]
    Stream { name: String, source: io::Error },
    /// Something that we rely on said no, such as git.
    #[error("{0}")]
    Failed(String),
    /// A database cannot be used now, though nothing shows that its file is damaged.
    #[error("cannot use {}: {detail}", path.display())]
    Database { path: PathBuf, detail: String },
    /// A database's file is proven to be damaged. The caller replaces it and tries again.
    #[error("{} is damaged: {detail}", path.display())]
    Corrupt { path: PathBuf, detail: String },
    /// A file changed between the sync and the reply. The caller syncs and tries again.
    #[error("{0} keeps changing while it is read; try again")]
    Stale(RelPath),
    #[error("the call was cancelled")]
    Cancelled,
    /// A fault of ours.
    #[error("unexpected failure: {0}")]
    Unexpected(String),
}

impl Error {
    pub fn file(path: impl AsRef<Path>, source: io::Error) -> Self {
        Self::File {
            path: path.as_ref().to_owned(),
            source,
        }
    }

    pub fn stream(name: impl Display, source: io::Error) -> Self {
        Self::Stream {
            name: name.to_string(),
            source,
        }
    }

    /// Whether the policy or the file system's permissions stand in the way.
    pub fn is_refusal(&self) -> bool {
        match self {
            Self::Denied(_) => true,
            Self::File { source, .. } | Self::Stream { source, .. } => matches!(
                source.kind(),
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem
            ),
            _ => false,
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::NotFound(_) => 1,
            Self::File { .. } | Self::Stream { .. } if self.is_refusal() => 3,
            Self::File { .. }
            | Self::Stream { .. }
            | Self::Failed(_)
            | Self::Database { .. }
            | Self::Corrupt { .. }
            | Self::Cancelled
            | Self::Stale(_) => 2,
            Self::Denied(_) => 3,
            Self::Unexpected(_) => 4,
            Self::Usage(_) => 64,
        }
    }

    /// Runs `work`, turning a panic into an error so that no request goes unanswered.
    pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(Self::Unexpected(message.unwrap_or("panic").to_owned()))
        })
    }
}
