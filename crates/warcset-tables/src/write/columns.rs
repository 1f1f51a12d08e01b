//! Rows as columns, which any thread can fill for a writer on another.

use crate::{Row, schema::batch::check_size, write::layout};
use arrow_array::ArrayRef;
use std::{io, marker::PhantomData, mem, ops::Range};

/// The columns of some rows, in the making.
pub struct Columns<R: Row> {
    buffers: Box<R::Buffers>,
    /// The [`Row::heap_bytes`] of each, and of all.
    sizes: Vec<usize>,
    bytes: usize,
}

impl<R: Row> Default for Columns<R> {
    fn default() -> Self {
        Self { buffers: Box::new(R::buffers(&layout::repeats)), sizes: Vec::new(), bytes: 0 }
    }
}

impl<R: Row> Columns<R> {
    /// Adds a row of the same table, which may borrow its strings. Gives its size.
    pub fn append(&mut self, row: &impl Row<Buffers = R::Buffers>) -> io::Result<usize> {
        let bytes = row.heap_bytes();
        check_size(self.bytes + bytes)?;
        row.append(&mut self.buffers, self.sizes.len());
        self.sizes.push(bytes);
        self.bytes += bytes;
        Ok(bytes)
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.sizes.len()
    }

    /// Takes the rows so far.
    pub fn finish(&mut self) -> Batch<R> {
        let (arrays, sizes) =
            (R::finish(&mut self.buffers, self.sizes.len()), mem::take(&mut self.sizes));
        self.bytes = 0;
        Batch { arrays, sizes, table: PhantomData }
    }
}

/// The columns of some rows, for [`Writer::extend`](crate::Writer::extend).
pub struct Batch<R> {
    pub(super) arrays: Vec<ArrayRef>,
    pub(super) sizes: Vec<usize>,
    table: PhantomData<fn() -> R>,
}

impl<R: Row> Batch<R> {
    /// Some of its rows. They share its memory.
    pub fn slice(&self, rows: Range<usize>) -> Self {
        let slice = |array: &ArrayRef| match rows.len() == self.sizes.len() {
            true => array.clone(),
            false => array.slice(rows.start, rows.len()),
        };
        let arrays = self.arrays.iter().map(slice).collect();
        Self { arrays, sizes: self.sizes[rows].to_vec(), table: PhantomData }
    }

    /// Puts in columns that became known later. `late` has the same rows, and some of the columns.
    pub fn complete<L: Row>(mut self, late: Batch<L>) -> Self {
        for (column, array) in L::COLUMNS.iter().zip(late.arrays) {
            let own = R::COLUMNS.iter().position(|own| own.name == column.name);
            self.arrays[own.expect("a column of the table")] = array;
        }
        self.sizes.iter_mut().zip(late.sizes).for_each(|(size, more)| *size += more);
        self
    }
}
