//! Tells which of a file's many star exports can give a name, so that no reader tries them all.

use rustc_hash::FxHashMap;
use sliver_model::{Dependency, Expr, ExprId, FileId, Name};

use crate::{
    Module, Modules, Unit, World,
    dependencies::{WHOLE_MODULE, is_closed, name_key, opened_module_key, path_key, star_path_key},
};

/// With fewer star exports than this, trying each is cheap, and logs more exactly what was read.
pub const MANY_STARS: usize = 48;
/// The names between a star export and the import that it stands for.
const MAX_STEPS_TO_IMPORT: usize = 8;

/// The star exports of one file, each by its position among them.
#[derive(Default)]
pub struct Barrel {
    /// Those of closed modules, by the names that they export.
    by_name: FxHashMap<Name, Vec<usize>>,
    /// The others, which may give any name.
    open: Vec<usize>,
    /// What leaving some out depends on, whatever the name. They are few, however many those are.
    pub dependencies: Vec<Dependency>,
}

impl Barrel {
    pub fn of(world: &dyn World, modules: &Modules, unit: &Unit) -> Self {
        let mut barrel = Self::default();
        let mut reads = vec![name_key(unit, WHOLE_MODULE), opened_module_key()];
        for (position, &spread) in unit.interface.exports.spreads.iter().enumerate() {
            let mut trail = Trail {
                world,
                modules,
                unit,
                reads: Vec::new(),
            };
            let file = trail.follow(spread, MAX_STEPS_TO_IMPORT);
            let source = file.and_then(|file| world.unit(file));
            let Some(source) = source.filter(|source| is_closed(source)) else {
                barrel.open.push(position);
                continue;
            };
            barrel.add(source, position);
            let own_path = path_key(&source.path);
            reads.push(star_path_key(own_path));
            for read in trail.reads {
                if read.key == own_path.key {
                    reads.push(star_path_key(read));
                } else {
                    reads.push(read);
                }
            }
        }
        barrel.dependencies = merged(reads);
        barrel
    }

    fn add(&mut self, source: &Unit, position: usize) {
        for export in &source.interface.exports.fields {
            let positions = self.by_name.entry(export.name.clone()).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
    }

    /// The positions of those that may give a name, in order.
    pub fn candidates(&self, name: &str) -> Vec<usize> {
        let mut positions = self.open.clone();
        positions.extend(self.by_name.get(name).into_iter().flatten());
        positions.sort_unstable();
        positions
    }
}

/// The way from one star export to its file.
struct Trail<'a> {
    world: &'a dyn World,
    modules: &'a Modules,
    unit: &'a Unit,
    reads: Vec<Dependency>,
}

impl Trail<'_> {
    /// Gives `None` for anything but a plain import of a file.
    fn follow(&mut self, id: ExprId, steps: usize) -> Option<FileId> {
        let steps = steps.checked_sub(1)?;
        let unit = self.unit;
        match unit.expr(id) {
            Expr::Alias(inner) => self.follow(*inner, steps),
            Expr::FirstFound(meanings) => self.follow(*meanings.first()?, steps),
            Expr::Record(record) if record.fields.is_empty() && record.spreads.len() == 1 => {
                self.follow(record.spreads[0], steps)
            }
            // `self::parser`, where this file declares that module.
            Expr::Member(owner, name, space) => {
                if self.follow(*owner, steps)? != unit.id {
                    return None;
                }
                self.reads.push(name_key(unit, name));
                let declared = unit.interface.exports.get(name, *space).next()?;
                self.follow(declared, steps)
            }
            Expr::Import(path) => {
                let lookup = self.modules.look_up(self.world, unit, path);
                self.reads.extend(&lookup.dependencies);
                match lookup.module {
                    Module::File(file) => Some(file),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// One for each key.
fn merged(reads: Vec<Dependency>) -> Vec<Dependency> {
    let mut filters = FxHashMap::<i64, i64>::default();
    for read in reads {
        *filters.entry(read.key).or_default() |= read.names;
    }
    filters
        .into_iter()
        .map(|(key, names)| Dependency { key, names })
        .collect()
}
