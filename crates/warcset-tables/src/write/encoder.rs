//! Arrow arrays to Parquet, with columns shared out among a pool's idle threads.

use crate::{
    Layout,
    write::{
        layout::DOCUMENTS,
        pages::{Pages, pieces},
    },
};
use arrow_array::{ArrayRef, cast::AsArray};
use arrow_schema::{DataType, SchemaRef};
use parquet::{
    arrow::{
        ArrowSchemaConverter,
        arrow_writer::{ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves},
    },
    errors::Result,
    file::{metadata::KeyValue, writer::SerializedFileWriter},
    schema::types::ColumnDescPtr,
};
use rayon::prelude::*;
use std::{io::Write, mem};

/// A row group is held in memory, compressed, until it ends; and each thread may have one open.
const GROUP_BYTES: usize = 16 << 20;

/// One column of the open row group.
enum Column {
    /// A list of structs has several leaves.
    Leaves(Vec<ArrowColumnWriter>),
    Documents(ColumnDescPtr, Vec<Pages>),
}

pub(crate) struct Encoder<W: Write + Send> {
    file: SerializedFileWriter<W>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    /// Empty between row groups.
    columns: Vec<Column>,
    is_tiny: bool,
}

/// Outside a pool nothing is shared, as that would start rayon's global threads.
fn map<T: Send, U: Send>(
    items: Vec<T>,
    is_worth_sharing: bool,
    map: impl Fn(T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    let has_pool = rayon::current_thread_index().is_some() && rayon::current_num_threads() > 1;
    match is_worth_sharing && has_pool {
        true => items.into_par_iter().with_max_len(1).map(map).collect(),
        false => items.into_iter().map(map).collect(),
    }
}

impl<W: Write + Send> Encoder<W> {
    pub fn new(output: W, schema: SchemaRef, layout: Layout, is_tiny: bool) -> Result<Self> {
        let columns = ArrowSchemaConverter::new().convert(&schema)?;
        let properties = layout.properties(&columns, is_tiny).into();
        let file = SerializedFileWriter::new(output, columns.root_schema_ptr(), properties)?;
        let factory = ArrowRowGroupWriterFactory::try_new(&file, schema.clone())?;
        Ok(Self { file, factory, schema, columns: Vec::new(), is_tiny })
    }

    fn start_group(&mut self) -> Result<()> {
        let writers = self.factory.create_column_writers(self.file.flushed_row_groups().len())?;
        let leaves = self.file.schema_descr();
        self.columns.resize_with(self.schema.fields().len(), || Column::Leaves(Vec::new()));
        for (leaf, writer) in writers.into_iter().enumerate() {
            let root = leaves.get_column_root_idx(leaf);
            let field = self.schema.field(root);
            if field.name() == DOCUMENTS && *field.data_type() == DataType::Utf8 {
                self.columns[root] = Column::Documents(leaves.column(leaf), Vec::new());
            } else if let Column::Leaves(writers) = &mut self.columns[root] {
                writers.push(writer);
            }
        }
        Ok(())
    }

    /// Adds a batch to the open row group.
    pub fn write(&mut self, arrays: Vec<ArrayRef>) -> Result<()> {
        if self.columns.is_empty() {
            self.start_group()?;
        }
        let properties = self.file.properties();
        let work = self.columns.iter_mut().zip(self.schema.fields()).zip(arrays).collect();
        let written = map(work, !self.is_tiny, |((column, field), array)| match column {
            Column::Leaves(writers) => (compute_leaves(field, &array)?.iter().zip(writers))
                .try_for_each(|(leaf, writer)| writer.write(leaf)),
            Column::Documents(column, pages) => {
                let encode = |piece| Pages::encode(&piece, column.clone(), properties.clone());
                map(pieces(array.as_string()), true, encode).map(|more| pages.extend(more))
            }
        });
        written.map(drop)
    }

    pub fn is_full(&self) -> bool {
        let size = |column: &Column| -> usize {
            match column {
                Column::Leaves(writers) => writers.iter().map(ArrowColumnWriter::memory_size).sum(),
                Column::Documents(_, pages) => pages.iter().map(Pages::size).sum(),
            }
        };
        self.columns.iter().map(size).sum::<usize>() >= GROUP_BYTES
    }

    pub fn end_group(&mut self) -> Result<()> {
        if self.columns.is_empty() {
            return Ok(());
        }
        let closed = map(mem::take(&mut self.columns), !self.is_tiny, |column| match column {
            Column::Leaves(writers) => {
                let chunks = writers.into_iter().map(ArrowColumnWriter::close);
                Ok((chunks.collect::<Result<_>>()?, Vec::new()))
            }
            Column::Documents(_, pages) => Ok((Vec::new(), pages)),
        })?;
        let mut group = self.file.next_row_group()?;
        for (chunks, pages) in closed {
            chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
            Pages::write(pages, &mut group)?;
        }
        group.close().map(drop)
    }

    pub fn output(&mut self) -> &mut W {
        self.file.inner_mut()
    }

    /// Writes the footer, after the last row group has ended.
    pub fn finish(&mut self, metadata: Vec<KeyValue>) -> Result<()> {
        metadata.into_iter().for_each(|pair| self.file.append_key_value_metadata(pair));
        self.file.finish().map(drop)
    }
}
