//! A dependency's symbol, written `package#name`: its declaration, and the repository's uses of it.

mod inherited;
mod uses;

use sliver_languages::{Declaration, Installed, InstalledFiles, Packages};
use sliver_model::{
    DefId, EdgeKind, Expr, FileId, RelPath, Result, Role, Symbol, SymbolId, UnresolvedSite, paths,
    pattern,
};

use self::uses::is_same_package;
use crate::{Graph, Source, UseSite, dotted};

/// How many folders are tried as the one that a package is installed for.
const MAX_FOLDERS: usize = 60;
/// A value, its type and a namespace may share a name.
const MAX_DECLARATIONS: usize = 3;

pub struct LibrarySymbol {
    /// `package#name`
    pub target: String,
    pub definition: LibraryDefinition,
    pub uses: Vec<UseSite>,
    pub imports: Vec<UseSite>,
    /// The sites of its name on unknown values, or from another module of its package.
    pub possible: Vec<UseSite>,
}

pub enum LibraryDefinition {
    Declared(Vec<LibraryDeclaration>),
    /// The name stands for the whole of this file.
    Module(RelPath),
    /// The package is installed, but nothing was found from this file of it.
    Undeclared(RelPath),
    NotInstalled,
    /// It is asked for as a member of one of the repository's classes.
    Inherited,
}

/// The two sides of `package#name`, each with dots between its parts.
struct LibraryName {
    module: String,
    name: String,
}

impl LibraryName {
    /// The name as a site has it. A default import goes by the name of its module.
    fn last(&self) -> &str {
        match self.name.rsplit_once('.') {
            Some((_, member)) => member,
            None if self.name == "default" => paths::module_name(&self.module),
            None => &self.name,
        }
    }

    /// The class or the value that it is a member of.
    fn class(&self) -> Option<&str> {
        self.name.rsplit('.').nth(1)
    }

    /// Whether the external sites of its last name that have this owner mean it. A class may be
    /// known by a shorter path than it is imported by.
    fn is_owned_by(&self, owner: &str) -> bool {
        match (self.class(), owner.rsplit_once('.')) {
            (Some(class), Some((module, last))) => {
                last == class && is_same_package(module, &self.module)
            }
            (Some(_), None) => false,
            (None, _) => owner == self.module,
        }
    }
}

/// Its symbols are not in the index, so their ids lead nowhere.
pub struct LibraryDeclaration {
    pub symbol: Symbol,
    pub members: Vec<Symbol>,
    /// Of a function, with `?` after those that are optional.
    pub parameters: Vec<String>,
    pub source: Source,
}

impl InstalledFiles for Graph<'_> {
    fn locate(&self, path: &str) -> Option<RelPath> {
        self.workspace.installed_file(path)
    }

    fn read(&self, path: &str) -> Option<String> {
        self.workspace.installed_text(path)
    }

    fn site_packages(&self, folder: &str) -> Vec<String> {
        self.workspace.site_packages(folder)
    }
}

