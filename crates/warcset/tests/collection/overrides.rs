//! A curator's table.

use crate::*;

const RULES: &str = "Fixes for the old site\r\n\r\nURL;Charset;From;To\r\n\
    a.com/x/*;koi8-r;;\r\n\
    https://A.com/x/y/*;iso-8859-5;2010;2010-06-15\r\n\
    http://a.com/x/exact;ibm866;;\r\n\
    http://a.com/late;ibm866;2010-06-16;\r\n;;;\r\n";

#[test]
fn the_closest_rule_decides_in_scan_merge_and_cat() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", RULES);
    let cases = [
        ("x/1", "windows-1251", "KOI8-R"),
        ("x/y/1", "windows-1251", "ISO-8859-5"),
        ("x/2", "utf-8", "UTF-8"),
        ("x/exact", "utf-8", "IBM866"),
        ("late", "windows-1251", "windows-1251"),
    ];
    let records =
        cases.map(|(path, charset, _)| page(&format!("http://a.com/{path}"), charset, charset));
    scan_files(&sandbox, &[&records], "");
    let idle = "rules.csv: line 7: http://a.com/late matched no capture";
    sandbox.run("scan crawl -o curated --overrides rules.csv").exits(0).warns(idle);
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0).warns(idle);
    sandbox.run("merge curated -o kept").exits(0);
    let rows = sandbox.records("curated");
    assert_eq!((&sandbox.records("merged"), &sandbox.records("kept")), (&rows, &rows));
    for ((row, scanned), (_, written, decided)) in
        rows.iter().zip(sandbox.records("out")).zip(cases)
    {
        assert_eq!(
            (row.charset.as_deref(), &row.browser_charset),
            (Some(decided), &scanned.browser_charset)
        );
        assert_eq!(
            row.charset_source.as_deref() == Some("override"),
            !written.eq_ignore_ascii_case(decided)
        );
    }
    let by_rule = sandbox.run("cat crawl/000.warc.gz --index 0 --charset koi8-r").stdout;
    for source in ["crawl/000.warc.gz --overrides rules.csv", "out --overrides rules.csv", "merged"]
    {
        assert_eq!(
            sandbox.run(&format!("cat {source} --url http://a.com/x/1")).exits(0).stdout,
            by_rule
        );
    }
}

