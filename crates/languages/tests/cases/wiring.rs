//! The routes of a case, and the edges that its rules make.

use sliver_model::{FileId, Role, SymbolId, wiring::JoinedWiring};
use sliver_resolve::{Join, WiredFile};

use crate::world::MemoryWorld;

pub struct Wired<'w> {
    world: &'w MemoryWorld,
    /// In the order of the world's files.
    joined: Vec<JoinedWiring>,
}

impl<'w> Wired<'w> {
    pub fn of(world: &'w MemoryWorld) -> Self {
        let mut files = Vec::new();
        for file in &world.files {
            files.push(WiredFile {
                id: file.unit.id,
                path: file.unit.path.clone(),
                is_test: matches!(file.role, Role::Test | Role::Fixture),
                wiring: sliver_resolve::resolve(world, &world.modules, &file.unit).wiring,
            });
        }
        let join = Join::new(&mut files);
        let joined = (0..world.files.len()).map(|position| join.joined(position));
        Self {
            world,
            joined: joined.collect(),
        }
    }

    /// The names of the routes on a line, and `unknown` if it has an endpoint without a full path.
    pub fn routes(&self, file: FileId, line: u32) -> Vec<String> {
        let joined = &self.joined[file.index() - 1];
        let routes = joined.routes.iter().filter(|route| route.line == line);
        let mut names: Vec<_> = routes.map(|route| route.name.clone()).collect();
        if joined.unknown_routes.contains(&line) {
            names.push("unknown".to_owned());
        }
        names
    }

    /// The targets of the edges on a line, each with its rule where the claim gives one for it.
    pub fn targets(&self, file: FileId, line: u32, claimed: &[&str]) -> Vec<String> {
        let mut found = Vec::new();
        for link in &self.joined[file.index() - 1].links {
            if link.place.line != line {
                continue;
            }
            let mut target = self.name_of(link.to);
            let with_rule = format!("{target} via ");
            if claimed.iter().any(|entry| entry.starts_with(&with_rule)) {
                target = format!("{with_rule}{}", link.rule);
            }
            found.push(target);
        }
        found
    }

    fn name_of(&self, id: SymbolId) -> String {
        let routes = &self.joined[id.file().index() - 1].routes;
        match routes.iter().find(|route| route.id == id) {
            Some(route) => route.name.clone(),
            None => self.world.public_id(id),
        }
    }
}
