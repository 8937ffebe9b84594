use std::{fmt::Display, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Io(String),
    #[error("{0}")]
    Denied(String),
    /// Bad arguments, flags or settings.
    #[error("{0}")]
    Usage(String),
    /// A database that cannot be read. The caller replaces it and tries again.
    #[error("damaged database: {0}")]
    Damaged(String),
    /// A file changed between the sync and the reply. The caller syncs and tries again.
    #[error("{0} keeps changing while it is read; try again")]
    Stale(String),
    #[error("unexpected failure: {0}")]
    Unexpected(String),
}

impl Error {
    pub fn io(subject: impl Display, error: io::Error) -> Self {
        let message = format!("{subject}: {error}");
        match error.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Self::Denied(message)
            }
            _ => Self::Io(message),
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::NotFound(_) => 1,
            Self::Io(_) | Self::Damaged(_) | Self::Stale(_) => 2,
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
