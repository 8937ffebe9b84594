//! Matches a pattern against the text of the indexed files, in parallel.

use rayon::prelude::*;
use sliver_graph::read_indexed;
use sliver_model::{Cancellation, Error, RelPath, Result};
use sliver_store::File;
use sliver_workspace::Workspace;

use crate::{MatchedLine, PathFilter, Pattern, Retriever};

/// A copy of the matcher has to warm up again.
const MIN_FILES_PER_SCANNER: usize = 64;

#[derive(Default)]
pub(crate) struct Scan<'a> {
    /// The files that have a match, sorted by path.
    pub files: Vec<FileMatches<'a>>,
    /// The files that were not searched, because they changed after they were indexed.
    pub skipped: Vec<RelPath>,
}

pub(crate) struct FileMatches<'a> {
    pub file: &'a File,
    pub lines: Vec<MatchedLine>,
}

/// Threads that share one matcher contend for its scratch space, so each has a copy.
#[derive(Clone)]
struct Scanner {
    pattern: Pattern,
    buffer: Vec<u8>,
}

impl Scanner {
    fn matching_lines(&mut self, workspace: &Workspace, file: &File) -> Result<Vec<MatchedLine>> {
        if self.surely_lacks_match(workspace, file) {
            return Ok(Vec::new());
        }
        self.pattern.matching_lines(&read_indexed(workspace, file)?)
    }

    /// Most files have no match, and their bytes show that without being decoded or hashed. That
    /// holds for a file as long as its indexed text, with no CR or NUL, which decoding leaves as it is.
    fn surely_lacks_match(&mut self, workspace: &Workspace, file: &File) -> bool {
        let expected = file.bytes as usize;
        if self.buffer.len() <= expected {
            self.buffer.resize(expected + 1, 0);
        }
        // Any failure is left to the full read, which reports it.
        let read = sliver_workspace::read_start(
            &workspace.root().join(&*file.path),
            &mut self.buffer[..=expected],
        );
        let bytes = &self.buffer[..expected];
        read.is_ok_and(|length| length == expected)
            && memchr::memchr2(b'\r', 0, bytes).is_none()
            && !self.pattern.may_match(bytes)
    }
}

impl<'a> Retriever<'a> {
    pub(crate) fn scan(&self, pattern: &Pattern, filter: &PathFilter) -> Result<Scan<'a>> {
        let mut files: Vec<_> = self.graph.catalog().under("").collect();
        files.retain(|file| file.status.is_readable() && filter.takes(&file.path));
        let workspace = self.graph.workspace;
        let cancellation = Cancellation::current();
        let scan_file = |scanner: &mut Scanner, &file: &&'a File| {
            cancellation.check()?;
            let lines = scanner.matching_lines(workspace, file)?;
            Ok(FileMatches { file, lines })
        };
        let scanner = Scanner {
            pattern: pattern.clone(),
            buffer: Vec::new(),
        };
        let outcomes: Vec<Result<_>> = sliver_workspace::in_parallel(|| {
            let bundles = files.par_iter().with_min_len(MIN_FILES_PER_SCANNER);
            bundles.map_with(scanner, scan_file).collect()
        });
        let mut scan = Scan::default();
        for outcome in outcomes {
            match outcome {
                Ok(matches) if matches.lines.is_empty() => {}
                Ok(matches) => scan.files.push(matches),
                // A log that grows all the time would fail every retry too.
                Err(Error::Stale(path)) => scan.skipped.push(path),
                Err(error) => return Err(error),
            }
        }
        Ok(scan)
    }
}
