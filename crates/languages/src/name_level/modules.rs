//! A link or an `#import`: a path beside the file, or under one of the folders above it.

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Probe, Unit};

use super::NameLevel;
use crate::modules::{IsFile, Manifests, ModuleRules};

impl ModuleRules for NameLevel {
    fn finder(&self, _manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(NameLevel)
    }
}

impl ModuleFinder for NameLevel {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let written = match path {
            ModulePath::Written(written) if !written.is_empty() => written,
            _ => return Module::File(from.id),
        };
        let folders = if written.starts_with('/') {
            vec![""]
        } else if written.starts_with('.') {
            vec![paths::parent(&from.path)]
        } else {
            paths::ancestors(&from.path).collect()
        };
        let spellings = [
            written.to_string(),
            format!("{written}.{}", paths::extension(&from.path)),
        ];
        for folder in folders {
            let candidates = spellings
                .iter()
                .filter_map(|spelling| paths::join(folder, spelling));
            if let Some(module) = probe.first_file(candidates) {
                return module;
            }
        }
        Module::Missing
    }
}
