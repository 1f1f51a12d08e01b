use crate::support::*;
use std::{
    io::{ErrorKind, Write},
    ops::ControlFlow,
    sync::Arc,
};
use warcset_archive::{Archive, DamageKind::BadContainer, Event, limits};

fn manifest(paths: &[&str]) -> (&'static str, Vec<u8>) {
    let resources = Vec::from_iter(paths.iter().map(|path| format!(r#"{{"path": "{path}"}}"#)));
    ("datapackage.json", format!(r#"{{"resources": [{}]}}"#, resources.join(",")).into())
}

/// The ZIP writer only stores, so its members are deflated beforehand and its directory patched.
fn deflated_zip(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let deflate = |bytes: &[u8]| {
        let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), Default::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let mut file =
        zip(&Vec::from_iter(members.iter().map(|(name, bytes)| (*name, deflate(bytes)))));
    let entries = Vec::from_iter(memchr::memmem::rfind_iter(&file, b"PK\x01\x02"));
    for (at, (_, bytes)) in entries.into_iter().zip(members.iter().rev()) {
        file[at + 10] = 8;
        file[at + 16..at + 20].copy_from_slice(&crc32fast::hash(bytes).to_le_bytes());
    }
    file
}

/// Each part's name and payloads.
fn contents(archive: &Archive) -> Vec<String> {
    let parts = archive.parts().iter().map(|part| (part.name().unwrap(), Contents::of(part, 1)));
    parts.map(|(name, read)| format!("{name} {}", read.payloads().concat())).collect()
}

fn messages(archive: &Archive) -> Vec<&str> {
    archive.damage().iter().map(|damage| &*damage.message).collect()
}

#[test]
fn a_wacz_holds_archives_at_any_path() {
    for pack in [zip, deflated_zip] {
        let archive = open(pack(&[
            manifest(&["./other/b.warc", "https://a.example/a.warc.gz", "pages/absent.jsonl"]),
            ("other/b.warc", resource("b")),
            ("archive/a.warc.gz", gzip(resource("a"))),
            ("__MACOSX/archive/._a.warc.gz", b"attributes".into()),
        ]));
        assert_eq!((archive.format(), archive.damage()), ("wacz", &[][..]));
        assert_eq!(contents(&archive), ["archive/a.warc.gz a", "other/b.warc b"]);
    }
}

#[test]
fn a_wacz_without_its_directory_is_salvaged() {
    let file = zip(&[("archive/a.warc.gz", [gzip(resource("a")), gzip(resource("b"))].concat())]);
    let archive = open(&file[..file.len() - 30]);
    assert_eq!(archive.damage()[0].kind, BadContainer);
    assert_eq!(read_archive(&archive).payloads(), ["a", "b"]);
}

#[test]
fn a_wacz_without_a_warc_is_damaged() {
    let archive = open(zip(&[manifest(&[])]));
    assert_eq!(
        (archive.parts().len(), messages(&archive)),
        (0, vec!["the WACZ holds no WARC file"])
    );
}

#[test]
fn a_listed_archive_that_is_missing_is_named() {
    for pack in [zip, deflated_zip] {
        let archive =
            open(pack(&[manifest(&["a/1.warc", "b/1.warc"]), ("a/1.warc", resource("a"))]));
        assert_eq!(
            messages(&archive),
            ["datapackage.json lists b/1.warc, which the ZIP file lacks"]
        );
        assert_eq!(contents(&archive), ["a/1.warc a"]);
    }
}

#[test]
fn a_stored_member_is_checked_as_it_is_read() {
    // The large block is past the limit, and the reader seeks over its end.
    let mut warc = Vec::from_iter((0..200).flat_map(|seed| resource(noise(seed, 5000))));
    warc.extend([resource(vec![b'x'; 3 << 20]), resource("last")].concat());
    let file = zip(&[("a.warc", warc)]);
    for (at, kinds) in
        [(None, &[][..]), (Some(2000), &[BadContainer]), (Some(3 << 20), &[BadContainer])]
    {
        let mut file = file.clone();
        at.into_iter().for_each(|at| file[at] ^= 1);
        let read = read_archive(&open(file).with_payload_limit(10_000));
        assert_eq!((read.records.len(), &*read.kinds()), (202, kinds), "{at:?}");
    }
}

#[test]
fn the_check_costs_no_second_download_and_one_record_does_without() {
    let file = zip(&[("a.warc.gz", gzip(resource(noise(1, 5000))).repeat(1000))]);
    let source = Arc::new(Metered::new(file.clone(), u64::MAX));
    let archive = Archive::open(source.clone()).unwrap();
    let stop = |event| match event {
        Event::Record { .. } => ControlFlow::Break(()),
        other => panic!("{other:?}"),
    };
    archive.parts()[0].read_from(0, |_| (), stop).unwrap();
    assert!(source.fetched() < file.len() / 10);
    assert_eq!(Contents::of(&archive.parts()[0], 1).damage, []);
    assert!(source.fetched() < file.len() * 11 / 10);
}

#[test]
fn a_deflated_member_is_checked_as_it_is_unpacked() {
    let mut file = deflated_zip(&[("a.warc", resource("a"))]);
    let directory = memchr::memmem::rfind(&file, b"PK\x01\x02").unwrap();
    file[directory + 16] ^= 1;
    let archive = open(file);
    assert_eq!(messages(&archive), ["a.warc fails its CRC"]);
    assert_eq!(contents(&archive), ["a.warc a"]);
}

#[test]
fn a_wacz_of_waczs_has_distinct_parts() {
    let crawl =
        |text| zip(&[manifest(&["archive/data.warc"]), ("archive/data.warc", resource(text))]);
    for pack in [zip, deflated_zip] {
        let archive = open(pack(&[
            manifest(&["1.wacz", "2.wacz", "3.wacz", "4.wacz"]),
            ("1.wacz", crawl("a")),
            ("2.wacz", crawl("b")),
            ("3.wacz", zip(&[manifest(&[])])),
        ]));
        assert_eq!(
            contents(&archive),
            ["1.wacz#archive/data.warc a", "2.wacz#archive/data.warc b"]
        );
        let lacking = "datapackage.json lists 4.wacz, which the ZIP file lacks";
        assert_eq!(messages(&archive), ["3.wacz holds no WARC file", lacking]);
    }
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth| {
        (1..depth).fold(zip(&[("a.warc", resource("a"))]), |inner, _| zip(&[("in.wacz", inner)]))
    };
    assert_eq!(contents(&open(nested(limits::WACZ_DEPTH))), ["in.wacz#in.wacz#a.warc a"]);
    let error = Archive::open(Arc::new(nested(limits::WACZ_DEPTH + 1))).err().unwrap();
    assert_eq!(error.to_string(), "in.wacz#in.wacz#in.wacz is nested too deep");
}

#[test]
fn deflating_twice_unpacks_to_no_more_than_deflating_once_could() {
    let inner = deflated_zip(&[("a.warc", resource(vec![0; 4 << 20]))]);
    let file = deflated_zip(&[("in.wacz", inner)]);
    let archive = open(&file);
    assert_eq!(messages(&archive), ["in.wacz#a.warc unpacks to more than the limit"]);
    assert!(archive.parts()[0].size() < 1 << 20);
}

#[test]
fn a_failing_source_is_not_a_damaged_directory() {
    let file = zip(&[("a.warc", resource(noise(1, 100_000)))]);
    let error = Archive::open(Arc::new(Metered::new(file, 50_000))).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::TimedOut);
}

#[test]
fn a_missing_temporary_folder_is_named() {
    const NAME: &str = "wacz::a_missing_temporary_folder_is_named";
    if std::env::temp_dir().exists() {
        // Only a process of its own can have another TMPDIR.
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.args(["--exact", NAME]).env("TMPDIR", "/no/such").output().unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"));
    }
    let error = Archive::open(Arc::new(deflated_zip(&[("a.warc", resource("a"))]))).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Other);
    assert!(error.to_string().starts_with("cannot unpack a.warc in /no/such: "), "{error}");
}

#[test]
fn archives_of_one_name_are_all_read_and_a_copy_counts_once() {
    for pack in [zip, deflated_zip] {
        let members = [("1.warc", "a"), ("2.warc", "b"), ("3.warc", "b")];
        let mut file = pack(&members.map(|(name, payload)| (name, resource(payload))));
        // The ZIP writer refuses such names.
        Vec::from_iter(memchr::memmem::find_iter(&file, b".warc"))
            .into_iter()
            .for_each(|at| file[at - 1] = b'x');
        let archive = open(file);
        assert_eq!(contents(&archive), ["x.warc b", "x.warc#1 a"]);
        assert_eq!(archive.damage(), []);
    }
}
