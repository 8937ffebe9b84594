//! Imports a compiler's SCIP index, and lays its edges over our own while both of their files are unchanged.
//!
//! SCIP says which symbol each name means, but not whether it is called, so its occurrences are joined to our sites.

use std::path::Path;

use protobuf::Message;
use rustc_hash::FxHashMap;
use scip::types::{Document, Index, Occurrence, SymbolRole, occurrence::Typed_range};
use serde::{Deserialize, Serialize};
use sliver_model::{
    Confidence, Dependency, Edge, EdgeKind, Error, Expr, IndexStatus, Name, NameForm, Resolution,
    Result, Site, Unresolved, UnresolvedSite, hash, paths,
};
use sliver_resolve::{Unit, World};
use sliver_store::{Catalog, Store};
use sliver_workspace::read_text;

use crate::{Indexer, Refresh, resolving};

#[derive(Debug, Default)]
pub struct ScipReport {
    pub files: usize,
    pub edges: usize,
    pub external_calls: usize,
    /// Files that the index covers but that have changed since it was made.
    pub outdated: Vec<String>,
}

/// What the compiler says of one file.
#[derive(Serialize, Deserialize)]
struct Imported {
    hash: i64,
    sites: Vec<ImportedSite>,
}

#[derive(Serialize, Deserialize)]
struct ImportedSite {
    from: Option<sliver_model::DefId>,
    line: u32,
    kind: EdgeKind,
    name: Name,
    target: Target,
}

#[derive(Clone, Serialize, Deserialize)]
enum Target {
    /// The hash pins the file's text, and so the meaning of the index into its definitions.
    Symbol {
        path: String,
        hash: i64,
        def: sliver_model::DefId,
    },
    External(Name),
}

/// Stands for a file's whole text.
pub(crate) fn content_key(path: &str) -> Dependency {
    Dependency {
        key: hash(format!("content {path}")),
        names: 1,
    }
}

/// A document that matches the file as it is now, with its occurrences by line and name.
struct Matched<'i> {
    unit: Unit,
    hash: i64,
    document: &'i Document,
    names: FxHashMap<(u32, Name), Vec<&'i Occurrence>>,
}

impl Indexer {
    pub fn import_scip(&mut self, file: &Path) -> Result<ScipReport> {
        let bytes = std::fs::read(file).map_err(|error| Error::file(&file, error))?;
        let unusable =
            |why: &str| Error::Usage(format!("{} {why}. Nothing was changed", file.display()));
        let index = Index::parse_from_bytes(&bytes)
            .ok()
            .filter(|index| index.metadata.is_some())
            .ok_or_else(|| unusable("is not a SCIP index, or is damaged"))?;
        let (root, progress, mut report) = (
            self.root().to_owned(),
            self.progress.clone(),
            ScipReport::default(),
        );
        let outcome = self.refresh(Refresh::Swept, |store| {
            report = ScipReport::default();
            let matched = match_documents(&index, &root, store, &mut report)?;
            if matched.is_empty() {
                return Err(unusable(
                    "matches no file of this repository as it is now; it is from another project, or out of date",
                ));
            }
            store.begin_write()?;
            import(&matched, store, &mut report)?;
            resolving::resolve_dirty(store, &progress)?;
            store.add_to_counter("changes", 1)?;
            store.commit()
        });
        self.release();
        outcome.map(|_| report)
    }
}

/// The line, from 1, and the text of an occurrence.
fn spelled<'t>(
    occurrence: &Occurrence,
    lines: &[&'t str],
    encoding: i32,
) -> Option<(u32, &'t str)> {
    let (line, start, end) = match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(range)), _) => {
            (range.line, range.start_character, range.end_character)
        }
        (None, &[line, start, end]) => (line, start, end),
        _ => return None,
    };
    let text = lines.get(usize::try_from(line).ok()?)?;
    // An unstated encoding is most often that of scip-typescript: UTF-16.
    let width = |c: char| {
        [c.len_utf16(), c.len_utf8(), c.len_utf16(), 1]
            .get(encoding as usize)
            .copied()
            .unwrap_or(1) as i32
    };
    let offset = |column: i32| {
        let mut left = column;
        let is_reached = |&(_, c): &(usize, char)| {
            left -= width(c);
            left < 0
        };
        text.char_indices()
            .find(is_reached)
            .map_or(text.len(), |(at, _)| at)
    };
    Some((line as u32 + 1, text.get(offset(start)..offset(end))?))
}

fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

