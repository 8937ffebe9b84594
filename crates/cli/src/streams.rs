//! The standard streams, which may be closed at any time without a panic.

use std::{
    fmt::Display,
    io::{self, BufWriter, Read, Stdout, Write},
};

use sliver_model::{Error, Result};
use sliver_workspace::decode;

/// Standard output, which remembers whether its reader has gone.
pub struct Output {
    writer: BufWriter<Stdout>,
    is_closed: bool,
}

impl Output {
    pub fn new() -> Self {
        Self {
            writer: BufWriter::new(io::stdout()),
            is_closed: false,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Prints a line at once.
    pub fn line(&mut self, text: impl Display) -> Result<()> {
        writeln!(self, "{text}").map_err(output_error)?;
        self.finish()
    }

    /// Prints what is still buffered.
    pub fn finish(&mut self) -> Result<()> {
        self.flush().map_err(output_error)
    }

    fn note(&mut self, error: &io::Error) {
        if error.kind() == io::ErrorKind::BrokenPipe {
            self.is_closed = true;
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer
            .write(bytes)
            .inspect_err(|error| self.note(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().inspect_err(|error| self.note(error))
    }
}

fn output_error(error: io::Error) -> Error {
    Error::stream("output", error)
}

pub fn read_input() -> Result<String> {
    let mut bytes = Vec::new();
    match io::stdin().read_to_end(&mut bytes) {
        Ok(_) => Ok(decode(&bytes)),
        Err(error) => Err(Error::stream("standard input", error)),
    }
}

pub fn report(error: &Error) {
    // If standard error is closed too, only the exit code is left to tell of the failure.
    _ = writeln!(io::stderr(), "contextsliver: {error}");
}
