//! Brings a `state.db` of any earlier version up to this one.

use sliver_model::{Error, Result};

use crate::database::Database;

/// Each entry takes the database from one version to the next. Released entries never change.
const MIGRATIONS: &[&str] = &[include_str!("version_1.sql")];

pub fn migrate(db: &Database) -> Result<()> {
    if version(db)? < MIGRATIONS.len() {
        db.transaction(|| apply_pending(db))?;
    }
    if version(db)? > MIGRATIONS.len() {
        return Err(Error::Usage(format!(
            "{} was written by a newer ContextSliver; upgrade to use it",
            db.path().display()
        )));
    }
    Ok(())
}

/// It reads the version again, since another process may have migrated while this one waited.
fn apply_pending(db: &Database) -> Result<()> {
    for (index, migration) in MIGRATIONS.iter().enumerate().skip(version(db)?) {
        db.run_script(migration)?;
        db.run_script(&format!("PRAGMA user_version = {}", index + 1))?;
    }
    Ok(())
}

fn version(db: &Database) -> Result<usize> {
    let version: Option<u32> = db.value("PRAGMA user_version", [])?;
    Ok(version.unwrap_or(0) as usize)
}