fn match_documents<'i>(
    index: &'i Index,
    root: &Path,
    store: &Store,
    report: &mut ScipReport,
) -> Result<Vec<Matched<'i>>> {
    // The index may be of a folder inside the repository, and made on another machine.
    let project = index.metadata.project_root.replace('\\', "/");
    let mut folders = project
        .match_indices('/')
        .map(|(at, _)| project[at + 1..].trim_end_matches('/'))
        .chain([""]);
    let file_of = |folder: &str, document: &Document| {
        store
            .catalog()
            .by_path(&paths::join(
                folder,
                &document.relative_path.replace('\\', "/"),
            )?)
            .filter(|file| file.status == IndexStatus::Full)
    };
    let folder = folders
        .find(|folder| {
            index
                .documents
                .iter()
                .any(|document| file_of(folder, document).is_some())
        })
        .unwrap_or_default();
    let mut matched = Vec::new();
    for (document, file) in index
        .documents
        .iter()
        .filter_map(|document| Some((document, file_of(folder, document)?)))
    {
        let text = read_text(&root.join(&*file.path)).unwrap_or_default();
        let (lines, mut names, mut misplaced) = (
            text.lines().collect::<Vec<_>>(),
            FxHashMap::<_, Vec<_>>::default(),
            0,
        );
        for occurrence in &document.occurrences {
            let found = spelled(occurrence, &lines, document.position_encoding.value());
            // SCIP keeps no hash of the text, but a symbol's name must stand where it is said to be defined.
            let is_named = is_definition(occurrence)
                && !occurrence.symbol.starts_with("local ")
                && occurrence.symbol.ends_with(['#', '.'])
                && !occurrence.symbol.contains("<constructor>");
            let is_in_place = |(_, name): (u32, &str)| {
                !name.is_empty()
                    && occurrence.symbol.contains(name.trim_matches(['\'', '"']))
                    && !name.contains(['(', ' '])
            };
            misplaced += usize::from(
                is_named
                    && !found.is_some_and(is_in_place)
                    && !occurrence.symbol.ends_with("`.")
                    && !occurrence.symbol.ends_with("`()."),
            );
            found.into_iter().for_each(|(line, name)| {
                names
                    .entry((line, Name::from(name)))
                    .or_default()
                    .push(occurrence)
            });
        }
        if misplaced > 0 || hash(&text) != file.hash {
            report.outdated.push(file.path.to_string());
        } else {
            matched.push(Matched {
                unit: resolving::load_whole_unit(file, store.facts(file.id)?.as_ref())?,
                hash: file.hash,
                document,
                names,
            });
        }
    }
    Ok(matched)
}

fn import(matched: &[Matched], store: &Store, report: &mut ScipReport) -> Result<()> {
    // A local symbol is only valid within its document.
    let key = |file: &Matched, symbol: &'_ str| {
        (
            if symbol.starts_with("local ") {
                Some(file.unit.id)
            } else {
                None
            },
            symbol.to_owned(),
        )
    };
    let mut targets = FxHashMap::default();
    for file in matched {
        for ((line, name), occurrence) in file
            .names
            .iter()
            .flat_map(|(place, all)| all.iter().map(move |occurrence| (place, occurrence)))
        {
            let named = file
                .unit
                .interface
                .defs
                .iter()
                .zip((0..).map(sliver_model::DefId::new))
                .filter(|(def, _)| {
                    is_definition(occurrence) && def.name == name && def.lines.contains(*line)
                });
            if let Some((def, id)) = named
                .min_by_key(|(def, _)| def.lines.count())
                .filter(|_| !occurrence.symbol.ends_with(')'))
            {
                // Our edge for `new` goes to the class.
                let id = def
                    .parent
                    .filter(|_| def.kind == sliver_model::Kind::Constructor)
                    .unwrap_or(id);
                targets.insert(key(file, &occurrence.symbol), (file, id));
            }
        }
    }
    let target_of = |file: &Matched, symbol: &str| {
        targets
            .get(&key(file, symbol))
            .map(|&(home, def)| Target::Symbol {
                path: home.unit.path.to_string(),
                hash: home.hash,
                def,
            })
    };
    let package = |symbol: &str| symbol.split(' ').nth(2).map(str::to_owned);
    let own_packages: rustc_hash::FxHashSet<_> = targets
        .keys()
        .filter_map(|(_, symbol)| package(symbol))
        .collect();
    for file in matched {
        let (facts, mut sites) = (&file.unit.interface, Vec::new());
        for (site, name) in file
            .unit
            .bodies
            .sites
            .iter()
            .filter_map(|site| Some((site, written_name(&file.unit, site)?)))
        {
            let meant: Vec<_> = file
                .names
                .get(&(site.span.line, name.clone()))
                .into_iter()
                .flatten()
                .filter(|occurrence| !is_definition(occurrence))
                .collect();
            // One name with two meanings on a line cannot be told apart, so our own edges stand.
            let Some(symbol) = meant
                .first()
                .map(|first| &first.symbol)
                .filter(|first| meant.iter().all(|other| other.symbol == **first))
            else {
                continue;
            };
            let dependency = package(symbol)
                .filter(|package| site.kind == EdgeKind::Calls && !own_packages.contains(package));
            let target = target_of(file, symbol)
                .or(dependency.map(|package| Target::External(package.into())));
            sites.extend(target.map(|target| ImportedSite {
                from: site.from,
                line: site.span.line,
                kind: site.kind,
                name,
                target,
            }));
        }
        for information in &file.document.symbols {
            let Some(&(_, from)) = targets
                .get(&key(file, &information.symbol))
                .filter(|(home, _)| home.unit.id == file.unit.id)
            else {
                continue;
            };
            let def = facts.def(from);
            for related in information
                .relationships
                .iter()
                .filter(|related| related.is_implementation)
            {
                let Some(&(home, implemented)) = targets.get(&key(file, &related.symbol)) else {
                    continue;
                };
                let implemented = home.unit.interface.def(implemented);
                let kind = match def.kind.is_class_like() {
                    false => EdgeKind::Overrides,
                    true if def.kind == implemented.kind => EdgeKind::Extends,
                    true => EdgeKind::Implements,
                };
                let is_written = sites.iter().any(|site| {
                    site.from == Some(from) && site.kind == kind && site.name == implemented.name
                });
                let target = target_of(file, &related.symbol).filter(|_| !is_written);
                sites.extend(target.map(|target| ImportedSite {
                    from: Some(from),
                    line: def.lines.first,
                    kind,
                    name: Name::default(),
                    target,
                }));
            }
        }
        let external = sites
            .iter()
            .filter(|site| matches!(site.target, Target::External(_)))
            .count();
        (report.files, report.edges, report.external_calls) = (
            report.files + 1,
            report.edges + sites.len() - external,
            report.external_calls + external,
        );
        store.put_scip(
            file.unit.id,
            &sliver_store::encode(&Imported {
                hash: file.hash,
                sites,
            }),
        )?;
    }
    Ok(())
}

