//! The command line: its commands, the set-up of clients, and the hooks.

mod arguments;
mod commands;
mod doctor;
mod hook;
mod models;
mod pack;
mod progress;
mod setup;
mod streams;

use std::{iter, path::PathBuf};

use arguments::Arguments;
use clap::Parser;
use sliver_model::Error;
use streams::Output;

const SUCCESS: u8 = 0;

/// Where this copy of the package is, as only the launcher can tell.
pub struct Install {
    pub node: PathBuf,
    pub package: PathBuf,
    pub addon: PathBuf,
}

/// Runs a command line, without the program's name, and gives the exit code.
pub fn run(args: Vec<String>, install: &Install) -> u8 {
    sliver_engine::init_logging();
    let words = iter::once("contextsliver".to_owned()).chain(args);
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(message) => return print_usage(&message),
    };
    let mut out = Output::new();
    let outcome = Error::catch(|| commands::run(arguments, install, &mut out));
    let flushed = out.finish();
    match outcome.and(flushed) {
        Ok(()) => SUCCESS,
        // `export | head` is no failure.
        Err(_) if out.is_closed() => SUCCESS,
        Err(error) => {
            streams::report(&error);
            error.exit_code()
        }
    }
}

/// Prints the help, the version or a mistake in the arguments, and gives the exit code.
fn print_usage(message: &clap::Error) -> u8 {
    if let Err(error) = message.print() {
        tracing::debug!("cannot print the usage: {error}");
    }
    if message.use_stderr() {
        Error::Usage(message.to_string()).exit_code()
    } else {
        SUCCESS
    }
}
