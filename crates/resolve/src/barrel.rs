//! Tells which of a file's many star exports can give a name, so that no reader tries them all.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Dependency, Expr, ExprId, FileId, Name, locked};

use crate::{
    Module, Modules, Unit, World,
    dependencies::{
        WHOLE_MODULE, lists_its_members, name_key, path_key, star_lists_key, star_path_key,
    },
};

/// With fewer star exports than this, counting those of the modules that they lead to, trying each
/// is cheap, and logs more exactly what was read.
const MANY_STARS: usize = 48;
/// The names between a star export and the import that it stands for.
const MAX_STEPS_TO_IMPORT: usize = 8;

/// What has been learnt of the star exports in one [`World`].
#[derive(Default)]
pub struct Barrels(Mutex<FxHashMap<FileId, Option<Arc<Barrel>>>>);

impl Barrels {
    /// Gives `None` for a file with few star exports.
    pub(crate) fn get(world: &dyn World, modules: &Modules, unit: &Unit) -> Option<Arc<Barrel>> {
        let known = &world.barrels().0;
        if let Some(barrel) = locked(known).get(&unit.id) {
            return barrel.clone();
        }
        let barrel = Barrel::of(world, modules, unit).map(Arc::new);
        locked(known).insert(unit.id, barrel.clone());
        barrel
    }
}

/// The star exports of one file, each by its position among them.
#[derive(Default)]
pub struct Barrel {
    /// Those whose names can all be listed, by those names.
    by_name: FxHashMap<Name, Vec<usize>>,
    /// The others, which may give any name.
    open: Vec<usize>,
    /// What leaving some out depends on, whatever the name. They are few, however many those are.
    pub dependencies: Vec<Dependency>,
}

impl Barrel {
    fn of(world: &dyn World, modules: &Modules, unit: &Unit) -> Option<Self> {
        let mut survey = Survey {
            world,
            modules,
            seen: FxHashSet::from_iter([unit.id]),
            stars: 0,
            reads: vec![name_key(unit, WHOLE_MODULE), star_lists_key()],
        };
        let spreads = unit.interface.exports.spreads.iter();
        let sources: Vec<_> = spreads.map(|&star| survey.sources(unit, star)).collect();
        if survey.stars < MANY_STARS {
            return None;
        }
        let mut barrel = Self {
            dependencies: merged(survey.reads),
            ..Self::default()
        };
        for (position, sources) in sources.into_iter().enumerate() {
            let Some(sources) = sources else {
                barrel.open.push(position);
                continue;
            };
            for source in sources {
                barrel.add(source, position);
            }
        }
        Some(barrel)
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

/// A walk over all the modules that a file's star exports lead to.
struct Survey<'w> {
    world: &'w dyn World,
    modules: &'w Modules,
    seen: FxHashSet<FileId>,
    stars: usize,
    reads: Vec<Dependency>,
}

impl<'w> Survey<'w> {
    /// The modules that one star export takes names from, if all those names can be listed. To keep
    /// the walk short, they count as unlisted where a module is met for a second time.
    fn sources(&mut self, unit: &'w Unit, star: ExprId) -> Option<Vec<&'w Unit>> {
        let mut sources = Vec::new();
        let mut pending = vec![(unit, star)];
        while let Some((holder, star)) = pending.pop() {
            let source = self.source(holder, star)?;
            let inner_stars = source.interface.exports.spreads.iter();
            pending.extend(inner_stars.map(|&inner| (source, inner)));
            sources.push(source);
        }
        Some(sources)
    }

    fn source(&mut self, holder: &'w Unit, star: ExprId) -> Option<&'w Unit> {
        self.stars += 1;
        let mut trail = Trail {
            world: self.world,
            modules: self.modules,
            unit: holder,
            reads: Vec::new(),
        };
        let source = self.world.unit(trail.follow(star, MAX_STEPS_TO_IMPORT)?)?;
        if !lists_its_members(source) || !self.seen.insert(source.id) {
            return None;
        }
        let own_path = path_key(&source.path);
        self.reads.push(star_path_key(own_path));
        for read in trail.reads {
            if read.key == own_path.key {
                self.reads.push(star_path_key(read));
            } else {
                self.reads.push(read);
            }
        }
        Some(source)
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
