//! Matches a pattern against the text of the indexed files, in parallel.

use rayon::prelude::*;
use sliver_graph::read_indexed;
use sliver_model::{Cancellation, Error, RelPath, Result};
use sliver_store::File;

use crate::{MatchedLine, PathFilter, Pattern, Retriever};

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

impl<'a> Retriever<'a> {
    pub(crate) fn scan(&self, pattern: &Pattern, filter: &PathFilter) -> Result<Scan<'a>> {
        let mut files: Vec<_> = self.graph.catalog().under("").collect();
        files.retain(|file| file.status.is_readable() && filter.takes(&file.path));
        let workspace = self.graph.workspace;
        let cancellation = Cancellation::current();
        let scan_file = |pattern: &mut Pattern, &file: &&'a File| {
            cancellation.check()?;
            let lines = pattern.matching_lines(&read_indexed(workspace, file)?)?;
            Ok(FileMatches { file, lines })
        };
        // Threads that share one matcher contend for its scratch space, so each has a copy.
        let outcomes: Vec<Result<_>> = sliver_workspace::in_parallel(|| {
            files
                .par_iter()
                .map_with(pattern.clone(), scan_file)
                .collect()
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
