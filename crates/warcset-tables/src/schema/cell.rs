//! The Rust types that a column can have.

use crate::schema::buffer::{Booleans, Buffer, Candidates, Lists, Numbers, Strings, Times};
use arrow_array::{Array, ListArray, cast::AsArray, types::*};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, sync::Arc};

/// A string that is most often one of a few constants.
pub type Text = Cow<'static, str>;

/// Microseconds since 1970 UTC.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Timestamp(pub i64);

/// An entry of `records.candidates`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    type Buffer: Buffer;
    #[doc(hidden)]
    fn append(&self, buffer: &mut Self::Buffer, row: usize);
    /// Gives the values of rows that are not null. `None` for an array of another type.
    #[doc(hidden)]
    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self>;
    #[doc(hidden)]
    #[inline]
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl<T: Cell> Cell for Option<T> {
    const SQL_TYPE: &'static str = T::SQL_TYPE;
    type Buffer = T::Buffer;

    #[inline]
    fn append(&self, buffer: &mut T::Buffer, row: usize) {
        if let Some(cell) = self {
            cell.append(buffer, row);
        }
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        T::reader(array).map(|mut read| move |row| Some(read(row)))
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::heap_bytes)
    }
}

macro_rules! numbers {
    ($($cell:ty, $sql:literal, $arrow:ty;)*) => {$(
        impl Cell for $cell {
            const SQL_TYPE: &'static str = $sql;
            type Buffer = Numbers<$arrow>;

            #[inline]
            fn append(&self, buffer: &mut Self::Buffer, row: usize) {
                buffer.append(*self, row);
            }

            fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
                array.as_primitive_opt::<$arrow>().map(|array| |row| array.value(row))
            }
        }
    )*};
}

numbers! {
    i16, "SMALLINT", Int16Type;
    i32, "INTEGER", Int32Type;
    i64, "BIGINT", Int64Type;
    f32, "FLOAT", Float32Type;
    f64, "DOUBLE", Float64Type;
}

impl Cell for bool {
    const SQL_TYPE: &'static str = "BOOLEAN";
    type Buffer = Booleans;

    #[inline]
    fn append(&self, buffer: &mut Booleans, row: usize) {
        buffer.append(*self, row);
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        array.as_boolean_opt().map(|array| |row| array.value(row))
    }
}

impl Cell for Timestamp {
    const SQL_TYPE: &'static str = "TIMESTAMPTZ";
    type Buffer = Times;

    #[inline]
    fn append(&self, buffer: &mut Times, row: usize) {
        buffer.0.append(self.0, row);
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        let array = array.as_primitive_opt::<TimestampMicrosecondType>()?;
        Some(|row| Self(array.value(row)))
    }
}

impl Cell for Cow<'_, str> {
    const SQL_TYPE: &'static str = "VARCHAR";
    type Buffer = Strings;

    #[inline]
    fn append(&self, buffer: &mut Strings, row: usize) {
        buffer.append(self, row);
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        array.as_string_opt::<i32>().map(|array| |row| array.value(row).to_owned().into())
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.len()
    }
}

impl Cell for Arc<str> {
    const SQL_TYPE: &'static str = "VARCHAR";
    type Buffer = Strings;

    #[inline]
    fn append(&self, buffer: &mut Strings, row: usize) {
        buffer.append(self, row);
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        let (array, mut last) = (array.as_string_opt::<i32>()?, Self::default());
        Some(move |row| {
            if *last != *array.value(row) {
                last = array.value(row).into();
            }
            last.clone()
        })
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.len()
    }
}

/// The positions of a row's items among those of all rows.
fn items(lists: &ListArray, row: usize) -> std::ops::Range<usize> {
    lists.value_offsets()[row] as usize..lists.value_offsets()[row + 1] as usize
}

impl Cell for Vec<Text> {
    const SQL_TYPE: &'static str = "VARCHAR[]";
    type Buffer = Lists<Strings>;

    #[inline]
    fn append(&self, buffer: &mut Self::Buffer, row: usize) {
        buffer.append(self, row, Text::append);
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        let lists = array.as_list_opt::<i32>()?;
        let mut read = Text::reader(lists.values().as_ref())?;
        let is_set = |item: &usize| lists.values().is_valid(*item);
        Some(move |row| items(lists, row).filter(is_set).map(&mut read).collect())
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.iter().map(|item| size_of::<Text>() + item.len()).sum()
    }
}

impl Cell for Vec<Candidate> {
    const SQL_TYPE: &'static str = "STRUCT(charset VARCHAR, probability FLOAT)[]";
    type Buffer = Lists<Candidates>;

    fn append(&self, buffer: &mut Self::Buffer, row: usize) {
        buffer.append(self, row, |candidate, items, item| {
            items.charsets.append(&candidate.charset, item);
            items.probabilities.append(candidate.probability, item);
        });
    }

    fn reader(array: &dyn Array) -> Option<impl FnMut(usize) -> Self> {
        let lists = array.as_list_opt::<i32>()?;
        let fields = lists.values().as_struct_opt()?;
        let charsets = fields.column_by_name("charset")?.as_ref();
        let probabilities = fields.column_by_name("probability")?.as_ref();
        let (mut charset, mut probability) = (Text::reader(charsets)?, f32::reader(probabilities)?);
        Some(move |row| {
            (items(lists, row)
                .filter(|&item| charsets.is_valid(item) && probabilities.is_valid(item)))
            .map(|item| Candidate::new(charset(item), probability(item)))
            .collect()
        })
    }

    fn heap_bytes(&self) -> usize {
        self.iter().map(|item| size_of::<Candidate>() + item.charset.len()).sum()
    }
}

/// Sets one field of each row from a column.
#[doc(hidden)]
pub fn fill<'a, C: Cell + 'a>(cells: impl Iterator<Item = &'a mut C>, array: &dyn Array) {
    let nulls = array.nulls();
    let Some(mut read) = C::reader(array).filter(|_| array.null_count() < array.len()) else {
        return;
    };
    for (row, cell) in cells.enumerate() {
        if nulls.is_none_or(|nulls| nulls.is_valid(row)) {
            *cell = read(row);
        }
    }
}