impl Graph<'_> {
    /// What `typed` means in a dependency, if that is installed or the repository uses the name.
    pub fn library_symbol(&self, typed: &str) -> Result<Option<LibrarySymbol>> {
        let typed = typed.trim().trim_matches(['`', '"', '\'']);
        let Some(parts) =
            pattern!(r"^(?:node:)?([@\w][\w.:/@-]*)#([\w$][\w$.:]*)(?:\(\))?$").captures(typed)
        else {
            return Ok(None);
        };
        if self.catalog().by_path(&parts[1]).is_some() {
            return Ok(None);
        }
        let name = LibraryName {
            module: parts[1].replace("::", "."),
            name: dotted(&parts[2]),
        };
        let mut sites = Vec::new();
        let mut others = Vec::new();
        for (owner, owned) in self.external_sites(name.last())? {
            if name.is_owned_by(&owner) {
                sites.extend(owned);
            } else if top_package(&owner) == top_package(&name.module) {
                others.push((owner, owned));
            }
        }
        let mut possible = self.possible_library_uses(&name)?;

        let folders = self.likely_folders(sites.first().or(possible.first()))?;
        let mut packages = Packages::new(self, &folders);
        let installed = self.find_installed(&mut packages, &name)?;
        // A package may export one thing from several of its modules.
        for (owner, owned) in others {
            match (&installed, packages.find(&owner, name.last())) {
                (Installed::Declared(found), Installed::Declared(other))
                    if other[0] == found[0] =>
                {
                    sites.extend(owned);
                }
                (Installed::Declared(_), Installed::Declared(_)) => {}
                _ if is_same_package(&owner, &name.module) => possible.extend(owned),
                _ => {}
            }
        }
        let definition = match installed {
            Installed::Declared(found) => {
                let first = found.iter().take(MAX_DECLARATIONS);
                LibraryDefinition::Declared(first.map(describe).collect())
            }
            Installed::Module(path) => LibraryDefinition::Module(path),
            Installed::Undeclared { module } => LibraryDefinition::Undeclared(module),
            Installed::Absent if sites.is_empty() && possible.is_empty() => return Ok(None),
            Installed::Absent => LibraryDefinition::NotInstalled,
        };
        let (imports, uses): (Vec<_>, Vec<_>) = sites
            .into_iter()
            .partition(|site| site.kind == EdgeKind::ImportsName);
        Ok(Some(LibrarySymbol {
            target: format!("{}#{}", &parts[1], name.name),
            definition,
            uses: self.in_reading_order(&uses)?,
            imports: self.in_reading_order(&imports)?,
            possible: self.in_reading_order(&possible)?,
        }))
    }

    fn in_reading_order(&self, sites: &[UnresolvedSite]) -> Result<Vec<UseSite>> {
        let mut sites = sites.iter().map(UseSite::from).collect();
        self.sort_sites(&mut sites)?;
        Ok(sites)
    }

    /// In the module that was typed, or else in one of its package that the repository takes the
    /// name or its class from.
    fn find_installed(&self, packages: &mut Packages, name: &LibraryName) -> Result<Installed> {
        let typed = packages.find(&name.module, &name.name);
        if !matches!(typed, Installed::Undeclared { .. }) {
            return Ok(typed);
        }
        let path = format!("{}.{}", name.module, name.name);
        // The name alone, and then with its class.
        for (dot, _) in path.rmatch_indices('.').take(2) {
            let (typed_module, names) = (&path[..dot], &path[dot + 1..]);
            let first_name = names.split('.').next().unwrap_or(names);
            for module in self.external_sites(first_name)?.keys() {
                if is_same_package(module, typed_module)
                    && let found @ Installed::Declared(_) = packages.find(module, names)
                {
                    return Ok(found);
                }
            }
        }
        Ok(typed)
    }

    /// The packages of the repository, the folder of a use first: each may have a version of
    /// its own installed.
    fn likely_folders(&self, site: Option<&UnresolvedSite>) -> Result<Vec<&str>> {
        let mut folders = Vec::new();
        for file in self.catalog().under("") {
            if sliver_languages::is_manifest(&file.path) {
                folders.push(paths::parent(&file.path));
            }
        }
        folders.push("");
        folders.sort_by_key(|folder| (folder.len(), *folder));
        folders.dedup();
        if let Some(site) = site {
            let user = &self.file(site.from.file())?.path;
            folders.insert(0, paths::parent(user));
        }
        folders.truncate(MAX_FOLDERS);
        Ok(folders)
    }
}

fn top_package(module: &str) -> &str {
    module.split(['.', '/']).next().unwrap_or(module)
}

fn describe(declaration: &Declaration) -> LibraryDeclaration {
    let Declaration { file, def } = declaration;
    let interface = &file.interface;
    let symbol_of = |id: DefId| {
        let def = interface.def(id);
        Symbol {
            // Files of the index are numbered from 1.
            id: SymbolId::new(FileId(0), 1),
            name: def.name.to_string(),
            // A block that adds to another module is named by the path of that.
            qualified: paths::file_name(&def.qualified).to_owned(),
            kind: def.kind,
            lines: def.lines,
            comment_line: def.comment_line,
            signature: def.signature.clone(),
            doc: def.doc.clone(),
            ..Symbol::file(FileId(0), &file.path, file.language, Role::Peripheral, 0)
        }
    };
    let is_member =
        |&id: &DefId| interface.def(id).is_member && interface.def(id).parent == Some(*def);
    let mut parameters = Vec::new();
    if let Expr::Function(signature) = interface.expr(interface.def(*def).value) {
        for parameter in &signature.params {
            let mark = if parameter.is_optional { "?" } else { "" };
            parameters.push(format!("{}{mark}", parameter.name));
        }
    }
    LibraryDeclaration {
        symbol: symbol_of(*def),
        members: interface
            .def_ids()
            .filter(is_member)
            .map(symbol_of)
            .collect(),
        parameters,
        source: Source::new(file.text.clone()),
    }
}
