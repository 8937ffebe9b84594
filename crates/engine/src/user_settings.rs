//! The person's own settings, which alone turn on a back end.
//!
//! They come from one file in the platform's config folder and from flags, and never from the
//! repository. A back end has one section in [`UserSettings`], and its flags in [`UserFlags`].

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use sliver_language_server::{LanguageServerFlag, LanguageServerSettings};
use sliver_model::{Error, Result};
use sliver_workspace::{parse_settings, read_text};

use crate::models::{EmbeddingSettings, ServiceFlags, SummarySettings};

/// What a surface was told besides the root. A flag wins over the file.
#[derive(Clone, Debug, Default)]
pub struct UserFlags {
    /// Read in place of the file in the config folder.
    pub settings_file: Option<PathBuf>,
    pub language_servers: Vec<LanguageServerFlag>,
    pub embeddings: ServiceFlags,
    pub summaries: ServiceFlags,
}

/// The default turns nothing on.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSettings {
    pub language_servers: LanguageServerSettings,
    pub embeddings: Option<EmbeddingSettings>,
    pub summaries: Option<SummarySettings>,
    #[serde(skip)]
    pub origin: Origin,
}

/// Which file the settings were read from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    NoFile,
    File(PathBuf),
    /// The usual file lies inside the root, as it may in a repository of dotfiles.
    Ignored(PathBuf),
}

impl UserFlags {
    pub fn with_file(settings_file: Option<PathBuf>) -> Self {
        Self {
            settings_file,
            ..Self::default()
        }
    }
}

impl UserSettings {
    /// `root` is the real path of the repository, whose own files are not trusted.
    pub fn load(flags: &UserFlags, root: &Path) -> Result<Self> {
        let mut settings = Self::from_file(flags, root)?;
        settings.embeddings = flags.embeddings.over(settings.embeddings)?;
        settings.summaries = flags.summaries.over(settings.summaries)?;
        settings.language_servers.apply(&flags.language_servers);
        Ok(settings)
    }

    fn from_file(flags: &UserFlags, root: &Path) -> Result<Self> {
        match (&flags.settings_file, usual_settings_file()) {
            (Some(named), _) => Self::read_named(named, root),
            (None, Some(usual)) => Self::read_usual(&usual, root),
            (None, None) => Ok(Self::default()),
        }
    }

    /// What the status should tell the person.
    pub fn warning(&self) -> Option<String> {
        match &self.origin {
            Origin::Ignored(file) => Some(inside_root(file)),
            Origin::NoFile | Origin::File(_) => None,
        }
    }

    fn read_named(file: &Path, root: &Path) -> Result<Self> {
        if is_inside(file, root) {
            return Err(Error::Denied(inside_root(file)));
        }
        Self::read(file)
    }

    fn read_usual(file: &Path, root: &Path) -> Result<Self> {
        // A home folder that cannot be entered, as under another user's name, holds no settings.
        if !file.exists() {
            return Ok(Self::default());
        }
        if is_inside(file, root) {
            return Ok(Self {
                origin: Origin::Ignored(file.to_owned()),
                ..Self::default()
            });
        }
        Self::read(file)
    }

    fn read(file: &Path) -> Result<Self> {
        let mistake = |problem| Error::Usage(format!("{}: {problem}", file.display()));
        let text = read_text(file).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => mistake("there is no such settings file".to_owned()),
            _ => Error::file(file, error),
        })?;
        let mut settings: Self = parse_settings(text).map_err(mistake)?;
        settings.origin = Origin::File(file.to_owned());
        Ok(settings)
    }
}

/// `None` if the platform names no config folder.
pub fn usual_settings_file() -> Option<PathBuf> {
    let folder = dirs::config_dir()?.join("contextsliver");
    Some(folder.join("settings.json"))
}

/// Whether the file, or a link that leads to it, is one of the repository's.
fn is_inside(file: &Path, root: &Path) -> bool {
    let Ok(file) = std::path::absolute(file) else {
        return false;
    };
    let leads_inside = |path| dunce::canonicalize(path).is_ok_and(|real| real.starts_with(root));
    // A path may pass through the root and leave it again by `..`.
    let mut steps = file.ancestors().take_while(|path| !path.ends_with(".."));
    steps.any(leads_inside)
}

fn inside_root(file: &Path) -> String {
    let file = file.display();
    format!("{file} is not read: user settings must lie outside the repository")
}
