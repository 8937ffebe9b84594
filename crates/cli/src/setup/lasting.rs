//! Copies an install that lies in a package runner's cache to a place where it lasts.

use std::{fs, io, path::Path};

use sliver_model::{Error, Result};

use crate::Install;

/// What running needs of the package.
const PARTS: &[&str] = &["package.json", "bin", "crates/napi/js", "crates/mcp/page"];
/// The launcher looks here before it looks for a platform's package.
const ADDON_FOLDER: &str = "crates/napi/js";

/// `None` unless the package was put where it is by npx, `pnpm dlx`, `yarn dlx` or bunx.
pub fn lasting_copy(install: &Install) -> Result<Option<Install>> {
    let is_cache = |name: &str| {
        name == "_npx" || name == "dlx" || name.starts_with("dlx-") || name.starts_with("bunx-")
    };
    let mut names = install.package.iter().filter_map(|name| name.to_str());
    if !names.any(is_cache) {
        return Ok(None);
    }
    let Some(data) = dirs::data_local_dir() else {
        return Err(Error::Failed(
            "there is no folder to keep this install in; run `npm install -D contextsliver`".into(),
        ));
    };
    let versions = data.join("contextsliver");
    let package = versions.join(env!("CARGO_PKG_VERSION"));
    let addon_name = install.addon.file_name().unwrap_or_default();
    let addon = package.join(ADDON_FOLDER).join(addon_name);
    if !addon.exists() {
        copy(install, &package, &addon).map_err(|error| Error::file(&package, error))?;
    }
    Ok(Some(Install {
        node: install.node.clone(),
        package,
        addon,
    }))
}

/// The addon comes last and by a rename, so a copy that has it is whole.
fn copy(install: &Install, package: &Path, addon: &Path) -> io::Result<()> {
    fs::create_dir_all(package)?;
    for part in PARTS {
        copy_tree(&install.package.join(part), &package.join(part))?;
    }
    let partial = tempfile::NamedTempFile::new_in(package)?.into_temp_path();
    fs::copy(&install.addon, &partial)?;
    Ok(partial.persist(addon)?)
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        if from.extension().is_none_or(|extension| extension != "node") {
            fs::copy(from, to)?;
        }
        return Ok(());
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy_tree(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}
