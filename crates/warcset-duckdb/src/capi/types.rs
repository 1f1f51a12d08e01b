//! DuckDB's logical types.

use super::{Owned, api};
use crate::Result;
use arrow_schema::{DataType, TimeUnit};
use std::ffi::CString;

/// The values of `DUCKDB_TYPE`.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Boolean = 1,
    SmallInt = 3,
    Integer = 4,
    BigInt = 5,
    Float = 10,
    Double = 11,
    Varchar = 17,
    Blob = 18,
    List = 24,
    TimestampTz = 31,
    Any = 34,
}

impl Type {
    pub(super) fn logical(self) -> Owned {
        Owned(unsafe { api::create_logical_type(self as u32) }, api::destroy_logical_type)
    }
}

/// The type that DuckDB gives a Parquet column of this Arrow type.
pub(super) fn logical(arrow: &DataType) -> Result<Owned> {
    let plain = match arrow {
        DataType::Boolean => Type::Boolean,
        DataType::Int16 => Type::SmallInt,
        DataType::Int32 => Type::Integer,
        DataType::Int64 => Type::BigInt,
        DataType::Float32 => Type::Float,
        DataType::Float64 => Type::Double,
        DataType::Utf8 | DataType::LargeUtf8 => Type::Varchar,
        DataType::Timestamp(TimeUnit::Microsecond, Some(_)) => Type::TimestampTz,
        DataType::List(item) => {
            let item = logical(item.data_type())?;
            return Ok(Owned(unsafe { api::create_list_type(item.0) }, api::destroy_logical_type));
        }
        DataType::Struct(fields) => {
            let (mut types, mut names) = (Vec::new(), Vec::new());
            for field in fields {
                types.push(logical(field.data_type())?);
                names.push(CString::new(field.name().as_str())?);
            }
            let handles = Vec::from_iter(types.iter().map(|it| it.0));
            let pointers = Vec::from_iter(names.iter().map(|it| it.as_ptr()));
            let count = fields.len() as u64;
            let made =
                unsafe { api::create_struct_type(handles.as_ptr(), pointers.as_ptr(), count) };
            return Ok(Owned(made, api::destroy_logical_type));
        }
        other => return Err(format!("no DuckDB type stands for {other}").into()),
    };
    Ok(plain.logical())
}
