//! One run of records, and the three ways to read it.

use super::{
    in_order::InOrder,
    mapper::{Each, Mapper},
    read_ahead::{ReadAhead, Worker},
    sequence::{Event, Sequencer},
};
use crate::{
    bytes::checksum::Checksummed,
    damage::{Damage, DamageKind},
    framing::layout::Layout,
    record::Record,
};
use std::{io, iter::FusedIterator, ops::ControlFlow, sync::Arc};

/// One run of records, with offsets and indexes of its own. Cloning it is cheap.
#[derive(Clone)]
pub struct Part {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) layout: Layout,
    /// What a ZIP directory gives as the CRC-32 of its bytes, if that is still to be checked.
    pub(crate) crc: Option<u32>,
}

impl Part {
    /// The path inside a WACZ. In a WACZ of WACZs it is like `crawl.wacz#archive/data.warc.gz`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The size as stored.
    pub fn size(&self) -> u64 {
        self.layout.size()
    }

    /// Every record in file order, read ahead on the current rayon pool.
    ///
    /// `map` runs on any thread, and may see records that turn out to be part of a payload. The
    /// thread that calls `next` works too, so it needs no thread of the pool to be free. What is
    /// read ahead is bounded by its records' size, so `map` may copy them.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// # use warcset_archive::{Archive, Event};
    /// let warc = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 5\r\n\r\nhello\r\n\r\n";
    /// let archive = Archive::open(Arc::new(warc.to_vec()))?;
    /// for event in archive.parts()[0].events(|record| record.to_static()) {
    ///     if let Event::Record { value, .. } = event? {
    ///         assert_eq!(value.block(), b"hello");
    ///     }
    /// }
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn events<T: Send + 'static>(
        &self,
        map: impl Fn(&Record) -> T + Send + Sync + 'static,
    ) -> Events<T> {
        self.events_by(Each(map))
    }

    /// The same, by a mapper that may gather more than a value for each record.
    pub fn events_by<M>(&self, mapper: M) -> Events<M::Value>
    where
        M: Mapper<Value: Send> + Send + Sync + 'static,
    {
        let spawn = |worker: Worker<_, _>| rayon::spawn(|| worker.run());
        Events(Some(Box::new(self.reader(0, mapper, rayon::current_num_threads(), spawn))))
    }

    /// Reads every record, on the current rayon pool.
    ///
    /// `map` runs on any thread, and may see records that turn out to be part of a payload.
    /// `sink` gets the values of the real ones in file order, and can stop the reading.
    pub fn read<T: Send>(
        &self,
        map: impl Fn(&Record) -> T + Sync,
        sink: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        rayon::in_place_scope(|scope| {
            let spawn = |worker: Worker<T, _>| scope.spawn(|_| worker.run());
            drain(self.reader(0, Each(&map), rayon::current_num_threads(), spawn), sink)
        })
    }

    /// Reads on this thread, from the record or member at `offset`. Indexes count from there.
    pub fn read_from<T>(
        &self,
        offset: u64,
        map: impl Fn(&Record) -> T,
        sink: impl FnMut(Event<T>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        drain(self.reader(offset, Each(&map), 1, |_| ()), sink)
    }

    /// With several threads, `offset` is 0.
    fn reader<T, M: Mapper<Value = T>, S: Fn(Worker<T, M>)>(
        &self,
        offset: u64,
        map: M,
        threads: usize,
        spawn: S,
    ) -> Reader<T, M, S> {
        let (mut layout, map) = (self.layout.clone(), Arc::new(map));
        let checksum = self.crc.filter(|_| offset == 0).map(|crc| {
            let source = Arc::new(Checksummed::new(layout.source.clone()));
            layout.source = source.clone();
            (source, crc)
        });
        let items = match threads {
            1 => Items::InOrder(InOrder::new(&layout, offset, &*map)),
            _ => Items::Ahead(ReadAhead::new(layout, map.clone(), threads)),
        };
        Reader { items: Some(items), sequencer: Sequencer::default(), checksum, map, spawn }
    }
}

/// A part's events in file order, from [`Part::events`]. An error is the last item. Dropping it
/// stops the work.
pub struct Events<T>(Option<Box<dyn Iterator<Item = io::Result<Event<T>>> + Send>>);

impl<T> Iterator for Events<T> {
    type Item = io::Result<Event<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let event = self.0.as_mut()?.next();
        if !matches!(event, Some(Ok(_))) {
            self.0 = None;
        }
        event
    }
}

impl<T> FusedIterator for Events<T> {}

fn drain<T>(
    events: impl Iterator<Item = io::Result<Event<T>>>,
    mut sink: impl FnMut(Event<T>) -> ControlFlow<()>,
) -> io::Result<()> {
    for event in events {
        if sink(event?).is_break() {
            break;
        }
    }
    Ok(())
}

enum Items<T, M> {
    InOrder(InOrder<T>),
    Ahead(ReadAhead<T, M>),
}

struct Reader<T, M, S> {
    /// `None` after the last.
    items: Option<Items<T, M>>,
    sequencer: Sequencer,
    checksum: Option<(Arc<Checksummed>, u32)>,
    map: Arc<M>,
    spawn: S,
}

impl<T, M: Mapper<Value = T>, S: Fn(Worker<T, M>)> Reader<T, M, S> {
    fn next_event(&mut self) -> io::Result<Option<Event<T>>> {
        loop {
            if let Some(event) = self.sequencer.pop(|record| self.map.map(record, None)) {
                return Ok(Some(event));
            }
            let item = match &mut self.items {
                Some(Items::InOrder(reader)) => reader.next(&*self.map)?,
                Some(Items::Ahead(reader)) => reader.next(&self.spawn)?,
                None => return Ok(self.wrong_crc()?.map(Event::Damage)),
            };
            let Some(item) = item else {
                self.items = None;
                self.sequencer.finish();
                continue;
            };
            if let Some(event) = self.sequencer.push(item, |record| self.map.map(record, None)) {
                return Ok(Some(event));
            }
        }
    }

    fn wrong_crc(&mut self) -> io::Result<Option<Damage>> {
        let Some((source, expected)) = self.checksum.take() else { return Ok(None) };
        let message = "the ZIP member fails its CRC, so a record may be garbled";
        Ok((source.finish()? != expected)
            .then(|| Damage::new(DamageKind::BadContainer, 0, 0, message.into())))
    }
}

impl<T, M: Mapper<Value = T>, S: Fn(Worker<T, M>)> Iterator for Reader<T, M, S> {
    type Item = io::Result<Event<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_event().transpose()
    }
}
