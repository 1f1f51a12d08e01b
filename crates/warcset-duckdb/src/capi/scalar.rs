//! Scalar functions. A row with a NULL among its arguments gives NULL.

use super::{
    Connection, Handle, Owned, Type, api, check, destroy, give, guarded, message, types,
    value::Session, vector,
};
use crate::Result;
use arrow_array::{Array, StructArray};
use std::{ffi::CStr, slice};

/// One argument of one row.
#[derive(Clone, Copy)]
pub struct Argument<'a>(&'a [u8]);

impl<'a> Argument<'a> {
    pub fn blob(self) -> &'a [u8] {
        self.0
    }

    pub fn varchar(self) -> Result<&'a str> {
        Ok(str::from_utf8(self.0)?)
    }

    pub fn bigint(self) -> Result<i64> {
        Ok(i64::from_ne_bytes(self.0.try_into()?))
    }
}

/// What a function does, by the type of its result.
pub enum Body {
    Varchar(fn(&[Argument]) -> Result<Option<String>>),
    Blob(fn(&[Argument]) -> Result<Option<Vec<u8>>>),
    /// Takes all rows at once, and always gives the same fields.
    Struct(fn(&[Option<Vec<Argument>>]) -> Result<StructArray>),
}

pub struct Scalar {
    pub name: &'static CStr,
    /// Each is a BLOB, a VARCHAR or a BIGINT.
    pub parameters: &'static [Type],
    /// How many of them must be given.
    pub required: usize,
    pub reads_files: bool,
    pub body: Body,
}

type Overload = (&'static Scalar, &'static [Type]);

impl Connection {
    pub fn add_scalar(&self, scalar: &'static Scalar) -> Result<()> {
        let result = match scalar.body {
            Body::Varchar(_) => Type::Varchar.logical(),
            Body::Blob(_) => Type::Blob.logical(),
            Body::Struct(body) => types::logical(guarded(|| body(&[]))?.data_type())?,
        };
        let name = scalar.name.as_ptr();
        unsafe {
            let set =
                Owned(api::create_scalar_function_set(name), api::destroy_scalar_function_set);
            for count in scalar.required..=scalar.parameters.len() {
                let function = Owned(api::create_scalar_function(), api::destroy_scalar_function);
                let parameters = &scalar.parameters[..count];
                api::scalar_function_set_name(function.0, name);
                for parameter in parameters {
                    api::scalar_function_add_parameter(function.0, parameter.logical().0);
                }
                api::scalar_function_set_return_type(function.0, result.0);
                let overload = give::<Overload>((scalar, parameters));
                api::scalar_function_set_extra_info(function.0, overload, destroy::<Overload>);
                api::scalar_function_set_function(function.0, call);
                if scalar.reads_files {
                    // So it runs, and is checked, at each execution and never while one is planned.
                    api::scalar_function_set_volatile(function.0);
                    api::scalar_function_set_init(function.0, check_access);
                }
                check(api::add_scalar_function_to_set(set.0, function.0), "add an overload")?;
            }
            check(api::register_scalar_function_set(self.0.0, set.0), "add a function")
        }
    }
}

unsafe extern "C-unwind" fn check_access(info: Handle) {
    unsafe {
        let session = Session::new(info, api::scalar_function_init_get_client_context);
        if let Err(error) = session.check_external_access() {
            api::scalar_function_init_set_error(info, message(error).as_ptr());
        }
    }
}

unsafe extern "C-unwind" fn call(info: Handle, input: Handle, output: Handle) {
    unsafe {
        let (scalar, parameters) = *api::scalar_function_get_extra_info(info).cast::<Overload>();
        let row = |row| {
            let columns = (0..).map(|column| api::data_chunk_get_vector(input, column));
            parameters.iter().zip(columns).map(|(&it, vector)| argument(vector, it, row)).collect()
        };
        let rows = Vec::from_iter((0..api::data_chunk_get_size(input)).map(row));
        let done = match scalar.body {
            Body::Varchar(body) => each_row(&rows, body, output),
            Body::Blob(body) => each_row(&rows, body, output),
            Body::Struct(body) => guarded(|| body(&rows)).and_then(|it| vector::copy(&it, output)),
        };
        if let Err(error) = done {
            let name = scalar.name.to_string_lossy();
            api::scalar_function_set_error(info, message(format!("{name}: {error}")).as_ptr());
        }
    }
}

unsafe fn argument<'a>(vector: Handle, kind: Type, row: u64) -> Option<Argument<'a>> {
    unsafe {
        if !api::validity_row_is_valid(api::vector_get_validity(vector), row) {
            return None;
        }
        let (data, row) = (api::vector_get_data(vector), row as usize);
        let (start, length) = if kind == Type::BigInt {
            (data.cast::<i64>().add(row).cast_const().cast(), size_of::<i64>())
        } else {
            let string = data.cast::<api::RawString>().add(row);
            (api::string_t_data(string).cast(), api::string_t_length(*string) as usize)
        };
        Some(Argument(slice::from_raw_parts(start, length)))
    }
}

unsafe fn each_row<T: AsRef<[u8]>>(
    rows: &[Option<Vec<Argument>>],
    body: fn(&[Argument]) -> Result<Option<T>>,
    output: Handle,
) -> Result<()> {
    for (row, arguments) in rows.iter().enumerate() {
        match guarded(|| arguments.as_deref().map_or(Ok(None), body))? {
            Some(value) => unsafe { vector::set_bytes(output, row, value.as_ref())? },
            None => unsafe { vector::set_null(output, row) },
        }
    }
    Ok(())
}
