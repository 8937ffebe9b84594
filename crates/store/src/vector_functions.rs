//! Adds sqlite-vec's SQL functions to a connection.

use std::{
    ffi::{c_char, c_int},
    mem, ptr,
};

use rusqlite::{Connection, ffi};

/// The type of an extension's entry point, which the crate declares without its parameters.
type EntryPoint = unsafe extern "C" fn(
    *mut ffi::sqlite3,
    *mut *mut c_char,
    *const ffi::sqlite3_api_routines,
) -> c_int;

pub fn load(connection: &Connection) -> rusqlite::Result<()> {
    let mut message = ptr::null_mut();
    // SAFETY: `EntryPoint` is the function's type in sqlite-vec.h, and the handle is open. The
    // extension is linked into SQLite itself, so it never reads the table of routines.
    let code = unsafe {
        let init: EntryPoint = mem::transmute(sqlite_vec::sqlite3_vec_init as *const ());
        let code = init(connection.handle(), &raw mut message, ptr::null());
        ffi::sqlite3_free(message.cast());
        code
    };
    if code == ffi::SQLITE_OK {
        return Ok(());
    }
    Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None))
}
