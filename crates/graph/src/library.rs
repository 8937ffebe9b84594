//! A dependency's symbol, written `package#name`: its declaration, and the repository's uses of it.

use std::collections::BTreeMap;

use sliver_languages::{Declaration, Installed, InstalledFiles, Packages};
use sliver_model::{
    DefId, EdgeKind, Expr, FileId, NameForm, RelPath, Result, Role, Symbol, SymbolId, Unresolved,
    UnresolvedSite, paths, pattern,
};

use crate::{Graph, Source, UseSite, dotted};

/// How many folders are tried as the one that a package is installed for.
const MAX_FOLDERS: usize = 60;
/// A value, its type and a namespace may share a name.
const MAX_DECLARATIONS: usize = 3;

pub struct LibrarySymbol {
    /// `package#name`
    pub target: String,
    pub declarations: Vec<LibraryDeclaration>,
    /// The module's file, if it is installed but no declaration was found in it.
    pub searched: Option<RelPath>,
    pub uses: Vec<UseSite>,
    pub imports: Vec<UseSite>,
    /// For a member of a class: the sites of its name whose receiver is unknown.
    pub possible: Vec<UseSite>,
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
        let (module, name) = (parts[1].replace("::", "."), dotted(&parts[2]));
        let (owner, last) = match name.rsplit_once('.') {
            Some((class, member)) => (format!("{module}.{class}"), member),
            None if name == "default" => (module.clone(), paths::module_name(&module)),
            None => (module.clone(), name.as_str()),
        };
        let named = self.unresolved_named(last)?;
        let mut by_owner = external_sites(&named);
        by_owner.retain(|other, _| top_package(other) == top_package(&module));
        let mut sites = by_owner.remove(owner.as_str()).unwrap_or_default();

        let folders = self.likely_folders(&sites)?;
        let mut packages = Packages::new(self, &folders);
        let mut symbol = LibrarySymbol {
            target: format!("{}#{name}", &parts[1]),
            declarations: Vec::new(),
            searched: None,
            uses: Vec::new(),
            imports: Vec::new(),
            possible: Vec::new(),
        };
        match packages.find(&module, &name) {
            Installed::Declared(found) => {
                // A package may export one thing from several of its modules.
                for (other, other_sites) in by_owner {
                    if matches!(packages.find(other, last), Installed::Declared(same) if same[0] == found[0])
                    {
                        sites.extend(other_sites);
                    }
                }
                symbol.declarations = found.iter().take(MAX_DECLARATIONS).map(describe).collect();
            }
            Installed::Undeclared { module } => symbol.searched = Some(module),
            Installed::Absent if sites.is_empty() && !self.uses_class(&owner)? => return Ok(None),
            Installed::Absent => {}
        }
        for &site in &sites {
            match site.kind {
                EdgeKind::ImportsName => symbol.imports.push(site.into()),
                _ => symbol.uses.push(site.into()),
            }
        }
        if name.contains('.') {
            let unknown = named
                .iter()
                .filter(|site| site.is_unknown() && site.form == NameForm::Member);
            symbol.possible = unknown.map(UseSite::from).collect();
        }
        for list in [&mut symbol.uses, &mut symbol.imports, &mut symbol.possible] {
            self.sort_sites(list)?;
        }
        Ok(Some(symbol))
    }

    /// The targets for a name such as `useState` or `jwt.decode` that the repository takes from
    /// libraries, the most used first.
    pub fn library_targets(&self, typed: &str) -> Result<Vec<String>> {
        let typed = dotted(typed.trim());
        let (qualifier, name) = typed.rsplit_once('.').unwrap_or(("", &typed));
        let named = self.unresolved_named(name)?;
        let mut owners: Vec<_> = external_sites(&named).into_iter().collect();
        let qualifier = qualifier.to_lowercase();
        owners.retain(|(owner, _)| !owner.is_empty() && owner.to_lowercase().ends_with(&qualifier));
        owners.sort_by_key(|(_, sites)| std::cmp::Reverse(sites.len()));
        Ok(owners
            .iter()
            .map(|(owner, _)| format!("{owner}#{name}"))
            .collect())
    }

    /// Whether the repository names a library's class, given by its dotted path.
    fn uses_class(&self, path: &str) -> Result<bool> {
        let Some((module, class)) = path.rsplit_once('.') else {
            return Ok(false);
        };
        Ok(external_sites(&self.unresolved_named(class)?).contains_key(module))
    }

    /// The packages of the repository, those that hold the sites first: each may have a version of
    /// its own installed.
    fn likely_folders(&self, sites: &[&UnresolvedSite]) -> Result<Vec<&str>> {
        let mut folders = Vec::new();
        for file in self.catalog().under("") {
            if sliver_languages::is_manifest(&file.path) {
                folders.push(paths::parent(&file.path));
            }
        }
        folders.push("");
        folders.sort_by_key(|folder| (folder.len(), *folder));
        folders.dedup();
        if let Some(site) = sites.first() {
            let user = &self.file(site.from.file())?.path;
            folders.insert(0, paths::parent(user));
        }
        folders.truncate(MAX_FOLDERS);
        Ok(folders)
    }
}

/// By the dotted path of what their name is taken from.
fn external_sites(sites: &[UnresolvedSite]) -> BTreeMap<&str, Vec<&UnresolvedSite>> {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    for site in sites {
        if let Unresolved::External { module } = &site.outcome {
            by_owner.entry(module.as_str()).or_default().push(site);
        }
    }
    by_owner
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
            qualified: def.qualified.to_string(),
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
