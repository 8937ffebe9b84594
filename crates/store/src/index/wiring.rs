//! What the rules of frameworks found in each file, and the routes and edges that it comes to.

use std::hash::{BuildHasher, Hash};

use rusqlite::{Row, params};
use sliver_model::{
    Confidence, Edge, FileId, Kind, Name, Result, Symbol, SymbolId,
    wiring::{JoinedWiring, Place, Wiring},
};
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::symbols::route_id_range;
use crate::{IndexCounter, Store, blob, database::corrupt};

/// The digest of a file that offers nothing to others.
const NO_OFFERS: i64 = 0;

pub struct StoredWiring {
    pub file: FileId,
    pub wiring: Wiring,
    /// Whether it has changed since it was last joined.
    pub is_pending: bool,
}

/// The endpoints of one file whose full paths are not known.
pub struct UnknownRoutes {
    pub file: FileId,
    pub lines: Vec<u32>,
}

impl Store {
    pub fn pending_wiring(&self) -> Result<Vec<StoredWiring>> {
        self.wiring_where("joined IS NULL")
    }

    pub fn all_wiring(&self) -> Result<Vec<StoredWiring>> {
        self.wiring_where("true")
    }

    pub fn has_routes(&self) -> Result<bool> {
        let sql = "SELECT file FROM wiring WHERE route_count > 0 LIMIT 1";
        Ok(self.db.value::<u32>(sql, [])?.is_some())
    }

    /// Every route, in no particular order.
    pub fn routes(&self) -> Result<Vec<Symbol>> {
        let sql = "SELECT file FROM wiring WHERE route_count > 0";
        let mut routes = Vec::new();
        for file in self.db.values(sql, [])? {
            routes.extend(self.routes_in(FileId(file))?);
        }
        Ok(routes)
    }

    pub fn unknown_routes(&self) -> Result<Vec<UnknownRoutes>> {
        let sql = "SELECT file, unknown_routes FROM wiring WHERE unknown_routes IS NOT NULL";
        let read = |row: &Row| Ok((FileId(row.get(0)?), row.get::<_, Vec<u8>>(1)?));
        let mut all = Vec::new();
        for (file, bytes) in self.db.rows(sql, [], read)? {
            let lines = blob::decode(&bytes).map_err(|error| corrupt(self.path(), error))?;
            all.push(UnknownRoutes { file, lines });
        }
        Ok(all)
    }

    /// The rule that made an edge, if one did.
    pub fn rule_of(&self, edge: &Edge) -> Result<Option<Name>> {
        if edge.confidence != Confidence::Rule {
            return Ok(None);
        }
        let (from, line) = (edge.from, edge.line);
        self.rule_between(Place { from, line }, edge.to)
    }

    pub fn rule_between(&self, place: Place, to: SymbolId) -> Result<Option<Name>> {
        let sql = "SELECT rule FROM edges
                   WHERE file = ? AND source = ? AND line = ? AND target = ? AND rule IS NOT NULL";
        let key = (place.from.file().0, place.from.0, place.line, to.0);
        Ok(self.db.value::<String>(sql, key)?.map(Name::from))
    }

    /// Replaces a file's wiring, which is then pending. The caller has removed the file's edges.
    pub(super) fn put_wiring(&self, file: FileId, wiring: &Wiring) -> Result<()> {
        let offers = if wiring.has_offers() {
            digest(&wiring.offers())
        } else {
            NO_OFFERS
        };
        let sql = "SELECT offers FROM wiring WHERE file = ?";
        let old_offers = self.db.value::<i64>(sql, [file.0])?;
        if old_offers.is_some() {
            self.db.run("DELETE FROM wiring WHERE file = ?", [file.0])?;
            self.remove_routes(file)?;
        }
        if offers != old_offers.unwrap_or(NO_OFFERS) {
            self.increase(IndexCounter::ChangedOffers, 1)?;
        }
        if !wiring.is_empty() {
            let sql = "INSERT INTO wiring (file, offers, data) VALUES (?, ?, ?)";
            self.db.run(sql, (file.0, offers, blob::encode(wiring)))?;
        }
        Ok(())
    }

    /// Replaces a file's routes and the edges of its rules, unless they are the stored ones.
    pub fn put_joined_wiring(&self, file: FileId, joined: &JoinedWiring) -> Result<()> {
        let mut unknown_routes = None;
        if !joined.unknown_routes.is_empty() {
            unknown_routes = Some(blob::encode(&joined.unknown_routes));
        }
        let sql = "UPDATE wiring SET joined = ?2, route_count = ?3, unknown_routes = ?4
                   WHERE file = ?1 AND joined IS NOT ?2";
        let route_count = joined.routes.len() as i64;
        let values = (file.0, digest(joined), route_count, unknown_routes);
        if self.db.run(sql, values)? == 0 {
            return Ok(());
        }
        self.remove_routes(file)?;
        self.put_routes(joined)?;
        self.replace_links(file, &joined.links)
    }

    fn put_routes(&self, joined: &JoinedWiring) -> Result<()> {
        let sql = "INSERT INTO symbols (id, name, qualified, kind, line, end_line, comment_line,
                     signature, doc, is_test_case, is_in_test, is_declaration, is_protocol)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?5, ?2, '', 0, 0, 0, 0)";
        for route in &joined.routes {
            let SymbolId(id) = route.id;
            let kind = Kind::Route as u8;
            let values = params![id, route.name, route.qualified, kind, route.line];
            self.db.run(sql, values)?;
        }
        Ok(())
    }

    fn remove_routes(&self, file: FileId) -> Result<()> {
        let sql = "DELETE FROM symbols WHERE id BETWEEN ? AND ?";
        self.db.run(sql, route_id_range(file))?;
        Ok(())
    }

    fn wiring_where(&self, condition: &str) -> Result<Vec<StoredWiring>> {
        let sql = format!("SELECT file, joined IS NULL, data FROM wiring WHERE {condition}");
        let read = |row: &Row| Ok((FileId(row.get(0)?), row.get(1)?, row.get::<_, Vec<u8>>(2)?));
        let mut all = Vec::new();
        for (file, is_pending, bytes) in self.db.rows(&sql, [], read)? {
            all.push(StoredWiring {
                file,
                wiring: blob::decode(&bytes).map_err(|error| corrupt(self.path(), error))?,
                is_pending,
            });
        }
        Ok(all)
    }
}

fn digest(value: &impl Hash) -> i64 {
    Xxh3DefaultBuilder.hash_one(value) as i64
}
