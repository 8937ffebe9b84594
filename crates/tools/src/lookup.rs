//! Turns a typed target or folder into what it means, or into the reason why it means nothing.

use sliver_graph::{Graph, LibrarySymbol, Refusal, Target, TypedRequest, likeliest};
use sliver_model::{Lines, Result, Symbol, paths};
use sliver_retrieval::{PathFilter, Retriever};
use sliver_workspace::is_installed;

use crate::wording::some_of;

/// How many near names a miss suggests.
const NEAREST: usize = 3;
/// A name with up to this many meanings is answered for each, which costs less than asking again.
const FEW_MEANINGS: usize = 4;

/// A result that depends on something typed being found.
pub enum Lookup<T> {
    Found(T),
    Missed(Miss),
}

/// Why something typed is not one thing. It is an answer, and no error.
pub enum Miss {
    /// The whole reason, such as that the file is ignored.
    Refused(String),
    Folder {
        typed: String,
    },
    Ambiguous {
        typed: String,
        meanings: Vec<Symbol>,
    },
    Unknown {
        typed: String,
        nearest: Vec<Symbol>,
        /// The targets under which the repository's libraries have that name.
        in_libraries: Vec<String>,
    },
    /// It is a dependency's, and so no place in the repository.
    Library(Box<LibrarySymbol>),
}

/// A symbol, a file, or some lines of a file.
pub struct Place {
    /// The file, if there is a range.
    pub symbol: Symbol,
    pub range: Option<Lines>,
}

impl Place {
    /// Its range, or all of its symbol with the comment above it.
    pub fn lines(&self) -> Lines {
        self.range.unwrap_or(self.symbol.with_comment())
    }

    /// The symbol itself, or the innermost one around the range.
    pub fn enclosing(&self, graph: &Graph) -> Result<Symbol> {
        match self.range {
            Some(lines) => graph.enclosing(self.symbol.id.file(), lines),
            None => Ok(self.symbol.clone()),
        }
    }
}

/// The one symbol or file that a target means.
pub fn symbol(graph: &Graph, typed: &str) -> Result<Lookup<Symbol>> {
    Ok(match place(graph, typed)? {
        Lookup::Found(place) => Lookup::Found(place.enclosing(graph)?),
        Lookup::Missed(miss) => Lookup::Missed(miss),
    })
}

/// The place that a target means, or each of its meanings if they are few.
pub fn places(graph: &Graph, typed: &str) -> Result<Lookup<Vec<Place>>> {
    let miss = match place_or_library(graph, typed)? {
        Lookup::Found(place) => return Ok(Lookup::Found(vec![place])),
        Lookup::Missed(miss) => miss,
    };
    // Files that only share a name have nothing to do with each other, and are long.
    if let Miss::Ambiguous { meanings, .. } = &miss
        && !meanings[0].id.is_file()
        && likeliest(meanings).len() <= FEW_MEANINGS
    {
        let whole = |symbol: &Symbol| Place {
            symbol: symbol.clone(),
            range: None,
        };
        return Ok(Lookup::Found(
            likeliest(meanings).iter().map(whole).collect(),
        ));
    }
    Ok(Lookup::Missed(miss))
}

impl Miss {
    /// The likeliest meanings, if they are all overloads of one function.
    pub fn overloads(&self) -> Option<&[Symbol]> {
        let Self::Ambiguous { meanings, .. } = self else {
            return None;
        };
        let likeliest = likeliest(meanings);
        let first = likeliest.first()?;
        let is_overload = |other: &Symbol| {
            other.kind.is_callable()
                && other.path == first.path
                && other.parent == first.parent
                && other.name == first.name
        };
        likeliest.iter().all(is_overload).then_some(likeliest)
    }
}

/// Like [`place`], but `package#name` and a member that is inherited from a library are understood too.
pub fn place_or_library(graph: &Graph, typed: &str) -> Result<Lookup<Place>> {
    let own = place(graph, typed)?;
    if matches!(own, Lookup::Missed(Miss::Unknown { .. }))
        && let Some(member) = graph.inherited_from_library(typed)?
    {
        return Ok(Lookup::Missed(Miss::Library(Box::new(member))));
    }
    // `Class#method` has the same form, and a folder may have a package's name.
    let has_own_meaning = matches!(
        own,
        Lookup::Found(_) | Lookup::Missed(Miss::Ambiguous { .. })
    );
    if !typed.contains('#') || has_own_meaning && graph.library_targets(typed)?.is_empty() {
        return Ok(own);
    }
    let Some(library) = graph.library_symbol(typed)? else {
        return Ok(own);
    };
    if has_own_meaning && library.uses.is_empty() && library.imports.is_empty() {
        return Ok(own);
    }
    Ok(Lookup::Missed(Miss::Library(Box::new(library))))
}

