//! Rows to Parquet and back.

use parquet::file::reader::{FileReader, SerializedFileReader};
use std::{fs::File, io};
use warcset_tables::*;

table! {
    struct Other as "records" {
        /// Not in `records`.
        novel: Option<i64>,
        /// In `records`.
        url: Option<Text>,
    }
}

fn write<R: Row + Clone>(rows: &[R]) -> File {
    let mut writer = Writer::new(tempfile::tempfile().unwrap()).unwrap();
    rows.iter().for_each(|row| writer.push(row.clone()).unwrap());
    writer.finish().unwrap()
}

fn read<R: Row>(file: File) -> Vec<R> {
    Reader::new(file).unwrap().map(Result::unwrap).collect()
}

fn row(index: i64) -> RecordRow {
    let mut row = RecordRow::default();
    (row.warc_filename, row.warc_record_index) = ("é.warc".into(), index);
    if index % 3 > 0 {
        row.url = Some(format!("http://a.example/{index}").into());
        (row.fetch_time, row.fetch_status) = (Some(Timestamp(-index)), Some(200));
        (row.is_utf8, row.confidence, row.text_hash) = (Some(false), Some(0.5), Some(i64::MIN));
        row.candidates = Some(vec![Candidate::new("GBK".into(), 0.25); index as usize % 4]);
        row.flags = vec!["undeclared".into(); index as usize % 5];
    }
    row
}

#[test]
fn every_type_round_trips_across_batches() {
    let rows: Vec<_> = (0..2500).map(row).collect();
    assert_eq!(read::<RecordRow>(write(&rows)), rows);
    let mut input = InputRow::default();
    (input.seconds, input.schema_version) = (1.5, 7);
    assert_eq!(read::<InputRow>(write(&[input.clone()])), [input]);
}

#[test]
fn a_missing_column_is_null_and_an_extra_one_is_passed_over() {
    let other = Other { novel: None, url: row(1).url };
    assert_eq!(read::<Other>(write(&[row(1)])), std::slice::from_ref(&other));
    let expected = RecordRow { url: row(1).url, ..Default::default() };
    assert_eq!(read::<RecordRow>(write(&[Other { novel: Some(1), ..other }])), [expected]);
}

#[test]
fn an_empty_table_has_its_columns_and_version() {
    let reader = SerializedFileReader::new(write::<ProblemRow>(&[])).unwrap();
    let footer = reader.metadata().file_metadata();
    assert_eq!(footer.schema_descr().num_columns(), ProblemRow::COLUMNS.len());
    let pair = &footer.key_value_metadata().unwrap()[0];
    assert_eq!((&*pair.key, &pair.value), ("schema_version", &Some(SCHEMA_VERSION.to_string())));
}

#[test]
fn a_cut_file_is_an_error() {
    let file = write(&[row(1)]);
    file.set_len(100).unwrap();
    assert_eq!(Reader::<RecordRow>::new(file).err().unwrap().kind(), io::ErrorKind::InvalidData);
}

#[test]
fn a_full_disk_is_named() {
    struct Full;
    impl io::Write for Full {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for rows in [0, 2500] {
        let mut writer = Writer::new(Full).unwrap();
        let result = (0..rows).try_for_each(|index| writer.push(row(index)));
        let error = result.and_then(|()| writer.finish().map(drop)).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull, "{rows} rows: {error}");
    }
}
