//! Symbols, and the list of their distinct names.

use std::cmp::Reverse;

use rusqlite::{Params, Row, params};
use sliver_model::{Def, EdgeKind, FileId, Kind, Lines, Result, Role, Symbol, SymbolId};

use crate::{
    File, Store,
    database::{columns, variant},
};

columns!(column {
    id,
    name,
    qualified,
    kind,
    parent_slot,
    line,
    end_line,
    comment_line,
    signature,
    doc,
    is_test_case,
    is_in_test,
    is_declaration,
    is_protocol,
    namespace_length,
});

/// A symbol that is declared inside another.
#[derive(Clone, Copy)]
pub struct Member {
    pub id: SymbolId,
    pub holder: SymbolId,
}

impl Store {
    pub fn symbol(&self, id: SymbolId) -> Result<Option<Symbol>> {
        if id.is_file() {
            return Ok(self.catalog.get(id.file()).map(File::as_symbol));
        }
        Ok(self.symbols_where("id = ?", [id.0])?.pop())
    }

    /// A file's routes, in the order of the text.
    pub fn routes_in(&self, file: FileId) -> Result<Vec<Symbol>> {
        self.symbols_where("id BETWEEN ? AND ? ORDER BY line, id", route_id_range(file))
    }

    /// A file's definitions in the order of the text, an outer one before those inside it.
    pub fn symbols_in(&self, file: FileId) -> Result<Vec<Symbol>> {
        let mut symbols = self.symbols_where("id BETWEEN ? AND ?", definition_id_range(file))?;
        // They are nearly in order already, which SQLite's sorter makes no use of.
        symbols.sort_by(|a, b| place_in_outline(a).cmp(&place_in_outline(b)));
        Ok(symbols)
    }

    /// Those with this name in any letter case.
    pub fn symbols_named(&self, name: &str, limit: u32) -> Result<Vec<Symbol>> {
        self.symbols_where("name = ? LIMIT ?", (name, limit))
    }

    /// The members of exactly this name that something calls or reads, each with its holder.
    pub fn used_members_named(&self, name: &str, limit: u32) -> Result<Vec<Member>> {
        let sql = "SELECT id, parent_slot FROM symbols
                   WHERE name = ?1 AND name = ?1 COLLATE BINARY AND parent_slot IS NOT NULL
                     AND EXISTS (SELECT 1 FROM edges WHERE target = id AND edges.kind IN (?2, ?3))
                   LIMIT ?4";
        let (calls, reads) = (EdgeKind::Calls as u8, EdgeKind::References as u8);
        self.db.rows(sql, (name, calls, reads, limit), |row| {
            let id = SymbolId(row.get(0)?);
            let holder = SymbolId::new(id.file(), row.get(1)?);
            Ok(Member { id, holder })
        })
    }

    /// Whether any symbol has this name, in any letter case.
    pub fn has_symbol_named(&self, name: &str) -> Result<bool> {
        let sql = "SELECT id FROM symbols WHERE name = ?";
        Ok(self.db.value::<i64>(sql, [name])?.is_some())
    }

    /// Those with this name whose qualified name is, or ends in, `qualified`.
    pub fn symbols_qualified(&self, name: &str, qualified: &str) -> Result<Vec<Symbol>> {
        self.symbols_where(
            "name = ? AND instr(lower('.' || qualified || '~'), lower('.' || ? || '~'))",
            (name, qualified),
        )
    }

    /// Distinct names that hold `part`, in any letter case.
    pub fn names_containing(&self, part: &str) -> Result<Vec<String>> {
        // A wildcard in `part` only widens the result, which the caller filters anyway.
        let sql = "SELECT name FROM names WHERE name LIKE '%' || ? || '%'";
        self.db.values(sql, [part])
    }

    pub fn names_of_length(&self, shortest: u32, longest: u32) -> Result<Vec<String>> {
        let sql = "SELECT name FROM names WHERE length(name) BETWEEN ? AND ?";
        self.db.values(sql, [shortest, longest])
    }