/// The name that a site uses. For a renamed import that is the original, which then finds no occurrence.
fn written_name(unit: &Unit, site: &Site) -> Option<Name> {
    let mut expr = site.expr;
    for _ in 0..6 {
        match unit.expr(expr) {
            Expr::Call { callee: inner, .. }
            | Expr::New { callee: inner, .. }
            | Expr::Alias(inner) => expr = *inner,
            Expr::FirstFound(alternatives) => expr = *alternatives.last()?,
            Expr::Member(_, name, _) | Expr::Global(name, _) => return Some(name.clone()),
            Expr::Def(def) => return Some(unit.interface.def(*def).name.clone()),
            _ => break,
        }
    }
    None
}

/// Replaces our edges by the compiler's, for each site whose two files are as they were at the import.
pub(crate) fn overlay(
    stored: &[u8],
    unit: &Unit,
    world: &dyn World,
    catalog: &Catalog,
    resolution: &mut Resolution,
) -> Result<()> {
    let imported: Imported = sliver_store::decode(stored)?;
    let Resolution {
        edges,
        unresolved: loose,
        dependencies: reads,
    } = resolution;
    let name_of = |edge: &Edge| {
        let home = world.unit(edge.to.file())?;
        Some(&home.interface.defs[home.slots.iter().position(|&slot| slot == edge.to.slot())?].name)
    };
    let (mut settled, mut added, mut external) =
        (rustc_hash::FxHashSet::default(), Vec::new(), Vec::new());
    for site in imported.sites.iter().filter(|_| {
        catalog
            .get(unit.id)
            .is_some_and(|file| file.hash == imported.hash)
    }) {
        let from = unit.symbol(site.from);
        match &site.target {
            Target::External(name) => external.push(UnresolvedSite {
                from,
                line: site.line,
                kind: site.kind,
                name: site.name.clone(),
                form: NameForm::Bare,
                argument_count: None,
                receiver: None,
                outcome: Unresolved::External {
                    module: name.clone(),
                },
            }),
            Target::Symbol { path, hash, def } => {
                reads.extend([content_key(path), sliver_resolve::path_key(path)]);
                let Some(home) = catalog
                    .by_path(path)
                    .filter(|file| file.hash == *hash)
                    .and_then(|file| world.unit(file.id))
                else {
                    continue;
                };
                let to = home.symbol(Some(*def));
                added.extend(
                    (to != from || site.kind == EdgeKind::Calls).then_some(Edge {
                        from,
                        file: unit.id,
                        line: site.line,
                        to,
                        kind: site.kind,
                        confidence: Confidence::Compiler,
                        dispatch: sliver_model::Dispatch::Any,
                    }),
                );
            }
        }
        settled.insert((site.line, site.kind, &site.name));
    }
    edges.retain(|edge| {
        !name_of(edge).is_some_and(|name| settled.contains(&(edge.line, edge.kind, name)))
    });
    loose.retain(|site| {
        !site.is_unknown() || !settled.contains(&(site.line, EdgeKind::Calls, &site.name))
    });
    external.retain(|site| {
        !loose
            .iter()
            .any(|own| own.line == site.line && !own.is_unknown() && own.name == site.name)
    });
    edges.extend(added);
    loose.extend(external);
    resolution.tidy();
    Ok(())
}
