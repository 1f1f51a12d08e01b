//! The functions of `duckdb_ext_api_v1` that are used, by their places in `duckdb_extension.h`.
//!
//! DuckDB only ever appends to that table. Declaring these here spares every build of the workspace
//! the published bindings, which bring a second Arrow or their own build tools.

use std::{
    ffi::{CStr, c_char, c_void},
    sync::OnceLock,
};

/// The first in which a function can read a setting. scripts/build-duckdb-extension names it too.
pub const VERSION: &CStr = c"v1.5.6";
const SLOTS: usize = 546;

/// Any of DuckDB's opaque pointers.
pub type Handle = *mut c_void;
/// `duckdb_state`.
pub type State = u32;
pub const SUCCESS: State = 0;

/// `duckdb_string_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawString([u64; 2]);

type Callback = unsafe extern "C-unwind" fn(Handle);
type ScalarCallback = unsafe extern "C-unwind" fn(Handle, Handle, Handle);
type TableCallback = unsafe extern "C-unwind" fn(Handle, Handle);

struct Table([*const c_void; SLOTS]);

// SAFETY: the pointers are to functions.
unsafe impl Send for Table {}
unsafe impl Sync for Table {}

static TABLE: OnceLock<Table> = OnceLock::new();

/// Copies the table, as DuckDB's lives only while the extension is being loaded.
pub unsafe fn adopt(table: *const c_void) {
    TABLE.get_or_init(|| Table(unsafe { table.cast::<[*const c_void; SLOTS]>().read() }));
}

// "C-unwind", as DuckDB throws through its callers when it runs out of memory.
macro_rules! functions {
    ($($slot:literal $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        pub unsafe fn $name($($argument: $type),*) $(-> $result)? {
            type Function = unsafe extern "C-unwind" fn($($type),*) $(-> $result)?;
            unsafe { std::mem::transmute::<*const c_void, Function>(TABLE.wait().0[$slot])($($argument),*) }
        }
    )*};
}

functions! {
    3 connect(database: Handle, connection: &mut Handle) -> State;
    6 disconnect(connection: &mut Handle);
    25 free(pointer: *mut c_void);
    26 vector_size() -> u64;
    28 string_t_length(string: RawString) -> u32;
    29 string_t_data(string: *mut RawString) -> *const c_char;
    92 destroy_value(value: &mut Handle);
    118 get_bool(value: Handle) -> bool;
    126 get_uint64(value: Handle) -> u64;
    136 get_value_type(value: Handle) -> Handle;
    142 get_varchar(value: Handle) -> *mut c_char;
    149 is_null_value(value: Handle) -> bool;
    151 get_list_size(value: Handle) -> u64;
    152 get_list_child(value: Handle, index: u64) -> Handle;
    156 create_logical_type(id: u32) -> Handle;
    159 create_list_type(item: Handle) -> Handle;
    163 create_struct_type(types: *const Handle, names: *const *const c_char, count: u64) -> Handle;
    166 get_type_id(logical: Handle) -> u32;
    184 destroy_logical_type(logical: &mut Handle);
    190 data_chunk_get_vector(chunk: Handle, column: u64) -> Handle;
    191 data_chunk_get_size(chunk: Handle) -> u64;
    192 data_chunk_set_size(chunk: Handle, size: u64);
    194 vector_get_data(vector: Handle) -> *mut c_void;
    195 vector_get_validity(vector: Handle) -> *mut u64;
    196 vector_ensure_validity_writable(vector: Handle);
    198 vector_assign_string_element_len(vector: Handle, row: u64, bytes: *const u8, length: u64);
    199 list_vector_get_child(vector: Handle) -> Handle;
    201 list_vector_set_size(vector: Handle, size: u64) -> State;
    202 list_vector_reserve(vector: Handle, capacity: u64) -> State;
    203 struct_vector_get_child(vector: Handle, index: u64) -> Handle;
    205 validity_row_is_valid(validity: *mut u64, row: u64) -> bool;
    207 validity_set_row_invalid(validity: *mut u64, row: u64);
    209 create_scalar_function() -> Handle;
    210 destroy_scalar_function(function: &mut Handle);
    211 scalar_function_set_name(function: Handle, name: *const c_char);
    214 scalar_function_set_volatile(function: Handle);
    215 scalar_function_add_parameter(function: Handle, logical: Handle);
    216 scalar_function_set_return_type(function: Handle, logical: Handle);
    217 scalar_function_set_extra_info(function: Handle, extra: *mut c_void, destroy: Callback);
    218 scalar_function_set_function(function: Handle, callback: ScalarCallback);
    220 scalar_function_get_extra_info(info: Handle) -> *mut c_void;
    221 scalar_function_set_error(info: Handle, message: *const c_char);
    222 create_scalar_function_set(name: *const c_char) -> Handle;
    223 destroy_scalar_function_set(set: &mut Handle);
    224 add_scalar_function_to_set(set: Handle, function: Handle) -> State;
    225 register_scalar_function_set(connection: Handle, set: Handle) -> State;
    242 create_table_function() -> Handle;
    243 destroy_table_function(function: &mut Handle);
    244 table_function_set_name(function: Handle, name: *const c_char);
    245 table_function_add_parameter(function: Handle, logical: Handle);
    246 table_function_add_named_parameter(function: Handle, name: *const c_char, logical: Handle);
    248 table_function_set_bind(function: Handle, callback: Callback);
    249 table_function_set_init(function: Handle, callback: Callback);
    251 table_function_set_function(function: Handle, callback: TableCallback);
    252 table_function_supports_projection_pushdown(function: Handle, supports: bool);
    253 register_table_function(connection: Handle, function: Handle) -> State;
    255 bind_add_result_column(info: Handle, name: *const c_char, logical: Handle);
    257 bind_get_parameter(info: Handle, index: u64) -> Handle;
    258 bind_get_named_parameter(info: Handle, name: *const c_char) -> Handle;
    259 bind_set_bind_data(info: Handle, data: *mut c_void, destroy: Callback);
    261 bind_set_error(info: Handle, message: *const c_char);
    263 init_get_bind_data(info: Handle) -> *mut c_void;
    264 init_set_init_data(info: Handle, data: *mut c_void, destroy: Callback);
    265 init_get_column_count(info: Handle) -> u64;
    266 init_get_column_index(info: Handle, index: u64) -> u64;
    267 init_set_max_threads(info: Handle, threads: u64);
    268 init_set_error(info: Handle, message: *const c_char);
    271 function_get_init_data(info: Handle) -> *mut c_void;
    273 function_set_error(info: Handle, message: *const c_char);
    431 client_context_get_config_option(context: Handle, name: *const c_char, scope: *mut u32) -> Handle;
    501 destroy_client_context(context: &mut Handle);
    521 scalar_function_set_init(function: Handle, callback: Callback);
    522 scalar_function_init_set_error(info: Handle, message: *const c_char);
    524 scalar_function_init_get_client_context(info: Handle, context: &mut Handle);
    531 table_function_get_client_context(info: Handle, context: &mut Handle);
}
