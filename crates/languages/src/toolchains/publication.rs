//! What the packages of a repository offer to code outside it.

use rustc_hash::FxHashMap;
use sliver_model::{Language, Result, paths};

use super::{Folder, ProjectFiles, TOOLCHAINS, Toolchain};

#[derive(Default)]
pub struct Publication {
    pub offer: Offer,
    /// The files through which others import it. All that they export is public.
    pub entries: Vec<String>,
}

/// Which of its visible symbols a package offers, besides the exports of its entries.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Offer {
    /// It is an application, or only this repository uses it.
    #[default]
    Nothing,
    /// The members of its classes, since an entry may hand out an instance of any.
    Members,
    MembersAndTypes,
    Everything,
}

struct PublishedPackage {
    toolchain: &'static dyn Toolchain,
    publication: Publication,
}

/// The packages in each folder that has a manifest.
pub struct Publications<'a>(FxHashMap<&'a str, Vec<PublishedPackage>>);

impl<'a> Publications<'a> {
    /// `listed` are the paths of all files.
    pub fn read(files: &dyn ProjectFiles, listed: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut by_folder = FxHashMap::<_, Vec<_>>::default();
        for path in listed {
            for &toolchain in TOOLCHAINS {
                if toolchain.is_manifest(paths::file_name(path)) {
                    let package = PublishedPackage {
                        toolchain,
                        publication: toolchain.publication(Folder::of(files, path))?,
                    };
                    by_folder
                        .entry(paths::parent(path))
                        .or_default()
                        .push(package);
                }
            }
        }
        Ok(Self(by_folder))
    }

    /// That of the nearest package around a file.
    pub fn offer(&self, path: &str, language: Language) -> Offer {
        for folder in paths::ancestors(path) {
            for package in self.0.get(folder).into_iter().flatten() {
                if package.toolchain.builds(language) {
                    return package.publication.offer;
                }
            }
        }
        Offer::Nothing
    }

    pub fn entries(&self) -> impl Iterator<Item = &String> {
        let packages = self.0.values().flatten();
        packages.flat_map(|package| &package.publication.entries)
    }
}

impl From<Offer> for Publication {
    fn from(offer: Offer) -> Self {
        Self {
            offer,
            entries: Vec::new(),
        }
    }
}
