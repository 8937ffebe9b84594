//! The commands, the set-up of clients, and the hooks.

mod arguments;
mod commands;
mod doctor;
mod hook;
mod setup;

use std::{io::Write, path::PathBuf};

use arguments::Arguments;
use clap::Parser;
use sliver_model::{Error, Result};

/// Where this copy of the package is, as only the launcher can tell.
pub struct Install {
    pub node: PathBuf,
    pub package: PathBuf,
}

/// Runs a command line, without the program's name, and gives the exit code.
pub fn run(args: Vec<String>, install: &Install) -> u8 {
    let arguments =
        match Arguments::try_parse_from(["contextsliver".to_owned()].into_iter().chain(args)) {
            Ok(arguments) => arguments,
            Err(message) => {
                _ = message.print();
                return if message.use_stderr() {
                    Error::Usage(String::new()).exit_code()
                } else {
                    0
                };
            }
        };
    let mut out = Output {
        writer: std::io::BufWriter::new(std::io::stdout()),
        is_closed: false,
    };
    let outcome = Error::catch(|| commands::run(arguments, install, &mut out));
    match outcome.and(out.flush().map_err(|error| Error::stream("output", error))) {
        Err(error) if !out.is_closed => {
            _ = writeln!(std::io::stderr(), "contextsliver: {error}");
            error.exit_code()
        }
        _ => 0,
    }
}

/// Standard output, which remembers a reader that has gone: `export | head` is no failure.
struct Output {
    writer: std::io::BufWriter<std::io::Stdout>,
    is_closed: bool,
}

impl Output {
    fn noting<T>(&mut self, outcome: std::io::Result<T>) -> std::io::Result<T> {
        outcome
            .inspect_err(|error| self.is_closed |= error.kind() == std::io::ErrorKind::BrokenPipe)
    }

    fn line(&mut self, text: impl std::fmt::Display) -> Result<()> {
        writeln!(self, "{text}")
            .and_then(|()| self.flush())
            .map_err(|error| Error::stream("output", error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let outcome = self.writer.write(bytes);
        self.noting(outcome)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        let outcome = self.writer.flush();
        self.noting(outcome)
    }
}
