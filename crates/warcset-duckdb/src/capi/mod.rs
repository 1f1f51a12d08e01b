//! DuckDB's C extension API behind safe types. Handles are valid for the callback that gets them.
//!
//! Each call of a function's own code is [`guarded`], so no panic crosses into DuckDB. The calls of
//! DuckDB stay outside that guard, which would abort on a C++ exception.

mod api;
mod scalar;
mod table;
mod types;
mod value;
mod vector;

pub use api::Handle;
pub use scalar::{Argument, Body, Scalar};
pub use table::{Arguments, TableFunction};
pub use types::Type;

use crate::Result;
use std::{
    ffi::{CString, c_char, c_void},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr::null_mut,
};

/// `duckdb_extension_access`.
#[repr(C)]
pub struct Access {
    set_error: unsafe extern "C-unwind" fn(Handle, *const c_char),
    get_database: unsafe extern "C-unwind" fn(Handle) -> *mut Handle,
    get_api: unsafe extern "C-unwind" fn(Handle, *const c_char) -> *const c_void,
}

/// A handle that is ours to destroy.
struct Owned(Handle, unsafe fn(&mut Handle));

impl Drop for Owned {
    fn drop(&mut self) {
        unsafe { self.1(&mut self.0) }
    }
}

/// Lives only while functions are added. One that was kept would keep its database from closing.
pub struct Connection(Owned);

/// Gives whether the extension was loaded.
pub unsafe fn load(info: Handle, access: &Access, register: fn(&Connection) -> Result<()>) -> bool {
    unsafe {
        let table = (access.get_api)(info, api::VERSION.as_ptr());
        let database = (access.get_database)(info);
        if table.is_null() || database.is_null() {
            return false;
        }
        api::adopt(table);
        let mut connection = Connection(Owned(null_mut(), api::disconnect));
        let connected = check(api::connect(*database, &mut connection.0.0), "connect");
        let registered = connected.and_then(|()| register(&connection));
        registered.map_err(|error| (access.set_error)(info, message(error).as_ptr())).is_ok()
    }
}

fn check(state: api::State, action: &str) -> Result<()> {
    match state {
        api::SUCCESS => Ok(()),
        _ => Err(format!("DuckDB would not {action}").into()),
    }
}

/// Makes an error of a panic.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("an internal error in warcset; please report it".into()))
}

/// A message may quote an archive, and is shown on a terminal.
fn message(error: impl ToString) -> CString {
    let mut text = String::new();
    for character in error.to_string().chars() {
        match character.is_control() {
            true => text.extend(character.escape_default()),
            false => text.push(character),
        }
    }
    CString::new(text).unwrap_or_default()
}

/// Hands a value to DuckDB, which ends it with [`destroy`].
fn give<T>(value: T) -> *mut c_void {
    Box::into_raw(Box::new(value)).cast()
}

unsafe extern "C-unwind" fn destroy<T>(value: *mut c_void) {
    let value = unsafe { Box::from_raw(value.cast::<T>()) };
    let _ = catch_unwind(AssertUnwindSafe(|| drop(value)));
}
