//! Table functions that read files and give Arrow batches.

use super::{
    Connection, Handle, Owned, Type, api, check, destroy, give, guarded, message, types,
    value::{Session, Value},
    vector,
};
use crate::Result;
use arrow_array::RecordBatch;
use arrow_schema::Fields;
use std::{
    collections::HashMap,
    ffi::{CStr, CString},
};

pub struct Arguments {
    /// The first argument: one or a list.
    pub paths: Vec<String>,
    /// Those that were given and are not NULL, cast to VARCHAR.
    pub named: HashMap<&'static CStr, String>,
}

/// A call with its arguments, which a prepared statement may run many times.
pub trait TableFunction: Sized + Sync {
    const NAME: &CStr;
    const NAMED: &[(&CStr, Type)];
    /// One execution. It is dropped when DuckDB wants no more.
    type Run: Sync;

    fn bind(arguments: Arguments) -> Result<Self>;
    fn fields(&self) -> Fields;
    /// Each batch is to have the fields at `columns`, and up to `most_rows` rows.
    fn start(&self, columns: Vec<usize>, most_rows: usize, threads: usize) -> Result<Self::Run>;
    /// A batch that is not empty, or the end. Several threads ask at once.
    fn next(run: &Self::Run) -> Result<Option<RecordBatch>>;
}

impl Connection {
    pub fn add_table<T: TableFunction>(&self) -> Result<()> {
        unsafe {
            let function = Owned(api::create_table_function(), api::destroy_table_function);
            api::table_function_set_name(function.0, T::NAME.as_ptr());
            api::table_function_add_parameter(function.0, Type::Any.logical().0);
            for (name, kind) in T::NAMED {
                api::table_function_add_named_parameter(
                    function.0,
                    name.as_ptr(),
                    kind.logical().0,
                );
            }
            api::table_function_supports_projection_pushdown(function.0, true);
            api::table_function_set_bind(function.0, bind::<T>);
            api::table_function_set_init(function.0, init::<T>);
            api::table_function_set_function(function.0, produce::<T>);
            check(api::register_table_function(self.0.0, function.0), "add a table function")
        }
    }
}

fn said<T: TableFunction>(error: impl std::fmt::Display) -> CString {
    message(format!("{}: {error}", T::NAME.to_string_lossy()))
}

unsafe extern "C-unwind" fn bind<T: TableFunction>(info: Handle) {
    let bind = || -> Result<()> {
        unsafe {
            let session = Session::new(info, api::table_function_get_client_context);
            session.check_external_access()?;
            let paths = Value::new(api::bind_get_parameter(info, 0)).and_then(|it| it.texts());
            let paths = paths.ok_or("the first argument is a path or a list of paths")?;
            let named = T::NAMED.iter().filter_map(|&(name, _)| {
                Some((name, Value::new(api::bind_get_named_parameter(info, name.as_ptr()))?.text()))
            });
            let arguments = Arguments { paths, named: named.collect() };
            let bound = guarded(|| T::bind(arguments))?;
            for field in &guarded(|| Ok(bound.fields()))? {
                let name = CString::new(field.name().as_str())?;
                let logical = types::logical(field.data_type())?;
                api::bind_add_result_column(info, name.as_ptr(), logical.0);
            }
            api::bind_set_bind_data(info, give((bound, session)), destroy::<(T, Session)>);
        }
        Ok(())
    };
    if let Err(error) = bind() {
        unsafe { api::bind_set_error(info, said::<T>(error).as_ptr()) }
    }
}

unsafe extern "C-unwind" fn init<T: TableFunction>(info: Handle) {
    unsafe {
        let (bound, session) = &*api::init_get_bind_data(info).cast::<(T, Session)>();
        let column = |index| api::init_get_column_index(info, index) as usize;
        let columns = (0..api::init_get_column_count(info)).map(column).collect();
        let (rows, threads) = (api::vector_size() as usize, session.threads());
        // The setting may have changed since the statement was prepared.
        let allowed = session.check_external_access();
        match allowed.and_then(|()| guarded(|| bound.start(columns, rows, threads))) {
            Ok(run) => {
                api::init_set_max_threads(info, threads as u64);
                api::init_set_init_data(info, give(run), destroy::<T::Run>);
            }
            Err(error) => api::init_set_error(info, said::<T>(error).as_ptr()),
        }
    }
}

unsafe extern "C-unwind" fn produce<T: TableFunction>(info: Handle, chunk: Handle) {
    let produce = || -> Result<()> {
        unsafe {
            let run = &*api::function_get_init_data(info).cast::<T::Run>();
            let Some(batch) = guarded(|| T::next(run))? else { return Ok(()) };
            for (index, column) in (0..).zip(batch.columns()) {
                vector::copy(column, api::data_chunk_get_vector(chunk, index))?;
            }
            api::data_chunk_set_size(chunk, batch.num_rows() as u64);
        }
        Ok(())
    };
    if let Err(error) = produce() {
        unsafe { api::function_set_error(info, said::<T>(error).as_ptr()) }
    }
}
