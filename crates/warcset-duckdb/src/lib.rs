//! warcset as a DuckDB extension. `capi` speaks to DuckDB, and the rest is what the functions do.

#[allow(unsafe_code)]
mod capi;
mod glob;
mod read;
mod scalars;
mod stream;

use capi::{Access, Connection, Handle};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Only a message reaches DuckDB.
type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

fn register(connection: &Connection) -> Result<()> {
    connection.add_table::<read::ReadWarcset>()?;
    scalars::ALL.iter().try_for_each(|scalar| connection.add_scalar(scalar))
}

/// What `LOAD` calls. DuckDB takes the name from that of the file.
///
/// # Safety
/// The arguments are DuckDB's.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn warcset_init_c_api(info: Handle, access: &Access) -> bool {
    unsafe { capi::load(info, access, register) }
}