pub fn place(graph: &Graph, typed: &str) -> Result<Lookup<Place>> {
    let found = |symbol, range| Ok(Lookup::Found(Place { symbol, range }));
    let typed = typed.to_owned();
    let miss = match graph.target(&typed)? {
        Target::Symbol(symbol) => return found(symbol, None),
        Target::Range(file, lines) => return found(file, Some(lines)),
        Target::Refused(refusal) => Miss::Refused(explain(&refusal)),
        Target::Folder(_) => Miss::Folder { typed },
        Target::Ambiguous(meanings) => Miss::Ambiguous { typed, meanings },
        Target::Missing => match TypedRequest::parse(&typed) {
            Some(request) => Miss::Refused(no_route(graph, &typed, request)?),
            None => Miss::Unknown {
                nearest: nearest(graph, &typed)?,
                in_libraries: graph.library_targets(&typed)?,
                typed,
            },
        },
    };
    Ok(Lookup::Missed(miss))
}

/// A `path` argument as the index keeps it. With none, it is the root.
pub fn folder(graph: &Graph, typed: Option<&str>) -> Lookup<String> {
    let mut typed = typed.unwrap_or_default();
    // A glob stands for the folder that it starts in.
    if let Some((before_glob, _)) = typed.split_once('*') {
        typed = paths::parent(before_glob);
    }
    if let Some(path) = graph.relative_path(typed)
        && (path.is_empty() || holds_readable_file(graph, &path))
    {
        return Lookup::Found(path);
    }
    let reason = match graph.refusal(typed) {
        Some(refusal) => explain(&refusal),
        None => format!("Nothing is indexed under {typed:?}; paths start at the repository's root"),
    };
    Lookup::Missed(Miss::Refused(reason))
}

/// Why some entries of a `path` argument give no file, if there are such.
pub fn unmatched_paths(graph: &Graph, filter: &PathFilter) -> Option<String> {
    let (first, others) = filter.unmatched().split_first()?;
    let reason = match graph.refusal(first) {
        Some(refusal) => explain(&refusal),
        None => format!("No indexed file matches {first:?}"),
    };
    if others.is_empty() {
        return Some(reason);
    }
    Some(format!(
        "{reason}; nor does any match {}",
        others.join(", ")
    ))
}

fn explain(refusal: &Refusal) -> String {
    match refusal {
        Refusal::OutsideRoot { typed } => format!("{typed} is outside the repository"),
        Refusal::Skipped { path, status } => format!("{path} is not indexed ({status})"),
        Refusal::LeftOut { path, .. } if is_installed(path) => {
            format!("{path} is not indexed (a dependency's; ask for package#name)")
        }
        Refusal::LeftOut { path, reason } => format!("{path} is not indexed ({reason})"),
    }
}

fn no_route(graph: &Graph, typed: &str, request: TypedRequest) -> Result<String> {
    let others = graph.routes_for(&request.with_any_method())?;
    let names: Vec<_> = others.iter().map(|route| &route.name).collect();
    if !names.is_empty() {
        let names = some_of(&names, NEAREST);
        return Ok(format!("No route takes {typed}. Nearest: {names}"));
    }
    let unknown: usize = graph
        .unknown_routes()?
        .iter()
        .map(|one| one.lines.len())
        .sum();
    let caveat = match unknown {
        0 => String::new(),
        _ => format!(", and the {unknown} whose paths are made at run time"),
    };
    Ok(format!(
        "No known route takes {typed}. cs_map show=routes lists them{caveat}"
    ))
}

fn holds_readable_file(graph: &Graph, folder: &str) -> bool {
    let mut files = graph.catalog().under(folder);
    files.any(|file| file.status.is_readable())
}

/// For a path, the files of the same name. For a name, the symbols that are spelt most like it.
fn nearest(graph: &Graph, typed: &str) -> Result<Vec<Symbol>> {
    if typed.contains('/') && !typed.contains('#') {
        let path = typed.split(':').next().unwrap_or(typed);
        let files = graph.files_ending_in(paths::file_name(path));
        let first = files.iter().take(NEAREST);
        return Ok(first.map(|file| file.as_symbol()).collect());
    }
    let name = typed.rsplit(['#', ':', '.']).next().unwrap_or(typed);
    let retriever = Retriever::new(graph);
    let misspelt = retriever.nearest(name, NEAREST, &|_| true)?;
    if !misspelt.is_empty() {
        return Ok(misspelt);
    }
    Ok(retriever.find_symbols(name, NEAREST, &|_| true)?.symbols)
}
