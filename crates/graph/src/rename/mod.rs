//! Works out the edits that rename a symbol, and what they leave to the reader.
//!
//! Each whole-word occurrence of the name is judged by itself. The edited files are then resolved
//! again in memory, which shows whether each name still means what it did.

mod family;
mod judge;
mod named;
mod obstacles;
mod pasted;
mod searched;
mod second_opinion;
mod top_level;
mod trial;
mod trial_world;

use family::Family;
use named::Named;
pub use obstacles::Obstacle;
use searched::{Doubt, SearchedFile};
use sliver_model::{
    Confidence, EdgeKind, FileId, Kind, Language, Lines, Result, Symbol, SymbolId, paths,
};
use sliver_workspace::FileChange;

use crate::{
    Caveat, DefinitionFinder, Graph, Settled, UseSite, remainder::Subject, world::IndexWorld,
};

/// The edits of a rename. Nothing has been written.
#[derive(Default)]
pub struct Rename {
    pub changes: Vec<FileChange>,
    pub definition_count: usize,
    /// How many occurrences are edited, with the definitions.
    pub site_count: usize,
    /// Code that may mean the symbol, and is left as it is.
    pub possible: Vec<UseSite>,
    /// Strings, comments and prose that have the name, and are left as they are.
    pub mentions: Vec<UseSite>,
    pub caveats: Vec<Caveat>,
    pub settled: Settled,
}

/// The edits, or why there are none.
pub type Planned<T> = std::result::Result<T, Obstacle>;

impl Graph<'_> {
    pub fn rename(
        &self,
        symbol: &Symbol,
        to: &str,
        finder: &dyn DefinitionFinder,
    ) -> Result<Planned<Rename>> {
        let world = IndexWorld::new(self)?;
        let mut family = match Family::of(self, symbol, to)? {
            Ok(family) => family,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        if let Some(obstacle) = obstacles::find(&world, &mut family)? {
            return Ok(Err(obstacle));
        }
        let mut files = Vec::new();
        for id in family.files_with_name()? {
            let mut file = SearchedFile::read(&world, &family, id)?;
            judge::judge(&family, &mut file)?;
            files.push(file);
        }
        let settled = second_opinion::settle(&family, &mut files, finder)?;
        if let Some(obstacle) = obstacles::in_edits(&family, &files)? {
            return Ok(Err(obstacle));
        }
        if let Some(clash) = trial::settle(&world, &family, &mut files)? {
            return Ok(Err(clash));
        }
        let rename = self.collect(&family, &files)?;
        Ok(Ok(Rename { settled, ..rename }))
    }

    fn collect(&self, family: &Family, files: &[SearchedFile]) -> Result<Rename> {
        let mut rename = Rename {
            definition_count: family.members.len(),
            caveats: self.rename_caveats(family)?,
            ..Rename::default()
        };
        for file in files {
            let replacements = file.replacements(family);
            rename.site_count += file.words.iter().filter(|word| word.edit.is_some()).count();
            if !replacements.is_empty() {
                rename.changes.push(FileChange {
                    path: file.file.path.clone(),
                    hash: file.file.hash,
                    new_path: family.new_path(file.file.id),
                    replacements,
                });
            }
            for word in &file.words {
                let list = match word.doubt {
                    Some(Doubt::Possible) => &mut rename.possible,
                    Some(Doubt::Mention) => &mut rename.mentions,
                    None => continue,
                };
                list.push(self.place_at(file.file.id, word.line)?);
            }
            for &line in &file.broken_lines {
                rename.possible.push(self.place_at(file.file.id, line)?);
            }
        }
        rename.possible.extend(self.wired_by_name(family, files)?);
        rename
            .possible
            .extend(self.overrides_by_other_names(family)?);
        rename.possible.extend(pasted::places(family)?);
        rename.changes.sort_by(|a, b| a.path.cmp(&b.path));
        self.sort_sites(&mut rename.possible)?;
        self.sort_sites(&mut rename.mentions)?;
        Ok(rename)
    }

    /// The lines on which a framework finds the symbol by a word that is not edited, as pytest
    /// finds a fixture by a parameter.
    fn wired_by_name(&self, family: &Family, files: &[SearchedFile]) -> Result<Vec<UseSite>> {
        let mut sites = Vec::new();
        for member in &family.members {
            for edge in self.edges_to(member.symbol.id)?.iter() {
                if edge.confidence != Confidence::Rule {
                    continue;
                }
                let searched = files.iter().filter(|file| file.file.id == edge.file);
                let mut words = searched.flat_map(|file| &file.words);
                if words.any(|word| word.line == edge.line && word.edit.is_none()) {
                    sites.push(edge.into());
                }
            }
        }
        Ok(sites)
    }

    /// A Java getter implements a Kotlin property, so its name is made from that of the property.
    fn overrides_by_other_names(&self, family: &Family) -> Result<Vec<UseSite>> {
        let mut places = Vec::new();
        for Named { symbol, .. } in family.members.iter().filter(|it| it.is_member()) {
            for id in self.neighbours_in_hierarchy(symbol.id)? {
                let other = self.symbol(id)?;
                if other.language != symbol.language
                    && other.name != symbol.name
                    && !other.kind.is_class_like()
                {
                    places.push(self.place_at(id.file(), other.lines.first)?);
                }
            }
        }
        Ok(places)
    }

    fn rename_caveats(&self, family: &Family) -> Result<Vec<Caveat>> {
        let symbol = &family.members[0].symbol;
        let mut kept = Vec::new();
        if family.may_serve_library {
            kept.push(Caveat::LibraryBase);
        }
        if let Some(property) = family.naming.property_behind(&symbol.name) {
            let mut templates = Vec::new();
            for mentions in self.store.mentions(&property)? {
                let language = self.file(mentions.file)?.language;
                if language.is_text() && language != Language::Text {
                    templates.push(mentions.file);
                }
            }
            if !templates.is_empty() {
                kept.push(Caveat::AsProperty {
                    property,
                    templates,
                });
            }
        }
        let subject = Subject::current(self, symbol)?;
        for caveat in self.caveats(&subject, &self.users(symbol)?)? {
            match caveat {
                Caveat::Decorated if family.naming.is_dynamic() => kept.push(caveat),
                // In a dynamic language the types that may stand in for it are listed as possible.
                Caveat::OtherType if !family.naming.is_dynamic() && family.members.len() == 1 => {
                    kept.push(caveat);
                }
                Caveat::Unseen(mut files) => {
                    // What a parser stumbled over has been searched as text.
                    let is_read = |id| self.file(id).is_ok_and(|file| file.status.is_readable());
                    files.retain(|&id| !is_read(id));
                    if !files.is_empty() {
                        kept.push(Caveat::Unseen(files));
                    }
                }
                _ => {}
            }
        }
        Ok(kept)
    }

    fn place_at(&self, file: FileId, line: u32) -> Result<UseSite> {
        let around = self.enclosing(file, Lines::new(line, line))?;
        Ok(UseSite {
            from: match around.kind {
                Kind::Heading => SymbolId::of_file(file),
                _ => around.id,
            },
            file,
            line,
            kind: EdgeKind::References,
            via: None,
            wired_to: None,
            has_no_other_meaning: false,
        })
    }
}

/// The path of a file's neighbour that has the same extension.
fn with_stem(path: &str, stem: &str) -> String {
    let name = format!("{stem}.{}", paths::extension(path));
    paths::child(paths::parent(path), &name)
}
