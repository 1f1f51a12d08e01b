//! The Rust types that a column can have.

use arrow_array::{
    Array, ArrayRef, BooleanArray, ListArray, PrimitiveArray, StringArray, StructArray,
    TimestampMicrosecondArray, cast::AsArray, types::*,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use std::{borrow::Cow, sync::Arc};

/// A string that is most often one of a few constants.
pub type Text = Cow<'static, str>;

/// Microseconds since 1970 UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(pub i64);

/// An entry of `records.candidates`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// An encoding.
    pub charset: Text,
    /// The probability that it gives the right text.
    pub probability: f32,
}

impl Candidate {
    /// See the fields.
    pub fn new(charset: Text, probability: f32) -> Self {
        Self { charset, probability }
    }
}

/// A value of a column. Every column may hold null, which a type other than `Option` reads as its
/// default.
pub trait Cell: Sized + Default {
    /// The type as DuckDB shows it.
    const SQL_TYPE: &'static str;
    #[doc(hidden)]
    fn array<'a>(cells: impl Iterator<Item = Option<&'a Self>> + Clone) -> ArrayRef
    where
        Self: 'a;
    #[doc(hidden)]
    fn read(array: &dyn Array, row: usize) -> Option<Self>;
}

impl<T: Cell> Cell for Option<T> {
    const SQL_TYPE: &'static str = T::SQL_TYPE;

    fn array<'a>(cells: impl Iterator<Item = Option<&'a Self>> + Clone) -> ArrayRef
    where
        T: 'a,
    {
        T::array(cells.map(|cell| cell?.as_ref()))
    }

    fn read(array: &dyn Array, row: usize) -> Option<Self> {
        Some(T::read(array, row))
    }
}

macro_rules! cells {
    ($($cell:ty, $sql:literal, |$cells:ident| $array:expr, |$from:ident, $row:ident| $read:expr;)*) => {$(
        impl Cell for $cell {
            const SQL_TYPE: &'static str = $sql;

            fn array<'a>($cells: impl Iterator<Item = Option<&'a Self>> + Clone) -> ArrayRef {
                Arc::new($array)
            }

            fn read($from: &dyn Array, $row: usize) -> Option<Self> {
                if $from.is_null($row) { None } else { Some($read) }
            }
        }
    )*};
}

macro_rules! numbers {
    ($($cell:ty, $sql:literal, $arrow:ty;)*) => {cells! {$(
        $cell, $sql,
        |cells| cells.map(Option::<&Self>::copied).collect::<PrimitiveArray<$arrow>>(),
        |array, row| array.as_primitive_opt::<$arrow>()?.value(row);
    )*}};
}

numbers! {
    i16, "SMALLINT", Int16Type;
    i32, "INTEGER", Int32Type;
    i64, "BIGINT", Int64Type;
    f32, "FLOAT", Float32Type;
    f64, "DOUBLE", Float64Type;
}

cells! {
    bool, "BOOLEAN",
    |cells| cells.map(Option::<&Self>::copied).collect::<BooleanArray>(),
    |array, row| array.as_boolean_opt()?.value(row);

    Timestamp, "TIMESTAMPTZ",
    |cells| cells.map(|cell| Some(cell?.0)).collect::<TimestampMicrosecondArray>().with_timezone("UTC"),
    |array, row| Self(array.as_primitive_opt::<TimestampMicrosecondType>()?.value(row));

    Text, "VARCHAR",
    |cells| cells.collect::<StringArray>(),
    |array, row| array.as_string_opt::<i32>()?.value(row).to_owned().into();

    Arc<str>, "VARCHAR",
    |cells| cells.collect::<StringArray>(),
    |array, row| array.as_string_opt::<i32>()?.value(row).into();

    Vec<Text>, "VARCHAR[]",
    |cells| list(cells.clone(), Text::array(cells.flatten().flatten().map(Some))),
    |array, row| {
        let items = array.as_list_opt::<i32>()?.value(row);
        (0..items.len()).filter_map(|item| Text::read(&items, item)).collect()
    };

    Vec<Candidate>, "STRUCT(charset VARCHAR, probability FLOAT)[]",
    |cells| {
        let items = cells.clone().flatten().flatten();
        let column = |name, array: ArrayRef| (Arc::new(Field::new(name, array.data_type().clone(), true)), array);
        let charsets = column("charset", Text::array(items.clone().map(|item| Some(&item.charset))));
        let probabilities = column("probability", f32::array(items.map(|item| Some(&item.probability))));
        list(cells, Arc::new(StructArray::from(vec![charsets, probabilities])))
    },
    |array, row| {
        let items = array.as_list_opt::<i32>()?.value(row);
        let items = items.as_struct_opt()?;
        let (charsets, probabilities) = (items.column_by_name("charset")?, items.column_by_name("probability")?);
        let item = |item| Some(Candidate::new(Text::read(charsets, item)?, f32::read(probabilities, item)?));
        (0..items.len()).filter_map(item).collect()
    };
}

fn list<'a, T: 'a>(
    cells: impl Iterator<Item = Option<&'a Vec<T>>> + Clone,
    items: ArrayRef,
) -> ListArray {
    let field = Arc::new(Field::new("element", items.data_type().clone(), true));
    let offsets = OffsetBuffer::from_lengths(cells.clone().map(|cell| cell.map_or(0, Vec::len)));
    ListArray::new(
        field,
        offsets,
        items,
        Some(cells.map(|cell| cell.is_some()).collect::<NullBuffer>()),
    )
}
