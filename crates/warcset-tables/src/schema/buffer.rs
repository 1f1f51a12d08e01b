//! Arrow arrays in the making. A cell is appended with its row's number, and rows that were passed
//! over are null, so a null costs nothing.

use arrow_array::{
    ArrayRef, ArrowPrimitiveType, DictionaryArray, ListArray, StructArray,
    builder::{ArrayBuilder, BooleanBuilder, PrimitiveBuilder, StringBuilder},
    types::{Float32Type, TimestampMicrosecondType, UInt32Type},
};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use arrow_schema::Field;
use std::{mem, sync::Arc};

/// One column of a batch.
pub trait Buffer: Send + Sync {
    /// If values are likely to repeat, strings are gathered as a dictionary.
    fn new(repeats: bool) -> Self;
    /// Gives the array, and starts the next batch.
    fn finish(&mut self, rows: usize) -> ArrayRef;
}

pub struct Numbers<T: ArrowPrimitiveType>(PrimitiveBuilder<T>);

impl<T: ArrowPrimitiveType> Numbers<T> {
    #[inline(always)]
    pub fn append(&mut self, value: T::Native, row: usize) {
        if row > self.0.len() {
            self.0.append_nulls(row - self.0.len());
        }
        self.0.append_value(value);
    }

    fn take(&mut self, rows: usize) -> arrow_array::PrimitiveArray<T> {
        let mut full = mem::replace(&mut self.0, PrimitiveBuilder::with_capacity(rows));
        if rows > full.len() {
            full.append_nulls(rows - full.len());
        }
        full.finish()
    }
}

impl<T: ArrowPrimitiveType> Buffer for Numbers<T> {
    fn new(_: bool) -> Self {
        Self(PrimitiveBuilder::with_capacity(0))
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        Arc::new(self.take(rows))
    }
}

pub struct Times(pub(crate) Numbers<TimestampMicrosecondType>);

impl Buffer for Times {
    fn new(repeats: bool) -> Self {
        Self(Numbers::new(repeats))
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        Arc::new(self.0.take(rows).with_timezone("UTC"))
    }
}

pub struct Booleans(BooleanBuilder);

impl Booleans {
    #[inline]
    pub fn append(&mut self, value: bool, row: usize) {
        self.pad(row);
        self.0.append_value(value);
    }

    #[inline]
    fn pad(&mut self, rows: usize) {
        if rows > self.0.len() {
            self.0.append_nulls(rows - self.0.len());
        }
    }
}

impl Buffer for Booleans {
    fn new(_: bool) -> Self {
        Self(BooleanBuilder::with_capacity(0))
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        self.pad(rows);
        Arc::new(self.0.finish())
    }
}

/// Enough for the values that a column of constants alternates between.
const RECENT: usize = 64;

pub struct Strings {
    values: StringBuilder,
    /// Each row's position in `values`, if they are a dictionary.
    keys: Option<Numbers<UInt32Type>>,
    /// Keys by a rough hash. A miss only repeats a value, which Parquet's own dictionary undoes.
    recent: [u32; RECENT],
}

impl Strings {
    pub fn append(&mut self, value: &str, row: usize) {
        let Some(keys) = &mut self.keys else {
            self.pad(row);
            return self.values.append_value(value);
        };
        let bytes = value.as_bytes();
        let hash = match bytes {
            [] => 0,
            [.., last] => 7 * bytes.len() + 3 * bytes[bytes.len() / 2] as usize + *last as usize,
        };
        let key = &mut self.recent[hash % RECENT];
        let known = match self.values.offsets_slice().get(*key as usize..) {
            Some(&[start, end, ..]) => self.values.values_slice().get(start as usize..end as usize),
            _ => None,
        };
        if !known.is_some_and(|known| is_same(known, bytes)) {
            *key = self.values.len() as u32;
            self.values.append_value(value);
        }
        keys.append(*key, row);
    }

    fn pad(&mut self, rows: usize) {
        if rows > self.values.len() {
            self.values.append_nulls(rows - self.values.len());
        }
    }
}

/// Most constants are short, and a call would cost more than comparing their two ends.
#[inline]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<(&[u8; N], &[u8; N])> {
        bytes.first_chunk().zip(bytes.last_chunk())
    }
    a.len() == b.len()
        && match a.len() {
            4..=8 => ends::<4>(a) == ends(b),
            9..=16 => ends::<8>(a) == ends(b),
            _ => a == b,
        }
}

impl Buffer for Strings {
    fn new(repeats: bool) -> Self {
        let keys = repeats.then(|| Numbers::new(true));
        Self { values: StringBuilder::with_capacity(0, 0), keys, recent: [0; RECENT] }
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        if self.keys.is_none() {
            self.pad(rows);
        }
        let next =
            StringBuilder::with_capacity(self.values.len(), self.values.values_slice().len());
        let values = Arc::new(mem::replace(&mut self.values, next).finish());
        match &mut self.keys {
            Some(keys) => Arc::new(DictionaryArray::new(keys.take(rows), values)),
            None => values,
        }
    }
}

/// The items of `records.candidates`.
pub struct Candidates {
    pub(crate) charsets: Strings,
    pub(crate) probabilities: Numbers<Float32Type>,
}

fn field(name: &str, array: &ArrayRef) -> Arc<Field> {
    Arc::new(Field::new(name, array.data_type().clone(), true))
}

impl Buffer for Candidates {
    fn new(repeats: bool) -> Self {
        Self { charsets: Strings::new(repeats), probabilities: Numbers::new(repeats) }
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        let (charsets, probabilities) =
            (self.charsets.finish(rows), self.probabilities.finish(rows));
        Arc::new(StructArray::from(vec![
            (field("charset", &charsets), charsets),
            (field("probability", &probabilities), probabilities),
        ]))
    }
}

pub struct Lists<B> {
    items: B,
    count: usize,
    /// Where each row's items start.
    starts: Vec<i32>,
    nulls: NullBufferBuilder,
}

impl<B> Lists<B> {
    #[inline]
    pub fn append<T>(&mut self, items: &[T], row: usize, append: impl Fn(&T, &mut B, usize)) {
        self.pad(row);
        self.starts.push(self.count as i32);
        self.nulls.append_non_null();
        for item in items {
            append(item, &mut self.items, self.count);
            self.count += 1;
        }
    }

    #[inline]
    fn pad(&mut self, rows: usize) {
        if rows > self.starts.len() {
            self.nulls.append_n_nulls(rows - self.starts.len());
            self.starts.resize(rows, self.count as i32);
        }
    }
}

impl<B: Buffer> Buffer for Lists<B> {
    fn new(repeats: bool) -> Self {
        Self {
            items: B::new(repeats),
            count: 0,
            starts: Vec::new(),
            nulls: NullBufferBuilder::new(0),
        }
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        self.pad(rows);
        self.starts.push(self.count as i32);
        let offsets = mem::replace(&mut self.starts, Vec::with_capacity(rows + 1));
        let items = self.items.finish(mem::take(&mut self.count));
        let offsets = OffsetBuffer::new(offsets.into());
        Arc::new(ListArray::new(field("element", &items), offsets, items, self.nulls.finish()))
    }
}
