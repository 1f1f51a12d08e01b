use super::{rows::Compared, *};
use std::{fs, path::Path};
use warcset_store::Location;
use warcset_tables::{ProblemRow, Row, StatsRow, Writer};

fn write<R: Row>(folder: &Path, rows: Vec<R>) {
    fs::create_dir_all(folder.join(R::TABLE)).unwrap();
    let file = fs::File::create(folder.join(R::TABLE).join("a.parquet")).unwrap();
    let mut writer = Writer::new(file).unwrap();
    rows.into_iter().for_each(|row| writer.push(row).unwrap());
    writer.finish().unwrap();
}

fn output(folder: &Path, rows: &[(&str, i64, &'static str, i64)]) -> Output {
    let input = InputRow { captures: rows.len() as i64, ..Default::default() };
    write(folder, vec![input]);
    write::<StatsRow>(folder, Vec::new());
    write::<ProblemRow>(folder, Vec::new());
    let row = |&(name, index, charset, hash): &(&str, i64, &'static str, i64)| Compared {
        warc_filename: name.into(),
        warc_record_index: index,
        charset: Some(charset.into()),
        text_hash: Some(hash),
        ..Compared::default()
    };
    write(folder, rows.iter().map(row).collect());
    Output::existing(Location::new(folder).unwrap()).unwrap()
}

#[test]
fn rows_pair_by_member_and_index_in_memory_and_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let a =
        [("z#1", 0, "GBK", 1), ("z#2", 0, "Big5", 2), ("z#1", 1, "GBK", 3), ("z#1", 2, "GBK", 4)];
    let b = [
        ("z#1", 5, "GBK", 9),
        ("z#1", 1, "gb18030", 3),
        ("z#2", 0, "GBK", 7),
        ("z#1", 0, "GBK", 1),
    ];
    let (a, b) = (output(&folder.path().join("a"), &a), output(&folder.path().join("b"), &b));
    for most_held in [0, 200, usize::MAX] {
        let diff = compare([&a, &b], most_held).unwrap();
        assert_eq!((diff.compared, diff.charset_changed, diff.text_changed), (3, 2, 1));
        assert_eq!((diff.only_in_a, diff.only_in_b), (1, 1));
    }
}