    /// Stores each definition as the symbol in its slot.
    pub fn put_symbols(&self, file: FileId, defs: &[Def], slots: &[u32]) -> Result<()> {
        let mut insert = self.db.prepare(&format!(
            "INSERT INTO symbols ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            column::LIST
        ))?;
        for (def, &slot) in defs.iter().zip(slots) {
            insert.run(params![
                SymbolId::new(file, slot).0,
                def.name.as_str(),
                def.qualified.as_str(),
                def.kind as u8,
                def.parent.map(|parent| slots[parent.index()]),
                def.lines.first,
                def.lines.last,
                def.comment_line,
                def.signature,
                def.doc,
                def.is_test,
                is_in_test(def, defs),
                def.is_declaration,
                def.is_protocol,
                def.namespace_length,
            ])?;
        }
        Ok(())
    }

    /// Edges into them stay: those that no longer hold belong to files that are resolved again.
    pub fn remove_symbols(&self, file: FileId) -> Result<()> {
        let sql = "DELETE FROM symbols WHERE id BETWEEN ? AND ?";
        self.db.run(sql, definition_id_range(file))?;
        Ok(())
    }

    fn symbols_where(&self, condition: &str, params: impl Params) -> Result<Vec<Symbol>> {
        let sql = format!("SELECT {} FROM symbols WHERE {condition}", column::LIST);
        self.db.rows(&sql, params, |row| self.read_symbol(row))
    }

    fn read_symbol(&self, row: &Row) -> rusqlite::Result<Symbol> {
        let id = SymbolId(row.get(column::id)?);
        let Some(file) = self.catalog.get(id.file()) else {
            return Err(rusqlite::Error::IntegralValueOutOfRange(column::id, id.0));
        };
        let parent_slot: Option<u32> = row.get(column::parent_slot)?;
        let is_in_test: bool = row.get(column::is_in_test)?;
        Ok(Symbol {
            id,
            path: file.path.clone(),
            language: file.language,
            name: row.get(column::name)?,
            qualified: row.get(column::qualified)?,
            namespace_length: row.get(column::namespace_length)?,
            kind: variant(row, column::kind, Kind::ALL)?,
            parent: parent_slot.map(|slot| SymbolId::new(file.id, slot)),
            lines: Lines::new(row.get(column::line)?, row.get(column::end_line)?),
            comment_line: row.get(column::comment_line)?,
            signature: row.get(column::signature)?,
            doc: row.get(column::doc)?,
            role: if is_in_test { Role::Test } else { file.role },
            is_test_case: row.get(column::is_test_case)?,
            is_declaration: row.get(column::is_declaration)?,
            is_protocol: row.get(column::is_protocol)?,
        })
    }
}

fn place_in_outline(symbol: &Symbol) -> impl Ord {
    let Symbol {
        lines, qualified, ..
    } = symbol;
    (lines.first, Reverse(lines.last), qualified.len(), qualified)
}

/// The first and the last id that a file's symbols can have.
pub(super) fn id_range(file: FileId) -> [i64; 2] {
    let first = SymbolId::of_file(file);
    let last = SymbolId::new(file, SymbolId::LAST_SLOT);
    [first.0, last.0]
}

fn definition_id_range(file: FileId) -> [i64; 2] {
    [0, SymbolId::LAST_DEFINITION_SLOT].map(|slot| SymbolId::new(file, slot).0)
}

pub(super) fn route_id_range(file: FileId) -> [i64; 2] {
    let slots = [SymbolId::LAST_DEFINITION_SLOT + 1, SymbolId::LAST_SLOT];
    slots.map(|slot| SymbolId::new(file, slot).0)
}

/// Whether a definition is a test, or lies inside one.
fn is_in_test<'a>(mut def: &'a Def, defs: &'a [Def]) -> bool {
    // No chain of parents is longer than the list, unless it is a circle.
    for _ in defs {
        match def.parent {
            Some(parent) if !def.is_test => def = &defs[parent.index()],
            _ => break,
        }
    }
    def.is_test
}
