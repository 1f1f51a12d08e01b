//! What makes a struct a table.

use arrow_array::{ArrayRef, RecordBatch};

/// A column's definition.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// Its name.
    pub name: &'static str,
    /// Its type as DuckDB shows it.
    pub sql_type: &'static str,
    /// What it holds.
    pub meaning: &'static str,
}

impl Column {
    #[doc(hidden)]
    pub const fn new(name: &'static str, sql_type: &'static str, meaning: &'static str) -> Self {
        Self { name, sql_type, meaning: meaning.trim_ascii() }
    }
}

/// A row of a table. [`table!`](crate::table) implements it.
pub trait Row: Sized {
    /// The table's name, which is also that of its folder.
    const TABLE: &'static str;
    /// Its columns, in order.
    const COLUMNS: &'static [Column];
    /// The size of the row's strings and lists, by which to bound a batch of rows. Constant and
    /// shared strings count too, as a row that is read back owns them.
    fn heap_bytes(&self) -> usize {
        0
    }
    /// A buffer for each column.
    #[doc(hidden)]
    type Buffers: Send + Sync;
    #[doc(hidden)]
    fn buffers(repeats: &dyn Fn(&str) -> bool) -> Self::Buffers;
    /// Adds it as the row with this number.
    #[doc(hidden)]
    fn append(&self, buffers: &mut Self::Buffers, number: usize);
    /// Gives the arrays, and starts the next batch.
    #[doc(hidden)]
    fn finish(buffers: &mut Self::Buffers, rows: usize) -> Vec<ArrayRef>;
    #[doc(hidden)]
    fn to_arrays(rows: &[Self]) -> Vec<ArrayRef> {
        let mut buffers = Self::buffers(&|_| false);
        rows.iter().enumerate().for_each(|(number, row)| row.append(&mut buffers, number));
        Self::finish(&mut buffers, rows.len())
    }
    #[doc(hidden)]
    fn from_batch(batch: &RecordBatch) -> Vec<Self>;
}

/// Defines a struct and its table. Each field is a column, documented by its doc comment.
#[macro_export]
macro_rules! table {
    ($(#[$attribute:meta])* $vis:vis struct $row:ident $(<$life:lifetime>)? as $table:literal {
        $($(#[doc = $doc:literal])+ $(#[serde $serde:tt])? $name:ident: $cell:ty,)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $vis struct $row $(<$life>)? {
            $($(#[doc = $doc])+ $(#[serde $serde])? pub $name: $cell,)*
        }

        impl $(<$life>)? $crate::Row for $row $(<$life>)? {
            const TABLE: &'static str = $table;
            const COLUMNS: &'static [$crate::Column] = &[$(
                $crate::Column::new(stringify!($name), <$cell as $crate::Cell>::SQL_TYPE, concat!($($doc),+)),
            )*];

            fn heap_bytes(&self) -> usize {
                0 $(+ $crate::Cell::heap_bytes(&self.$name))*
            }

            type Buffers = ($(<$cell as $crate::Cell>::Buffer,)*);

            fn buffers(repeats: &dyn Fn(&str) -> bool) -> Self::Buffers {
                ($($crate::Buffer::new(repeats(stringify!($name))),)*)
            }

            fn append(&self, ($($name,)*): &mut Self::Buffers, number: usize) {
                $($crate::Cell::append(&self.$name, $name, number);)*
            }

            fn finish(($($name,)*): &mut Self::Buffers, rows: usize) -> Vec<$crate::ArrayRef> {
                vec![$($crate::Buffer::finish($name, rows),)*]
            }

            fn from_batch(batch: &$crate::RecordBatch) -> Vec<Self> {
                let mut rows: Vec<Self> = (0..batch.num_rows()).map(|_| Self::default()).collect();
                $(if let Some(array) = batch.column_by_name(stringify!($name)) {
                    $crate::fill(rows.iter_mut().map(|row| &mut row.$name), array.as_ref());
                })*
                rows
            }
        }
    };
}
