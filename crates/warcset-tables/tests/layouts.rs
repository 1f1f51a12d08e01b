//! Batches, row groups and threads change no row.

use proptest::prelude::*;
use std::{fs::File, io::Write};
use warcset_tables::*;

fn bytes<R: Row>(rows: &[R], layout: Layout, group_rows: usize) -> Vec<u8> {
    let mut writer = Writer::with_layout(Vec::new(), layout).with_group_rows(group_rows);
    rows.iter().for_each(|row| writer.append(row).unwrap());
    writer.finish().unwrap()
}

fn footer(bytes: &[u8]) -> Footer {
    let mut file: File = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    Footer::read(file).unwrap()
}

fn read<R: Row>(bytes: &[u8]) -> Vec<R> {
    footer(bytes).rows().unwrap().map(Result::unwrap).collect()
}

fn word() -> impl Strategy<Value = Text> + Clone {
    // Few letters, so that values repeat and their rough hashes collide.
    prop::collection::vec(prop::sample::select(&['a', 'b', 'é'][..]), 0..5)
        .prop_map(|letters| String::from_iter(letters).into())
}

prop_compose! {
    fn record()(
        words in prop::array::uniform3(prop::option::of(word())),
        number in any::<Option<i64>>(),
        is_utf8 in any::<Option<bool>>(),
        list in prop::option::of(prop::collection::vec(word(), 0..3)),
    ) -> RecordRow {
        let mut row = RecordRow::default();
        [row.url, row.charset, row.role] = words;
        (row.text_hash, row.fetch_time, row.is_utf8) = (number, number.map(Timestamp), is_utf8);
        let candidate = |name: &Text| Candidate::new(name.clone(), name.len() as f32);
        row.candidates = list.as_ref().map(|list| list.iter().map(candidate).collect());
        (row.flags, row.repair) = (list.clone().unwrap_or_default(), list);
        row
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rows_round_trip(rows in prop::collection::vec(record(), 0..120), group in 20..200usize) {
        prop_assert_eq!(&read::<RecordRow>(&bytes(&rows, Layout::BySite, group)), &rows);
        let batch = record_batch(&rows).unwrap();
        prop_assert_eq!(batch.schema(), schema::<RecordRow>());
        prop_assert_eq!(RecordRow::from_batch(&batch), rows);
    }

    #[test]
    fn rows_that_come_as_columns_give_the_same_file(
        runs in prop::collection::vec((prop::collection::vec(record(), 0..40), any::<bool>()), 0..6),
        group in 20..200usize,
    ) {
        let mut writer = Writer::with_layout(Vec::new(), Layout::Scan).with_group_rows(group);
        let (mut merged, mut whole) = (Stats::default(), Stats::default());
        for (rows, is_gathered) in &runs {
            let (mut columns, mut keys) = (Columns::default(), Keys::default());
            for row in rows {
                if *is_gathered { columns.append(row).map(drop).unwrap() } else { writer.append(row).unwrap() }
                merged.add_count(&keys.count(row));
                whole.add(row);
            }
            writer.extend(&columns.finish()).unwrap();
        }
        let rows = Vec::from_iter(runs.into_iter().flat_map(|run| run.0));
        prop_assert!(writer.finish().unwrap() == bytes(&rows, Layout::Scan, group));
        prop_assert_eq!(merged.drain(), whole.drain());
    }

    #[test]
    fn stats_count_each_row_under_its_own_keys(rows in prop::collection::vec(record(), 0..120)) {
        let mut stats = Stats::default();
        rows.iter().for_each(|row| stats.add(row));
        let groups = stats.drain();
        for row in &rows {
            let like = rows.iter().filter(|other| (&other.charset, &other.role) == (&row.charset, &row.role));
            let its = groups.iter().filter(|group| (&group.charset, &group.role) == (&row.charset, &row.role));
            prop_assert_eq!(its.map(|group| group.captures).sum::<i64>(), like.count() as i64);
        }
    }
}

#[test]
fn large_texts_round_trip_and_threads_change_no_byte() {
    let text = |index: usize| TextRow {
        warc_record_index: index as i64,
        text: format!("é{index} ").repeat([0, 3, 400_000, 20_000][index % 4]).into(),
        ..Default::default()
    };
    let rows: Vec<_> = (0..26).map(text).collect();
    let alone = bytes(&rows, Layout::Scan, 24);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert!(pool.install(|| bytes(&rows, Layout::Scan, 24)) == alone);
    assert!(read::<TextRow>(&alone) == rows);
}

#[test]
fn one_site_is_found_in_its_own_row_groups() {
    let row = |index: i64| RecordRow {
        url_host_registered_domain: (index >= 10).then(|| format!("{}.org", index / 5).into()),
        warc_record_index: index,
        ..Default::default()
    };
    let footer = footer(&bytes(&Vec::from_iter((0..50).map(row)), Layout::BySite, 10));
    let near = |domain| {
        let selection = Selection::default().near("url_host_registered_domain", domain);
        let rows = footer.select::<RecordRow>(&selection.columns(&["warc_record_index"])).unwrap();
        let rows = Vec::from_iter(rows.map(Result::unwrap));
        assert!(rows.iter().all(|row| row.url_host_registered_domain.is_none()));
        Vec::from_iter(rows.iter().map(|row| row.warc_record_index))
    };
    assert_eq!(near("5.org"), Vec::from_iter(20..30));
    assert!(near("a.org").is_empty());
}

#[test]
fn a_footer_tells_older_and_later_columns_apart() {
    table! {
        struct Later as "text" {
            /// Known.
            url: Option<Text>,
            /// Not known.
            novel: Option<i64>,
        }
    }
    let (own, later) =
        (bytes::<RecordRow>(&[], Layout::Scan, 1), bytes::<Later>(&[], Layout::Scan, 1));
    let (own, later) = (footer(&own), footer(&later));
    assert!(!own.lacks_columns::<RecordRow>() && !own.has_unknown_columns::<RecordRow>());
    assert!(later.lacks_columns::<TextRow>() && later.has_unknown_columns::<TextRow>());
}
