//! Finds the symbols, files and stack frames that a task names, in order to raise them.

use rustc_hash::FxHashMap;
use sliver_model::{Kind, Lines, Result, Role, Symbol, paths};
use sliver_store::{Catalog, File};

use super::{
    boosts::{Boost, Reason},
    frames::Frame,
    query::{CodeName, Query},
    weights,
};
use crate::Retriever;

/// A name with more meanings than this points at none of them.
const MAX_MEANINGS: usize = 12;
/// How many symbols of one name are loaded.
const MAX_LOADED: u32 = 400;
/// A dotted name may go on past its module, as `shop.mail.Outbox.send` does, so any of this many
/// last segments may be the file's name.
const FILE_NAME_SEGMENTS: usize = 3;
const WHOLE_FILE: Lines = Lines {
    first: 1,
    last: u32::MAX,
};

impl Retriever<'_> {
    pub(super) fn mention_boosts(&self, query: &Query) -> Result<Vec<Boost>> {
        let mut boosts = Vec::new();
        for name in &query.names {
            boosts.extend(self.name_boosts(name)?);
        }
        let named_files = NamedFiles::new(self.graph.catalog(), query);
        for path in &query.paths {
            let files = named_files.meant_by(path);
            let strength = weights::PATH_MENTION / files.len() as f32;
            for file in files {
                boosts.push(Boost {
                    file: file.id,
                    lines: WHOLE_FILE,
                    strength,
                    reason: Reason::Path,
                });
            }
        }
        // Frames in libraries and in the reporter's own code do not count towards the depth.
        let mut depth = 1.0_f32;
        for frame in &query.frames {
            let before = boosts.len();
            for file in named_files.meant_by(&frame.path) {
                boosts.extend(self.frame_boosts(frame, file, weights::FRAME / depth.sqrt())?);
            }
            if boosts.len() > before {
                depth += 1.0;
            }
        }
        Ok(boosts)
    }

    /// A name outlasts the edits that move a line, so the line only picks among namesakes, or
    /// stands in where no function has the name.
    fn frame_boosts(&self, frame: &Frame, file: &File, strength: f32) -> Result<Vec<Boost>> {
        let mut boosts = Vec::new();
        for symbol in self.graph.outline(file.id)?.iter() {
            if frame.function == Some(&symbol.name) {
                boosts.push(Boost::of_symbol(symbol, strength, Reason::Frame));
            }
        }
        let Some(line) = frame.line else {
            return Ok(boosts);
        };
        if boosts.is_empty() {
            let strength = strength * weights::FRAME_LINE;
            boosts.push(Boost::of_line(file.id, line, strength, Reason::Frame));
        } else if boosts.iter().any(|boost| boost.lines.contains(line)) {
            boosts.retain(|boost| boost.lines.contains(line));
        }
        Ok(boosts)
    }

    fn name_boosts(&self, name: &CodeName) -> Result<Vec<Boost>> {
        let meanings = self.meanings(&name.text)?;
        let mut boosts = Vec::new();
        if meanings.len() > MAX_MEANINGS {
            return Ok(boosts);
        }
        let mut strength = weights::MENTION;
        if name.is_in_title {
            strength *= weights::TITLE_MENTION;
        }
        strength /= (meanings.len() as f32).sqrt();
        for symbol in &meanings {
            if !symbol.kind.is_class_like() {
                boosts.push(Boost::of_symbol(symbol, strength, Reason::Name));
                continue;
            }
            let for_members = strength * weights::CLASS_MENTION;
            boosts.push(Boost::of_symbol(symbol, for_members, Reason::Name));
            // What a class does is often written in its base.
            for base in self.graph.supertypes(symbol)? {
                let strength = for_members * weights::BASE_MENTION;
                boosts.push(Boost::of_symbol(&base, strength, Reason::Name));
            }
        }
        Ok(boosts)
    }

    /// The symbols outside tests that agree with the longest end of a dotted name.
    fn meanings(&self, dotted: &str) -> Result<Vec<Symbol>> {
        let name = dotted.rsplit('.').next().unwrap_or(dotted);
        let mut symbols = self.store.symbols_named(name, MAX_LOADED)?;
        symbols.retain(|symbol| {
            symbol.name == name
                && !matches!(symbol.kind, Kind::Heading | Kind::Field)
                && symbol.role != Role::Test
        });
        let mut end = dotted;
        while !symbols
            .iter()
            .any(|symbol| symbol.full_title().ends_with(end))
        {
            let Some((_, shorter)) = end.split_once('.') else {
                return Ok(symbols);
            };
            end = shorter;
        }
        symbols.retain(|symbol| symbol.full_title().ends_with(end));
        Ok(symbols)
    }
}

/// The source files whose names occur in a query's paths, found in one pass over the catalog.
struct NamedFiles<'a> {
    by_stem: FxHashMap<&'a str, Vec<&'a File>>,
}

impl<'a> NamedFiles<'a> {
    fn new(catalog: &'a Catalog, query: &'a Query) -> Self {
        let mut by_stem = FxHashMap::<&str, Vec<&File>>::default();
        let frame_paths = query.frames.iter().map(|frame| &frame.path);
        for path in query.paths.iter().chain(frame_paths) {
            for stem in path.rsplit('/').take(FILE_NAME_SEGMENTS) {
                by_stem.insert(stem, Vec::new());
            }
        }
        if by_stem.is_empty() {
            return Self { by_stem };
        }
        for file in catalog.iter() {
            if !file.language.is_prose()
                && let Some(files) = by_stem.get_mut(paths::stem(&file.path))
            {
                files.push(file);
            }
        }
        Self { by_stem }
    }

    /// The files whose paths agree with the longest end of `path`.
    fn meant_by(&self, path: &str) -> Vec<&'a File> {
        let segments: Vec<_> = path.split('/').collect();
        for (index, stem) in segments.iter().enumerate().rev().take(FILE_NAME_SEGMENTS) {
            let Some(files) = self.by_stem.get(stem) else {
                continue;
            };
            let agreement = |file: &File| shared_folders(file, &segments[..index]);
            let best = files.iter().map(|file| agreement(file)).max().unwrap_or(0);
            // If folders are given and none agrees, it is some other project's file.
            if best > 0 || segments.len() == 1 {
                let agreeing = files.iter().copied().filter(|file| agreement(file) == best);
                return agreeing.take(MAX_MEANINGS).collect();
            }
            // A file at the root has no folder that could agree.
            let at_root = files.iter().find(|file| !file.path.contains('/'));
            if let Some(file) = at_root
                && index + 1 == segments.len()
            {
                return vec![file];
            }
        }
        Vec::new()
    }
}

/// How many of the last `folders` are the innermost folders of `file`.
fn shared_folders(file: &File, folders: &[&str]) -> usize {
    let own = paths::parent(&file.path).rsplit('/');
    own.zip(folders.iter().rev())
        .take_while(|(own, given)| own == *given)
        .count()
}