#[test]
fn other_rules_are_another_setting() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", "url,charset\na.com/*,koi8-r\nb.com/*,gbk\n");
    scan_files(&sandbox, &[&[page("http://a.com/", "", "ibm866")]], "--overrides rules.csv");
    sandbox.write("rules.csv", "charset\turl\nGBK\thttp://b.com/*\nKOI8-R\ta.com/*\n");
    sandbox.run("scan crawl -o out --overrides rules.csv").exits(0).prints("Skipped 1 input");
    sandbox.write("rules.csv", "url,charset\na.com/*,koi8-u\n");
    sandbox.run("scan crawl -o out --overrides rules.csv").exits(0).prints("Scanned 1 input");
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&[page("http://a.com/", "", "koi8-r")]], "");
    for (rows, message) in [
        ("a.com/*,klingon", "line 3: unknown charset \"klingon\""),
        ("a.com/*,gbk,01/02/2004", "line 3: cannot read the date \"01/02/2004\""),
        ("a.com/*,gbk,2005,2004", "line 3: `from` is after `to`"),
        (",gbk", "line 3: no url"),
        ("*.a.com/,gbk", "line 3: *.a.com/: a * can only end a url"),
        (
            "a.com/,gbk,2001,2004\na.com/,big5,2003,2006",
            "line 4: line 3 gives a.com/ another charset",
        ),
    ] {
        sandbox.write("rules.csv", format!("url,charset,from,to\n\n{rows}\n"));
        for command in ["scan crawl", "merge out"] {
            sandbox.run(&format!("{command} -o new --overrides rules.csv")).exits(2).warns(message);
        }
    }
}

#[test]
fn a_prefix_ends_with_its_host_and_spares_what_is_evident() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", "url,charset\na.com*,koi8-r\n");
    let legacy = ["a.com/", "a.com:8080/x", "a.com.au/", "a.community/"]
        .map(|url| page(&format!("http://{url}"), "ibm866", "ibm866"));
    let with_bom = Record::response("http://a.com/bom", "text/html", b"\xFF\xFE<\0p\0>\0\x16\x04");
    scan_files(&sandbox, &[&legacy, &[with_bom]], "");
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0);
    let charsets =
        Vec::from_iter(sandbox.records("merged").into_iter().flat_map(|row| row.charset));
    assert_eq!(charsets, ["KOI8-R", "KOI8-R", "IBM866", "IBM866", "UTF-16LE"]);
}

#[test]
fn dates_in_an_unknown_column_are_refused() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&[page("http://a.com/", "", "koi8-r")]], "");
    for (names, cells, refused) in [
        ("start,end", "2001,2004", Some("\"start\"")),
        ("from,bis", "2001,31.12.2004", Some("\"bis\"")),
        ("who,", "Ann,May 2004", Some("4")),
        ("from,to,checked", "2001,,2020-01-02", None),
        ("note,pages", "2020-01-02,17", None),
    ] {
        sandbox.write("rules.csv", format!("url,charset,{names}\na.com/*,gbk,{cells}\n"));
        let run = sandbox.run("merge out -o merged --overrides rules.csv");
        match refused {
            Some(name) => {
                run.exits(2).warns(&format!("line 1: the column {name} seems to hold dates"))
            }
            None => run.exits(0),
        };
    }
}

#[test]
fn a_rule_for_revisits_alone_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", "url,charset\nb.com/*,gbk\n");
    let original = page("http://a.com/", "", "koi8-r").with("WARC-Record-ID", "<urn:a>");
    let revisit = Record::new("revisit", "http://b.com/", "").with("WARC-Refers-To", "<urn:a>");
    scan_files(&sandbox, &[&[original, revisit]], "");
    for command in ["scan crawl -o curated", "merge out -o merged"] {
        let run = sandbox.run(&format!("{command} --overrides rules.csv"));
        run.exits(0).warns("b.com/* matched only revisits");
    }
}

#[test]
fn what_is_kept_gets_no_repair_and_no_fix() {
    let (sandbox, garbled) =
        (Sandbox::new(), "<p>Un cafÃ© crÃ¨me, trÃ¨s chaud, Ã  cÃ´tÃ© de l'Ã©cole");
    sandbox.write("rules.csv", "url,charset\na.com/*,Keep\n");
    let records = [
        Record::response("http://a.com/twice", "text/html; charset=utf-8", garbled),
        page("http://a.com/wrong", "latin1", "koi8-r"),
        page("http://b.com/", "latin1", "koi8-r").with("WARC-Record-ID", "<urn:b>"),
        Record::new("revisit", "http://a.com/again", "").with("WARC-Refers-To", "<urn:b>"),
    ];
    scan_files(&sandbox, &[&records], "--repair --text");
    assert!(has_flag(&sandbox.records("out")[0], "needs_repair"));
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0);
    sandbox.run("scan crawl -o curated --repair --text --overrides rules.csv").exits(0);
    sandbox.run("merge curated -o kept").exits(0);
    for tables in ["merged", "kept"] {
        let rows = sandbox.records(tables);
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| has_flag(row, "kept"))),
            [true, true, false, true]
        );
        assert_eq!((&rows[0].repair, rows[0].browser_is_right), (&None, Some(true)));
        assert!(
            sandbox
                .table::<warcset_tables::TextRow>(tables)
                .iter()
                .any(|row| &*row.text == garbled)
        );
        sandbox.run(&format!("cat {tables} --url http://a.com/twice --repair")).prints(garbled);
        let patch = format!("patch {tables} -o {tables}.warc.gz --repair --min-confidence 0");
        sandbox.run(&patch).exits(0).prints("Wrote 1 record");
    }
}
