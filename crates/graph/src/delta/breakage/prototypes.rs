//! Finds the uses of a function whose last prototype has gone, while its definition has stayed.

use sliver_model::Result;

use super::{Certainty, Inspection};

/// More definitions than this of one name are static ones, which need no prototype.
const MAX_DEFINITIONS: u32 = 20;

impl Inspection<'_> {
    pub(super) fn check_prototypes(&mut self) -> Result<()> {
        let graph = self.graph;
        for (fate, cause) in self.fates.departed() {
            let old = &fate.old;
            let has_lost_name = fate.new.is_none() || fate.is_renamed();
            if !old.is_declaration || !has_lost_name || !sliver_languages::links_names(old.language)
            {
                continue;
            }
            for definition in graph.store.symbols_named(&old.name, MAX_DEFINITIONS)? {
                if definition.title() != old.title()
                    || definition.is_declaration
                    || !graph.linked_declarations(&definition)?.is_empty()
                {
                    continue;
                }
                // In its own file, the definition declares it for all that follows.
                for site in graph.users(&definition)?.sites {
                    if site.file != definition.id.file() || site.line < definition.lines.first {
                        self.findings.add(Certainty::Possible, cause.clone(), site);
                    }
                }
            }
        }
        Ok(())
    }
}
